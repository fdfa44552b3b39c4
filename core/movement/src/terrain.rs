//! The collision grid: each cell is blocked, or has floors with ceilings above them.

use std::sync::Arc;

use throng_codec::limits::CHUNK_SIDE_CELLS as SIDE;

use crate::floors::{CHUNKS, Plane, is_a_stack};
use crate::limits::{
    CELL_SHIFTS, HEIGHT_UNITS, MAX_PLANES, MAX_SIDE_CELLS, RADIUS_UNITS, SECTOR_CELLS,
    UNITS_PER_FLOOR_STEP,
};
use crate::{Barrier, Floors, PLANE_BYTES};

/// The heights at which a body's feet can be in one place, in units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    /// The floor, or [`Terrain::WALL`].
    pub ground: i32,
    /// Where its head touches the ceiling, or [`Terrain::WALL`] under the sky.
    pub top: i32,
}

impl Gap {
    #[inline]
    fn between(floor: i16, ceiling: i16) -> Self {
        let units = |height: i16, less: i32| match height {
            Terrain::BLOCKED => Terrain::WALL,
            height => i32::from(height) * UNITS_PER_FLOOR_STEP - less,
        };
        Self { ground: units(floor, 0), top: units(ceiling, HEIGHT_UNITS) }
    }
}

/// As much of a map's floors as has been loaded or fetched. The rest, like everything outside the
/// map, is blocked.
#[derive(Clone, Debug)]
pub struct Terrain {
    cells: [u32; 2],
    cell_shift: u8,
    sector_counts: [u32; 2],
    /// Row by row.
    sectors: Vec<Option<Arc<Floors>>>,
    barriers: Vec<Barrier>,
}

impl Terrain {
    /// The height of a floor or a ceiling that is not there.
    pub const BLOCKED: i16 = i16::MAX;

    /// The ground where a body touches a blocked cell. Nothing gets this high.
    pub const WALL: i32 = 1 << 30;

    /// A map without any floors yet, or `None` if it is beyond the [limits](crate::limits).
    pub fn new(cells: [u32; 2], cell_shift: u8) -> Option<Self> {
        let sound = cells.iter().all(|side| (1..=MAX_SIDE_CELLS).contains(side))
            && CELL_SHIFTS.contains(&cell_shift);
        let sector_counts = cells.map(|side| side.div_ceil(SECTOR_CELLS as u32));
        sound.then(|| Self {
            cells,
            cell_shift,
            sector_counts,
            sectors: vec![None; (sector_counts[0] * sector_counts[1]) as usize],
            barriers: Vec::new(),
        })
    }

