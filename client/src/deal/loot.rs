//! Loot and crafting. A [`Loot`](super::Loot) comes unasked after a kill, and after
//! [opening](Session::use_object) a chest.

use throng_codec::{EntityId, Key};

use super::{AnswerRoll, Asked, Craft, Interest, LeaveLoot, ListRecipes, OpenLoot, Skin, TakeLoot};
use crate::Session;

impl Session {
    /// Asks what is left in a corpse or an opened chest.
    pub fn open_loot(&mut self, source: EntityId) -> Asked {
        self.request(Some(source), &OpenLoot::new())
    }

    /// Takes all that the player may. What does not fit in the bags comes by mail.
    pub fn take_loot(&mut self, source: EntityId) -> Asked {
        self.request(Some(source), &TakeLoot::new(None))
    }

    /// Takes the [`Find`](super::Find) of that number.
    pub fn take_find(&mut self, source: EntityId, find: u32) -> Asked {
        self.request(Some(source), &TakeLoot::new(Some(find)))
    }

    /// Leaves to the party what has fallen to the player by turns.
    pub fn leave_loot(&mut self, source: EntityId) -> Asked {
        self.request(Some(source), &LeaveLoot::new())
    }

    /// Takes a corpse's hide.
    pub fn skin(&mut self, corpse: EntityId) -> Asked {
        self.request(Some(corpse), &Skin::new())
    }

    /// Answers a [`RollBegun`](super::RollBegun) with need, greed or pass.
    pub fn answer_roll(&mut self, roll: u64, interest: Interest) -> Asked {
        self.request(None, &AnswerRoll::new(roll, interest))
    }

    /// Asks for the world's [`Recipes`](super::Recipes).
    pub fn list_recipes(&mut self) -> Asked {
        self.request(None, &ListRecipes::new())
    }

    /// Makes a recipe so many times, at its station if it has one.
    pub fn craft(
        &mut self,
        station: Option<EntityId>,
        recipe: impl Into<Key>,
        times: u32,
    ) -> Asked {
        self.request(station, &Craft::new(recipe.into(), times))
    }
}
