//! Throng's world files: their schema, checks and maps, and the starter world.
//!
//! ```
//! let world = throng_content::Content::starter();
//! assert_eq!(world.maps[0].name(), "vale");
//!
//! let map = throng_content::Map::generate(100, 7)?;
//! assert_eq!(map.walkable(), 9_000);
//! # Ok::<(), throng_content::MapError>(())
//! ```

mod error;
mod generate;
mod grid;
pub mod limits;
mod map;
mod marker;
mod moving_ai;
mod origin;
mod packed;
mod paint;
mod planes;
mod sector;
mod size;
mod terrain;
mod text_file;
mod tiled;
mod world;

pub use error::MapError;
pub use map::Map;
pub use marker::{Area, Spawn, Warp};
pub use paint::PAINT_HEADING;
#[doc(hidden)]
pub use world::shape;
pub use world::{
    Addition, Asset, Content, Entry, Problem, Problems, Ref, Review, Shown, Surroundings, Table,
    WorldFormat, key_of, schema,
};
