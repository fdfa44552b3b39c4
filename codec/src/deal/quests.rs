//! Quests and dialogue.

use crate::{EntityId, Key, List, wire_structs};

codes! {
    /// What a goal asks for.
    GoalKind {
        1 KILL "kill" "kill these creatures",
        2 COLLECT "collect" "bring these items",
        3 DELIVER "deliver" "deliver this parcel",
        4 CRAFT "craft" "craft these items",
        5 EXPLORE "explore" "go to this zone",
        6 TASK "task" "do what this text says",
    }

    /// How a quest stands for a character.
    QuestState {
        1 OFFERED "offered" "it can be accepted",
        2 UNDER_WAY "under_way" "it has been accepted",
        3 READY "ready" "it can be handed in here",
        4 LOST "lost" "the world no longer has it; it waits until it is back, or is abandoned",
    }
}

impl GoalKind {
    /// Whether it is met by what lies in the bags, and not by a count that the realm keeps.
    pub fn is_carried(self) -> bool {
        self == Self::COLLECT || self == Self::DELIVER
    }
}

wire_structs! {
    /// One thing that a quest asks for.
    pub struct Goal {
        /// What is to be done.
        kind: GoalKind,
        /// The creature, item or zone.
        subject: Key,
        /// How many.
        needed: u32,
        /// How many have been killed, crafted or explored. For what is carried, look in the bags.
        done: u32,
    }

    /// A quest, as it is for one character.
    pub struct Quest<'a> {
        /// Which.
        quest: Key,
        /// Its name is on the shelf of quest templates, and not on that of quests.
        is_generated: bool,
        /// How it stands. It is ready only in a [`Conversation`].
        state: QuestState,
        /// The text that goes with that, or none.
        text: Key,
        /// The creature or the object that gives it.
        giver: Key,
        /// The one that it is handed in to.
        taker: Key,
        /// What it asks for.
        goals: List<'a, Goal>,
        /// The gold of its reward. The items are on the shelf.
        gold: u64,
        /// The experience of that.
        experience: u32,
    }

    /// A quest that could be accepted.
    pub struct Lead {
        /// The creature or the object that gives it.
        giver: Key,
        /// The quest, or its template.
        quest: Key,
    }

    /// A request, made with a creature, an object or a member of the party: asks for a [`Conversation`].
    pub struct Talk = 128 {
        /// A line that was among the choices. Without one it is the greeting.
        line: Option<Key>,
    }

    /// A request, made with a quest's giver or with a member of the party who is on it.
    pub struct AcceptQuest = 129 {
        /// The quest.
        quest: Key,
    }

    /// A request, made with a quest's taker: hands it in, for its reward.
    pub struct CompleteQuest = 130 {
        /// The quest.
        quest: Key,
        /// The item that is chosen, if the reward has a choice.
        choice: Option<Key>,
    }

    /// A request: gives a quest up, with its progress and its parcels.
    pub struct AbandonQuest = 131 {
        /// The quest.
        quest: Key,
    }

    /// A request, made with a quest's giver: replaces the parcels that have been lost.
    pub struct ReplaceParcel = 132 {
        /// The quest.
        quest: Key,
    }

    /// A request: asks for the [`Leads`].
    pub struct SeekQuests = 133 {}

    /// A letter: all the quests that the character is on.
    pub struct QuestLog<'a> = 272 {
        /// The quests.
        quests: List<'a, Quest<'a>>,
    }

    /// A letter: answers a [`Talk`].
    pub struct Conversation<'a> = 273 {
        /// Who speaks.
        speaker: EntityId,
        /// The line that is said, or none.
        line: Key,
        /// The lines that the player can go on with.
        choices: List<'a, Key>,
        /// The quests that the speaker offers, has given or takes.
        quests: List<'a, Quest<'a>>,
    }

    /// A letter: who on this map has a quest for the character.
    pub struct Leads<'a> = 274 {
        /// The quests, with their givers.
        leads: List<'a, Lead>,
    }
}
