//! The collision grid: each cell has a floor at some height, or is blocked.

use throng_codec::limits::CHUNK_SIDE_CELLS as SIDE;
use throng_codec::quantise::UNITS_PER_METRE;

use crate::limits::{CELL_SHIFTS, MAX_SIDE_CELLS, RADIUS_UNITS};

/// The size of a chunk on the wire, before compression.
pub const CHUNK_BYTES: usize = 2 * SIDE * SIDE;

/// Floors are stored in 1/32 m.
const UNITS_PER_FLOOR_STEP: i32 = UNITS_PER_METRE / 32;

type Chunk = [i16; SIDE * SIDE];

/// A map's floors, in square chunks. A client holds only the chunks that it has fetched; the
/// rest, like everything outside the map, are blocked.
#[derive(Clone, Debug)]
pub struct Terrain {
    cells: [u32; 2],
    cell_shift: u8,
    chunk_counts: [u32; 2],
    /// Each chunk's place in `chunks`, row by row. Zero is the shared chunk that is all blocked.
    places: Vec<u32>,
    chunks: Vec<Chunk>,
}

impl Terrain {
    /// The floor of a cell that cannot be entered.
    pub const BLOCKED: i16 = i16::MAX;

    /// What [`ground`](Self::ground) is where a body touches a blocked cell. Nothing gets this high.
    pub const WALL: i32 = 1 << 30;

    /// A map without any chunks, or `None` if it is beyond the [limits](crate::limits).
    pub fn new(cells: [u32; 2], cell_shift: u8) -> Option<Self> {
        let sound = cells.iter().all(|side| (1..=MAX_SIDE_CELLS).contains(side))
            && CELL_SHIFTS.contains(&cell_shift);
        let chunk_counts = cells.map(|side| side.div_ceil(SIDE as u32));
        sound.then(|| Self {
            cells,
            cell_shift,
            chunk_counts,
            places: vec![0; (chunk_counts[0] * chunk_counts[1]) as usize],
            chunks: vec![[Self::BLOCKED; _]],
        })
    }

    /// A whole map from its `floors` in 1/32 m, row by row, or `None` if they do not fit `cells`.
    pub fn from_floors(cells: [u32; 2], cell_shift: u8, floors: &[i16]) -> Option<Self> {
        let [width, height] = cells.map(|side| side as usize);
        let mut terrain =
            Self::new(cells, cell_shift).filter(|_| floors.len() == width * height)?;
        terrain.chunks.reserve_exact(terrain.places.len());
        for (y, row) in floors.chunks(width).enumerate() {
            for (column, part) in row.chunks(SIDE).enumerate() {
                let chunk = terrain.chunk_mut([column as u16, (y / SIDE) as u16])?;
                chunk[y % SIDE * SIDE..][..part.len()].copy_from_slice(part);
            }
        }
        Some(terrain)
    }

    /// The width and the height in cells.
    pub fn cells(&self) -> [u32; 2] {
        self.cells
    }

    /// A cell is `1 << cell_shift` units wide.
    #[inline]
    pub fn cell_shift(&self) -> u8 {
        self.cell_shift
    }

    /// The width and the height in units.
    pub fn extent(&self) -> [i32; 2] {
        self.cells.map(|side| (side as i32) << self.cell_shift)
    }

    /// The middle of a cell, in units.
    pub fn centre_of(&self, cell: [i32; 2]) -> [i32; 2] {
        cell.map(|index| (2 * index + 1) << (self.cell_shift - 1))
    }

    /// A cell's floor in 1/32 m, or [`BLOCKED`](Self::BLOCKED).
    #[inline]
    pub fn floor(&self, cell: [i32; 2]) -> i16 {
        let [x, y] = cell.map(|index| index.cast_unsigned() as usize);
        let place = self.index([x / SIDE, y / SIDE]).map_or(0, |index| self.places[index]);
        self.chunks[place as usize][y % SIDE * SIDE + x % SIDE]
    }

    /// The highest floor under a body at `x` and `y`, in units, or [`WALL`](Self::WALL).
    #[inline]
    pub fn ground(&self, x: i32, y: i32) -> i32 {
        let span = |at: i32| {
            [-RADIUS_UNITS, RADIUS_UNITS - 1].map(|edge| at.wrapping_add(edge) >> self.cell_shift)
        };
        let ([west, east], [north, south]) = (span(x), span(y));
        let corners = [[west, north], [east, north], [west, south], [east, south]];
        match corners.into_iter().fold(i16::MIN, |highest, cell| highest.max(self.floor(cell))) {
            Self::BLOCKED => Self::WALL,
            floor => i32::from(floor) * UNITS_PER_FLOOR_STEP,
        }
    }

    /// The chunks of the map within `reach` units of `position` along both axes.
    pub fn chunks_near(
        &self,
        position: [i32; 2],
        reach: i32,
    ) -> impl Iterator<Item = [u16; 2]> + use<> {
        let shift = u32::from(self.cell_shift) + SIDE.ilog2();
        let [columns, rows] = [0, 1].map(|axis| {
            let first = position[axis].saturating_sub(reach) >> shift;
            let last = position[axis].saturating_add(reach) >> shift;
            first.max(0)..=last.min(self.chunk_counts[axis] as i32 - 1)
        });
        rows.flat_map(move |row| columns.clone().map(move |column| [column as u16, row as u16]))
    }

    /// Whether a chunk is present.
    pub fn has_chunk(&self, chunk: [u16; 2]) -> bool {
        self.index(chunk.map(usize::from)).is_some_and(|index| self.places[index] != 0)
    }

    /// A chunk as it goes on the wire, or `None` outside the map.
    pub fn encode_chunk(&self, chunk: [u16; 2]) -> Option<[u8; CHUNK_BYTES]> {
        let floors = &self.chunks[self.places[self.index(chunk.map(usize::from))?] as usize];
        let mut bytes = [0; CHUNK_BYTES];
        for (pair, floor) in bytes.as_chunks_mut().0.iter_mut().zip(floors) {
            *pair = floor.to_le_bytes();
        }
        Some(bytes)
    }

    /// Stores what [`encode_chunk`](Self::encode_chunk) made, and says whether it is in the map.
    pub fn insert_chunk(&mut self, chunk: [u16; 2], bytes: &[u8; CHUNK_BYTES]) -> bool {
        let Some(floors) = self.chunk_mut(chunk) else { return false };
        for (floor, &pair) in floors.iter_mut().zip(bytes.as_chunks().0) {
            *floor = i16::from_le_bytes(pair);
        }
        true
    }

    #[inline]
    fn index(&self, [column, row]: [usize; 2]) -> Option<usize> {
        let [columns, rows] = self.chunk_counts.map(|count| count as usize);
        (column < columns && row < rows).then(|| row * columns + column)
    }

    fn chunk_mut(&mut self, chunk: [u16; 2]) -> Option<&mut Chunk> {
        let index = self.index(chunk.map(usize::from))?;
        if self.places[index] == 0 {
            self.places[index] = self.chunks.len() as u32;
            self.chunks.push([Self::BLOCKED; _]);
        }
        Some(&mut self.chunks[self.places[index] as usize])
    }
}
