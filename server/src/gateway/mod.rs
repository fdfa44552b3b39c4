//! The WebSocket gateway, for browsers and for networks that block UDP.
//!
//! Each binary message is one datagram, which a [relay](relay) passes on through a UDP socket of
//! its own. The gateway holds no key, and a shard cannot tell its players from any others.

mod end;
mod limits;
mod relay;

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::QueryRejection;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use rustix::net::sockopt::set_socket_recv_buffer_size;
use serde::Deserialize;
use throng_codec::limits::MAX_DATAGRAM_BYTES;
use throng_netio::limits::GATEWAY_PATH;
use tokio::net::{UdpSocket, lookup_host};

pub(crate) use self::end::ends;
use self::limits::{QUEUED_BYTES, READ_BUFFER_BYTES};
pub(crate) use self::relay::CONNECTIONS;
use crate::http::Failure;
use crate::login::World;
use crate::login::origins::Foreign;
use crate::login::request::Source;
use crate::login::seats::Seats;

pub(crate) struct Gateway {
    world: Arc<World>,
    seats: Seats,
    timeout: Duration,
    /// Secret, so that nobody can choose to share another source's stand-in.
    hasher: RandomState,
}

impl Gateway {
    pub fn new(world: Arc<World>, seats: Seats, timeout: Duration) -> Self {
        Self { world, seats, timeout, hasher: RandomState::new() }
    }

    pub fn routes(self) -> Router {
        Router::new().route(GATEWAY_PATH, get(admit)).with_state(Arc::new(self))
    }

    /// In a cluster the client says which address its token names. Only a world node's is taken.
    async fn destination(&self, named: Option<String>) -> Result<SocketAddr, Failure> {
        let cluster = match &*self.world {
            // The IPv6 wildcard serves IPv4 too, which has the stand-ins.
            World::Own { address, .. } if address.ip().is_unspecified() => {
                return Ok((Ipv4Addr::LOCALHOST, address.port()).into());
            }
            World::Own { address, .. } => return Ok(*address),
            World::Cluster(cluster) => cluster,
        };
        let named = named.ok_or_else(|| {
            Failure::bad_request("add ?server= and the first address in the token")
        })?;
        let inner = cluster
            .roster()
            .heard()
            .find(|it| it.addresses.contains(&named))
            .and_then(|it| it.inner_address.clone());
        let inner = inner.ok_or_else(|| {
            Failure::unavailable("no world node has that address; select the character again")
        })?;
        lookup_host(&inner)
            .await?
            .next()
            .ok_or_else(|| Failure::internal(format!("{inner} has no address")))
    }

    async fn socket_for(&self, source: Source, world: SocketAddr) -> io::Result<UdpSocket> {
        let socket = UdpSocket::bind(self.stand_in(source, world)).await?;
        set_socket_recv_buffer_size(&socket, QUEUED_BYTES)?;
        socket.connect(world).await?;
        Ok(socket)
    }

    /// Shards limit handshakes by address, so each source has a loopback address of its own, in
    /// 127.128.0.0/10. IPv6 has no such range, and no other machine is reached from it.
    fn stand_in(&self, source: Source, world: SocketAddr) -> SocketAddr {
        if world.is_ipv6() {
            return (Ipv6Addr::UNSPECIFIED, 0).into();
        } else if matches!(*self.world, World::Cluster(_)) && !world.ip().is_loopback() {
            return (Ipv4Addr::UNSPECIFIED, 0).into();
        }
        (Ipv4Addr::from_bits(0x7f80_0000 | self.hasher.hash_one(source) as u32 >> 10), 0).into()
    }
}

#[derive(Deserialize)]
struct Wish {
    server: Option<String>,
}

async fn admit(
    State(gateway): State<Arc<Gateway>>,
    Extension(source): Extension<Source>,
    foreign: Option<Extension<Foreign>>,
    wish: Result<Query<Wish>, QueryRejection>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Failure> {
    if foreign.is_some() {
        let message = "pages of that origin may not play here; add it to allowed_origins";
        return Err(Failure::new(StatusCode::FORBIDDEN, "bad_origin", message));
    }
    let upgrade = upgrade.map_err(|rejection| {
        Failure::bad_request(format!("{}; open a WebSocket here", rejection.body_text()))
    })?;
    let seat = gateway.seats.try_take(source).ok_or_else(|| {
        let message = "the gateway has all the connections that it may, in all or from your address; try again later";
        Failure::new(StatusCode::SERVICE_UNAVAILABLE, "gateway_full", message).retry_after(5)
    })?;
    let world = gateway.destination(wish.ok().and_then(|it| it.0.server)).await?;
    let (world, timeout) = (gateway.socket_for(source, world).await?, gateway.timeout);
    let upgrade = upgrade
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(QUEUED_BYTES / 2)
        .max_write_buffer_size(QUEUED_BYTES)
        .max_frame_size(MAX_DATAGRAM_BYTES)
        .max_message_size(MAX_DATAGRAM_BYTES);
    Ok(upgrade.on_upgrade(move |peer| async move {
        relay::run(peer, world, timeout).await;
        drop(seat);
    }))
}
