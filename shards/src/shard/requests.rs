//! The messages that clients send, and those that the game sends them.

use throng_codec::messages::{Name, NameRequest, Ping, Pong, TerrainChunk, TerrainRequest};
use throng_codec::{Channel, DecodeError, Envelope, Envelopes, Inputs, Message, SymbolWriter};
use throng_core::{Game, Handle, Kind, Mail};
use throng_movement::CHUNK_BYTES;
use throng_netio::{Allowance, CloseReason, Sender};

use super::Shard;
use crate::Counter;
use crate::limits::REQUEST_RATE;
use crate::monitor::Counts;
use crate::players::InputQueue;
use crate::replication::{Scene, View};

/// What answering one player needs.
pub(super) struct Desk<'a> {
    pub now_us: u64,
    pub game: &'a Game,
    pub inbox: &'a mut Mail,
    pub player: &'a Handle,
    pub scene: &'a Scene,
    pub counts: &'a mut Counts,
    pub inputs: &'a mut InputQueue,
    pub requests: &'a mut Allowance,
    pub symbols: &'a mut SymbolWriter,
    /// The box itself, so that a datagram of inputs need not load the pointer.
    #[allow(clippy::borrowed_box)]
    pub view: &'a Box<View>,
    pub answered: bool,
}

impl Desk<'_> {
    #[inline]
    pub fn take(&mut self, channel: Channel, bytes: &[u8], sender: &mut Sender<'_>) {
        for envelope in Envelopes::new(bytes) {
            let handled = envelope.and_then(|envelope| match envelope.tag {
                Inputs::TAG => self.take_inputs(envelope),
                _ => self.take_request(channel, envelope, sender),
            });
            self.counts[Counter::BadMessages] += u64::from(handled.is_err());
        }
    }

    #[inline]
    fn take_inputs(&mut self, envelope: Envelope<'_>) -> Result<(), DecodeError> {
        self.inputs.receive(&envelope.decode()?);
        self.counts[Counter::InputDatagrams] += 1;
        Ok(())
    }

    #[inline(never)]
    fn take_request(
        &mut self,
        channel: Channel,
        envelope: Envelope<'_>,
        sender: &mut Sender<'_>,
    ) -> Result<(), DecodeError> {
        let answered = match envelope.tag {
            Ping::TAG => {
                let Ping { payload, .. } = envelope.decode()?;
                self.afford(2 * payload.len())
                    && sender.message(channel, &Pong::new(payload)).is_ok()
            }
            TerrainRequest::TAG => self.send_terrain(envelope.decode()?, sender)?,
            NameRequest::TAG => self.send_name(envelope.decode()?, sender),
            tag if self.game.handles(tag) => {
                self.afford(envelope.body.len())
                    && self.inbox.push_envelope(*self.player, channel, envelope)
            }
            _ => {
                self.counts[Counter::UnknownMessages] += 1;
                return Ok(());
            }
        };
        self.answered |= answered;
        self.counts[Counter::RequestsRefused] += u64::from(!answered);
        Ok(())
    }

    fn send_terrain(
        &mut self,
        request: TerrainRequest,
        sender: &mut Sender<'_>,
    ) -> Result<bool, DecodeError> {
        if !self.afford(CHUNK_BYTES) {
            return Ok(false);
        }
        let floors =
            self.game.level.terrain().encode_chunk(request.chunk).ok_or(DecodeError::OutOfRange)?;
        Ok(sender.message(Channel::Unordered, &TerrainChunk::new(request.chunk, &floors)).is_ok())
    }

    /// An entity that the player cannot see gets no answer, like one that does not exist.
    fn send_name(
        &mut self,
        NameRequest { entity, .. }: NameRequest,
        sender: &mut Sender<'_>,
    ) -> bool {
        if !self.afford(0) || !self.view.holds(entity) {
            return false;
        }
        self.scene.public_field(entity, self.game.kind.number()).is_some_and(|kind| {
            let name = self.game.level.name_of(bytemuck::pod_read_unaligned::<Kind>(kind));
            self.symbols
                .send(name, |name| sender.message(Channel::Ordered, &Name::new(entity, name)))
                .is_ok()
        })
    }

    fn afford(&mut self, bytes: usize) -> bool {
        self.requests.take(self.now_us, REQUEST_RATE, 1 + bytes / 1024)
    }
}

impl Shard {
    /// Queues the game's messages. Skipping a reliable one would break its channel's promise, so
    /// a connection that cannot take it ends.
    pub(super) fn deliver_mail(&mut self) {
        for (player, channel, message) in self.world.outbox.letters() {
            let Some(row) = self.players.row_of(player) else { continue };
            let connection = &mut self.players.sessions[row].connection;
            if connection.sender(&mut self.host).bytes(channel, message).is_err()
                && channel != Channel::Unreliable
            {
                connection.close(&mut self.host, CloseReason::BACKLOG.into());
            }
            self.players.due_us[row] = connection.due_us(&self.host);
        }
        self.world.outbox.clear();
    }
}
