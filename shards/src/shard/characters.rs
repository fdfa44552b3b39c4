//! A home shard's dealings with the realm: it asks who may enter, and carries out the orders.

use throng_codec::{EntityId, Envelopes, Reader, Wire};
use throng_core::realm::nodes::Itinerary;
use throng_core::realm::{Dismissal, Enter, Order, OrderKind, State};
use throng_netio::{Close, CloseReason};

use super::Shard;
use crate::lanes::{Errand, Fate, JourneyId, Post};
use crate::limits::REALM_ORDERS;
use crate::players::{Call, Name, Player, Stay, Who};
use crate::zone::LOBBY;

impl Shard {
    /// Asks about the character's connection that waits in the lobby.
    pub(super) fn ask_to_enter(&mut self, character: u64) {
        if let Some(member) = self.roster.member(Who::Character(character))
            && let Some(caller) = member.caller
        {
            self.courier.send(&Enter::new(character, caller.lease, member.admitted.is_some()));
        }
    }

    pub(super) fn take_orders(&mut self) {
        for _ in 0..REALM_ORDERS {
            let order = (self.action_room > 0).then(|| self.courier.take());
            let Some(Order { character, kind, .. }) = order.flatten() else { break };
            match kind {
                OrderKind::Admit { lease, name, state, messages, itinerary } => {
                    let start = state.as_deref().map(|state| (state, itinerary.as_deref()));
                    self.let_character_in(character, lease, &name, start, &messages);
                }
                OrderKind::Letter { lease, message } => {
                    self.send_letter(character, lease, Post::Message(message));
                }
                OrderKind::Word(word) => _ = self.send_letter(character, None, Post::Word(word)),
                OrderKind::Dismiss { lease, cause } => {
                    let (reason, fate) = match cause {
                        Dismissal::Replaced => (CloseReason::REPLACED, Fate::Waits),
                        Dismissal::Banned => (CloseReason::BANNED, Fate::Retires),
                        Dismissal::Kicked => (CloseReason::KICKED, Fate::Retires),
                        Dismissal::Maintenance => (CloseReason::MAINTENANCE, Fate::Retires),
                        Dismissal::Transferred => (CloseReason::TRANSFERRED, Fate::Vanishes),
                        _ => (CloseReason::REPLACED, Fate::Retires),
                    };
                    self.roster.evict(Who::Character(character), lease, reason, fate);
                }
                OrderKind::Marks { map, copy, marks } => self.take_marks(&map, copy, &marks),
                OrderKind::Placed { map, copy } => self.doubt_marks(&map, copy),
                OrderKind::Bulletin { message, .. } => {
                    self.take_bulletin(Envelopes::new(&message).flatten().next());
                }
                OrderKind::Cleared { entity, journey } => {
                    self.journeys.clear(JourneyId { entity: EntityId(entity), serial: journey });
                }
                OrderKind::Marshal(action) => {
                    self.tell_marshal(Envelopes::new(&action).flatten().next());
                }
                OrderKind::Tenure { realm, until_us } => self.tenures.renew(realm, until_us),
                OrderKind::Vacate { realm, maps, keeps_copies } => {
                    self.vacate(realm, &maps, keeps_copies);
                }
                _ => {}
            }
        }
    }

