//! Takes old transactions out of the journal. Each is folded into the openings of balances and stacks, so the
//! books can still be checked.

use super::Holder;
use crate::desk::{Decided, Desk, gather};
use crate::limits::PRUNINGS_PER_ROUND;
use crate::rows;

/// Says whether there may be more to prune.
pub(crate) fn prune(desk: &mut Desk) -> Decided<bool> {
    // Most of the time the oldest is too young, and nothing else need be read.
    if expired(desk, 1)?.is_empty() {
        return Ok(false);
    }
    let (mut transactions, mut weight) = (expired(desk, PRUNINGS_PER_ROUND)?, 0);
    transactions.retain(|it| {
        let has_room = weight < PRUNINGS_PER_ROUND;
        weight += it.moves.max(1);
        has_room
    });
    let moves = gather(transactions.iter().map(|it| desk.all::<rows::Move>(0, it.number)))?;
    gather(moves.iter().flatten().map(|entry| fold(desk, entry)))?;

    for (transaction, moves) in transactions.into_iter().zip(moves) {
        desk.head.pruned = transaction.number;
        if !transaction.is_lasting {
            moves.into_iter().for_each(|entry| desk.remove(entry));
            desk.remove(transaction);
        }
    }
    Ok(weight >= PRUNINGS_PER_ROUND)
}

/// The oldest transactions of the journal, as far as they have had their time.
fn expired(desk: &mut Desk, most: u64) -> Decided<Vec<rows::Transaction>> {
    let numbers = desk.head.pruned + 1..=desk.head.last_transaction.min(desk.head.pruned + most);
    let oldest = gather(numbers.map(|number| desk.get::<rows::Transaction>(number)))?;
    let is_old =
        |it: &rows::Transaction| it.committed_at.saturating_add(desk.rules.journal_s) < desk.now_s;
    Ok(oldest.into_iter().map_while(|found| found.filter(is_old)).collect())
}

fn fold(desk: &mut Desk, entry: &rows::Move) -> Decided<()> {
    if entry.currency.is_none() {
        return fold_stacks(desk, entry);
    }
    let sides = [(&entry.giver, -entry.amount), (&entry.taker, entry.amount)];
    let folded = gather(sides.into_iter().map(|(holder, change)| {
        let balances: Vec<rows::Balance> = desk.all(0, holder.clone())?;
        for balance in
            balances.into_iter().filter(|it| Some(&it.currency) == entry.currency.as_ref())
        {
            desk.put(rows::Balance { opening: balance.opening.saturating_add(change), ..balance });
        }
        Ok(())
    }));
    folded.map(drop)
}

fn fold_stacks(desk: &mut Desk, entry: &rows::Move) -> Decided<()> {
    let is_sunk = matches!(entry.taker.parse(), Ok(Holder::Sink(_)));
    if entry.item == entry.to_item && !is_sunk {
        return Ok(());
    }
    let sides = [(entry.item, -entry.amount, false), (entry.to_item, entry.amount, is_sunk)];
    let folded = gather(sides.into_iter().map(|(id, change, is_sunk)| {
        match id.map(|id| desk.get::<rows::Item>(id)).transpose()?.flatten() {
            // Nothing leaves a sink, so this was the item's last move.
            Some(item) if is_sunk => desk.remove(item),
            Some(item) => desk.put(rows::Item { opening: item.opening + change, ..item }),
            None => {}
        }
        Ok(())
    }));
    folded.map(drop)
}

/// Keeps the transaction with that id in the journal for good, if there is one.
pub(crate) fn make_lasting(desk: &mut Desk, id: String) -> Decided<()> {
    if let Some(posted) = desk.find::<rows::Transaction>(rows::Transaction::ID, id)? {
        desk.put(rows::Transaction { is_lasting: true, ..posted });
    }
    Ok(())
}
