//! A client without I/O: time and datagrams go in, datagrams and events come out.

use std::net::SocketAddr;

use throng_codec::limits::FIRST_GAME_TAG;
use throng_codec::messages::{NameRequest, Ping};
use throng_codec::quantise::units;
use throng_codec::{Body, Channel, EntityId, Envelope, Envelopes, Input, Message, Wire};

use throng_netio::{
    Close, CloseReason, ConnectToken, Connection, Dialer, DropReason, Host, Rate, SendBatch,
    SendError, Settings,
};

use crate::inbox::Inbox;
use crate::{Character, Entity, Event, Map, Pose, RequestId, Transport};

/// While this many events wait to be taken, datagrams are dropped. Reliable ones come again.
const MAX_EVENTS: usize = 1 << 16;

/// More than any message of inputs takes.
const INPUT_BYTES: usize = 256;

/// The ends that a new connection can make good.
pub(crate) const PASSING: [CloseReason; 9] = [
    CloseReason::TIMED_OUT,
    CloseReason::SHUTTING_DOWN,
    CloseReason::INVALID_TOKEN,
    CloseReason::EXPIRED_TOKEN,
    CloseReason::SPENT_TOKEN,
    CloseReason::EXHAUSTED,
    CloseReason::BACKLOG,
    CloseReason::TRANSFERRED,
    CloseReason::CUT_OFF,
];

/// How a session behaves.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The game's build. A server can refuse older ones with "update required".
    pub build: u32,
    /// Terrain is fetched this far around the player, up to a kilometre.
    pub terrain_reach_m: f32,
    /// The session closes after hearing nothing for this long.
    pub timeout_ms: u32,
    /// When the connection drops or the server goes away, the session waits this long to be
    /// [resumed](Session::resume) before it closes.
    pub resume_s: u32,
    /// For a [`Client`](crate::Client) that knows the server's gateway.
    pub transport: Transport,
    /// Each message but snapshots and terrain also comes as an [`Event::Message`], for bindings that read them by themselves.
    pub raw_messages: bool,
}

impl Options {
    fn timeout_us(&self) -> u64 {
        u64::from(self.timeout_ms) * 1000
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            build: 0,
            terrain_reach_m: 64.0,
            timeout_ms: (Settings::default().timeout_us / 1000) as u32,
            resume_s: 0,
            transport: Transport::Auto,
            raw_messages: false,
        }
    }
}

/// What a session has counted and measured.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Inputs made.
    pub inputs: u64,
    /// Snapshots applied.
    pub snapshots: u64,
    /// The server's tick in the newest of them.
    pub snapshot_tick: u64,
    /// Entity states in those.
    pub updates: u64,
    /// The bytes of those states, and of leaves.
    pub update_bytes: u64,
    /// The bytes of all datagrams received.
    pub bytes_in: u64,
    /// Snapshots that moved the player from where it was predicted to be.
    pub corrections: u64,
    /// Messages that could not be read.
    pub bad_messages: u64,
    /// The entities in view.
    pub in_view: usize,
    /// The shard that has the player.
    pub shard: u8,
    /// The smoothed round trip.
    pub rtt_us: u32,
    /// From making the newest confirmed input to the tick that applied it, plus the way back.
    pub input_delay_us: u64,
}

enum Link {
    Dialing(Box<Dialer>),
    Open(Box<Connection>),
    /// It has ended for that reason, and another may follow.
    Interrupted(Close),
}

/// One player's stay on a server. Times are microseconds on any clock that does not run backwards.
pub struct Session {
    server: SocketAddr,
    options: Options,
    link: Link,
    host: Host,
    pub(crate) inbox: Inbox,
    /// The session closes unless a connection has been made by then.
    give_up_us: Option<u64>,
    pub(crate) closed: bool,
}

impl Session {
    /// Starts connecting to `server`. `entropy` must be fresh from the operating system's random
    /// source.
    pub fn new(token: ConnectToken, server: SocketAddr, options: Options, entropy: u64) -> Self {
        let mut settings = Settings::default();
        (settings.timeout_us, settings.datagram_rate) = (options.timeout_us(), Rate::UNLIMITED);
        let link =
            Link::Dialing(Box::new(Dialer::new(token, server.into(), entropy, options.build, 0)));
        let mut inbox = Inbox::default();
        inbox.passes_all_on = options.raw_messages;
        Self {
            server,
            options,
            link,
            host: Host::new(settings),
            inbox,
            give_up_us: None,
            closed: false,
        }
    }

    /// Goes on after [`Event::Interrupted`] with a new token for the same character, and repeats
    /// the requests that have no outcome. It does nothing at any other time.
    pub fn resume(&mut self, token: ConnectToken, server: SocketAddr, entropy: u64) {
        if self.is_interrupted() {
            self.inbox.transfer = None;
            let dialer = Dialer::new(token, server.into(), entropy, self.options.build, 0);
            (self.server, self.link) = (server, Link::Dialing(dialer.into()));
        }
    }

