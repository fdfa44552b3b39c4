//! Players joining, waiting and leaving.

use throng_codec::messages::{FieldName, Queued, Welcome};
use throng_codec::{Channel, ConnectionId, EntityId};
use throng_core::{Audience, Destination, Instance, MapId};
use throng_netio::{Applicant, Close, CloseReason, DropReason, Path, SendBatch};

use super::Shard;
use crate::lanes::{Notice, Pass, STEWARD, ToSteward};
use crate::players::{InputQueue, Player, Route, Session, Standing};
use crate::replication::View;
use crate::zone::{LOBBY, Seat};
use crate::{Counter, home_shard};

const FULL: Close = Close::new(CloseReason::SERVER_FULL, 10);
const SHUTTING_DOWN: Close = Close::new(CloseReason::SHUTTING_DOWN, 5);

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
        if self.stop_tick.is_some() {
            return self.gate.refuse(applicant, SHUTTING_DOWN, out);
        } else if home_shard(claims.player, self.settings.shards) != self.index {
            return self.gate.refuse(applicant, CloseReason::INVALID_TOKEN.into(), out);
        }
        let Some(id) = self.peers.keeps_up(STEWARD).then(|| self.roster.take_id()).flatten() else {
            return self.gate.refuse(applicant, FULL, out);
        };

        let mut connection = self.gate.accept(now_us, applicant, id, out);
        connection.skip_to_sequence(self.settings.first_sequence);
        let lobby = &mut self.zones[LOBBY];
        let handle = lobby.world.spawn_player(claims.player, [0; 3]);
        let entity = lobby.world.entities.ids()[lobby.world.entities.len() - 1];
        lobby.add_player(handle, id);
        let (requests, symbols) = Default::default();
        let session = Box::new(Session { connection, entity, requests, symbols });
        let player = Player { session, view: View::new(), inputs: InputQueue::new() };
        self.players.insert(player, Seat { zone: LOBBY, handle });
        self.counts[Counter::Joins] += 1;

        let start = Destination::new(Instance::shared(MapId::START), claims.start, None);
        match self.roster.admit(claims.player, id, entity, start) {
            (pass, Standing::New) => self.peers.tell_steward(ToSteward::Knock(pass)),
            (_, Standing::Knocked) => {}
            (pass, Standing::Queued(place)) => self.tell_place(pass, place),
            (pass, Standing::Inside) => self.let_in(pass),
            (pass, Standing::TurnedAway) => self.turn_away(pass),
        }
    }

    pub(super) fn let_in(&mut self, pass: Pass) {
        if let Some(member) = self.roster.set_standing(pass, Standing::Inside) {
            self.journeys.begin(member.entity, member.start, &mut self.peers);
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
        self.players.row(self.roster.set_standing(pass, standing)?.connection)
    }

    /// Tells a player where its journey has ended, and empties its view.
    pub(super) fn welcome(&mut self, player: &mut Player, seat: Seat) {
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
            game.physics,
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

    /// Closes connections that have been replaced, and all of them once the server is stopping.
    pub(super) fn close_unwanted(&mut self) {
        for index in 0..self.roster.evictions.len() {
            let (id, entity) = self.roster.evictions[index];
            self.evict(id, entity);
        }
        if self.stop_tick.is_some() {
            (0..self.players.len()).for_each(|row| self.close(row, SHUTTING_DOWN));
        }
    }

    pub(super) fn evict(&mut self, id: ConnectionId, entity: EntityId) {
        if let Some(row) =
            self.players.row(id).filter(|&row| self.players.sessions[row].entity == entity)
        {
            self.close(row, CloseReason::REPLACED.into());
        }
    }

    /// The player is removed when `transmit` has told the client.
    pub(super) fn close(&mut self, row: usize, close: Close) {
        self.players.sessions[row].connection.close(&mut self.host, close);
        self.players.due_us[row] = 0;
    }

    pub(super) fn remove_player(&mut self, row: usize) {
        let Seat { zone, handle } = self.players.seats[row];
        self.zones[zone].world.despawn(handle);
        self.zones[zone].players -= 1;
        let id = self.players.remove(row, Route::Unknown).session.connection.id();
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
