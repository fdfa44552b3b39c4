//! `rusty_enet`, which has no encryption. Its server and its clients are all hosts.

use std::net::{SocketAddr, UdpSocket};

use anyhow::Result;
use rusty_enet::consts::{PEER_PACKET_THROTTLE_ACCELERATION, PEER_PACKET_THROTTLE_INTERVAL};
use rusty_enet::{Event, HostSettings, Packet};

use crate::harness::{self, Measurement, Sockets};
use crate::workload::{CLIENTS, Inbox, Side, Tick};

type Host = rusty_enet::Host<UdpSocket>;

const CHANNELS: usize = 1;

pub fn measure() -> Result<Measurement> {
    let Sockets { server, clients, server_address } = Sockets::bind()?;
    let clients = clients.into_iter().map(|socket| client(socket, server_address));
    harness::measure(|| host(server, CLIENTS), || clients.collect::<Result<Vec<_>>>())
}

fn host(socket: UdpSocket, peer_limit: usize) -> Result<Host> {
    let settings = HostSettings { peer_limit, channel_limit: CHANNELS, ..HostSettings::default() };
    Ok(Host::new(socket, settings)?)
}

fn client(socket: UdpSocket, server: SocketAddr) -> Result<Host> {
    let mut host = host(socket, 1)?;
    host.connect(server, CHANNELS, 0)?;
    Ok(host)
}

/// Takes every event, and sends each peer what `message_for` has for it.
fn service(
    host: &mut Host,
    inbox: &mut Inbox,
    message_for: impl Fn(usize) -> Option<&'static [u8]>,
) -> Result<()> {
    while let Some(event) = host.service()? {
        match event {
            // ENet drops unreliable packets when the round trip varies, as it does by whole ticks
            // here. With no deceleration it carries the same messages as the others.
            Event::Connect { peer, .. } => {
                peer.set_throttle(
                    PEER_PACKET_THROTTLE_INTERVAL,
                    PEER_PACKET_THROTTLE_ACCELERATION,
                    0,
                );
            }
            Event::Receive { packet, .. } => inbox.take(packet.data()),
            Event::Disconnect { .. } => {}
        }
    }
    for peer in host.connected_peers_mut() {
        if let Some(message) = message_for(peer.id().0) {
            peer.send(0, &Packet::unreliable(message))?;
        }
    }
    host.flush();
    Ok(())
}

/// The server.
impl Side for Host {
    fn tick(&mut self, tick: &Tick, inbox: &mut Inbox) -> Result<()> {
        service(self, inbox, |client| tick.snapshot_for(client))
    }

    fn connected(&mut self) -> usize {
        self.connected_peers().count()
    }
}

/// The clients.
impl Side for Vec<Host> {
    fn tick(&mut self, tick: &Tick, inbox: &mut Inbox) -> Result<()> {
        self.iter_mut().try_for_each(|host| service(host, inbox, |_| Some(tick.input())))
    }

    fn connected(&mut self) -> usize {
        self.iter_mut().map(Side::connected).sum()
    }
}
