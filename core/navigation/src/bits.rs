//! One bit for each cell of a sector, kept both by row and by column so that either scans quickly.

use throng_movement::limits::SECTOR_CELLS;

pub(crate) const SIDE: i32 = SECTOR_CELLS as i32;
pub(crate) const WORDS: usize = SECTOR_CELLS / 64;

/// One row or one column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Line(pub [u64; WORDS]);

impl Line {
    #[inline]
    pub fn get(&self, at: usize) -> bool {
        self.0[at / 64 % WORDS] >> (at % 64) & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, at: usize) {
        self.0[at / 64] |= 1 << (at % 64);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bits {
    /// The lines that run along each axis: rows, then columns. Only those on the map are kept.
    pub lines: [Vec<Line>; 2],
}

impl Bits {
    pub fn new([width, height]: [usize; 2]) -> Self {
        Self { lines: [height, width].map(|count| vec![Line::default(); count]) }
    }

    /// Cells beyond the edges are ignored.
    #[inline]
    pub fn set(&mut self, [x, y]: [usize; 2]) {
        let [rows, columns] = &mut self.lines;
        if let (Some(row), Some(column)) = (rows.get_mut(y), columns.get_mut(x)) {
            row.set(x);
            column.set(y);
        }
    }
}
