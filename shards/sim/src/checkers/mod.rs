//! What must be true. Each checker has a file of its own, and a line in [`Checkers::default`].

mod actions;
mod bounds;
mod connections;
mod conservation;
mod deaths;
mod forces;
mod health;
mod herds;
mod heroes;
mod impacts;
mod isolation;
mod modules;
mod nonces;
mod objects;
mod outcomes;
mod ownership;
mod prediction;
mod queue;
mod reliable;
mod rewards;
mod saves;
mod seams;
mod service;
mod trace;
mod views;
mod wire;

use std::fmt;

pub(crate) use self::trace::compare_traces;
use crate::observation::Observation;
use crate::stage::Stage;
use crate::{Failure, Report};

/// The error says what is wrong.
type Verdict = Result<(), String>;

/// Returns the formatted problem unless the condition holds.
macro_rules! require {
    ($condition:expr, $($problem:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($problem)+));
        }
    };
}
use require;

trait Checker {
    fn name(&self) -> &'static str;

    /// Whether what it remembers still holds in the next run of the server.
    fn outlasts_a_crash(&self) -> bool {
        false
    }

    /// An error ends the run at once.
    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict;

    /// Whether the world has recovered. It is asked until it has, or a deadline passes.
    fn settled(&self, _stage: &Stage) -> Verdict {
        Ok(())
    }

    /// Whether nothing is left of those who have gone. It is asked in the same way.
    fn empty(&self, _stage: &Stage) -> Verdict {
        Ok(())
    }

    fn report(&self, _report: &mut Report) {}
}

/// A state that the world must reach.
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    Settled,
    Empty,
}

impl fmt::Display for Goal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Settled => "everybody stood still",
            Self::Empty => "everybody left",
        })
    }
}

pub(crate) struct Checkers(Vec<Box<dyn Checker>>);

impl Default for Checkers {
    /// The first to fail is reported, so causes come before their effects.
    fn default() -> Self {
        Self(vec![
            Box::<trace::Trace>::default(),
            Box::<bounds::Bounds>::default(),
            Box::<nonces::Nonces>::default(),
            Box::new(modules::Modules),
            Box::<isolation::Isolation>::default(),
            Box::<ownership::Ownership>::default(),
            Box::<outcomes::Outcomes>::default(),
            Box::<conservation::Conservation>::default(),
            Box::<saves::Saves>::default(),
            Box::<herds::Herds>::default(),
            Box::<service::Service>::default(),
            Box::<queue::Queue>::default(),
            Box::<connections::Connections>::default(),
            Box::<reliable::Reliable>::default(),
            Box::<actions::Actions>::default(),
            Box::<impacts::Impacts>::default(),
            Box::<health::Health>::default(),
            Box::<deaths::Deaths>::default(),
            Box::<rewards::Rewards>::default(),
            Box::<objects::Objects>::default(),
            Box::<heroes::Heroes>::default(),
            Box::<prediction::Prediction>::default(),
            Box::<views::Views>::default(),
            Box::<seams::Seams>::default(),
        ])
    }
}

impl Checkers {
    pub fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Result<(), Failure> {
        self.0.iter_mut().try_for_each(|checker| {
            checker.observe(stage, observation).map_err(|problem| blame(stage, &**checker, problem))
        })
    }

    pub fn reached(&self, stage: &Stage, goal: Goal) -> Result<(), Failure> {
        self.0.iter().try_for_each(|checker| {
            let verdict = match goal {
                Goal::Settled => checker.settled(stage),
                Goal::Empty => checker.empty(stage),
            };
            verdict.map_err(|problem| blame(stage, &**checker, problem))
        })
    }

    /// Replaces the checkers of a server that has crashed, and adds what they counted to `report`.
    pub fn restart(&mut self, report: &mut Report) {
        for (checker, new) in
            self.0.iter_mut().zip(Self::default().0).filter(|(it, _)| !it.outlasts_a_crash())
        {
            std::mem::replace(checker, new).report(report);
        }
    }

    pub fn report(&self, report: &mut Report) {
        self.0.iter().for_each(|checker| checker.report(report));
    }
}

fn blame(stage: &Stage, checker: &dyn Checker, problem: String) -> Failure {
    let (seed, elapsed_us) = (stage.scenario.seed, stage.elapsed_us());
    Failure { seed, flags: String::new(), checker: checker.name(), elapsed_us, problem }
}
