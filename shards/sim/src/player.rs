//! A person at a machine, who outlasts any one connection.

use std::ops::Range;

use fastrand::Rng;
use throng_client::bots::Dealer;
use throng_client::{RequestId, Session};

use crate::characters::Selection;
use crate::link::{Direction, Lane};
use crate::scenario::pick;
use crate::stay::StayId;
use crate::{Fault, Scenario};

pub(crate) struct Player {
    /// Whether the player wants to be in the world, and so joins again when a stay ends.
    pub present: bool,
    /// No fault is aimed at a sheltered player.
    pub sheltered: bool,
    /// It has asked the realm for a token.
    pub selection: Option<Selection>,
    /// The session that its next token is to resume.
    pub interrupted: Option<Box<Session>>,
    /// Oldest first.
    pub stays: Vec<StayId>,
    pub dealer: Dealer,
    /// Its newest request that is in the journal.
    pub confirmed: Option<RequestId>,
    pub frame_us: u64,
    /// The player's clock when the run begins.
    pub clock_start_us: u64,
    /// The times in which the player could not reach the server, or be reached.
    pub outages: Vec<Range<u64>>,
    /// By [`Direction`].
    pub lanes: [Lane; 2],
}

impl Player {
    pub fn new(scenario: &Scenario, random: &mut Rng) -> Self {
        let clock_start_us = if scenario.faults.contains(&Fault::MicrosecondWrap) {
            (1 << 32) - random.u64(..scenario.play_us)
        } else {
            random.u64(..1 << 44) >> random.u8(..44)
        };
        let latency_us = pick(random, &[100, 5000, 20_000, 60_000]);
        Self {
            present: false,
            sheltered: random.f32() < scenario.sheltered_share,
            selection: None,
            interrupted: None,
            stays: Vec::new(),
            dealer: Dealer::default(),
            confirmed: None,
            frame_us: 1_000_000 / pick(random, &[15, 30, 30, 60, 60, 75, 144]),
            clock_start_us,
            outages: Vec::new(),
            lanes: [(); 2].map(|()| Lane::new(random.u64(latency_us..2 * latency_us))),
        }
    }

    pub fn lane(&self, direction: Direction) -> &Lane {
        &self.lanes[direction as usize]
    }

    /// Whether any datagram has been lost, damaged or delayed since then.
    pub fn disturbed_since(&self, then_us: u64) -> bool {
        self.lanes.iter().any(|lane| lane.disturbed_us >= Some(then_us))
    }
}