    /// Whether it waits to be [resumed](Self::resume). It does again if a resume fails.
    pub fn is_interrupted(&self) -> bool {
        matches!(self.link, Link::Interrupted(close) if close.reason != CloseReason::LEFT)
            && !self.closed
    }

    /// Whether it has ended for good, so that [`Event::Closed`] is its last event.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// After [`Event::Interrupted`] for a transfer to another node, the token to [resume](Self::resume)
    /// with. A [`Client`](crate::Client) follows it by itself.
    pub fn take_transfer(&mut self) -> Option<ConnectToken> {
        let is_interrupted = self.is_interrupted();
        self.inbox.transfer.take_if(|_| is_interrupted)
    }

    /// Takes a datagram from the server, and opens it in place.
    pub fn receive(&mut self, now_us: u64, datagram: &mut [u8]) -> Result<(), DropReason> {
        self.inbox.stats.bytes_in += datagram.len() as u64;
        match &mut self.link {
            Link::Dialing(dialer) => {
                if let Some(connection) = dialer.receive(now_us, datagram)? {
                    (self.link, self.give_up_us) = (Link::Open(Box::new(connection)), None);
                }
                Ok(())
            }
            Link::Interrupted(_) => Err(DropReason::UnknownConnection),
            Link::Open(_) if self.inbox.events.len() >= MAX_EVENTS => Err(DropReason::NoRoom),
            Link::Open(connection) => {
                (self.inbox.stats.rtt_us, self.inbox.stats.shard) =
                    (connection.rtt_us(), connection.route());
                connection.receive(
                    now_us,
                    &mut self.host,
                    self.server.into(),
                    datagram,
                    |channel, bytes, _| {
                        for envelope in Envelopes::new(bytes) {
                            let taken = envelope
                                .and_then(|envelope| self.inbox.take(now_us, channel, envelope));
                            self.inbox.stats.bad_messages += u64::from(taken.is_err());
                        }
                    },
                )
            }
        }
    }

    /// Runs one frame, at any frame rate: applies `input` to each tick since the last frame,
    /// moves every pose on, and adds what must be sent to `out`.
    pub fn update(&mut self, now_us: u64, input: Input, out: &mut SendBatch) {
        self.inbox.hero.now_us = now_us;
        let ended = match &mut self.link {
            Link::Dialing(dialer) => {
                dialer.flush(now_us, &self.host, out);
                dialer.failure()
            }
            Link::Interrupted(close) => Some(*close),
            Link::Open(connection) if self.inbox.transfer.is_some() => {
                connection.close(&mut self.host, CloseReason::LEFT.into());
                connection.flush(now_us, &mut self.host, out);
                Some(CloseReason::TRANSFERRED.into())
            }
            Link::Open(connection) => {
                if let Some(play) =
                    self.inbox.play.as_mut().filter(|_| connection.closed().is_none())
                {
                    self.inbox.dealings.send(now_us, &mut connection.sender(&mut self.host));
                    self.inbox.templates.send(now_us, |request| {
                        connection.sender(&mut self.host).message(Channel::Ordered, request).is_ok()
                    });
                    self.inbox.stats.inputs += play.advance(now_us, connection.rtt_us(), input);
                    if let Some(live) = &mut play.live {
                        let ([x, y, _], reach) = (
                            live.prediction.body.position,
                            units(self.options.terrain_reach_m.clamp(8.0, 1000.0)),
                        );
                        self.inbox.fetcher.update(
                            now_us,
                            &mut play.map,
                            [x, y],
                            reach,
                            &mut connection.sender(&mut self.host),
                        );
                        while live.prediction.has_unsent() && connection.closed().is_none() {
                            connection.flush_with(
                                now_us,
                                &mut self.host,
                                out,
                                INPUT_BYTES,
                                |writer| live.prediction.write_unsent(play.ack, writer),
                            );
                        }
                    }
                }
                if connection.due_us(&self.host) <= now_us {
                    connection.flush(now_us, &mut self.host, out);
                }
                connection.closed()
            }
        };
        if let Some(close) = ended.filter(|_| !self.closed) {
            self.end(now_us, close);
        }
    }

    fn end(&mut self, now_us: u64, close: Close) {
        self.inbox.dealings.give_up_lines(&mut self.inbox.events);
        let is_news = self.give_up_us.is_none();
        let least_us = if self.inbox.transfer.is_some() { self.options.timeout_us() } else { 0 };
        let patience_us = (u64::from(self.options.resume_s) * 1_000_000).max(least_us);
        // All who were dropped may come back at once.
        let may_pass =
            PASSING.contains(&close.reason) || !is_news && close.reason == CloseReason::SERVER_FULL;
        if may_pass && now_us < *self.give_up_us.get_or_insert(now_us + patience_us) {
            self.link = Link::Interrupted(close);
            if is_news {
                self.inbox.interrupt();
                self.inbox.events.push_back(Event::Interrupted(close));
            }
        } else {
            self.closed = true;
            self.inbox.events.push_back(Event::Closed(close));
        }
    }

