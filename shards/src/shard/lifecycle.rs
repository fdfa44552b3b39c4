//! Players joining and waiting.

use throng_codec::messages::{FieldName, Queued, Welcome};
use throng_codec::{Channel, EntityId};
use throng_core::{Audience, Destination, Instance, MapId};
use throng_netio::{Applicant, Close, CloseReason, DropReason, Path, SendBatch};

use super::Shard;
use crate::lanes::{Pass, STEWARD, ToSteward};
use crate::players::{Call, InputQueue, Persona, Player, Session, Standing, Who};
use crate::replication::View;
use crate::zone::{LOBBY, Seat};
use crate::{Counter, home_shard};

const FULL: Close = Close::new(CloseReason::SERVER_FULL, 10);
pub(super) const SHUTTING_DOWN: Close = Close::new(CloseReason::SHUTTING_DOWN, 5);

impl Shard {
    #[cold]
    pub(super) fn greet(
        &mut self,
        now_us: u64,
        path: Path,
        datagram: &[u8],
        out: &mut SendBatch,
    ) -> Result<(), DropReason> {
        let before = out.len();
        let result = self.gate.receive(now_us, path, datagram, out).map(|applicant| {
            if let Some(applicant) = applicant {
                self.admit(now_us, applicant, out);
            }
        });

        self.count_sent(out, before);
        result
    }

    /// A player waits in the lobby of the shard that admits it, until the steward lets it in.
    fn admit(&mut self, now_us: u64, applicant: Applicant, out: &mut SendBatch) {
        let claims = *applicant.claims();
        let who = if claims.lease.is_some() {
            Who::Character(claims.player)
        } else {
            Who::Visitor(claims.player)
        };
        let lease = claims.lease.unwrap_or(0);
        if self.stop_tick.is_some() {
            return self.gate.refuse(applicant, SHUTTING_DOWN, out);
        } else if claims.lease.is_some() && !self.may_host(claims.player, now_us) {
            return self.gate.refuse(applicant, CloseReason::CUT_OFF.into(), out);
        } else if home_shard(claims.player, self.settings.shards) != self.index {
            return self.gate.refuse(applicant, CloseReason::INVALID_TOKEN.into(), out);
        } else if self
            .roster
            .member(who)
            .is_some_and(|it| it.calls().any(|call| call.lease > lease))
        {
            return self.gate.refuse(applicant, CloseReason::REPLACED.into(), out);
        }
        let Some((id, serial)) =
            self.peers.keeps_up(STEWARD).then(|| self.roster.take_id()).flatten()
        else {
            return self.gate.refuse(applicant, FULL, out);
        };

        let mut connection = self.gate.accept(now_us, applicant, id, out);
        connection.skip_to_sequence(self.settings.first_sequence);
        let persona = claims
            .lease
            .map(|lease| Persona { character: claims.player, lease, ..Persona::default() }.into());
        let (entity, requests, symbols) = Default::default();
        let session = Box::new(Session { connection, serial, entity, requests, symbols, persona });
        let player = Player { session, view: View::new(), inputs: InputQueue::new() };
        let entity = self.seat_in_lobby(claims.player, player);
        self.counts[Counter::Joins] += 1;

        let start = Destination::new(Instance::shared(MapId::START), claims.start, None);
        match self
            .roster
            .admit(who, Call { connection: id, serial, entity, start, lease, letters: 0 })
        {
            (pass, Standing::New) => self.peers.tell_steward(ToSteward::Knock(pass)),
            (_, Standing::Knocked) => {}
            (pass, Standing::Queued(place)) => self.tell_place(pass, place),
            (pass, Standing::Inside) => self.let_in(pass),
            (pass, Standing::TurnedAway) => self.turn_away(pass),
        }
    }

    /// Gives the player with that id a new entity.
    pub(super) fn seat_in_lobby(&mut self, id: u64, mut player: Player) -> EntityId {
        let lobby = &mut self.zones[LOBBY].world;
        let handle = lobby.spawn_player(id, [0; 3]);
        let entity = lobby.entities.ids()[lobby.entities.len() - 1];
        player.session.entity = entity;
        self.seat_player(player, Seat { zone: LOBBY, handle });
        entity
    }

    pub(super) fn seat_player(&mut self, player: Player, seat: Seat) {
        self.zones[seat.zone].add_player(seat.handle, player.session.connection.id());
        self.players.insert(player, seat);
    }

    pub(super) fn let_in(&mut self, pass: Pass) {
        match self.roster.set_standing(pass, Standing::Inside) {
            Some((Who::Visitor(_), call)) => {
                self.journeys.begin(call.entity, call.start, &mut self.peers)
            }
            Some((Who::Character(character), _)) => self.ask_to_enter(character),
            None => {}
        }
    }

    pub(super) fn tell_place(&mut self, pass: Pass, place: u32) {
        if let Some(row) = self.waiting_row(pass, Standing::Queued(place)) {
            let connection = &mut self.players.sessions[row].connection;
            // A client that takes no messages is about to time out.
            let _ =
                connection.sender(&mut self.host).message(Channel::Ordered, &Queued::new(place));
            self.players.due_us[row] = 0;
        }
    }

    pub(super) fn turn_away(&mut self, pass: Pass) {
        if let Some(row) = self.waiting_row(pass, Standing::TurnedAway) {
            self.close(row, FULL);
        }
    }

    fn waiting_row(&mut self, pass: Pass, standing: Standing) -> Option<usize> {
        self.players.row(self.roster.set_standing(pass, standing)?.1.connection)
    }

    /// Tells a player where its journey has ended, and empties its view.
    pub(super) fn welcome(&mut self, player: &mut Player, seat: Seat) {
        if !player.view.has_begun() {
            self.report_traffic(&player.session);
        }
        let (game, world) = (&self.game, &self.zones[seat.zone].world);
        let row = world.entities.row(seat.handle).expect("it has just arrived");
        let (level, tick_hz) = (world.level(), game.tuning().tick_hz);
        let Session { connection, entity, .. } = &mut *player.session;
        let fields = game.components.seen_by(Audience::Owner).filter(|_| !player.view.has_begun());
        let mut sender = connection.sender(&mut self.host);
        let named = fields
            .map(|field| FieldName::new(field.number, &field.name))
            .try_for_each(|name| sender.message(Channel::Ordered, &name));
        let welcome = Welcome::new(
            *entity,
            tick_hz,
            tick_hz / self.settings.snapshot_hz,
            *level.physics(),
            level.name(),
            level.outline().cells(),
            level.outline().cell_shift(),
            world.instance.map.0,
            world.instance.copy,
            player.view.begin_visit(),
            world.entities.motion().body(row).position,
        );
        if named.and_then(|()| sender.message(Channel::Ordered, &welcome)).is_err() {
            connection.close(&mut self.host, CloseReason::BACKLOG.into());
        }
    }

    /// Queues an encoded message in order. To skip one would break that channel's promise, so a
    /// connection that cannot take it ends.
    pub(super) fn tell(&mut self, row: usize, message: &[u8]) {
        let connection = &mut self.players.sessions[row].connection;
        if connection.sender(&mut self.host).bytes(Channel::Ordered, message).is_err() {
            connection.close(&mut self.host, CloseReason::BACKLOG.into());
        }
        self.players.due_us[row] = 0;
    }
}
