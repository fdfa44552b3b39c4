//! What a search needs to know of one sector.

use std::fmt;

use throng_movement::Terrain;
use throng_movement::limits::SECTOR_CELLS;

use crate::bits::{Bits, SIDE};
use crate::regions::{Regions, Survey};
use crate::spot::{Span, storeys};

/// One sector, prepared for searches. It never changes, so all worlds share it.
pub struct Chart {
    /// The cells where a body can stand.
    pub(crate) open: Bits,
    /// The cells of each square of two by two whose floors are not even. Around any other cell
    /// heights do not matter, so a search may jump over it.
    pub(crate) careful: Bits,
    pub(crate) regions: Regions,
}

impl Chart {
    /// Reads one sector of `terrain`, and no other. This takes a millisecond or two, so it is
    /// not for a tick.
    pub fn new(terrain: &Terrain, sector: [u16; 2]) -> Self {
        let corner = sector.map(|at| i32::from(at) * SIDE);
        let size = [0, 1]
            .map(|axis| (terrain.cells()[axis] as i32 - corner[axis]).clamp(0, SIDE) as usize);
        let (mut open, mut careful) = (Bits::new(size), Bits::new(size));
        let mut survey = Survey::default();
        let mut pairs_above = [Span::EMPTY; SECTOR_CELLS];
        for y in 0..size[1] {
            survey.start_row();
            let mut west = Span::EMPTY;
            for (x, above) in pairs_above[..size[0]].iter_mut().enumerate() {
                let cell = [corner[0] + x as i32, corner[1] + y as i32];
                let span = survey.add([x, y], storeys(terrain, cell));
                if span != Span::EMPTY {
                    open.set([x, y]);
                }
                let pair = span.join(west);
                if !pair.join(*above).is_even() {
                    let [left, up] = [x, y].map(|at| at.saturating_sub(1));
                    [[left, up], [x, up], [left, y], [x, y]]
                        .into_iter()
                        .for_each(|at| careful.set(at));
                }
                (west, *above) = (span, pair);
            }
        }
        // A corner has neighbours in three other sectors, and a sheet knows only two of them.
        let last = SECTOR_CELLS - 1;
        [[0, 0], [last, 0], [0, last], [last, last]].into_iter().for_each(|at| careful.set(at));
        Self { open, careful, regions: survey.finish() }
    }
}

/// Leaves out the cells, of which there are thousands.
impl fmt::Debug for Chart {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Chart").finish_non_exhaustive()
    }
}
