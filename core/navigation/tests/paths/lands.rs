//! Terrain for the tests: drawn, random and generated.

use std::ops::Range;

use fastrand::Rng;
use throng_content::Map;
use throng_movement::limits::{HEIGHT_UNITS, UNITS_PER_FLOOR_STEP};
use throng_movement::{Barrier, Floors, Terrain};

pub const METRE: i32 = 4096;
const NONE: i16 = Terrain::BLOCKED;

/// `#` is a wall and a digit is a floor of that many quarter metres. `=` is the ground under a
/// bridge whose underside is at 2 m and whose deck is at 2.25 m.
pub fn drawn(rows: &[&str]) -> Terrain {
    let stack = |cell| match cell {
        b'#' => [NONE; 3],
        b'=' => [0, 64, 72],
        digit => [i16::from(digit - b'0') * 8, NONE, NONE],
    };
    let planes = [0, 1, 2]
        .map(|plane| rows.concat().bytes().map(|cell| stack(cell)[plane]).collect::<Vec<_>>());
    let cells = [rows[0].len() as u32, rows.len() as u32];
    Terrain::from_planes(cells, 12, &planes.each_ref().map(Vec::as_slice)).unwrap()
}

/// The middle of a cell of one metre, at a height in quarter metres.
pub fn at(x: i32, y: i32, quarters: i32) -> [i32; 3] {
    [x * METRE + METRE / 2, y * METRE + METRE / 2, quarters * METRE / 4]
}

pub fn generated(side_cells: u32, seed: u64) -> Terrain {
    let map = Map::generate(side_cells, seed).unwrap();
    let mut terrain = Terrain::new([side_cells; 2], 12).unwrap();
    for sector in terrain.sectors_near([0; 2], i32::MAX) {
        let floors = Floors::from_planes(&map.sector(sector.map(u32::from))).unwrap();
        terrain.set_sector(sector, Some(floors.into()));
    }
    terrain
}

/// A patch of walls, ledges, ramps, low roofs and decks, in a map that is otherwise blocked.
pub struct Patch {
    pub terrain: Terrain,
    area: [Range<i32>; 2],
}

impl Patch {
    /// Most lie across a seam, or across the corner of four sectors.
    pub fn new(random: &mut Rng, cell_shift: u8) -> Self {
        let area = [0, 1].map(|_| match random.u8(..8) {
            0 => 0..random.i32(8..70),
            1 => 220..257,
            _ => random.i32(220..255)..random.i32(258..290),
        });
        let [width, height] = area.clone().map(|range| range.end as usize);
        let mut patch = Self { terrain: Terrain::new([1; 2], cell_shift).unwrap(), area };
        let mut stacks = vec![[NONE; 7]; width * height];
        let mut paint = |[columns, rows]: [Range<i32>; 2],
                         brush: &mut dyn FnMut(&mut [i16; 7], [i16; 2])| {
            for (y, x) in rows.clone().flat_map(|y| columns.clone().map(move |x| (y, x))) {
                let offset = [x - columns.start, y - rows.start].map(|by| by as i16);
                brush(&mut stacks[y as usize * width + x as usize], offset);
            }
        };
        let floor = |height| [height, NONE, NONE, NONE, NONE, NONE, NONE];
        paint(patch.area.clone(), &mut |stack, _| *stack = floor(0));
        for _ in 0..random.u32(..40) {
            let (kind, rise, axis) = (random.u8(..8), random.i16(-6..=6) * 4, random.usize(..2));
            let headroom = random.i16(54..70);
            paint(patch.rectangle(random, 14), &mut |stack, offset| {
                let top = stack.iter().position(|&height| height == NONE).unwrap_or(7);
                match kind {
                    0 => *stack = floor(rise),
                    1..=3 => *stack = floor(offset[axis] * rise.abs().min(16)),
                    4 if top % 2 == 1 && top < 7 => stack[top] = stack[top - 1] + headroom,
                    5.. if top % 2 == 1 && top < 7 => {
                        let ceiling = stack[top - 1] + headroom;
                        (stack[top], stack[top + 1]) = (ceiling, (ceiling + 15) / 16 * 16);
                    }
                    _ => {}
                }
            });
        }
        let wall_side = random.i32(1..5);
        for _ in 0..random.i32(..).rem_euclid(300 / wall_side.pow(2)) {
            paint(patch.rectangle(random, wall_side), &mut |stack, _| *stack = [NONE; 7]);
        }
        let planes: [Vec<_>; 7] =
            std::array::from_fn(|plane| stacks.iter().map(|it| it[plane]).collect());
        let planes = planes.each_ref().map(Vec::as_slice);
        patch.terrain =
            Terrain::from_planes([width as u32, height as u32], cell_shift, &planes).unwrap();
        patch
    }

    /// Opens some doors and shuts others.
    pub fn swing_doors(&mut self, random: &mut Rng) {
        let mut barriers = self.terrain.barriers().to_vec();
        barriers.retain(|_| random.bool());
        for _ in 0..random.u32(..5) {
            let area = self.rectangle(random, 6);
            let (at, size) =
                (area.clone().map(|it| it.start as u16), area.map(|it| it.len() as u16));
            let barrier = Barrier::new(at, size, random.i32(-2..6) * METRE / 2);
            barriers.insert(random.usize(..=barriers.len()), barrier);
        }
        self.terrain.set_barriers(barriers.into_iter());
    }

    pub fn place(&self, random: &mut Rng) -> [i32; 3] {
        place(&self.terrain, &self.area, random)
    }

    fn rectangle(&self, random: &mut Rng, max_side: i32) -> [Range<i32>; 2] {
        self.area.clone().map(|range| {
            let start = random.i32(range.clone());
            start..(start + random.i32(1..=max_side)).min(range.end)
        })
    }
}

/// The middle of any floor in `area` that has room for a body.
pub fn place(terrain: &Terrain, area: &[Range<i32>; 2], random: &mut Rng) -> [i32; 3] {
    loop {
        let cell = area.clone().map(|range| random.i32(range));
        if let Some(&[floor, _]) = random.choice(&rooms(terrain, cell)) {
            let [x, y] = terrain.centre_of(cell);
            return [x, y, floor];
        }
    }
}

/// The floors and ceilings of a cell that have room for a body, in units.
pub fn rooms(terrain: &Terrain, cell: [i32; 2]) -> Vec<[i32; 2]> {
    let rooms =
        terrain.floors(cell).map(|room| room.map(|at| i32::from(at) * UNITS_PER_FLOOR_STEP));
    rooms.filter(|[floor, ceiling]| ceiling - floor >= HEIGHT_UNITS).collect()
}
