//! Which quests a player can accept.

use throng_codec::deal::GoalKind;
use throng_codec::{Key, Refusal};
use throng_content::Content;
use throng_content::schema::Prerequisites;

use super::{generating, log};
use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::player::Player;
use crate::{parties, rows};

/// A player, with what it has done so far.
pub(super) struct Applicant<'a> {
    pub player: &'a Player<'a>,
    pub log: Vec<rows::Quest>,
    content: &'a Content,
    completions: Vec<rows::Completion>,
    now_s: u64,
}

impl<'a> Applicant<'a> {
    pub fn load<'d: 'a>(deal: &mut Deal<'d>, player: &'a Player<'a>) -> Decided<Self> {
        let (log, completions) = (log::stored(deal, player.id), deal.all(0, player.id));
        let (content, now_s) = (deal.book.content(), deal.now_s);
        Ok(Self { player, log: log?, content, completions: completions?, now_s })
    }

    /// A written quest, or the one that a template makes for it, if it could accept that.
    pub fn offer(&self, key: Key) -> Decided<rows::Quest> {
        let rules = &self.content.rules;
        if let Some(quest) = rules.quests.get(key) {
            self.check_open(key, &quest.prerequisites, quest.repeat_s)?;
            return Ok(log::written(self.player.id, key, quest));
        }
        let template = rules.quest_templates.entry(key).ok_or(Refusal::UNKNOWN)?;
        self.check_open(key, &template.value.prerequisites, Some(template.value.repeat_s))?;
        let times = self.completion(key).map_or(0, |it| it.times);
        let quest = generating::generate(self.content, self.player, template, times);
        Ok(quest.ok_or(Refusal::NOTHING_FITS)?)
    }

    /// All that it could accept from the givers that `gives`.
    pub fn offers(&self, gives: impl Fn(u32) -> bool) -> impl Iterator<Item = rows::Quest> {
        let rules = &self.content.rules;
        let written = rules.quests.entries().iter().map(|it| (it.key, it.value.giver.key()));
        let templates = rules.quest_templates.entries().iter();
        let all = written.chain(templates.map(|it| (it.key, it.value.giver.key())));
        all.filter(move |&(_, giver)| gives(giver)).filter_map(|(key, _)| self.offer(Key(key)).ok())
    }

    pub fn check(&self, prerequisites: &Prerequisites) -> Decided<()> {
        let (Prerequisites { classes, after, .. }, situation) =
            (prerequisites, &self.player.situation);
        let is_of_class = classes.iter().any(|class| class.key() == situation.class.0);
        require(is_of_class || classes.is_empty(), Refusal::WRONG_CLASS)?;
        let is_next = after.iter().all(|quest| self.completion(Key(quest.key())).is_some());
        require(is_next, Refusal::EARLIER_QUEST)?;
        require(situation.level >= prerequisites.level, Refusal::LEVEL_TOO_LOW)
    }

    pub fn completion(&self, quest: Key) -> Option<&rows::Completion> {
        self.completions.iter().find(|it| it.quest == quest)
    }

    fn check_open(&self, key: Key, needs: &Prerequisites, repeat_s: Option<u32>) -> Decided<()> {
        require(self.log.iter().all(|it| it.quest != key), Refusal::ON_QUEST)?;
        if let Some(done) = self.completion(key) {
            let repeat_s = repeat_s.ok_or(Refusal::QUEST_DONE)?;
            require(self.now_s >= done.last_at + u64::from(repeat_s), Refusal::TOO_SOON)?;
        }
        self.check(needs)
    }
}

/// The quests that another member of the player's party can pass on.
pub(super) fn shared(deal: &mut Deal<'_>, player: &Player<'_>, member: u64) -> Decided<Vec<Key>> {
    let (party, quests) = (parties::of(deal, player.id), log::stored(deal, member)?);
    require(party?.is_some_and(|it| it.members.contains(&member)), Refusal::NOT_A_MEMBER)?;
    let is_shared = |quest: &&rows::Quest| {
        deal.content.quests.get(quest.quest).is_some_and(|it| it.shared)
            && quest.goals.iter().all(|goal| goal.kind != GoalKind::DELIVER)
    };
    Ok(quests.iter().filter(is_shared).map(|it| it.quest).collect())
}
