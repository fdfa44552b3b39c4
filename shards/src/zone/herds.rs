//! The creatures of the sectors that this shard keeps.
//!
//! Each sector has one keeper for good, so its creatures are made once, wherever they wander and
//! however the borders move. The keeper is their home, and so knows which of them still exist.

use std::collections::BTreeMap;
use std::sync::Arc;

use throng_codec::EntityId;
use throng_core::World;
use throng_core::actions::Despawn;

use super::Sectors;
use crate::directory::Directory;
use crate::limits::{MUSTERS_PER_TICK, RESPAWN_S, SPAWNS_PER_TICK};

#[derive(Clone, Copy)]
struct Member {
    id: EntityId,
    /// It has been told to go. It is replaced only once it has, so it is never there twice.
    is_leaving: bool,
}

#[derive(Default)]
struct Herd {
    /// Bit `n` is set while shard `n` has players near.
    wanted_by: u64,
    /// One for each of the sector's placements.
    members: Vec<Option<Member>>,
    /// The members before this have been seen to in the current muster.
    mustered: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Herds {
    herds: BTreeMap<[u16; 2], Herd>,
    is_mustering: bool,
    next_muster_tick: u64,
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

    /// The creatures that it has made, some of which may be gone.
    pub fn members(&self) -> impl Iterator<Item = EntityId> {
        self.herds.values().flat_map(|herd| herd.members.iter().flatten().map(|member| member.id))
    }

    /// Makes the creatures that are wanted and missing, and sends away those that are not wanted.
    pub fn tend(&mut self, world: &mut World, sectors: &mut Sectors, directory: &Directory) {
        if world.tick >= self.next_muster_tick {
            self.next_muster_tick = world.tick + RESPAWN_S * u64::from(world.game.tuning().tick_hz);
            self.herds.values_mut().for_each(|herd| _ = herd.mustered.get_or_insert(0));
        } else if !self.is_mustering {
            return;
        }
        let mut budget = MUSTERS_PER_TICK;
        self.is_mustering = false;
        self.herds.retain(|&at, herd| {
            if herd.mustered.is_none() {
                return true;
            } else if herd.wanted_by == 0 {
                herd.disband(world, directory, &mut budget);
            } else {
                sectors.keep(world, at, false);
                herd.fill(at, world, directory, &mut budget);
            }
            self.is_mustering |= herd.mustered.is_some();
            herd.wanted_by != 0
                || herd.mustered.is_some()
                || herd.members.iter().any(Option::is_some)
        });
    }
}

impl Herd {
    fn fill(&mut self, at: [u16; 2], world: &mut World, directory: &Directory, budget: &mut usize) {
        let Some(sector) = world.land.sector(at).map(Arc::clone) else { return };
        self.members.resize(sector.creatures.len(), None);
        self.muster(directory, budget, |index, member| {
            let is_missing = member.is_none();
            if is_missing {
                let id = world.spawn_creature(&sector.creatures[index]);
                *member = Some(Member { id, is_leaving: false });
            }
            is_missing
        });
    }

    fn disband(&mut self, world: &mut World, directory: &Directory, budget: &mut usize) {
        self.muster(directory, budget, |_, member| {
            let staying = member.as_mut().filter(|member| !member.is_leaving);
            staying
                .map(|member| member.is_leaving = world.act(member.id, &Despawn::new()))
                .is_some()
        });
    }

    /// Goes on through the members while the budget lasts. `visit` says whether it has made or
    /// sent away a creature.
    fn muster(
        &mut self,
        directory: &Directory,
        budget: &mut usize,
        mut visit: impl FnMut(usize, &mut Option<Member>) -> bool,
    ) {
        let start = self.mustered.take().unwrap_or(0);
        for (index, member) in self.members.iter_mut().enumerate().skip(start) {
            if *budget == 0 {
                self.mustered = Some(index);
                return;
            }
            member.take_if(|member| directory.find(member.id).is_none());
            let cost = if visit(index, member) { MUSTERS_PER_TICK / SPAWNS_PER_TICK } else { 1 };
            *budget = budget.saturating_sub(cost);
        }
    }
}
