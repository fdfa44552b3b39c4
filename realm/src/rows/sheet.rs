//! Rows of one table in memory, with its indexes.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut, Range};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Cells, TABLES, Table, Value};

/// The place of a primary key in a [`Sheet`], whether or not it has a row.
pub(crate) type Slot = usize;

/// It is only looked up.
type Index = FxHashMap<Value, SmallVec<[Slot; 2]>>;

/// One for each of the realm's tables, at its number, and after those one for each module's that has been used.
#[derive(Clone)]
pub(crate) struct Sheets(Vec<Sheet>);

impl Sheets {
    pub fn new() -> Self {
        Self(TABLES.iter().map(|table| Sheet::new(table)).collect())
    }

    pub fn find(&self, table: &Table) -> Option<usize> {
        let own = Some(table.number).filter(|&number| number < TABLES.len());
        own.or_else(|| self.0.iter().rposition(|sheet| sheet.table.name == table.name))
    }

    /// The place of a table's sheet, which is made if need be.
    pub fn place(&mut self, table: &'static Table) -> usize {
        self.find(table).unwrap_or_else(|| {
            self.0.push(Sheet::new(table));
            self.0.len() - 1
        })
    }

    pub fn of(&mut self, table: &'static Table) -> &mut Sheet {
        let place = self.place(table);
        &mut self.0[place]
    }
}

impl Deref for Sheets {
    type Target = [Sheet];

    fn deref(&self) -> &[Sheet] {
        &self.0
    }
}

impl DerefMut for Sheets {
    fn deref_mut(&mut self) -> &mut [Sheet] {
        &mut self.0
    }
}

#[derive(Clone)]
pub(crate) struct Sheet {
    pub table: &'static Table,
    /// Each slot's second key column, and its row.
    slots: Vec<(Value, Option<Cells>)>,
    /// By column. The first has every slot, and the others leave out nulls.
    indexes: Vec<Index>,
    /// By column, the indexes of bytes in their order.
    orders: Vec<BTreeSet<(Vec<u8>, Slot)>>,
}

impl Sheet {
    pub fn new(table: &'static Table) -> Self {
        let columns = table.columns.len();
        let (indexes, orders) = (vec![Index::default(); columns], vec![BTreeSet::new(); columns]);
        Self { table, slots: Vec::new(), indexes, orders }
    }

    /// The slot for a primary key, or for a row that begins with one.
    pub fn slot(&mut self, key: &[Value]) -> Slot {
        let second = if self.table.key_columns == 2 { &key[1] } else { &Value::Null };
        let known = self.indexes[0].get(&key[0]).into_iter().flatten();
        known.copied().find(|&slot| self.slots[slot].0 == *second).unwrap_or_else(|| {
            self.indexes[0].entry(key[0].clone()).or_default().push(self.slots.len());
            self.slots.push((second.clone(), None));
            self.slots.len() - 1
        })
    }

    pub fn get(&self, slot: Slot) -> Option<&Cells> {
        self.slots[slot].1.as_ref()
    }

    /// Puts a row in or takes it out, and returns what was there.
    pub fn set(&mut self, slot: Slot, cells: Option<Cells>) -> Option<Cells> {
        for &(column, _) in self.table.indexes {
            let [old, new] = [&self.slots[slot].1, &cells].map(|cells| {
                cells.as_ref().map(|cells| &cells[column]).filter(|it| **it != Value::Null)
            });
            if old != new {
                let index = &mut self.indexes[column];
                if let Some(slots) = old.and_then(|value| index.get_mut(value)) {
                    slots.retain(|other| *other != slot);
                }
                new.into_iter()
                    .for_each(|value| index.entry(value.clone()).or_default().push(slot));
                if let Some(Value::Bytes(bytes)) = old {
                    self.orders[column].remove(&(bytes.clone(), slot));
                }
                if let Some(Value::Bytes(bytes)) = new {
                    self.orders[column].insert((bytes.clone(), slot));
                }
            }
        }
        std::mem::replace(&mut self.slots[slot].1, cells)
    }

    /// Takes a row out of a sheet that will not be looked at again.
    pub fn take(&mut self, slot: Slot) -> Option<Cells> {
        self.slots[slot].1.take()
    }

    /// In the order of their keys.
    pub fn rows(&self) -> Vec<&Cells> {
        let mut rows: Vec<_> = self.slots.iter().filter_map(|(_, cells)| cells.as_ref()).collect();
        rows.sort();
        rows
    }

    /// The rows with `value` in the first column or in an indexed one, in the order of their keys.
    pub fn equal(&self, column: usize, value: &Value) -> SmallVec<[&Cells; 2]> {
        let slots = self.indexes[column].get(value).into_iter().flatten();
        let mut rows: SmallVec<_> = slots.filter_map(|&slot| self.get(slot)).collect();
        rows.sort_unstable();
        rows
    }

    /// The rows whose bytes in an indexed column lie in `span`, each with those, in their order.
    pub fn within(
        &self,
        column: usize,
        span: &Range<Vec<u8>>,
    ) -> impl Iterator<Item = (&Vec<u8>, &Cells)> {
        let from = self.orders[column].range((span.start.clone(), 0)..);
        from.take_while(|(bytes, _)| *bytes < span.end)
            .filter_map(|(bytes, slot)| Some((bytes, self.get(*slot)?)))
    }

    /// The rows with the least numbers in a column, up to `value`.
    pub fn up_to(&self, column: usize, value: i64, limit: usize) -> Vec<&Cells> {
        let mut rows = self.rows();
        rows.retain(|cells| matches!(cells[column], Value::Integer(number) if number <= value));
        rows.sort_by_key(|cells| &cells[column]);
        rows.truncate(limit);
        rows
    }
}
