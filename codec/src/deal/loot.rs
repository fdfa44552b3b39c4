//! Loot, rolls, skinning and crafting.

use super::Quality;
use crate::{EntityId, Key, List, wire_structs};

codes! {
    /// How much a member of a party wants an item. The keenest throw dice for it.
    Interest {
        0 PASS "pass" "does not want it",
        1 SILENT "silent" "has not answered",
        2 GREED "greed" "would take it",
        3 NEED "need" "needs it",
    }
}

wire_structs! {
    /// A stack that has dropped, and that nobody has taken yet.
    #[derive(Default)]
    pub struct Find {
        /// Its number in its corpse or chest.
        number: u32,
        /// The item's template.
        template: Key,
        /// How many.
        count: u32,
        /// Their rarity and affixes.
        quality: Quality,
        /// The only character who may take it, or zero.
        owner: u64,
    }

    /// A request, made with a corpse or an opened chest: asks for its [`Loot`].
    pub struct OpenLoot = 48 {}

    /// A request, made with one: takes from it, and shares out its gold. What does not fit comes by mail.
    pub struct TakeLoot = 49 {
        /// The number of a find. Without one it is all that the player may take.
        find: Option<u32>,
    }

    /// A request, made with one: leaves to the party what has fallen to the player by turns.
    pub struct LeaveLoot = 50 {}

    /// A request, made with a corpse: takes its hide.
    pub struct Skin = 51 {}

    /// A request: answers a [`RollBegun`], once.
    pub struct AnswerRoll = 52 {
        /// Its id.
        roll: u64,
        /// Need, greed or pass.
        interest: Interest,
    }

    /// A request, made with the recipe's station if it has one.
    pub struct Craft = 53 {
        /// The recipe.
        recipe: Key,
        /// How often.
        times: u32,
    }

    /// A request for the [`Recipes`].
    pub struct ListRecipes = 54 {}

    /// A letter: all that the world has.
    pub struct Recipes<'a> = 179 {
        /// Their keys. The shelf says what each needs and makes.
        recipes: List<'a, Key>,
    }

    /// A letter: what the player may take from a corpse or a chest. It also comes unasked, after a
    /// kill, an opening and each change.
    pub struct Loot<'a> = 176 {
        /// The corpse or the chest.
        source: EntityId,
        /// The gold that all of its looters share.
        gold: u64,
        /// The items.
        finds: List<'a, Find>,
        /// It can be skinned.
        has_hide: bool,
    }

    /// A letter: the party rolls for an item. It comes again after a login, until it is answered.
    pub struct RollBegun = 177 {
        /// The roll's id.
        roll: u64,
        /// The item.
        find: Find,
        /// For how much longer it can be answered.
        left_s: u64,
    }

    /// What one member has answered and thrown.
    pub struct Throw {
        /// Its character.
        character: u64,
        /// Its answer.
        interest: Interest,
        /// From 1 to 100.
        dice: u8,
    }

    /// A letter: a roll is over.
    pub struct RollEnded<'a> = 178 {
        /// Its id.
        roll: u64,
        /// The item, whose owner is the winner. There is none if all have passed.
        find: Find,
        /// The best first.
        throws: List<'a, Throw>,
    }
}