    /// A whole map from its planes (see [`Floors`]), each row by row, or `None` if they do not fit
    /// `cells`.
    pub fn from_planes(cells: [u32; 2], cell_shift: u8, planes: &[&[i16]]) -> Option<Self> {
        let [width, height] = cells.map(|side| side as usize);
        let fits = planes.iter().all(|plane| plane.len() == width * height);
        let mut terrain = Self::new(cells, cell_shift).filter(|_| fits)?;
        for sector in terrain.sectors_near([0; 2], i32::MAX) {
            let [west, north] = sector.map(|at| usize::from(at) * SECTOR_CELLS);
            let cut_out =
                |plane: &&[i16]| {
                    let cells = (north..north + SECTOR_CELLS)
                        .flat_map(|y| (west..west + SECTOR_CELLS).map(move |x| (x, y)));
                    cells
                        .map(|(x, y)| {
                            if x < width && y < height {
                                plane[y * width + x]
                            } else {
                                Self::BLOCKED
                            }
                        })
                        .collect::<Vec<_>>()
                };
            let heights: Vec<_> = planes.iter().flat_map(cut_out).collect();
            terrain.set_sector(sector, Some(Floors::from_planes(&heights)?.into()));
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

    /// A cell's floors from the lowest up, each with its ceiling, in 1/32 m.
    pub fn floors(&self, cell: [i32; 2]) -> impl Iterator<Item = [i16; 2]> {
        let (planes, index) = self.planes_at(cell);
        let pair = move |pair: &[Plane]| {
            [pair[0][index], pair.get(1).map_or(Self::BLOCKED, |ceilings| ceilings[index])]
        };
        planes.chunks(2).map(pair).take_while(|&[floor, _]| floor != Self::BLOCKED)
    }

    /// What blocks for a while, besides the walls.
    pub fn barriers(&self) -> &[Barrier] {
        &self.barriers
    }

    /// Replaces the barriers.
    pub fn set_barriers(&mut self, barriers: impl Iterator<Item = Barrier>) {
        self.barriers.clear();
        self.barriers.extend(barriers);
    }

    /// Whether a body with its feet at `z` would enter a barrier by moving between two places.
    /// One that it touches already does not count, so a door that shuts on it does not trap it.
    #[inline]
    pub fn is_barred(&self, from: [i32; 2], to: [i32; 2], z: i32) -> bool {
        let touches = |barrier: &Barrier, at: [i32; 2]| {
            let [[west, east], [north, south]] = at.map(|at| self.span(at));
            // Of the body's cells, this one is in the barrier if any is.
            let nearest =
                [barrier.min[0].max(west).min(east), barrier.min[1].max(north).min(south)];
            barrier.blocks(nearest, z)
        };
        self.barriers.iter().any(|barrier| touches(barrier, to) && !touches(barrier, from))
    }

    /// The room for a body at `x` and `y`. In each cell under it, the floor that counts is the
    /// highest up to `highest`, or else the lowest.
    #[inline]
    pub fn gap(&self, x: i32, y: i32, highest: i32) -> Gap {
        let ([west, east], [north, south]) = (self.span(x), self.span(y));
        // Nearly always all four cells are in one chunk, which has no ceilings.
        match self.planes_at([west, north]) {
            ([floors], first)
                if ((west ^ east) | (north ^ south)).cast_unsigned() < SIDE as u32 =>
            {
                let (right, down) = ((east - west) as usize, (south - north) as usize * SIDE);
                let corners =
                    [0, right, down, down + right].map(|by| floors[(first + by) % floors.len()]);
                Gap::between(corners.into_iter().fold(i16::MIN, i16::max), Self::BLOCKED)
            }
            _ => self
                .gap_among([[west, north], [east, north], [west, south], [east, south]], highest),
        }
    }

    #[inline(never)]
    fn gap_among(&self, cells: [[i32; 2]; 4], highest: i32) -> Gap {
        let (mut floor, mut ceiling) = (i16::MIN, Self::BLOCKED);
        for cell in cells {
            let [below, above] = self.storey(cell, highest);
            (floor, ceiling) = (floor.max(below), ceiling.min(above));
        }
        Gap::between(floor, ceiling)
    }

    /// The sector that holds a point, in units, or is nearest to it.
    #[inline]
    pub fn sector_at(&self, point: [i32; 2]) -> [u16; 2] {
        let shift = u32::from(self.cell_shift) + SECTOR_CELLS.ilog2();
        [0, 1]
            .map(|axis| (point[axis] >> shift).clamp(0, self.sector_counts[axis] as i32 - 1) as u16)
    }

    /// The sectors within `reach` units of `position` along both axes.
    #[inline]
    pub fn sectors_near(
        &self,
        position: [i32; 2],
        reach: i32,
    ) -> impl Iterator<Item = [u16; 2]> + use<> {
        self.squares_near(position, reach, SECTOR_CELLS as u32)
    }

    /// The number of sectors.
    pub fn sector_count(&self) -> usize {
        self.sectors.len()
    }

    /// A sector's place among all of them, row by row, unless it is off the map.
    #[inline]
    pub fn sector_index(&self, sector: [u16; 2]) -> Option<usize> {
        self.index(sector.map(usize::from))
    }

    /// Puts a whole sector in, or takes it out.
    ///
    /// # Panics
    /// If it is off the map.
    pub fn set_sector(&mut self, sector: [u16; 2], floors: Option<Arc<Floors>>) {
        let index = self.sector_index(sector).expect("the sector is on the map");
        self.sectors[index] = floors;
    }

    /// Forgets the sectors that are wholly beyond `reach` units of `position`.
    pub fn keep_near(&mut self, position: [i32; 2], reach: i32) {
        let [first, last] =
            [-reach, reach].map(|by| self.sector_at(position.map(|at| at.saturating_add(by))));
        let columns = self.sector_counts[0] as usize;
        for (index, floors) in self.sectors.iter_mut().enumerate() {
            let sector = [index % columns, index / columns].map(|at| at as u16);
            floors.take_if(|_| {
                (0..2).any(|axis| !(first[axis]..=last[axis]).contains(&sector[axis]))
            });
        }
    }

    /// The chunks of the map within `reach` units of `position` along both axes.
    pub fn chunks_near(
        &self,
        position: [i32; 2],
        reach: i32,
    ) -> impl Iterator<Item = [u16; 2]> + use<> {
        self.squares_near(position, reach, SIDE as u32)
    }

    /// The middle of a chunk, in units, unless it is off the map.
    pub fn chunk_centre(&self, chunk: [u16; 2]) -> Option<[i32; 2]> {
        let corner = chunk.map(|at| u32::from(at) * SIDE as u32);
        (corner[0] < self.cells[0] && corner[1] < self.cells[1])
            .then(|| self.centre_of(corner.map(|at| (at + SIDE as u32 / 2) as i32)))
    }

    /// Whether a chunk is present.
    pub fn has_chunk(&self, chunk: [u16; 2]) -> bool {
        !self.chunk(chunk.map(usize::from)).is_empty()
    }

    /// Whether all the terrain within `reach` units of `position` is present.
    pub fn has_all_near(&self, position: [i32; 2], reach: i32) -> bool {
        self.chunks_near(position, reach).all(|chunk| self.has_chunk(chunk))
    }

    /// A chunk as it goes on the wire. It is empty if the chunk is missing.
    pub fn encode_chunk<'a>(
        &self,
        chunk: [u16; 2],
        buffer: &'a mut [u8; MAX_PLANES * PLANE_BYTES],
    ) -> &'a [u8] {
        let heights = self.chunk(chunk.map(usize::from)).as_flattened();
        for (pair, height) in buffer.as_chunks_mut().0.iter_mut().zip(heights) {
            *pair = height.to_le_bytes();
        }
        &buffer[..size_of_val(heights)]
    }

