//! No datagram is too large, every queue and pool keeps its bound, and all that was lent comes back.

use throng_shards::Gauge;

use super::{Checker, Verdict, require};
use crate::observation::Observation;
use crate::stage::Stage;

const MAX_DATAGRAM_BYTES: usize = 1200;

/// The gauges that are zero on a server without players.
const RETURNED: [&str; 10] = [
    "bytes for the realm",
    "pooled bytes",
    "connection ids",
    "own actions",
    "waiting actions",
    "waiting notices",
    "loader orders",
    "players",
    "players and queue",
    "instances",
];

#[derive(Default)]
pub(super) struct Bounds;

impl Checker for Bounds {
    fn name(&self) -> &'static str {
        "bounds"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Sent { datagram, .. } => {
                let bytes = datagram.len();
                require!(bytes <= MAX_DATAGRAM_BYTES, "a datagram has {bytes} bytes");
            }
            Observation::Ticked { shard } | Observation::Transmitted { shard } => {
                for Gauge { name, used, limit, .. } in stage.server.workers[shard].gauges() {
                    require!(used <= limit, "shard {shard} has {used} {name}, of {limit} at most");
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn empty(&self, stage: &Stage) -> Verdict {
        let sectors = stage.server.loader.sectors();
        require!(sectors == 0, "{sectors} sectors are still loaded");
        for name in RETURNED {
            let gauges = stage.server.workers.iter().flat_map(|worker| worker.gauges());
            let used = gauges.filter(|it| it.name == name).map(|it| it.used).max();
            let used = used.expect("a shard has that gauge");
            require!(used == 0, "a shard has {used} {name}");
        }
        Ok(())
    }
}
