//! The values of one component.

use bytemuck::Pod;

use super::{Audience, Field};

/// Which value each row of a sparse column has. Value zero is all zeros, and is never written.
#[derive(Debug, Default)]
struct Index {
    by_row: Vec<u32>,
    free: Vec<u32>,
    used: u32,
}

/// Values back to back: one for each row, or in a sparse column for each row that has been given one.
#[derive(Debug)]
pub(super) struct Column {
    /// Words, so that any component's type is aligned.
    words: Vec<u64>,
    stride: usize,
    index: Option<Index>,
}

impl Column {
    pub fn new(field: &Field) -> Self {
        let index = (field.is_sparse && field.audience == Audience::Server).then(Index::default);
        let mut column = Self { words: Vec::new(), stride: field.bytes, index };
        column.grow_to(0);
        column
    }

    pub fn reserve(&mut self, rows: usize) {
        self.words.reserve(rows * self.stride / size_of::<u64>());
        if let Some(index) = &mut self.index {
            index.by_row.reserve(rows);
            index.free.reserve(rows);
        }
    }

    /// Makes `row`, which is the next one, exist and be zero.
    pub fn open(&mut self, row: usize) {
        match &mut self.index {
            Some(index) => index.by_row.push(0),
            None => self.grow_to(row),
        }
    }

    pub fn clear(&mut self, row: usize) {
        let Some(index) = &mut self.index else { return self.value_mut(row).fill(0) };
        index.free.extend(Some(std::mem::take(&mut index.by_row[row])).filter(|&place| place != 0));
    }

    pub fn swap_remove(&mut self, row: usize, last: usize) {
        self.clear(row);
        self.swap(row, last);
        self.index.iter_mut().for_each(|index| index.by_row.truncate(last));
    }

    pub fn swap(&mut self, row: usize, other: usize) {
        if let Some(index) = &mut self.index {
            return index.by_row.swap(row, other);
        }
        let ranges = [row, other].map(|row| row * self.stride..(row + 1) * self.stride);
        // They overlap only if they are the same.
        if let Ok([one, other]) =
            bytemuck::cast_slice_mut::<_, u8>(&mut self.words).get_disjoint_mut(ranges)
        {
            one.swap_with_slice(other);
        }
    }

    /// Appends a row's value, for another column to [`unpack`](Self::unpack).
    pub fn pack(&self, row: usize, bytes: &mut Vec<u8>) {
        let is_there = self.index.as_ref().map(|index| index.by_row[row] != 0);
        bytes.extend(is_there.map(u8::from));
        if is_there != Some(false) {
            bytes.extend_from_slice(self.row(row));
        }
    }

    pub fn unpack(&mut self, row: usize, bytes: &mut &[u8]) {
        if self.index.is_none() || bytes.split_off_first() == Some(&1) {
            let value = bytes.split_off(..self.stride).expect("the tables are alike");
            self.row_mut(row).copy_from_slice(value);
        }
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u8] {
        let place = self.index.as_ref().map_or(row, |index| index.by_row[row] as usize);
        &bytemuck::cast_slice(&self.words)[place * self.stride..][..self.stride]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [u8] {
        let Some(index) = &mut self.index else { return self.value_mut(row) };
        let mut place = index.by_row[row];
        if place == 0 {
            place = index.free.pop().unwrap_or(index.used + 1);
            (index.by_row[row], index.used) = (place, index.used.max(place));
            self.grow_to(place as usize);
        }
        self.value_mut(place as usize)
    }

    #[inline]
    pub fn rows<T: Pod>(&self, len: usize) -> &[T] {
        debug_assert!(self.index.is_none());
        bytemuck::cast_slice(&bytemuck::cast_slice::<_, u8>(&self.words)[..len * self.stride])
    }

    #[inline]
    pub fn rows_mut<T: Pod>(&mut self, len: usize) -> &mut [T] {
        debug_assert!(self.index.is_none());
        bytemuck::cast_slice_mut(
            &mut bytemuck::cast_slice_mut::<_, u8>(&mut self.words)[..len * self.stride],
        )
    }

    /// Makes the value at `place` exist and be zero.
    fn grow_to(&mut self, place: usize) {
        let words = ((place + 1) * self.stride).div_ceil(size_of::<u64>());
        self.words.resize(words.max(self.words.len()), 0);
        self.value_mut(place).fill(0);
    }

    #[inline]
    fn value_mut(&mut self, place: usize) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[place * self.stride..][..self.stride]
    }
}
