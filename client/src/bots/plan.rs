//! What bots are told to do.

use std::io;
use std::net::SocketAddr;
use std::ops::Range;

use throng_netio::ConnectToken;

use super::{Pen, Pursuit, Selector};
use crate::gateway::Gateway;

/// Makes a token for a player, who starts at a point in units or else anywhere.
pub type Mint = Box<dyn FnMut(u64, Option<[i32; 2]>) -> io::Result<ConnectToken> + Send>;

/// What a swarm does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// Where the server listens.
    pub server: SocketAddr,
    /// The bots go where their tokens say instead, as they must in a cluster.
    pub follows_tokens: bool,
    /// With this, each bot has a WebSocket in place of UDP.
    pub gateway: Option<Gateway>,
    /// The bots' player ids.
    pub players: Range<u64>,
    /// How many of them are witnesses.
    pub witnesses: u64,
    /// What the witnesses do in place of walking. They then keep to no pen.
    pub pursuit: Option<Pursuit>,
    /// Each bot that plays a character says a line to those nearby about this often.
    pub chat_gap_us: Option<u64>,
    /// The game's build that the bots claim.
    pub build: u32,
    /// Keeps the bots within a circle.
    pub pen: Option<Pen>,
    /// Makes witnesses keep [`Sample`](super::Sample)s of the ticks that are multiples of this.
    pub sample_every_ticks: Option<u64>,
    /// With this, bots that play characters resume after an interruption, as the SDK does.
    pub selector: Option<Selector>,
}

impl Plan {
    /// Bots that roam freely. One in a hundred, and 16 at least, is a witness.
    pub fn new(server: SocketAddr, players: Range<u64>) -> Self {
        let count = players.end - players.start;
        let witnesses = count.div_ceil(100).max(16).min(count);
        Self {
            server,
            follows_tokens: false,
            gateway: None,
            players,
            witnesses,
            pursuit: None,
            chat_gap_us: None,
            build: 0,
            pen: None,
            sample_every_ticks: None,
            selector: None,
        }
    }

    /// Makes the witnesses play: the first hundred bots, or one in twenty. The others do not read
    /// their view, so they see nothing to attack and nobody to deal with.
    pub fn play(&mut self) {
        let count = self.players.end - self.players.start;
        (self.pursuit, self.witnesses) = (Some(Pursuit::Play), (count / 20).max(count.min(100)));
    }
}
