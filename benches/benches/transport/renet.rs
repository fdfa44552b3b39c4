//! `renet` over `renet_netcode`, with secure tokens and so with encryption.
//!
//! Each tick updates, receives, queues and sends, in the order that its README gives. `renet` sends
//! acknowledgements in datagrams of their own, which is much of its cost.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use anyhow::Result;
use renet::{ChannelConfig, ConnectionConfig, RenetClient, RenetServer, SendType};
use renet_netcode::{
    ClientAuthentication, ConnectToken, NETCODE_KEY_BYTES, NetcodeClientTransport,
    NetcodeServerTransport, ServerAuthentication, ServerConfig,
};

use crate::harness::{self, Measurement, Sockets};
use crate::workload::{CLIENTS, Inbox, Side, Tick};

const CHANNEL: u8 = 0;
const PROTOCOL: u64 = 1;
const PRIVATE_KEY: [u8; NETCODE_KEY_BYTES] = [1; NETCODE_KEY_BYTES];
const TOKEN_LIFETIME_S: u64 = 60;
const TIMEOUT_S: i32 = 10;

pub fn measure() -> Result<Measurement> {
    let Sockets { server, clients, server_address } = Sockets::bind()?;
    let clients = (0..).zip(clients).map(|(id, socket)| Client::new(id, socket, server_address));
    harness::measure(|| Server::new(server), || clients.collect::<Result<Vec<_>>>())
}

/// One unreliable channel: the default would make it poll two reliable ones for nothing.
fn connection_config() -> ConnectionConfig {
    let channels = vec![ChannelConfig {
        channel_id: CHANNEL,
        max_memory_usage_bytes: 1 << 20,
        send_type: SendType::Unreliable,
    }];
    ConnectionConfig {
        server_channels_config: channels.clone(),
        client_channels_config: channels,
        ..ConnectionConfig::default()
    }
}

struct Server {
    renet: RenetServer,
    transport: NetcodeServerTransport,
}

impl Server {
    fn new(socket: UdpSocket) -> Result<Self> {
        let config = ServerConfig {
            current_time: Duration::ZERO,
            max_clients: CLIENTS,
            protocol_id: PROTOCOL,
            public_addresses: vec![socket.local_addr()?],
            authentication: ServerAuthentication::Secure { private_key: PRIVATE_KEY },
        };
        let transport = NetcodeServerTransport::new(config, socket)?;
        Ok(Self { renet: RenetServer::new(connection_config()), transport })
    }
}

impl Side for Server {
    fn tick(&mut self, tick: &Tick, inbox: &mut Inbox) -> Result<()> {
        let Self { renet, transport } = self;
        renet.update(tick.elapsed);
        transport.update(tick.elapsed, renet)?;
        while renet.get_event().is_some() {}
        for client in renet.clients_id() {
            while let Some(message) = renet.receive_message(client, CHANNEL) {
                inbox.take(&message);
            }
            if let Some(snapshot) = tick.snapshot_for(client as usize) {
                renet.send_message(client, CHANNEL, snapshot);
            }
        }
        transport.send_packets(renet);
        Ok(())
    }

    fn connected(&mut self) -> usize {
        self.renet.connected_clients()
    }
}

struct Client {
    renet: RenetClient,
    transport: NetcodeClientTransport,
}

impl Client {
    fn new(id: u64, socket: UdpSocket, server: SocketAddr) -> Result<Self> {
        let connect_token = ConnectToken::generate(
            Duration::ZERO,
            PROTOCOL,
            TOKEN_LIFETIME_S,
            id,
            TIMEOUT_S,
            vec![server],
            None,
            &PRIVATE_KEY,
        )?;
        let authentication = ClientAuthentication::Secure { connect_token };
        let transport = NetcodeClientTransport::new(Duration::ZERO, authentication, socket)?;
        Ok(Self { renet: RenetClient::new(connection_config()), transport })
    }
}

impl Side for Vec<Client> {
    fn tick(&mut self, tick: &Tick, inbox: &mut Inbox) -> Result<()> {
        for Client { renet, transport } in self {
            renet.update(tick.elapsed);
            transport.update(tick.elapsed, renet)?;
            if renet.is_connected() {
                while let Some(message) = renet.receive_message(CHANNEL) {
                    inbox.take(&message);
                }
                renet.send_message(CHANNEL, tick.input());
                transport.send_packets(renet)?;
            }
        }
        Ok(())
    }

    fn connected(&mut self) -> usize {
        self.iter().filter(|client| client.renet.is_connected()).count()
    }
}
