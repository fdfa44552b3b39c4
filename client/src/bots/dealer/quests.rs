//! Quests. It does nothing for them on purpose, and hands in what it happens to have done.

use throng_codec::Key;
use throng_codec::play::Shelf;

use super::{Turn, Wish, wish};
use crate::deal::*;

impl Turn<'_> {
    pub(super) fn quest(&mut self) -> Option<Wish> {
        let Some(quest) = self.choose(self.session.quests()).filter(|_| !self.one_in(3)) else {
            return wish("lookups", None, SeekQuests::new());
        };
        match self.random.u8(..12) {
            0 => wish("quests_accepted", None, AbandonQuest::new(quest.quest)),
            1 => {
                let giver = self.nearest_of_kind(quest.giver)?;
                wish("quests_accepted", Some(giver), ReplaceParcel::new(quest.quest))
            }
            _ => wish("lookups", Some(self.nearest_of_kind(quest.taker)?), Talk::new(None)),
        }
    }

    pub(super) fn follow_lead(&mut self, leads: Leads<'_>) -> Option<Wish> {
        let lead = self.choose(leads.leads.iter())?;
        wish("lookups", Some(self.nearest_of_kind(lead.giver)?), Talk::new(None))
    }

    pub(super) fn converse(&mut self, conversation: Conversation<'_>) -> Option<Wish> {
        let speaker = Some(conversation.speaker);
        let that_are = |state| conversation.quests.iter().filter(move |it| it.state == state);
        if let Some(Quest { quest, .. }) = self.choose(that_are(QuestState::READY)) {
            let reward = self.details(Shelf::QUESTS, quest).map(|it| &it["reward"]["choices"][0]);
            let choice = reward.and_then(|it| it["item"].as_str()).map(Key::of);
            wish("quests_completed", speaker, CompleteQuest::new(quest, choice))
        } else if let Some(Quest { quest, .. }) = self.choose(that_are(QuestState::OFFERED)) {
            wish("quests_accepted", speaker, AcceptQuest::new(quest))
        } else {
            let line = self.choose(conversation.choices.iter()).filter(|_| self.random.bool())?;
            wish("lookups", speaker, Talk::new(Some(line)))
        }
    }
}
