//! A creature at rest: it stands, wanders or patrols, and looks out for enemies.

use std::f32::consts::TAU;

use throng_codec::play::Status;
use throng_content::schema::{Affects, Creature};

use super::walking::Walk;
use crate::Presence;
use crate::rules::errands::Source;
use crate::rules::geometry::{distance_m, heading};
use crate::rules::{Actor, NOBODY};

const LOOK_MS: u64 = 500;

impl Actor<'_, '_> {
    /// Like all that a creature thinks, it returns the time until the next thought.
    pub(super) fn idle(&mut self, creature: &Creature) -> u64 {
        let enemies = creature.faction.is_some()
            && (creature.attack.is_some() || !creature.casts.is_empty())
            && creature.aggro_m > 0.0;
        if let Some(enemy) = enemies.then(|| self.look_out(creature)).flatten() {
            self.add_threat(Source::new(enemy.id, NOBODY), 0.0, 0);
            return self.hunt(creature);
        }
        let wait_ms = match self.spawn().map_or(&[][..], |spawn| &spawn.patrol) {
            [] if creature.wanders => self.wander(creature.stroll, creature.pauses),
            [] => 20 * LOOK_MS,
            points => self.patrol(points, creature.stroll),
        };
        if enemies { wait_ms.min(LOOK_MS) } else { wait_ms }
    }

    /// It turns every one to three seconds.
    pub(super) fn wander(&mut self, pace: f32, pauses: bool) -> u64 {
        if self.world.creatures_resting {
            self.halt();
            return LOOK_MS;
        } else if self.now_ms < self.brain().until_ms {
            return self.brain().until_ms - self.now_ms;
        }
        let ([min, max], here @ [x, y, z]) = (self.brain().area, self.position());
        let nearest = [x.clamp(min[0], max[0]), y.clamp(min[1], max[1]), z];
        let (chance, wait_ms) = (self.world.random.f32(), self.world.random.u64(1000..=3000));
        if pauses && self.is_walking() {
            self.halt();
        } else if nearest == here {
            self.head(chance * TAU, pace);
        } else {
            // Roughly homewards: the spread gets it around obstacles.
            self.head(heading(here, nearest) + (chance - 0.5) * TAU / 3.0, pace);
        }
        self.brain_mut().until_ms = self.now_ms + wait_ms;
        wait_ms
    }

    fn patrol(&mut self, points: &[[u32; 2]], pace: f32) -> u64 {
        if self.world.creatures_resting {
            self.halt();
            return LOOK_MS;
        }
        let index = usize::from(self.brain().waypoint) % points.len();
        let [x, y] = self.book.centre_of(points[index]);
        match self
            .walk_to([x, y, self.position()[2] + self.world.level().physics().step_height], pace)
        {
            Walk::Going { wait_ms } => wait_ms.min(LOOK_MS),
            walk => {
                self.brain_mut().waypoint = ((index + 1) % points.len()) as u8;
                if walk == Walk::Arrived { LOOK_MS } else { 4 * LOOK_MS }
            }
        }
    }

    /// The nearest that it would attack.
    fn look_out(&self, creature: &Creature) -> Option<Presence> {
        let (me, mut nearest) = (self.presence(), None::<(f32, Presence)>);
        self.scene.visit_near(me.position, creature.aggro_m, &mut |other| {
            let distance_m = distance_m(me.position, other.position);
            if other.status.faction != me.status.faction
                && distance_m <= creature.aggro_m * (1.0 - f32::from(other.discretion) / 100.0)
                && nearest.is_none_or(|(least_m, _)| distance_m < least_m)
                && self.is_hostile(me.status.faction, other.status.faction)
                && !other.status.is(Status::EVADING)
                && self.can_see(&other)
                && self.check_affected(Affects::Enemies, &me, &other).is_ok()
                && self.is_in_sight(me.position, other.position)
            {
                nearest = Some((distance_m, other));
            }
        });
        nearest.map(|(_, enemy)| enemy)
    }
}
