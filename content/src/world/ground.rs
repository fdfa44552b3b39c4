//! Looks up floors, with a bounded number of sectors unpacked.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use crate::limits::{MAX_CHECKED_SECTORS, MAX_FLOORS, SECTOR_CELLS};
use crate::sector::PLANE_CELLS;
use crate::world::key_of;
use crate::{Area, Map};

pub(super) type Cell = [u32; 2];

/// Heights are in 1/32 m.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub height: i32,
    pub ceiling: i32,
}

/// The maps that loaded. Each is named by the key of its id.
pub(super) struct Grounds<'a> {
    maps: FxHashMap<u32, &'a Map>,
    sectors: FxHashMap<(u32, [u32; 2]), Vec<i16>>,
}

impl<'a> Grounds<'a> {
    pub fn new(maps: &'a [Map]) -> Self {
        let maps = maps.iter().map(|map| (key_of(map.name()), map)).collect();
        Self { maps, sectors: FxHashMap::default() }
    }

    pub fn map(&self, map: u32) -> Option<&'a Map> {
        self.maps.get(&map).copied()
    }

    /// Lowest first. A cell off the map has none.
    pub fn floors(&mut self, map: u32, cell: Cell) -> ArrayVec<Floor, MAX_FLOORS> {
        let Some(terrain) = self.map(map).filter(|map| contains(whole(map), cell)) else {
            return ArrayVec::new();
        };
        let (sector, index) = split(cell);
        if self.sectors.len() > MAX_CHECKED_SECTORS && !self.sectors.contains_key(&(map, sector)) {
            self.sectors.clear();
        }
        let values = self.sectors.entry((map, sector)).or_insert_with(|| terrain.sector(sector));
        let plane =
            |plane: usize| values.get(plane * PLANE_CELLS + index).map_or(Map::BLOCKED, |it| *it);
        let floors = (0..MAX_FLOORS).take_while(|floor| plane(2 * floor) != Map::BLOCKED);
        floors
            .map(|floor| Floor {
                height: plane(2 * floor).into(),
                ceiling: plane(2 * floor + 1).into(),
            })
            .collect()
    }

    /// The highest floor up to a height, or else the lowest.
    pub fn floor_at(&mut self, map: u32, cell: Cell, height: Option<i32>) -> Option<usize> {
        let floors = self.floors(map, cell);
        let highest = floors.iter().rposition(|floor| height.is_some_and(|it| floor.height <= it));
        (!floors.is_empty()).then(|| highest.unwrap_or(0))
    }

    /// `area` is on the map.
    pub fn has_floor_in(&mut self, map: u32, area: Area) -> bool {
        parts(area).any(|(sector, part)| {
            self.map(map).is_some_and(|map| map.walkable_in(sector) > 0)
                && cells(part).any(|cell| !self.floors(map, cell).is_empty())
        })
    }

    /// A cell with a floor near one without.
    pub fn open_near(&mut self, map: u32, [x, y]: Cell) -> Option<Cell> {
        const REACH: u32 = 8;
        let side = 2 * REACH + 1;
        let around = Area::new(x.saturating_sub(REACH), y.saturating_sub(REACH), side, side);
        let open = cells(around).filter(|&cell| !self.floors(map, cell).is_empty());
        open.min_by_key(|cell| cell[0].abs_diff(x).pow(2) + cell[1].abs_diff(y).pow(2))
    }
}

pub(super) fn height_of(metres: f32) -> i32 {
    (metres * 32.0).round() as i32
}

pub(super) fn area([x, y]: Cell, [width, height]: [u32; 2]) -> Area {
    Area::new(x, y, width, height)
}

pub(super) fn whole(map: &Map) -> Area {
    Area::new(0, 0, map.width(), map.height())
}

pub(super) fn contains(area: Area, [x, y]: Cell) -> bool {
    (area.x..area.x + area.width).contains(&x) && (area.y..area.y + area.height).contains(&y)
}

pub(super) fn cells(area: Area) -> impl Iterator<Item = Cell> {
    (area.y..area.y + area.height)
        .flat_map(move |y| (area.x..area.x + area.width).map(move |x| [x, y]))
}

/// A cell's sector, and its index in a plane of that.
pub(super) fn split(cell: Cell) -> ([u32; 2], usize) {
    let [x, y] = cell.map(|index| index % SECTOR_CELLS);
    (cell.map(|index| index / SECTOR_CELLS), (y * SECTOR_CELLS + x) as usize)
}

/// The sectors that an area overlaps, each with its part of it.
pub(super) fn parts(area: Area) -> impl Iterator<Item = ([u32; 2], Area)> {
    let spans = |start: u32, length: u32| {
        (start / SECTOR_CELLS..(start + length).div_ceil(SECTOR_CELLS)).map(move |sector| {
            let from = start.max(sector * SECTOR_CELLS);
            (sector, from, (start + length).min((sector + 1) * SECTOR_CELLS) - from)
        })
    };
    spans(area.y, area.height).flat_map(move |(row, y, height)| {
        spans(area.x, area.width)
            .map(move |(column, x, width)| ([column, row], Area::new(x, y, width, height)))
    })
}
