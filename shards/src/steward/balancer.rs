//! Moves the cuts of seamless maps, so that all shards are about equally busy.
//!
//! Cuts move only when the imbalance is clear, has lasted, and can be mended. After a move nothing
//! is decided until every shard has been measured with its new region.

use std::collections::BTreeMap;

use arrayvec::ArrayVec;
use throng_core::{Ids, MapId};

use super::RegionReport;
use crate::layout::{Layout, Load};
use crate::zone::Zones;

/// Some shard must be this many times as busy as the best cuts could make it.
const IMBALANCE: f32 = 1.25;

/// Or have less than this part of what they would give it.
const UNDERUSE: f32 = 0.6;

/// And differ by this share of a core, so that a quiet server leaves its cuts alone.
const LEAST_EXCESS: f32 = 0.02;

/// A move must promise to leave no more than this part of the cost that is on the wrong shard.
const WORTHWHILE: f32 = 0.6;

/// After a plan that is not, the map is left alone for this many rounds of reports.
const PAUSE_ROUNDS: u32 = 12;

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

/// Numbers for each shard, without allocating.
type EachShard = ArrayVec<f32, { Ids::MAX_SHARDS }>;

struct Map {
    measures: Vec<Measure>,
    pause_rounds: u32,
}

pub(super) struct Balancer {
    shards: usize,
    maps: BTreeMap<MapId, Map>,
    /// The reports since the last round.
    unread: usize,
    loads: Vec<Load>,
}

impl Balancer {
    pub fn new(shards: usize) -> Self {
        Self { shards, maps: BTreeMap::new(), unread: 0, loads: Vec::new() }
    }

    pub fn read(&mut self, shard: u8, busy: f32, report: &RegionReport, samples: &[[i32; 2]]) {
        let blank = || Map { measures: vec![Measure::default(); self.shards], pause_rounds: 0 };
        let measure =
            &mut self.maps.entry(report.map).or_insert_with(blank).measures[usize::from(shard)];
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

    /// Plans for one map at most. That bounds the tick, and each move changes what the other maps
    /// must allow for.
    pub fn balance(&mut self, zones: &mut Zones) {
        if self.unread < self.shards * self.maps.len() {
            return;
        }
        self.unread = 0;
        self.maps
            .values_mut()
            .for_each(|map| map.pause_rounds = map.pause_rounds.saturating_sub(1));
        let mut maps = self.maps.iter_mut().filter(|(_, map)| map.pause_rounds == 0);
        let Some((id, map, shares)) = maps.find_map(|(&id, map)| {
            let shares = fair_shares(&map.measures, zones.frontier_mut(id).layout().version())?;
            Some((id, map, shares))
        }) else {
            return;
        };
        let frontier = zones.frontier_mut(id);
        match plan(frontier.layout(), &map.measures, &shares, &mut self.loads) {
            Some(layout) => {
                frontier.adopt(&layout);
                let measures = self.maps.values_mut().flat_map(|map| &mut map.measures);
                measures.for_each(|measure| measure.reports = 0);
            }
            None => map.pause_rounds = PAUSE_ROUNDS,
        }
    }
}

/// What each shard should have of the map's cost, if all have been measured and one is clearly off.
fn fair_shares(measures: &[Measure], version: u64) -> Option<EachShard> {
    let level = even_level(measures);
    let is_known = |measure: &Measure| measure.version == version && measure.reports >= REPORTS[0];
    let is_off = |measure: &Measure| {
        let (cost, best) = (measure.region + measure.rest, level.max(measure.rest));
        (cost - best).abs() > LEAST_EXCESS && !(UNDERUSE * best..=IMBALANCE * best).contains(&cost)
    };
    (measures.iter().all(is_known) && measures.iter().any(is_off))
        .then(|| measures.iter().map(|measure| (level - measure.rest).max(0.0)).collect())
}

fn plan(
    layout: &Layout,
    measures: &[Measure],
    shares: &[f32],
    loads: &mut Vec<Load>,
) -> Option<Layout> {
    loads.clear();
    for Measure { region, samples, .. } in measures {
        let weight = region / samples.len() as f32;
        loads.extend(samples.iter().map(|&point| Load { point, weight }));
    }
    let next = layout.rebalanced(loads, shares);

    let now: EachShard = measures.iter().map(|measure| measure.region).collect();
    let mut promised: EachShard = measures.iter().map(|_| 0.0).collect();
    loads.iter().for_each(|load| promised[usize::from(next.owner(load.point))] += load.weight);
    let excess = |costs: &[f32]| {
        costs.iter().zip(shares).map(|(cost, share)| (cost - share).max(0.0)).sum::<f32>()
    };
    (excess(&promised) <= WORTHWHILE * excess(&now)).then_some(next)
}

/// The load to which the map can fill all shards that have less without it.
fn even_level(measures: &[Measure]) -> f32 {
    let movable: f32 = measures.iter().map(|measure| measure.region).sum();
    // Each round leaves out the shards that are above the level already, which lowers it.
    (0..measures.len().ilog2() + 3).fold(f32::INFINITY, |level, _| {
        let below = || measures.iter().map(|measure| measure.rest).filter(|&rest| rest <= level);
        (movable + below().sum::<f32>()) / below().count().max(1) as f32
    })
}
