//! Every path is as short as Dijkstra's, and a goal that it cannot reach is refused.

use std::sync::Arc;

use fastrand::Rng;
use throng_movement::Terrain;
use throng_navigation::{Atlas, Chart, NoPath, Pathfinder};

use crate::lands::{Patch, generated, place};
use crate::reference;

/// Returns how many of the goals could be reached.
fn compare(
    atlas: &mut Atlas,
    terrain: &Terrain,
    mut place: impl FnMut() -> [i32; 3],
    seed: u64,
) -> u32 {
    let (from, mut pathfinder, mut reached) = (place(), Pathfinder::default(), 0);
    let lengths = reference::lengths(terrain, from);
    for to in (0..60).map(|_| place()) {
        let cell = [to[0], to[1]].map(|at| at >> terrain.cell_shift());
        let is_shut = terrain.barriers().iter().any(|barrier| barrier.blocks(cell, to[2]));
        let expected = lengths.get(&to).filter(|_| !is_shut);
        let mut budget =
            if expected.is_none() && terrain.barriers().is_empty() { 0 } else { u32::MAX };
        match (pathfinder.length(atlas, terrain, from, to, &mut budget), expected) {
            (Ok(found), Some(expected)) if (found - expected).abs() < 1e-6 => reached += 1,
            (Err(NoPath::Unreachable), None) => {}
            other => panic!("seed {seed}, from {from:?} to {to:?}: {other:?}"),
        }
    }
    reached
}

#[test]
fn on_random_floors_across_seams_while_doors_swing() {
    let mut reached = 0;
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let mut patch = Patch::new(&mut random, 11 + seed as u8 % 4);
        let mut atlas = Atlas::of(&patch.terrain);
        for _ in 0..4 {
            reached += compare(&mut atlas, &patch.terrain, || patch.place(&mut random), seed);
            patch.swing_doors(&mut random);
        }
    }
    assert!((10_000..33_000).contains(&reached), "both outcomes are common: {reached}");
}

#[test]
fn while_sectors_come_and_go() {
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let mut patch = Patch::new(&mut random, 12);
        let whole = patch.terrain.clone();
        let sectors: Vec<_> = whole.sectors_near([0; 2], i32::MAX).collect();
        let charts: Vec<_> = sectors.iter().map(|&at| Arc::new(Chart::new(&whole, at))).collect();
        let (mut atlas, mut loaded) = (Atlas::new(&whole), vec![false; sectors.len()]);
        for round in 0..12 {
            let index = random.usize(..sectors.len());
            loaded[index] = random.u8(..4) > 0;
            atlas.set_sector(sectors[index], loaded[index].then(|| Arc::clone(&charts[index])));
            if round > 6 {
                patch.swing_doors(&mut random);
            }
            let mut terrain = patch.terrain.clone();
            for (&sector, _) in sectors.iter().zip(&loaded).filter(|(_, loaded)| !**loaded) {
                terrain.set_sector(sector, None);
            }
            let is_loaded = |at: &[i32; 3]| terrain.has_all_near([at[0], at[1]], 0);
            let places: Vec<_> =
                (0..100).map(|_| patch.place(&mut random)).filter(is_loaded).collect();
            if !places.is_empty() {
                compare(&mut atlas, &terrain, || *random.choice(&places).unwrap(), seed);
            }
        }
    }
}

#[test]
fn on_the_generated_map() {
    let (terrain, mut random) = (generated(520, 7), Rng::with_seed(7));
    let place = || place(&terrain, &[0..520, 0..520], &mut random);
    assert_eq!(compare(&mut Atlas::of(&terrain), &terrain, place, 7), 60);
}
