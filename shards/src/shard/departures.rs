//! The end of a connection. A character's body outlasts it for a while, to be resumed.

use throng_codec::ConnectionId;
use throng_netio::{Close, CloseReason};

use super::Shard;
use super::lifecycle::SHUTTING_DOWN;
use crate::Counter;
use crate::lanes::{Eviction, Notice, ToSteward};
use crate::players::{Player, Route};
use crate::zone::{LOBBY, Seat};

impl Shard {
    /// Closes connections that have been replaced, and all of them once the server is stopping.
    pub(super) fn close_unwanted(&mut self) {
        let evictions = std::mem::take(&mut self.roster.evictions);
        evictions.values().for_each(|eviction| self.evict(eviction));
        self.roster.evictions = evictions;
        if self.stop_tick.is_some() {
            (0..self.players.len()).for_each(|row| self.close(row, SHUTTING_DOWN));
        }
    }

    pub(super) fn evict(&mut self, &Eviction { connection, serial, reason, retires }: &Eviction) {
        let row = self.players.row(connection);
        if let Some(row) = row.filter(|&row| self.players.sessions[row].serial == serial) {
            self.players.sessions[row].persona.iter_mut().for_each(|it| it.is_retired |= retires);
            self.close(row, reason.into());
        }
    }

    /// The connection ends when `transmit` has told the client.
    pub(super) fn close(&mut self, row: usize, close: Close) {
        self.players.sessions[row].connection.close(&mut self.host, close);
        self.players.due_us[row] = 0;
    }

    /// For a player whose connection has closed. It is due again when its body has waited enough.
    pub(super) fn end_connection(&mut self, row: usize, now_us: u64) {
        let until_us = now_us + u64::from(self.settings.resume_s) * 1_000_000;
        if self.may_wait(row) && self.players.set_absent(row, until_us) > now_us {
            return;
        }
        let id = self.players.sessions[row].connection.id();
        // The home may have stopped already, and then asks for no new stay either.
        self.save(
            row,
            if self.stop_tick.is_some() { self.index } else { self.roster.origin(id).0 },
        );
        self.unseat_player(row);
        self.let_go(id);
    }

    fn may_wait(&self, row: usize) -> bool {
        let (session, Seat { zone, handle }) =
            (&self.players.sessions[row], self.players.seats[row]);
        let is_final =
            |close: Close| [CloseReason::LEFT, CloseReason::GAME_FAULT].contains(&close.reason);
        session.persona.as_ref().is_some_and(|persona| !persona.is_retired)
            && !session.connection.closed().is_some_and(is_final)
            && zone != LOBBY
            && self.zones[zone].world.entities.row(handle).is_some()
            && self.stop_tick.is_none()
    }

    /// Takes a player out of the table, and its entity out of the game.
    pub(super) fn unseat_player(&mut self, row: usize) -> Player {
        let Seat { zone, handle } = self.players.seats[row];
        self.zones[zone].world.despawn(handle);
        self.zones[zone].players -= 1;
        self.players.remove(row, Route::Unknown)
    }

    /// Returns the id of a connection that is no more.
    pub(super) fn let_go(&mut self, id: ConnectionId) {
        match self.roster.origin(id).0 {
            origin if origin == self.index => self.release(id),
            origin => self.peers.tell(origin, Notice::Released(id)),
        }
        self.counts[Counter::Leaves] += 1;
    }

    pub(super) fn release(&mut self, id: ConnectionId) {
        if let Some(pass) = self.roster.release(id) {
            self.peers.tell_steward(ToSteward::Left(pass));
        }
    }
}
