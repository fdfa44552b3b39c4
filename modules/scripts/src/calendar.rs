//! Calendar events. The first shard runs the handler and holds back what that does. The realm then
//! commits that together with the time of the event, unless it has that time already.

use mlua::Function;
use serde::Deserialize;

use crate::sandbox::Answer;

const DAY_S: u64 = 86_400;

/// From the first day of 1970.
const DAYS: [&str; 7] = ["thu", "fri", "sat", "sun", "mon", "tue", "wed"];

/// As a script writes them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Options {
    every_s: Option<u32>,
    at: Option<String>,
    days: Option<Vec<String>>,
    late_s: Option<u32>,
}

pub(crate) struct Times {
    period_s: u64,
    /// Into each period, counted from 1970.
    offsets_s: Vec<u64>,
    /// One that has been missed by more is left out.
    late_s: u64,
}

pub(crate) struct Occasion {
    pub name: String,
    pub script: usize,
    pub times: Times,
    pub handler: Function,
    /// The time and the effects of the run that the realm has not confirmed.
    pub pending: Option<(u64, String)>,
    pub next_try_ms: u64,
}

impl Occasion {
    pub fn new(name: &str, script: usize, times: Times, handler: Function) -> Self {
        Self { name: name.into(), script, times, handler, pending: None, next_try_ms: 0 }
    }
}

impl Times {
    pub fn new(Options { every_s, at, days, late_s }: Options) -> Answer<Self> {
        let (period_s, offsets_s) = match (every_s, at, days) {
            (Some(every_s @ 1..), None, None) => (every_s.into(), vec![0]),
            (None, Some(at), None) => (DAY_S, vec![time_of_day(&at)?]),
            (None, Some(at), Some(days)) => {
                let offset_s = |name: &String| {
                    let day = DAYS.iter().position(|it| it == name);
                    let day = day.ok_or(format!("{name:?} is no day; write \"mon\" to \"sun\""))?;
                    Ok(day as u64 * DAY_S + time_of_day(&at)?)
                };
                (7 * DAY_S, days.iter().map(offset_s).collect::<Answer<_>>()?)
            }
            _ => {
                return Err(
                    "these are no times; write { every_s = 600 }, or { at = \"04:00\" }".into()
                );
            }
        };
        Ok(Self { period_s, offsets_s, late_s: late_s.map_or(u64::MAX, u64::from) })
    }

    /// Whether the event is to run for `time`, as the first since `last`. An operator asks for that with zero.
    pub fn is_owed(&self, time: u64, last: u64, now_s: u64) -> bool {
        // Only an edit brings two times this close, and that must not make a day's reset come twice.
        let is_moved = time - last < self.period_s.min(DAY_S) / 2;
        last == 0 || !is_moved && now_s - time <= self.late_s
    }

    /// The last of them up to now.
    pub fn latest(&self, now_s: u64) -> u64 {
        let since_s = |offset_s| (now_s + self.period_s - offset_s) % self.period_s;
        now_s.saturating_sub(self.offsets_s.iter().map(since_s).min().unwrap_or(now_s))
    }
}

fn time_of_day(text: &str) -> Answer<u64> {
    match text
        .split_once(':')
        .map(|(hours, minutes)| (hours.parse::<u64>(), minutes.len(), minutes.parse::<u64>()))
    {
        Some((Ok(hours @ ..24), 2, Ok(minutes @ ..60))) => Ok(hours * 3600 + minutes * 60),
        _ => Err(format!("{text:?} is no time of day; write it as \"04:00\", in UTC")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 2027-01-06 12:00 UTC, a Wednesday.
    const NOON: u64 = 1_799_236_800;

    fn hours_ago(options: &str) -> Answer<f64> {
        let times = Times::new(serde_json::from_str(options).expect("options"))?;
        Ok((NOON - times.latest(NOON)) as f64 / 3600.0)
    }

    #[test]
    fn the_latest_time_is_found() {
        assert_eq!(hours_ago(r#"{"every_s": 28800}"#), Ok(4.0));
        assert_eq!(hours_ago(r#"{"at": "12:00"}"#), Ok(0.0));
        assert_eq!(hours_ago(r#"{"at": "12:30"}"#), Ok(23.5));
        assert_eq!(hours_ago(r#"{"at": "20:00", "days": ["wed", "sat"]}"#), Ok(88.0));
        assert_eq!(hours_ago(r#"{"at": "04:00", "days": ["wed", "sat"]}"#), Ok(8.0));
    }

    #[test]
    fn a_late_or_a_moved_time_is_left_out() {
        let options = serde_json::from_str(r#"{"at": "12:00", "late_s": 60}"#).expect("options");
        let times = Times::new(options).expect("times");
        assert!(times.is_owed(NOON, NOON - DAY_S, NOON + 60));
        assert!(times.is_owed(NOON, NOON - DAY_S + 3600, NOON));
        assert!(times.is_owed(NOON, 0, NOON + 3600));
        assert!(!times.is_owed(NOON, NOON - DAY_S, NOON + 61));
        assert!(!times.is_owed(NOON, NOON - 3600, NOON));
    }

    #[test]
    fn bad_times_are_refused() {
        for options in [
            "{}",
            r#"{"every_s": 0}"#,
            r#"{"every_s": 5, "at": "04:00"}"#,
            r#"{"at": "24:00"}"#,
            r#"{"at": "4:5"}"#,
            r#"{"at": "04:00", "days": ["monday"]}"#,
        ] {
            assert!(hours_ago(options).is_err(), "{options}");
        }
    }
}
