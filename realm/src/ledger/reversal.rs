//! Undoes transactions of the journal with new ones, newest first.
//!
//! Nothing leaves a sink or enters a source, so what was made goes to `sink:reversal`, and what was
//! used up is made anew by `source:reversal`.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::Serialize;
use throng_codec::Refusal;
use throng_codec::deal::{Area, Place};

use super::{Holder, held};
use crate::deal::Deal;
use crate::desk::{Decided, Desk, Stop, gather, require};
use crate::limits::REVERSALS;
use crate::{items, rows, trade};

const REVERSAL: &str = "reversal";

/// Transactions to undo, all or none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reversal {
    /// Their numbers.
    pub transactions: BTreeSet<u64>,
    /// What a holder no longer has is left out. Otherwise it is an obstacle.
    pub is_partial: bool,
    /// That of a dry run, which must still hold. Without one this is a dry run.
    pub plan: Option<u64>,
}

impl Reversal {
    /// Takes the fields in order.
    pub fn new(transactions: BTreeSet<u64>, is_partial: bool, plan: Option<u64>) -> Self {
        Self { transactions, is_partial, plan }
    }
}

/// What a [`Reversal`] has done, or would do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reversed {
    /// A hash of the steps.
    pub plan: u64,
    /// Newest first, up to the obstacle.
    pub steps: Vec<Undoing>,
    /// The transaction that cannot be undone, and why. Only a dry run has one.
    pub obstacle: Option<(u64, Refusal)>,
}

/// How one transaction is undone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Undoing {
    /// Its number.
    pub of: u64,
    /// It had been undone before, and nothing moves now.
    pub repeat: bool,
    /// The moves that undo it.
    pub moves: Vec<Undone>,
}

/// One move of an [`Undoing`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Undone {
    pub from: String,
    pub to: String,
    /// A currency, or the template of an item.
    pub what: String,
    pub amount: u64,
    /// What should move besides, and is no longer there.
    pub missing: u64,
}

#[derive(Default)]
struct Undoer {
    is_partial: bool,
    /// The stacks that stand in for those which have been used up or merged.
    heirs: BTreeMap<u64, u64>,
    /// Other rows say whose the things in the mail, at auction and in a guild's bank are. So only what
    /// this reversal has put there can leave, and all of that must. By holder, and currency or item.
    parked: BTreeMap<(Holder, String), (u64, u64)>,
}

pub(crate) fn reverse(desk: &mut Desk, reversal: &Reversal) -> Decided<Reversed> {
    let start = desk.mark();
    let reversed = undo_all(desk, &reversal.transactions, reversal.is_partial)?;
    match (reversal.plan, reversed.obstacle) {
        (None, _) => desk.undo_to(start),
        (_, Some((_, refusal))) => return Err(refusal.into()),
        (Some(plan), None) => {
            let is_repeat = reversed.steps.iter().all(|it| it.repeat);
            require(plan == reversed.plan || is_repeat, Refusal::PLAN_CHANGED)?;
        }
    }
    Ok(reversed)
}

pub(crate) fn refund(desk: &mut Desk, id: &str, is_partial: bool) -> Decided<Reversed> {
    crate::names::check_text(id)?;
    let posted = desk.find::<rows::Transaction>(rows::Transaction::ID, format!("operator/{id}"))?;
    let number = posted.ok_or(Refusal::NO_SUCH_TRANSACTION)?.number;
    let reversed = undo_all(desk, &[number].into(), is_partial)?;
    reversed.obstacle.map_or(Ok(reversed), |(_, refusal)| Err(refusal.into()))
}

