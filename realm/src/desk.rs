//! The rows that one round of decisions works on.
//!
//! A decision reads and writes as if it had the whole database. When it asks for a row that has
//! not been loaded, it stops with [`Stop::Unread`]. The realm then has all that the round asked
//! for read at once, and decides again from the start.

use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use throng_codec::Refusal;
use throng_core::Rulebook;
use throng_core::realm::{Order, OrderKind};

use crate::cluster::{Notice, Survey};
use crate::modules::{Effect, Modules};
use crate::paging::Stretch;
use crate::rows::{Cell, Cells, Head, Row, Sheets, Slot, Table, Value};
use crate::social::Note;
use crate::store::{Filter, Found, Read, Write};
use crate::{Refused, Restrictions, Rules};

/// Why a decision did not get to its end.
#[derive(Debug)]
pub(crate) enum Stop {
    Unread,
    Refused(Refused),
}

impl From<Refusal> for Stop {
    fn from(reason: Refusal) -> Self {
        Self::Refused(reason.into())
    }
}

pub(crate) type Decided<T> = Result<T, Stop>;

/// Refuses unless `holds`.
pub(crate) fn require(holds: bool, refusal: Refusal) -> Decided<()> {
    if holds { Ok(()) } else { Err(refusal.into()) }
}

/// A state that the desk can go back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    head: Head,
    edits: usize,
    orders: usize,
    notes: usize,
    effects: usize,
    notices: usize,
}

/// A table, a column, a span of its values, and the most rows.
type Span = (usize, usize, Range<Vec<u8>>, usize);

pub(crate) struct Desk {
    pub rules: Rules,
    pub book: Arc<Rulebook>,
    pub restrictions: Arc<Restrictions>,
    /// It starts alike for a task in each pass.
    pub random: Rng,
    pub run: u64,
    pub now_s: u64,
    pub head: Head,
    pub orders: Vec<Order>,
    pub notes: Vec<(u64, Note)>,
    /// There is none outside a cluster.
    pub survey: Option<Arc<Survey>>,
    /// The epoch of the world node whose task is being decided, or zero.
    pub node: u64,
    pub notices: Vec<Notice>,
    /// Counts for the chore that is being decided.
    pub settlements_refused: u64,
    pub modules: Modules,
    pub effects: Vec<Effect>,
    /// Those of modules in this pass. Unlike all else, they outlast an undoing.
    pub failures: Vec<Effect>,
    sheets: Sheets,
    /// The table, column and value of each lookup that has been asked for, and answered.
    asked: FxHashSet<(usize, usize, Value)>,
    known: FxHashSet<(usize, usize, Value)>,
    /// The same for spans. One that was answered in part has the last value that was read.
    asked_spans: FxHashSet<Span>,
    horizons: FxHashMap<Span, Option<Vec<u8>>>,
    reads: Vec<Read>,
    /// Each change, with its table and the row that was there.
    edits: Vec<(usize, Slot, Option<Cells>)>,
}

impl Desk {
    pub fn new(
        rules: Rules,
        book: Arc<Rulebook>,
        restrictions: Arc<Restrictions>,
        modules: Modules,
        run: u64,
        now_s: u64,
    ) -> Self {
        let (head, orders, notes, asked, known, reads, edits) = Default::default();
        let random = Rng::with_seed(0);
        let (asked_spans, horizons) = Default::default();
        Self {
            rules,
            book,
            restrictions,
            random,
            run,
            now_s,
            head,
            orders,
            notes,
            survey: None,
            node: 0,
            notices: Vec::new(),
            settlements_refused: 0,
            modules,
            effects: Vec::new(),
            failures: Vec::new(),
            sheets: Sheets::new(),
            asked,
            known,
            asked_spans,
            horizons,
            reads,
            edits,
        }
    }

    /// The row with that primary key.
    pub fn get<R: Row>(&mut self, key: impl Cell) -> Decided<Option<R>> {
        self.find(0, key)
    }

    /// The row with that value in a unique column.
    pub fn find<R: Row>(&mut self, column: usize, value: impl Cell) -> Decided<Option<R>> {
        Ok(self.all(column, value)?.pop())
    }

