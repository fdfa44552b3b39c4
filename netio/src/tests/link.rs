//! A client and a server joined by a seeded, faulty network.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use throng_codec::limits::MAX_DATAGRAM_BYTES;
use throng_codec::{Channel, ConnectionId};

use crate::*;

pub const UNIX_S: u64 = 1_800_000_000;
pub const RUN: [u8; 16] = [7; 16];
pub const STEP_US: u64 = 16_667;

pub fn path(address: &str) -> Path {
    address.parse::<SocketAddr>().unwrap().into()
}

pub fn client_path() -> Path {
    path("127.0.0.2:5000")
}

pub fn server_path() -> Path {
    path("127.0.0.1:3565")
}

pub fn key() -> TokenKey {
    TokenKey::new([1; 32])
}

pub fn claims() -> Claims {
    Claims::new(42, RUN, 0, UNIX_S + 60, None, None)
}

pub fn token(claims: Claims) -> ConnectToken {
    key().mint("127.0.0.1:3565", &claims, std::array::from_fn(|index| index as u8))
}

pub fn gate_with(settings: GateSettings, seed: u8) -> Gate {
    let mut gate = Gate::new(settings, 0, [seed; 32]);
    gate.set_unix_time(UNIX_S);
    gate
}

pub fn gate() -> Gate {
    gate_with(GateSettings::new(key(), RUN), 2)
}

pub fn dialer(token: ConnectToken, attempt: u64) -> Dialer {
    Dialer::new(token, server_path(), attempt, 0, 0)
}

/// The datagrams that `send` produces.
pub fn sent(send: impl FnOnce(&mut SendBatch)) -> Vec<Vec<u8>> {
    let mut out = SendBatch::default();
    send(&mut out);
    out.datagrams().iter().map(|datagram| datagram.bytes().to_vec()).collect()
}

/// Runs a handshake without faults. Returns the client's and the server's connection, and every
/// datagram in order.
pub fn shake(
    gate: &mut Gate,
    mut dialer: Dialer,
) -> Result<(Connection, Connection, Vec<Vec<u8>>), Close> {
    let host = Host::new(Settings::default());
    let (mut server, mut transcript) = (None, Vec::new());
    while dialer.failure().is_none() {
        let request = sent(|out| dialer.flush(0, &host, out)).remove(0);
        let answer = sent(|out| {
            if let Ok(Some(applicant)) = gate.receive(0, client_path(), &request, out) {
                server = Some(gate.accept(0, applicant, ConnectionId::new(0x01_0203), out));
            }
        });
        let client = dialer.receive(0, &answer[0]).unwrap();
        transcript.extend([request, answer[0].clone()]);
        if let Some(client) = client {
            return Ok((client, server.unwrap(), transcript));
        }
    }
    Err(dialer.failure().unwrap())
}

pub struct Side {
    pub connection: Connection,
    pub host: Host,
    pub received: Vec<(Channel, Vec<u8>)>,
    pub drops: Vec<DropReason>,
    /// Whether it sends a datagram in every step, as a game does.
    pub chatty: bool,
}

impl Side {
    pub fn send(&mut self, channel: Channel, message: &[u8]) -> Result<(), SendError> {
        self.connection.sender(&mut self.host).bytes(channel, message)
    }

    pub fn receive(&mut self, now_us: u64, from: Path, datagram: &[u8]) -> Result<(), DropReason> {
        let deliver = |channel, message: &[u8], _: &mut Sender<'_>| {
            if message != b"filler" {
                self.received.push((channel, message.to_vec()));
            }
        };
        let result =
            self.connection.receive(now_us, &mut self.host, from, &mut datagram.to_vec(), deliver);
        result.inspect_err(|&reason| self.drops.push(reason))
    }

    pub fn flush(&mut self, now_us: u64, out: &mut SendBatch) {
        if self.chatty {
            self.connection
                .flush_with(now_us, &mut self.host, out, 6, |writer| writer.bytes(b"filler"));
        } else if self.connection.due_us(&self.host) <= now_us {
            self.connection.flush(now_us, &mut self.host, out);
        }
    }

    pub fn messages(&self, on: Channel) -> Vec<Vec<u8>> {
        self.received
            .iter()
            .filter(|(channel, _)| *channel == on)
            .map(|(_, it)| it.clone())
            .collect()
    }
}

