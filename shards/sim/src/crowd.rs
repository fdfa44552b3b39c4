//! A crowd that walks to one spot, which the borders must divide among eight shards.

use throng_codec::quantise::{metres, units};
use throng_content::Map;
use throng_core::Tuning;
use throng_shards::{Counter, Settings};

use crate::phases::{START_UP_US, simulate};
use crate::simulation::Simulation;
use crate::{Failure, Report, Scenario};

const SHARDS: usize = 8;
const SIDE_M: u32 = 160;

/// It lies inside one of the first regions.
const SPOT_M: [f32; 2] = [25.0, 25.0];

/// Enough for the walk from the far corner.
const WALK_US: u64 = 42_000_000;

/// For so long after it the cuts must stay still.
const WATCH_US: u64 = 10_000_000;

const MAX_IMBALANCE: f64 = 1.5;

/// How a crowd ended up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Crowd {
    /// The whole run.
    pub report: Report,
    /// Each shard's players.
    pub players: Vec<u64>,
    /// The share of its time that each shard was busy while the crowd stood, by the cost model.
    pub busy: Vec<f64>,
    /// The largest of those over their mean.
    pub imbalance: f64,
    /// How far the farthest player stands from the spot.
    pub radius_m: f32,
}

/// Has `players` walk from all over a field to one spot. It fails unless each shard has some of them, the busiest
/// has at most one and a half times the mean cost and the cuts stay still, or if a checker fails.
pub fn run_crowd(seed: u64, players: usize) -> Result<Crowd, Failure> {
    let field = vec![0; (SIDE_M * SIDE_M) as usize];
    let mut scenario = Scenario::new(seed);
    scenario.maps = vec![Map::from_floors("field", SIDE_M, SIDE_M, field).expect("it is whole")];
    (scenario.tuning, scenario.settings) = (Tuning::default(), Settings::default());
    (scenario.tuning.seed, scenario.settings.shards) = (seed, SHARDS);
    (scenario.players, scenario.gathering) = (players, Some(SPOT_M.map(units)));
    (scenario.faults, scenario.activities, scenario.play_us) = (Vec::new(), Vec::new(), WALK_US);
    (scenario.characters, scenario.editions) = (0, Vec::new());
    (scenario.socket_datagrams, scenario.slice_datagrams) = (8192, 64);
    // A small crowd is taken for as costly as one of 2,000.
    (scenario.cost_factor, scenario.charge_factor) = (1.0, (2000.0 / players as f64).max(1.0));
    simulate(scenario, Simulation::gather)
        .map_err(|failure| Failure { flags: format!(" --crowd {players}"), ..failure })
}

impl Simulation {
    fn gather(&mut self) -> Result<Crowd, Failure> {
        self.advance(START_UP_US)?;
        self.play_under_faults()?;
        let [moves, costs_before] = [Counter::BorderMoves, Counter::CostUs].map(|it| self.each(it));
        self.advance(WATCH_US)?;
        let costs = self.each(Counter::CostUs).into_iter().zip(costs_before);
        let charged_us = WATCH_US as f64 * self.stage.scenario.charge_factor;
        let busy: Vec<_> =
            costs.map(|(after, before)| (after - before) as f64 / charged_us).collect();
        let imbalance =
            busy.iter().copied().fold(0.0, f64::max) * SHARDS as f64 / busy.iter().sum::<f64>();
        if self.each(Counter::BorderMoves) != moves {
            return Err(self.imbalanced("the cuts moved under a crowd that stood still".into()));
        } else if self.each(Counter::Players).contains(&0) {
            return Err(self.imbalanced("a shard has none of the crowd".into()));
        } else if imbalance > MAX_IMBALANCE {
            return Err(
                self.imbalanced(format!("the busiest shard has {imbalance:.2} times the mean"))
            );
        }
        self.come_to_rest()?;

        let sightings = self.stage.server.workers.iter().flat_map(|worker| worker.sightings());
        let offsets =
            sightings.map(|it| [0, 1].map(|axis| metres(it.body.position[axis]) - SPOT_M[axis]));
        let radius_m = offsets.map(|[east, south]| east.hypot(south)).fold(0.0, f32::max);
        Ok(Crowd {
            report: self.report(),
            players: self.each(Counter::Players),
            busy,
            imbalance,
            radius_m,
        })
    }

    fn each(&self, counter: Counter) -> Vec<u64> {
        self.stage.server.workers.iter().map(|worker| worker.monitor.get(counter)).collect()
    }

    fn imbalanced(&self, problem: String) -> Failure {
        let (seed, elapsed_us) = (self.stage.scenario.seed, self.stage.elapsed_us());
        Failure { seed, flags: String::new(), checker: "balance", elapsed_us, problem }
    }
}
