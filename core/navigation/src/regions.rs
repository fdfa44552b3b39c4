//! The parts of one sector within which a body gets everywhere.
//!
//! A diagonal move needs the straight ones around it, so straight moves decide what is connected.

use throng_movement::limits::SECTOR_CELLS;

use crate::limits::MAX_STOREYS;
use crate::sets::Sets;
use crate::spot::Span;

/// Connected cells of one row and one storey. It lasts until that storey's next run.
#[derive(Clone, Copy, Debug)]
struct Run {
    /// Row, storey and first column, in this order of significance.
    start: u32,
    region: u32,
}

fn place([x, y]: [usize; 2], storey: usize) -> u32 {
    ((y * MAX_STOREYS + storey) * SECTOR_CELLS + x) as u32
}

/// A floor on a sector's edge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Port {
    /// Cells along the edge.
    pub offset: u8,
    pub span: Span,
    pub region: u32,
}

#[derive(Debug)]
pub(crate) struct Regions {
    runs: Box<[Run]>,
    /// By the axis that an edge runs along, then its low and its high side, in order of offset.
    pub ports: [[Vec<Port>; 2]; 2],
    /// The regions below this number have ports.
    pub outer: u32,
}

impl Regions {
    /// The region of a floor that exists.
    pub fn at(&self, cell: [usize; 2], storey: u8) -> Option<u32> {
        let after = self.runs.partition_point(|run| run.start <= place(cell, storey.into()));
        Some(self.runs[after.checked_sub(1)?].region)
    }
}

/// Finds the regions, a row at a time.
#[derive(Default)]
pub(crate) struct Survey {
    runs: Vec<Run>,
    ports: [[Vec<Port>; 2]; 2],
    sets: Sets,
    /// The floors of the last row and of this one, each with its run.
    rows: [Vec<Stack>; 2],
}

#[derive(Clone, Copy)]
struct Stack {
    floors: [(Span, u32); MAX_STOREYS],
    count: usize,
}

impl Stack {
    const EMPTY: Self = Self { floors: [(Span::EMPTY, 0); MAX_STOREYS], count: 0 };

    /// The storey that is a step from `span`, and its run.
    #[inline]
    fn beside(&self, span: Span) -> Option<(usize, u32)> {
        let storey = self.floors[..self.count].iter().position(|it| it.0.join(span).is_even())?;
        Some((storey, self.floors[storey].1))
    }
}

impl Survey {
    pub fn start_row(&mut self) {
        self.rows.swap(0, 1);
        self.rows[1].clear();
    }

    /// Takes the row's next cell, and returns its floors joined.
    #[inline]
    pub fn add(&mut self, cell: [usize; 2], storeys: impl Iterator<Item = Span>) -> Span {
        let (mut stack, mut joined) = (Stack::EMPTY, Span::EMPTY);
        for (storey, span) in storeys.enumerate() {
            let west = self.rows[1].last().and_then(|stack| stack.beside(span));
            let north = self.rows[0].get(cell[0]).and_then(|stack| stack.beside(span));
            let run = match west {
                Some((same, run)) if same == storey => run,
                _ => {
                    let region = self.sets.add(1);
                    self.runs.push(Run { start: place(cell, storey), region });
                    west.inspect(|&(_, run)| self.sets.unite(run, region));
                    region
                }
            };
            north.inspect(|&(_, above)| self.sets.unite(above, run));
            for axis in 0..2 {
                if let Some(side) =
                    [0, SECTOR_CELLS - 1].iter().position(|&at| at == cell[1 - axis])
                {
                    self.ports[axis][side].push(Port {
                        offset: cell[axis] as u8,
                        span,
                        region: run,
                    });
                }
            }
            (stack.floors[storey], stack.count) = ((span, run), storey + 1);
            joined = joined.join(span);
        }
        self.rows[1].push(stack);
        joined
    }

    pub fn finish(self) -> Regions {
        let Self { mut runs, mut ports, mut sets, .. } = self;
        let (mut numbers, mut count) = (vec![None; runs.len()], 0);
        let mut renumber = |region: &mut u32| {
            *region = *numbers[sets.root(*region) as usize].get_or_insert_with(|| {
                count += 1;
                count - 1
            });
            count
        };
        let outer =
            ports.iter_mut().flatten().flatten().map(|port| renumber(&mut port.region)).max();
        for run in &mut runs {
            renumber(&mut run.region);
        }
        runs.sort_unstable_by_key(|run| run.start);
        ports.iter_mut().flatten().for_each(Vec::shrink_to_fit);
        Regions { runs: runs.into(), ports, outer: outer.unwrap_or(0) }
    }
}
