//! Where a map's sectors come from.

use std::sync::Arc;

use crate::generate;
use crate::marker::Area;
use crate::packed::PackedSector;
use crate::sector::Sector;
use crate::size::Size;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Terrain {
    /// In the order of [`Size::sector_areas`].
    Packed(Arc<[PackedSector]>),
    /// Made afresh each time that it is asked for.
    Generated { seed: u64 },
}

impl Terrain {
    pub fn sector(&self, size: Size, sector: [u32; 2]) -> Vec<i16> {
        match (self, size.sector_area(sector)) {
            (_, None) => Sector::blocked().into_values(),
            (&Self::Generated { seed }, Some(area)) => {
                generate::sector(size, seed, area).into_values()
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
        }
    }
}
