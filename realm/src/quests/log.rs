//! The quests that a character is on, as today's content has them, and what its client and its rules
//! are told of them.

use throng_codec::deal::{Goal, GoalKind, Quest, QuestLog, QuestState};
use throng_codec::{Key, List};
use throng_content::schema::{self, ObjectiveType, Rules};
use throng_core::realm::words::Watch;

use crate::deal::Deal;
use crate::desk::Decided;
use crate::ledger::Holder;
use crate::rows;

pub(crate) fn greet(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    if stored(deal, character)?.is_empty() { Ok(()) } else { send_all(deal, character) }
}

pub(crate) fn erase(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let (quests, completions) = (stored(deal, character), deal.all(0, character));
    quests?.into_iter().for_each(|it| deal.remove(it));
    completions?.into_iter().for_each(|it: rows::Completion| deal.remove(it));
    Ok(())
}

pub(super) fn stored(deal: &mut Deal<'_>, character: u64) -> Decided<Vec<rows::Quest>> {
    deal.all(0, character)
}

/// What a stored quest is today, unless the content has lost it.
pub(super) fn current(content: &Rules, stored: &rows::Quest) -> Option<rows::Quest> {
    if stored.is_generated {
        let exists = |goal: &Goal| match goal.kind {
            GoalKind::KILL => content.creatures.get(goal.subject).is_some(),
            GoalKind::EXPLORE => content.zones.get(goal.subject).is_some(),
            _ => content.items.get(goal.subject).is_some(),
        };
        let has_taker = content.creatures.get(stored.taker).is_some()
            || content.objects.get(stored.taker).is_some();
        return (has_taker && stored.goals.iter().all(exists)).then(|| stored.clone());
    }
    let mut quest = written(stored.character, stored.quest, content.quests.get(stored.quest)?);
    // Progress goes by kind and subject, so objectives can be reordered, added and recounted.
    for goal in &mut quest.goals {
        let before = stored.goals.iter().find(|it| is_alike(it, goal));
        goal.done = before.map_or(0, |it| it.done.min(goal.needed));
    }
    Some(quest)
}

/// A written quest at its start.
pub(super) fn written(character: u64, key: Key, quest: &schema::Quest) -> rows::Quest {
    let goals = quest.objectives.iter().map(schema::Objective::parts);
    rows::Quest {
        character,
        quest: key,
        is_generated: false,
        giver: Key(quest.giver.key()),
        taker: Key(quest.taker.as_ref().unwrap_or(&quest.giver).key()),
        goals: goals.map(|(kind, subject, count)| goal(kind, subject, count)).collect(),
        gold: quest.reward.gold.into(),
        experience: quest.reward.experience,
    }
}

pub(super) fn goal(kind: ObjectiveType, subject: u32, count: u16) -> Goal {
    Goal::new(GoalKind::ALL[kind as usize], Key(subject), count.into(), 0)
}

/// Stores these goals of a quest. Those that today's content lacks stay, for it may have them again.
pub(super) fn note(deal: &mut Deal<'_>, mut stored: rows::Quest, goals: &[Goal]) {
    for goal in goals {
        match stored.goals.iter_mut().find(|it| is_alike(it, goal)) {
            Some(old) => *old = *goal,
            None => stored.goals.push(*goal),
        }
    }
    deal.put(stored);
}

/// Today's goals of one kind, in all of a character's quests.
fn goals(deal: &mut Deal<'_>, character: u64, kind: GoalKind) -> Decided<Vec<Goal>> {
    let quests = stored(deal, character)?;
    let quests = quests.iter().filter_map(|it| current(deal.content, it));
    Ok(quests.flat_map(|it| it.goals).filter(|it| it.kind == kind).collect())
}

/// How many more of an item its goals of one kind ask for than it has, in the bags or anywhere else.
pub(super) fn lack(deal: &mut Deal<'_>, character: u64, kind: GoalKind, item: Key) -> Decided<i64> {
    let (goals, items) =
        (goals(deal, character, kind), deal.items_of(&Holder::Character(character)));
    let needed = goals?.into_iter().filter(|it| it.subject == item).map(|it| i64::from(it.needed));
    let held = items?.into_iter().filter(|it| Key::of(&it.template) == item);
    Ok(needed.sum::<i64>() - held.map(|it| i64::from(it.count)).sum::<i64>())
}

pub(super) fn shown<'a>(content: &Rules, quest: &'a rows::Quest, state: QuestState) -> Quest<'a> {
    let &rows::Quest { quest: key, is_generated, giver, taker, gold, experience, .. } = quest;
    let speeches = match is_generated {
        true => content.quest_templates.get(key).map(|it| &it.speeches),
        false => content.quests.get(key).map(|it| &it.speeches),
    };
    let text = speeches.and_then(|speeches| match state {
        QuestState::OFFERED => speeches.offer,
        QuestState::READY => speeches.completion,
        _ => speeches.progress,
    });
    let (text, goals) = (Key(text.map_or(0, u32::from)), List::from(&quest.goals[..]));
    Quest::new(key, is_generated, state, text, giver, taker, goals, gold, experience)
}

pub(super) fn send_log(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let content = deal.content;
    let with_state = |stored| match current(content, &stored) {
        Some(quest) => (quest, QuestState::UNDER_WAY),
        None => (stored, QuestState::LOST),
    };
    let quests: Vec<_> = stored(deal, character)?.into_iter().map(with_state).collect();
    let quests: Vec<_> =
        quests.iter().map(|(quest, state)| shown(content, quest, *state)).collect();
    deal.tell(character, &QuestLog::new(quests[..].into()));
    Ok(())
}

/// The log, and the zones that are left to explore.
pub(super) fn send_all(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let goals = goals(deal, character, GoalKind::EXPLORE)?;
    let mut zones: Vec<_> = goals.iter().filter(|it| it.done == 0).map(|it| it.subject).collect();
    zones.sort_unstable();
    zones.dedup();
    deal.instruct(character, &Watch::new(zones[..].into()));
    send_log(deal, character)
}

fn is_alike(one: &Goal, other: &Goal) -> bool {
    (one.kind, one.subject) == (other.kind, other.subject)
}
