//! What goes wrong. A fault notes the outages that it causes, which are all that excuses a timeout.

use std::net::SocketAddr;

use throng_core::MapId;

use crate::link::{MAX_DELAY_US, Spell};
use crate::named::named;
use crate::scenario::pick;
use crate::server::Edit;
use crate::stage::Stage;
use crate::stay::StayId;

/// More than the batches that a ring holds.
const RING_FILLING_TICKS: usize = 20;

/// The younger a server is, the less likely it is to crash, so that it gets to do some work.
const MAX_UPTIME_US: u64 = 15_000_000;

named! {
    /// A kind of fault.
    pub enum Fault {
        /// Up to a quarter of the datagrams are lost.
        Loss "loss",
        /// Datagrams queue for up to a second, and keep their order.
        Delay "delay",
        /// Some datagrams take up to a second longer than others.
        Reordering "reordering",
        /// Some datagrams arrive several times, up to a second apart.
        Duplication "duplication",
        /// Some datagrams have a bit flipped.
        BitFlip "bit_flip",
        /// Some datagrams lose their end.
        Truncation "truncation",
        /// All datagrams are lost, at times for longer than the timeout.
        Blackout "blackout",
        /// A client's port changes.
        PortChange "port_change",
        /// A client's address changes.
        AddressChange "address_change",
        /// A client is gone without a word.
        Vanish "vanish",
        /// A client goes on sending, and never receives again.
        Deafness "deafness",
        /// A client crashes, and joins again at once from the same address.
        Crash "crash",
        /// A client gives up on its connection, and resumes at once.
        Reconnect "reconnect",
        /// The server is killed, at any step of a commit, and starts again.
        ServerCrash "server_crash",
        /// The database answers nothing for a while.
        DatabaseStall "database_stall",
        /// It fails every job for a while.
        DatabaseOutage "database_outage",
        /// Commits end in an error, whether or not they have taken place.
        LostCommitReply "lost_commit_reply",
        /// A shard does nothing, at times for longer than the timeout.
        Stall "stall",
        /// A shard stalls while another hands it a new creature in every tick.
        FullRing "full_ring",
        /// The rings between shards hold only two to four batches.
        SmallRings "small_rings",
        /// A shard's ticks take up to three times the time that there is for them, or stop doing so.
        Overload "overload",
        /// No terrain is loaded for a while.
        LoaderStall "loader_stall",
        /// A system panics where some player is.
        Panic "panic",
        /// The server's sequences pass 2^32 or 2^63. The numbers of inputs and snapshots, and
        /// visits, wrap in every run.
        SequenceWrap "sequence_wrap",
        /// The server's clock passes 2^32 ticks.
        TickWrap "tick_wrap",
        /// The clients' clocks pass 2^32 µs, and so may the server's.
        MicrosecondWrap "microsecond_wrap",
    }
}

impl Fault {
    /// The time at which the server's clock wraps, if that is what the fault is.
    pub(crate) fn wrap_us(self, tick_hz: u16) -> Option<u64> {
        match self {
            Self::TickWrap => Some((1 << 32) * 1_000_000 / u64::from(tick_hz)),
            Self::MicrosecondWrap => Some(1 << 32),
            _ => None,
        }
    }

    /// Returns `None` if there is nothing to count yet.
    fn strike(self, stage: &mut Stage) -> Option<()> {
        match self {
            Self::Loss
            | Self::Delay
            | Self::Reordering
            | Self::Duplication
            | Self::BitFlip
            | Self::Truncation
            | Self::Blackout => {
                cast(self, stage);
                return None;
            }
            Self::PortChange => {
                let id = victim(stage)?;
                let old = stage.stays[id.0].address;
                readdress(stage, id, SocketAddr::new(old.ip(), old.port() + 1));
            }
            Self::AddressChange => {
                let id = victim(stage)?;
                readdress(stage, id, stage.unused_address());
            }
            Self::Vanish => {
                let id = victim(stage)?;
                stage.stays[id.0].session = None;
                give_up(stage, id);
            }
            Self::Deafness => {
                let id = victim(stage)?;
                stage.stays[id.0].deaf = true;
                give_up(stage, id);
            }
            Self::Crash => {
                let id = victim(stage)?;
                stage.stays[id.0].session = None;
                stage.dial(stage.stays[id.0].player, Some(stage.stays[id.0].address));
            }
            Self::Reconnect => {
                let id = victim(stage)?;
                stage.cut_off(id);
                stage.dial(stage.stays[id.0].player, None);
            }
            Self::ServerCrash => {
                let up_us = stage.now_us - stage.crashed_us.unwrap_or(stage.scenario.start_us);
                stage.must_crash = up_us > stage.random.u64(..MAX_UPTIME_US);
                return stage.must_crash.then_some(());
            }
            Self::DatabaseStall => {
                stage.database.stalled_until_us =
                    outage_end_us(stage).max(stage.database.stalled_until_us)
            }
            Self::DatabaseOutage => {
                stage.database.down_until_us =
                    outage_end_us(stage).max(stage.database.down_until_us)
            }
            Self::LostCommitReply => {
                stage.database.flaky_until_us = stage.now_us + stage.random.u64(..3_000_000);
                return None;
            }
            Self::Stall => {
                let shard = stage.random.usize(..stage.server.shards());
                let until_us = outage_end_us(stage);
                stage.server.stall(shard, stage.now_us..until_us);
            }
            Self::FullRing => fill_ring(stage)?,
            Self::Overload => {
                let period_us = 1_000_000 / u64::from(stage.scenario.tuning.tick_hz);
                let shard = stage.random.usize(..stage.server.shards());
                let percent = pick(&mut stage.random, &[0, 0, 110, 150, 300]);
                stage.server.workers[shard].burden_us = period_us * percent / 100;
            }
            Self::LoaderStall => {
                let until_us = outage_end_us(stage);
                let server = &mut stage.server;
                server.loader_stalled_until_us = server.loader_stalled_until_us.max(until_us);
                server.troubled_us = server.troubled_us.max(Some(until_us));
            }
            Self::Panic => {
                let id = victim(stage)?;
                stage.server.edit(stage.stays[id.0].entity?, Edit::Doom)?;
            }
            // The scenario has set these up.
            Self::SmallRings | Self::SequenceWrap | Self::TickWrap | Self::MicrosecondWrap => {
                return None;
            }
        }
        Some(())
    }
}

