//! A creature in a fight: it calls for help, chases, casts, flees and evades.

use arrayvec::ArrayVec;
use throng_codec::Key;
use throng_codec::play::{Denial, Status};
use throng_content::schema::{Affects, Aim, Creature};

use super::Mood;
use super::walking::Walk;
use crate::limits::MAX_HELPERS;
use crate::module::Event;
use crate::rules::characters::Traits;
use crate::rules::combat::Aiming;
use crate::rules::errands::{Provoke, Source};
use crate::rules::geometry::{distance_m, eyes, heading};
use crate::rules::{Actor, NOBODY, ms};
use crate::{Destination, Kind, Presence};

pub(super) const THOUGHT_MS: u64 = 100;

/// It evades after this many thoughts in which it could neither reach its enemy nor get nearer.
const PATIENCE: u16 = 30;

/// It stops at this share of its attack's range.
const CLOSENESS: f32 = 0.8;

/// Slowly enough to be caught.
const FLEEING_PACE: f32 = 0.6;

/// One that has not walked back by then is put there.
const RETURN_MS: u64 = 20_000;

impl Actor<'_, '_> {
    pub(super) fn hunt(&mut self, creature: &Creature) -> u64 {
        let (here, enemy) = (self.position(), self.choose_enemy());
        if self.brain().mood == Mood::IDLE {
            let brain = self.brain_mut();
            (brain.mood, brain.anchor, brain.has_fled, brain.setbacks) =
                (Mood::HUNTING, here, 0, 0);
            if let Some(enemy) = enemy {
                self.call_for_help(creature, &enemy);
                self.announce(Event::Engaged { enemy: enemy.id });
            }
        }
        let is_leashed = distance_m(self.brain().anchor, here) <= creature.leash_m
            && self.brain().setbacks < PATIENCE;
        let Some(enemy) = enemy.filter(|_| is_leashed) else { return self.evade() };

        let is_hurt =
            (self.vitals().health as f32) < creature.flee_below * self.max_vitals().health as f32;
        if is_hurt && self.brain().has_fled == 0 {
            let until_ms = self.now_ms + ms(creature.flee_s);
            let brain = self.brain_mut();
            (brain.mood, brain.has_fled, brain.until_ms) = (Mood::FLEEING, 1, until_ms);
            self.break_cast(Denial::CANCELLED);
        } else if self.now_ms >= self.brain().until_ms {
            self.brain_mut().mood = Mood::HUNTING;
        }
        if self.brain().mood == Mood::FLEEING
            || creature.attack.is_none() && creature.casts.is_empty()
        {
            self.aim_attack(NOBODY);
            self.set_target(enemy.id);
            self.head(heading(enemy.position, here), FLEEING_PACE);
            return THOUGHT_MS;
        }
        self.engage(creature, &enemy)
    }

    /// Casts if it can, and else gets within reach. The auto-attack does the rest.
    pub(in crate::rules) fn engage(&mut self, creature: &Creature, enemy: &Presence) -> u64 {
        self.aim_attack(enemy.id);
        self.use_tactics(creature, enemy);
        let spell = creature
            .attack
            .or(creature.casts.first().map(|it| it.spell))
            .and_then(|it| self.rules.spells.get(it));
        let (here, range_m) = (self.position(), spell.map_or(0.0, |spell| spell.range_m));
        let is_held = self.casting() != Key::NONE
            || self.has_trait(Traits::ROOTED | Traits::STUNNED | Traits::AFRAID);
        let walk = if is_held
            || self.check_reach(here, enemy.position, range_m * CLOSENESS, true).is_ok()
        {
            self.head(heading(here, enemy.position), 0.0);
            self.brain_mut().setbacks = 0;
            return THOUGHT_MS;
        } else {
            self.walk_to(enemy.position, 1.0)
        };
        let is_in_range = self.check_reach(here, enemy.position, range_m, true).is_ok();
        let setbacks = &mut self.brain_mut().setbacks;
        *setbacks =
            if is_in_range || matches!(walk, Walk::Going { .. }) { 0 } else { *setbacks + 1 };
        walk.wait_ms(THOUGHT_MS)
    }

    fn use_tactics(&mut self, creature: &Creature, enemy: &Presence) {
        let health = self.vitals().health as f32 / self.max_vitals().health as f32;
        for tactic in creature.casts.iter().filter(|tactic| health <= tactic.below) {
            let Some(spell) = self.rules.spells.get(tactic.spell) else { continue };
            let aiming = match (spell.affects, spell.aim) {
                (Affects::Friends, _) => Aiming::new(self.id, Some(self.position()), 0),
                (_, Aim::Caster)
                    if spell.radius_m > 0.0
                        && distance_m(self.position(), enemy.position) > spell.radius_m =>
                {
                    continue;
                }
                (_, Aim::Direction)
                    if self
                        .check_reach(self.position(), enemy.position, spell.range_m, true)
                        .is_err() =>
                {
                    continue;
                }
                (_, Aim::Direction) => Aiming::new(enemy.id, Some(eyes(enemy.position)), 0),
                _ => Aiming::new(enemy.id, Some(enemy.position), 0),
            };
            if self.cast(Key(tactic.spell.key()), aiming).is_ok() {
                return;
            }
        }
    }

    fn call_for_help(&mut self, creature: &Creature, enemy: &Presence) {
        let (me, mut helpers) = (self.presence(), ArrayVec::<_, MAX_HELPERS>::new());
        if creature.help_m == 0.0 || me.status.faction == Key::NONE {
            return;
        }
        self.scene.visit_near(me.position, creature.help_m, &mut |other| {
            if other.status.faction == me.status.faction
                && other.kind != Kind::PLAYER
                && other.id != me.id
                && other.status.is(Status::EXTRA) == me.status.is(Status::EXTRA)
                && !other.status.is(Status::DEAD | Status::FIGHTING | Status::PET)
                && self.is_in_sight(me.position, other.position)
            {
                let _ = helpers.try_push(other.id);
            }
        });
        helpers
            .into_iter()
            .for_each(|id| self.send(id, &Provoke::new(Source::new(enemy.id, NOBODY), 0)));
    }

    fn evade(&mut self) -> u64 {
        self.break_cast(Denial::CANCELLED);
        self.leave_fight();
        self.end_conditions(|_, _| true);
        self.forget(|parts| parts.cooldowns);
        self.restore(1.0);
        self.set_flag(Status::EVADING, true);
        self.play.note(crate::Happening::Evaded(self.id));
        self.announce(Event::Evaded {});
        let until_ms = self.now_ms + RETURN_MS;
        let brain = self.brain_mut();
        (brain.mood, brain.until_ms) = (Mood::RETURNING, until_ms);
        self.go_back()
    }

    pub(super) fn go_back(&mut self) -> u64 {
        let anchor @ [x, y, z] = self.brain().anchor;
        match self.walk_to(anchor, 1.0) {
            Walk::Going { wait_ms } if self.now_ms < self.brain().until_ms => {
                return wait_ms.min(5 * THOUGHT_MS);
            }
            Walk::Arrived => {}
            _ => {
                let to = Destination::new(self.world.instance, Some([x, y]), Some(z));
                self.play.world.travel(self.handle, to);
            }
        }
        self.halt();
        self.set_flag(Status::EVADING, false);
        self.forget(|parts| parts.fight);
        let brain = self.brain_mut();
        (brain.mood, brain.until_ms) = (Mood::IDLE, 0);
        5 * THOUGHT_MS
    }
}
