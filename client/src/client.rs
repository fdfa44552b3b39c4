//! A session with a socket and a clock.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::ops::{Deref, DerefMut};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Instant;

use throng_codec::Input;
use throng_netio::{ConnectToken, SendBatch};

#[cfg(feature = "login")]
use crate::login::{self, Account, Gateway, Resumer};
use crate::route::Routes;
use crate::{Event, Options, Session, Transport};

/// A [`Session`] over UDP or a WebSocket. It never blocks. Dropping it tells the server that the player left.
pub struct Client {
    session: Session,
    routes: Routes,
    epoch: Instant,
    out: SendBatch,
    /// The way to the node that the player is being transferred to.
    transfer: Option<(ConnectToken, Receiver<io::Result<Routes>>)>,
    #[cfg(feature = "login")]
    resumer: Option<Resumer>,
}

impl Client {
    /// Starts connecting to the server that `token` names, at each of its addresses in turn. Only
    /// looking up their names can block.
    pub fn connect(token: ConnectToken, options: Options) -> io::Result<Self> {
        Self::over(Routes::over_udp(&token)?, token, options)
    }

    /// The same with a gateway, which it takes as [`Options::transport`] says.
    #[cfg(feature = "login")]
    pub fn connect_with(
        token: ConnectToken,
        gateway: &Gateway,
        options: Options,
    ) -> io::Result<Self> {
        Self::over(Routes::new(&token, gateway, options.transport)?, token, options)
    }

    /// Starts connecting to `server` from a socket of the caller's.
    pub fn connect_from(
        socket: UdpSocket,
        server: SocketAddr,
        token: ConnectToken,
        options: Options,
    ) -> io::Result<Self> {
        Self::over(Routes::from_socket(socket, server)?, token, options)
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
        let mut client =
            Self::connect_with(account.select(character)?, account.gateway(), options)?;
        client.resumer = Some(Resumer::new(account.clone(), character, options.transport));
        Ok(client)
    }

    fn over(routes: Routes, token: ConnectToken, options: Options) -> io::Result<Self> {
        Ok(Self {
            session: Session::new(token, routes.server(), options, getrandom::u64()?),
            routes,
            epoch: Instant::now(),
            out: SendBatch::default(),
            transfer: None,
            #[cfg(feature = "login")]
            resumer: None,
        })
    }

    /// Runs one frame: receives, applies `input`, and sends. A network that fails counts as loss,
    /// and ends in [`Event::Interrupted`] or [`Event::Closed`] if it does not come back.
    pub fn update(&mut self, input: Input) {
        #[cfg(feature = "login")]
        if let Some(way) = self
            .resumer
            .as_mut()
            .filter(|_| self.transfer.is_none())
            .and_then(|it| it.update(&mut self.session))
        {
            self.session.resume(way.token, way.routes.server(), way.entropy);
            self.routes = way.routes;
        }
        let now_us = self.epoch.elapsed().as_micros() as u64;
        // The session drops whatever is not the server's.
        self.routes.receive(|datagram| self.session.receive(now_us, datagram).is_ok());
        self.advance(now_us, input);
        if let Some(token) = self.session.take_transfer() {
            self.head_for(token);
        }
        if self.arrive() {
            self.advance(now_us, input);
        }
    }

    fn advance(&mut self, now_us: u64, input: Input) {
        self.session.update(now_us, input, &mut self.out);
        self.routes.send(self.out.datagrams());
        self.out.clear();
    }

    /// Resumes at the server that `token` names, once its addresses are known.
    pub(crate) fn head_for(&mut self, token: ConnectToken) {
        let ((report, found), find, own) =
            (mpsc::channel(), self.routes.pathfinder(), token.clone());
        let work = move || _ = report.send(find(&own));
        if token.servers().iter().all(|it| it.parse::<SocketAddr>().is_ok()) {
            work();
        } else {
            // Without a thread the way is found disconnected.
            let _ = std::thread::Builder::new().name("throng-transfer".into()).spawn(work);
        }
        self.transfer = Some((token, found));
    }

    /// Says whether it has begun to connect. If there is no way, the session is left to resume as usual.
    fn arrive(&mut self) -> bool {
        let found = self.transfer.as_ref().map(|(_, found)| found.try_recv());
        let over = self.transfer.take_if(|_| !matches!(found, Some(Err(TryRecvError::Empty))));
        let (Some((token, _)), Some(Ok(Ok(routes)))) = (over, found) else { return false };
        let Ok(entropy) = getrandom::u64() else { return false };
        self.session.resume(token, routes.server(), entropy);
        self.routes = routes;
        true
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
        self.routes.rebind()
    }

    /// What carries the connection: UDP, or the gateway once it has fallen back to that.
    pub fn transport(&self) -> Transport {
        self.routes.transport()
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
