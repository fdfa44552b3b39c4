//! The threads of the player address, and its connections.

use std::io;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use tracing::debug;

use super::limits::{
    BLOCKING_THREADS, CONNECTION_AGE, HEAD_BYTES, LAST_REQUEST, THREADS, UNSENT_BYTES,
};
use super::request::Peer;
use super::seats::{Seat, Seats};
use super::{Portal, routes};
use crate::gateway::Gateway;

/// When accepting fails, the process or the host is short of something that takes a while to return.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// The connections that wait in the kernel, as far as `net.core.somaxconn` allows.
const BACKLOG: i32 = 4096;

/// The player address is served until this is dropped.
pub(crate) struct Serving {
    _leash: oneshot::Sender<()>,
}

impl Portal {
    pub fn serve(self, listener: std::net::TcpListener) -> io::Result<Serving> {
        rustix::net::listen(&listener, BACKLOG)?;
        listener.set_nonblocking(true)?;
        run(|runtime| {
            let _context = runtime.enter();
            runtime.spawn(accept(Arc::new(self), TcpListener::from_std(listener)?));
            Ok(())
        })
    }
}

/// Starts the threads, and lets `begin` give them work.
pub(super) fn run(begin: impl FnOnce(&Runtime) -> io::Result<()>) -> io::Result<Serving> {
    let (leash, collar) = oneshot::channel();
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .worker_threads(crate::cores::available()?.len().min(THREADS))
        .max_blocking_threads(BLOCKING_THREADS)
        .thread_name("login")
        .build()?;
    let begun = begin(&runtime);
    thread::Builder::new().name("login".into()).spawn(move || runtime.block_on(collar))?;
    begun.map(|()| Serving { _leash: leash })
}

/// Beyond the limit for all, connections wait in the kernel. Beyond that for one source, they are closed.
async fn accept(portal: Arc<Portal>, listener: TcpListener) {
    let [seats, gateway_seats] = Seats::divide(&portal.settings);
    let gateway =
        Gateway::new(Arc::clone(&portal.world), gateway_seats, portal.settings.gateway_timeout);
    let routes = routes(Arc::clone(&portal), gateway);
    loop {
        let permit = seats.reserve().await;
        let (stream, peer) = match listener.accept().await {
            Ok((stream, peer)) => (stream, peer.ip()),
            Err(error) => {
                debug!("cannot accept a connection: {error}");
                sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        let seat = seats.assign(permit, peer.into());
        if !seat.is_excess || portal.settings.proxies.trusts(peer) {
            tokio::spawn(attend(Arc::clone(&portal), routes.clone(), stream, peer, seat));
        }
    }
}

async fn attend(portal: Arc<Portal>, routes: Router, stream: TcpStream, peer: IpAddr, _seat: Seat) {
    let _ = stream.set_nodelay(true);
    let _ = SockRef::from(&stream).set_tcp_notsent_lowat(UNSENT_BYTES);
    let patience = portal.settings.timeout;
    let Some(acceptor) = portal.keys.acceptor() else {
        return converse(routes, stream, peer, patience).await;
    };
    match timeout(patience, acceptor.accept(stream)).await {
        Ok(Ok(stream)) => converse(routes, stream, peer, patience).await,
        Ok(Err(error)) => debug!(%peer, "a TLS handshake failed: {error}"),
        Err(_) => debug!(%peer, "a TLS handshake timed out"),
    }
}

async fn converse(
    routes: Router,
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    peer: IpAddr,
    patience: Duration,
) {
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(Peer(peer));
        routes.call(request)
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            // It runs from the end of the last answer, and so ends idle connections too.
            .header_read_timeout(patience)
            .max_buf_size(HEAD_BYTES)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades()
    );
    if timeout(CONNECTION_AGE, &mut connection).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(LAST_REQUEST, connection).await;
    }
}
