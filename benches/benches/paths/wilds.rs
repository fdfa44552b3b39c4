//! What a game asks for, on the generated map with its hills, bridges and caves.

use std::hint::black_box;
use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use throng_codec::quantise::UNITS_PER_METRE;
use throng_content::Map;
use throng_movement::Terrain;
use throng_movement::limits::UNITS_PER_FLOOR_STEP;
use throng_navigation::limits::TICK_BUDGET;
use throng_navigation::{Atlas, Chart, Pathfinder, can_walk, sees};

use crate::{terrain_of, timed_us};

const SIDE_CELLS: i32 = 1024;
const QUERIES: usize = 2_000;

pub fn report() -> Result<()> {
    let terrain = terrain_of(&Map::generate(SIDE_CELLS as u32, 1)?)?;
    let (mut atlas, mut pathfinder) = (Atlas::of(&terrain), Pathfinder::default());
    println!(
        "| On the generated map | µs | Units of work | A tick's budget, µs |\n|---|---|---|---|"
    );
    for distance_m in [10, 30, 100, 300] {
        let (pairs, mut work) = (pairs(&terrain, distance_m), 0.0);
        let mut find = || {
            let mut budget = u32::MAX;
            for &[from, to] in &pairs {
                assert!(
                    black_box(pathfinder.find(&mut atlas, &terrain, from, to, &mut budget)).is_ok()
                );
            }
            work = f64::from(u32::MAX - budget) / QUERIES as f64;
        };
        let [us] = timed_us(QUERIES, [&mut find]);
        let tick_us = us / work * f64::from(TICK_BUDGET);
        println!("| `find`, {distance_m} m | {us:.1} | {work:.0} | {tick_us:.0} |");
    }

    let (pairs, chart) = (pairs(&terrain, 30), Arc::new(Chart::new(&terrain, [1, 1])));
    let eyes = |[x, y, z]: [i32; 3]| [x, y, z + 3 * UNITS_PER_METRE / 2];
    let mut look =
        || pairs.iter().for_each(|&[from, to]| _ = black_box(sees(&terrain, eyes(from), eyes(to))));
    let mut walk =
        || pairs.iter().for_each(|&[from, to]| _ = black_box(can_walk(&terrain, from, to)));
    let mut load = || (0..QUERIES).for_each(|_| atlas.set_sector([1, 1], Some(Arc::clone(&chart))));
    let [look, walk, load] = timed_us(QUERIES, [&mut look, &mut walk, &mut load]);
    let [chart] = timed_us(1, [&mut || _ = black_box(Chart::new(&terrain, [1, 1]))]);
    println!("| `sees`, 30 m | {look:.2} | | |\n| `can_walk`, 30 m | {walk:.2} | | |");
    println!("| `Atlas::set_sector` | {load:.1} | | |\n| `Chart::new` | {chart:.0} | | |");
    Ok(())
}

/// Places on any floor that are `distance_m` apart as the crow flies.
fn pairs(terrain: &Terrain, distance_m: i32) -> Vec<[[i32; 3]; 2]> {
    let mut random = Rng::with_seed(1);
    let mut pair = || {
        let from = [0; 2].map(|_| random.i32(0..SIDE_CELLS));
        let (south, east) = (random.f32() * std::f32::consts::TAU).sin_cos();
        let [east, south] = [east, south].map(|part| (part * distance_m as f32).round() as i32);
        let [from, to] = [from, [from[0] + east, from[1] + south]].map(|cell| {
            let [floor, _] = random.choice(terrain.floors(cell).collect::<Vec<_>>())?;
            let [x, y] = terrain.centre_of(cell);
            Some([x, y, i32::from(floor) * UNITS_PER_FLOOR_STEP])
        });
        Some([from?, to?])
    };
    std::iter::repeat_with(&mut pair).flatten().take(QUERIES).collect()
}
