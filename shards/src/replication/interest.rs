//! Which entities a view holds, and how often each is due.
//!
//! A view is searched five times a second, not for every snapshot. In between, an entity that falls
//! due is only checked for having left.

use throng_codec::limits::VIEW_SLOTS;
use throng_core::{Hit, Hits};
use wide::f32x8;

use super::priorities::DUE;
use super::slots::Slots;
use super::{Observer, Scene, View};
use crate::Settings;
use crate::limits::{VIEW_CANDIDATES, VIEW_MARGIN_M};

const SEARCHES_PER_S: u16 = 5;

/// In a full view, a newcomer displaces an entity only if its squared distance is less than this
/// share of the other's.
const LOYALTY: f32 = 0.85;

const BISECTIONS: usize = 8;

/// Marks a hit whose key has been replaced by the slot that it already has.
const KNOWN: u32 = 1 << 31;

const SLOT_BITS: u32 = VIEW_SLOTS.ilog2();

/// The squares of the distances at which an entity's treatment changes.
#[derive(Clone, Copy)]
struct Ranges {
    near: f32,
    middle: f32,
    enter: f32,
    leave: f32,
}

impl Ranges {
    /// What is near is due in every snapshot, and then in every second and every fourth.
    #[inline]
    fn weight(&self, distance_squared: f32) -> u8 {
        let within = |range: f32| u8::from(distance_squared <= range);
        (2 * within(self.near) + within(self.middle) + within(self.leave)) * (DUE / 4)
    }
}

pub(crate) struct Interest {
    ranges: Ranges,
    leave_m: f32,
    capacity: usize,
    snapshots_per_search: u16,
    hits: Hits,
    /// The squared distance of each slot's entity, or infinity if it was not found. Those without a
    /// slot share one more place.
    distances: [f32; VIEW_SLOTS + 1],
    /// The hits that have no slot, and then those that they may displace.
    candidates: Vec<Hit>,
    /// For each replica in the view being searched, the search's number above its slot.
    marks: Vec<u32>,
    search: u32,
}

impl Interest {
    pub fn new(settings: &Settings) -> Self {
        let (view_m, leave_m) = (settings.view_m, settings.view_m + VIEW_MARGIN_M);
        // Weights are set by the search, so one that approaches is promoted a little early, and is
        // at its full rate by the time it is within a quarter or half of the view.
        let [near, middle, enter, leave] =
            [view_m * 0.27, view_m * 0.52, view_m, leave_m].map(|range_m| range_m * range_m);
        Self {
            ranges: Ranges { near, middle, enter, leave },
            leave_m,
            capacity: settings.view_entities,
            snapshots_per_search: (settings.snapshot_hz / SEARCHES_PER_S).max(1),
            hits: Hits::with_room(VIEW_CANDIDATES),
            distances: [0.0; _],
            candidates: Vec::with_capacity(2 * VIEW_CANDIDATES + VIEW_SLOTS),
            marks: Vec::new(),
            search: 0,
        }
    }

    /// An entity leaves a view beyond this squared distance.
    pub(super) fn leave_squared(&self) -> f32 {
        self.ranges.leave
    }

    /// Lets entities enter and leave `view`, if it is its turn.
    #[inline]
    pub(super) fn refresh(&mut self, view: &mut View, scene: &Scene, observer: &Observer<'_>) {
        if view.snapshots_to_search > 0 {
            view.snapshots_to_search -= 1;
            return;
        }
        // Players who join together must not search together ever after.
        let first = view.reach_m.is_infinite();
        let own = scene.replica_of(observer.handle);
        let period = self.snapshots_per_search;
        view.snapshots_to_search = if first { own as u16 % period } else { period - 1 };
        self.search(view, scene, own, observer.sees_through());
    }

    #[inline(never)]
    fn search(&mut self, view: &mut View, scene: &Scene, own: u32, sees_through: u32) {
        let (ranges, slots_used) = (self.ranges, view.slots_used.next_multiple_of(32));
        self.mark(view, scene);
        self.distances[..slots_used].fill(f32::INFINITY);
        self.candidates.clear();
        let centre = scene.replicas[own as usize].shown.position;
        view.reach_m = 1.5 * self.gather(scene, centre, view.reach_m.min(self.leave_m));
        self.candidates.retain(|hit| {
            hit.key != own
                && hit.distance_squared <= ranges.enter
                && scene.replicas[hit.key as usize].shown.hidden_by & !sees_through == 0
        });
        let weights = view.priorities.weights.iter_mut().zip(&self.distances[..slots_used]);
        weights.for_each(|(weight, &distance)| *weight = ranges.weight(distance));

        let found = self.within(ranges.leave, slots_used);
        view.occupied.without(found).for_each(|slot| view.leave(slot));
        if found.len() + self.candidates.len() > self.capacity {
            self.keep_nearest(view, slots_used);
        }
        for hit in self.candidates.iter().filter(|hit| hit.key & KNOWN == 0) {
            view.enter(scene, hit.key, ranges.weight(hit.distance_squared));
        }
        view.checked = scene.departures;
    }

