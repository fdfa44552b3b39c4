//! Written quests, the templates of generated ones, and dialogue.

use super::bounds::*;
use super::{Card, Class, Creature, Item, Object, Ref, Skill, Stack, Text, Zone};
use crate::world::shape::Bounds;

const COUNT: Bounds = between(1.0, 10_000.0);

variants! {
    /// One thing that a quest asks for.
    Objective {
        /// Kill creatures. Those count that the player wounds first, or a near member of its party.
        Kill {
            /// Required. Which.
            creature: Ref<Creature>,
            /// Required. How many.
            count: u16 => COUNT,
        },
        /// Bring items, from any source. Completing the quest takes them away.
        Collect {
            /// Required. Which.
            item: Ref<Item>,
            /// Required. How many.
            count: u16 => COUNT,
        },
        /// Carry a parcel from the giver to the taker.
        Deliver {
            /// Required. The parcel. A lost one is replaced, so it can have no value and no use.
            item: Ref<Item>,
        },
        /// Craft items after accepting the quest. The player keeps them.
        Craft {
            /// Required. Which.
            item: Ref<Item>,
            /// Required. How many.
            count: u16 => COUNT,
        },
        /// Set foot in a zone.
        Explore {
            /// Required. Which.
            zone: Ref<Zone>,
        },
        /// Do something that a script or a module counts.
        Task {
            /// Required. The text that says what, and by whose id it is counted.
            text: Ref<Text>,
            /// Required. How often.
            count: u16 => COUNT,
        },
    }
}

choices! {
    /// What the quests of a template ask for.
    ObjectiveType {
        /// Creatures of normal rank and a fitting level.
        Kill,
        /// An item that stacks and has a value, which those drop or which a node within the player's skill yields.
        Collect,
        /// The template's `parcel`, to a friendly creature.
        Deliver,
        /// An item that the player has the skill for, with its station and its materials nearby.
        Craft,
        /// A zone that the giver is not in.
        Explore,
        /// Only written quests can have this.
        Task,
    }
}

records! {
    /// The numbers of all quests.
    Questing {
        /// The quests that a character can be on at once.
        log_size: u8 = 20 => between(1.0, MAX_QUEST_LOG as f64),
        /// The skill that handing one in raises.
        skill: Option<Ref<Skill>>,
        /// Generated quests count only on creatures and nodes that are back within this time.
        back_within_s: f32 = 600.0 => SECONDS,
        /// They count only on items that drop with at least this chance.
        least_chance: f32 = 0.1 => between(0.0001, 1.0),
    }

    /// Somebody or something that players talk with. Name exactly one of the two.
    Contact {
        /// A creature.
        creature: Option<Ref<Creature>>,
        /// An object.
        object: Option<Ref<Object>>,
    }

    /// Whom a quest or a line is for.
    Prerequisites {
        /// The level that a player needs.
        level: u8 = 1 => LEVEL,
        /// The classes that it is for. Without any it is for all.
        classes: Vec<Ref<Class>>,
        /// The quests that a player must have completed.
        after: Vec<Ref<Quest>>,
    }

    /// What is said about a quest.
    Speeches {
        /// What its giver says to offer it.
        offer: Option<Ref<Text>>,
        /// What is said while it is under way.
        progress: Option<Ref<Text>>,
        /// What its taker says when it is done.
        completion: Option<Ref<Text>>,
    }

    /// A written quest.
    Quest {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Required. Who gives it.
        giver: Contact,
        /// Whom it is handed in to, if not its giver.
        taker: Option<Contact>,
        #[serde(flatten)]
        /// Whom it is for.
        prerequisites: Prerequisites,
        #[serde(flatten)]
        /// What is said.
        speeches: Speeches,
        /// What it asks for, in any order. Without any, it is enough to go to its taker.
        objectives: Vec<Objective> => at_most(MAX_OBJECTIVES),
        /// What it gives.
        reward: Reward,
        /// It can be accepted again this long after it was completed. Without this it is done once.
        repeat_s: Option<u32> => SECONDS,
        /// A player can accept it from a member of its party who is on it, unless it has a parcel.
        shared: bool = true,
    }

    /// What a quest gives.
    Reward {
        /// Gold.
        gold: u32 => AMOUNT,
        /// Experience.
        experience: u32 => AMOUNT,
        /// Items, each at most a full stack.
        items: Vec<Stack> => at_most(MAX_REWARD_ITEMS),
        /// The player also chooses one of these.
        choices: Vec<Stack> => at_most(MAX_REWARD_ITEMS),
    }

    /// Makes a quest of one objective for each player, out of what can be walked to near its giver. It
    /// offers none where nothing fits.
    QuestTemplate {
        #[serde(flatten)]
        /// How its quests are shown.
        card: Card,
        /// Required. What they ask for.
        r#type: ObjectiveType,
        /// Required. Who gives them, and takes all but deliveries.
        giver: Contact,
        #[serde(flatten)]
        /// Whom they are for.
        prerequisites: Prerequisites,
        #[serde(flatten)]
        /// What is said.
        speeches: Speeches,
        /// The least and the most to kill, collect or craft. Of an item to collect it is at most a full stack.
        count: [u16; 2] = [1, 1] => COUNT,
        /// What is delivered. Required for that.
        parcel: Option<Ref<Item>>,
        /// How far from the giver the spawns and zones may begin.
        within_cells: u32 = 100 => SIDE,
        /// A creature's level fits if it is at most this far below the player's.
        levels_below: u8 = 4 => between(0.0, 255.0),
        /// It may be this far above.
        levels_above: u8 = 1 => between(0.0, 255.0),
        /// The gold for each one that is asked for.
        gold: u32 => AMOUNT,
        /// The experience for each.
        experience: u32 => AMOUNT,
        /// The share of both that each of the player's levels after the first adds.
        growth: f32 = 0.1 => between(0.0, 10.0),
        /// The next is offered this long after one was completed.
        repeat_s: u32 = 300 => SECONDS,
    }

    /// A line of dialogue. Its `name` is what the player says to choose it, and its `description` is the answer.
    Line {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        #[serde(flatten)]
        /// Whom it is for.
        prerequisites: Prerequisites,
        /// The lines that the player can go on with. They may lead back.
        choices: Vec<Ref<Line>> => at_most(MAX_CHOICES),
    }
}

impl Contact {
    /// The key of the creature or the object.
    pub fn key(&self) -> u32 {
        self.creature.map(u32::from).or(self.object.map(u32::from)).unwrap_or(0)
    }
}

impl Objective {
    /// Its type, the key of its creature, item, zone or text, and its count.
    pub fn parts(&self) -> (ObjectiveType, u32, u16) {
        match *self {
            Self::Kill { creature, count } => (ObjectiveType::Kill, creature.key(), count),
            Self::Collect { item, count } => (ObjectiveType::Collect, item.key(), count),
            Self::Deliver { item } => (ObjectiveType::Deliver, item.key(), 1),
            Self::Craft { item, count } => (ObjectiveType::Craft, item.key(), count),
            Self::Explore { zone } => (ObjectiveType::Explore, zone.key(), 1),
            Self::Task { text, count } => (ObjectiveType::Task, text.key(), count),
        }
    }
}
