//! What all bots of a thread read and write.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};

use fastrand::Rng;
use throng_netio::ConnectToken;

use super::returns::Returns;
use super::{Mint, Pen, Plan, Sample, Tally, Trade};

/// The handshakes that are under way at once.
const DIAL_SLOTS: usize = 160;

pub(super) struct Shared {
    server: SocketAddr,
    pub follows_tokens: bool,
    pub build: u32,
    pub pen: Option<Pen>,
    pub sample_every_ticks: Option<u64>,
    pub tick_hz: u16,
    pub still: bool,
    pub muted: bool,
    pub dial_slots: usize,
    pub trade: Option<Trade>,
    pub chat_gap_us: Option<u64>,
    pub random: Rng,
    pub tally: Tally,
    pub samples: Vec<Sample>,
    pub returns: Option<Returns>,
    mint: Mint,
}

impl Shared {
    pub fn new(plan: &Plan, mint: Mint) -> Self {
        Self {
            server: plan.server,
            follows_tokens: plan.follows_tokens,
            build: plan.build,
            pen: plan.pen,
            sample_every_ticks: plan.sample_every_ticks,
            tick_hz: 60,
            still: false,
            muted: false,
            dial_slots: DIAL_SLOTS,
            trade: None,
            chat_gap_us: plan.chat_gap_us,
            random: Rng::with_seed(plan.players.start),
            tally: Tally::default(),
            samples: Vec::new(),
            returns: plan.selector.clone().map(Returns::new),
            mint,
        }
    }

    /// Where a bot goes with that token.
    pub fn server(&self, token: &ConnectToken) -> SocketAddr {
        let named = self.follows_tokens.then(|| token.server().to_socket_addrs().ok()?.next());
        named.flatten().unwrap_or(self.server)
    }

    pub fn token(&mut self, player: u64) -> io::Result<ConnectToken> {
        (self.mint)(player, self.pen.map(|pen| pen.random_point(&mut self.random)))
    }
}
