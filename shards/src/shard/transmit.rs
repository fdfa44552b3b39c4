//! The second half of a tick: each player that is due gets one datagram with its
//! acknowledgements, reliable messages and snapshot.

use throng_codec::quantise::UNITS_PER_METRE;
use throng_core::Game;
use throng_netio::{CloseReason, Connection, SendBatch};

use super::Shard;
use crate::overload::Shed;
use crate::prefetch::prefetch;
use crate::replication::Observer;
use crate::zone::{LOBBY, Seat, Zone, ZoneId};
use crate::{Counter, Phase};

/// Queued messages share the snapshot's datagram if they leave it this much.
const SNAPSHOT_BYTES: usize = 800;

/// An own state and an update, without their fields.
const BARE_SNAPSHOT_BYTES: usize = 120;

/// Players are served in strips of this width, west to east within each.
const STRIP_SHIFT: u32 = (128 * UNITS_PER_METRE).ilog2();

/// The players that get a datagram in this tick.
pub(super) struct Round {
    /// Each with its place in the order, and its row.
    turns: Vec<((ZoneId, [i32; 2]), u32)>,
    served: usize,
    /// The rows of those whose connections have ended.
    ended: Vec<u32>,
    /// A congested client's snapshots never get less. It holds the largest own state and update.
    least_bytes: usize,
}

impl Round {
    pub fn new(game: &Game, players: usize) -> Self {
        let least_bytes = BARE_SNAPSHOT_BYTES + 2 * game.components.replicated_bytes();
        Self {
            least_bytes,
            turns: Vec::with_capacity(players),
            served: 0,
            ended: Vec::with_capacity(players),
        }
    }

    fn row(&self, turn: usize) -> Option<usize> {
        self.turns.get(turn).map(|&(_, row)| row as usize)
    }
}

impl Shard {
    /// Neighbours see the same entities, so serving them one after another keeps those cached.
    pub(super) fn plan_round(&mut self, now_us: u64) {
        let (players, tick) = (&self.players, self.tick);
        let times = (0..).zip(players.snapshot_ticks.iter().zip(&players.due_us));
        let due = times
            .filter(|&(_, (&snapshot_tick, &due_us))| (snapshot_tick <= tick) | (due_us <= now_us));
        self.round.turns.clear();
        self.round.turns.extend(due.map(|(row, _)| {
            let Seat { zone, handle } = players.seats[row as usize];
            let entities = &self.zones[zone].world.entities;
            let [xs, ys] = entities.motion().positions();
            let place = entities.row(handle).map(|at| [ys[at] >> STRIP_SHIFT, xs[at]]);
            ((zone, place.unwrap_or_default()), row)
        }));
        self.round.turns.sort_unstable();
        self.round.served = 0;
    }

    /// Adds this tick's datagrams to `out` until it holds `limit`. Returns whether there are more,
    /// in which case send `out`, receive for a moment, and call again.
    pub fn transmit(&mut self, now_us: u64, out: &mut SendBatch, limit: usize) -> bool {
        let before = out.len();
        while let Some(row) = self.round.row(self.round.served).filter(|_| out.len() < limit) {
            self.round.served += 1;
            self.send_to(row, now_us, out);
            if self.players.sessions[row].connection.closed().is_some() {
                self.round.ended.push(row as u32);
            }
        }
        self.count_sent(out, before);
        if self.round.served < self.round.turns.len() {
            return true;
        }
        // From the back, because removing a row moves the last one into it.
        self.round.ended.sort_unstable();
        while let Some(row) = self.round.ended.pop() {
            self.end_connection(row as usize, now_us);
        }
        self.courier.post();
        self.take_reading();
        self.lap(Some(Phase::Snapshots));
        self.publish_counts();
        false
    }

    /// The kernel's sending empties the caches, so each player's state comes from memory. It is
    /// fetched in two parts, each small enough for the CPU to accept, while the one before is served.
    fn send_to(&mut self, row: usize, now_us: u64, out: &mut SendBatch) {
        let next = self.round.row(self.round.served).unwrap_or(row);
        if let Some(later) = self.round.row(self.round.served + 1) {
            // The pointers themselves are misses too.
            prefetch(&self.players.sessions[later], 0..1);
            prefetch(&self.players.views[later], 0..1);
            prefetch(&self.players.seats[later], 0..1);
        }
        for bytes in Connection::SENDING_BYTES {
            prefetch(&self.players.sessions[next].connection, bytes);
        }
        prefetch(&self.players.inputs[next], 0..1);
        self.players.views[next].prefetch_front();

        let Seat { zone, handle } = self.players.seats[row];
        let connection = &mut self.players.sessions[row].connection;
        prefetch(connection, connection.timing_bytes());
        if zone == LOBBY {
            connection.flush(now_us, &mut self.host, out);
            (self.players.due_us[row], self.players.snapshot_ticks[row]) =
                (connection.due_us(&self.host), u64::MAX);
            return;
        }
        let Zone { world, scene, .. } = &self.zones[zone];
        let Some(entity_row) = world.entities.row(handle) else {
            // A system has despawned the player.
            connection.close(&mut self.host, CloseReason::LEFT.into());
            return connection.flush(now_us, &mut self.host, out);
        };
        let observer = Observer {
            world,
            handle,
            row: entity_row,
            inputs: &self.players.inputs[row],
            is_shedding: self.governor.shed >= Shed::FarUpdates,
        };
        let share = connection.unreliable_share();
        connection.flush_with(now_us, &mut self.host, out, SNAPSHOT_BYTES, |writer| {
            let budget_bytes =
                ((writer.room() as f32 * share) as usize).max(self.round.least_bytes);
            let spare_bytes = writer.room().saturating_sub(budget_bytes);
            let view = &mut self.players.views[row];
            let tally = self.replicator.write(view, scene, &observer, spare_bytes, writer);
            self.players.views[next].prefetch_entries();
            self.counts[Counter::Snapshots] += 1;
            self.counts[Counter::UpdatesDue] += tally.due as u64;
            self.counts[Counter::UpdatesDeferred] += tally.deferred as u64;
        });
        self.players.due_us[row] = connection.due_us(&self.host);

        // Each connection has its own phase, which spreads the clients over the ticks. A snapshot
        // that a reply brought forward stands in for the nearer one of its regular turns.
        let tick_hz = self.game.tuning().tick_hz;
        let usual = u64::from(tick_hz / self.settings.snapshot_hz);
        let interval = (usual * self.governor.shed.snapshot_slowdown()).min(tick_hz.into());
        let phase = self.roster.origin(connection.id()).1 % interval;
        let earliest = self.tick + 1 + interval / 2;
        self.players.snapshot_ticks[row] = (earliest + phase).next_multiple_of(interval) - phase;
    }

    pub(super) fn count_sent(&mut self, out: &SendBatch, from: usize) {
        let added = &out.datagrams()[from..];
        self.counts[Counter::DatagramsOut] += added.len() as u64;
        self.counts[Counter::BytesOut] +=
            added.iter().map(|datagram| datagram.bytes().len() as u64).sum::<u64>();
    }
}
