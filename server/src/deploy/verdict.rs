//! Judges a canary by its cast success, its errors and its tick time.
//!
//! Places differ by nature, so it fails only if it is worse than both the rest of the world and its
//! own places were before.

use serde::{Deserialize, Serialize};
use throng_core::Tally;
use utoipa::ToSchema;

use crate::report::rounded;
use crate::telemetry::sample::{Place, Sample};

/// Cast success may be so much lower, and two standard errors besides, as it is judged each second.
const SUCCESS_MARGIN: f64 = 0.15;

/// At the end the margin alone fails it, if that is so many standard errors of the difference.
const LAST_ERRORS: f64 = 2.5;

/// What it is held against where nobody else has cast.
const ASSUMED_SUCCESS: f64 = 0.6;

/// The fewest casts that say anything.
const LEAST_CASTS: u64 = 8;

/// Errors and the rules' time may be so many times as high.
const FACTOR: f64 = 3.0;

/// The time must also have risen by this share of a tick's budget, for so many seconds.
const BUDGET_SHARE: f64 = 0.05;
const LEAST_SECONDS: usize = 5;

/// What has happened on one side.
#[derive(Clone, Default)]
pub(super) struct Side {
    tally: Tally,
    player_seconds: u64,
    /// The rules' time in each second.
    costs_ns: Vec<u64>,
}

/// One side's figures.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Figures {
    /// On average.
    pub players: f64,
    /// With those that have failed.
    pub casts: u64,
    pub cast_success: Option<f64>,
    pub errors: u64,
    /// The rules' time in a tick, in the median second.
    pub tick_ms: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Evidence {
    pub seconds: usize,
    pub canary: Figures,
    pub rest: Figures,
    /// The canary's places before the deploy.
    pub before: Figures,
}

impl Side {
    pub fn add(&mut self, sample: &Sample, is_on_it: impl Fn(&Place) -> bool) {
        let before_ns = self.tally.cost_ns;
        for (_, zone) in sample.zones.iter().filter(|it| is_on_it(it.0)) {
            self.tally += zone.tally;
            self.player_seconds += zone.players;
        }
        self.costs_ns.push(self.tally.cost_ns - before_ns);
    }

    fn figures(&self, budget_ms: f64) -> Figures {
        let (mut costs_ns, casts) =
            (self.costs_ns.clone(), self.tally.casts + self.tally.failed_casts);
        costs_ns.sort_unstable();
        let median_ns = costs_ns.get(costs_ns.len().saturating_sub(1) / 2).copied().unwrap_or(0);
        Figures {
            players: rounded(self.player_seconds as f64 / costs_ns.len().max(1) as f64, 1),
            casts,
            cast_success: (casts > 0).then(|| rounded(self.tally.casts as f64 / casts as f64, 3)),
            errors: self.tally.errors,
            tick_ms: rounded(median_ns as f64 / 1e9 * budget_ms, 3),
        }
    }
}

/// The evidence so far, and why the canary has failed, if it has.
pub(super) fn judge(
    [canary, rest, before]: &[Side; 3],
    budget_ms: f64,
    seconds: usize,
) -> (Evidence, Option<String>) {
    let [own, others, earlier] = [canary, rest, before].map(|it| it.figures(budget_ms));
    let known = [&others, &earlier].into_iter().filter(|it| it.casts >= LEAST_CASTS);
    let known = known.filter_map(|it| Some((it.cast_success?, it.casts as f64)));
    let (usual, usual_casts) =
        known.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((ASSUMED_SUCCESS, LEAST_CASTS as f64));
    let variance = (usual * (1.0 - usual)).max(0.05);
    let mut margin = SUCCESS_MARGIN + 2.0 * (variance / own.casts as f64).sqrt();
    if canary.costs_ns.len() >= seconds {
        let error = (variance / own.casts as f64 + variance / usual_casts).sqrt();
        margin = margin.min(SUCCESS_MARGIN.max(LAST_ERRORS * error));
    }
    let success = own.cast_success.filter(|it| own.casts >= LEAST_CASTS && it + margin < usual);

    // What the canary would have by another side's rate for each player, or by the second if it has none.
    let share = |side: &Side| match side.player_seconds {
        0 => canary.costs_ns.len() as f64 / side.costs_ns.len().max(1) as f64,
        seconds => canary.player_seconds.max(1) as f64 / seconds as f64,
    };
    let expected =
        [rest, before].map(|it| it.tally.errors as f64 * share(it)).into_iter().fold(0.0, f64::max);
    let crowding =
        |it: &Figures| (own.players / it.players.max(1.0)).max(f64::from(it.players == 0.0));
    let usual_ms =
        (others.tick_ms * crowding(&others)).max(earlier.tick_ms * crowding(&earlier).max(1.0));

    let failure = if let Some(success) = success {
        let cause = canary.tally.failure.map_or("", |it| it.name());
        Some(format!(
            "cast success is {:.0}% of {} casts in the canary, against {:.0}%; the last has failed for {cause}",
            100.0 * success,
            own.casts,
            100.0 * usual
        ))
    } else if own.errors as f64 > FACTOR * expected + if expected > 0.0 { 2.0 } else { 0.0 } {
        Some(format!(
            "the canary has had {} errors, against {expected:.1} at the rate of the rest; the log has them",
            own.errors
        ))
    } else {
        let is_slow = own.tick_ms > (FACTOR * usual_ms).max(usual_ms + BUDGET_SHARE * budget_ms);
        (is_slow && canary.costs_ns.len() >= LEAST_SECONDS).then(|| {
            format!(
                "the canary's rules take {:.2} ms of a tick, against {usual_ms:.2}",
                own.tick_ms
            )
        })
    };
    (
        Evidence { seconds: canary.costs_ns.len(), canary: own, rest: others, before: earlier },
        failure,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten seconds of ten players.
    fn side(casts: u64, failed_casts: u64, errors: u64, ms_a_second: u64) -> Side {
        let mut tally = Tally::default();
        (tally.casts, tally.failed_casts, tally.errors) = (casts, failed_casts, errors);
        Side { tally, player_seconds: 100, costs_ns: vec![ms_a_second * 1_000_000; 10] }
    }

    fn failure(canary: Side, before: Side) -> String {
        judge(&[canary, side(80, 20, 0, 5), before], 16.7, 60).1.unwrap_or_default()
    }

    #[test]
    fn a_canary_fails_for_casts_errors_or_time_and_not_for_chance_or_for_its_place() {
        let usual = || side(80, 20, 0, 5);
        assert!(failure(side(5, 25, 0, 5), usual()).starts_with("cast success is 17%"));
        assert!(failure(side(24, 6, 1, 5), usual()).contains("1 errors"));
        assert!(failure(side(24, 6, 0, 90), usual()).contains("1.50 ms"));
        assert_eq!(failure(side(5, 5, 0, 20), usual()), "");
        assert_eq!(failure(side(0, 4, 0, 5), usual()), "");
        assert_eq!(failure(side(5, 25, 4, 90), side(20, 80, 3, 80)), "");
    }

    #[test]
    fn a_fall_that_is_too_small_to_stop_it_early_fails_it_at_its_end() {
        let sides =
            |casts| [side(casts, 83 - casts, 0, 5), side(67, 34, 0, 5), side(78, 114, 0, 5)];
        let fails = |casts, seconds| judge(&sides(casts), 16.7, seconds).1.is_some();
        assert_eq!([fails(18, 60), fails(18, 10), fails(25, 10)], [false, true, false]);
    }
}
