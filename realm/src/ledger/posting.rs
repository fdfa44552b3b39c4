//! The moves of one transaction. Nothing else changes a balance, or an item's holder or count.

use std::collections::BTreeMap;

use throng_codec::deal::{Area, Place, Quality};
use throng_codec::{Key, Refusal};

use super::Holder;
use super::letters::Changes;
use crate::desk::{Decided, Desk, gather, require};
use crate::limits::{CURRENCIES_PER_HOLDER, ITEMS_PER_HOLDER};
use crate::rows;

/// A holder that takes part.
struct Party {
    row: rows::Holder,
    balances: Vec<rows::Balance>,
    /// The character who hears of it.
    listener: Option<u64>,
    is_frozen: bool,
    changes: Changes,
    has_moved: bool,
    has_changed_outfit: bool,
}

/// A transaction that is being made. Each call changes the rows at once.
pub(crate) struct Posting {
    /// The number that it gets if it is recorded.
    pub number: u64,
    pub moves: u64,
    /// A player has asked for it, so frozen holders and items that are switched off take no part.
    pub is_policed: bool,
    parties: BTreeMap<Holder, Party>,
}

impl Posting {
    pub fn new(desk: &Desk) -> Self {
        Self {
            number: desk.head.last_transaction + 1,
            moves: 0,
            is_policed: false,
            parties: BTreeMap::new(),
        }
    }

