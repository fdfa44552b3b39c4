//! Need, greed or pass. A roll outlasts its corpse, a logout and a crash.

use std::cmp::Reverse;

use throng_codec::Refusal;
use throng_codec::deal::{AnswerRoll, Find, Interest, RollBegun, RollEnded, Throw};

use super::{LOOT, hand_out};
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::limits::GROUP_CHORES_PER_ROUND;
use crate::player::Player;
use crate::rows::{Character, Entrant, Roll};

const SILENT: u32 = Interest::SILENT.0 as u32;

pub(super) fn begin(deal: &mut Deal<'_>, find: Find, looters: &[u64]) {
    let (id, left_s) = (deal.next_id(), deal.content.looting.roll_s.into());
    for &character in looters {
        deal.put(Entrant { character, roll: id, interest: SILENT });
        deal.tell(character, &RollBegun::new(id, find, left_s));
    }
    let ends_at = deal.now_s + left_s;
    deal.put(Roll { id, find, ends_at });
}

pub(crate) fn answer(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    AnswerRoll { roll: id, interest, .. }: AnswerRoll,
) -> Decided<()> {
    let is_answer = [Interest::NEED, Interest::GREED, Interest::PASS].contains(&interest);
    require(is_answer, Refusal::MALFORMED)?;
    let (roll, entrants) = (deal.get::<Roll>(id), deal.all::<Entrant>(Entrant::ROLL, id)?);
    let roll = roll?.ok_or(Refusal::NO_SUCH_ROLL)?;
    let silent: Vec<_> = entrants.iter().filter(|it| it.interest == SILENT).collect();
    require(silent.iter().any(|it| it.character == player.id), Refusal::NO_SUCH_ROLL)?;
    deal.put(Entrant { character: player.id, roll: id, interest: interest.0.into() });
    if silent.len() == 1 { settle(deal, roll) } else { Ok(()) }
}

pub(crate) fn greet(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let open = deal.all::<Entrant>(0, character)?.into_iter().filter(|it| it.interest == SILENT);
    for Roll { id, find, ends_at } in
        gather(open.map(|it| deal.get(it.roll)))?.into_iter().flatten()
    {
        deal.tell(character, &RollBegun::new(id, find, ends_at.saturating_sub(deal.now_s)));
    }
    Ok(())
}

pub(crate) fn erase(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    deal.all::<Entrant>(0, character)?.into_iter().for_each(|entrant| deal.remove(entrant));
    Ok(())
}

/// Says whether there may be more to do.
pub(crate) fn settle_due(desk: &mut Desk) -> Decided<bool> {
    desk.settle(Roll::ENDS_AT, GROUP_CHORES_PER_ROUND, "roll", settle)
}

fn settle(deal: &mut Deal<'_>, roll: Roll) -> Decided<()> {
    let (entrants, mut throws) = (deal.all::<Entrant>(Entrant::ROLL, roll.id)?, Vec::new());
    // One may have been erased before the kill was committed.
    let characters = gather(entrants.iter().map(|it| deal.get::<Character>(it.character)))?;
    for (entrant, character) in entrants.into_iter().zip(characters) {
        let interest = Interest(entrant.interest as u8);
        throws.extend(character.map(|it| Throw::new(it.id, interest, deal.random.u8(1..=100))));
        deal.remove(entrant);
    }
    // Chance decides between equal throws too.
    deal.random.shuffle(&mut throws);
    throws.sort_by_key(|it| Reverse((it.interest.0, it.dice)));
    let mut find = roll.find;
    // A reload may have removed its template.
    let exists = deal.content.items.get(find.template).is_some();
    if let Some(winner) = throws.first().filter(|it| exists && it.interest != Interest::PASS) {
        find.owner = winner.character;
        deal.prepare_awards(LOOT, find.owner)?;
        hand_out(deal, LOOT, find.owner, &find)?;
    }
    let ended = RollEnded::new(roll.id, find, throws[..].into());
    throws.iter().for_each(|it| deal.tell(it.character, &ended));
    deal.remove(roll);
    Ok(())
}