    /// The rows with that value in the first column, or in an indexed one.
    pub fn all<R: Row>(&mut self, column: usize, value: impl Cell) -> Decided<Vec<R>> {
        self.read(R::TABLE, column, value.into_value(), R::from_cells)
    }

    /// The same for any table.
    pub fn read<T>(
        &mut self,
        table: &'static Table,
        column: usize,
        value: Value,
        make: impl Fn(&[Value]) -> T,
    ) -> Decided<Vec<T>> {
        let lookup @ (sheet, ..) = (self.sheets.place(table), column, value);
        if self.known.contains(&lookup) {
            return Ok(self.sheets[sheet]
                .equal(column, &lookup.2)
                .into_iter()
                .map(|it| make(it))
                .collect());
        }
        if self.asked.insert(lookup.clone()) {
            let same = self.reads.iter_mut().find_map(|read| match &mut read.filter {
                Filter::AnyOf(values) if (read.column, read.table.name) == (column, table.name) => {
                    Some(values)
                }
                _ => None,
            });
            match same {
                Some(values) => values.push(lookup.2),
                None => {
                    self.reads.push(Read { table, column, filter: Filter::AnyOf(vec![lookup.2]) })
                }
            }
        }
        Err(Stop::Unread)
    }

    /// At most `limit` rows whose time in an indexed column has come.
    pub fn due<R: Row>(&mut self, column: usize, limit: usize) -> Decided<Vec<R>> {
        let (lookup, value) = ((R::TABLE.number, column, Value::Null), self.now_s.cast_signed());
        if self.known.contains(&lookup) {
            let rows = self.sheets[R::TABLE.number].up_to(column, value, limit).into_iter();
            return Ok(rows.map(|cells| R::from_cells(cells)).collect());
        }
        if self.asked.insert(lookup) {
            self.ask::<R>(column, Filter::UpTo { value, limit });
        }
        Err(Stop::Unread)
    }

    /// The first rows in a span of a unique column of bytes. `limit` are read, and this round may
    /// have added to those or taken from them.
    pub fn within<R: Row>(
        &mut self,
        column: usize,
        span: Range<Vec<u8>>,
        limit: usize,
    ) -> Decided<Stretch<R>> {
        let lookup = (R::TABLE.number, column, span, limit);
        if let Some(horizon) = self.horizons.get(&lookup) {
            let rows = self.sheets[lookup.0].within(column, &lookup.2);
            let rows = rows.take_while(|&(value, _)| horizon.as_ref().is_none_or(|it| value <= it));
            let rows = rows.map(|(value, cells)| (value.clone(), R::from_cells(cells))).collect();
            return Ok(Stretch { rows, horizon: horizon.clone() });
        }
        if self.asked_spans.insert(lookup.clone()) {
            match self.reads.last_mut() {
                Some(Read {
                    table,
                    column: known,
                    filter: Filter::Within { spans, limit: most },
                }) if (table.number, *known, *most) == (lookup.0, column, limit) => {
                    spans.push(lookup.2)
                }
                _ => self.ask::<R>(column, Filter::Within { spans: vec![lookup.2], limit }),
            }
        }
        Err(Stop::Unread)
    }

    /// Writes a row that has been looked up, or whose key is new.
    pub fn put<R: Row>(&mut self, row: R) {
        self.write(R::TABLE, row.into_cells(), false);
    }

    /// Says that the database has no row with that value, because it has only just been made up.
    /// That saves a read.
    pub fn presume_absent<R: Row>(&mut self, column: usize, value: impl Cell) {
        self.known.insert((R::TABLE.number, column, value.into_value()));
    }

    /// A new id for a mail, an auction or the like.
    pub fn next_id(&mut self) -> u64 {
        self.head.last_id += 1;
        self.head.last_id
    }

    pub fn remove<R: Row>(&mut self, row: R) {
        self.write(R::TABLE, row.into_cells(), true);
    }

