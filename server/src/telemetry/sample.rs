//! One second of the server.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_codec::Key;
use throng_core::{MapId, Tally};
use utoipa::ToSchema;

macro_rules! point {
    (
        levels { $($(#[$level_doc:meta])* $level:ident: $level_type:ty,)* }
        peaks { $($(#[$peak_doc:meta])* $peak:ident,)* }
        counts { $($(#[$count_doc:meta])* $count:ident,)* }
    ) => {
        /// The whole server's figures for one second, or for several.
        #[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
        pub(crate) struct Point {
            $($(#[$level_doc])* pub $level: $level_type,)*
            $($(#[$peak_doc])* pub $peak: f64,)*
            $($(#[$count_doc])* pub $count: u64,)*
        }

        impl Point {
            /// The last levels, the highest peaks and the sums of the counts.
            pub fn over<'a>(points: impl Iterator<Item = &'a Self>) -> Self {
                points.fold(Self::default(), |sum, next| Self {
                    $($level: next.$level,)*
                    $($peak: sum.$peak.max(next.$peak),)*
                    $($count: sum.$count + next.$count,)*
                })
            }
        }
    };
}

point! {
    levels {
        /// Seconds since 1970.
        at_s: u64,
        players: u64,
        characters: u64,
        queued: u64,
        entities: u64,
        instances: u64,
        rss_bytes: u64,
        /// The memory that the most players, entities and rows so far can account for.
        explained_bytes: u64,
        free_memory_bytes: u64,
        free_disk_bytes: u64,
        /// The mean tick of the slowest shard.
        tick_ms: f64,
        /// The share of the time that this shard was in a tick.
        busy: f64,
        /// The median of a sample of connections.
        rtt_ms: f64,
        /// The mean share of datagrams that those lose.
        loss: f64,
    }
    peaks {
        tick_max_ms,
        /// The longest that the realm has taken to decide and commit a round.
        ledger_ms,
    }
    counts {
        /// Ticks that took longer than their budget.
        spikes,
        joins,
        leaves,
        casts,
        failed_casts,
        blocked_casts,
        hits,
        damage,
        deaths,
        handoffs,
        transactions,
        datagrams_in,
        datagrams_out,
        dropped,
        /// Of modules and scripts, and panics.
        errors,
        panics,
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    pub point: Point,
    /// The time that a tick has.
    pub budget_ms: f64,
    pub shards: Vec<ShardSample>,
    pub zones: BTreeMap<Place, ZoneSample>,
    pub instances: Vec<InstanceSample>,
    pub threats: Vec<ThreatTable>,
    /// Each module's name, with its new errors and whether it has been switched off for a fault.
    pub modules: Vec<(&'static str, u64, bool)>,
    /// Why the realm commits nothing, if that is so.
    pub database_trouble: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub(crate) struct ShardSample {
    pub shard: usize,
    pub players: u64,
    pub entities: u64,
    /// Those that it has finished in this second.
    pub ticks: u64,
    pub tick_ms: f64,
    pub tick_max_ms: f64,
    /// The mean time of each part of a tick.
    pub systems_ms: BTreeMap<String, f64>,
    /// Its step of overload, from 0 to 7.
    pub shedding: u64,
    pub panics: u64,
    /// The batches that wait for each shard.
    pub ring_depths: Vec<usize>,
    /// For how long each has taken none of those.
    pub rings_unread_s: Vec<f64>,
    /// How full each queue and pool is, from 0 to 1.
    pub fill: BTreeMap<String, f64>,
}

/// A zone of the content, or the rest of a map, in all instances.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub map: String,
    /// Empty for the rest.
    pub zone: String,
    pub is_canary: bool,
    pub ids: (MapId, Key),
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "{}{}{}",
            self.map,
            if self.zone.is_empty() { "" } else { "/" },
            self.zone
        )
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ZoneSample {
    pub players: u64,
    pub tally: Tally,
}

impl ZoneSample {
    /// The players are those of the later one.
    pub fn follow_with(&mut self, later: &Self) {
        self.players = later.players;
        self.tally += later.tally;
    }
}

/// One shard's part of an instance that is awake.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct InstanceSample {
    pub map: String,
    /// As text, since it may not fit a JavaScript number.
    pub copy: String,
    pub shard: usize,
    pub players: usize,
    pub entities: usize,
    /// West, north, east and south, in metres. Only a seamless map has regions.
    pub region_m: Option<[f32; 4]>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct ThreatTable {
    pub creature: u64,
    pub kind: String,
    pub map: String,
    /// Highest first.
    pub enemies: Vec<Enemy>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct Enemy {
    pub entity: u64,
    pub character: Option<u64>,
    pub threat: f64,
}
