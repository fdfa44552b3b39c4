//! The symptoms of a game that runs, and does not work.

use throng_core::Tally;

use super::Check;
use super::Level::Degraded;
use super::limits::*;
use crate::telemetry::history::History;
use crate::telemetry::sample::Point;

pub(super) fn checks(history: &History) -> [Check; 3] {
    let mut places = Vec::from_iter(
        history
            .zones(CASTS_WINDOW_S)
            .into_iter()
            .map(|(place, it)| (format!("in {place}"), it.tally)),
    );
    let mut whole = Tally::default();
    places.iter().for_each(|it| whole += it.1);
    places.push(("in all".into(), whole));
    // The highest share, with its place and its tally.
    let worst = |count: fn(&Tally) -> [u64; 2]| {
        let shares = places.iter().filter_map(|(place, tally)| {
            let [bad, tries] = count(tally).map(|it| it as f64);
            (tries >= LEAST_CASTS)
                .then(|| (bad / tries, format!("{bad} of {tries} casts {place}"), *tally))
        });
        shares.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    };
    let (failing, failed, tally) = worst(|it| [it.failed_casts, it.casts + it.failed_casts]);
    let (blocking, blocked, _) =
        worst(|it| [it.blocked_casts, it.casts + it.failed_casts + it.blocked_casts]);
    [
        Check::new(("casts_failing", Degraded), [failing, FAILING_SHARE], "of casts", || {
            format!(
                "{failed} have failed in {CASTS_WINDOW_S} s, last for {}",
                tally.failure.map_or("", |it| it.name())
            )
        }),
        Check::new(
            ("global_cooldown_blocks", Degraded),
            [blocking, BLOCKED_SHARE],
            "of casts",
            || format!("the global cooldown has blocked {blocked} in {CASTS_WINDOW_S} s"),
        ),
        peace(history),
    ]
}

/// Players who have gone home fight no more, so at least half of them must still be there.
fn peace(history: &History) -> Check {
    let points = Vec::from_iter(history.last_points(usize::MAX));
    let (before, since) =
        points.split_at(points.iter().rposition(|it| it.hits > 0).map_or(0, |it| it + 1));
    let usual = Point::over(before[before.len().saturating_sub(PEACE_S)..].iter().copied());
    let players = since.last().map_or(0, |it| it.players);
    let is_odd = usual.hits >= USUAL_HITS && players >= 10 && 2 * players >= usual.players;
    Check::new(
        ("combat_absent", Degraded),
        [if is_odd { since.len() as f64 } else { 0.0 }, PEACE_S as f64],
        "seconds",
        || {
            format!(
                "nothing has been hit for {} s among {players} players, after {} hits in the minute before",
                since.len(),
                usual.hits
            )
        },
    )
}
