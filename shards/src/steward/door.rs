//! The login queue: one for the whole server, first come, first served.

use std::collections::BTreeMap;

use crate::lanes::{Notice, Pass, Peers};
use crate::limits::PLACES_PER_TICK;
use crate::{Gauge, Settings};

struct Waiting {
    shard: u8,
    pass: Pass,
    /// The place that the player has been told. It only ever hears a better one.
    told: u32,
}

enum Standing {
    /// With its key in the queue.
    Queued(u64),
    Inside,
}

pub(super) struct Door {
    max_players: usize,
    /// An operator may let fewer in.
    pub capacity: usize,
    max_queued: usize,
    inside: usize,
    standings: BTreeMap<(u8, Pass), Standing>,
    /// By the order of knocking.
    queue: BTreeMap<u64, Waiting>,
    knocks: u64,
    /// Once a second the queue is walked, a part in each tick: the next key, and its place.
    walk: Option<(u64, u32)>,
    next_walk_tick: u64,
    tick_hz: u64,
}

impl Door {
    pub fn new(settings: &Settings, tick_hz: u16) -> Self {
        Self {
            max_players: settings.max_players as usize,
            capacity: settings.max_players as usize,
            max_queued: settings.max_queued as usize,
            inside: 0,
            standings: BTreeMap::new(),
            queue: BTreeMap::new(),
            knocks: 0,
            walk: None,
            next_walk_tick: 0,
            tick_hz: tick_hz.into(),
        }
    }

    pub fn knock(&mut self, shard: u8, pass: Pass, is_shut: bool, peers: &mut Peers) {
        if self.standings.len() >= self.max_players + self.max_queued {
            return peers.tell(shard, Notice::TurnAway(pass));
        }
        let mut waiting = Waiting { shard, pass, told: u32::MAX };
        if is_shut || self.standings.len() >= self.capacity {
            waiting.tell(self.queue.len() as u32 + 1, peers);
        }
        self.knocks += 1;
        self.queue.insert(self.knocks, waiting);
        self.standings.insert((shard, pass), Standing::Queued(self.knocks));
    }

    pub fn leave(&mut self, shard: u8, pass: Pass) {
        match self.standings.remove(&(shard, pass)) {
            Some(Standing::Queued(key)) => _ = self.queue.remove(&key),
            Some(Standing::Inside) => self.inside -= 1,
            None => {}
        }
    }

    pub fn let_in(&mut self, tick: u64, most: usize, peers: &mut Peers) {
        for _ in 0..most.min(self.capacity.saturating_sub(self.inside)) {
            let Some((_, Waiting { shard, pass, .. })) = self.queue.pop_first() else { break };
            self.standings.insert((shard, pass), Standing::Inside);
            self.inside += 1;
            peers.tell(shard, Notice::Enter(pass));
        }
        self.tell_places(tick, peers);
    }

    pub fn gauges(&self) -> [Gauge; 2] {
        [
            Gauge::new("players", self.inside, self.max_players),
            Gauge::new(
                "players and queue",
                self.standings.len(),
                self.max_players + self.max_queued,
            ),
        ]
    }

    fn tell_places(&mut self, tick: u64, peers: &mut Peers) {
        if self.walk.is_none() && tick >= self.next_walk_tick {
            (self.walk, self.next_walk_tick) = (Some((0, 1)), tick + self.tick_hz);
        }
        let Some((first_key, first_place)) = self.walk else { return };
        let mut rest = self.queue.range_mut(first_key..).zip(first_place..);
        for ((_, waiting), place) in rest.by_ref().take(PLACES_PER_TICK) {
            waiting.tell(place, peers);
        }
        self.walk = rest.next().map(|((&key, _), place)| (key, place));
    }
}

impl Waiting {
    fn tell(&mut self, place: u32, peers: &mut Peers) {
        if place < self.told && peers.keeps_up(self.shard) {
            self.told = place;
            peers.tell(self.shard, Notice::Wait(self.pass, place));
        }
    }
}
