//! The second half of a tick: each player that is due gets one datagram with its
//! acknowledgements, reliable messages and snapshot.

use throng_netio::{CloseReason, SendBatch};

use super::Shard;
use crate::Counter;
use crate::players::Session;
use crate::replication::Observer;

/// Queued messages share the snapshot's datagram if they leave it this much.
const SNAPSHOT_BYTES: usize = 800;

/// A congested client's snapshots never get less. It holds the largest own state and update.
const MIN_SNAPSHOT_BYTES: usize = 350;

impl Shard {
    /// Adds this tick's datagrams to `out` until it holds `limit`. Returns whether there may be
    /// more, in which case send `out`, receive for a moment, and call again.
    pub fn transmit(&mut self, now_us: u64, out: &mut SendBatch, limit: usize) -> bool {
        let before = out.len();
        let mut next = self.next_due(self.cursor, now_us);
        while let Some(row) = next.filter(|_| out.len() < limit) {
            next = self.next_due(row + 1, now_us);
            self.send_to(row, now_us, out);
            self.cursor = row + 1;
            if self.players.sessions[row].connection.closed().is_some() {
                self.remove_player(row);
                self.cursor = row;
                next = self.next_due(row, now_us);
            }
        }
        self.count_sent(out, before);
        if next.is_none() {
            self.cursor = usize::MAX;
            self.publish_counts();
        }
        next.is_some()
    }

    #[inline]
    fn next_due(&self, from: usize, now_us: u64) -> Option<usize> {
        let (players, tick) = (&self.players, self.world.tick);
        let mut times = players.snapshot_ticks.get(from..)?.iter().zip(&players.due_us[from..]);
        times
            .position(|(&snapshot_tick, &due_us)| (snapshot_tick <= tick) | (due_us <= now_us))
            .map(|offset| from + offset)
    }

    fn send_to(&mut self, row: usize, now_us: u64, out: &mut SendBatch) {
        let handle = self.players.handles[row];
        let Session { connection, view, entity, .. } = &mut *self.players.sessions[row];
        let Some(entity_row) = self.world.entities.row(handle) else {
            // A system has despawned the player.
            connection.close(&mut self.host, CloseReason::LEFT.into());
            return connection.flush(now_us, &mut self.host, out);
        };
        if !self.scene.shows(handle, *entity) {
            // The player joined after this tick ran.
            return connection.flush(now_us, &mut self.host, out);
        }

        let observer = Observer {
            world: &self.world,
            handle,
            row: entity_row,
            inputs: &self.players.inputs[row],
        };
        let share = connection.unreliable_share();
        connection.flush_with(now_us, &mut self.host, out, SNAPSHOT_BYTES, |writer| {
            let budget_bytes = ((writer.room() as f32 * share) as usize).max(MIN_SNAPSHOT_BYTES);
            let spare_bytes = writer.room().saturating_sub(budget_bytes);
            let tally = self.replicator.write(view, &self.scene, &observer, spare_bytes, writer);
            self.counts[Counter::Snapshots] += 1;
            self.counts[Counter::UpdatesDue] += tally.due as u64;
            self.counts[Counter::UpdatesDeferred] += tally.deferred as u64;
        });
        self.players.due_us[row] = connection.due_us(&self.host);

        // Each connection has its own phase, which spreads the clients over the ticks. A snapshot
        // that a reply brought forward stands in for the nearer one of its regular turns.
        let interval = u64::from(self.world.game.tuning().tick_hz / self.settings.snapshot_hz);
        let phase = self.roster.origin(connection.id()).1 % interval;
        let earliest = self.world.tick + 1 + interval / 2;
        self.players.snapshot_ticks[row] = (earliest + phase).next_multiple_of(interval) - phase;
    }

    pub(super) fn count_sent(&mut self, out: &SendBatch, from: usize) {
        let added = &out.datagrams()[from..];
        self.counts[Counter::DatagramsOut] += added.len() as u64;
        self.counts[Counter::BytesOut] +=
            added.iter().map(|datagram| datagram.bytes().len() as u64).sum::<u64>();
    }
}