pub(crate) fn strike_any(faults: &[Fault], stage: &mut Stage) {
    if let Some(&fault) = stage.random.choice(faults)
        && fault.strike(stage).is_some()
    {
        stage.fault_counts.add(fault.name(), 1);
    }
}

/// Ordinary hand-offs are too rare to fill a ring, even during a long stall.
fn fill_ring(stage: &mut Stage) -> Option<()> {
    let place = stage.server.extent(MapId::START).map(|side| stage.random.i32(0..side));
    let (from, to) =
        (stage.random.usize(..stage.server.shards()), stage.server.owner(MapId::START, place)?.0);
    if from == to || stage.server.troubled_us >= Some(stage.now_us.saturating_sub(2_000_000)) {
        return None;
    }
    stage.server.stall(to, stage.now_us..stage.now_us + stage.random.u64(1_200_000..3_000_000));
    stage.server.workers[from].births = vec![place; RING_FILLING_TICKS];
    Some(())
}

/// Ends every fault that still lasts.
pub(crate) fn stop(stage: &mut Stage) {
    for player in &mut stage.players {
        player.lanes.iter_mut().for_each(|lane| lane.lift_spells());
        player.outages.iter_mut().for_each(|outage| outage.end = outage.end.min(stage.now_us));
    }
    stage.database.end_faults(stage.now_us);
    stage.server.end_stalls(stage.now_us, &mut stage.agenda);
    for fault in Fault::ALL {
        let wrap_us = fault.wrap_us(stage.scenario.tuning.tick_hz);
        let is_set_up = matches!(fault, Fault::SmallRings | Fault::SequenceWrap)
            && stage.scenario.faults.contains(fault);
        if is_set_up
            || wrap_us.is_some_and(|at_us| (stage.scenario.start_us..stage.now_us).contains(&at_us))
        {
            stage.fault_counts.add(fault.name(), 1);
        }
    }
}

/// Lays a fault on one link or on all, in one direction or in both.
fn cast(fault: Fault, stage: &mut Stage) {
    let until_us = match fault {
        Fault::Blackout => outage_end_us(stage),
        _ => stage.now_us + stage.random.u64(200_000..8_000_000),
    };
    let strength = (stage.random.f64() * 1.2).min(1.0) * pick(&mut stage.random, &[0.1, 1.0, 1.0]);
    let (first, last) = pick(&mut stage.random, &[(0, 0), (1, 1), (0, 1), (0, 1)]);
    let one = stage.random.usize(..stage.players.len());
    let hit = if stage.random.u8(..3) == 0 { 0..stage.players.len() } else { one..one + 1 };
    for player in stage.players[hit].iter_mut().filter(|player| !player.sheltered) {
        let spell = Spell { fault, strength, until_us };
        player.lanes[first..=last].iter_mut().for_each(|lane| lane.cast(spell));
        if fault == Fault::Blackout {
            player.outages.push(stage.now_us..until_us);
        }
    }
}

/// Most outages fill rings and windows, and a few outlast connections.
fn outage_end_us(stage: &mut Stage) -> u64 {
    let longest_us = match stage.random.u8(..12) {
        0 => stage.timeout_us() * 3 / 2,
        1..=6 => 2_500_000,
        _ => 400_000,
    };
    stage.now_us + stage.random.u64(longest_us / 10..longest_us)
}

fn victim(stage: &mut Stage) -> Option<StayId> {
    let player = stage.random.usize(..stage.players.len());
    stage.current_stay(player).filter(|_| !stage.players[player].sheltered).map(|stay| stay.id)
}

/// The client hears nothing until a datagram, a challenge and its response have made their way.
fn readdress(stage: &mut Stage, id: StayId, address: SocketAddr) {
    stage.readdress(id, address);
    let player = &mut stage.players[stage.stays[id.0].player];
    let slow = player.disturbed_since(stage.now_us.saturating_sub(MAX_DELAY_US));
    player.outages.push(stage.now_us..stage.now_us + if slow { 3 * MAX_DELAY_US } else { 500_000 });
}

/// The player does not come back unless it joins late. An older stay that the lost one was about
/// to replace leaves.
fn give_up(stage: &mut Stage, lost: StayId) {
    let player = &mut stage.players[stage.stays[lost.0].player];
    player.present = false;
    player.stays.iter().filter(|&&id| id != lost).for_each(|id| stage.stays[id.0].leave());
}
