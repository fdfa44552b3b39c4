//! Carries out one transaction. Nothing else changes a balance or an item's holder.

use std::collections::{BTreeMap, BTreeSet};

use throng_codec::Refusal;

use super::letters::Changes;
use super::{Goods, Holder, Move, Receipt, Transaction};
use crate::desk::{Decided, Desk, gather, require};
use crate::limits::{CURRENCIES_PER_HOLDER, ITEM_DATA_BYTES, ITEMS_PER_HOLDER, MOVES};
use crate::names::check_label;
use crate::rows;

/// A holder that takes part.
struct Party {
    row: rows::Holder,
    balances: Vec<rows::Balance>,
    /// The character who hears of it.
    listener: Option<u64>,
    changes: Changes,
}

/// Posts a transaction whose id is new. `by` names the character who asked for it.
///
/// Whatever else the caller writes in the same decision is committed with it.
pub(crate) fn post(desk: &mut Desk, transaction: &Transaction, by: &str) -> Decided<Receipt> {
    let Transaction { id, reason, moves } = transaction;
    check_label(reason)?;
    require(!moves.is_empty(), Refusal::NOTHING_MOVES)?;
    require(moves.len() <= MOVES, Refusal::TOO_LARGE)?;
    moves.iter().try_for_each(check_form)?;
    let mut parties = load(desk, moves)?;

    desk.head.last_transaction += 1;
    let (number, mut items) = (desk.head.last_transaction, Vec::new());
    for (position, Move { giver, taker, goods }) in (0..).zip(moves) {
        let [giving, taking] = parties.get_disjoint(giver, taker);
        let mut entry = rows::Move {
            number,
            position,
            giver: giving.row.holder.clone(),
            taker: taking.row.holder.clone(),
            giver_before: giving.row.last,
            taker_before: taking.row.last,
            ..Default::default()
        };
        if let Goods::Currency { currency, amount } = goods {
            let amount = i64::try_from(*amount).or(Err(Refusal::OVER_CAP))?;
            giving.add(desk, giver, currency, -amount)?;
            taking.add(desk, taker, currency, amount)?;
            (entry.currency, entry.amount) = (Some(currency.clone()), amount);
        } else {
            let item = item(desk, goods, &entry.giver)?;
            (entry.item, entry.item_before) = (Some(item.id), item.last);
            let item = rows::Item { holder: entry.taker.clone(), last: number, ..item };
            giving.row.items = giving.row.items.saturating_sub(giver.is_owner().into());
            taking.row.items += u64::from(taker.is_owner());
            giving.changes.lose(item.id);
            taking.changes.gain(item.clone().into());
            items.push(item.id);
            desk.put(item);
        }
        desk.put(entry);
    }

    for (holder, Party { row, listener, changes, .. }) in parties.0 {
        require(row.items <= ITEMS_PER_HOLDER, Refusal::NO_ROOM)?;
        desk.put(rows::Holder { last: number, ..row });
        if let Some(character) = listener {
            desk.order(
                character,
                changes.letter(matches!(holder, Holder::Account(_)), number, reason, by),
            );
        }
    }
    let (id, reason, committed_at) = (id.clone(), reason.clone(), desk.now_s);
    desk.put(rows::Transaction { number, id, reason, is_lasting: false, committed_at });
    Ok(Receipt { number, items, is_repeat: false })
}

fn check_form(Move { giver, taker, goods }: &Move) -> Decided<()> {
    require(giver != taker, Refusal::NOTHING_MOVES)?;
    let runs_backwards = matches!(giver, Holder::Sink(_)) || matches!(taker, Holder::Source(_));
    require(!runs_backwards, Refusal::WRONG_WAY)?;
    match goods {
        Goods::Currency { currency, amount } => {
            check_label(currency)?;
            require(*amount > 0, Refusal::NOTHING_MOVES)
        }
        Goods::Item(_) => Ok(()),
        Goods::NewItem { template, data, .. } => {
            check_label(template)?;
            require(!giver.is_owner(), Refusal::WRONG_WAY)?;
            require(data.len() <= ITEM_DATA_BYTES, Refusal::TOO_LARGE)
        }
    }
}

struct Parties<'t>(BTreeMap<&'t Holder, Party>);

impl Parties<'_> {
    fn get_disjoint(&mut self, giver: &Holder, taker: &Holder) -> [&mut Party; 2] {
        let mut found = [None, None];
        for (&holder, party) in self.0.iter_mut().filter(|(it, _)| [giver, taker].contains(it)) {
            found[usize::from(holder == taker)] = Some(party);
        }
        found.map(|party| party.expect("both have been loaded, and they differ"))
    }
}

/// Asks for every row at once.
fn load<'t>(desk: &mut Desk, moves: &'t [Move]) -> Decided<Parties<'t>> {
    let items = gather(moves.iter().filter_map(|it| match it.goods {
        Goods::Item(id) => Some(desk.get::<rows::Item>(id)),
        _ => None,
    }));
    let holders: BTreeSet<_> = moves.iter().flat_map(|it| [&it.giver, &it.taker]).collect();
    let parties = gather(holders.into_iter().map(|holder| {
        let (listener, name) = (holder.check(desk), holder.to_string());
        let (row, balances) = (desk.get(name.clone()), desk.all(0, name.clone()));
        let listener = listener?;
        let row = row?.unwrap_or(rows::Holder { holder: name, items: 0, last: 0 });
        Ok((holder, Party { row, balances: balances?, listener, changes: Changes::default() }))
    }));
    items?;
    Ok(Parties(parties?.into_iter().collect()))
}

/// The item that `giver` is about to give.
fn item(desk: &mut Desk, goods: &Goods, giver: &str) -> Decided<rows::Item> {
    match goods {
        Goods::NewItem { template, version, data } => {
            desk.head.last_item += 1;
            let (template, version, data) = (template.clone(), (*version).into(), data.clone());
            Ok(rows::Item {
                id: desk.head.last_item,
                template,
                version,
                data,
                ..Default::default()
            })
        }
        Goods::Item(id) => Ok(desk
            .get::<rows::Item>(*id)?
            .filter(|item| item.holder == giver)
            .ok_or(Refusal::NOT_HELD)?),
        Goods::Currency { .. } => unreachable!("it is no item"),
    }
}

impl Party {
    fn add(
        &mut self,
        desk: &mut Desk,
        holder: &Holder,
        currency: &str,
        change: i64,
    ) -> Decided<()> {
        let place = self.balances.iter().position(|balance| balance.currency == currency);
        let before = place.map_or(0, |place| self.balances[place].amount);
        let amount = before.checked_add(change).ok_or(Refusal::OVER_CAP)?;
        if holder.is_owner() {
            require(amount >= 0, Refusal::NOT_ENOUGH)?;
            // Somebody who is above a cap that has been lowered can still spend.
            require(
                change < 0 || amount.cast_unsigned() <= desk.rules.max_balance,
                Refusal::OVER_CAP,
            )?;
            require(
                place.is_some() || self.balances.len() < CURRENCIES_PER_HOLDER,
                Refusal::NO_ROOM,
            )?;
        }
        let place = place.unwrap_or_else(|| {
            let (holder, currency) = (self.row.holder.clone(), currency.into());
            self.balances.push(rows::Balance { holder, currency, amount: 0, opening: 0 });
            self.balances.len() - 1
        });
        self.balances[place].amount = amount;
        desk.put(self.balances[place].clone());
        self.changes.set_balance(currency, amount);
        Ok(())
    }
}
