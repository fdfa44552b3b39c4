//! A session with a UDP socket and a clock.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::ops::{Deref, DerefMut};
use std::time::Instant;

use throng_codec::Input;
use throng_netio::{ConnectToken, SendBatch};

#[cfg(feature = "login")]
use crate::login::{self, Account, Resumer};
use crate::{Event, Options, Session};

/// The datagrams that one update takes from a socket, so that a flood cannot freeze the game.
const DATAGRAMS_PER_UPDATE: usize = 1024;

/// The addresses of one name that are tried. Further ones would keep the other names waiting.
const ADDRESSES_PER_NAME: usize = 4;

/// A [`Session`] over UDP. It never blocks. Dropping it tells the server that the player left.
pub struct Client {
    session: Session,
    /// The handshake tries each in turn, and the first on which the server answers alone stays.
    routes: Vec<Route>,
    turn: usize,
    epoch: Instant,
    out: SendBatch,
    #[cfg(feature = "login")]
    resumer: Option<Resumer>,
}

/// One of the server's addresses, and a socket for it.
pub(crate) struct Route {
    socket: UdpSocket,
    server: SocketAddr,
}

impl Route {
    fn new(socket: UdpSocket, server: SocketAddr) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self { socket, server })
    }

    fn to(server: SocketAddr) -> io::Result<Self> {
        Self::new(UdpSocket::bind(any_address(server))?, server)
    }

    /// At least one. It blocks while it looks up names.
    pub fn all_for(token: &ConnectToken) -> io::Result<Vec<Self>> {
        let (mut routes, mut failure) = (Vec::new(), ErrorKind::AddrNotAvailable.into());
        for name in token.servers() {
            let found = name.to_socket_addrs().map_err(|error| failure = error);
            // A host without IPv6 has no socket for some of them.
            let usable = (found.into_iter().flatten())
                .filter_map(|server| Self::to(server).map_err(|error| failure = error).ok());
            routes.extend(usable.take(ADDRESSES_PER_NAME));
        }
        if routes.is_empty() { Err(failure) } else { Ok(routes) }
    }

    /// Whether the session took anything.
    fn deliver(&self, now_us: u64, session: &mut Session) -> bool {
        let (mut buffer, mut is_heard) = ([0; 2048], false);
        for _ in 0..DATAGRAMS_PER_UPDATE {
            match self.socket.recv_from(&mut buffer) {
                // The session drops whatever is not the server's.
                Ok((len, _)) => is_heard |= session.receive(now_us, &mut buffer[..len]).is_ok(),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(_) => {}
            }
        }
        is_heard
    }
}

impl Client {
    /// Starts connecting to the server that `token` names, at each of its addresses in turn. Only
    /// looking up their names can block.
    pub fn connect(token: ConnectToken, options: Options) -> io::Result<Self> {
        Self::over(Route::all_for(&token)?, token, options)
    }

    /// Starts connecting to `server` from a socket of the caller's.
    pub fn connect_from(
        socket: UdpSocket,
        server: SocketAddr,
        token: ConnectToken,
        options: Options,
    ) -> io::Result<Self> {
        Self::over(vec![Route::new(socket, server)?], token, options)
    }

    /// Selects a character, which blocks, and starts connecting.
    ///
    /// After an [`Event::Interrupted`] it selects the character again in the background and
    /// resumes, for up to [`Options::resume_s`], or for a minute if that is zero.
    #[cfg(feature = "login")]
    pub fn play(account: &Account, character: u64, mut options: Options) -> login::Result<Self> {
        if options.resume_s == 0 {
            options.resume_s = 60;
        }
        let mut client = Self::connect(account.select(character)?, options)?;
        client.resumer = Some(Resumer::new(account.clone(), character));
        Ok(client)
    }

    fn over(routes: Vec<Route>, token: ConnectToken, options: Options) -> io::Result<Self> {
        Ok(Self {
            session: Session::new(token, routes[0].server, options, getrandom::u64()?),
            routes,
            turn: 0,
            epoch: Instant::now(),
            out: SendBatch::default(),
            #[cfg(feature = "login")]
            resumer: None,
        })
    }

    /// Runs one frame: receives, applies `input`, and sends. A network that fails counts as loss,
    /// and ends in [`Event::Interrupted`] or [`Event::Closed`] if it does not come back.
    pub fn update(&mut self, input: Input) {
        #[cfg(feature = "login")]
        if let Some(way) = self.resumer.as_mut().and_then(|it| it.update(&mut self.session)) {
            self.session.resume(way.token, way.routes[0].server, way.entropy);
            (self.routes, self.turn) = (way.routes, 0);
        }
        let now_us = self.epoch.elapsed().as_micros() as u64;
        let heard = self.routes.iter().position(|route| route.deliver(now_us, &mut self.session));
        if let Some(heard) = heard {
            self.routes.swap(0, heard);
            self.routes.truncate(1);
        }
        self.session.update(now_us, input, &mut self.out);
        for datagram in self.out.datagrams() {
            let index = self.turn % self.routes.len();
            let Route { socket, server } = &self.routes[index];
            let _ = socket.send_to(datagram.bytes(), server);
            self.turn = index + 1;
        }
        self.out.clear();
    }

    /// The oldest event that has not been taken. Take them all in every frame.
    pub fn next_event(&mut self) -> Option<Event> {
        let event = self.session.next_event()?;
        #[cfg(feature = "login")]
        if let (Event::Closed(_), Some(resumer)) = (&event, &self.resumer) {
            return Some(resumer.verdict().map_or(event, Event::Closed));
        }
        Some(event)
    }

    /// Why the realm would not let the session resume, if that is what closed it.
    #[cfg(feature = "login")]
    pub fn resume_refusal(&self) -> Option<&login::Error> {
        self.resumer.as_ref()?.refusal()
    }

    /// Goes on from a new socket, as a phone must after it changes networks.
    pub fn rebind(&mut self) -> io::Result<()> {
        self.routes.iter_mut().try_for_each(|route| Route::to(route.server).map(|new| *route = new))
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
