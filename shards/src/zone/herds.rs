//! The creatures and objects of the sectors that this shard keeps.
//!
//! Each sector has one keeper for good, so its creatures are made once, wherever they wander and
//! however the borders move. The keeper is their home, and so knows which of them still exist.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use throng_codec::EntityId;
use throng_core::actions::{Despawn, Recalled, Retire};
use throng_core::realm::Mark;
use throng_core::{Context, Placement, Sector, Survivor, World};

use super::Sectors;
use super::marks::Marks;
use crate::checkpoint::Remains;
use crate::directory::Directory;
use crate::limits::{MUSTER_MS, MUSTERS_PER_TICK, SPAWNS_PER_TICK};

#[derive(Clone, Copy)]
struct Member {
    id: EntityId,
    /// A hash of its placement, which a reload may change.
    origin: u64,
    /// It was placed before the realm had said what its mark is.
    is_unmarked: bool,
}

#[derive(Default)]
struct Herd {
    /// Bit `n` is set while shard `n` has players near.
    wanted_by: u64,
    /// One for each of the sector's placements, and after those any that a reload has dropped.
    members: Vec<Option<Member>>,
    /// Of the content that those placements are from.
    version: u64,
    /// The members before this have been seen to in the current muster.
    mustered: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Herds {
    herds: BTreeMap<[u16; 2], Herd>,
    marks: Marks,
    /// The creatures of a checkpoint that have not been made yet, and until when they count.
    survivors: FxHashMap<u64, Survivor>,
    survivors_until_ms: u64,
    is_mustering: bool,
    last_muster_ms: u64,
    next_muster_ms: u64,
}

/// What a muster works with.
struct Round<'a, 'c> {
    world: &'a mut World,
    context: &'a mut Context<'c>,
    directory: &'a Directory,
    marks: &'a Marks,
    survivors: &'a mut FxHashMap<u64, Survivor>,
    view_m: u16,
    budget: usize,
}

impl Herds {
    pub fn set_wanted(&mut self, sector: [u16; 2], shard: u8, wanted: bool) {
        let herd = self.herds.entry(sector).or_default();
        let was_wanted = herd.wanted_by != 0;
        herd.wanted_by = herd.wanted_by & !(1 << shard) | u64::from(wanted) << shard;
        if !was_wanted || herd.wanted_by == 0 {
            (herd.mustered, self.is_mustering) = (Some(0), true);
        }
    }

    pub fn mark(&mut self, mark: Mark) {
        self.marks.set(mark);
        self.muster_by(mark.until_ms);
    }

    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        self.marks.iter()
    }

    pub fn inherit(&mut self, Remains { marks, survivors }: Remains, until_ms: u64) {
        marks.into_iter().for_each(|mark| self.mark(mark));
        (self.survivors, self.survivors_until_ms) = (survivors, until_ms);
    }

    /// Says whether the realm is to be asked for its marks now.
    pub fn begin_recall(&mut self) -> bool {
        self.marks.begin_recall()
    }

    /// Has the realm asked again, and what is there held against its answer.
    pub fn doubt_marks(&mut self) {
        self.marks.doubt();
        let members = self.herds.values_mut().flat_map(|herd| &mut herd.members).flatten();
        members.for_each(|member| member.is_unmarked = true);
    }

    pub fn end_recall(&mut self, marks: &[Mark]) {
        self.marks.end_recall(marks);
        self.next_muster_ms = 0;
    }

    /// Brings the next muster forward.
    pub fn muster_by(&mut self, time_ms: u64) {
        self.next_muster_ms =
            self.next_muster_ms.min(time_ms.max(self.last_muster_ms + MUSTER_MS.start()));
    }

    /// The creatures that it has made, some of which may be gone.
    pub fn members(&self) -> impl Iterator<Item = EntityId> {
        self.herds.values().flat_map(|herd| herd.members.iter().flatten().map(|member| member.id))
    }

