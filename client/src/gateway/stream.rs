//! A WebSocket that behaves like a UDP socket: it never blocks, and loses what it cannot send.

use std::io::{self, ErrorKind};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use throng_codec::limits::MAX_DATAGRAM_BYTES;
use tungstenite::{Error, Message};

use super::{Gateway, Opened};

const RETRY_PAUSE: Duration = Duration::from_secs(1);

/// It opens when there is something to send, and again after a failure. To the server that is a
/// new address, so a connection outlives its WebSocket.
pub(crate) struct Stream {
    gateway: Gateway,
    state: State,
}

enum State {
    /// It may open from then on.
    Shut(Instant),
    Opening(Receiver<io::Result<Opened>>),
    Open(Box<Opened>),
}

impl Stream {
    /// It will not open before `delay` has passed.
    pub fn new(gateway: Gateway, delay: Duration) -> Self {
        Self { gateway, state: State::Shut(Instant::now() + delay) }
    }

    /// Passes up to `limit` waiting datagrams to `sink`.
    pub fn receive(&mut self, limit: usize, mut sink: impl FnMut(&mut [u8])) {
        let mut buffer = [0; MAX_DATAGRAM_BYTES];
        for _ in 0..limit {
            let State::Open(socket) = &mut self.state else { return };
            match socket.read() {
                Ok(Message::Binary(datagram)) => {
                    let copy = &mut buffer[..datagram.len()];
                    copy.copy_from_slice(&datagram);
                    sink(copy);
                }
                Ok(_) => {}
                Err(error) => return self.suffer(&error),
            }
        }
    }

    /// Sends all of `datagrams` in one write.
    pub fn send<'a>(&mut self, datagrams: impl Iterator<Item = &'a [u8]>) {
        let mut datagrams = datagrams.peekable();
        if datagrams.peek().is_some() {
            self.open();
        }
        let State::Open(socket) = &mut self.state else { return };
        let written = datagrams.try_for_each(|it| socket.write(Message::binary(it.to_vec())));
        if let Err(error) = socket.flush().and(written) {
            self.suffer(&error);
        }
    }

    /// The next datagram goes to that node of a cluster.
    #[cfg(feature = "bots")]
    pub fn turn_to(&mut self, server: &str) {
        self.gateway = self.gateway.towards(server);
        self.reopen();
    }

    /// The next datagram takes a new WebSocket.
    pub fn reopen(&mut self) {
        self.state = State::Shut(Instant::now());
    }

    fn open(&mut self) {
        match &self.state {
            State::Shut(until) if Instant::now() >= *until => {
                let ((report, outcome), gateway) = (mpsc::channel(), self.gateway.clone());
                // Without a thread the outcome is found disconnected.
                let _ = thread::Builder::new()
                    .name("throng-gateway".into())
                    .spawn(move || _ = report.send(gateway.open()));
                self.state = State::Opening(outcome);
            }
            State::Opening(outcome) => match outcome.try_recv() {
                Ok(Ok(socket)) => self.state = State::Open(socket.into()),
                Err(TryRecvError::Empty) => {}
                _ => self.state = State::Shut(Instant::now() + RETRY_PAUSE),
            },
            _ => {}
        }
    }

    fn suffer(&mut self, error: &Error) {
        match error {
            Error::Io(error) if error.kind() == ErrorKind::WouldBlock => {}
            Error::WriteBufferFull(_) => {}
            _ => self.state = State::Shut(Instant::now() + RETRY_PAUSE / 4),
        }
    }
}
