//! The messages that clients send, and those that the game sends them.

use throng_codec::limits::MAX_REQUEST_BYTES;
use throng_codec::messages::{
    Borders, BordersRequest, Name, NameRequest, Outcome, Ping, Pong, Request, TerrainChunk,
    TerrainRequest,
};
use throng_codec::play::{Status, Template, TemplateRequest};
use throng_codec::quantise::units;
use throng_codec::{
    Channel, DecodeError, EntityId, Envelope, Envelopes, Inputs, Message, Refusal, SymbolWriter,
};
use throng_core::{Kind, Rulebook, Surroundings};
use throng_movement::PLANE_BYTES;
use throng_movement::limits::MAX_PLANES;
use throng_netio::{Allowance, CloseReason, Sender};

use super::Shard;
use crate::Counter;
use crate::counters::Counts;
use crate::limits::{NAME_REQUESTS, REALM_REQUEST_COST, REQUEST_RATE, TERRAIN_REACH_M};
use crate::link::Courier;
use crate::players::{InputQueue, Persona};
use crate::replication::View;
use crate::zone::{LOBBY, Seat, Zone, ZoneId, Zones};

/// What answering one player needs.
pub(super) struct Desk<'a> {
    pub now_us: u64,
    pub rulebook: &'a Rulebook,
    pub zones: &'a mut Zones,
    pub seat: &'a Seat,
    pub counts: &'a mut Counts,
    pub inputs: &'a mut InputQueue,
    pub requests: &'a mut Allowance,
    pub symbols: &'a mut SymbolWriter,
    pub entity: &'a EntityId,
    pub persona: &'a Option<Box<Persona>>,
    pub courier: &'a mut Courier,
    pub name_requests: &'a mut Vec<(EntityId, EntityId)>,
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
            Request::TAG => self.ask_realm(envelope.decode()?, sender),
            TemplateRequest::TAG => self.send_template(envelope.decode()?, sender),
            _ if self.seat.zone == LOBBY => false,
            TerrainRequest::TAG => self.send_terrain(envelope.decode()?, sender)?,
            NameRequest::TAG => self.send_name(envelope.decode()?, sender),
            BordersRequest::TAG => self.send_borders(sender),
            tag if self.zones[self.seat.zone].world.game.handles(tag) => {
                self.afford(envelope.body.len())
                    && self.zones[self.seat.zone].world.inbox.push_envelope(
                        self.seat.handle,
                        channel,
                        envelope,
                    )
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

    /// Every request gets an outcome, from here or from the realm.
    fn ask_realm(&mut self, request: Request<'_>, sender: &mut Sender<'_>) -> bool {
        let may_ask = self.requests.take(self.now_us, REQUEST_RATE, REALM_REQUEST_COST)
            && self.seat.zone != LOBBY
            && self.courier.keeps_up();
        let world = &mut self.zones[self.seat.zone].world;
        let refusal = match self.persona.as_deref() {
            None => Refusal::NO_SUCH_CHARACTER,
            Some(_) if request.body.len() > MAX_REQUEST_BYTES => Refusal::TOO_LARGE,
            Some(it) if may_ask && world.petition(self.seat.handle, it.lease, request) => {
                return true;
            }
            Some(_) => Refusal::BUSY,
        };
        let outcome = Outcome::new(request.number, 0, Some(refusal));
        self.answered |= sender.message(Channel::Ordered, &outcome).is_ok();
        false
    }

    /// A chunk that is not loaded is ordered, and the client is told to ask again.
    fn send_terrain(
        &mut self,
        TerrainRequest { map_number, chunk, .. }: TerrainRequest,
        sender: &mut Sender<'_>,
    ) -> Result<bool, DecodeError> {
        if !self.afford(PLANE_BYTES) {
            return Ok(false);
        }
        let Zone { world, sectors, .. } = &mut self.zones[self.seat.zone];
        let row = world.entities.row(self.seat.handle);
        // The request may have crossed a warp, after which the client has no use for it.
        let Some(row) = row.filter(|_| map_number == world.instance.map.0) else { return Ok(true) };
        let terrain = world.land.terrain();
        let centre = terrain.chunk_centre(chunk).ok_or(DecodeError::OutOfRange)?;
        if !terrain.has_chunk(chunk) {
            let position = world.entities.motion().body(row).position;
            if (0..2)
                .any(|axis| centre[axis].abs_diff(position[axis]) > units(TERRAIN_REACH_M) as u32)
            {
                return Ok(false);
            }
            sectors.keep(world, terrain.sector_at(centre), false);
        }
        let mut buffer = [0; MAX_PLANES * PLANE_BYTES];
        let answer = TerrainChunk::new(map_number, chunk, terrain.encode_chunk(chunk, &mut buffer));
        Ok(sender.message(Channel::Unordered, &answer).is_ok())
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
        self.zones[self.seat.zone].scene.find(entity).is_some_and(
            |throng_core::Presence { kind, status, .. }| {
                // Only the shard that owns a player or an extra has its name.
                if kind == Kind::PLAYER || status.is(Status::EXTRA) {
                    let has_room = self.name_requests.len() < NAME_REQUESTS;
                    self.name_requests.extend(has_room.then_some((*self.entity, entity)));
                    return has_room;
                }
                let name = self.rulebook.name_of(kind);
                self.symbols
                    .send(name, |name| sender.message(Channel::Ordered, &Name::new(entity, name)))
                    .is_ok()
            },
        )
    }

    fn send_borders(&mut self, sender: &mut Sender<'_>) -> bool {
        let Zone { world, frontier, .. } = &self.zones[self.seat.zone];
        let extent = world.land.terrain().extent();
        let regions = frontier.as_ref().map(|it| it.layout().outline(extent)).unwrap_or_default();
        self.afford(size_of_val(&regions[..]))
            && sender.message(Channel::Ordered, &Borders::new(regions[..].into())).is_ok()
    }

    fn send_template(
        &mut self,
        TemplateRequest { shelf, key, language, .. }: TemplateRequest<'_>,
        sender: &mut Sender<'_>,
    ) -> bool {
        let card = self.rulebook.content().card(shelf.name(), key.0, language);
        let texts = card.map(|it| {
            [it.id, it.name, it.description, it.icon, it.model, it.animation, it.details]
        });
        let texts @ [id, name, description, icon, model, animation, details] =
            texts.unwrap_or_default();
        let template = Template::new(
            self.rulebook.version(),
            shelf,
            key,
            id,
            name,
            description,
            icon,
            model,
            animation,
            details,
        );
        self.afford(texts.iter().map(|text| text.len()).sum())
            && sender.message(Channel::Ordered, &template).is_ok()
    }

    fn afford(&mut self, bytes: usize) -> bool {
        self.requests.take(self.now_us, REQUEST_RATE, 1 + bytes / 1024)
    }
}

impl Shard {
    /// Queues the game's messages. Skipping a reliable one would break its channel's promise, so
    /// a connection that cannot take it ends.
    pub(super) fn deliver_mail(&mut self, zone: ZoneId) {
        let zone = &mut self.zones[zone];
        for (player, channel, message) in zone.world.outbox.letters() {
            let Some(row) = zone.connection_of(player).and_then(|id| self.players.row(id)) else {
                continue;
            };
            let connection = &mut self.players.sessions[row].connection;
            if connection.closed().is_some() {
                continue;
            } else if connection.sender(&mut self.host).bytes(channel, message).is_err()
                && channel != Channel::Unreliable
            {
                connection.close(&mut self.host, CloseReason::BACKLOG.into());
            }
            self.players.due_us[row] = connection.due_us(&self.host);
        }
        zone.world.outbox.clear();
    }
}
