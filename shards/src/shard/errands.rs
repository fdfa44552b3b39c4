//! What a parcel does for a player, once it has found it.

use std::cmp::Ordering;

use throng_codec::messages::Name;
use throng_codec::{Channel, EntityId, Envelopes, Symbol};

use super::Shard;
use crate::Counter;
use crate::lanes::{Errand, Fate, Post};
use crate::players::{self, Player, Route};
use crate::zone::{LOBBY, Seat};

impl Shard {
    /// Returns what is left of the errand, and for whom.
    pub(super) fn run_errand(
        &mut self,
        entity: EntityId,
        seat: Seat,
        errand: Errand,
    ) -> Option<(EntityId, Errand)> {
        let row =
            self.zones[seat.zone].connection_of(seat.handle).and_then(|id| self.players.row(id));
        let session = row.map(|row| &mut self.players.sessions[row]);
        match errand {
            Errand::AskName(asker) => {
                let name = session.and_then(|session| session.persona.as_ref()?.name);
                let world = &self.zones[seat.zone].world;
                let at = world.entities.row(seat.handle)?;
                let other = world
                    .alias(at)
                    .unwrap_or(self.rulebook.name_of(*world.entities.get(at, self.game.kind)));
                let name = name.or(players::Name::from(other).ok())?;
                return Some((asker, Errand::TellName(entity, name)));
            }
            Errand::TellName(named, name) => {
                let answer = Name::new(named, Symbol::Literal(&name));
                let sent =
                    session?.connection.sender(&mut self.host).message(Channel::Ordered, &answer);
                self.players.due_us[row?] = 0;
                self.counts[Counter::RequestsRefused] += u64::from(sent.is_err());
            }
            // Parcels overtake each other, so a letter waits for its connection and for its turn.
            Errand::Letter { serial, number, ref post } => {
                let session = session?;
                let persona = session.persona.as_mut()?;
                match (serial, number).cmp(&(session.serial, persona.letters)) {
                    Ordering::Less => return None,
                    // No rule runs in the lobby.
                    Ordering::Equal if seat.zone != LOBBY || !matches!(post, Post::Word(_)) => {
                        persona.letters += 1;
                    }
                    _ => return Some((entity, errand)),
                }
                match post {
                    Post::Message(message) => self.tell(row?, message),
                    Post::Chat(message) => self.tell_chat(row?, message),
                    Post::Word(word) => {
                        let word = Envelopes::new(word).next()?.ok()?;
                        self.run_in(seat.zone, |world, context| {
                            world.heed(context, seat.handle, word)
                        });
                    }
                }
            }
            Errand::Takeover { replaces, player } => {
                let is_free = session.is_some_and(|session| {
                    let persona = session.persona.as_ref();
                    session.serial == replaces
                        && persona.is_some_and(|it| {
                            it.absent_until_us.is_some() && it.fate == Fate::Waits
                        })
                });
                match row.filter(|_| is_free) {
                    Some(row) => self.take_over(row, *player),
                    // The old connection's eviction is on its way.
                    None => return Some((entity, Errand::Takeover { replaces, player })),
                }
            }
            Errand::Return(_) => unreachable!("it is for a shard"),
        }
        None
    }

    fn take_over(&mut self, row: usize, mut player: Player) {
        let seat = self.players.seats[row];
        let old = self.players.remove(row, Route::Unknown).session;
        self.zones[seat.zone].players -= 1;
        self.let_go(old.connection.id());

        let session = &mut *player.session;
        session.entity = old.entity;
        if let Some((new, old)) = session.persona.as_mut().zip(old.persona) {
            new.stay = old.stay;
        }
        session.connection.attach(&mut self.host, self.index);
        self.welcome(&mut player, seat);
        self.seat_player(player, seat);
        self.run_in(seat.zone, |world, context| world.greet(context, seat.handle));
        self.counts[Counter::Resumes] += 1;
    }
}
