//! What players choose, and how their characters grow and die.

use std::collections::BTreeMap;

use super::{Attribute, Card, Faction, Modifier, Place, Rank, Ref, Spell};

records! {
    /// Levels and experience.
    Levels {
        /// The highest level.
        max: u8 = 100,
        /// The experience from level 1 to level 2.
        first_cost: u32 = 100,
        /// Each level costs this many times the one before, rounded to a whole number at the end.
        growth: f64 = 1.15,
        /// The attribute points that each level gained brings.
        points: u16 = 5,
        /// A creature that names no `experience` is worth this for each of its levels.
        experience_per_level: u32 = 20,
        /// The share of that for a creature 1, 2, 3 and more levels below the player. Beyond the list it is nothing.
        lower_levels: Vec<f32> = vec![0.4, 0.3, 0.2, 0.1],
        /// Multiplies it by the creature's rank.
        ranks: BTreeMap<Rank, f32> = [(Rank::Elite, 2.0), (Rank::Boss, 5.0)].into(),
        /// Those who are further from a kill get nothing for it.
        reward_range_m: f32 = 100.0,
    }

    /// Death and respawning.
    Death {
        /// A dead player can respawn after this long.
        respawn_s: f32 = 3.0,
        /// After this long it respawns unasked.
        forced_respawn_s: f32 = 300.0,
        /// The share of its health, mana and stamina that it then has.
        restored: f32 = 0.5,
        /// The share of its level's cost that it loses to a creature. It never loses a level.
        experience_lost: f32,
    }

    /// Something that rises by use.
    Skill {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// A heading for the client's list.
        group: String,
        /// The highest level.
        max: u8 = 100,
        /// The uses from level 0 to level 1.
        uses: u16 = 2,
        /// Each further level takes this many more uses, rounded down.
        more_uses: f32 = 0.5,
        /// Each level makes the spells that use it stronger, and work on objects that need it faster, by this share.
        potency: f32,
        /// What each level adds. They cannot multiply.
        modifiers: Vec<Modifier>,
    }

    /// A calling.
    Class {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// What it starts with.
        attributes: BTreeMap<Ref<Attribute>, u16>,
        /// What it always has.
        modifiers: Vec<Modifier>,
        /// The spell of its auto-attack, whose cooldown is the time between swings.
        attack: Option<Ref<Spell>>,
        /// The spells that it learns unaided, each at its `level`.
        spells: Vec<Ref<Spell>>,
        /// Those that a trainer can teach it.
        trained_spells: Vec<Ref<Spell>>,
    }

    /// A people.
    Race {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// What it starts with, on top of the class's.
        attributes: BTreeMap<Ref<Attribute>, u16>,
        /// What it always has.
        modifiers: Vec<Modifier>,
        /// The faction of its characters.
        faction: Option<Ref<Faction>>,
        /// The classes that it can be. Without any it can be all.
        classes: Vec<Ref<Class>>,
        /// The spells that it learns unaided, each at its `level`.
        spells: Vec<Ref<Spell>>,
        /// The places that it can start at. The first is the default. Without any it starts anywhere on the main map.
        starts: Vec<Ref<Place>>,
    }

    /// One feature of appearance, such as hair.
    Feature {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Required. Which of a character's eight bytes of appearance holds it, from 0.
        slot: u8,
        /// Required. The choices. A character keeps the place of its own in this list, so add new ones at the end.
        options: Vec<String>,
    }

    /// Something that players can show each other.
    Emote {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
    }
}
