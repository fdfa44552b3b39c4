//! Which entities a view holds, and how often each is due.
//!
//! A view is searched five times a second, not for every snapshot. In between, the entities in
//! it are checked one by one as they fall due.

use throng_codec::limits::VIEW_SLOTS;
use throng_core::{Hit, Hits};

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
    hits: Hits,
    /// Those of them that may be in the view.
    candidates: Box<[Hit]>,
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
            hits: Hits::with_room(VIEW_CANDIDATES),
            candidates: vec![Hit::default(); 2 * VIEW_CANDIDATES].into(),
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
        self.mark(view, scene);
        let Self { hits, candidates, marks, search, ranges, capacity, .. } = self;
        let (circle, mut count) = ((centre, view.reach_m.min(self.leave_m)), 0);
        let radius_m =
            gather(scene, circle, (hits, 2 * *capacity), |hit @ Hit { key, distance_squared }| {
                let mark = marks[key as usize];
                if mark >> SLOT_BITS == *search {
                    let key = KNOWN | (mark % VIEW_SLOTS as u32);
                    candidates[count] = Hit { key, distance_squared: distance_squared * LOYALTY };
                    count += 1;
                } else if key != own
                    && distance_squared <= ranges.enter
                    && scene.replicas[key as usize].shown.hidden_by & !sees_through == 0
                {
                    candidates[count] = hit;
                    count += 1;
                }
            });

        let mut chosen = &mut candidates[..count];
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
}

/// Visits the points in a circle, and returns its radius. If it holds too many for `hits`, it closes
/// in on one that holds just `enough`.
#[inline]
fn gather(
    scene: &Scene,
    (centre, radius_m): ([f32; 2], f32),
    (hits, enough): (&mut Hits, usize),
    mut visit: impl FnMut(Hit),
) -> f32 {
    let (mut sparse_m, mut dense_m, mut tried_m) = (0.0, radius_m, radius_m);
    for _ in 0..BISECTIONS {
        if !scene.grid.query(centre, tried_m, hits) {
            dense_m = tried_m;
        } else if tried_m == radius_m || hits.iter().len() > enough {
            hits.iter().for_each(visit);
            return tried_m;
        } else {
            sparse_m = tried_m;
        }
        tried_m = f32::midpoint(sparse_m, dense_m);
    }
    // Thousands stand at one distance. All that is nearer comes first, then any of them.
    scene.grid.query(centre, sparse_m, hits);
    hits.iter().for_each(&mut visit);
    scene.grid.query(centre, dense_m, hits);
    hits.iter().filter(|hit| hit.distance_squared > sparse_m * sparse_m).for_each(visit);
    dense_m
}
