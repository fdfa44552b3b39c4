//! An operator keeps all the characters of an account from speaking for a while.

use throng_codec::deal::Muted;
use throng_codec::{Message, Refusal};
use throng_core::realm::OrderKind;

use super::Note;
use crate::deal::Deal;
use crate::desk::{Decided, Desk, require};
use crate::names::check_text;
use crate::{Who, accounts, rows, stays};

/// Keeps an account from speaking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mute {
    /// When it ends, in seconds since 1970.
    pub until_s: u64,
    /// What the player is told.
    pub reason: String,
}

pub(crate) fn set(desk: &mut Desk, who: &Who, mute: Option<&Mute>) -> Decided<Option<Mute>> {
    let account = accounts::find(desk, who)?.id;
    let characters = desk.all::<rows::Character>(rows::Character::ACCOUNT, account);
    let old = desk.get::<rows::Mute>(account)?;
    if let Some(Mute { until_s, reason }) = mute.cloned() {
        check_text(&reason)?;
        desk.put(rows::Mute { account, muted_until: until_s, reason });
    } else if let Some(old) = old {
        desk.remove(old);
    }
    for character in characters? {
        if stays::is_online(desk, &character) {
            send(desk, character.id, mute);
        }
    }
    in_force(desk, account)
}

pub(crate) fn find(desk: &mut Desk, who: &Who) -> Decided<Option<Mute>> {
    let account = accounts::find(desk, who)?.id;
    in_force(desk, account)
}

pub(crate) fn check_unmuted(desk: &mut Desk, account: u64) -> Decided<()> {
    require(in_force(desk, account)?.is_none(), Refusal::MUTED)
}

pub(super) fn greet(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    if let Some(rows::Character { account, .. }) = deal.get(character)?
        && let Some(mute) = in_force(deal, account)?
    {
        send(deal, character, Some(&mute));
    }
    Ok(())
}

fn in_force(desk: &mut Desk, account: u64) -> Decided<Option<Mute>> {
    let row = desk.get::<rows::Mute>(account)?.filter(|it| it.muted_until > desk.now_s);
    Ok(row.map(|it| Mute { until_s: it.muted_until, reason: it.reason }))
}

fn send(desk: &mut Desk, character: u64, mute: Option<&Mute>) {
    let letter = mute.map_or(Muted::new(0, ""), |it| Muted::new(it.until_s, &it.reason));
    desk.order(character, OrderKind::Letter { lease: None, message: letter.encoded() });
    desk.note(character, Note::MutedUntil(letter.until_s));
}
