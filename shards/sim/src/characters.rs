//! The realm's thread, and how characters get their tokens from it.

use std::net::SocketAddr;

use throng_realm::store::{Found, Job, StoreError};
use throng_realm::{Character, Request};

use crate::agenda::Happening;
use crate::stage::Stage;

/// The realm looks at its queues at least this often.
const POLL_US: u64 = 6000;

/// A job that the realm has given to the database.
pub(crate) enum Flight {
    Asked(Job),
    Answered(Result<Found, StoreError>),
}

/// A player has asked for a token, and will use it from that address or else from a new one.
pub(crate) struct Selection(pub Option<SocketAddr>);

impl Stage {
    /// Does nothing while an earlier one has no answer.
    pub fn select(&mut self, player: usize, character: u64, address: Option<SocketAddr>) {
        if self.players[player].selection.replace(Selection(address)).is_none() {
            let login = self.database.logins[player];
            self.server.realm.ask(player as u64, Request::SelectCharacter { login, character });
            self.players[player].stays.iter().for_each(|id| self.stays[id.0].is_superseded = true);
        }
    }

    pub fn run_realm(&mut self) {
        let server = &mut self.server;
        server.link.receive(|batch| server.realm.hear(batch));
        // Things arrive between any two steps of a round.
        while self.random.u8(..5) > 0 && self.step_realm() {}
        self.server.link.send(self.server.realm.take_orders());
        for (player, answer) in self.server.realm.take_answers() {
            let player = player as usize;
            let Selection(address) = self.players[player].selection.take().expect("it has asked");
            let character: Option<Character> =
                answer.ok().and_then(|answer| answer.try_into().ok());
            if self.players[player].present {
                self.connect(player, address, Some(character.expect("it may be selected").lease));
            }
        }
        self.agenda.add(self.now_us + self.random.u64(1..POLL_US), Happening::Realm);
    }

    /// Says whether anything happened.
    pub fn step_realm(&mut self) -> bool {
        let Self { now_us, server, database, random, notes, fault_counts, .. } = self;
        if *now_us < database.stalled_until_us && server.flight.is_some() {
            return false;
        }
        let unix_s = server.game.tuning().epoch_s + *now_us / 1_000_000;
        server.flight = match server.flight.take() {
            None => match server.realm.next_job(*now_us, unix_s).expect("it is alone") {
                Some(job) => Some(Flight::Asked(job)),
                None => return false,
            },
            Some(Flight::Asked(job)) => Some(Flight::Answered(database.carry_out(
                *now_us,
                job,
                random,
                notes,
                fault_counts,
            ))),
            Some(Flight::Answered(result)) => {
                server.realm.finish(*now_us, result);
                None
            }
        };
        true
    }
}
