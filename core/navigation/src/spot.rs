//! Where a body can stand, and the one rule for moving between such places.

use throng_movement::limits::{HEIGHT_UNITS, RADIUS_UNITS, UNITS_PER_FLOOR_STEP};
use throng_movement::{Barrier, Terrain};

use crate::limits::STEP_UNITS;

/// Some floors that a body touches at once, in 1/32 m.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    low: i16,
    high: i16,
    ceiling: i16,
}

impl Span {
    /// No floors. It is even, and joining it changes nothing.
    pub const EMPTY: Self = Self { low: i16::MAX, high: i16::MIN, ceiling: Terrain::BLOCKED };

    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            ceiling: self.ceiling.min(other.ceiling),
        }
    }

    /// Whether a body moves freely among the floors: they are within a step of each other, and it
    /// has headroom.
    #[inline]
    pub fn is_even(self) -> bool {
        self.ground() - units(self.low) <= STEP_UNITS && self.has_headroom()
    }

    /// Whether a body fits between the highest floor and the lowest ceiling.
    #[inline]
    pub fn has_headroom(self) -> bool {
        self.ceiling == Terrain::BLOCKED || units(self.ceiling) - self.ground() >= HEIGHT_UNITS
    }

    /// The height at which a body stands on them, in units.
    #[inline]
    pub fn ground(self) -> i32 {
        units(self.high)
    }

    /// Whether `barrier` keeps a body on any of the floors out of `cell`.
    #[inline]
    pub fn is_barred(self, cell: [i32; 2], barrier: &Barrier) -> bool {
        barrier.blocks(cell, units(self.low)) || barrier.blocks(cell, self.ground())
    }
}

#[inline]
fn units(height: i16) -> i32 {
    i32::from(height) * UNITS_PER_FLOOR_STEP
}

/// The floors of a cell that have room for a body, from the lowest up.
#[inline]
pub(crate) fn storeys(terrain: &Terrain, cell: [i32; 2]) -> impl Iterator<Item = Span> {
    let spans = terrain.floors(cell).map(|[low, ceiling]| Span { low, high: low, ceiling });
    spans.filter(|span| span.is_even())
}

/// Whether a body is as wide as a cell.
#[inline]
pub(crate) fn is_tight(terrain: &Terrain) -> bool {
    1 << terrain.cell_shift() == 2 * RADIUS_UNITS
}

/// The barriers that overlap the cells from `min` to `max`, and any that are listed between them.
pub(crate) fn barriers_near(barriers: &[Barrier], min: [i32; 2], max: [i32; 2]) -> &[Barrier] {
    let near = |barrier: &Barrier| overlaps(barrier, min, max);
    let rest = &barriers[barriers.iter().position(near).unwrap_or(barriers.len())..];
    &rest[..rest.iter().rposition(near).map_or(0, |last| last + 1)]
}

#[inline]
pub(crate) fn overlaps(barrier: &Barrier, min: [i32; 2], max: [i32; 2]) -> bool {
    (0..2).all(|axis| barrier.min[axis] <= max[axis] && min[axis] < barrier.max[axis])
}

/// One floor of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spot {
    pub cell: [i32; 2],
    /// Its place among the cell's [`storeys`].
    pub storey: u8,
    pub span: Span,
}

impl Spot {
    pub fn new(terrain: &Terrain, cell: [i32; 2], storey: u8) -> Option<Self> {
        Self::all(terrain, cell).nth(storey.into())
    }

    /// The floor of `cell` that is a step from `span`.
    #[inline]
    pub fn beside(terrain: &Terrain, cell: [i32; 2], span: Span) -> Option<Self> {
        Self::all(terrain, cell).find(|spot| spot.span.join(span).is_even())
    }

    /// What a body at `position` stands on, or will land on.
    pub fn under(terrain: &Terrain, [x, y, z]: [i32; 3]) -> Option<Self> {
        let shift = terrain.cell_shift();
        let floor_of = |cell| {
            Self::all(terrain, cell).reduce(|below, spot| {
                if spot.span.ground() <= z.saturating_add(STEP_UNITS) { spot } else { below }
            })
        };
        let carries = |spot: &Self| spot.span.ground().abs_diff(z) <= STEP_UNITS as u32;
        let middle = floor_of([x >> shift, y >> shift])?;
        if carries(&middle) {
            return Some(middle);
        }
        // On the brink of a ledge, a body's middle is already over the drop.
        let edges = |at: i32| [at - RADIUS_UNITS, at + RADIUS_UNITS - 1].map(|edge| edge >> shift);
        let cells = edges(y).into_iter().flat_map(|row| edges(x).map(|column| [column, row]));
        cells.filter_map(floor_of).find(carries).or(Some(middle))
    }

    #[inline]
    fn all(terrain: &Terrain, cell: [i32; 2]) -> impl Iterator<Item = Self> {
        storeys(terrain, cell).zip(0..).map(move |(span, storey)| Self { cell, storey, span })
    }
}
