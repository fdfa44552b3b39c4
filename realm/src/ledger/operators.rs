//! Transactions that an operator has written out.

use throng_codec::Refusal;
use throng_codec::deal::Place;
use throng_content::schema::Binds;

use super::{Goods, Holder, Move, Posting, Receipt, Transaction};
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::items::plain_quality;
use crate::limits::{ITEM_DATA_BYTES, MOVES};
use crate::names::{check_label, check_text};
use crate::rows;

/// Operators' ids have a range of their own, and are never forgotten. They may overfill bags.
pub(crate) fn post_for_operator(desk: &mut Desk, transaction: &Transaction) -> Decided<Receipt> {
    let Transaction { id, reason, moves } = transaction;
    check_text(id)?;
    let id = format!("operator/{id}");
    if let Some(done) = desk.find::<rows::Transaction>(rows::Transaction::ID, id.clone())? {
        let posted: Vec<rows::Move> = desk.all(0, done.number)?;
        require(is_same(desk, &posted, moves)? && done.reason == *reason, Refusal::ID_REUSED)?;
        let items = posted.iter().filter_map(|done| done.to_item).collect();
        return Ok(Receipt { number: done.number, items, is_repeat: true });
    }
    check_label(reason)?;
    require(!moves.is_empty(), Refusal::NOTHING_MOVES)?;
    require(moves.len() <= MOVES, Refusal::TOO_LARGE)?;
    moves.iter().try_for_each(check_form)?;

    let mut items = Vec::new();
    let number = Deal::run_as(desk, id.clone(), reason, "", |deal| {
        let content = deal.content;
        let (posting, desk) = deal.ledger();
        load(posting, desk, moves)?;
        for Move { giver, taker, goods } in moves {
            match goods {
                Goods::Currency { currency, amount } => {
                    posting.pay(desk, [giver, taker], currency, *amount)?;
                }
                &Goods::Item(id) => {
                    posting.hand(desk, [giver, taker], id, Place::default())?;
                    items.push(id);
                }
                Goods::NewItem { template, count, version, data } => {
                    let known = content.items.get(throng_content::key_of(template));
                    require(*count <= known.map_or(1, |it| it.stack.into()), Refusal::BAD_COUNT)?;
                    let (template, version, data) =
                        (template.clone(), (*version).into(), data.clone());
                    let mut quality = known.map(plain_quality).unwrap_or_default();
                    quality.is_bound = matches!(taker, Holder::Character(_))
                        && known.is_some_and(|it| it.binds == Binds::Pickup);
                    let item =
                        rows::Item { template, version, data, quality, ..Default::default() };
                    items.push(posting.pour(desk, [giver, taker], None, *count, Some(item))?);
                }
            }
        }
        Ok(())
    })?;
    super::make_lasting(desk, id)?;
    Ok(Receipt { number, items, is_repeat: false })
}

fn check_form(Move { giver, taker, goods }: &Move) -> Decided<()> {
    require(giver != taker, Refusal::NOTHING_MOVES)?;
    require(!giver.is_reserved() && !taker.is_reserved(), Refusal::RESERVED)?;
    match goods {
        Goods::Currency { currency, amount } => {
            check_label(currency)?;
            require(*amount > 0, Refusal::NOTHING_MOVES)
        }
        Goods::Item(_) => Ok(()),
        Goods::NewItem { template, data, .. } => {
            check_label(template)?;
            require(data.len() <= ITEM_DATA_BYTES, Refusal::TOO_LARGE)
        }
    }
}

/// Asks for every row at once.
fn load(posting: &mut Posting, desk: &mut Desk, moves: &[Move]) -> Decided<()> {
    let items = gather(moves.iter().filter_map(|it| match it.goods {
        Goods::Item(id) => Some(desk.get::<rows::Item>(id)),
        _ => None,
    }));
    posting.load(desk, moves.iter().flat_map(|it| [&it.giver, &it.taker]))?;
    items.map(drop)
}

fn template(asked: &Move) -> Option<&str> {
    if let Goods::NewItem { template, .. } = &asked.goods { Some(template) } else { None }
}

/// New items may be cut into other stacks, as their size may have changed since.
fn is_same(desk: &mut Desk, posted: &[rows::Move], asked: &[Move]) -> Decided<bool> {
    let made = |it: &rows::Move| it.to_item.filter(|_| it.item.is_none());
    let items = gather(posted.iter().map(|it| made(it).map_or(Ok(None), |id| desk.get(id))))?;
    let mut posted = posted.iter().zip(items);
    let is_cut = |one: &Move, other: &Move| {
        template(one).is_some_and(|it| Some(it) == template(other))
            && (&one.giver, &one.taker) == (&other.giver, &other.taker)
    };
    for run in asked.chunk_by(is_cut) {
        let Move { giver, taker, goods } = &run[0];
        let count = |it: &Move| if let Goods::NewItem { count, .. } = it.goods { count } else { 1 };
        let mut left: i64 = run.iter().map(|it| i64::from(count(it))).sum();
        while left != 0 {
            let Some((done, item)): Option<(_, Option<rows::Item>)> = posted.next() else {
                return Ok(false);
            };
            let (are_alike, count) = match goods {
                Goods::Currency { currency, amount } => {
                    let is_currency = done.currency.as_ref() == Some(currency);
                    (is_currency && done.amount.cast_unsigned() == *amount, 1)
                }
                Goods::Item(id) => (done.item == Some(*id), 1),
                // An item's data may have changed since, and one that went into a sink may be forgotten.
                Goods::NewItem { template, .. } => {
                    let is_template = item.is_none_or(|it| it.template == *template);
                    (made(done).is_some() && is_template, done.amount)
                }
            };
            left -= count;
            if !are_alike
                || left < 0
                || done.giver != giver.to_string()
                || done.taker != taker.to_string()
            {
                return Ok(false);
            }
        }
    }
    Ok(posted.next().is_none())
}
