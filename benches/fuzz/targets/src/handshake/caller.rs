//! A dialer, and what it may do.

use throng_codec::limits::MAX_DATAGRAM_BYTES;
use throng_codec::{DecodeError, Header, Reader};
use throng_netio::{ConnectToken, Dialer, Host, SendBatch};

use super::greeting::{self, ACCEPT, CHALLENGE, CONNECT, RETRY};
use crate::admission::server_path;
use crate::keys::{COOKIE_BYTES, Key, cookie};

pub struct Caller {
    pub dialer: Dialer,
    /// That of the cookie.
    pub proof_key: Option<Key>,
    secret: [u8; 32],
    /// The one that the protocol tells it to hold.
    cookie: Option<Vec<u8>>,
    capabilities: u32,
    connected: bool,
}

impl Caller {
    pub fn new(token: ConnectToken, attempt: u64, build: u8, capabilities: u32) -> Self {
        let secret = secret_of(&token).expect("it has the client's form");
        let dialer = Dialer::new(token, server_path(), attempt, build.into(), capabilities);
        Self { dialer, proof_key: None, secret, cookie: None, capabilities, connected: false }
    }

    pub fn flush(&mut self, now_us: u64, host: &Host, out: &mut SendBatch) {
        self.dialer.flush(now_us, host, out);
        assert!(out.len() <= usize::from(!self.connected && self.dialer.failure().is_none()));
        for datagram in out.datagrams() {
            let request = datagram.bytes();
            assert!(request.len() <= MAX_DATAGRAM_BYTES && greeting::has_checksum(request));
            assert_eq!(datagram.path(), server_path());
            if greeting::kind(request) == Some(CONNECT) {
                assert_eq!(cookie(request), self.cookie.as_deref());
            }
        }
    }

    pub fn receive(&mut self, now_us: u64, answer: &[u8]) {
        let failure = self.dialer.failure();
        let Ok(connection) = self.dialer.receive(now_us, answer) else {
            return assert_eq!(self.dialer.failure(), failure);
        };
        let header = Header::parse(answer).expect("it was read");
        assert!(greeting::has_checksum(answer) && header.sequence == self.dialer.attempt());
        assert!(!self.connected && failure.is_none(), "an attempt ends once");
        self.follow_cookie(answer);
        if let Some(connection) = connection {
            assert!(self.proof_key.is_some_and(|key| greeting::is_proven(answer, key)));
            assert_eq!(greeting::kind(answer), Some(ACCEPT));
            assert_eq!((connection.id(), connection.route()), (header.connection, header.route));
            assert_eq!(connection.capabilities() & !self.capabilities, 0);
            self.connected = true;
        }
    }

    fn follow_cookie(&mut self, answer: &[u8]) {
        let fresh = match greeting::kind(answer) {
            Some(CHALLENGE) if self.cookie.is_none() => cookie(answer),
            Some(RETRY) if cookie(answer) == self.cookie.as_deref() => {
                cookie(&answer[COOKIE_BYTES..])
            }
            _ => None,
        };
        if let Some(fresh) = fresh {
            self.proof_key = Some(greeting::proof_key(self.secret, fresh, self.dialer.attempt()));
            self.cookie = Some(fresh.into());
        }
    }
}

fn secret_of(token: &ConnectToken) -> Result<[u8; 32], DecodeError> {
    let bytes = token.to_bytes();
    let mut reader = Reader::new(&bytes);
    let (_version, _server, _route) = (reader.u8()?, reader.prefixed()?, reader.u8()?);
    reader.array()
}
