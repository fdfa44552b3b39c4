//! Counts what a character does towards its quests.

use throng_codec::Key;
use throng_codec::deal::GoalKind;
use throng_core::realm::deeds::{Explored, Slew};

use super::log;
use crate::deal::Deal;
use crate::desk::Decided;
use crate::player::Player;

pub(crate) fn count_kill(deal: &mut Deal<'_>, player: &Player<'_>, slew: Slew) -> Decided<()> {
    count(deal, player.id, GoalKind::KILL, slew.kind, 1)
}

pub(crate) fn count_visit(deal: &mut Deal<'_>, player: &Player<'_>, it: Explored) -> Decided<()> {
    count(deal, player.id, GoalKind::EXPLORE, it.zone, 1)
}

pub(crate) fn crafted(deal: &mut Deal<'_>, character: u64, item: Key, made: u32) -> Decided<()> {
    count(deal, character, GoalKind::CRAFT, item, made)
}

pub(crate) fn count_task(
    deal: &mut Deal<'_>,
    character: u64,
    text: Key,
    amount: u32,
) -> Decided<()> {
    count(deal, character, GoalKind::TASK, text, amount)
}

/// Whether its quests ask for more of an item than it has, in the bags or anywhere else.
pub(crate) fn wants(deal: &mut Deal<'_>, character: u64, item: Key) -> Decided<bool> {
    Ok(log::lack(deal, character, GoalKind::COLLECT, item)? > 0)
}

fn count(
    deal: &mut Deal<'_>,
    character: u64,
    kind: GoalKind,
    subject: Key,
    amount: u32,
) -> Decided<()> {
    let start = deal.mark();
    for stored in log::stored(deal, character)? {
        let mut goals = log::current(deal.content, &stored).into_iter().flat_map(|it| it.goals);
        if let Some(mut goal) = goals.find(|it| (it.kind, it.subject) == (kind, subject))
            && goal.done < goal.needed
        {
            goal.done = goal.done.saturating_add(amount).min(goal.needed);
            log::note(deal, stored, &[goal]);
        }
    }
    match kind {
        _ if !deal.has_changed_since(start) => Ok(()),
        GoalKind::EXPLORE => log::send_all(deal, character),
        _ => log::send_log(deal, character),
    }
}
