//! Maps through the public API, in one binary so that it links once.
#![allow(clippy::unwrap_used, missing_docs)]

mod builders;
mod damage;
mod fixture;
mod generated;
mod moving_ai;
mod public_data;
mod sectors;
mod tiled_errors;
mod tiled_heights;
mod tiled_layers;
mod tiled_objects;