    /// A new stay starts with an encoded state, and perhaps an itinerary.
    fn let_character_in(
        &mut self,
        character: u64,
        lease: u64,
        name: &str,
        start: Option<(&[u8], Option<&[u8]>)>,
        messages: &[Vec<u8>],
    ) {
        let Some(member) = self.roster.member(Who::Character(character)) else { return };
        let Some(caller) = member.caller.filter(|caller| caller.lease == lease) else { return };
        let body = member.admitted;
        // The body has left while the realm was asked, and its last save has been sent since.
        if body.is_some() == start.is_some() {
            return self.ask_to_enter(character);
        }
        let entity = body.unwrap_or(caller).entity;
        (member.caller, member.admitted) = (None, Some(Call { entity, ..caller }));

        let row = self.players.row(caller.connection).expect("a caller waits in the lobby");
        messages.iter().for_each(|message| self.tell(row, message));
        let persona = self.players.sessions[row].persona.as_mut().expect("it is a character's");
        persona.name = Some(Name::from(name).unwrap_or_default());
        let state = start.and_then(|it| State::read(&mut Reader::new(it.0)).ok());
        let itinerary = start.and_then(|it| Itinerary::read(&mut Reader::new(it.1?)).ok());
        match (body, state) {
            (Some(body), _) => self.send_to_body(row, body),
            (None, Some(state)) => self.begin_stay(row, character, caller, &state, itinerary),
            (None, None) => self.close(row, Close::new(CloseReason::GAME_FAULT, 10)),
        }
    }

    fn begin_stay(
        &mut self,
        row: usize,
        character: u64,
        caller: Call,
        state: &State<'_>,
        itinerary: Option<Itinerary<'_>>,
    ) {
        let lobby = &mut self.zones[LOBBY].world;
        let entity_row =
            lobby.entities.row(self.players.seats[row].handle).expect("it is in the lobby");
        if !lobby.restore(&self.game, entity_row, state) {
            self.report_fault(LOBBY);
            return self.close(row, Close::new(CloseReason::GAME_FAULT, 10));
        }
        lobby.name_character(entity_row, character);
        let (haven, now_ms) =
            (state.destination(&self.game), self.game.tuning().time_ms(self.tick));
        let sojourn = self.heritage.take_sojourn(&self.game, (character, state), now_ms);
        let sojourn = itinerary.map_or(sojourn, |it| {
            lobby.unpack(entity_row, it.luggage);
            it.destination(&self.game)
        });
        if let Some((haven, position)) = haven.zip(state.position).filter(|_| sojourn.is_some()) {
            lobby.set_haven(entity_row, haven.instance.map, position);
        }
        let next_save_tick = self.first_save_tick(caller.serial);
        let persona = self.players.sessions[row].persona.as_mut().expect("it is a character's");
        persona.stay = Some(Stay { lease: caller.lease, saves: 0, next_save_tick });
        let to = sojourn.or(haven).unwrap_or(caller.start);
        self.journeys.begin(caller.entity, to, &mut self.peers);
    }

    fn send_to_body(&mut self, row: usize, body: Call) {
        let player = self.unseat_player(row);
        player.session.connection.detach(&mut self.host);
        self.send_errand(
            body.entity,
            Errand::Takeover { replaces: body.serial, player: player.into() },
        );
    }

    /// A connection has found no body to take over. It starts again from the last save.
    pub(super) fn take_back(&mut self, mut player: Player) {
        let persona = player.session.persona.as_mut().expect("it is a character's");
        let (character, serial) = (persona.character, player.session.serial);
        player.session.connection.attach(&mut self.host, self.index);
        let entity = self.seat_in_lobby(character, player);
        if let Some(member) = self.roster.member(Who::Character(character))
            && let Some(call) = member.admitted.take_if(|call| call.serial == serial)
            && member.caller.is_none()
        {
            member.caller = Some(Call { entity, letters: 0, ..call });
            self.ask_to_enter(character);
        }
    }

    /// Returns the entity that it follows, if the character is there.
    pub(super) fn send_letter(
        &mut self,
        character: u64,
        lease: Option<u64>,
        post: Post,
    ) -> Option<EntityId> {
        let call = self.roster.member(Who::Character(character))?.admitted.as_mut();
        let call = call.filter(|call| lease.is_none_or(|lease| lease == call.lease))?;
        let (entity, serial, number) = (call.entity, call.serial, call.letters);
        call.letters += 1;
        self.send_errand(entity, Errand::Letter { serial, number, post });
        Some(entity)
    }
}
