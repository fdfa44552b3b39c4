//! Quests and dialogue.

use throng_codec::{EntityId, Key};

use super::{
    AbandonQuest, AcceptQuest, Asked, CompleteQuest, Quest, QuestLog, ReplaceParcel, SeekQuests,
    Talk,
};
use crate::Session;

impl Session {
    /// The quests that the player is on.
    pub fn quests(&self) -> impl Iterator<Item = Quest<'_>> {
        self.latest::<QuestLog>().into_iter().flat_map(|it| it.quests.iter())
    }

    /// Asks a creature, an object or a member of the party for a [`Conversation`](super::Conversation).
    pub fn talk(&mut self, speaker: EntityId) -> Asked {
        self.request(Some(speaker), &Talk::new(None))
    }

    /// Goes on with one of its choices.
    pub fn choose_line(&mut self, speaker: EntityId, line: impl Into<Key>) -> Asked {
        self.request(Some(speaker), &Talk::new(Some(line.into())))
    }

    /// Accepts a quest from its giver, or from a member of the party who is on it.
    pub fn accept_quest(&mut self, giver: EntityId, quest: impl Into<Key>) -> Asked {
        self.request(Some(giver), &AcceptQuest::new(quest.into()))
    }

    /// Hands a quest in. `choice` is an item's template, if the reward has a choice.
    pub fn complete_quest(
        &mut self,
        taker: EntityId,
        quest: impl Into<Key>,
        choice: Option<Key>,
    ) -> Asked {
        self.request(Some(taker), &CompleteQuest::new(quest.into(), choice))
    }

    /// Gives a quest up, with its progress and its parcels.
    pub fn abandon_quest(&mut self, quest: impl Into<Key>) -> Asked {
        self.request(None, &AbandonQuest::new(quest.into()))
    }

    /// Has a quest's giver replace the parcels that have been lost.
    pub fn replace_parcel(&mut self, giver: EntityId, quest: impl Into<Key>) -> Asked {
        self.request(Some(giver), &ReplaceParcel::new(quest.into()))
    }

    /// Asks for the [`Leads`](super::Leads): who on this map has a quest for the player.
    pub fn seek_quests(&mut self) -> Asked {
        self.request(None, &SeekQuests::new())
    }
}
