//! Where a map's sectors come from.

use std::sync::Arc;

use crate::generate;
use crate::limits::SECTOR_CELLS;
use crate::map::Map;
use crate::marker::Area;
use crate::packed::PackedSector;
use crate::paint::{self, Stroke};
use crate::sector::{PLANE_CELLS, Sector};
use crate::size::Size;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Terrain {
    /// In the order of [`Size::sector_areas`].
    Packed(Arc<[PackedSector]>),
    /// Made afresh each time that it is asked for.
    Generated { seed: u64 },
    /// Another under strokes, which are in the order of their rows.
    Painted(Arc<(Terrain, Vec<Stroke>)>),
}

impl Terrain {
    pub fn sector(&self, size: Size, sector: [u32; 2]) -> Vec<i16> {
        match (self, size.sector_area(sector)) {
            (_, None) => Sector::blocked().into_values(),
            (&Self::Generated { seed }, Some(area)) => {
                generate::sector(size, seed, area).into_values()
            }
            (Self::Painted(painted), Some(area)) => {
                let mut values = painted.0.sector(size, sector);
                paint::apply(strokes_in(&painted.1, area), &mut values, area);
                values
            }
            (Self::Packed(sectors), Some(area)) => {
                sectors[size.sector_index(area.x, area.y)].unpack(area)
            }
        }
    }

    /// `area` is the part of one sector that lies on the map.
    pub fn walkable_in(&self, size: Size, area: Area) -> u32 {
        match self {
            Self::Packed(sectors) => sectors[size.sector_index(area.x, area.y)].walkable(),
            Self::Generated { .. } => generate::walkable_in(size, area),
            Self::Painted(it) if strokes_in(&it.1, area).next().is_none() => {
                it.0.walkable_in(size, area)
            }
            Self::Painted(_) => {
                let values = self.sector(size, [area.x, area.y].map(|it| it / SECTOR_CELLS));
                values[..PLANE_CELLS].iter().filter(|&&floor| floor != Map::BLOCKED).count() as u32
            }
        }
    }
}

fn strokes_in(strokes: &[Stroke], area: Area) -> impl Iterator<Item = &Stroke> {
    let [first, end] =
        [area.y, area.y + area.height].map(|row| strokes.partition_point(|it| it.row < row));
    strokes[first..end]
        .iter()
        .filter(move |it| it.column < area.x + area.width && area.x < it.column + it.cells)
}
