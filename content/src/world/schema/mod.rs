//! What a world's files can say. The JSON Schema, the checks of keys, types, ranges and references,
//! and `docs/reference/content.md` are all made from these types, so their docs are written for a studio.

#[macro_use]
mod macros;

mod bounds;
mod characters;
mod conditions;
mod creatures;
mod economy;
mod groups;
mod instances;
mod items;
mod loot;
mod objects;
mod places;
mod quests;
mod social;
mod spells;
mod stats;

use std::collections::BTreeMap;

use self::bounds::*;
pub use self::bounds::{at_most, between, bytes};
pub use self::characters::*;
pub use self::conditions::*;
pub use self::creatures::*;
pub use self::economy::*;
pub use self::groups::*;
pub use self::instances::*;
pub use self::items::*;
pub use self::loot::*;
pub use self::objects::*;
pub use self::places::*;
pub use self::quests::*;
pub use self::social::*;
pub use self::spells::*;
pub use self::stats::*;
#[doc(hidden)]
pub use super::export::reference;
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
        /// Parties and raids.
        parties: Parties,
        /// Guilds, their banks and their wars.
        guilds: Guilds,
        /// Bags, wear and repairs.
        belongings: Belongings,
        /// Chat and friends.
        social: Social,
        /// Buy-back, trade, mail and auctions.
        economy: Economy,
        /// Loot and gathering.
        looting: Looting,
        /// Crafting.
        crafting: Crafting,
        /// How each derived stat is worked out.
        stats: BTreeMap<Stat, Formula> => at_most(Stat::ALL.len()),
        /// What players spend points on.
        attributes: Table<Attribute> => at_most(MAX_ATTRIBUTES),
        /// What rises by use.
        skills: Table<Skill> => at_most(MAX_SKILLS),
        /// The kinds of damage.
        damage_kinds: Table<DamageKind> => at_most(MAX_DAMAGE_KINDS),
        /// The classes to choose from.
        classes: Table<Class> => at_most(MAX_CLASSES),
        /// The races to choose from.
        races: Table<Race> => at_most(MAX_CLASSES),
        /// The features of appearance to choose.
        features: Table<Feature> => at_most(APPEARANCE_SLOTS),
        /// Who fights whom.
        factions: Table<Faction>,
        /// Attacks, spells and abilities.
        spells: Table<Spell>,
        /// Conditions, buffs, debuffs, shields, mounts and stealth.
        conditions: Table<Condition>,
        /// What players can show each other.
        emotes: Table<Emote>,
        /// The equipment slots.
        slots: Table<Slot> => at_most(MAX_SLOTS),
        /// Weapons, armour, bags, consumables and materials.
        items: Table<Item>,
        /// Their prefixes and suffixes.
        affixes: Table<Affix>,
        /// What creatures, chests and nodes yield.
        loot: Table<LootTable>,
        /// How items are made.
        recipes: Table<Recipe> => at_most(MAX_RECIPES),
        /// Monsters, townsfolk and pets.
        creatures: Table<Creature>,
        /// What creatures sell and buy.
        vendors: Table<Vendor>,
        /// Doors, chests, gathering nodes, triggers and portals.
        objects: Table<Object>,
        /// The maps.
        maps: Table<MapSettings> => at_most(MAX_MAPS),
        /// Named points on the maps.
        places: Table<Place>,
        /// Named areas of the maps.
        zones: Table<Zone>,
        /// Where creatures and objects are.
        spawns: Table<Spawn>,
        /// Matches between two teams.
        battlegrounds: Table<Battleground>,
        /// The numbers of all quests.
        questing: Questing,
        /// Written quests.
        quests: Table<Quest>,
        /// What quests are generated from.
        quest_templates: Table<QuestTemplate>,
        /// Dialogue.
        lines: Table<Line>,
        /// Texts of the game's own, which clients ask for by id.
        texts: Table<Text>,
        /// By language, the translations of names, descriptions and texts, each under a path such as
        /// `"spells.fireball.name"`.
        translations: BTreeMap<String, BTreeMap<String, String>> => PROSE,
    }

    /// The world itself.
    World {
        /// Required. The version of this format, which is 1.
        format: u32 = 1 => between(1.0, FORMAT as f64),
        /// What it is called.
        name: String,
        /// The language of names, descriptions and texts that are not translations.
        language: String = "en".into() => bytes(MAX_LANGUAGE_BYTES),
        /// Required. The main map. It is cut into regions whatever its size, and whoever has nowhere else to go goes there.
        map: Ref<MapSettings>,
    }

    /// How a client shows a template.
    Card {
        /// What it is called. Without one that is its id.
        name: String,
        /// What a tooltip says.
        description: String => PROSE,
        /// An image in the folder `assets`.
        icon: String,
        /// A model in the folder `assets`.
        model: String,
        /// A file in the folder `assets`. After a glTF file, `#` and a name choose one of its clips.
        animation: String,
    }

    /// A text of the game's own.
    Text {
        /// Required. In the world's language.
        text: String => PROSE,
    }
}

tables! {
    Quest "quests", QuestTemplate "quest_templates", Line "lines",
    Attribute "attributes", Skill "skills", DamageKind "damage_kinds", Class "classes", Race "races",
    Feature "features", Faction "factions", Spell "spells", Condition "conditions", Emote "emotes",
    Creature "creatures", Object "objects", MapSettings "maps", Place "places", Zone "zones",
    Spawn "spawns", Battleground "battlegrounds", Text "texts",
    Vendor "vendors",
    LootTable "loot", Recipe "recipes",
    Slot "slots", Item "items", Affix "affixes",
}
