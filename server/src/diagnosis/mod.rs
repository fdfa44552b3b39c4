//! Says what is wrong with the server. It is a function of the samples and nothing else, so it
//! cannot tell a fault that was injected from one that has happened.

mod cluster;
mod engine;
mod forecast;
mod game;
pub(crate) mod limits;
mod resources;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub(crate) use self::cluster::is_of_cluster;
pub(crate) use self::forecast::Forecast;
use crate::report::rounded;
use crate::telemetry::history::History;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Level {
    #[default]
    Healthy,
    Degraded,
    Critical,
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["healthy", "degraded", "critical"][*self as usize])
    }
}

/// A figure against its threshold. One that is not healthy is an alert.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Check {
    /// Also that of its runbook.
    pub name: String,
    pub level: Level,
    pub value: f64,
    pub threshold: f64,
    /// What the two measure.
    pub unit: String,
    /// Empty while it is healthy.
    pub evidence: String,
}

impl Check {
    /// It is at `level` from the threshold on.
    fn new(
        (name, level): (&str, Level),
        [value, threshold]: [f64; 2],
        unit: &str,
        evidence: impl FnOnce() -> String,
    ) -> Self {
        let (level, evidence) =
            if value >= threshold { (level, evidence()) } else { Default::default() };
        let [value, threshold] = [value, threshold].map(|it| rounded(it, 2) + 0.0);
        Self { name: name.into(), level, value, threshold, unit: unit.into(), evidence }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub(crate) struct Diagnosis {
    /// The worst of the checks.
    pub health: Level,
    /// Worst first. There are none before the first sample, or while telemetry is off.
    pub checks: Vec<Check>,
    pub forecasts: Vec<Forecast>,
}

impl Diagnosis {
    pub fn alerts(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|it| it.level > Level::Healthy)
    }
}

pub(crate) fn diagnose(history: &History) -> Diagnosis {
    let Some(latest) = history.latest() else { return Diagnosis::default() };
    let forecasts = forecast::all(history);
    let mut checks = engine::checks(history, latest);
    checks.extend(resources::checks(history, &latest.point, &forecasts));
    checks.extend(game::checks(history));
    checks.extend(history.cluster.iter().flat_map(cluster::checks));
    checks.sort_by_key(|it| std::cmp::Reverse(it.level));
    Diagnosis { health: checks[0].level, checks, forecasts }
}