    /// Stores what [`encode_chunk`](Self::encode_chunk) made. Says whether it is a chunk of the map.
    pub fn insert_chunk(&mut self, chunk: [u16; 2], bytes: &[u8]) -> bool {
        let (planes, rest) = bytes.as_chunks::<PLANE_BYTES>();
        if !rest.is_empty() || !is_a_stack(planes.len()) || self.chunk_centre(chunk).is_none() {
            return false;
        }
        let decode = |bytes: &[u8; _]| -> Plane {
            std::array::from_fn(|cell| i16::from_le_bytes(bytes.as_chunks().0[cell]))
        };
        let chunk = chunk.map(usize::from);
        let index = self.index(chunk.map(|at| at / CHUNKS)).expect("the chunk is on the map");
        let floors = self.sectors[index].get_or_insert_with(|| Arc::new(Floors::missing()));
        Arc::make_mut(floors).set_chunk(chunk, planes.iter().map(decode).collect());
        true
    }

    /// The first and the last cell that a body covers along one axis.
    #[inline]
    fn span(&self, at: i32) -> [i32; 2] {
        [-RADIUS_UNITS, RADIUS_UNITS - 1].map(|edge| at.wrapping_add(edge) >> self.cell_shift)
    }

    /// The floor of a cell that counts for a body that reaches `highest`, and its ceiling.
    #[inline]
    fn storey(&self, cell: [i32; 2], highest: i32) -> [i16; 2] {
        let (planes, index) = self.planes_at(cell);
        let Some((lowest, above)) = planes.split_first() else { return [Self::BLOCKED; 2] };
        let mut floor = lowest[index];
        for [ceilings, floors] in above.as_chunks().0 {
            let next = floors[index];
            if next == Self::BLOCKED || i32::from(next) * UNITS_PER_FLOOR_STEP > highest {
                return [floor, ceilings[index]];
            }
            floor = next;
        }
        [floor, Self::BLOCKED]
    }

    #[inline]
    fn planes_at(&self, cell: [i32; 2]) -> (&[Plane], usize) {
        let [x, y] = cell.map(|index| index.cast_unsigned() as usize);
        (self.chunk([x / SIDE, y / SIDE]), y % SIDE * SIDE + x % SIDE)
    }

    #[inline]
    fn chunk(&self, chunk: [usize; 2]) -> &[Plane] {
        let floors =
            self.index(chunk.map(|at| at / CHUNKS)).and_then(|at| self.sectors[at].as_ref());
        floors.map_or(&[], |floors| floors.chunk(chunk))
    }

    #[inline]
    fn index(&self, [column, row]: [usize; 2]) -> Option<usize> {
        let [columns, rows] = self.sector_counts.map(|count| count as usize);
        (column < columns && row < rows).then(|| row * columns + column)
    }

    #[inline]
    fn squares_near(
        &self,
        position: [i32; 2],
        reach: i32,
        side_cells: u32,
    ) -> impl Iterator<Item = [u16; 2]> + use<> {
        let shift = u32::from(self.cell_shift) + side_cells.ilog2();
        let [columns, rows] = [0, 1].map(|axis| {
            let first = position[axis].saturating_sub(reach) >> shift;
            let last = position[axis].saturating_add(reach) >> shift;
            first.max(0)..last.min(self.cells[axis].div_ceil(side_cells) as i32 - 1) + 1
        });
        rows.flat_map(move |row| columns.clone().map(move |column| [column as u16, row as u16]))
    }
}
