//! A home shard's dealings with the realm: it asks who may enter, and carries out the orders.

use throng_codec::{EntityId, Envelopes, Reader, Wire};
use throng_core::realm::{Dismissal, Enter, Order, OrderKind, State};
use throng_netio::{Close, CloseReason};

use super::Shard;
use crate::lanes::{Errand, Post};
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
            let Some(Order { character, kind }) = order.flatten() else { break };
            match kind {
                OrderKind::Admit { lease, name, state, messages } => {
                    self.let_character_in(character, lease, &name, state.as_deref(), &messages);
                }
                OrderKind::Letter { lease, message } => {
                    self.send_letter(character, lease, Post::Message(message));
                }
                OrderKind::Word(word) => _ = self.send_letter(character, None, Post::Word(word)),
                OrderKind::Dismiss { lease, cause } => {
                    let reason = match cause {
                        Dismissal::Banned => CloseReason::BANNED,
                        Dismissal::Kicked => CloseReason::KICKED,
                        Dismissal::Maintenance => CloseReason::MAINTENANCE,
                        _ => CloseReason::REPLACED,
                    };
                    self.roster.evict(
                        Who::Character(character),
                        lease,
                        reason,
                        cause != Dismissal::Replaced,
                    );
                }
                OrderKind::Marks { map, copy, marks } => self.take_marks(&map, copy, &marks),
                OrderKind::Bulletin { message, .. } => {
                    self.take_bulletin(Envelopes::new(&message).flatten().next());
                }
                _ => {}
            }
        }
    }

    fn let_character_in(
        &mut self,
        character: u64,
        lease: u64,
        name: &str,
        state: Option<&[u8]>,
        messages: &[Vec<u8>],
    ) {
        let Some(member) = self.roster.member(Who::Character(character)) else { return };
        let Some(caller) = member.caller.filter(|caller| caller.lease == lease) else { return };
        let body = member.admitted;
        // The body has left while the realm was asked, and its last save has been sent since.
        if body.is_some() == state.is_some() {
            return self.ask_to_enter(character);
        }
        let entity = body.unwrap_or(caller).entity;
        (member.caller, member.admitted) = (None, Some(Call { entity, ..caller }));

        let row = self.players.row(caller.connection).expect("a caller waits in the lobby");
        messages.iter().for_each(|message| self.tell(row, message));
        let persona = self.players.sessions[row].persona.as_mut().expect("it is a character's");
        persona.name = Some(Name::from(name).unwrap_or_default());
        match (body, state.and_then(|bytes| State::read(&mut Reader::new(bytes)).ok())) {
            (Some(body), _) => self.send_to_body(row, body),
            (None, Some(state)) => self.begin_stay(row, character, caller, &state),
            (None, None) => self.close(row, Close::new(CloseReason::GAME_FAULT, 10)),
        }
    }

    fn begin_stay(&mut self, row: usize, character: u64, caller: Call, state: &State<'_>) {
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
