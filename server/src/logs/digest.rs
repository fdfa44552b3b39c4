//! Sums up JSON lines of the log, whatever else lies between them.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};

use serde::Serialize;
use serde_json::Value;

use super::anomalies::{Anomaly, Detector};

/// A longer line is damaged.
const LINE_BYTES: u64 = 1 << 20;

/// What heartbeats count.
const ACTIVITY: [&str; 11] = [
    "joins",
    "leaves",
    "casts",
    "failed_casts",
    "blocked_casts",
    "hits",
    "damage",
    "deaths",
    "handoffs",
    "transactions",
    "errors",
];

#[derive(Default, Serialize)]
pub(super) struct Digest {
    pub lines: u64,
    pub damaged: u64,
    /// Lines that the server has left out for their rate.
    pub suppressed: u64,
    pub from: Option<String>,
    pub until: Option<String>,
    pub levels: BTreeMap<String, u64>,
    pub most_players: u64,
    pub activity: BTreeMap<&'static str, u64>,
    pub anomalies: Vec<Anomaly>,
    #[serde(skip)]
    detector: Detector,
}

impl Digest {
    /// Passes each sound line to `show`, with the anomalies that it is the first to prove.
    pub fn read(
        &mut self,
        name: &str,
        mut source: impl BufRead,
        mut show: impl FnMut(&Value, &[Anomaly]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut bytes = Vec::new();
        for number in 1.. {
            bytes.clear();
            if source.by_ref().take(LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
                break;
            } else if bytes.len() as u64 == LINE_BYTES && !bytes.ends_with(b"\n") {
                source.skip_until(b'\n')?;
            }
            match parse(&bytes) {
                Ok(line) => show(&line, self.take(&format!("{name}:{number}"), &line))?,
                Err(_) => self.damaged += u64::from(!bytes.trim_ascii().is_empty()),
            }
        }
        Ok(())
    }

    /// Returns the anomalies that the line is the first to prove.
    pub fn take(&mut self, place: &str, line: &Value) -> &[Anomaly] {
        let count = |key: &str| line[key].as_u64().unwrap_or(0);
        self.lines += 1;
        self.suppressed = self.suppressed.saturating_add(count("suppressed"));
        self.until = line["time"].as_str().map(Into::into).or(self.until.take());
        self.from = self.from.take().or_else(|| self.until.clone());
        let level = line["level"].as_str().filter(|it| it.len() <= 5).unwrap_or("other");
        *self.levels.entry(level.into()).or_default() += 1;
        if line["message"] == "heartbeat" {
            self.most_players = self.most_players.max(count("players"));
            for key in ACTIVITY {
                let total = self.activity.entry(key).or_default();
                *total = total.saturating_add(count(key));
            }
        }
        let known = self.anomalies.len();
        self.detector.take(place, line, &mut self.anomalies);
        &self.anomalies[known..]
    }
}

/// A line may follow a byte order mark, a journal's prefix, or the zeros that a power cut leaves.
fn parse(bytes: &[u8]) -> io::Result<Value> {
    let start = bytes.iter().position(|&it| it == b'{').unwrap_or(0);
    let line: Value = serde_json::from_slice(&bytes[start..])?;
    if line["message"].is_string() { Ok(line) } else { Err(io::ErrorKind::InvalidData.into()) }
}
