//! Players joining and leaving.

use throng_codec::messages::{FieldName, Welcome};
use throng_codec::{Channel, ConnectionId, EntityId};
use throng_core::{Audience, Kind};
use throng_netio::{
    Applicant, Close, CloseReason, Connection, DropReason, Path, SendBatch, SendError,
};

use super::Shard;
use crate::players::{InputQueue, Player, Route, Session};
use crate::replication::View;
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
        let result = self.gate.receive(now_us, path, datagram, out);
        let result = result
            .map(|applicant| applicant.into_iter().for_each(|it| self.admit(now_us, it, out)));

        self.count_sent(out, before);
        result
    }

    /// A player starts on the shard that admits it. If that is not where it stands, the next
    /// tick hands it off like any other.
    fn admit(&mut self, now_us: u64, applicant: Applicant, out: &mut SendBatch) {
        let claims = *applicant.claims();
        if self.stopping_ticks.is_some() {
            return self.gate.refuse(applicant, SHUTTING_DOWN, out);
        } else if home_shard(claims.player, self.settings.shards) != self.index {
            return self.gate.refuse(applicant, CloseReason::INVALID_TOKEN.into(), out);
        }
        let Some(id) = self.roster.take_id(claims.player) else {
            return self.gate.refuse(applicant, FULL, out);
        };

        let mut connection = self.gate.accept(now_us, applicant, id, out);
        let handle = self.world.spawn(Kind::PLAYER, claims.start);
        let entity = self.world.entities.ids()[self.world.entities.len() - 1];
        if self.welcome(&mut connection, entity).is_err() {
            connection.close(&mut self.host, FULL);
        }
        let (requests, symbols) = Default::default();
        let session = Box::new(Session { connection, entity, requests, symbols });
        self.players
            .insert(Player { session, view: View::new(), inputs: InputQueue::new() }, handle);
        self.roster.admit(claims.player, id, entity);
        self.counts[Counter::Joins] += 1;
    }

    fn welcome(&mut self, connection: &mut Connection, entity: EntityId) -> Result<(), SendError> {
        let (game, mut sender) = (&self.world.game, connection.sender(&mut self.host));
        for field in game.components.seen_by(Audience::Owner) {
            sender.message(Channel::Ordered, &FieldName::new(field.number, &field.name))?;
        }
        let (tick_hz, terrain) = (game.tuning().tick_hz, game.level.terrain());
        let interval = tick_hz / self.settings.snapshot_hz;
        let welcome = Welcome::new(
            entity,
            tick_hz,
            interval,
            game.physics,
            game.level.name(),
            terrain.cells(),
            terrain.cell_shift(),
        );
        sender.message(Channel::Ordered, &welcome)
    }

    /// Closes connections that have been replaced, and all of them once the server is stopping.
    pub(super) fn close_unwanted(&mut self) {
        for index in 0..self.roster.evictions.len() {
            let (id, entity) = self.roster.evictions[index];
            self.evict(id, entity);
        }
        if self.stopping_ticks.is_some() {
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
        self.world.despawn(self.players.handles[row]);
        let id = self.players.remove(row, Route::Unknown).session.connection.id();
        match self.roster.origin(id).0 {
            origin if origin == usize::from(self.index) => self.roster.release(id),
            origin => self.peers[origin].released.push(id),
        }
        self.counts[Counter::Leaves] += 1;
    }
}
