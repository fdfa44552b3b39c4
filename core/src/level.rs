//! A map as the game uses it: terrain, the places to start at, and the creatures that live there.

use std::collections::BTreeMap;

use fastrand::Rng;
use throng_codec::quantise::units;
use throng_content::Map;
use throng_movement::Terrain;
use throng_movement::limits::CELL_SHIFTS;

use crate::limits::MAX_KINDS;
use crate::{GameError, Kind, Tuning};

const _: () = assert!(Map::BLOCKED == Terrain::BLOCKED);

/// Random cells to try before settling for a known one.
const TRIES: usize = 64;

/// How far from a blocked place to look for a free one.
const NEARBY_CELLS: i32 = 8;

/// Where a creature starts, and the area that it keeps to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placement {
    /// What it is.
    pub kind: Kind,
    /// Where it starts, in units.
    pub position: [i32; 2],
    /// The north-west and the south-east corner of its area, in units.
    pub area: [[i32; 2]; 2],
}

/// A rectangle of cells, with one that is walkable.
#[derive(Clone, Copy, Debug)]
struct Patch {
    min: [i32; 2],
    max: [i32; 2],
    walkable: [i32; 2],
}

impl Patch {
    fn new(terrain: &Terrain, min: [u32; 2], size: [u32; 2]) -> Option<Self> {
        let (min, max) =
            (min.map(u32::cast_signed), [0, 1].map(|axis| (min[axis] + size[axis]) as i32));
        let mut cells = (min[1]..max[1]).flat_map(|y| (min[0]..max[0]).map(move |x| [x, y]));
        Some(Self {
            min,
            max,
            walkable: cells.find(|&cell| terrain.floor(cell) != Terrain::BLOCKED)?,
        })
    }

    fn random_place(&self, terrain: &Terrain, random: &mut Rng) -> [i32; 2] {
        let mut cells =
            (0..TRIES).map(|_| [0, 1].map(|axis| random.i32(self.min[axis]..self.max[axis])));
        terrain.centre_of(
            cells.find(|&cell| terrain.floor(cell) != Terrain::BLOCKED).unwrap_or(self.walkable),
        )
    }
}

/// A map as the game uses it.
#[derive(Debug)]
pub struct Level {
    name: String,
    terrain: Terrain,
    whole: Patch,
    kinds: Vec<String>,
    spawns: Vec<(Kind, Patch, u32)>,
}

impl Level {
    pub(crate) fn new(map: &Map, tuning: &Tuning) -> Result<Self, GameError> {
        let cells = [map.width(), map.height()];
        let terrain = CELL_SHIFTS
            .into_iter()
            .find(|shift| 1 << shift == units(tuning.cell_m))
            .and_then(|shift| Terrain::from_floors(cells, shift, map.floors()))
            .ok_or(GameError::CellSize(tuning.cell_m))?;
        let whole = Patch::new(&terrain, [0, 0], cells).ok_or(GameError::NothingWalkable)?;

        let mut kinds = vec!["player".to_owned()];
        let mut numbers = BTreeMap::new();
        let mut spawns = Vec::new();
        for spawn in map.spawns() {
            let number = *numbers.entry(&spawn.creature).or_insert_with(|| {
                kinds.push(spawn.creature.clone());
                kinds.len() - 1
            });
            if number > MAX_KINDS {
                return Err(GameError::TooManyKinds);
            }
            let area = &spawn.area;
            // A spawn that lies wholly inside walls places nothing.
            let patch = Patch::new(&terrain, [area.x, area.y], [area.width, area.height]);
            spawns.extend(patch.map(|patch| (Kind(number as u16), patch, spawn.count)));
        }
        if let Some(total) = tuning.creatures {
            if kinds.len() == 1 {
                kinds.push("creature".to_owned());
            }
            let count = kinds.len() as u32 - 1;
            spawns = (0..count)
                .map(|index| (Kind(index as u16 + 1), whole, (total + index) / count))
                .collect();
        }
        Ok(Self { name: map.name().into(), terrain, whole, kinds, spawns })
    }

    /// The map's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The collision grid.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// What entities of `kind` are called.
    pub fn name_of(&self, kind: Kind) -> &str {
        self.kinds.get(usize::from(kind.0)).map_or("", String::as_str)
    }

    /// The creatures that the level starts with.
    pub fn creatures(&self, seed: u64) -> impl Iterator<Item = Placement> {
        let mut random = Rng::with_seed(seed);
        let each =
            self.spawns.iter().flat_map(|spawn| std::iter::repeat_n(spawn, spawn.2 as usize));
        each.map(move |&(kind, patch, _)| Placement {
            kind,
            position: patch.random_place(&self.terrain, &mut random),
            area: [patch.min, patch.max]
                .map(|corner| corner.map(|cell| cell << self.terrain.cell_shift())),
        })
    }

    /// A place where a body can stand: `wanted` if it can, else one nearby, else any.
    pub(crate) fn standing_place(&self, wanted: Option<[i32; 2]>, random: &mut Rng) -> [i32; 2] {
        let nearby = |[x, y]: [i32; 2]| {
            if self.terrain.ground(x, y) != Terrain::WALL {
                return Some([x, y]);
            }
            let [column, row] = [x, y].map(|at| at >> self.terrain.cell_shift());
            let offsets = || -NEARBY_CELLS..=NEARBY_CELLS;
            let around = offsets().flat_map(|south| offsets().map(move |east| [east, south]));
            let free = around.filter(|[east, south]| {
                self.terrain.floor([column + east, row + south]) != Terrain::BLOCKED
            });
            let [east, south] = free.min_by_key(|[east, south]| east * east + south * south)?;
            Some(self.terrain.centre_of([column + east, row + south]))
        };
        wanted.and_then(nearby).unwrap_or_else(|| self.whole.random_place(&self.terrain, random))
    }
}
