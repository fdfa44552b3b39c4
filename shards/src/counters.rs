//! What a shard counts.

use std::ops::{Index, IndexMut};

use throng_netio::DropReason;

use crate::Phase;

macro_rules! counters {
    ($($(#[doc = $doc:literal])* $variant:ident $name:literal,)*) => {
        /// A number that a shard publishes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Counter {
            $($(#[doc = $doc])* $variant,)*
        }

        impl Counter {
            /// Every counter.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// What it counts.
            pub const fn help(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($doc),*).trim_ascii(),)*
                }
            }

            /// Whether it is a level. Otherwise it only grows.
            pub const fn is_level(self) -> bool {
                self as usize <= Self::ReloadTick as usize
            }

            /// The name under which the counter is reported.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

counters! {
    /// The latest tick.
    Tick "tick",
    /// The shard's players in the world, absent ones too.
    Players "players",
    /// Its players who wait to enter.
    Queued "queued",
    /// Those of both who play a character, and are no visitors.
    Characters "characters",
    /// Its characters whose connections have dropped, and who wait in the world to be resumed.
    Absent "absent",
    /// The entities that it owns.
    Entities "entities",
    /// Those of them that sleep, alone or with their instance.
    Asleep "asleep",
    /// The entities of other shards that it mirrors.
    Ghosts "ghosts",
    /// The instances that it hosts whole.
    Instances "instances",
    /// The sectors that its regions and waking instances have loaded.
    Sectors "sectors",
    /// How much it sheds for overload, from 0 for nothing to 7 for logins too.
    Shedding "shedding",
    /// The ticks for which it has been waiting for the loader to deliver anything.
    LoaderSilence "loader_silence",
    /// The tick from which the last reload has held.
    ReloadTick "reload_tick",
    /// Ticks in which it shed anything, or that it skipped.
    ShedTicks "shed_ticks",
    /// Ticks that it skipped because it was too far behind the clock.
    SkippedTicks "skipped_ticks",
    /// The CPU time that it has used.
    CostUs "cost_us",
    /// The times that the cuts of a seamless map have moved.
    BorderMoves "border_moves",
    /// Panics in the game's code.
    Faults "faults",
    /// Connections opened, also those that then wait or are turned away.
    Joins "joins",
    /// Connections that ended here.
    Leaves "leaves",
    /// Connections that took over the body of an earlier one.
    Resumes "resumes",
    /// Entities handed over a border.
    Handoffs "handoffs",
    /// Warps and teleports.
    Journeys "journeys",
    /// Those that did not take place, because no more instances may open.
    JourneysRefused "journeys_refused",
    /// Actions that reached their target here.
    ActionsApplied "actions_applied",
    /// Actions whose target no longer existed.
    ActionsMissed "actions_missed",
    /// Damage dealt, in hits.
    Hits "hits",
    /// Players and creatures that have died.
    Deaths "deaths",
    /// Shares of a kill that players have got.
    Rewards "rewards",
    /// Kills, other deeds and modules' calls that were not reported, because the realm took nothing for too long.
    DeedsDropped "deeds_dropped",
    /// Lines of chat and announcements that were given to a connection, the speaker's aside.
    ChatDelivered "chat_delivered",
    /// Those that were not, because too many waited for the shard or for the connection.
    ChatDropped "chat_dropped",
    /// Datagrams taken from the socket.
    DatagramsIn "datagrams_in",
    /// Their bytes.
    BytesIn "bytes_in",
    /// Datagrams given to the socket.
    DatagramsOut "datagrams_out",
    /// Their bytes.
    BytesOut "bytes_out",
    /// Datagrams that the kernel refused to send.
    SendFailures "send_failures",
    /// Datagrams passed on to their connection's new shard.
    Forwarded "forwarded",
    /// Opened datagrams that held inputs.
    InputDatagrams "input_datagrams",
    /// Inputs that moved a player.
    InputsApplied "inputs_applied",
    /// Inputs dropped because their player sent more than one a tick.
    InputsDropped "inputs_dropped",
    /// Messages that could not be read.
    BadMessages "bad_messages",
    /// Messages of a kind that the server does not know.
    UnknownMessages "unknown_messages",
    /// Requests ignored for their rate, or because there was no room for the answer.
    RequestsRefused "requests_refused",
    /// Snapshots sent.
    Snapshots "snapshots",
    /// Entity updates that were due in those.
    UpdatesDue "updates_due",
    /// Due updates that did not fit, and waited for a later snapshot.
    UpdatesDeferred "updates_deferred",
}

pub(crate) const FIRST_PHASE: usize = Counter::ALL.len() + DropReason::ALL.len();
pub(crate) const TOTALS: usize = FIRST_PHASE + Phase::ALL.len();

/// A shard's own counts, which it publishes once a tick.
pub(crate) struct Counts(pub [u64; TOTALS]);

impl Counts {
    pub fn new() -> Self {
        Self([0; TOTALS])
    }

    pub fn dropped(&mut self, reason: DropReason) {
        self.0[Counter::ALL.len() + reason as usize] += 1;
    }

    pub fn spend(&mut self, phase: Phase, time_ns: u64) {
        self.0[FIRST_PHASE + phase as usize] += time_ns;
    }
}

impl Index<Counter> for Counts {
    type Output = u64;

    #[inline]
    fn index(&self, counter: Counter) -> &u64 {
        &self.0[counter as usize]
    }
}

impl IndexMut<Counter> for Counts {
    #[inline]
    fn index_mut(&mut self, counter: Counter) -> &mut u64 {
        &mut self.0[counter as usize]
    }
}
