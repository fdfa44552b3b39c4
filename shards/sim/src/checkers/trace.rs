//! One seed gives one hash over every datagram and event.

use throng_client::Event;

use super::{Checker, Verdict};
use crate::digest::Digest;
use crate::observation::{Observation, Sender};
use crate::stage::Stage;
use crate::{Failure, Report};

const NAME: &str = "trace";

#[derive(Default)]
pub(super) struct Trace(Digest);

impl Checker for Trace {
    fn name(&self) -> &'static str {
        NAME
    }

    fn outlasts_a_crash(&self) -> bool {
        true
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        let digest = &mut self.0;
        digest.word(stage.now_us);
        match observation {
            Observation::Sent { sender, datagram } => {
                digest.word(match sender {
                    Sender::Shard(shard) => !(shard as u64),
                    Sender::Client(stay) => stay.0 as u64,
                });
                digest.bytes(datagram);
            }
            Observation::Event { stay, event } => {
                digest.word(stay.0 as u64);
                match event {
                    Event::Update(entity) => digest.word(entity.0),
                    Event::Pong(_, bytes) | Event::Message(_, _, bytes) => digest.bytes(bytes),
                    _ => digest.bytes(format!("{event:?}").as_bytes()),
                }
            }
            Observation::Transmitted { shard } => {
                digest.words(&[shard as u64, stage.server.workers[shard].tick_cost_us.to_bits()]);
            }
            _ => {}
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.trace_hash = self.0.0;
    }
}

/// Passes on the report of a run if a second run of its seed went the same way.
pub(crate) fn compare_traces(seed: u64, first: Report, second: &Report) -> Result<Report, Failure> {
    if first == *second {
        return Ok(first);
    }
    let hashes = [first.trace_hash, second.trace_hash];
    let problem = format!("two runs differ, with hashes {:016x} and {:016x}", hashes[0], hashes[1]);
    Err(Failure {
        seed,
        flags: String::new(),
        checker: NAME,
        elapsed_us: (first.virtual_s * 1e6) as u64,
        problem,
    })
}