fn undo_all(desk: &mut Desk, numbers: &BTreeSet<u64>, is_partial: bool) -> Decided<Reversed> {
    require(!numbers.is_empty(), Refusal::NOTHING_MOVES)?;
    require(numbers.len() <= REVERSALS, Refusal::TOO_LARGE)?;
    let found = gather(numbers.iter().rev().map(|&number| {
        let done = desk.find::<rows::Transaction>(rows::Transaction::ID, id_for(number));
        let (original, moves) = (desk.get::<rows::Transaction>(number), desk.all(0, number));
        original?.ok_or(Refusal::NO_SUCH_TRANSACTION)?;
        Ok((number, done?.is_some(), moves?))
    }))?;
    load(desk, found.iter().flat_map(|it| &it.2))?;

    let (mut undoer, mut steps) = (Undoer { is_partial, ..Undoer::default() }, Vec::new());
    let mut obstacle = None;
    for (of, repeat, moves) in found {
        match if repeat { Ok(Vec::new()) } else { undoer.undo(desk, of, &moves) } {
            Ok(moves) => steps.push(Undoing { of, repeat, moves }),
            Err(Stop::Unread) => return Err(Stop::Unread),
            Err(Stop::Refused(refused)) => {
                obstacle = Some((of, refused.reason));
                break;
            }
        }
    }
    let stranded = undoer.parked.values().find(|(amount, _)| *amount > 0);
    let obstacle = obstacle.or(stranded.map(|&(_, of)| (of, Refusal::RESERVED)));
    Ok(Reversed { plan: FxBuildHasher.hash_one(&steps), steps, obstacle })
}

fn id_for(number: u64) -> String {
    format!("{REVERSAL}/{number}")
}

/// Asks for every row at once.
fn load<'a>(desk: &mut Desk, moves: impl Iterator<Item = &'a rows::Move>) -> Decided<()> {
    let loaded = gather(moves.map(|entry| {
        let items = gather(
            [entry.item, entry.to_item].into_iter().flatten().map(|id| desk.get::<rows::Item>(id)),
        );
        match super::Posting::new(desk).load(desk, &sides(entry)?) {
            // A holder that is gone is an obstacle of its own transaction.
            Err(Stop::Refused(_)) | Ok(()) => items.map(drop),
            unread => unread,
        }
    }));
    loaded.map(drop)
}

/// The giver and the taker of the move that undoes one.
fn sides(entry: &rows::Move) -> Decided<[Holder; 2]> {
    let turn = |name: &str| match name.parse().or(Err(Refusal::BAD_LABEL))? {
        Holder::Sink(_) => Ok(Holder::source(REVERSAL)),
        Holder::Source(_) => Ok(Holder::sink(REVERSAL)),
        other => Decided::Ok(other),
    };
    Ok([turn(&entry.taker)?, turn(&entry.giver)?])
}

/// The stacks to take from, each with a count. Players merge and split stacks, so what `stack` lacks
/// comes from those that are like it.
fn lots(
    deal: &mut Deal<'_>,
    giver: &Holder,
    stack: &rows::Item,
    mut wanted: u32,
) -> Decided<Vec<(rows::Item, u32)>> {
    if !giver.is_owner() {
        return Ok(vec![(stack.clone(), wanted)]);
    }
    let mut stacks = Vec::from_iter((stack.holder == giver.to_string()).then(|| stack.clone()));
    if !giver.is_reserved() && deal.stack_of(stack) > 1 {
        let others = deal.items_of(giver)?.into_iter();
        stacks.extend(others.filter(|it| it.id != stack.id && items::is_alike(it, stack)));
    }
    let lots = stacks.into_iter().map(|it| {
        let count = wanted.min(it.count);
        wanted -= count;
        (it, count)
    });
    Ok(lots.filter(|it| it.1 > 0).collect())
}

impl Undoer {
    fn undo(&mut self, desk: &mut Desk, of: u64, moves: &[rows::Move]) -> Decided<Vec<Undone>> {
        let mut undone = Vec::new();
        let number = Deal::run_as(desk, id_for(of), REVERSAL, "", |deal| {
            for entry in moves.iter().rev().filter(|it| it.amount > 0) {
                let (holders, wanted) = (sides(entry)?, entry.amount.cast_unsigned());
                let (what, amount) = match &entry.currency {
                    Some(it) => (it.clone(), self.pay_back(deal, &holders, entry, it)?),
                    None => self.hand_back(deal, &holders, entry)?,
                };
                let lack =
                    if entry.currency.is_some() { Refusal::NOT_ENOUGH } else { Refusal::NOT_HELD };
                require(amount == wanted || self.is_partial, lack)?;
                let [from, to] = holders.map(|it| it.to_string());
                undone.push(Undone { from, to, what, amount, missing: wanted - amount });
            }
            Ok(())
        })?;
        // It must not be undone again, though nothing was left to move or the journal has moved on.
        if number == 0 {
            super::Posting::new(desk).close(desk, Some(id_for(of)), REVERSAL, "")?;
        }
        super::make_lasting(desk, id_for(of))?;
        Ok(undone)
    }

