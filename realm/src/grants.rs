//! Boons are saved with the character, and so later than the transaction that earns them. Until
//! then they have a row.

use throng_codec::{Envelopes, Key, Message};
use throng_core::realm::OrderKind;
use throng_core::realm::words::{Boon, Grant};

use crate::desk::{Decided, Desk};
use crate::rows;

pub(crate) fn send(desk: &mut Desk, character: u64, number: u64, boons: &[Boon]) -> Decided<()> {
    let word = Grant::new(number, boons.into()).encoded();
    desk.put(rows::Grant { character, number, word: word.clone() });
    // In a cluster an earlier one may have been lost with a realm node, and this must not overtake it.
    if desk.survey.is_some() {
        return repeat(desk, character);
    }
    desk.order(character, OrderKind::Word(word));
    Ok(())
}

/// The rules pass over those that have had their effect.
pub(crate) fn repeat(desk: &mut Desk, character: u64) -> Decided<()> {
    for rows::Grant { word, .. } in desk.all(0, character)? {
        desk.order(character, OrderKind::Word(word));
    }
    Ok(())
}

/// Whether one that no save has the effect of yet is a lesson in that spell.
pub(crate) fn teaches(desk: &mut Desk, character: u64, spell: Key) -> Decided<bool> {
    let grants: Vec<rows::Grant> = desk.all(0, character)?;
    let words = grants.iter().flat_map(|it| Envelopes::new(&it.word).flatten());
    let mut boons = words.flat_map(|word| word.decode::<Grant>()).flat_map(|it| it.boons.iter());
    Ok(boons.any(|boon| boon.lesson == spell))
}

pub(crate) fn forget_up_to(desk: &mut Desk, character: u64, number: u64) -> Decided<()> {
    let grants: Vec<rows::Grant> = desk.all(0, character)?;
    grants.into_iter().filter(|it| it.number <= number).for_each(|grant| desk.remove(grant));
    Ok(())
}
