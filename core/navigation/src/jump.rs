//! Scans a row or a column, 64 cells at a time, for the next cell at which a path may have to turn.

use crate::bits::{Line, SIDE, WORDS};
use crate::sheet::{Edge, Sheet};

/// A sheet's bits. Cells count from its corner.
pub(crate) struct View<'a> {
    open: [&'a [Line]; 2],
    careful: [&'a [Line]; 2],
    edges: &'a [[Edge; 2]; 2],
}

/// Where a scan ended.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    /// The cells to it, at least one.
    pub distance: i32,
    /// Otherwise it is a wall.
    pub is_open: bool,
}

impl<'a> View<'a> {
    #[inline]
    pub fn new(sheet: &'a Sheet) -> Self {
        let [open, careful] = [&sheet.chart.open, sheet.careful()]
            .map(|bits| [&bits.lines[0][..], &bits.lines[1][..]]);
        Self { open, careful, edges: &sheet.edges }
    }

    /// `cell` may be one beyond an edge, but not beyond a corner.
    #[inline]
    pub fn is_open(&self, [x, y]: [i32; 2]) -> bool {
        if (0..SIDE).contains(&x) {
            self.line(0, y).get(x as usize)
        } else {
            self.line(1, x).get(y as usize)
        }
    }

    /// Whether a jump must end in an open cell. It must in any beyond the sheet.
    #[inline]
    pub fn is_careful(&self, [x, y]: [i32; 2]) -> bool {
        !(0..SIDE).contains(&x)
            || self.careful[0].get(y as usize).is_none_or(|row| row.get(x as usize))
    }

    /// Goes along `AXIS` from an open cell to the first that is a wall, is careful, is beyond the
    /// sheet, or has a side that opens after a wall.
    #[inline(always)]
    pub fn scan<const AXIS: usize>(&self, cell: [i32; 2], sign: i32) -> Stop {
        let (along, across) = (cell[AXIS], cell[1 - AXIS]);
        let [left, own, right] = [-1, 0, 1].map(|side| &self.line(AXIS, across + side).0);
        let careful = &self.careful[AXIS][across as usize].0;
        let (mut word, bit) = (along as usize / 64 % WORDS, along % 64);
        let stop = |at: i32, word: usize| Stop {
            distance: (word as i32 * 64 + at - along) * sign,
            is_open: own[word] >> at & 1 != 0,
        };
        let mut carries = [0; 2];
        if sign > 0 {
            let mut ahead = !1 << bit;
            while word < WORDS {
                let opens = |side: u64, carry: u64| side & !(side << 1 | carry >> 63);
                let turns = opens(left[word], carries[0]) | opens(right[word], carries[1]);
                let stops = (!own[word] | careful[word] | turns) & ahead;
                if stops != 0 {
                    return stop(stops.trailing_zeros() as i32, word);
                }
                (carries, ahead, word) = ([left[word], right[word]], !0, word + 1);
            }
        } else {
            let mut ahead = !(!0 << bit);
            while word < WORDS {
                let opens = |side: u64, carry: u64| side & !(side >> 1 | carry << 63);
                let turns = opens(left[word], carries[0]) | opens(right[word], carries[1]);
                let stops = (!own[word] | careful[word] | turns) & ahead;
                if stops != 0 {
                    return stop(stops.ilog2() as i32, word);
                }
                (carries, ahead, word) = ([left[word], right[word]], !0, word.wrapping_sub(1));
            }
        }
        Stop {
            distance: if sign > 0 { SIDE - along } else { along + 1 },
            is_open: self.edges[1 - AXIS][usize::from(sign > 0)].beyond.get(across as usize),
        }
    }

    #[inline]
    fn line(&self, axis: usize, across: i32) -> &'a Line {
        let beyond = &self.edges[axis][usize::from(across > 0)].beyond;
        self.open[axis].get(across as usize).unwrap_or(beyond)
    }
}
