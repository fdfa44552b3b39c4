//! The map that a player is on.

use throng_codec::DecodeError;
use throng_codec::messages::Welcome;
use throng_movement::Terrain;

/// The map that a player is on.
#[derive(Debug)]
#[non_exhaustive]
pub struct Map {
    /// Its name.
    pub name: String,
    /// Which instance of it. Zero is the one that everybody shares.
    pub copy: u64,
    /// As much of its terrain as has been fetched.
    pub terrain: Terrain,
    pub(crate) number: u16,
}

impl Map {
    pub(crate) fn new(welcome: &Welcome<'_>) -> Result<Self, DecodeError> {
        let terrain =
            Terrain::new(welcome.map_cells, welcome.cell_shift).ok_or(DecodeError::OutOfRange)?;
        Ok(Self {
            name: welcome.map.into(),
            copy: welcome.copy,
            terrain,
            number: welcome.map_number,
        })
    }
}
