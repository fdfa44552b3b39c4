//! Finds what has gone wrong from the log alone, which is all that a crash leaves.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;
use serde_json::Value;

use crate::diagnosis::limits::{FAILING_SHARE, LEAST_CASTS, SPIKE_MS};
use crate::telemetry::HEARTBEAT_S;

/// The lines that are kept of each anomaly.
const EVIDENCE: usize = 3;

/// Further anomalies, and further messages and characters to watch, are left out.
const MOST: usize = 10_000;

/// So many of one warning, or of one character's connections, within a minute are too many.
const REPEATS: usize = 10;

#[derive(Serialize)]
pub(super) struct Anomaly {
    pub name: String,
    pub subject: String,
    pub count: u64,
    /// The first lines, each after its file and number.
    pub evidence: Vec<String>,
}

#[derive(Default)]
pub(super) struct Detector {
    /// The time of the last heartbeat of a run that has not stopped.
    beat_s: Option<u64>,
    last: String,
    /// When each message or character has last been seen.
    repeats: BTreeMap<String, VecDeque<u64>>,
}

impl Detector {
    pub fn take(&mut self, place: &str, line: &Value, found: &mut Vec<Anomaly>) {
        let (count, text) = (
            |key: &str| line[key].as_u64().unwrap_or(0),
            |key: &str| line[key].as_str().unwrap_or(""),
        );
        let (at_s, here) = (count("at_s"), format!("{place}: {line}"));
        let before = std::mem::replace(&mut self.last, here.clone());
        let mut name = |name: &str, subject: &str, evidence: &[&String]| {
            let place = found.iter().position(|it| it.name == name && it.subject == subject);
            if place.is_none() && found.len() < MOST {
                found.push(Anomaly {
                    name: name.into(),
                    subject: subject.into(),
                    count: 0,
                    evidence: Vec::new(),
                });
            } else if place.is_none() {
                return;
            }
            let last = found.len() - 1;
            let anomaly = &mut found[place.unwrap_or(last)];
            anomaly.count += 1;
            let room = EVIDENCE - anomaly.evidence.len();
            anomaly
                .evidence
                .extend(evidence.iter().take(room).map(|it| it.chars().take(600).collect()));
        };

        match text("message") {
            "started" if self.beat_s.replace(at_s).is_some() => {
                name("crash", "a run has ended without stopping", &[&before, &here]);
            }
            "stopped" => self.beat_s = None,
            "alert" => name(text("alert"), "the server has raised this alert", &[&here]),
            "heartbeat" => {
                if self
                    .beat_s
                    .replace(at_s)
                    .is_some_and(|it| at_s.saturating_sub(it) > 3 * HEARTBEAT_S)
                {
                    name("silence", "heartbeats are missing", &[&before, &here]);
                }
                if line["tick_max_ms"].as_f64().is_some_and(|it| it >= SPIKE_MS) {
                    name("long_tick", &format!("a tick has taken {SPIKE_MS} ms or more"), &[&here]);
                }
                let (failed, tries) = (
                    count("failed_casts") as f64,
                    count("casts") as f64 + count("failed_casts") as f64,
                );
                if tries >= LEAST_CASTS && failed >= FAILING_SHARE * tries {
                    name("casts_failing", "most casts have failed", &[&here]);
                }
            }
            "entered" if line["character"].is_u64() => {
                let subject = format!("character {}", line["character"]);
                if self.is_repeated(&subject, at_s) {
                    name("reconnecting", &subject, &[&here]);
                }
            }
            message if text("level") == "error" => name("error", &brief(message), &[&here]),
            message if text("level") == "warn" && self.is_repeated(&brief(message), at_s) => {
                name("repeated_warning", &brief(message), &[&here]);
            }
            _ => {}
        }
    }

    fn is_repeated(&mut self, key: &str, at_s: u64) -> bool {
        let is_recent = |time: &u64| time.saturating_add(60) >= at_s;
        if self.repeats.len() >= MOST {
            self.repeats.retain(|_, times| times.len() > 1 && times.back().is_some_and(is_recent));
        }
        let times = self.repeats.entry(key.into()).or_default();
        times.drain(..times.len().saturating_sub(REPEATS - 1));
        times.push_back(at_s);
        times.len() == REPEATS && times.front().is_some_and(is_recent)
    }
}

/// Messages that differ only in their numbers are one.
fn brief(message: &str) -> String {
    let words = message.split(' ').map(|it| if it.parse::<f64>().is_ok() { "N" } else { it });
    Vec::from_iter(words).join(" ").chars().take(160).collect()
}
