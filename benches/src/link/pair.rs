//! One connection in memory.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};

use throng_netio::{Host, SendBatch, Settings};

use super::{Caller, Listener};

/// Both ends' address. No socket has it.
const ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 0));

/// The virtual time between two messages, which keeps them within a connection's rate limit.
const STEP_US: u64 = 1000;

/// Which way a message goes.
#[derive(Clone, Copy, Debug)]
pub enum Direction {
    /// From the client.
    ToServer,
    /// From the server.
    ToClient,
}

/// A client and a server with no network between them. Pass messages both ways, or the end that
/// hears nothing will time out.
pub struct Pair {
    now_us: u64,
    server: Listener,
    client: Caller,
    client_host: Host,
    to_server: SendBatch,
    to_client: SendBatch,
}

impl Pair {
    /// Shakes hands.
    pub fn connect() -> Self {
        let mut pair = Self {
            now_us: 0,
            server: Listener::default(),
            client: Caller::new(0, ADDRESS),
            client_host: Host::new(Settings::default()),
            to_server: SendBatch::default(),
            to_client: SendBatch::default(),
        };
        for _round_trip in 0..2 {
            pair.exchange(Direction::ToServer, &[]);
        }
        assert!(pair.client.is_connected(), "a handshake takes two round trips");
        pair
    }

    /// Seals `message` at one end and opens it at the other. Returns the bytes on the wire.
    #[inline]
    pub fn pass(&mut self, direction: Direction, message: &[u8]) -> usize {
        let (wire_bytes, delivered) = self.exchange(direction, message);
        assert_eq!(delivered, 1, "nothing is lost in memory");
        wire_bytes
    }

    /// Returns the bytes on the wire and the messages delivered.
    #[inline]
    fn exchange(&mut self, direction: Direction, message: &[u8]) -> (usize, usize) {
        self.now_us += STEP_US;
        let Self { now_us, server, client, client_host, to_server, to_client } = self;
        match direction {
            Direction::ToServer => client.send(*now_us, client_host, to_server, message),
            Direction::ToClient => server.send(*now_us, to_client, |_| Some(message)),
        }
        let (mut wire_bytes, mut delivered) = (0, 0);
        for datagram in to_server.datagrams_mut().iter_mut().map(|it| it.bytes_mut()) {
            wire_bytes += datagram.len();
            server.receive(*now_us, ADDRESS.into(), datagram, to_client, |_| delivered += 1);
        }
        for datagram in to_client.datagrams_mut().iter_mut().map(|it| it.bytes_mut()) {
            wire_bytes += datagram.len();
            client.receive(*now_us, client_host, datagram, |_| delivered += 1);
        }
        to_server.clear();
        to_client.clear();
        (wire_bytes, delivered)
    }
}
