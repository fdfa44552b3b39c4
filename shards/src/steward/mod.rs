//! What must be decided once for the whole server: who gets in, where an instance lives, and where
//! the borders run. One shard does it beside its own work, from notices and reports alone. If that
//! shard stalls, those decisions wait, and everything else goes on.

mod balancer;
mod door;
mod hosts;

use throng_core::{Game, Instance, MapId};

use self::balancer::Balancer;
use self::door::Door;
use self::hosts::Hosts;
use crate::lanes::{Notice, Peers, ToSteward};
use crate::limits::{ENTRIES_PER_TICK, ROLL_CALL_S};
use crate::overload::Shed;
use crate::zone::Zones;
use crate::{Gauge, Settings};

/// What a shard tells the steward four times a second.
#[derive(Default)]
pub(crate) struct Report {
    /// The share of a core that full service takes, or `None` in a batch without a report.
    pub busy: Option<f32>,
    pub shed: Shed,
    pub regions: Vec<RegionReport>,
    /// Each region's in turn.
    pub samples: Vec<[i32; 2]>,
}

pub(crate) struct RegionReport {
    pub map: MapId,
    /// The version of the layout, if the region held just its own entities all the while.
    pub settled: Option<u64>,
    /// Its part of the shard's busy time.
    pub busy: f32,
    /// The number of its samples: the anchors of entities that each stand for the same cost.
    pub samples: usize,
}

pub(crate) struct Steward {
    door: Door,
    hosts: Hosts,
    balancer: Balancer,
    /// What each shard sheds.
    sheds: Vec<Shed>,
    tick_hz: u64,
}

impl Steward {
    pub fn new(game: &Game, settings: &Settings) -> Self {
        Self {
            door: Door::new(settings, game.tuning().tick_hz),
            hosts: Hosts::new(settings),
            balancer: Balancer::new(settings.shards),
            sheds: vec![Shed::Nothing; settings.shards],
            tick_hz: game.tuning().tick_hz.into(),
        }
    }

    pub fn hear(&mut self, from: u8, notice: ToSteward, peers: &mut Peers) {
        match notice {
            ToSteward::Knock(pass) => {
                self.door.knock(from, pass, self.entries_per_tick() == 0, peers)
            }
            ToSteward::Left(pass) => self.door.leave(from, pass),
            ToSteward::Book(journey, instance) => {
                let host = self.hosts.book(instance);
                peers.tell(from, Notice::Ticket { journey, instance, host });
            }
            ToSteward::Return(instance, tickets) => self.hosts.take_back(instance, tickets),
        }
    }

    /// Reads a report, if there is one, and empties it.
    pub fn read(&mut self, from: u8, report: &mut Report) {
        let Some(busy) = report.busy.take() else { return };
        self.sheds[usize::from(from)] = report.shed;
        self.hosts.set_load(from, busy);
        let mut samples = &report.samples[..];
        for region in report.regions.drain(..) {
            let own = samples.split_off(..region.samples).expect("a report has its samples");
            self.balancer.read(from, busy, &region, own);
        }
        report.samples.clear();
    }

    /// Runs once a tick.
    pub fn decide(&mut self, tick: u64, zones: &mut Zones, peers: &mut Peers) {
        self.door.let_in(tick, self.entries_per_tick(), peers);
        if self.hosts.is_crowded() && tick.is_multiple_of(self.tick_hz) {
            for shard in 0..peers.count() {
                if peers.keeps_up(shard) {
                    peers.tell(shard, Notice::Crowded);
                }
            }
        }
        self.balancer.balance(zones);
    }

    /// Names a few of the open copies in each tick, and all of them twice a minute.
    pub fn roll_call(&mut self, tick: u64, name: impl FnMut(Instance)) {
        let ticks = ROLL_CALL_S * self.tick_hz;
        self.hosts.roll_call(tick.is_multiple_of(ticks), ticks as usize / 2).for_each(name);
    }

    /// Those who are inside stay.
    pub fn set_max_players(&mut self, players: u32) {
        self.door.capacity = players as usize;
    }

    pub fn gauges(&self) -> impl Iterator<Item = Gauge> {
        self.door.gauges().into_iter().chain([self.hosts.gauge()])
    }

    fn entries_per_tick(&self) -> usize {
        match self.sheds.iter().copied().max().unwrap_or_default() {
            Shed::Logins => 0,
            worst if worst >= Shed::HalfTheSnapshots => 1,
            _ => ENTRIES_PER_TICK * self.sheds.len().div_ceil(8),
        }
    }
}