    /// Cuts the view and the candidates down to what fits. Only its rim is in doubt.
    fn keep_nearest(&mut self, view: &mut View, slots_used: usize) {
        // Distances are not negative, so their bits sort as they do.
        let rank = |hit: &Hit| hit.distance_squared.to_bits();
        let nearest = self.candidates.iter().map(rank).min().map_or(0.0, f32::from_bits);
        let safe = self.within(nearest / LOYALTY, slots_used);
        view.occupied.without(safe).for_each(|slot| {
            let distance_squared = self.distances[slot] * LOYALTY;
            self.candidates.push(Hit { key: KNOWN | slot as u32, distance_squared });
        });
        let places = self.capacity - safe.len();
        self.candidates.select_nth_unstable_by_key(places, rank);
        // The next search costs in proportion to the view, however large the crowd is.
        view.reach_m = (self.candidates[places].distance_squared / LOYALTY).sqrt() + 1.0;
        for hit in self.candidates.drain(places..).filter(|hit| hit.key & KNOWN != 0) {
            view.leave((hit.key ^ KNOWN) as usize);
        }
    }

    /// The slots whose entities were found within that squared distance.
    fn within(&self, limit: f32, slots_used: usize) -> Slots {
        let (mut slots, vectors) = (Slots::default(), self.distances[..slots_used].as_chunks().0);
        for (bits, &distances) in slots.bits::<u8>().iter_mut().zip(vectors) {
            *bits = f32x8::from_array(distances).simd_le(f32x8::splat(limit)).to_bitmask() as u8;
        }
        slots
    }

    fn mark(&mut self, view: &View, scene: &Scene) {
        self.search += 1;
        if self.search >> (u32::BITS - SLOT_BITS) != 0 {
            self.marks.fill(0);
            self.search = 1;
        }
        self.marks.resize(self.marks.len().max(scene.replicas.capacity()), 0);
        view.occupied.for_each(|slot| {
            if view.is_current(slot, scene) {
                self.marks[view.replicas[slot] as usize] = self.search << SLOT_BITS | slot as u32;
            }
        });
    }

    /// Sifts the points in a circle, and returns its radius. If it holds too many, it closes in on
    /// one that holds just enough.
    fn gather(&mut self, scene: &Scene, centre: [f32; 2], radius_m: f32) -> f32 {
        let (mut sparse_m, mut dense_m, mut tried_m) = (0.0, radius_m, radius_m);
        for _ in 0..BISECTIONS {
            if !scene.grid.query(centre, tried_m, &mut self.hits) {
                dense_m = tried_m;
            } else if tried_m == radius_m || self.hits.iter().len() > 2 * self.capacity {
                self.sift(f32::NEG_INFINITY);
                return tried_m;
            } else {
                sparse_m = tried_m;
            }
            tried_m = f32::midpoint(sparse_m, dense_m);
        }
        // Thousands stand at one distance. All that is nearer comes first, then any of them.
        for (radius_m, beyond) in [(sparse_m, f32::NEG_INFINITY), (dense_m, sparse_m * sparse_m)] {
            scene.grid.query(centre, radius_m, &mut self.hits);
            self.sift(beyond);
        }
        dense_m
    }

    /// Notes the distances of the hits that have a slot. The others become candidates, if they are
    /// beyond that squared distance. No branch depends on which is which.
    fn sift(&mut self, beyond: f32) {
        let (stamp, mut count) = (self.search << SLOT_BITS, self.candidates.len());
        self.candidates.resize(count + self.hits.iter().len(), Hit::default());
        let (candidates, marks) = (&mut self.candidates[..], &self.marks[..]);
        for hit in self.hits.iter() {
            let slot = VIEW_SLOTS.min((marks[hit.key as usize] ^ stamp) as usize);
            (self.distances[slot], candidates[count]) = (hit.distance_squared, hit);
            count += usize::from((slot == VIEW_SLOTS) & (hit.distance_squared > beyond));
        }
        self.candidates.truncate(count);
    }
}
