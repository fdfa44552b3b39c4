//! Moves the cuts of seamless maps, so that all shards are about equally busy.
//!
//! Cuts move only when the imbalance is clear, has lasted, and can be mended. After a move nothing
//! is decided until every shard has been measured with its new region.

use std::collections::BTreeMap;

use throng_core::MapId;

use super::RegionReport;
use crate::layout::{Layout, Load};
use crate::zone::Zones;

/// The busiest shard must be this many times as busy as the mean.
const IMBALANCE: f32 = 1.25;

/// And busier by this share of a core, so that a quiet server leaves its cuts alone.
const LEAST_EXCESS: f32 = 0.02;

/// A move must promise to leave the busiest shard with no more than this part of its load.
const WORTHWHILE: f32 = 0.9;

/// The reports that a decision needs from every shard, and those that a mean remembers.
const REPORTS: [u32; 2] = [2, 8];

/// One shard's load, as one map sees it.
#[derive(Clone, Default)]
struct Measure {
    version: u64,
    reports: u32,
    /// The mean cost of its region of this map.
    region: f32,
    /// The mean cost of all else that it does.
    rest: f32,
    samples: Vec<[i32; 2]>,
}

pub(super) struct Balancer {
    maps: BTreeMap<MapId, Vec<Measure>>,
    /// The reports since the last look.
    unread: usize,
    loads: Vec<Load>,
    shares: Vec<f32>,
}

impl Balancer {
    pub fn new(shards: usize) -> Self {
        Self { maps: BTreeMap::new(), unread: 0, loads: Vec::new(), shares: vec![0.0; shards] }
    }

    pub fn read(&mut self, shard: u8, busy: f32, report: &RegionReport, samples: &[[i32; 2]]) {
        let blank = || vec![Measure::default(); self.shares.len()];
        let measure = &mut self.maps.entry(report.map).or_insert_with(blank)[usize::from(shard)];
        if report.settled != Some(measure.version) {
            measure.reports = 0;
        }
        let Some(version) = report.settled else { return };
        (measure.version, measure.reports) = (version, (measure.reports + 1).min(REPORTS[1]));
        measure.region += (report.busy - measure.region) / measure.reports as f32;
        measure.rest += (busy - report.busy - measure.rest) / measure.reports as f32;
        samples.clone_into(&mut measure.samples);
        self.unread += 1;
    }

    /// Moves one map's cuts at most, because each move changes what the other maps must allow for.
    pub fn balance(&mut self, zones: &mut Zones) {
        if self.unread < self.shares.len() * self.maps.len() {
            return;
        }
        self.unread = 0;
        let moved = self.maps.iter().any(|(&map, measures)| {
            let frontier = zones.frontier_mut(map);
            let plan = plan(frontier.layout(), measures, &mut self.loads, &mut self.shares);
            plan.map(|layout| frontier.adopt(&layout)).is_some()
        });
        if moved {
            self.maps.values_mut().flatten().for_each(|measure| measure.reports = 0);
        }
    }
}

fn plan(
    layout: &Layout,
    measures: &[Measure],
    loads: &mut Vec<Load>,
    shares: &mut [f32],
) -> Option<Layout> {
    let is_known = |it: &Measure| it.version == layout.version() && it.reports >= REPORTS[0];
    let totals = || measures.iter().map(|measure| measure.region + measure.rest);
    let (busiest, mean) =
        (totals().fold(0.0, f32::max), totals().sum::<f32>() / measures.len() as f32);
    if !measures.iter().all(is_known) || busiest < (IMBALANCE * mean).max(mean + LEAST_EXCESS) {
        return None;
    }

    loads.clear();
    for Measure { region, samples, .. } in measures {
        let weight = region / samples.len() as f32;
        loads.extend(samples.iter().map(|&point| Load { point, weight }));
    }
    let level = even_level(measures, mean);
    for (share, measure) in shares.iter_mut().zip(measures) {
        *share = (level - measure.rest).max(0.0);
    }
    let next = layout.rebalanced(loads, shares);
    let promised = shares.iter().zip(measures).map(|(share, measure)| share + measure.rest);
    (promised.fold(0.0, f32::max) <= WORTHWHILE * busiest).then_some(next)
}

/// The load to which the map can fill all shards that have less without it.
fn even_level(measures: &[Measure], mean: f32) -> f32 {
    let movable: f32 = measures.iter().map(|measure| measure.region).sum();
    // Each round leaves out the shards that are above the level already, which lowers it.
    (0..measures.len().ilog2() + 2).fold(mean, |level, _| {
        let below = || measures.iter().map(|measure| measure.rest).filter(|&rest| rest <= level);
        (movable + below().sum::<f32>()) / below().count().max(1) as f32
    })
}
