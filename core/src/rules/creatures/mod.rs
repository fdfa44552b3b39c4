//! Creatures. One thinks when its alarm rings: twice a second at rest, and ten times in a fight.

mod hunting;
mod idling;
mod pets;
mod survivors;
mod walking;

use bytemuck::{Pod, Zeroable};
use throng_codec::play::Status;
use throng_codec::{Input, Key, quantise};
use throng_content::schema::{Creature, Spawn};

pub use self::survivors::Survivor;
pub(crate) use self::walking::Route;
pub use self::walking::Walk;
use super::{Actor, ms};
use crate::Placement;
use crate::realm::Mark;

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
struct Mood(u8);

impl Mood {
    /// The game has spawned it, and steers it.
    const INERT: Self = Self(0);
    const IDLE: Self = Self(1);
    const HUNTING: Self = Self(2);
    const FLEEING: Self = Self(3);
    const RETURNING: Self = Self(4);
    const DEAD: Self = Self(5);
}

/// What a creature or an object of a map remembers, and a pet.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Brain {
    /// Zero for a pet, and for one that a module has spawned.
    pub(super) placement: u64,
    think_ms: u64,
    /// When what it is doing ends.
    pub(super) until_ms: u64,
    /// The corners of its placement's area, in units.
    pub(super) area: [[i32; 2]; 2],
    /// Where it was when the fight began.
    anchor: [i32; 3],
    spawn: Key,
    mood: Mood,
    /// The point of its patrol that it walks to.
    waypoint: u8,
    has_fled: u8,
    /// A pet has been called back, and keeps out of its master's fight.
    is_heeling: u8,
    /// The thoughts in a row in which it has got nowhere.
    setbacks: u16,
    /// An object does not know its mark yet.
    pub(super) is_unmarked: u8,
    /// One more than the number of the module that has spawned it, or zero.
    pub(super) module: u8,
}

impl Brain {
    pub fn may_sleep(&self) -> bool {
        self.placement != 0 && self.mood == Mood::IDLE
    }
}

impl<'a> Actor<'_, 'a> {
    /// One that a map names and the content lacks has none. It only wanders.
    pub(super) fn creature(&self) -> Option<&'a Creature> {
        self.rules.creatures.get(self.kind.0)
    }

    fn spawn(&self) -> Option<&'a Spawn> {
        self.rules.spawns.get(self.brain().spawn)
    }

    pub(super) fn take_post(&mut self, &Placement { key, area, spawn, .. }: &Placement) {
        *self.brain_mut() =
            Brain { placement: key, area, spawn, mood: Mood::IDLE, ..Brain::zeroed() };
        let mut input = Input::default();
        input.yaw = quantise::angle(self.spawn().map_or(0.0, |spawn| spawn.facing.to_radians()));
        self.play.world.entities.steer(self.row, Some(input));
    }

    pub(super) fn think_for_itself(&mut self) {
        self.brain_mut().mood = Mood::IDLE;
    }

    pub(super) fn become_creature(&mut self) {
        if self.creature().is_some() {
            self.adapt();
            self.restore(1.0);
        }
    }

    pub(super) fn think(&mut self) {
        let mood = self.brain().mood;
        let is_provoked = mood == Mood::IDLE && !self.threats().is_empty();
        let must_stop = mood == Mood::IDLE && self.world.creatures_resting && self.is_walking();
        if mood == Mood::INERT
            || self.is_awaited()
            || !(is_provoked || must_stop || self.is_due(self.brain().think_ms))
        {
            return;
        }
        let wait_ms = match (self.creature(), mood) {
            (_, Mood::DEAD) => {
                self.is_gone = true;
                return;
            }
            (creature, _) if self.status().is(Status::PET) => self.serve(creature),
            (None, _) => self.wander(1.0, false),
            (Some(creature), Mood::IDLE) if !is_provoked => self.idle(creature),
            (Some(_), Mood::RETURNING) => self.go_back(),
            (Some(creature), _) => self.hunt(creature),
        };
        self.brain_mut().think_ms = self.after(wait_ms);
    }

    /// Nobody is near its sector. It may have gone far from that.
    pub(super) fn retire(&mut self, view_m: f32) {
        let mut is_seen = false;
        self.scene.visit_near(self.position(), view_m, &mut |other| {
            is_seen |= other.kind == crate::Kind::PLAYER
        });
        self.is_gone = !is_seen && !self.status().is(Status::FIGHTING);
    }

    /// It has died.
    pub(super) fn fall(&mut self) {
        self.halt();
        if self.status().is(Status::PET) {
            self.leave_master(false);
        } else if !self.status().is(Status::EXTRA) {
            self.grant_rewards();
        }
        if self.brain().placement != 0 {
            let spawn = self.spawn();
            let respawn_s =
                spawn.map_or_else(|| Spawn::default().respawn_s, |spawn| spawn.respawn_s);
            self.leave_mark(if spawn.is_some_and(|it| it.once) {
                Mark::NEVER
            } else {
                self.now_ms + ms(respawn_s)
            });
        }
        let think_ms = self.after(ms(self.creature().map_or(0.0, |it| it.corpse_s)));
        let brain = self.brain_mut();
        (brain.mood, brain.think_ms) = (Mood::DEAD, think_ms);
    }

    /// Tells its keeper that it is dead, open or spent until then.
    pub(super) fn leave_mark(&mut self, until_ms: u64) {
        let end_ms = self.end_of_copy_ms();
        let stored_ms = end_ms
            .filter(|_| self.spawn().is_some_and(|spawn| spawn.persistent))
            .map(|end_ms| end_ms.min(until_ms));
        let mark = Mark::new(self.brain().placement, until_ms);
        self.play.world.changes.marks.push((self.id, mark, stored_ms));
    }
}