pub struct Link {
    pub now_us: u64,
    pub client: Side,
    pub server: Side,
    /// Where the client is. Datagrams to anywhere else end up in `misdirected`.
    pub client_path: Path,
    pub misdirected: Vec<(Path, Vec<u8>)>,
    pub loss: f64,
    pub duplication: f64,
    pub delay_us: std::ops::RangeInclusive<u64>,
    /// Every datagram sent, and whether it was for the server.
    pub wire: Vec<(bool, Vec<u8>)>,
    pub random: fastrand::Rng,
    in_flight: BTreeMap<(u64, u64), (Option<Path>, Vec<u8>)>,
    copies: u64,
}

impl Link {
    pub fn new() -> Self {
        Self::with(Settings::default())
    }

    pub fn with(settings: Settings) -> Self {
        let (client, server, _) = shake(&mut gate(), dialer(token(claims()), 1)).unwrap();
        Self::between(client, server, settings)
    }

    pub fn between(client: Connection, server: Connection, settings: Settings) -> Self {
        let side = |connection| Side {
            connection,
            host: Host::new(settings),
            received: Vec::new(),
            drops: Vec::new(),
            chatty: false,
        };
        Self {
            now_us: 0,
            client: side(client),
            server: side(server),
            client_path: client_path(),
            misdirected: Vec::new(),
            loss: 0.0,
            duplication: 0.0,
            delay_us: 0..=0,
            wire: Vec::new(),
            random: fastrand::Rng::with_seed(1),
            in_flight: BTreeMap::new(),
            copies: 0,
        }
    }

    pub fn chatty(mut self) -> Self {
        (self.client.chatty, self.server.chatty) = (true, true);
        self
    }

    pub fn faulty(mut self, seed: u64) -> Self {
        (self.loss, self.duplication, self.delay_us) = (0.25, 0.1, 10_000..=150_000);
        self.random = fastrand::Rng::with_seed(seed);
        self
    }

    pub fn step(&mut self) {
        self.now_us += STEP_US;
        for to_server in [true, false] {
            let mut out = SendBatch::default();
            if to_server { &mut self.client } else { &mut self.server }
                .flush(self.now_us, &mut out);
            for datagram in out.datagrams() {
                self.launch(to_server, datagram);
            }
        }
        while let Some(entry) = self.in_flight.first_entry().filter(|it| it.key().0 <= self.now_us)
        {
            let _ = match entry.remove() {
                (Some(from), bytes) => self.server.receive(self.now_us, from, &bytes),
                (None, bytes) => self.client.receive(self.now_us, server_path(), &bytes),
            };
        }
    }

    fn launch(&mut self, to_server: bool, datagram: &Datagram) {
        let bytes = datagram.bytes().to_vec();
        assert!(bytes.len() <= MAX_DATAGRAM_BYTES);
        self.wire.push((to_server, bytes.clone()));
        if !to_server && datagram.path() != self.client_path {
            self.misdirected.push((datagram.path(), bytes));
        } else if self.random.f64() >= self.loss {
            for _ in 0..=u8::from(self.random.f64() < self.duplication) {
                self.copies += 1;
                let due = (self.now_us + self.random.u64(self.delay_us.clone()), self.copies);
                self.in_flight.insert(due, (to_server.then_some(self.client_path), bytes.clone()));
            }
        }
    }

    pub fn run_ms(&mut self, ms: u64) {
        (0..(ms * 1000).div_ceil(STEP_US)).for_each(|_| self.step());
    }

    /// Steps until the server has `count` messages, and returns the milliseconds that took.
    pub fn run_until_server_has(&mut self, count: usize) -> u64 {
        let start_us = self.now_us;
        while self.server.received.len() < count {
            assert_eq!(self.server.connection.closed(), None);
            assert!(
                self.now_us - start_us < 600_000_000,
                "only {} arrived",
                self.server.received.len()
            );
            self.step();
        }
        (self.now_us - start_us) / 1000
    }

    /// Bytes that do not compress.
    pub fn noise(&mut self, len: usize) -> Vec<u8> {
        let mut bytes = vec![0; len];
        self.random.fill(&mut bytes);
        bytes
    }
}
