//! Where one can walk on a map, with every door open.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::ground::{Cell, Floor, Grounds, cells, contains, parts, split, whole};
use crate::Area;
use crate::limits::MAX_CHECKED_SECTORS;
use crate::sector::PLANE_CELLS;

/// What a body steps up, in 1/32 m.
const STEP: i32 = 16;
const BODY: i32 = crate::limits::BODY_STEPS as i32;
const DRAUGHT: i32 = crate::limits::DRAUGHT_STEPS as i32;

pub(super) struct Flood {
    map: u32,
    water: Option<i32>,
    /// By sector, a bit for each floor of each cell that has been come to.
    reached: FxHashMap<[u32; 2], Box<[u8]>>,
    /// All of the map counts as reached: it is known to be, or is too large to find out.
    everywhere: bool,
    /// It stays within this, and takes only steps that can be taken back.
    round_trip: Option<Area>,
}

impl Flood {
    pub fn new(map: u32, water: Option<i32>) -> Self {
        Self { map, water, reached: FxHashMap::default(), everywhere: false, round_trip: None }
    }

    pub fn for_round_trips(self, within: Area) -> Self {
        Self { round_trip: Some(within), ..self }
    }

    pub fn cover(&mut self) {
        self.everywhere = true;
    }

    /// Walks from a floor to all that is new, and counts the floors.
    pub fn spread(&mut self, grounds: &mut Grounds, cell: Cell, floor: usize) -> usize {
        let mut count = 0;
        let mut open = VecDeque::from_iter(self.mark(cell, floor).then_some((cell, floor)));
        while let Some(([x, y], floor)) = open.pop_front().filter(|_| !self.everywhere) {
            count += 1;
            let here = grounds.floors(self.map, [x, y])[floor];
            let top = self.highest_step(here);
            for next in [[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]] {
                for (floor, there) in grounds.floors(self.map, next).into_iter().enumerate() {
                    let room = here.ceiling.min(there.ceiling) - here.height.max(there.height);
                    let is_kept_to = self.round_trip.is_none_or(|area| {
                        contains(area, next) && here.height <= self.highest_step(there)
                    });
                    if there.height <= top && room >= BODY && is_kept_to && self.mark(next, floor) {
                        open.push_back((next, floor));
                    }
                }
            }
        }
        count
    }

    /// For those who arrive anywhere. Few of them land in a sealed room, so that does not count.
    pub fn spread_from_largest_part(&mut self, grounds: &mut Grounds) {
        let Some(map) = grounds.map(self.map).filter(|_| !self.everywhere) else { return };
        let mut trial = Self::new(self.map, self.water);
        let (mut largest, mut left) = ((0, None), map.walkable());
        let with_floors = parts(whole(map)).filter(|&(sector, _)| map.walkable_in(sector) > 0);
        for cell in with_floors.flat_map(|(_, part)| cells(part)) {
            if grounds.floors(self.map, cell).is_empty() {
                continue;
            }
            let count = trial.spread(grounds, cell, 0);
            if trial.everywhere {
                return self.cover();
            }
            (largest, left) = (largest.max((count, Some(cell))), left.saturating_sub(count));
            if largest.0 >= left {
                break;
            }
        }
        if let (_, Some(cell)) = largest {
            self.spread(grounds, cell, 0);
        }
    }

    /// Whether a floor in the area has been come to, among those that `counts`.
    pub fn touches(&self, area: Area, mut counts: impl FnMut(Cell, usize) -> bool) -> bool {
        self.everywhere
            || parts(area).any(|(sector, part)| {
                let Some(reached) = self.reached.get(&sector) else { return false };
                cells(part).any(|cell| {
                    let floors = reached[split(cell).1];
                    (0..8).any(|floor| floors >> floor & 1 == 1 && counts(cell, floor))
                })
            })
    }

    /// A swimmer rises to the surface, and climbs out from there.
    fn highest_step(&self, from: Floor) -> i32 {
        let afloat = self.water.map(|water| (water - DRAUGHT).min(from.ceiling - BODY));
        from.height.max(afloat.unwrap_or(from.height)) + STEP
    }

    /// Whether the floor is new.
    fn mark(&mut self, cell: Cell, floor: usize) -> bool {
        let (sector, index) = split(cell);
        self.everywhere |= self.reached.len() > MAX_CHECKED_SECTORS;
        if self.everywhere {
            return false;
        }
        let floors =
            &mut self.reached.entry(sector).or_insert_with(|| vec![0; PLANE_CELLS].into())[index];
        std::mem::replace(floors, *floors | 1 << floor) >> floor & 1 == 0
    }
}
