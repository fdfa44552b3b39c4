//! Carries one peer's datagrams to the shards and back.

use std::convert::Infallible;
use std::error::Error;
use std::io::ErrorKind;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{Message, WebSocket};
use futures_util::SinkExt;
use throng_codec::limits::MAX_DATAGRAM_BYTES;
use throng_codec::{Flags, Header};
use throng_netio::Allowance;
use tokio::net::UdpSocket;
use tokio::time::{Instant, interval, sleep, timeout};
use tungstenite::error::ProtocolError;

use super::end::End;
use super::limits::{BATCH_DATAGRAMS, FAREWELL, HANDSHAKE_COST, MESSAGE_RATE, WATCH_INTERVAL};

pub(crate) static CONNECTIONS: AtomicU64 = AtomicU64::new(0);

struct Relay {
    peer: WebSocket,
    world: UdpSocket,
    timeout: Duration,
    allowance: Allowance,
    epoch: Instant,
    peer_heard: Instant,
    /// Only a sealed datagram counts, so a peer without a token cannot stay.
    world_heard: Instant,
}

pub(super) async fn run(peer: WebSocket, world: UdpSocket, patience: Duration) {
    let (now, allowance) = (Instant::now(), Allowance::default());
    let mut relay = Relay {
        peer,
        world,
        timeout: patience,
        allowance,
        epoch: now,
        peer_heard: now,
        world_heard: now,
    };
    CONNECTIONS.fetch_add(1, Relaxed);
    let Err(end) = relay.carry().await;
    CONNECTIONS.fetch_sub(1, Relaxed);
    end.count();
    let Relay { mut peer, .. } = relay;
    let farewell = async {
        let _ = peer.send(Message::Close(Some(end.frame()))).await;
        // That fails if the peer has closed first. This answers it.
        let _ = peer.flush().await;
        // To close a socket with unread bytes resets it, and the reason could be lost.
        if end != End::Left {
            sleep(FAREWELL).await;
        }
    };
    let _ = timeout(FAREWELL, farewell).await;
}

impl Relay {
    async fn carry(&mut self) -> Result<Infallible, End> {
        let mut watch = interval(WATCH_INTERVAL);
        loop {
            tokio::select! {
                message = self.peer.recv() => self.take(message)?,
                _ = self.world.readable() => self.deliver().await?,
                _ = watch.tick() => self.check_liveness()?,
            }
            // A peer whose messages are always ready must not keep the thread.
            tokio::task::coop::consume_budget().await;
        }
    }

    fn take(&mut self, message: Option<Result<Message, axum::Error>>) -> Result<(), End> {
        let datagram = match message {
            Some(Ok(Message::Binary(datagram))) => Some(datagram),
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => None,
            Some(Ok(Message::Text(_))) => return Err(End::NotBinary),
            Some(Ok(Message::Close(_))) | None => return Err(End::Left),
            Some(Err(error)) => {
                return Err(match error.source().and_then(|it| it.downcast_ref()) {
                    Some(tungstenite::Error::Capacity(_)) => End::Oversized,
                    Some(
                        tungstenite::Error::Io(_)
                        | tungstenite::Error::Protocol(ProtocolError::ResetWithoutClosingHandshake),
                    ) => End::Left,
                    _ => End::Broken,
                });
            }
        };
        let (now, is_handshake) = (Instant::now(), datagram.as_deref().is_some_and(is_handshake));
        let cost = if is_handshake { HANDSHAKE_COST } else { 1 };
        if !self.allowance.take((now - self.epoch).as_micros() as u64, MESSAGE_RATE, cost) {
            return Err(End::Flood);
        }
        if let Some(datagram) = datagram {
            self.peer_heard = now;
            // What the socket refuses is lost, like any datagram.
            let _ = rustix::net::send(&self.world, &datagram, rustix::net::SendFlags::DONTWAIT);
        }
        Ok(())
    }

    /// While this waits for the peer, neither side is read: that is the backpressure.
    async fn deliver(&mut self) -> Result<(), End> {
        let mut buffer = [0; MAX_DATAGRAM_BYTES];
        let write = async {
            for _ in 0..BATCH_DATAGRAMS {
                let datagram = match self.world.try_recv(&mut buffer) {
                    Ok(len) => &buffer[..len],
                    Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                    Err(_) => continue,
                };
                if !is_handshake(datagram) {
                    self.world_heard = Instant::now();
                }
                self.peer.feed(Message::Binary(Bytes::copy_from_slice(datagram))).await?;
            }
            self.peer.flush().await
        };
        timeout(self.timeout, write).await.or(Err(End::Slow))?.or(Err(End::Left))
    }

    fn check_liveness(&self) -> Result<(), End> {
        if self.peer_heard.elapsed() > self.timeout {
            Err(End::Silent)
        } else if self.world_heard.elapsed() > self.timeout {
            Err(End::Unconnected)
        } else {
            Ok(())
        }
    }
}

fn is_handshake(datagram: &[u8]) -> bool {
    Header::parse(datagram).is_ok_and(|header| header.flags.contains(Flags::HANDSHAKE))
}
