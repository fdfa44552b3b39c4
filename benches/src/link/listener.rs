//! The server's end.

use throng_codec::{ConnectionId, Flags, Header};
use throng_netio::{Connection, Gate, Host, Path, SendBatch, Settings};

use super::{UNIX_S, gate_settings};

/// A server that admits every [`Caller`](super::Caller), and numbers them from zero as they join.
pub struct Listener {
    gate: Gate,
    host: Host,
    connections: Vec<Connection>,
}

impl Default for Listener {
    fn default() -> Self {
        let mut gate = Gate::new(gate_settings(), 0, [3; 32]);
        gate.set_unix_time(UNIX_S);
        Self { gate, host: Host::new(Settings::default()), connections: Vec::new() }
    }
}

impl Listener {
    /// The connections that are open.
    pub fn connected(&self) -> usize {
        self.connections.iter().filter(|connection| connection.closed().is_none()).count()
    }

    /// Answers a handshake in `out`, or passes the messages of `datagram` to `deliver`. One that is
    /// dropped delivers nothing.
    #[inline]
    pub fn receive(
        &mut self,
        now_us: u64,
        path: Path,
        datagram: &mut [u8],
        out: &mut SendBatch,
        mut deliver: impl FnMut(&[u8]),
    ) {
        let Ok(header) = Header::parse(datagram) else { return };
        if header.flags.contains(Flags::HANDSHAKE) {
            if let Ok(Some(applicant)) = self.gate.receive(now_us, path, datagram, out) {
                let id = ConnectionId::new(self.connections.len() as u32);
                self.connections.push(self.gate.accept(now_us, applicant, id, out));
            }
        } else if let Some(connection) = self.connections.get_mut(header.connection.get() as usize)
        {
            let host = &mut self.host;
            let _ = connection.receive(now_us, host, path, datagram, |_, bytes, _| deliver(bytes));
        }
    }

    /// Runs every connection's timers, and sends each client what `message_for` has for it.
    #[inline]
    pub fn send<'a>(
        &mut self,
        now_us: u64,
        out: &mut SendBatch,
        message_for: impl Fn(usize) -> Option<&'a [u8]>,
    ) {
        for (client, connection) in self.connections.iter_mut().enumerate() {
            super::send(connection, now_us, &mut self.host, out, message_for(client));
        }
    }
}
