//! The movement step that Throng's server and clients share.
//!
//! [`step`] uses integers and exactly rounded `f32` operations only, so it gives the same bits on
//! every CPU, and in JavaScript with `Math.fround`. The server runs a SIMD form of it.

mod barrier;
mod blink;
mod floors;
pub mod limits;
mod step;
mod terrain;
mod vertical;
mod walk;

pub use barrier::Barrier;
pub use blink::blink;
pub use floors::{Floors, PLANE_BYTES};
pub use step::{physics, step};
pub use terrain::{Gap, Terrain};
pub use vertical::float_line;
