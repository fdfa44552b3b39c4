//! Accepting a quest, handing it in and giving it up.

use std::collections::BTreeMap;

use throng_codec::deal::{AbandonQuest, AcceptQuest, CompleteQuest, Goal, GoalKind, ReplaceParcel};
use throng_codec::{Key, Refusal};
use throng_core::realm::words::Boon;

use super::log;
use super::offers::{self, Applicant};
use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::ledger::Holder;
use crate::player::Player;
use crate::rows;

/// The source of rewards and parcels, and the sink of what is handed in.
const QUESTS: &str = "quests";

pub(crate) fn accept(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    AcceptQuest { quest: key, .. }: AcceptQuest,
) -> Decided<()> {
    let (giver, applicant) = (player.partner(deal.content)?, Applicant::load(deal, player)?);
    let quest = applicant.offer(key)?;
    let gives = match giver.character {
        0 => giver.kind == quest.giver,
        member => offers::shared(deal, player, member)?.contains(&key),
    };
    require(gives, Refusal::NO_TARGET)?;
    require(applicant.log.len() < deal.content.questing.log_size.into(), Refusal::QUEST_LOG_FULL)?;
    deal.put(quest.clone());
    issue_parcels(deal, player, &quest)?;
    log::send_all(deal, player.id)
}

/// The reward, what is handed in and the completion are one transaction.
pub(crate) fn complete(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    CompleteQuest { quest: key, choice, .. }: CompleteQuest,
) -> Decided<()> {
    let (content, taker) = (deal.content, player.partner(deal.content)?);
    let ready = deal.prepare_awards(QUESTS, player.id).and(deal.prepare(&[&Holder::sink(QUESTS)]));
    let applicant = Applicant::load(deal, player).and_then(|it| ready.map(|()| it))?;
    let stored = applicant.log.iter().find(|it| it.quest == key).ok_or(Refusal::NOT_ON_QUEST)?;
    let quest = log::current(content, stored).ok_or(Refusal::UNKNOWN)?;
    require(taker.kind == quest.taker, Refusal::NO_TARGET)?;
    require(is_met(deal, &quest)?, Refusal::QUEST_UNFINISHED)?;
    let reward = content.quests.get(key).map(|it| &it.reward);
    let (items, choices) = reward.map_or((&[][..], &[][..]), |it| (&it.items, &it.choices));
    let chosen = choices.iter().find(|it| Some(Key(it.item.key())) == choice);
    require(chosen.is_some() || choice.is_none() && choices.is_empty(), Refusal::BAD_CHOICE)?;

    for (item, count) in carried(&quest) {
        deal.use_up(&player.holder, item, count, QUESTS)?;
    }
    deal.award_gold(QUESTS, player.id, quest.gold)?;
    for stack in items.iter().chain(chosen) {
        let items = deal.fresh(stack.item, stack.count.into(), None)?;
        deal.award(QUESTS, player.id, items)?;
    }
    let mut boon = Boon::default();
    (boon.cause, boon.experience, boon.is_quest) = (key, quest.experience, true);
    (boon.skill, boon.uses) = (Key(content.questing.skill.map_or(0, u32::from)), 1);
    deal.grant(player.id, boon);

    let (times, last_at) = (applicant.completion(key).map_or(1, |it| it.times + 1), deal.now_s);
    deal.put(rows::Completion { character: player.id, quest: key, times, last_at });
    deal.remove(quest);
    log::send_all(deal, player.id)
}

pub(crate) fn abandon(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    AbandonQuest { quest, .. }: AbandonQuest,
) -> Decided<()> {
    let quest = undertaken(deal, player, quest)?;
    deal.remove(quest.clone());
    for parcel in parcels(&quest) {
        let spare = -log::lack(deal, player.id, GoalKind::DELIVER, parcel.subject)?;
        let in_bags = deal.count_of(&player.holder, parcel.subject)?;
        deal.use_up(&player.holder, parcel.subject, (spare > 0 && in_bags > 0).into(), QUESTS)?;
    }
    log::send_all(deal, player.id)
}

pub(crate) fn replace_parcels(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    ReplaceParcel { quest, .. }: ReplaceParcel,
) -> Decided<()> {
    let (giver, stored) = (player.partner(deal.content)?, undertaken(deal, player, quest)?);
    let quest = log::current(deal.content, &stored).ok_or(Refusal::UNKNOWN)?;
    require(giver.kind == quest.giver, Refusal::NO_TARGET)?;
    require(issue_parcels(deal, player, &quest)?, Refusal::NO_PARCEL_LOST)
}

/// Whether it could be handed in now.
pub(super) fn is_met(deal: &mut Deal<'_>, quest: &rows::Quest) -> Decided<bool> {
    for (item, count) in carried(quest) {
        if deal.count_of(&Holder::Character(quest.character), item)? < count.into() {
            return Ok(false);
        }
    }
    Ok(quest.goals.iter().all(|goal| goal.kind.is_carried() || goal.done >= goal.needed))
}

/// How many of each item its taker keeps.
fn carried(quest: &rows::Quest) -> BTreeMap<Key, u32> {
    let mut counts = BTreeMap::new();
    for goal in quest.goals.iter().filter(|goal| goal.kind.is_carried()) {
        *counts.entry(goal.subject).or_default() += goal.needed;
    }
    counts
}

fn parcels(quest: &rows::Quest) -> impl Iterator<Item = &Goal> {
    quest.goals.iter().filter(|goal| goal.kind == GoalKind::DELIVER)
}

/// Hands out those that the player lacks, and says whether there were any.
fn issue_parcels(deal: &mut Deal<'_>, player: &Player<'_>, quest: &rows::Quest) -> Decided<bool> {
    let mut has_issued = false;
    for goal in parcels(quest) {
        if log::lack(deal, player.id, GoalKind::DELIVER, goal.subject)? > 0 {
            let mut parcel = deal.fresh(goal.subject, 1, None)?;
            (parcel.quality.is_bound, has_issued) = (true, true);
            deal.make(QUESTS, &player.holder, parcel)?;
        }
    }
    Ok(has_issued)
}

fn undertaken(deal: &mut Deal<'_>, player: &Player<'_>, quest: Key) -> Decided<rows::Quest> {
    let stored = log::stored(deal, player.id)?.into_iter().find(|it| it.quest == quest);
    Ok(stored.ok_or(Refusal::NOT_ON_QUEST)?)
}
