//! What the checkers are told of the rows that are committed.

use std::collections::BTreeMap;

use throng_codec::{List, Reader, Wire};
use throng_core::realm::Kept;
use throng_realm::ledger::Holder;
use throng_realm::store::{Cells, Table, Value, Write};

use crate::observation::{Note, Saved};
use crate::server::{FIELDS, KEPT_FIELD};

pub(crate) struct Transaction {
    pub number: u64,
    pub id: String,
    pub reason: String,
    pub moves: Vec<Move>,
}

pub(crate) struct Move {
    pub giver: Holder,
    pub taker: Holder,
    /// The currency or the template that leaves the giver, and the one that reaches the taker.
    pub goods: [String; 2],
    pub amount: u64,
}

/// A row, read by the names of its columns.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a>(pub &'a Table, pub &'a Cells);

impl<'a> Row<'a> {
    pub fn number(self, column: &str) -> Option<i64> {
        if let Value::Integer(it) = self.cell(column)? { Some(*it) } else { None }
    }

    pub fn text(self, column: &str) -> Option<&'a str> {
        if let Value::Text(it) = self.cell(column)? { Some(it) } else { None }
    }

    fn cell(self, column: &str) -> Option<&'a Value> {
        Some(&self.1[self.0.columns.iter().position(|it| it.name == column)?])
    }
}

/// Remembers each item's template.
#[derive(Default)]
pub(crate) struct Journal(BTreeMap<i64, String>);

impl Journal {
    pub fn follow(&mut self, writes: &[Write], notes: &mut Vec<Note>) {
        let rows = |name| {
            let writes = writes.iter().filter(move |write| write.table.name == name);
            writes.flat_map(|it| {
                it.inserts.iter().chain(&it.updates).map(|cells| Row(it.table, cells))
            })
        };
        self.0.extend(
            rows("items").filter_map(|it| it.number("id").zip(it.text("template").map(From::from))),
        );
        for row in rows("transactions") {
            let moves = rows("moves").filter(|it| it.number("number") == row.number("number"));
            let transaction = || {
                Some(Transaction {
                    number: row.number("number")? as u64,
                    id: row.text("id")?.into(),
                    reason: row.text("reason")?.into(),
                    moves: moves.map(|it| self.read_move(it)).collect::<Option<_>>()?,
                })
            };
            notes.push(Note::Committed(transaction().expect("each of its items has had a row")));
        }
        notes.extend(rows("saves").filter_map(save));
    }

    fn read_move(&self, row: Row<'_>) -> Option<Move> {
        let [from, to] = ["item", "to_item"].map(|column| row.number(column));
        let goods = |item: Option<i64>| match row.text("currency") {
            Some(currency) => Some(currency.into()),
            None => self.0.get(&item?).cloned(),
        };
        Some(Move {
            giver: row.text("giver")?.parse().ok()?,
            taker: row.text("taker")?.parse().ok()?,
            goods: [goods(from.or(to))?, goods(to.or(from))?],
            amount: row.number("amount")? as u64,
        })
    }
}

fn save(row: Row<'_>) -> Option<Note> {
    let Value::Bytes(kept) = row.cell("kept")? else { return None };
    let kept = List::<Kept<'_>>::read(&mut Reader::new(kept)).ok()?;
    let bytes = |name| Some(kept.iter().find(|kept| kept.name == name)?.bytes);
    let field = u16::from_le_bytes(bytes(FIELDS[KEPT_FIELD].0)?.try_into().ok()?);
    let health = bytes("vitals")?.first_chunk().map_or(0, |&it| u32::from_le_bytes(it));
    // It follows the experience.
    let level = bytes("progress").and_then(|it| it.get(8).copied()).unwrap_or(0);
    let position = row.number("x").zip(row.number("y")).map(|(x, y)| [x as i32, y as i32]);
    Some(Note::Saved(row.number("character")? as u64, Saved { position, field, health, level }))
}
