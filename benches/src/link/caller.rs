//! The client's end.

use std::net::SocketAddr;

use throng_netio::{Claims, Connection, Dialer, Host, SendBatch};

use super::{UNIX_S, gate_settings};

/// A client that shakes hands and then exchanges unreliable messages.
pub struct Caller {
    dialer: Dialer,
    connection: Option<Connection>,
}

impl Caller {
    /// Starts dialling `server`, with a token for its first shard.
    pub fn new(player: u16, server: SocketAddr) -> Self {
        let gate = gate_settings();
        let claims = Claims::new(player.into(), gate.run, 0, UNIX_S + 60, None, None);
        // A token is good for one connection, so each player's must differ.
        let entropy = std::array::from_fn(|index| player.to_le_bytes()[index % 2]);
        let token = gate.key.mint(&server.to_string(), &claims, entropy);
        Self { dialer: Dialer::new(token, server.into(), player.into(), 0, 0), connection: None }
    }

    /// Whether the handshake is done and the connection has not closed since.
    pub fn is_connected(&self) -> bool {
        self.connection.as_ref().is_some_and(|connection| connection.closed().is_none())
    }

    /// Passes the messages of `datagram` to `deliver`. One that is dropped delivers nothing.
    #[inline]
    pub fn receive(
        &mut self,
        now_us: u64,
        host: &mut Host,
        datagram: &mut [u8],
        mut deliver: impl FnMut(&[u8]),
    ) {
        let Some(connection) = &mut self.connection else {
            self.connection = self.dialer.receive(now_us, datagram).ok().flatten();
            return;
        };
        let path = connection.path();
        let _ = connection.receive(now_us, host, path, datagram, |_, message, _| deliver(message));
    }

    /// Sends `message`, or the next step of the handshake while that is under way.
    #[inline]
    pub fn send(&mut self, now_us: u64, host: &mut Host, out: &mut SendBatch, message: &[u8]) {
        match &mut self.connection {
            Some(connection) => super::send(connection, now_us, host, out, Some(message)),
            None => self.dialer.flush(now_us, host, out),
        }
    }
}
