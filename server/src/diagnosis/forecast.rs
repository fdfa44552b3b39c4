//! When memory, disk or the tick's budget will run out, if they go on as they have.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::report::rounded;
use crate::telemetry::history::{History, TREND_STEP_S};
use crate::telemetry::sample::Point;

/// A line must explain this share of the variance to be believed.
const LEAST_FIT: f64 = 0.8;

/// The shortest times that a forecast is made from, and that an alert is raised from.
const LEAST_S: usize = 15;
const SETTLED_S: usize = 900;

/// Nothing is foretold beyond a month.
const HORIZON_S: f64 = 30.0 * 86_400.0;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Forecast {
    /// `memory`, `disk` or `tick_budget`.
    pub resource: String,
    /// In bytes, or as a share of the busiest shard's time.
    pub left: f64,
    /// There is none unless it is being used up steadily.
    pub runs_out_in_s: Option<u64>,
    /// It goes by a quarter of an hour or more.
    pub is_settled: bool,
}

impl fmt::Display for Forecast {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { resource, left, .. } = self;
        match resource.as_str() {
            "tick_budget" => write!(formatter, "{resource}: {:.0}% left, ", 100.0 * left)?,
            _ => write!(formatter, "{resource}: {:.1} GiB left, ", left / f64::from(1 << 30))?,
        }
        match self.runs_out_in_s {
            None => write!(formatter, "not running out"),
            Some(seconds @ ..7200) => {
                write!(formatter, "runs out in {} min at this rate", seconds.div_ceil(60))
            }
            Some(seconds) => write!(formatter, "runs out in {} h at this rate", seconds / 3600),
        }
    }
}

type Figure = fn(&Point) -> f64;

pub(super) fn all(history: &History) -> Vec<Forecast> {
    // Each with what is used, up to a constant, and what is left.
    let resources: [(&str, Figure, Figure); 3] = [
        ("memory", |it| it.rss_bytes as f64, |it| it.free_memory_bytes as f64),
        ("disk", |it| -(it.free_disk_bytes as f64), |it| it.free_disk_bytes as f64),
        ("tick_budget", |it| it.busy, |it| (1.0 - it.busy).max(0.0)),
    ];
    let forecast = |(resource, used, left): (&str, Figure, Figure)| {
        let left = history.latest().map_or(0.0, |it| left(&it.point));
        let series = [
            (Vec::from_iter(history.trend.iter().map(used)), TREND_STEP_S),
            (Vec::from_iter(history.last_points(SETTLED_S).map(used)), 1),
            (Vec::from_iter(history.last_points(2 * LEAST_S).map(used)), 1),
        ];
        let ends = series.iter().filter(|(it, step_s)| {
            it.len() >= LEAST_S.max(SETTLED_S * (*step_s > 1) as usize / step_s)
        });
        let ends = ends.filter_map(|(values, step_s)| {
            let end_s = left / slope(values)? * *step_s as f64;
            (end_s < HORIZON_S).then_some((values.len() * step_s < SETTLED_S, end_s as u64))
        });
        // A settled one counts before a sooner.
        let end = ends.min();
        let (runs_out_in_s, is_settled) = (end.map(|it| it.1), end.is_some_and(|it| !it.0));
        Forecast { resource: resource.into(), left: rounded(left, 3), runs_out_in_s, is_settled }
    };
    resources.map(forecast).into()
}

/// That of the line of least squares, if it rises and fits.
fn slope(values: &[f64]) -> Option<f64> {
    let count = values.len() as f64;
    let (middle, mean) = ((count - 1.0) / 2.0, values.iter().sum::<f64>() / count);
    let (mut xx, mut xy, mut yy) = (0.0, 0.0, 0.0);
    for (index, value) in values.iter().enumerate() {
        let (x, y) = (index as f64 - middle, value - mean);
        (xx, xy, yy) = (xx + x * x, xy + x * y, yy + y * y);
    }
    (xy > 0.0 && xy * xy >= LEAST_FIT * xx * yy).then(|| xy / xx)
}
