//! The target `messages`.

use throng_codec::messages::{Ping, Pong};
use throng_codec::{Channel, Input, Inputs, SnapshotAck};
use throng_content::Map;
use throng_core::{Game, Tuning};
use throng_netio::{CloseReason, Connection, Dialer, Host, SendBatch};
use throng_shards::{Counter, Settings, Shard, build};

use crate::admission::{claims, client_path, dial, gate_settings, server_path, token, unix_s};
use crate::round_trip::{self, encoded, enveloped};
use crate::script::{Script, written};

/// What sending inputs too fast may gain.
const MAX_GAIN_TICKS: u64 = 23;

const MAX_TICKS: u64 = 600;

/// Sends any messages from a player to a shard, which must go on serving another player.
pub fn messages(input: &[u8]) {
    let (script, mut stage) = (&mut Script::new(input), Stage::new());
    while let Some(step) = script.step() {
        let message = match step {
            0 => {
                let ticks = u64::from(script.u8() % 32).min(MAX_TICKS.saturating_sub(stage.ticks));
                (0..ticks).for_each(|_| stage.tick());
                continue;
            }
            1 => script.bytes().to_vec(),
            2 => enveloped(script.number(), script.bytes()),
            3 => enveloped(script.number(), script.bytes()).repeat(script.u8().into()),
            4 => inputs(script),
            5 => {
                let len = script.u16().into();
                encoded(&Ping::new(&script.filler(len)), len)
            }
            _ => continue,
        };
        round_trip::check(&message);
        stage.send(0, script.channel(), &message);
    }
    stage.finish();
}

fn inputs(script: &mut Script<'_>) -> Vec<u8> {
    let (ack, first) = (SnapshotAck::new(script.u16(), script.u8()), script.u16());
    let mut input = Input::walking(script.u8().into());
    input.buttons = script.u8().into();
    let inputs = std::iter::repeat_n(input, script.index(17));
    written(256, |writer| Inputs::encode_from(ack, first, inputs, writer))
}

struct Stage {
    now_us: u64,
    ticks: u64,
    shard: Shard,
    host: Host,
    /// The input's player, and a bystander.
    clients: [Connection; 2],
    /// What the bystander has been sent.
    overheard: Vec<Vec<u8>>,
}

impl Stage {
    fn new() -> Self {
        let (mut tuning, mut settings) = (Tuning::default(), Settings::default());
        (tuning.creatures, settings.max_players) = (Some(3), 2);
        let map = Map::generate(40, 1).expect("the size is allowed");
        let game = Game::new(&map, tuning).expect("the map is walkable");
        let shards = build(game, settings, &gate_settings(), || [2; 32]);
        let mut shard = shards.expect("the settings are sound").remove(0);
        shard.tick(0, unix_s(0));
        let host = Host::new(settings.connections);
        let clients = [0, 1].map(|player| {
            let dialer = Dialer::new(token(&claims(0, player)), server_path(), 1, 0, 0);
            dial(0, dialer, &host, |it, out| shard.receive(0, client_path(player), it, out))
        });
        Self { now_us: 0, ticks: 0, shard, host, clients, overheard: Vec::new() }
    }

    fn send(&mut self, player: u8, channel: Channel, message: &[u8]) {
        // A message that its channel refuses never reaches the shard.
        _ = self.clients[usize::from(player)].sender(&mut self.host).bytes(channel, message);
        self.flush(player);
    }

    fn flush(&mut self, player: u8) {
        let (mut out, mut answers) = (SendBatch::default(), SendBatch::default());
        self.clients[usize::from(player)].flush(self.now_us, &mut self.host, &mut out);
        for datagram in out.datagrams_mut() {
            self.shard.receive(
                self.now_us,
                client_path(player),
                datagram.bytes_mut(),
                &mut answers,
            );
        }
    }

    fn tick(&mut self) {
        (self.now_us, self.ticks) = (self.shard.next_tick_us(), self.ticks + 1);
        let mut out = SendBatch::default();
        self.shard.tick(self.now_us, unix_s(self.now_us));
        while self.shard.transmit(self.now_us, &mut out, usize::MAX) {}
        for datagram in out.datagrams_mut() {
            let is_bystander = datagram.path() == client_path(1);
            let client = &mut self.clients[usize::from(is_bystander)];
            let (open, bytes) = (client.closed().is_none(), datagram.bytes_mut());
            let verdict =
                client.receive(self.now_us, &mut self.host, server_path(), bytes, |_, it, _| {
                    assert!(round_trip::check(it), "the shard sent {it:?}");
                    self.overheard.extend(is_bystander.then(|| it.to_vec()));
                });
            assert!(verdict.is_ok() || !open, "{verdict:?}");
        }
        (0..2).for_each(|player| self.flush(player));
    }

    fn finish(mut self) {
        self.send(1, Channel::Ordered, &encoded(&Ping::new(b"still"), 6));
        (0..3).for_each(|_| self.tick());
        assert!(self.overheard.contains(&encoded(&Pong::new(b"still"), 6)));
        assert_eq!(self.clients.each_ref().map(Connection::closed), [None; 2]);
        assert!(self.shard.monitor().get(Counter::InputsApplied) <= self.ticks + MAX_GAIN_TICKS);

        self.clients[0].close(&mut self.host, CloseReason::LEFT.into());
        (0..4).for_each(|_| self.tick());
        assert_eq!(self.shard.monitor().get(Counter::Players), 1);
    }
}
