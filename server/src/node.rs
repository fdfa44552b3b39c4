//! A running server as its data folder describes it, and the tokens that it admits.

use std::io;
use std::net::SocketAddr;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use throng_netio::{Claims, ConnectToken, TokenKey};
use throng_realm::cluster::limits::TOKEN_S;
use throng_shards::home_shard;

use crate::cluster::Role;

/// What `node.json` holds. A server writes it at each start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Node {
    pub format: u32,
    /// In a cluster. Only a world node then has the UDP addresses, and only a login node the player address.
    pub role: Option<Role>,
    #[serde(with = "hex")]
    pub run: [u8; 16],
    pub shards: std::num::NonZeroUsize,
    pub min_build: u32,
    /// The UDP address as this machine reaches it.
    pub local_addr: SocketAddr,
    /// What tokens name: at least one.
    pub public_addrs: Vec<String>,
    /// The player address as this machine reaches it.
    pub http_addr: SocketAddr,
    /// Whether that speaks TLS.
    pub https: bool,
    /// The admin address as this machine reaches it.
    pub admin_addr: SocketAddr,
}

impl Node {
    pub const FORMAT: u32 = 1;

    /// That of the player address.
    pub fn url(&self) -> String {
        format!("{}://{}", if self.https { "https" } else { "http" }, self.http_addr)
    }
}

#[derive(Clone)]
pub(crate) struct Minter {
    pub node: Node,
    pub key: TokenKey,
}

impl Minter {
    /// A visitor's token. `start` is in units.
    pub fn mint(&self, player: u64, start: Option<[i32; 2]>) -> io::Result<ConnectToken> {
        if let Some(role @ (Role::Login | Role::Realm)) = self.node.role {
            return Err(io::Error::other(format!(
                "a {role} node admits no visitors; give --data the folder of a world node"
            )));
        }
        self.seal(player, start, None)
    }

    pub fn mint_for_character(&self, character: u64, lease: u64) -> io::Result<ConnectToken> {
        self.seal(character, None, Some(lease))
    }

    fn seal(
        &self,
        player: u64,
        start: Option<[i32; 2]>,
        lease: Option<u64>,
    ) -> io::Result<ConnectToken> {
        let shard = home_shard(player, self.node.shards.get());
        let claims = Claims::new(player, self.node.run, shard, unix_s() + TOKEN_S, start, lease);
        let (first, further) =
            self.node.public_addrs.split_first().ok_or(io::ErrorKind::AddrNotAvailable)?;
        Ok(self.key.mint(first, &claims, entropy()?).also_at(further))
    }
}

/// The wall clock, in seconds since 1970.
pub(crate) fn unix_s() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs())
}

pub(crate) fn entropy<const N: usize>() -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)?;
    Ok(bytes)
}
