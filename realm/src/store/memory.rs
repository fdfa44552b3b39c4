//! A store in memory, for simulations.

use super::{Cells, Filter, Found, Job, Read, StoreError, Table, Write};
use crate::rows::{Head, Row, Sheets};

/// Holds a realm's rows, and enforces the constraints that a database does.
#[derive(Clone)]
pub struct MemoryStore {
    sheets: Sheets,
}

impl Default for MemoryStore {
    fn default() -> Self {
        let mut sheets = Sheets::new();
        let (head, sheet) = (Head::default().into_cells(), sheets.of(Head::TABLE));
        let slot = sheet.slot(&head);
        sheet.set(slot, Some(head));
        Self { sheets }
    }
}

impl MemoryStore {
    /// Does a job at once.
    pub fn carry_out(&mut self, job: Job) -> Result<Found, StoreError> {
        match job {
            Job::Read(reads) => Ok(reads.iter().flat_map(|read| self.read(read)).collect()),
            Job::Commit(writes) => self.commit(writes).map(|()| Vec::new()),
        }
    }

    /// A table's rows, in the order of their keys.
    pub fn rows(&self, table: &Table) -> impl Iterator<Item = &Cells> {
        self.sheets.find(table).into_iter().flat_map(|place| self.sheets[place].rows())
    }

    fn read(&self, &Read { table, column, ref filter }: &Read) -> Found {
        let Some(place) = self.sheets.find(table) else { return Found::new() };
        let (sheet, found) = (&self.sheets[place], |cells: &Cells| (table, cells.clone()));
        match filter {
            Filter::AnyOf(values) => {
                values.iter().flat_map(|value| sheet.equal(column, value)).map(found).collect()
            }
            Filter::UpTo { value, limit } => {
                sheet.up_to(column, *value, *limit).into_iter().map(found).collect()
            }
            Filter::Within { spans, limit } => {
                let rows = spans.iter().flat_map(|span| sheet.within(column, span).take(*limit));
                rows.map(|(_, cells)| found(cells)).collect()
            }
        }
    }

    fn commit(&mut self, writes: Vec<Write>) -> Result<(), StoreError> {
        let (mut undo, mut broken) = (Vec::new(), None);
        for Write { table, deletes, updates, inserts } in writes {
            let sheet = self.sheets.of(table);
            for key in deletes {
                let slot = sheet.slot(&key);
                undo.push((table, slot, sheet.set(slot, None)));
            }
            let rows = updates.into_iter().map(|cells| (cells, true));
            for (cells, must_exist) in rows.chain(inserts.into_iter().map(|cells| (cells, false))) {
                let slot = sheet.slot(&cells);
                let old = sheet.set(slot, Some(cells.clone()));
                let is_repeated = |&(column, is_unique): &(usize, bool)| {
                    is_unique && sheet.equal(column, &cells[column]).len() > 1
                };
                if old.is_some() != must_exist || table.indexes.iter().any(is_repeated) {
                    broken = Some(format!("{cells:?} breaks a constraint of {}", table.name));
                }
                undo.push((table, slot, old));
            }
        }
        let Some(problem) = broken else { return Ok(()) };
        for (table, slot, old) in undo.into_iter().rev() {
            self.sheets.of(table).set(slot, old);
        }
        Err(StoreError::Rejected(problem))
    }
}
