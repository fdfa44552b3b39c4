//! What a world's files can say. The JSON Schema, the checks of keys, types, ranges and references,
//! and `docs/content.md` are all made from these types, so their docs are written for a studio.

/// Defines structs whose fields are keys of a file, each with the value that it has when it is left out.
macro_rules! records {
    ($(
        $(#[$meta:meta])*
        $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty $(= $default:expr)?,)* }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        #[allow(clippy::derivable_impls)]
        impl Default for $name {
            fn default() -> Self {
                Self { $($field: records!(@default $($default)?),)* }
            }
        }
    )*};
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

/// Defines enums whose variants are words in a file. The first is the default.
macro_rules! choices {
    ($(
        $(#[$meta:meta])*
        $name:ident { $(#[$first_meta:meta])* $first:ident, $($(#[$variant_meta:meta])* $variant:ident,)* }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum $name {
            $(#[$first_meta])* #[default] $first,
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            /// Every one, each at its discriminant.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$variant),*];
        }
    )*};
}

mod characters;
mod conditions;
mod creatures;
mod instances;
mod objects;
mod places;
mod spells;
mod stats;

use std::collections::BTreeMap;

pub use self::characters::*;
pub use self::conditions::*;
pub use self::creatures::*;
pub use self::instances::*;
pub use self::objects::*;
pub use self::places::*;
pub use self::spells::*;
pub use self::stats::*;
use super::{Ref, Table};

records! {
    /// All that the TOML files of a world say. Any file may hold any of it, but each thing stands in one.
    Rules {
        /// The world itself.
        world: World,
        /// Levels and experience.
        levels: Levels,
        /// The numbers of combat.
        combat: Combat,
        /// Death and respawning.
        death: Death,
        /// How each derived stat is worked out.
        stats: BTreeMap<Stat, Formula>,
        /// What players spend points on.
        attributes: Table<Attribute>,
        /// What rises by use.
        skills: Table<Skill>,
        /// The kinds of damage.
        damage_kinds: Table<DamageKind>,
        /// The classes to choose from.
        classes: Table<Class>,
        /// The races to choose from.
        races: Table<Race>,
        /// The features of appearance to choose.
        features: Table<Feature>,
        /// Who fights whom.
        factions: Table<Faction>,
        /// Attacks, spells and abilities.
        spells: Table<Spell>,
        /// Conditions, buffs, debuffs, shields, mounts and stealth.
        conditions: Table<Condition>,
        /// What players can show each other.
        emotes: Table<Emote>,
        /// Monsters, townsfolk and pets.
        creatures: Table<Creature>,
        /// Doors, chests, gathering nodes, triggers and portals.
        objects: Table<Object>,
        /// The maps.
        maps: Table<MapSettings>,
        /// Named points on the maps.
        places: Table<Place>,
        /// Named areas of the maps.
        zones: Table<Zone>,
        /// Where creatures and objects are.
        spawns: Table<Spawn>,
        /// Matches between two teams.
        battlegrounds: Table<Battleground>,
        /// Texts of the game's own, which clients ask for by id.
        texts: Table<Text>,
        /// By language, the translations of names, descriptions and texts, each under a path such as
        /// `"spells.fireball.name"`.
        translations: BTreeMap<String, BTreeMap<String, String>>,
    }

    /// The world itself.
    World {
        /// Required. The version of this format, which is 1.
        format: u32 = 1,
        /// What it is called.
        name: String,
        /// The language of names, descriptions and texts that are not translations.
        language: String = "en".into(),
        /// Required. The main map. It is cut into regions whatever its size, and whoever has nowhere else to go goes there.
        map: Ref<MapSettings>,
    }

    /// How a client shows a template.
    Card {
        /// What it is called. Without one that is its id.
        name: String,
        /// What a tooltip says.
        description: String,
        /// An image in the folder `assets`.
        icon: String,
        /// A model in the folder `assets`.
        model: String,
        /// An animation.
        animation: String,
    }

    /// A text of the game's own.
    Text {
        /// Required. In the world's language.
        text: String,
    }
}