    /// Asks for all of their rows at once.
    pub fn load<'h>(
        &mut self,
        desk: &mut Desk,
        holders: impl IntoIterator<Item = &'h Holder>,
    ) -> Decided<()> {
        let loaded = gather(holders.into_iter().map(|holder| {
            if !self.parties.contains_key(holder) {
                self.parties.insert(holder.clone(), Party::load(desk, holder)?);
            }
            Ok(())
        }));
        loaded.map(drop)
    }

    pub fn balance(&mut self, desk: &mut Desk, holder: &Holder, currency: &str) -> Decided<i64> {
        self.load(desk, [holder])?;
        let mut balances = self.party(holder).balances.iter();
        Ok(balances.find(|it| it.currency == currency).map_or(0, |it| it.amount))
    }

    pub fn pay(
        &mut self,
        desk: &mut Desk,
        [giver, taker]: [&Holder; 2],
        currency: &str,
        amount: u64,
    ) -> Decided<()> {
        let entry = self.begin_move(desk, giver, taker)?;
        let amount = i64::try_from(amount).or(Err(Refusal::OVER_CAP))?;
        self.party(giver).add(desk, giver, currency, -amount)?;
        self.party(taker).add(desk, taker, currency, amount)?;
        desk.put(rows::Move { currency: Some(currency.into()), amount, ..entry });
        Ok(())
    }

    /// A whole item changes hands.
    pub fn hand(
        &mut self,
        desk: &mut Desk,
        [giver, taker]: [&Holder; 2],
        id: u64,
        place: Place,
    ) -> Decided<()> {
        let (entry, item) = (self.begin_move(desk, giver, taker), held(desk, giver, id));
        let (entry, item) = (entry?, item?);
        self.check_item(desk, &item)?;
        let (ids, before, amount) = (Some(id), item.last, item.count.into());
        let entry = rows::Move { item_before: before, to_item_before: before, amount, ..entry };
        desk.put(rows::Move { item: ids, to_item: ids, ..entry });

        let giving = self.party(giver);
        giving.row.items = giving.row.items.saturating_sub(giver.is_owner().into());
        giving.has_changed_outfit |= item.place.area == Area::WORN;
        giving.changes.lose(id);
        self.party(taker).row.items += u64::from(taker.is_owner());
        let item = rows::Item { holder: taker.to_string(), place, last: self.number, ..item };
        self.store(desk, taker, item);
        Ok(())
    }

    /// Moves `count` out of the giver's stack `from`, or out of a source, into a stack of the taker.
    /// One whose id is zero is new. Only a sink needs none. Returns that stack's id.
    pub fn pour(
        &mut self,
        desk: &mut Desk,
        [giver, taker]: [&Holder; 2],
        from: Option<u64>,
        count: u32,
        to: Option<rows::Item>,
    ) -> Decided<u64> {
        let mut entry = rows::Move { amount: count.into(), ..self.begin_move(desk, giver, taker)? };
        require(from.is_some() == giver.is_owner(), Refusal::WRONG_WAY)?;
        require(count > 0, Refusal::BAD_COUNT)?;
        let mut emptied = None;
        if let Some(id) = from {
            let item = held(desk, giver, id)?;
            self.check_item(desk, &item)?;
            let left = item.count.checked_sub(count).ok_or(Refusal::BAD_COUNT)?;
            (entry.item, entry.item_before) = (from, item.last);
            emptied = from.filter(|_| left == 0);
            self.store(desk, giver, rows::Item { count: left, last: self.number, ..item });
        }
        if let Some(mut item) = to {
            if item.id == 0 {
                desk.head.last_item += 1;
                desk.presume_absent::<rows::Item>(0, desk.head.last_item);
                self.party(taker).row.items += u64::from(taker.is_owner());
                (item.id, item.holder) = (desk.head.last_item, taker.to_string());
                (item.count, item.opening, item.last) = (0, 0, 0);
            } else {
                item = held(desk, taker, item.id)?;
            }
            self.check_item(desk, &item)?;
            (entry.to_item, entry.to_item_before) = (Some(item.id), item.last);
            let count = item.count.checked_add(count).ok_or(Refusal::BAD_COUNT)?;
            self.store(desk, taker, rows::Item { count, last: self.number, ..item });
        }
        let joined = entry.to_item.unwrap_or(0);
        desk.put(entry);
        if let Some(id) = emptied {
            self.hand(desk, [giver, &Holder::sink("merged")], id, Place::default())?;
        }
        Ok(joined)
    }

    /// Changes where an item lies and what it is like, which is no move.
    pub fn alter(
        &mut self,
        desk: &mut Desk,
        holder: &Holder,
        id: u64,
        change: impl FnOnce(&mut Place, &mut Quality),
    ) -> Decided<()> {
        self.load(desk, [holder])?;
        let mut item = held(desk, holder, id)?;
        let (place, was_broken) = (item.place, item.quality.is_broken());
        change(&mut item.place, &mut item.quality);
        if item.place.area == Area::WORN && place.area != Area::WORN {
            self.check_item(desk, &item)?;
        }
        self.party(holder).has_changed_outfit |=
            [place, item.place].iter().any(|it| it.area == Area::WORN)
                && (place, was_broken) != (item.place, item.quality.is_broken());
        self.store(desk, holder, item);
        Ok(())
    }

    /// The characters whose equipment has changed in a way that the rules must know.
    pub fn redressed(&self) -> Vec<u64> {
        let parties = self.parties.values().filter(|party| party.has_changed_outfit);
        parties.filter_map(|party| party.listener).collect()
    }

    /// Tells the players. Only one without a move may lack an `id`, and is then not in the journal.
    /// `by` names the character who asked for it. Returns its number, or zero.
    pub fn close(
        self,
        desk: &mut Desk,
        id: Option<String>,
        reason: &str,
        by: &str,
    ) -> Decided<u64> {
        let Self { number, moves, parties, .. } = self;
        let number = if id.is_some() { number } else { 0 };
        for (holder, Party { row, listener, changes, has_moved, .. }) in parties {
            if has_moved {
                require(row.items <= ITEMS_PER_HOLDER || holder.is_pool(), Refusal::NO_ROOM)?;
                desk.put(rows::Holder { last: number, ..row });
            }
            if let Some(character) = listener.filter(|_| !changes.is_empty()) {
                let of_account = matches!(holder, Holder::Account(_));
                desk.order(character, changes.letter(of_account, number, reason, by));
            }
        }
        if let Some(id) = id {
            let (reason, committed_at) = (reason.into(), desk.now_s);
            desk.put(rows::Transaction {
                number,
                id,
                reason,
                is_lasting: false,
                committed_at,
                moves,
            });
            desk.head.last_transaction = number;
        }
        Ok(number)
    }

    fn begin_move(
        &mut self,
        desk: &mut Desk,
        giver: &Holder,
        taker: &Holder,
    ) -> Decided<rows::Move> {
        let runs_backwards = matches!(giver, Holder::Sink(_)) || matches!(taker, Holder::Source(_));
        require(!runs_backwards, Refusal::WRONG_WAY)?;
        self.load(desk, [giver, taker])?;
        let is_frozen = self.party(giver).is_frozen || self.party(taker).is_frozen;
        require(!(self.is_policed && is_frozen), Refusal::FROZEN)?;
        let [(giver, giver_before), (taker, taker_before)] = [giver, taker].map(|holder| {
            let party = self.party(holder);
            party.has_moved = true;
            (party.row.holder.clone(), party.row.last)
        });
        self.moves += 1;
        let (number, position) = (self.number, self.moves - 1);
        Ok(rows::Move {
            number,
            position,
            giver,
            taker,
            giver_before,
            taker_before,
            ..Default::default()
        })
    }

    fn check_item(&self, desk: &Desk, item: &rows::Item) -> Decided<()> {
        let off = &desk.restrictions.items;
        let is_off = self.is_policed && !off.is_empty() && off.contains(&Key::of(&item.template));
        require(!is_off, Refusal::SWITCHED_OFF)
    }

    fn store(&mut self, desk: &mut Desk, holder: &Holder, item: rows::Item) {
        let party = self.party(holder);
        if party.listener.is_some() {
            party.changes.gain(item.clone().into());
        }
        desk.put(item);
    }

    fn party(&mut self, holder: &Holder) -> &mut Party {
        self.parties.get_mut(holder).expect("it has been loaded")
    }
}

/// The item with that id, if `holder` has it.
pub(crate) fn held(desk: &mut Desk, holder: &Holder, id: u64) -> Decided<rows::Item> {
    let item = desk.get::<rows::Item>(id)?;
    Ok(item.filter(|item| item.holder == holder.to_string()).ok_or(Refusal::NOT_HELD)?)
}

impl Party {
    fn load(desk: &mut Desk, holder: &Holder) -> Decided<Self> {
        let (standing, name) = (holder.check(desk), holder.to_string());
        let (row, balances) = (desk.get(name.clone()), desk.all(0, name.clone()));
        let (listener, is_frozen) = standing?;
        Ok(Self {
            listener,
            is_frozen,
            row: row?.unwrap_or(rows::Holder { holder: name, items: 0, last: 0 }),
            balances: balances?,
            changes: Changes::default(),
            has_moved: false,
            has_changed_outfit: false,
        })
    }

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
                change < 0
                    || !holder.is_capped()
                    || amount.cast_unsigned() <= desk.rules.max_balance,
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
