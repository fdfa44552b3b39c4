//! `throng map paths`.

mod scenario;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use serde_json::json;
use throng_codec::quantise::UNITS_PER_METRE;
use throng_content::Map;
use throng_movement::{Floors, Terrain};
use throng_navigation::{Atlas, NoPath, Pathfinder};

use crate::report::{Format, rounded};

pub(crate) fn run(map_file: &Path, scenario_file: &Path, format: Format) -> Result<()> {
    let map = Map::load(map_file)?;
    let cells = [map.width(), map.height()];
    let problems = scenario::load(scenario_file, cells)?;
    let mut terrain =
        Terrain::new(cells, UNITS_PER_METRE.ilog2() as u8).context("the map is too large")?;
    for sector in terrain.sectors_near([0; 2], i32::MAX) {
        let floors = Floors::from_planes(&map.sector(sector.map(u32::from)));
        terrain.set_sector(sector, floors.map(Into::into));
    }
    let (mut atlas, mut pathfinder) = (Atlas::of(&terrain), Pathfinder::default());

    let start = Instant::now();
    let mut lengths = Vec::with_capacity(problems.len());
    for problem in &problems {
        // A scenario gives no heights, and from below every floor the lowest counts.
        let [from, to] =
            problem.ends.map(|cell| terrain.centre_of(cell)).map(|[x, y]| [x, y, i32::MIN]);
        lengths.push(match pathfinder.length(&mut atlas, &terrain, from, to, &mut { u32::MAX }) {
            Ok(length) => Some(rounded(length, 6)),
            Err(NoPath::Unreachable) => None,
            Err(error) => {
                bail!("{}:{}: {error}; choose a nearer goal", scenario_file.display(), problem.line)
            }
        });
    }
    format
        .print(&json!({ "lengths": lengths, "seconds": rounded(start.elapsed().as_secs_f64(), 6) }))
}
