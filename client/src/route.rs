//! The ways by which a client's datagrams can reach the server.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use throng_netio::{ConnectToken, Datagram};

#[cfg(feature = "login")]
use crate::gateway::{Gateway, Stream};

/// The datagrams that one update takes from a socket, so that a flood cannot freeze the game.
const DATAGRAMS_PER_UPDATE: usize = 1024;

/// The addresses of one name that are tried. Further ones would keep the other names waiting.
const ADDRESSES_PER_NAME: usize = 4;

/// What carries a client's datagrams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transport {
    /// UDP, and the gateway if nothing has answered after a second and a half.
    #[default]
    Auto,
    /// Only UDP.
    Udp,
    /// Only the gateway's WebSocket.
    Gateway,
}

/// The handshake tries them all, and the first on which the server answers alone stays.
#[derive(Default)]
pub(crate) struct Routes {
    udp: Vec<Route>,
    turn: usize,
    #[cfg(feature = "login")]
    stream: Option<Stream>,
    #[cfg(feature = "login")]
    way: Option<(Gateway, Transport)>,
}

/// One of the server's addresses, and a socket for it.
struct Route {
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

    /// Whether `take` has taken anything.
    fn deliver(&self, take: &mut impl FnMut(&mut [u8]) -> bool) -> bool {
        let (mut buffer, mut is_heard) = ([0; 2048], false);
        for _ in 0..DATAGRAMS_PER_UPDATE {
            match self.socket.recv_from(&mut buffer) {
                Ok((len, _)) => is_heard |= take(&mut buffer[..len]),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(_) => {}
            }
        }
        is_heard
    }
}

impl Routes {
    pub fn from_socket(socket: UdpSocket, server: SocketAddr) -> io::Result<Self> {
        Ok(Self { udp: vec![Route::new(socket, server)?], ..Self::default() })
    }

    /// At least one. It blocks while it looks up names.
    pub fn over_udp(token: &ConnectToken) -> io::Result<Self> {
        let (mut udp, mut failure) = (Vec::new(), ErrorKind::AddrNotAvailable.into());
        for name in token.servers() {
            let found = name.to_socket_addrs().map_err(|error| failure = error);
            // A host without IPv6 has no socket for some of them.
            let usable = (found.into_iter().flatten())
                .filter_map(|server| Route::to(server).map_err(|error| failure = error).ok());
            udp.extend(usable.take(ADDRESSES_PER_NAME));
        }
        if udp.is_empty() { Err(failure) } else { Ok(Self { udp, ..Self::default() }) }
    }

    /// The same with the gateway, as far as `transport` allows each.
    #[cfg(feature = "login")]
    pub fn new(token: &ConnectToken, gateway: &Gateway, transport: Transport) -> io::Result<Self> {
        const UDP_PATIENCE: std::time::Duration = std::time::Duration::from_millis(1500);
        let mut routes = match transport {
            Transport::Udp => return Self::over_udp(token),
            Transport::Auto => Self::over_udp(token).unwrap_or_default(),
            Transport::Gateway => Self::default(),
        };
        let delay = UDP_PATIENCE * u32::from(!routes.udp.is_empty());
        routes.stream = Some(Stream::new(gateway.towards(token.server()), delay));
        routes.way = Some((gateway.clone(), transport));
        Ok(routes)
    }

    /// Finds the same kind of way to the server that another token names. That blocks while it
    /// looks up names.
    pub fn pathfinder(&self) -> impl FnOnce(&ConnectToken) -> io::Result<Self> + Send + use<> {
        // One that has had to fall back need not find that out again.
        #[cfg(feature = "login")]
        let way = self.way.clone().map(|(gateway, wish)| {
            (gateway, if self.udp.is_empty() { Transport::Gateway } else { wish })
        });
        move |token| {
            #[cfg(feature = "login")]
            if let Some((gateway, transport)) = way {
                return Self::new(token, &gateway, transport);
            }
            Self::over_udp(token)
        }
    }

    /// What a session calls the server. It only needs one name for it.
    pub fn server(&self) -> SocketAddr {
        self.udp.first().map_or((Ipv4Addr::UNSPECIFIED, 0).into(), |route| route.server)
    }

    pub fn transport(&self) -> Transport {
        if self.udp.is_empty() { Transport::Gateway } else { Transport::Udp }
    }

    /// `take` says whether a datagram was the server's.
    pub fn receive(&mut self, mut take: impl FnMut(&mut [u8]) -> bool) {
        if let Some(heard) = self.udp.iter().position(|route| route.deliver(&mut take)) {
            self.udp.swap(0, heard);
            self.udp.truncate(1);
            #[cfg(feature = "login")]
            self.stream.take();
        }
        #[cfg(feature = "login")]
        if let Some(stream) = &mut self.stream {
            stream.receive(DATAGRAMS_PER_UPDATE, |datagram| {
                if take(datagram) {
                    self.udp.clear();
                }
            });
        }
    }

    pub fn send(&mut self, datagrams: &[Datagram]) {
        for datagram in datagrams {
            let Some(index) = self.turn.checked_rem(self.udp.len()) else { break };
            let Route { socket, server } = &self.udp[index];
            let _ = socket.send_to(datagram.bytes(), server);
            self.turn = index + 1;
        }
        #[cfg(feature = "login")]
        if let Some(stream) = &mut self.stream {
            stream.send(datagrams.iter().map(Datagram::bytes));
        }
    }

    pub fn rebind(&mut self) -> io::Result<()> {
        #[cfg(feature = "login")]
        self.stream.iter_mut().for_each(Stream::reopen);
        self.udp.iter_mut().try_for_each(|route| Route::to(route.server).map(|new| *route = new))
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
