//! A real connection with a host to itself.

use throng_codec::Channel;
use throng_netio::{Connection, Dialer, DropReason, Host, Path, SendBatch, Settings};

use super::Delivery;
use crate::admission::{self, admit, claims, dial, gate, gate_settings, server_path, token};
use crate::keys::{Key, cookie};

pub struct Subject {
    pub connection: Connection,
    pub host: Host,
}

/// What came of one datagram.
#[derive(Debug, PartialEq)]
pub struct Receipt {
    pub verdict: Result<(), DropReason>,
    pub delivered: Vec<Delivery>,
    pub replies: Vec<Delivery>,
}

impl Subject {
    /// Also returns the keys with which it receives and sends.
    pub fn new(is_server: bool, settings: Settings) -> (Self, [Key; 2]) {
        let (mut gate, host) = (gate(gate_settings()), Host::new(settings));
        let (mut server, mut connect, attempt) = (None, Vec::new(), 1);
        let dialer = Dialer::new(token(&claims(0, 0)), server_path(), attempt, 0, 0);
        let client = dial(0, dialer, &host, |request, out| {
            (server, connect) = (admit(0, &mut gate, request, out), request.to_vec());
        });
        let cookie = cookie(&connect).expect("the last request is a Connect");
        let [up, down] = ["throng client to server", "throng server to client"]
            .map(|label| Key::of_session(admission::secret(0), cookie, attempt, label));
        match server.filter(|_| is_server) {
            Some(connection) => (Self { connection, host }, [up, down]),
            None => (Self { connection: client, host }, [down, up]),
        }
    }

    /// It sends a message back if the first byte is odd, as a shard answers while it reads.
    pub fn receive(&mut self, now_us: u64, path: Path, datagram: &[u8]) -> Receipt {
        let (mut delivered, mut replies) = (Vec::new(), Vec::new());
        let verdict = self.connection.receive(
            now_us,
            &mut self.host,
            path,
            &mut datagram.to_vec(),
            |channel, message, sender| {
                delivered.push((channel, message.to_vec()));
                let asks = message.first().is_some_and(|byte| byte % 2 == 1);
                if asks && sender.bytes(channel, message).is_ok() {
                    replies.push((channel, message.to_vec()));
                }
            },
        );
        Receipt { verdict, delivered, replies }
    }

    pub fn queue(&mut self, channel: Channel, message: &[u8]) -> bool {
        self.connection.sender(&mut self.host).bytes(channel, message).is_ok()
    }

    pub fn flush(&mut self, now_us: u64, tail: Option<&[u8]>) -> SendBatch {
        let (Self { connection, host }, mut out) = (self, SendBatch::default());
        match tail {
            Some(tail) => {
                connection.flush_with(now_us, host, &mut out, tail.len(), |it| it.bytes(tail));
            }
            None => connection.flush(now_us, host, &mut out),
        }
        out
    }

    /// Moves to a new host, as in a hand-off.
    pub fn move_house(&mut self, route: u8) {
        let lent_bytes = self.host.lent_bytes();
        self.connection.detach(&mut self.host);
        assert_eq!(self.host.lent_bytes(), 0);
        self.host = Host::new(*self.host.settings());
        self.connection.attach(&mut self.host, route);
        assert_eq!(self.host.lent_bytes(), lent_bytes);
    }

    /// All that can be seen of it without sending.
    pub fn appearance(&self) -> impl PartialEq + std::fmt::Debug {
        let Self { connection: it, host } = self;
        let path = (it.path(), it.route(), it.rtt_us(), it.loss(), it.unreliable_share());
        (path, it.closed(), it.has_queued(), it.due_us(host), host.lent_bytes())
    }
}
