//! Paths: on the Moving AI scenarios against the `pathfinding` crate, and on the generated map.

mod peer;
mod scenarios;
mod wilds;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use throng_content::Map;
use throng_movement::{Floors, Terrain};

const ROUNDS: usize = 5;

fn main() -> Result<()> {
    wilds::report()?;
    match std::env::var_os("THRONG_TEST_DATA") {
        // Cargo runs a benchmark in its crate's folder, and people name paths from the root.
        Some(data) => scenarios::report(&Path::new("..").join(data).join("movingai")),
        None => {
            println!(
                "\nskipped the Moving AI scenarios: set THRONG_TEST_DATA to the folder that holds movingai/"
            );
            Ok(())
        }
    }
}

fn terrain_of(map: &Map) -> Result<Terrain> {
    let mut terrain =
        Terrain::new([map.width(), map.height()], 12).context("the map is too large")?;
    for sector in terrain.sectors_near([0; 2], i32::MAX) {
        let floors = Floors::from_planes(&map.sector(sector.map(u32::from)));
        terrain.set_sector(sector, floors.map(Into::into));
    }
    Ok(terrain)
}

/// The microseconds for each of `count` things that a piece of work does. The pieces take turns and
/// each keeps its best round, so that a machine whose speed drifts favours none.
fn timed_us<const N: usize>(count: usize, mut pieces: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..ROUNDS {
        for (best, piece) in best.iter_mut().zip(&mut pieces) {
            let start = Instant::now();
            piece();
            *best = best.min(start.elapsed().as_secs_f64() * 1e6 / count as f64);
        }
    }
    best
}
