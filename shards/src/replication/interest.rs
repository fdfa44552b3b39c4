//! Which entities a view holds, and how often each is due.
//!
//! A view is searched five times a second, not for every snapshot. In between, the entities in
//! it are checked one by one as they fall due.

use throng_codec::limits::VIEW_SLOTS;
use throng_core::Hit;

use super::slots::Slots;
use super::view::DUE;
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
pub(super) struct Ranges {
    near: f32,
    middle: f32,
    enter: f32,
    pub leave: f32,
}

impl Ranges {
    #[inline]
    pub fn weight(&self, distance_squared: f32) -> u8 {
        DUE >> (u8::from(distance_squared > self.near) + u8::from(distance_squared > self.middle))
    }
}

pub(crate) struct Interest {
    pub(super) ranges: Ranges,
    leave_m: f32,
    capacity: usize,
    snapshots_per_search: u16,
    hits: Box<[Hit]>,
    /// For each replica in the view being searched, the search's number above its slot.
    marks: Vec<u32>,
    search: u32,
}

impl Interest {
    pub fn new(settings: &Settings) -> Self {
        let (view_m, leave_m) = (settings.view_m, settings.view_m + VIEW_MARGIN_M);
        // An entity's weight is set when it is sent, so one that approaches is promoted a little
        // early, and is at its full rate by the time it is within a quarter or half of the view.
        let [near, middle, enter, leave] =
            [view_m * 0.26, view_m * 0.52, view_m, leave_m].map(|range_m| range_m * range_m);
        Self {
            ranges: Ranges { near, middle, enter, leave },
            leave_m,
            capacity: settings.view_entities,
            snapshots_per_search: (settings.snapshot_hz / SEARCHES_PER_S).max(1),
            hits: vec![Hit::default(); VIEW_CANDIDATES].into(),
            marks: Vec::new(),
            search: 0,
        }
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

    fn search(&mut self, view: &mut View, scene: &Scene, own: u32, sees_through: u32) {
        let centre = scene.replicas[own as usize].shown.position;
        let (found, radius_m) = self.gather(scene, centre, view.reach_m.min(self.leave_m));

        self.mark(view, scene);
        let mut count = 0;
        for index in 0..found {
            let Hit { key, distance_squared } = self.hits[index];
            let mark = self.marks[key as usize];
            if mark >> SLOT_BITS == self.search {
                self.hits[count] = Hit {
                    key: KNOWN | (mark % VIEW_SLOTS as u32),
                    distance_squared: distance_squared * LOYALTY,
                };
                count += 1;
            } else if key != own
                && distance_squared <= self.ranges.enter
                && scene.replicas[key as usize].shown.hidden_by & !sees_through == 0
            {
                self.hits[count] = self.hits[index];
                count += 1;
            }
        }

        let mut chosen = &mut self.hits[..count];
        view.reach_m = radius_m * 1.5;
        if count > self.capacity {
            // Distances are not negative, so their bits sort as they do.
            let (nearest, next, _) = chosen
                .select_nth_unstable_by_key(self.capacity, |hit| hit.distance_squared.to_bits());
            // The next search costs in proportion to the view, however large the crowd is.
            view.reach_m = (next.distance_squared / LOYALTY).sqrt() + 1.0;
            chosen = nearest;
        }

        let mut kept = Slots::default();
        chosen
            .iter()
            .filter(|hit| hit.key & KNOWN != 0)
            .for_each(|hit| kept.insert((hit.key ^ KNOWN) as usize));
        view.occupied.without(kept).for_each(|slot| view.leave(slot));
        for hit in chosen.iter().filter(|hit| hit.key & KNOWN == 0) {
            view.enter(scene, hit.key, self.ranges.weight(hit.distance_squared));
        }
    }

    /// Fills `hits`, and returns their number and the radius that they lie in. If that holds too
    /// many, it closes in on one that holds just enough to fill a view.
    fn gather(&mut self, scene: &Scene, centre: [f32; 2], radius_m: f32) -> (usize, f32) {
        let (mut sparse_m, mut dense_m, mut tried_m) = (0.0, radius_m, radius_m);
        for _ in 0..BISECTIONS {
            match scene.grid.query(centre, tried_m, &mut self.hits) {
                Ok(found) if tried_m == radius_m || found > 2 * self.capacity => {
                    return (found, tried_m);
                }
                Ok(_) => sparse_m = tried_m,
                Err(_) => dense_m = tried_m,
            }
            tried_m = f32::midpoint(sparse_m, dense_m);
        }
        // Thousands stand at one distance. All that is nearer comes first, then any of them.
        let (Ok(near) | Err(near)) = scene.grid.query(centre, sparse_m, &mut self.hits);
        let (Ok(added) | Err(added)) = scene.grid.query(centre, dense_m, &mut self.hits[near..]);
        let mut found = near;
        for index in near..near + added {
            self.hits[found] = self.hits[index];
            found += usize::from(self.hits[found].distance_squared > sparse_m * sparse_m);
        }
        (found, dense_m)
    }

    fn mark(&mut self, view: &View, scene: &Scene) {
        self.search += 1;
        if self.search >> (u32::BITS - SLOT_BITS) != 0 {
            self.marks.fill(0);
            self.search = 1;
        }
        self.marks.resize(self.marks.len().max(scene.replicas.capacity()), 0);
        view.occupied.for_each(|slot| {
            let entry = &view.entries[slot];
            if scene.generations[entry.replica as usize] == entry.generation {
                self.marks[entry.replica as usize] = self.search << SLOT_BITS | slot as u32;
            }
        });
    }
}