    fn pay_back(
        &mut self,
        deal: &mut Deal<'_>,
        [giver, taker]: &[Holder; 2],
        entry: &rows::Move,
        currency: &str,
    ) -> Decided<u64> {
        let (posting, desk) = deal.ledger();
        let most =
            if giver.is_owner() { posting.balance(desk, giver, currency)? } else { i64::MAX };
        let amount = entry.amount.min(most).cast_unsigned();
        if giver.is_pool() {
            self.unpark(giver, currency.into(), amount)?;
        }
        if taker.is_pool() {
            self.park(taker, currency.into(), amount, entry.number);
        }
        deal.pay_in(giver, taker, currency, amount).map(|()| amount)
    }

    /// Returns the template, and how many have moved.
    fn hand_back(
        &mut self,
        deal: &mut Deal<'_>,
        [giver, taker]: &[Holder; 2],
        entry: &rows::Move,
    ) -> Decided<(String, u64)> {
        let heir = |id: Option<u64>| id.map(|id| self.heirs.get(&id).copied().unwrap_or(id));
        let (from, home) = (heir(entry.to_item.or(entry.item)).unwrap_or(0), heir(entry.item));
        let Some(stack) = deal.get::<rows::Item>(from)? else { return Ok((String::new(), 0)) };
        let wanted = u32::try_from(entry.amount).or(Err(Refusal::BAD_COUNT))?;
        let lots = lots(deal, giver, &stack, wanted)?;
        let count: u32 = lots.iter().map(|it| it.1).sum();
        if count == 0 {
            return Ok((stack.template, 0));
        } else if giver.is_reserved() {
            self.unpark(giver, format!("#{from}"), count.into())?;
        }

        // What was split off a stack joins it again.
        let home = home.filter(|_| !taker.is_reserved()).and_then(|id| held(deal, taker, id).ok());
        let home = home.filter(|it| lots.iter().all(|lot| lot.0.id != it.id || !giver.is_owner()));
        let mut landed =
            home.filter(|it| it.count + count <= deal.stack_of(it)).map_or(0, |it| it.id);
        for (lot, count) in lots {
            if let (Holder::Character(trader), Area::TRADE) = (giver, lot.place.area) {
                trade::end(deal, *trader)?;
            }
            let (posting, desk) = deal.ledger();
            landed = if giver.is_owner() && count == lot.count && landed == 0 {
                posting.hand(desk, [giver, taker], lot.id, Place::default())?;
                if taker.is_owner() { lot.id } else { 0 }
            } else {
                let from = giver.is_owner().then_some(lot.id);
                let to = rows::Item { id: landed, place: Place::default(), ..lot };
                posting.pour(desk, [giver, taker], from, count, taker.is_owner().then_some(to))?
            };
        }
        self.heirs.extend(entry.item.filter(|_| landed > 0).map(|id| (id, landed)));
        if taker.is_reserved() {
            self.park(taker, format!("#{landed}"), count.into(), entry.number);
        }
        Ok((stack.template, count.into()))
    }

    fn park(&mut self, holder: &Holder, thing: String, amount: u64, of: u64) {
        let parked = self.parked.entry((holder.clone(), thing)).or_default();
        *parked = (parked.0 + amount, of);
    }

    fn unpark(&mut self, holder: &Holder, thing: String, amount: u64) -> Decided<()> {
        let (parked, _) = self.parked.entry((holder.clone(), thing)).or_default();
        *parked = parked.checked_sub(amount).ok_or(Refusal::RESERVED)?;
        Ok(())
    }
}
