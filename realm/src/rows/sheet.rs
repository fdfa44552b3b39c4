//! Rows of one table in memory, with its indexes.

use std::collections::{BTreeMap, BTreeSet};

use super::{Cells, Key, Table, Value};

#[derive(Clone)]
pub(crate) struct Sheet {
    table: &'static Table,
    rows: BTreeMap<Key, Cells>,
    /// The column, its value and the row. Nulls are left out.
    index: BTreeSet<(usize, Value, Key)>,
}

const LEAST_KEY: Key = [Value::Null, Value::Null];

impl Sheet {
    pub fn new(table: &'static Table) -> Self {
        Self { table, rows: BTreeMap::new(), index: BTreeSet::new() }
    }

    pub fn get(&self, key: &Key) -> Option<&Cells> {
        self.rows.get(key)
    }

    /// In the order of their keys.
    pub fn rows(&self) -> impl Iterator<Item = &Cells> {
        self.rows.values()
    }

    /// The rows with `value` in the first column or in an indexed one.
    pub fn equal<'s>(&'s self, column: usize, value: &'s Value) -> impl Iterator<Item = &'s Cells> {
        let by_key = (column == 0).then(|| self.rows.range([value.clone(), Value::Null]..));
        let by_index = (column != 0).then(|| self.indexed_from(column, value.clone()));
        let rows = by_key.into_iter().flatten().map(|(_, cells)| cells);
        rows.chain(by_index.into_iter().flatten()).take_while(move |cells| cells[column] == *value)
    }

    /// The rows with at most `value` in an indexed column, least first.
    pub fn up_to(&self, column: usize, value: i64) -> impl Iterator<Item = &Cells> {
        let rows = self.indexed_from(column, Value::Null);
        rows.take_while(move |cells| cells[column] <= Value::Integer(value))
    }

    /// Puts a row in or takes it out, and returns what was there.
    pub fn set(&mut self, key: Key, cells: Option<Cells>) -> Option<Cells> {
        let old = self.rows.get(&key);
        for &(column, _) in self.table.indexes {
            let [old, new] = [old, cells.as_ref()]
                .map(|cells| cells.map(|cells| &cells[column]).filter(|it| **it != Value::Null));
            if old != new {
                let entry = |value: &Value| (column, value.clone(), key.clone());
                old.map(|value| self.index.remove(&entry(value)));
                self.index.extend(new.map(entry));
            }
        }
        match cells {
            Some(cells) => self.rows.insert(key, cells),
            None => self.rows.remove(&key),
        }
    }

    fn indexed_from(&self, column: usize, value: Value) -> impl Iterator<Item = &Cells> {
        let entries = self.index.range((column, value, LEAST_KEY)..);
        entries.take_while(move |entry| entry.0 == column).map(|(.., key)| &self.rows[key])
    }
}
