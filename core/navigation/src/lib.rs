//! Paths and lines of sight on Throng's terrain, in memory and the same on every machine.
//!
//! ```
//! use throng_movement::Terrain;
//! use throng_navigation::{Atlas, Pathfinder, limits::TICK_BUDGET};
//!
//! let terrain = Terrain::from_planes([8, 8], 12, &[&[0; 64]]).unwrap();
//! let (mut atlas, mut pathfinder) = (Atlas::of(&terrain), Pathfinder::default());
//! let (from, to, mut budget) = ([2048, 2048, 0], [30_000, 9_000, 0], TICK_BUDGET);
//! assert_eq!(pathfinder.find(&mut atlas, &terrain, from, to, &mut budget), Ok(&[to][..]));
//! ```

mod atlas;
mod bits;
mod chart;
mod frontier;
mod jump;
pub mod limits;
mod pathfinder;
mod regions;
mod search;
mod sets;
mod sheet;
mod sight;
mod smooth;
mod spot;
mod steer;
mod sweep;

pub use atlas::Atlas;
pub use chart::Chart;
pub use pathfinder::{NoPath, Pathfinder};
pub use sight::{ray, sees};
pub use steer::{Stride, steer};
pub use sweep::can_walk;
