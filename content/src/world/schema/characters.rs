//! What players choose, and how their characters grow and die.

use std::collections::BTreeMap;

use super::bounds::*;
use super::{Attribute, Card, Faction, Modifier, Place, Rank, Ref, Spell, Stack};

records! {
    /// Levels and experience.
    Levels {
        /// The highest level.
        max: u8 = 100 => LEVEL,
        /// The experience from level 1 to level 2.
        first_cost: u32 = 100 => between(1.0, 1e9),
        /// Each level costs this many times the one before, rounded to a whole number at the end.
        growth: f64 = 1.15 => between(1.0, 10.0),
        /// The attribute points that each level gained brings.
        points: u16 = 5 => between(0.0, 250.0),
        /// A creature that names no `experience` is worth this for each of its levels.
        experience_per_level: u32 = 20 => between(0.0, 1e6),
        /// The share of that for a creature 1, 2, 3 and more levels below the player. Beyond the list it is nothing.
        lower_levels: Vec<f32> = vec![0.4, 0.3, 0.2, 0.1] => SHARE.count(0, 255),
        /// Multiplies it by the creature's rank.
        ranks: BTreeMap<Rank, f32> = [(Rank::Elite, 2.0), (Rank::Boss, 5.0)].into() => FACTOR,
        /// Those who are further from a kill get nothing for it.
        reward_range_m: f32 = 100.0 => between(0.0, 1_000.0),
    }

    /// Death and respawning.
    Death {
        /// A dead player can respawn after this long.
        respawn_s: f32 = 3.0 => SECONDS,
        /// After this long it respawns unasked.
        forced_respawn_s: f32 = 300.0 => SECONDS,
        /// The share of its health, mana and stamina that it then has.
        restored: f32 = 0.5 => between(0.01, 1.0),
        /// The share of its level's cost that it loses to a creature. It never loses a level.
        experience_lost: f32 => SHARE,
    }

    /// Something that rises by use.
    Skill {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// A heading for the client's list.
        group: String,
        /// The highest level.
        max: u8 = 100 => LEVEL,
        /// The uses from level 0 to level 1.
        uses: u16 = 2 => between(1.0, 10_000.0),
        /// Each further level takes this many more uses, rounded down.
        more_uses: f32 = 0.5 => between(0.0, 200.0),
        /// Each level makes the spells that use it stronger, and work on objects that need it faster, by this share.
        potency: f32 => SHARE,
        /// What each level adds. They cannot multiply.
        modifiers: Vec<Modifier> => MODIFIERS,
    }

    /// A calling.
    Class {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// What it starts with.
        attributes: BTreeMap<Ref<Attribute>, u16> => POINTS,
        /// What it always has.
        modifiers: Vec<Modifier> => MODIFIERS,
        /// The spell of its auto-attack, whose cooldown is the time between swings.
        attack: Option<Ref<Spell>>,
        /// The spells that it learns unaided, each at its `level`.
        spells: Vec<Ref<Spell>> => SPELLS,
        /// Those that a trainer can teach it.
        trained_spells: Vec<Ref<Spell>> => SPELLS,
        /// The items that it starts with. Each is equipped if it has a free slot.
        kit: Vec<Stack>,
    }

    /// A people.
    Race {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// What it starts with, on top of the class's.
        attributes: BTreeMap<Ref<Attribute>, u16> => POINTS,
        /// What it always has.
        modifiers: Vec<Modifier> => MODIFIERS,
        /// The faction of its characters.
        faction: Option<Ref<Faction>>,
        /// The classes that it can be. Without any it can be all.
        classes: Vec<Ref<Class>>,
        /// The spells that it learns unaided, each at its `level`.
        spells: Vec<Ref<Spell>> => SPELLS,
        /// The places that it can start at. The first is the default. Without any it starts anywhere on the main map.
        starts: Vec<Ref<Place>>,
        /// The items that it starts with, after the class's.
        kit: Vec<Stack>,
    }

    /// One feature of appearance, such as hair.
    Feature {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Required. Which of a character's eight bytes of appearance holds it, from 0.
        slot: u8 => between(0.0, (APPEARANCE_SLOTS - 1) as f64),
        /// Required. The choices. A character keeps the place of its own in this list, so add new ones at the end.
        options: Vec<String> => bytes(MAX_ID_BYTES).count(1, MAX_OPTIONS),
    }

    /// Something that players can show each other.
    Emote {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
    }
}
