//! A session with a UDP socket and a clock.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::ops::{Deref, DerefMut};
use std::time::Instant;

use throng_codec::Input;
use throng_netio::{ConnectToken, SendBatch};

use crate::{Options, Session};

/// The datagrams that one update takes, so that a flood cannot freeze the game.
const DATAGRAMS_PER_UPDATE: usize = 1024;

/// A [`Session`] over UDP. It never blocks. Dropping it tells the server that the player left.
pub struct Client {
    session: Session,
    socket: UdpSocket,
    server: SocketAddr,
    epoch: Instant,
    out: SendBatch,
}

impl Client {
    /// Starts connecting to the server that `token` names. Only looking up its name can block.
    pub fn connect(token: ConnectToken, options: Options) -> io::Result<Self> {
        let server = token.server().to_socket_addrs()?.next().ok_or(ErrorKind::AddrNotAvailable)?;
        Self::connect_from(UdpSocket::bind(any_address(server))?, server, token, options)
    }

    /// Starts connecting to `server` from a socket of the caller's.
    pub fn connect_from(
        socket: UdpSocket,
        server: SocketAddr,
        token: ConnectToken,
        options: Options,
    ) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        let session = Session::new(token, server, options, getrandom::u64()?);
        Ok(Self { session, socket, server, epoch: Instant::now(), out: SendBatch::default() })
    }

    /// Runs one frame: receives, applies `input`, and sends. A network that fails counts as loss,
    /// and ends in [`Event::Closed`](crate::Event::Closed) if it does not come back.
    pub fn update(&mut self, input: Input) {
        let now_us = self.epoch.elapsed().as_micros() as u64;
        let mut buffer = [0; 2048];
        for _ in 0..DATAGRAMS_PER_UPDATE {
            match self.socket.recv_from(&mut buffer) {
                // The session drops whatever is not the server's.
                Ok((len, _)) => _ = self.session.receive(now_us, &mut buffer[..len]),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(_) => {}
            }
        }
        self.session.update(now_us, input, &mut self.out);
        for datagram in self.out.datagrams() {
            let _ = self.socket.send_to(datagram.bytes(), self.server);
        }
        self.out.clear();
    }

    /// Goes on from a new socket, as a phone must after it changes networks.
    pub fn rebind(&mut self) -> io::Result<()> {
        let socket = UdpSocket::bind(any_address(self.server))?;
        socket.set_nonblocking(true)?;
        self.socket = socket;
        Ok(())
    }
}

/// Any local address from which `server` can be reached.
pub(crate) fn any_address(server: SocketAddr) -> SocketAddr {
    if server.is_ipv4() {
        (Ipv4Addr::UNSPECIFIED, 0).into()
    } else {
        (Ipv6Addr::UNSPECIFIED, 0).into()
    }
}

impl Deref for Client {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl DerefMut for Client {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.session.close();
        self.update(Input::default());
    }
}
