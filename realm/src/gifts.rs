//! Players give each other currency and items.

use throng_codec::Refusal;
use throng_codec::messages::Give;

use crate::desk::{Decided, Desk};
use crate::ledger::{self, Goods, Holder, Move, Transaction};
use crate::names::name_key;
use crate::{characters, rows};

/// Returns the transaction's number.
pub(crate) fn give(desk: &mut Desk, character: u64, lease: u64, gift: &Give<'_>) -> Decided<u64> {
    let id = format!("player/{character}/{}", gift.request);
    let done = desk.find::<rows::Transaction>(rows::Transaction::ID, id.clone());
    let player = characters::leased(desk, character, lease);
    let receiver = gift.to.map(|name| characters::named(desk, &name_key(name)));
    // A repeat gets the first answer, whatever has changed since.
    if let Some(done) = done? {
        return Ok(done.number);
    }

    let player = player?;
    let account = Holder::Account(player.account);
    let giver = if gift.from_account { account.clone() } else { Holder::Character(character) };
    let taker = match receiver.transpose()? {
        None => account,
        Some(Some(receiver)) if receiver.erase_at.is_none() => Holder::Character(receiver.id),
        Some(_) => return Err(Refusal::NO_SUCH_CHARACTER.into()),
    };
    let currency = (gift.amount > 0)
        .then(|| Goods::Currency { currency: gift.currency.into(), amount: gift.amount });
    let goods = currency.into_iter().chain(gift.items.iter().map(Goods::Item));
    let moves =
        goods.map(|goods| Move { giver: giver.clone(), taker: taker.clone(), goods }).collect();
    Ok(ledger::post(desk, &Transaction { id, reason: "gift".into(), moves }, &player.name)?.number)
}