    /// Puts or removes a row of any table.
    pub fn write(&mut self, table: &'static Table, cells: Cells, is_removal: bool) {
        let sheet = self.sheets.place(table);
        let slot = self.sheets[sheet].slot(&cells);
        let old = self.sheets[sheet].set(slot, Some(cells).filter(|_| !is_removal));
        self.edits.push((sheet, slot, old));
    }

    /// The order leaves after the commit.
    pub fn order(&mut self, character: u64, kind: OrderKind) {
        self.orders.push(Order { character, kind, node: self.node });
    }

    /// The lounge takes the note after the commit.
    pub fn note(&mut self, character: u64, note: Note) {
        self.notes.push((character, note));
    }

    pub fn mark(&self) -> Mark {
        Mark {
            head: self.head,
            edits: self.edits.len(),
            orders: self.orders.len(),
            notes: self.notes.len(),
            effects: self.effects.len(),
            notices: self.notices.len(),
        }
    }

    pub fn undo_to(&mut self, mark: Mark) {
        for (table, slot, old) in self.edits.drain(mark.edits..).rev() {
            self.sheets[table].set(slot, old);
        }
        self.head = mark.head;
        self.orders.truncate(mark.orders);
        self.notes.truncate(mark.notes);
        self.effects.truncate(mark.effects);
        self.notices.truncate(mark.notices);
    }

    /// What has been asked for since the last call.
    pub fn take_reads(&mut self) -> Vec<Read> {
        std::mem::take(&mut self.reads)
    }

    /// Takes the answer to those reads. Every change must have been undone.
    pub fn load(&mut self, found: Found) {
        assert!(self.edits.is_empty());
        self.known.extend(self.asked.drain());
        for (table, cells) in found {
            let sheet = self.sheets.place(table);
            // A row that was found by an index need not be read by its key.
            if table.key_columns == 1 && !table.indexes.is_empty() {
                self.known.insert((sheet, 0, cells[0].clone()));
            }
            let slot = self.sheets[sheet].slot(&cells);
            self.sheets[sheet].set(slot, Some(cells));
        }
        for lookup in self.asked_spans.drain() {
            let (table, column, span, limit) = &lookup;
            let last = self.sheets[*table]
                .within(*column, span)
                .nth(limit - 1)
                .map(|(value, _)| value.clone());
            self.horizons.insert(lookup, last);
        }
    }

    pub fn has_changed_since(&self, mark: Mark) -> bool {
        self.edits.len() > mark.edits
    }

    pub fn has_reads(&self) -> bool {
        !self.reads.is_empty()
    }

    pub fn has_changes(&self) -> bool {
        !self.edits.is_empty()
    }

    /// The net effect of all changes, in the order of the keys.
    pub fn into_writes(mut self) -> Vec<Write> {
        // Each row's first edit has what the database holds.
        self.edits.sort_by_key(|&(table, slot, _)| (table, slot));
        self.edits.dedup_by_key(|&mut (table, slot, _)| (table, slot));
        let write = |edits: &[(usize, Slot, Option<Cells>)]| {
            let (table, sheet) = (self.sheets[edits[0].0].table, &mut self.sheets[edits[0].0]);
            let (mut deletes, mut updates, mut inserts) = (Vec::new(), Vec::new(), Vec::new());
            for (_, slot, old) in edits {
                match (old, sheet.take(*slot)) {
                    (old, new) if *old == new => {}
                    (None, new) => inserts.extend(new),
                    (Some(old), None) => deletes.push(table.key(old)),
                    (Some(_), Some(new)) => updates.push(new),
                }
            }
            updates.sort();
            inserts.sort();
            Write { table, deletes, updates, inserts }
        };
        self.edits.chunk_by(|one, other| one.0 == other.0).map(write).collect()
    }

    fn ask<R: Row>(&mut self, column: usize, filter: Filter) {
        self.reads.push(Read { table: R::TABLE, column, filter });
    }
}

/// Like `collect`, but it goes on after a stop, so that all the rows are asked for in one read.
pub(crate) fn gather<T>(results: impl Iterator<Item = Decided<T>>) -> Decided<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}
