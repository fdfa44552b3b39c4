//! Parties and raids.

use crate::desk::{Decided, Desk};
use crate::rows;

pub(crate) fn of(desk: &mut Desk, character: u64) -> Decided<Option<rows::Party>> {
    desk.get(character)?.map_or(Ok(None), |it: rows::PartyMember| desk.get(it.party))
}
