//! The floors of one sector, in chunks.
//!
//! A chunk is a stack of *planes* with one height for each cell: the lowest floor, its ceiling, the
//! next floor, its ceiling and so on. Most chunks have only the first.

use throng_codec::limits::CHUNK_SIDE_CELLS as SIDE;

use crate::Terrain;
use crate::limits::{MAX_PLANES, SECTOR_CELLS};

/// The size of one plane of a chunk on the wire, before compression.
pub const PLANE_BYTES: usize = size_of::<Plane>();

/// The chunks along one side of a sector.
pub(crate) const CHUNKS: usize = SECTOR_CELLS / SIDE;

pub(crate) type Plane = [i16; SIDE * SIDE];

/// The floors of one square of [`SECTOR_CELLS`] a side.
#[derive(Clone, Debug)]
pub struct Floors {
    /// Row by row. A chunk without planes is missing.
    chunks: [Box<[Plane]>; CHUNKS * CHUNKS],
}

impl Floors {
    /// Takes a sector's planes back to back, each row by row, or returns `None` if they are not a
    /// whole, odd number within the limit.
    pub fn from_planes(heights: &[i16]) -> Option<Self> {
        let (planes, rest) = heights.as_chunks::<{ SECTOR_CELLS * SECTOR_CELLS }>();
        let chunk = |index: usize| {
            let corner = (index / CHUNKS * SECTOR_CELLS + index % CHUNKS) * SIDE;
            let cut_out = |plane: &[i16; _]| -> Plane {
                std::array::from_fn(|cell| plane[corner + cell / SIDE * SECTOR_CELLS + cell % SIDE])
            };
            let mut stack: Vec<_> = planes.iter().map(cut_out).collect();
            while stack.len() > 1 && stack[stack.len() - 2] == [Terrain::BLOCKED; _] {
                stack.truncate(stack.len() - 2);
            }
            stack.into()
        };
        (rest.is_empty() && is_a_stack(planes.len()))
            .then(|| Self { chunks: std::array::from_fn(chunk) })
    }

    pub(crate) fn missing() -> Self {
        Self { chunks: std::array::from_fn(|_| Box::default()) }
    }

    /// `chunk` counts from the map's corner.
    #[inline]
    pub(crate) fn chunk(&self, chunk: [usize; 2]) -> &[Plane] {
        &self.chunks[place(chunk)]
    }

    pub(crate) fn set_chunk(&mut self, chunk: [usize; 2], planes: Box<[Plane]>) {
        self.chunks[place(chunk)] = planes;
    }
}

pub(crate) fn is_a_stack(planes: usize) -> bool {
    planes % 2 == 1 && planes <= MAX_PLANES
}

#[inline]
fn place([column, row]: [usize; 2]) -> usize {
    row % CHUNKS * CHUNKS + column % CHUNKS
}