    /// Makes the creatures that are wanted and missing, and sends away those that are not wanted.
    pub fn tend(
        &mut self,
        world: &mut World,
        context: &mut Context<'_>,
        sectors: &mut Sectors,
        directory: &Directory,
        view_m: f32,
    ) {
        let now_ms = world.now_ms();
        if now_ms >= self.next_muster_ms {
            (self.last_muster_ms, self.next_muster_ms) = (now_ms, now_ms + MUSTER_MS.end());
            if now_ms >= self.survivors_until_ms {
                self.survivors = FxHashMap::default();
            }
            let first_end_ms = self.marks.expire(now_ms);
            self.muster_by(first_end_ms);
            self.herds.values_mut().for_each(|herd| _ = herd.mustered.get_or_insert(0));
        } else if !self.is_mustering {
            return;
        }
        let trial = context.controls.trial_of(world.instance);
        let version = trial.map_or(context.rulebook.version(), |it| it.version());
        let mut round = Round {
            world,
            context,
            directory,
            marks: &self.marks,
            survivors: &mut self.survivors,
            view_m: view_m.ceil() as u16,
            budget: MUSTERS_PER_TICK,
        };
        self.is_mustering = false;
        self.herds.retain(|&at, herd| {
            if herd.mustered.is_none() {
                return true;
            } else if herd.wanted_by == 0 {
                herd.muster(&[], &mut round);
            } else {
                sectors.keep(round.world, at, false);
                let sector = round.world.land.sector(at).filter(|it| it.version == version);
                if let Some(sector) = sector.map(Arc::clone) {
                    herd.follow(&sector);
                    herd.muster(&sector.placements, &mut round);
                }
            }
            self.is_mustering |= herd.mustered.is_some();
            herd.wanted_by != 0
                || herd.mustered.is_some()
                || herd.members.iter().any(Option::is_some)
        });
    }
}

impl Herd {
    /// After a reload, those stay whose placements have not changed.
    fn follow(&mut self, sector: &Sector) {
        if std::mem::replace(&mut self.version, sector.version) != sector.version {
            let mut old: FxHashMap<_, _> = self
                .members
                .iter()
                .flatten()
                .zip(0..)
                .map(|(it, place)| (it.origin, place))
                .collect();
            let mut members: Vec<_> = self.members.drain(..).flatten().map(Some).collect();
            let kept = sector
                .placements
                .iter()
                .map(|placement| members[old.remove(&FxBuildHasher.hash_one(placement))?].take());
            self.members.extend(kept);
            self.members.extend(members.into_iter().filter(Option::is_some));
            self.mustered = Some(0);
        }
        self.members.resize(self.members.len().max(sector.placements.len()), None);
    }

    /// Goes on through the members while the budget lasts. Those beyond `wanted` are sent away.
    fn muster(
        &mut self,
        wanted: &[Placement],
        Round { world, context, directory, marks, survivors, view_m, budget }: &mut Round<'_, '_>,
    ) {
        let (start, now_ms, is_idle) =
            (self.mustered.take().unwrap_or(0), world.now_ms(), self.wanted_by == 0);
        for (index, member) in self.members.iter_mut().enumerate().skip(start) {
            if *budget == 0 {
                self.mustered = Some(index);
                return;
            }
            member.take_if(|member| directory.find(member.id).is_none());
            let mut cost = MUSTERS_PER_TICK / SPAWNS_PER_TICK;
            match (wanted.get(index), &mut *member) {
                // It is asked again at each muster, and replaced only once it has gone.
                (None, Some(member)) if is_idle => _ = world.act(member.id, &Retire::new(*view_m)),
                (None, Some(member)) => _ = world.act(member.id, &Despawn::new()),
                (Some(placement), None) => {
                    let until_ms = marks.until_ms(placement);
                    if placement.is_object || until_ms.is_some_and(|it| it <= now_ms) {
                        let survivor = survivors.remove(&placement.key);
                        let id = match survivor.filter(|it| it.kind == placement.kind) {
                            Some(survivor) => world.bring_back(context, placement, survivor),
                            None => world.place(context, placement, until_ms),
                        };
                        let origin = FxBuildHasher.hash_one(placement);
                        *member = Some(Member { id, origin, is_unmarked: until_ms.is_none() });
                    }
                }
                (Some(placement), Some(member)) if member.is_unmarked => {
                    member.is_unmarked = placement.is_persistent
                        && match marks.until_ms(placement) {
                            Some(it) if placement.is_object => {
                                !world.act(member.id, &Recalled::new(it))
                            }
                            Some(it) => it > now_ms && !world.act(member.id, &Despawn::new()),
                            None => true,
                        };
                }
                _ => cost = 1,
            }
            *budget = budget.saturating_sub(cost);
        }
    }
}
