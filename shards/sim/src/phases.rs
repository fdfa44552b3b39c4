//! The course of a run.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use throng_shards::Counter;

use crate::agenda::Happening;
use crate::checkers::{Goal, compare_traces};
use crate::link::MAX_DELAY_US;
use crate::server::Edit;
use crate::simulation::Simulation;
use crate::{Activity, Failure, Report, Scenario, faults};

/// Every shard has run a tick by then, and so knows the time by which tokens expire.
pub(crate) const START_UP_US: u64 = 100_000;

/// Recovery may take this long beyond one timeout, in which the dead are noticed.
const RECOVERY_US: u64 = 8_000_000;

/// With content it may take this much longer, in which the last creature gets home from a fight.
const HOMECOMING_US: u64 = 20_000_000;

const STROLL_US: u64 = 2_500_000;

/// Creatures linger for ten seconds after the last player, and terrain as long after them.
const DEPARTURE_US: u64 = 30_000_000;

const POLL_US: u64 = 250_000;

/// Runs the scenario that `seed` stands for.
pub fn run(seed: u64) -> Result<Report, Failure> {
    run_scenario(Scenario::new(seed))
}

/// Runs `seed` twice, and fails if the traces differ.
pub fn verify(seed: u64) -> Result<Report, Failure> {
    compare_traces(seed, run(seed)?, &run(seed)?)
}

/// Runs a scenario. The command in a failure repeats it only if it is as its seed made it.
pub fn run_scenario(scenario: Scenario) -> Result<Report, Failure> {
    simulate(scenario, Simulation::run)
}

pub(crate) fn simulate<T>(
    scenario: Scenario,
    course: impl FnOnce(&mut Simulation) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let (seed, mut begun) = (scenario.seed, None);
    let outcome =
        catch_unwind(AssertUnwindSafe(|| course(begun.insert(Simulation::new(scenario)))));
    outcome.unwrap_or_else(|panic| {
        let elapsed_us = begun.map_or(0, |simulation| simulation.stage.elapsed_us());
        Err(Failure {
            seed,
            flags: String::new(),
            checker: "panic",
            elapsed_us,
            problem: message(&*panic),
        })
    })
}

pub(crate) fn message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message").into()
}

impl Simulation {
    fn run(&mut self) -> Result<Report, Failure> {
        self.advance(START_UP_US)?;
        self.play_under_faults()?;
        self.come_to_rest()?;
        self.stroll()?;
        self.come_to_rest()?;
        self.leave()?;
        Ok(self.report())
    }

    pub(crate) fn play_under_faults(&mut self) -> Result<(), Failure> {
        let stage = &mut self.stage;
        (self.activities, self.faults) =
            (stage.scenario.activities.clone(), stage.scenario.faults.clone());
        let latecomers = if self.activities.contains(&Activity::JoinLate) { 0.25 } else { 0.0 };
        for player in 0..stage.players.len() {
            stage.players[player].present = stage.random.f32() >= latecomers;
            let due_us = stage.now_us + stage.random.u64(..1_000_000);
            stage.agenda.add(due_us, Happening::Rejoin { player });
        }
        self.advance(self.stage.scenario.play_us)?;

        self.activities.clear();
        self.faults.clear();
        faults::stop(&mut self.stage);
        if let Some(truce) = self.stage.scenario.editions.len().checked_sub(1) {
            self.stage.server.reload(self.stage.now_us, truce);
        }
        // What is still on its way may yet end a connection.
        self.advance(MAX_DELAY_US)
    }

    /// Prediction must be exact again, also for those whom the faults hit.
    fn stroll(&mut self) -> Result<(), Failure> {
        self.activities = vec![Activity::Walk, Activity::Jump, Activity::CrossBorder];
        self.stage.server.set_creatures_resting(false);
        self.advance(STROLL_US)
    }

    pub(crate) fn come_to_rest(&mut self) -> Result<(), Failure> {
        self.activities.clear();
        self.stage.stays.iter_mut().for_each(|stay| stay.gait.stand());
        self.stage.server.set_creatures_resting(true);
        let resume_us = u64::from(self.stage.scenario.settings.resume_s) * 1_000_000;
        let fights_us = if self.stage.scenario.editions.is_empty() { 0 } else { HOMECOMING_US };
        self.demand(Goal::Settled, self.stage.timeout_us() + resume_us + RECOVERY_US + fights_us)
    }

    /// The creatures that are not a map's own go too, so that anything that remains is a leak.
    fn leave(&mut self) -> Result<(), Failure> {
        self.stage.players.iter_mut().for_each(|player| player.present = false);
        self.stage.stays.iter_mut().for_each(|stay| stay.leave());
        self.stage.server.game.module("population").inspect(|it| it.switch(false));
        for id in std::mem::take(&mut self.strays) {
            self.stage.server.edit(id, Edit::Despawn);
        }
        self.demand(Goal::Empty, DEPARTURE_US)
    }

    /// The goal must hold at two polls in a row, so that a passing moment does not count.
    fn demand(&mut self, goal: Goal, within_us: u64) -> Result<(), Failure> {
        let (deadline_us, mut held) = (self.stage.now_us + within_us, false);
        loop {
            self.advance(POLL_US)?;
            match self.checkers.reached(&self.stage, goal) {
                Ok(()) if held => return Ok(()),
                Err(mut failure) if self.stage.now_us >= deadline_us => {
                    failure.problem += &format!(", {} s after {goal}", within_us / 1_000_000);
                    return Err(failure);
                }
                verdict => held = verdict.is_ok(),
            }
        }
    }

    pub(crate) fn report(&self) -> Report {
        let Self { stage, checkers, activity_counts, .. } = self;
        let mut report = Report {
            runs: 1,
            shards: stage.server.shards(),
            virtual_s: stage.elapsed_us() as f64 / 1e6,
            handoffs: stage.server.total(Counter::Handoffs),
            faults: stage.fault_counts.iter().map(|(_, count)| count).sum(),
            fault_counts: stage.fault_counts.clone(),
            activity_counts: activity_counts.clone(),
            ..Report::default()
        };
        stage.server.report(&mut report.coverage);
        checkers.report(&mut report);
        report += self.earlier.clone();
        report
    }
}
