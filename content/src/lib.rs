//! Throng's world files: map import and the generated map.
//!
//! ```
//! let map = throng_content::Map::generate(100, 7)?;
//! assert_eq!(map.walkable(), 9_000);
//! # Ok::<(), throng_content::MapError>(())
//! ```

mod error;
mod generate;
pub mod limits;
mod map;
mod marker;
mod moving_ai;
mod packed;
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
pub use world::{Content, Entry, Ref, Table, key_of, schema};
