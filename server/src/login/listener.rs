//! The threads of the player address, and its connections.

use std::collections::HashMap;
use std::io;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, Rlimit, getrlimit, nice, setrlimit};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::{sleep, timeout};
use tracing::{debug, warn};

use super::limits::{
    ARITHMETIC_NICENESS, ARITHMETIC_THREADS, CONNECTION_AGE, HEAD_BYTES, LAST_REQUEST,
    RESERVED_FILES,
};
use super::request::{Peer, Source, lock};
use super::{Portal, routes};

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
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(ARITHMETIC_THREADS)
            .thread_name("login-srp")
            // On Linux this is the calling thread's alone.
            .on_thread_start(|| _ = nice(ARITHMETIC_NICENESS))
            .build()?;
        rustix::net::listen(&listener, BACKLOG)?;
        listener.set_nonblocking(true)?;
        let listener = {
            let _context = runtime.enter();
            TcpListener::from_std(listener)?
        };
        let (leash, collar) = oneshot::channel();
        runtime.spawn(accept(Arc::new(self), listener));
        thread::Builder::new().name("login".into()).spawn(move || runtime.block_on(collar))?;
        Ok(Serving { _leash: leash })
    }
}

type Counts = Arc<Mutex<HashMap<Source, usize>>>;

/// One connection's share of the limits.
struct Seat {
    source: Source,
    counts: Counts,
    _permit: OwnedSemaphorePermit,
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut counts = lock(&self.counts);
        if let Some(count @ 2..) = counts.remove(&self.source) {
            counts.insert(self.source, count - 1);
        }
    }
}

/// Beyond the limit for all, connections wait in the kernel. Beyond that for one source, they are closed.
async fn accept(portal: Arc<Portal>, listener: TcpListener) {
    let (settings, routes) = (&portal.settings, routes(Arc::clone(&portal)));
    let (seats, counts) =
        (Arc::new(Semaphore::new(seats(settings.connections))), Counts::default());
    while let Ok(permit) = Arc::clone(&seats).acquire_owned().await {
        let (stream, peer) = match listener.accept().await {
            Ok((stream, peer)) => (stream, peer.ip()),
            Err(error) => {
                debug!("cannot accept a connection: {error}");
                sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        let source = Source::from(peer);
        let count = *lock(&counts).entry(source).and_modify(|count| *count += 1).or_insert(1);
        let seat = Seat { source, counts: Arc::clone(&counts), _permit: permit };
        if count <= settings.connections_per_source || settings.proxies.trusts(peer) {
            tokio::spawn(attend(Arc::clone(&portal), routes.clone(), stream, peer, seat));
        }
    }
}

/// As many of `wanted` as leave the database files to open.
fn seats(wanted: usize) -> usize {
    let maximum = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    let possible = files.saturating_sub(RESERVED_FILES).max(files / 4) as usize;
    if possible < wanted {
        warn!(
            "the player address takes only {possible} connections; raise `ulimit -n`, or lower http_connections"
        );
    }
    possible.min(wanted)
}

async fn attend(portal: Arc<Portal>, routes: Router, stream: TcpStream, peer: IpAddr, _seat: Seat) {
    let _ = stream.set_nodelay(true);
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
    stream: impl AsyncRead + AsyncWrite + Unpin,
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
    );
    if timeout(CONNECTION_AGE, &mut connection).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(LAST_REQUEST, connection).await;
    }
}
