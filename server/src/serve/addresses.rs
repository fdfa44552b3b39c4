//! Binds the addresses that a server's roles need.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, UdpSocket};
use std::time::Duration;

use anyhow::{Result, anyhow};
use throng_netio::udp::bind_group;

use crate::cluster::Role;
use crate::config::Config;
use crate::node::{Node, entropy};

pub(super) struct Sockets {
    /// One for each shard.
    pub udp: Vec<UdpSocket>,
    pub http: Option<TcpListener>,
    pub admin: TcpListener,
    /// Those of the three. One that is not bound is as the config has it.
    pub addresses: [SocketAddr; 3],
}

impl Sockets {
    pub fn bind(config: &Config, shards: usize) -> Result<Self> {
        let udp = || bind(config, "listen", config.listen, |address| bind_group(address, shards));
        let udp = config.plays(Role::World).then(udp).transpose()?.unwrap_or_default();
        let admin = bind(config, "admin", config.admin, TcpListener::bind)?;
        let http = || bind(config, "http", config.http, TcpListener::bind);
        let http = config.plays(Role::Login).then(http).transpose()?;
        let addresses = [
            udp.first().map_or(Ok(config.listen), UdpSocket::local_addr)?,
            http.as_ref().map_or(Ok(config.http), TcpListener::local_addr)?,
            admin.local_addr()?,
        ];
        Ok(Self { udp, http, admin, addresses })
    }

    pub fn node(&self, config: &Config, shards: usize, https: bool) -> Result<Node> {
        let [local_addr, http_addr, admin_addr] = self.addresses.map(reachable);
        Ok(Node {
            format: Node::FORMAT,
            role: config.role,
            run: entropy()?,
            shards: shards.try_into()?,
            min_build: config.min_build,
            local_addr,
            public_addrs: match &config.public_addr[..] {
                [] => vec![local_addr.to_string()],
                named => named.into(),
            },
            http_addr,
            https,
            admin_addr,
        })
    }
}

fn bind<T>(
    config: &Config,
    key: &str,
    address: SocketAddr,
    bind: impl Fn(SocketAddr) -> io::Result<T>,
) -> Result<T> {
    // The kernel closes a killed server's io_uring, and with it the port, a moment after the process.
    let mut result = bind(address);
    for _ in 0..10 {
        if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::AddrInUse) {
            std::thread::sleep(Duration::from_millis(50));
            result = bind(address);
        }
    }
    result.map_err(|error| {
        let cure = match error.kind() {
            ErrorKind::AddrInUse => "stop the program that has the port, or choose another",
            ErrorKind::PermissionDenied => "choose a port above 1023",
            _ => "choose an address of this machine",
        };
        config.blame(key, anyhow!("cannot listen on {address} ({error}); {cure} with --{key}"))
    })
}

/// The address by which this machine reaches a socket that is bound to `address`.
fn reachable(address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        _ => address,
    }
}