    /// The oldest event that has not been taken. Take them all in every frame.
    pub fn next_event(&mut self) -> Option<Event> {
        self.inbox.events.pop_front()
    }

    /// Queues a message, which leaves with the next update. The game takes none before the player
    /// is in the world.
    pub fn send<'m, M: Message<'m>>(
        &mut self,
        channel: Channel,
        message: &M,
    ) -> Result<(), SendError> {
        if M::TAG >= FIRST_GAME_TAG && self.inbox.play.is_none() {
            return Err(SendError::NotOpen);
        }
        let Link::Open(connection) = &mut self.link else { return Err(SendError::NotOpen) };
        connection.sender(&mut self.host).message(channel, message)
    }

    /// Queues a message whose fields have been written already, once the player is in the world.
    pub fn send_raw(
        &mut self,
        channel: Channel,
        Envelope { tag, body }: Envelope<'_>,
    ) -> Result<(), SendError> {
        let (Link::Open(connection), Some(_)) = (&mut self.link, &self.inbox.play) else {
            return Err(SendError::NotOpen);
        };
        connection
            .sender(&mut self.host)
            .bytes(channel, &[tag.to_bytes(), body.to_bytes()].concat())
    }

    /// The requests without an outcome. If the session has closed, each may or may not have been
    /// committed; the next session's holdings show which.
    pub fn open_requests(&self) -> impl ExactSizeIterator<Item = RequestId> {
        self.inbox.dealings.open()
    }

    /// The player's character and its holdings. A visitor has none.
    pub fn character(&self) -> Option<&Character> {
        self.inbox.dealings.character.as_ref()
    }

    /// Asks the server to send `payload` back in an [`Event::Pong`].
    pub fn ping(&mut self, channel: Channel, payload: &[u8]) -> Result<(), SendError> {
        self.send(channel, &Ping::new(payload))
    }

    /// Asks for an [`Event::Name`]. There is none for an entity that is not in view.
    pub fn request_name(&mut self, entity: EntityId) -> Result<(), SendError> {
        self.send(Channel::Unordered, &NameRequest::new(entity))
    }

    /// Whether any message that was sent has not been acknowledged yet.
    pub fn has_unacknowledged(&self) -> bool {
        matches!(&self.link, Link::Open(connection) if connection.has_queued())
    }

    /// Leaves the world, and drops the messages that are [unacknowledged](Self::has_unacknowledged).
    /// The next update tells the server.
    pub fn close(&mut self) {
        self.inbox.transfer = None;
        match &mut self.link {
            Link::Dialing(dialer) => dialer.abandon(),
            Link::Interrupted(close) => *close = CloseReason::LEFT.into(),
            Link::Open(connection) => connection.close(&mut self.host, CloseReason::LEFT.into()),
        }
    }

    /// Where to draw the player in this frame, once it has joined.
    pub fn me(&self) -> Option<Pose> {
        self.inbox.play.as_ref()?.own_pose()
    }

    /// The player's entity and its exact predicted state.
    #[doc(hidden)]
    pub fn my_body(&self) -> Option<(EntityId, Body)> {
        let play = self.inbox.play.as_ref()?;
        Some((play.entity, play.live.as_ref()?.prediction.body))
    }

    /// The bytes of one of the player's own game-defined fields.
    pub fn my_field(&self, number: u8) -> Option<&[u8]> {
        self.inbox.play.as_ref()?.own_fields.get(number)
    }

    /// The number of the field that the game registered under `name`.
    pub fn field_number(&self, name: &str) -> Option<u8> {
        self.inbox.field_names.iter().find(|(_, known)| known == name).map(|&(number, _)| number)
    }

    /// The other entities in view.
    pub fn entities(&self) -> impl Iterator<Item = Entity<'_>> {
        let numbers = &self.inbox.field_numbers;
        self.inbox.play.iter().flat_map(move |play| {
            play.view.tracks().map(move |track| Entity { track, timing: play.timing, numbers })
        })
    }

    /// One entity in view.
    pub fn entity(&self, id: EntityId) -> Option<Entity<'_>> {
        let (play, numbers) = (self.inbox.play.as_ref()?, &self.inbox.field_numbers);
        Some(Entity { track: play.view.get(id)?, timing: play.timing, numbers })
    }

    /// The map that the player is on.
    pub fn map(&self) -> Option<&Map> {
        self.inbox.play.as_ref().map(|play| &play.map)
    }

    /// The server's tick at the last update, with its fraction.
    pub fn server_tick(&self) -> Option<f64> {
        Some(self.inbox.play.as_ref()?.live.as_ref()?.clock.server())
    }

    /// What the session has counted and measured.
    pub fn stats(&self) -> &Stats {
        &self.inbox.stats
    }
}
