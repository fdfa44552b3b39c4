//! Rectangles of cells.

use throng_content::Area;
use throng_movement::limits::SECTOR_CELLS;

const SIDE: i32 = SECTOR_CELLS as i32;

/// It includes `min` and excludes `max`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cells {
    pub min: [i32; 2],
    pub max: [i32; 2],
}

impl Cells {
    pub fn of(area: &Area) -> Self {
        let max = [area.x + area.width, area.y + area.height].map(u32::cast_signed);
        Self { min: [area.x, area.y].map(u32::cast_signed), max }
    }

    pub fn sized(at: [u32; 2], size: [u32; 2]) -> Self {
        Self::of(&Area::new(at[0], at[1], size[0], size[1]))
    }

    /// Whether going `from` one cell `to` another leads into it.
    pub fn is_entered(&self, from: [i32; 2], to: [i32; 2]) -> bool {
        self.contains(to) && !self.contains(from)
    }

    pub fn middle(&self) -> [i32; 2] {
        [0, 1].map(|axis| self.min[axis].midpoint(self.max[axis] - 1))
    }

    pub fn contains(&self, cell: [i32; 2]) -> bool {
        (0..2).all(|axis| (self.min[axis]..self.max[axis]).contains(&cell[axis]))
    }

    pub fn count(&self) -> u64 {
        (0..2).map(|axis| (self.max[axis] - self.min[axis]).max(0) as u64).product()
    }

    /// The part that lies in `sector`, which may be empty.
    pub fn within(&self, sector: [u16; 2]) -> Self {
        let corner = sector.map(|at| i32::from(at) * SIDE);
        Self {
            min: [0, 1].map(|axis| self.min[axis].max(corner[axis])),
            max: [0, 1].map(|axis| self.max[axis].min(corner[axis] + SIDE)),
        }
    }

    /// The sectors that it touches, row by row.
    pub fn sectors(&self) -> impl Iterator<Item = [u16; 2]> + use<> {
        let sectors =
            Self { min: self.min.map(|at| at / SIDE), max: self.max.map(|at| (at - 1) / SIDE + 1) };
        sectors.iter().map(|sector| sector.map(|at| at as u16))
    }

    /// Row by row.
    pub fn iter(self) -> impl Iterator<Item = [i32; 2]> {
        let Self { min, max } = self;
        (min[1]..max[1]).flat_map(move |y| (min[0]..max[0]).map(move |x| [x, y]))
    }
}
