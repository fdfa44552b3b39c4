//! Two shards, their loader and two clients, on a network that loses nothing.

use std::sync::Arc;

use throng_codec::messages::{Ping, Pong};
use throng_codec::quantise::units;
use throng_codec::snapshot::Snapshot;
use throng_codec::{Channel, Envelopes, Header, SnapshotAck};
use throng_core::Kind;
use throng_netio::{CloseReason, Connection, Dialer, Host, SendBatch};
use throng_shards::{Counter, Loader, Settings, Shard, build};

use super::game::{ECHO_TAG, GAME, START_M};
use crate::admission::{claims, client_path, dial, gate_settings, server_path, token, unix_s};
use crate::round_trip::{self, encoded};

pub const PLAYER: u8 = 0;
const BYSTANDER: u8 = 1;

/// What sending inputs too fast may gain.
const MAX_GAIN_TICKS: u64 = 23;

/// How long a lagging player's datagrams take at most.
const MAX_LAG_TICKS: u64 = 32;

/// Time enough for a journey and a hand-off to end.
const SETTLING_TICKS: u64 = 12;

pub struct Stage {
    pub ticks: u64,
    /// What the player would acknowledge if it were honest.
    pub snapshot_ack: SnapshotAck,
    pub loader_stalled: bool,
    pub shards_reversed: bool,
    /// A player who hears late goes on sending to the shard that it has left.
    pub player_lags: bool,
    now_us: u64,
    shards: Vec<Shard>,
    loader: Loader,
    host: Host,
    clients: [Connection; 2],
    /// The datagrams on their way to each client.
    in_flight: [Vec<Vec<u8>>; 2],
    /// What the bystander has been sent.
    overheard: Vec<Vec<u8>>,
    out: SendBatch,
}

impl Stage {
    pub fn new() -> Self {
        let mut settings = Settings::default();
        (settings.shards, settings.max_players, settings.ring_batches) = (2, 2, 2);
        (settings.max_instances, settings.instance_idle_s) = (3, 1);
        let built = build(Arc::clone(&GAME), settings, &gate_settings(), || [2; 32]);
        let (mut shards, loader) = built.expect("the settings are sound");
        shards.iter_mut().for_each(|shard| shard.tick(0, unix_s(0)));
        let host = Host::new(settings.connections);
        let clients = [PLAYER, BYSTANDER].map(|player| {
            let mut claims = claims(0, player);
            (claims.shard, claims.start) = (player, Some(START_M.map(units)));
            let dialer = Dialer::new(token(&claims), server_path(), 1, 0, 0);
            let home = &mut shards[usize::from(player)];
            dial(0, dialer, &host, |it, out| home.receive(0, client_path(player), it, out))
        });
        Self {
            ticks: 0,
            snapshot_ack: SnapshotAck::default(),
            loader_stalled: false,
            shards_reversed: false,
            player_lags: false,
            now_us: 0,
            shards,
            loader,
            host,
            clients,
            in_flight: Default::default(),
            overheard: Vec::new(),
            out: SendBatch::default(),
        }
    }

    pub fn send(&mut self, player: u8, channel: Channel, message: &[u8]) {
        // A message that its channel refuses never reaches a shard.
        _ = self.clients[usize::from(player)].sender(&mut self.host).bytes(channel, message);
        self.flush(player);
    }

    fn flush(&mut self, player: u8) {
        let mut answers = SendBatch::default();
        self.clients[usize::from(player)].flush(self.now_us, &mut self.host, &mut self.out);
        for datagram in self.out.datagrams_mut() {
            let shard = &mut self.shards[usize::from(datagram.bytes()[Header::ROUTE_OFFSET])];
            shard.receive(self.now_us, client_path(player), datagram.bytes_mut(), &mut answers);
            shard.post_forwards(self.now_us);
        }
        self.out.clear();
    }

    pub fn tick(&mut self) {
        (self.now_us, self.ticks) = (self.shards[0].next_tick_us(), self.ticks + 1);
        while !self.loader_stalled && self.loader.work(self.now_us) {}
        for index in if self.shards_reversed { [1, 0] } else { [0, 1] } {
            self.shards[index].tick(self.now_us, unix_s(self.now_us));
            while self.shards[index].transmit(self.now_us, &mut self.out, usize::MAX) {}
        }
        for datagram in self.out.datagrams() {
            let is_bystander = datagram.path() == client_path(BYSTANDER);
            self.in_flight[usize::from(is_bystander)].push(datagram.bytes().to_vec());
        }
        self.out.clear();
        if !self.player_lags || self.ticks.is_multiple_of(MAX_LAG_TICKS) {
            self.hear(PLAYER);
        }
        self.hear(BYSTANDER);
        [PLAYER, BYSTANDER].into_iter().for_each(|player| self.flush(player));
        assert!(self.players_owned() <= 2, "a connection has two owners");
    }

    fn hear(&mut self, player: u8) {
        let client = &mut self.clients[usize::from(player)];
        for mut bytes in self.in_flight[usize::from(player)].drain(..) {
            let (open, host) = (client.closed().is_none(), &mut self.host);
            let verdict =
                client.receive(self.now_us, host, server_path(), &mut bytes, |_, it, _| {
                    let envelope = Envelopes::new(it).next().and_then(Result::ok);
                    let is_echo = player == PLAYER && envelope.is_some_and(|it| it.tag == ECHO_TAG);
                    assert!(is_echo || round_trip::check(it), "a shard sent {it:?}");
                    if player == BYSTANDER {
                        self.overheard.push(it.to_vec());
                    } else if let Some(Ok(Snapshot { own, .. })) = envelope.map(|it| it.decode()) {
                        self.snapshot_ack.advance(own.number);
                    }
                });
            assert!(verdict.is_ok() || !open, "{verdict:?}");
        }
    }

    fn players_owned(&self) -> usize {
        self.shards.iter().flat_map(Shard::connections).count()
    }

    fn total(&self, counter: Counter) -> u64 {
        self.shards.iter().map(|shard| shard.monitor().get(counter)).sum()
    }

    pub fn finish(mut self) {
        (self.loader_stalled, self.player_lags) = (false, false);
        self.send(BYSTANDER, Channel::Ordered, &encoded(&Ping::new(b"still"), 6));
        (0..SETTLING_TICKS).for_each(|_| self.tick());
        assert!(self.overheard.contains(&encoded(&Pong::new(b"still"), 6)));
        let [player, bystander] = self.clients.each_ref().map(Connection::closed);
        // A player can ask for more echoes than its connection holds.
        assert!(player.is_none_or(|close| close.reason == CloseReason::BACKLOG), "{player:?}");
        assert_eq!(bystander, None);
        assert!(self.total(Counter::InputsApplied) <= self.ticks + MAX_GAIN_TICKS);

        self.clients[usize::from(PLAYER)].close(&mut self.host, CloseReason::LEFT.into());
        (0..SETTLING_TICKS).for_each(|_| self.tick());
        let totals = [Counter::Players, Counter::Queued, Counter::Faults].map(|it| self.total(it));
        assert_eq!((totals, self.players_owned()), ([1, 0, 0], 1));
        let worlds = self.shards.iter().flat_map(Shard::worlds);
        let kinds = worlds.flat_map(|world| world.entities.column(GAME.kind));
        assert_eq!(kinds.filter(|&&kind| kind == Kind::PLAYER).count(), 1);
    }
}
