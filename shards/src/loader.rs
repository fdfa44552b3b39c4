//! Does for all shards what is too slow for a tick: it makes sectors, and finds places in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use crossbeam::queue::ArrayQueue;
use fastrand::Rng;
use throng_core::{Destination, Game, Instance, MapId, Rulebook, Sector};

use crate::lanes::JourneyId;
use crate::limits::LOADER_ORDERS;

/// A sector that no world holds is freed between one and two of these later.
const SWEEP_US: u64 = 2_000_000;

enum Order {
    Sector(Instance, [u16; 2]),
    Place(JourneyId, Destination),
}

pub(crate) enum Delivery {
    Sector(Instance, [u16; 2], Arc<Sector>),
    Place(JourneyId, [i32; 3]),
}

struct Queues {
    orders: ArrayQueue<(Order, Arc<Rulebook>)>,
    deliveries: ArrayQueue<Delivery>,
}

/// A shard's end of its queues to the loader. An order that is refused is to be repeated later.
pub(crate) struct Supply {
    queues: Arc<Queues>,
    /// The sectors and the places that are on order.
    pub outstanding: [usize; 2],
    /// The ticks for which they have been waited for without any delivery.
    pub silent_ticks: u64,
}

impl Supply {
    pub fn order_sector(
        &mut self,
        instance: Instance,
        sector: [u16; 2],
        rulebook: &Arc<Rulebook>,
    ) -> bool {
        self.order(Order::Sector(instance, sector), rulebook)
    }

    pub fn order_place(
        &mut self,
        journey: JourneyId,
        to: Destination,
        rulebook: &Arc<Rulebook>,
    ) -> bool {
        self.order(Order::Place(journey, to), rulebook)
    }

    pub fn take(&mut self) -> Option<Delivery> {
        let delivery = self.queues.deliveries.pop()?;
        self.outstanding[usize::from(matches!(delivery, Delivery::Place(..)))] -= 1;
        self.silent_ticks = 0;
        Some(delivery)
    }

    fn order(&mut self, order: Order, rulebook: &Arc<Rulebook>) -> bool {
        let outstanding = &mut self.outstanding[usize::from(matches!(order, Order::Place(..)))];
        let taken = *outstanding < LOADER_ORDERS
            && self.queues.orders.push((order, Arc::clone(rulebook))).is_ok();
        *outstanding += usize::from(taken);
        taken
    }
}

/// A map, a sector's place on it, and the version of the content that it was loaded from.
type SectorKey = (MapId, [u16; 2], u64);

/// Loads terrain for the shards that were [built](crate::build) with it. Like them it is a state
/// machine: call [`work`](Self::work) on a thread that no shard waits for.
pub struct Loader {
    game: Arc<Game>,
    shards: Vec<Arc<Queues>>,
    /// Each with whether it has been in use since the last sweep. A sector stays here for longer
    /// than any shard holds it, so no tick has to free one.
    sectors: BTreeMap<SectorKey, (Arc<Sector>, bool)>,
    sweep_us: u64,
    random: Rng,
}

impl Loader {
    pub(crate) fn new(game: Arc<Game>) -> Self {
        let random = Rng::with_seed(game.tuning().seed);
        Self { game, shards: Vec::new(), sectors: BTreeMap::new(), sweep_us: 0, random }
    }

    pub(crate) fn connect(&mut self) -> Supply {
        let queues = Arc::new(Queues {
            orders: ArrayQueue::new(2 * LOADER_ORDERS),
            deliveries: ArrayQueue::new(2 * LOADER_ORDERS),
        });
        self.shards.push(Arc::clone(&queues));
        Supply { queues, outstanding: [0; 2], silent_ticks: 0 }
    }

    /// Carries out one order of each shard, and says whether there was any. Call it at least once
    /// a second, so that it frees what is no longer used.
    pub fn work(&mut self, now_us: u64) -> bool {
        if now_us >= self.sweep_us {
            self.sweep_us = now_us + SWEEP_US;
            self.sectors.retain(|_, (sector, used)| {
                let is_held = Arc::strong_count(sector) > 1;
                let was_used = std::mem::replace(used, is_held);
                is_held || was_used
            });
        }
        let mut worked = false;
        for shard in 0..self.shards.len() {
            let Some((order, rulebook)) = self.shards[shard].orders.pop() else { continue };
            let delivery = self.carry_out(order, &rulebook);
            let delivered = self.shards[shard].deliveries.push(delivery);
            assert!(delivered.is_ok(), "a shard orders no more than it has room for");
            worked = true;
        }
        worked
    }

    /// The sectors in memory.
    pub fn sectors(&self) -> usize {
        self.sectors.len()
    }

    fn carry_out(&mut self, order: Order, rulebook: &Rulebook) -> Delivery {
        let mut load = |map, at| {
            let made = || (Arc::new(self.game.level(map).load(at, rulebook)), true);
            let (sector, used) =
                self.sectors.entry((map, at, rulebook.version())).or_insert_with(made);
            *used = true;
            Arc::clone(sector)
        };
        match order {
            Order::Sector(instance, at) => Delivery::Sector(instance, at, load(instance.map, at)),
            Order::Place(journey, to) => {
                let (map, level) = (to.instance.map, self.game.level(to.instance.map));
                Delivery::Place(
                    journey,
                    level.landing_place(&to, &mut self.random, |at| load(map, at)),
                )
            }
        }
    }
}
