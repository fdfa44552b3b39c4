//! The way to a server over a WebSocket, for networks that block UDP.

mod stream;

use std::io::{self, ErrorKind, Read, Write};
use std::net::{IpAddr, SocketAddr, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use socket2::{Domain, Socket, Type};
use throng_codec::limits::MAX_DATAGRAM_BYTES;
use throng_netio::limits::GATEWAY_PATH;
use tungstenite::WebSocket;
use tungstenite::protocol::WebSocketConfig;
use ureq::http::Uri;

pub(crate) use self::stream::Stream;

/// For connecting, and for each step of the TLS and WebSocket handshakes.
const PATIENCE: Duration = Duration::from_secs(5);

/// What waits while TCP takes nothing. Further datagrams are lost.
const QUEUED_BYTES: usize = 64 << 10;

trait Pipe: Read + Write + Send {}

impl<T: Read + Write + Send> Pipe for T {}

type Opened = WebSocket<Box<dyn Pipe>>;

/// A server's WebSocket gateway. [`Portal::gateway`](crate::login::Portal::gateway) gives it.
#[derive(Clone, Debug)]
pub struct Gateway {
    url: Arc<str>,
    host: Arc<str>,
    port: u16,
    tls: Option<Arc<ClientConfig>>,
    /// The local address to connect from.
    source: Option<IpAddr>,
}

impl Gateway {
    /// `portal` is an HTTP(S) URL with a host.
    pub(crate) fn new(portal: &Uri, extra_roots: impl Iterator<Item = Vec<u8>>) -> Self {
        let is_secure = portal.scheme_str() == Some("https");
        Self {
            url: url_below(&portal.to_string()),
            host: portal.host().unwrap_or("").trim_matches(['[', ']']).into(),
            port: portal.port_u16().unwrap_or(if is_secure { 443 } else { 80 }),
            tls: is_secure.then(|| trusting(extra_roots.map(Into::into)).into()),
            source: None,
        }
    }

    /// That of another portal on the same host.
    pub(crate) fn at(&self, portal: &str) -> Self {
        Self { url: url_below(portal), ..self.clone() }
    }

    /// The same gateway, which in a cluster is to lead to the node with that address.
    pub(crate) fn towards(&self, server: &str) -> Self {
        let escaped = crate::login::escape(server);
        let plain = self.url.split('?').next().unwrap_or("");
        Self { url: format!("{plain}?server={escaped}").into(), ..self.clone() }
    }

    /// The same gateway from another loopback address, if it is on loopback itself.
    #[cfg(feature = "bots")]
    pub(crate) fn on_loopback_from(&self, source: IpAddr) -> Self {
        let is_near = self.host.parse().is_ok_and(|it: std::net::Ipv4Addr| it.is_loopback());
        Self { source: Some(source).filter(|it| is_near && it.is_loopback()), ..self.clone() }
    }

    /// It blocks, and the result never does.
    fn open(&self) -> io::Result<Opened> {
        let mut addresses = (&*self.host, self.port).to_socket_addrs()?;
        let socket =
            addresses.find_map(|it| self.connect(it).ok()).ok_or(ErrorKind::NotConnected)?;
        let control = socket.try_clone()?;
        let pipe: Box<dyn Pipe> = match self.tls.clone() {
            None => Box::new(socket),
            Some(tls) => {
                let name = ServerName::try_from(self.host.to_string()).map_err(io::Error::other)?;
                let connection = ClientConnection::new(tls, name).map_err(io::Error::other)?;
                Box::new(StreamOwned::new(connection, socket))
            }
        };
        let config = WebSocketConfig::default()
            .read_buffer_size(2 * MAX_DATAGRAM_BYTES)
            .write_buffer_size(QUEUED_BYTES / 2)
            .max_write_buffer_size(QUEUED_BYTES)
            .max_frame_size(Some(MAX_DATAGRAM_BYTES))
            .max_message_size(Some(MAX_DATAGRAM_BYTES));
        let (opened, _) = tungstenite::client::client_with_config(&*self.url, pipe, Some(config))
            .map_err(|error| io::Error::other(error.to_string()))?;
        control.set_nonblocking(true)?;
        Ok(opened)
    }

    fn connect(&self, address: SocketAddr) -> io::Result<TcpStream> {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        self.source.map(|source| socket.bind(&SocketAddr::from((source, 0)).into())).transpose()?;
        socket.connect_timeout(&address.into(), PATIENCE)?;
        socket.set_tcp_nodelay(true)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        Ok(socket.into())
    }
}

fn url_below(portal: &str) -> Arc<str> {
    format!("{}{GATEWAY_PATH}", portal.replacen("http", "ws", 1).trim_end_matches('/')).into()
}

fn trusting(extra_roots: impl Iterator<Item = CertificateDer<'static>>) -> ClientConfig {
    let mut roots = RootCertStore::empty();
    let public = webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter().cloned();
    roots.add_parsable_certificates(public.chain(extra_roots));
    ClientConfig::builder_with_provider(crate::login::cryptography())
        .with_safe_default_protocol_versions()
        .expect("ring has the default versions")
        .with_root_certificates(roots)
        .with_no_client_auth()
}
