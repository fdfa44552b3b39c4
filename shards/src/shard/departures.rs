//! The end of a connection. A character's body outlasts it for a while, to be resumed.

use throng_codec::ConnectionId;
use throng_core::realm::Leave;
use throng_netio::{Close, CloseReason};

use super::Shard;
use super::lifecycle::SHUTTING_DOWN;
use crate::Counter;
use crate::lanes::{Eviction, Fate, Notice, ToSteward};
use crate::players::{Player, Route, Who};
use crate::zone::{LOBBY, Seat};

impl Shard {
    /// Closes connections that have been replaced, and all of them once the server is stopping.
    pub(super) fn close_unwanted(&mut self) {
        let evictions = std::mem::take(&mut self.roster.evictions);
        evictions.values().for_each(|eviction| self.evict(eviction));
        self.roster.evictions = evictions;
        if self.stop_tick.is_some() {
            (0..self.players.len()).for_each(|row| self.close(row, SHUTTING_DOWN));
        } else if self.monitor.sabotage.take_wish_to_drop() {
            (0..self.players.len()).for_each(|row| self.close(row, CloseReason::TIMED_OUT.into()));
        }
    }

    pub(super) fn evict(&mut self, &Eviction { connection, serial, reason, fate }: &Eviction) {
        let row = self.players.row(connection);
        if let Some(row) = row.filter(|&row| self.players.sessions[row].serial == serial) {
            self.players.sessions[row]
                .persona
                .iter_mut()
                .for_each(|it| it.fate = it.fate.max(fate));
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
        let persona = self.players.sessions[row].persona.as_ref();
        if persona.is_none_or(|it| it.absent_until_us.is_none()) {
            self.report_traffic(&self.players.sessions[row]);
        }
        let (until_us, Seat { zone, handle }) =
            (self.stays_until_us(row, now_us), self.players.seats[row]);
        if until_us > now_us {
            return self.players.set_absent(row, until_us);
        } else if zone != LOBBY {
            self.run_in(zone, |world, context| world.see_off(context, handle));
            let world = &self.zones[zone].world;
            if let Some(row) = world.entities.row(handle).filter(|_| self.stop_tick.is_some()) {
                self.legacy.add_character(world, row);
            }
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

    /// A character waits to be resumed, and one that was in a fight cannot get away by leaving.
    fn stays_until_us(&mut self, row: usize, now_us: u64) -> u64 {
        let (session, Seat { zone, handle }) =
            (&mut *self.players.sessions[row], self.players.seats[row]);
        let world = &self.zones[zone].world;
        let entity_row =
            world.entities.row(handle).filter(|_| zone != LOBBY && self.stop_tick.is_none());
        let Some((persona, entity_row)) = session.persona.as_mut().zip(entity_row) else {
            return 0;
        };
        if persona.fate == Fate::Vanishes {
            return 0;
        } else if persona.absent_until_us.is_none() {
            persona.exposed_until_us =
                now_us + 1000 * world.exposure_ms(&self.rulebook, entity_row);
        }
        let is_final =
            |close: Close| [CloseReason::LEFT, CloseReason::GAME_FAULT].contains(&close.reason);
        let waits =
            persona.fate == Fate::Waits && !session.connection.closed().is_some_and(is_final);
        let resume_until_us = persona
            .absent_until_us
            .unwrap_or(now_us + u64::from(self.settings.resume_s) * 1_000_000);
        persona.exposed_until_us.max(if waits { resume_until_us } else { 0 })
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
        if let Some((who, pass)) = self.roster.release(id) {
            if let Who::Character(character) = who {
                self.courier.send(&Leave::new(character));
            }
            self.peers.tell_steward(ToSteward::Left(pass));
        }
    }
}
