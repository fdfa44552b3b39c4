//! Spells in flight. One stays with the world that it was cast in, which sees as far as it can fly.

use throng_codec::EntityId;
use throng_codec::quantise::{metres, units};
use throng_content::schema::{Aim, Spell};
use throng_movement::limits::HEIGHT_UNITS;

use super::Aiming;
use crate::Presence;
use crate::rules::errands::Impact;
use crate::rules::geometry::{distance_m, eyes, offset_m};
use crate::rules::{Play, ms};

/// An aimed spell strikes a body that it passes within this of.
const BODY_RADIUS_M: f32 = 0.5;

/// Nothing has moved further in the time that can be rewound.
const REWIND_REACH_M: f32 = 6.0;

#[derive(Clone, Copy)]
enum Course {
    /// It cannot miss, and comes down at that time.
    Timed { lands_ms: u64, target: Option<EntityId>, point: [i32; 3] },
    /// It flies straight until something is in its way.
    Straight { at: [i32; 3], direction: [f32; 3], left_m: f32, rewind_ms: u32 },
}

#[derive(Clone, Copy)]
pub(in crate::rules) struct Missile {
    impact: Impact,
    caster: Presence,
    course: Course,
}

impl Play<'_> {
    pub(super) fn launch(
        &mut self,
        spell: &Spell,
        impact: Impact,
        caster: Presence,
        aiming: Aiming,
    ) {
        let course = if spell.aim == Aim::Direction {
            let at = eyes(caster.position);
            let length_m = distance_m(at, aiming.point).max(f32::MIN_POSITIVE);
            let direction = offset_m(at, aiming.point).map(|part| part / length_m);
            Course::Straight {
                at,
                direction,
                left_m: spell.range_m,
                rewind_ms: aiming.rewind_ms.into(),
            }
        } else {
            let flight_s = spell
                .speed_m_per_s
                .map_or(0.0, |speed| distance_m(caster.position, aiming.point) / speed);
            let target = (spell.aim == Aim::Target).then_some(aiming.target);
            Course::Timed { lands_ms: self.now_ms + ms(flight_s), target, point: aiming.point }
        };
        let mut missile = Missile { impact, caster, course };
        if self.fly(&mut missile) {
            self.world.agenda.missiles.push(missile);
        }
    }

    pub(in crate::rules) fn fly_missiles(&mut self) {
        let mut missiles = std::mem::take(&mut self.world.agenda.missiles);
        missiles.retain_mut(|missile| self.fly(missile));
        self.world.agenda.missiles = missiles;
    }

    /// Says whether it flies on.
    fn fly(&mut self, Missile { impact, caster, course }: &mut Missile) -> bool {
        if matches!(course, Course::Timed { lands_ms, .. } if *lands_ms > self.now_ms) {
            return true;
        }
        let Some(spell) = self.rules.spells.get(impact.spell) else { return false };
        let (target, point) = match course {
            Course::Timed { target, point, .. } => (
                *target,
                target.and_then(|id| self.scene.find(id)).map_or(*point, |it| it.position),
            ),
            Course::Straight { at, direction, left_m, rewind_ms } => {
                let tick_m =
                    spell.speed_m_per_s.map(|speed| speed / f32::from(self.game.tuning().tick_hz));
                let (from, step_m) = (*at, tick_m.unwrap_or(*left_m).min(*left_m));
                let along = |length_m: f32| {
                    std::array::from_fn(|axis| from[axis] + units(direction[axis] * length_m))
                };
                let wall = throng_navigation::ray(self.terrain(), from, along(step_m))
                    .filter(|_| spell.line_of_sight);
                let free_m =
                    wall.map_or(step_m, |wall| (distance_m(from, wall) - BODY_RADIUS_M).max(0.0));
                (*at, *left_m) = (along(free_m), *left_m - step_m);
                match self.first_struck(spell, caster, [from, *at], *rewind_ms) {
                    Some(struck) => (Some(struck.id), struck.position),
                    None if wall.is_none() && *left_m > 0.0 => return true,
                    // An area is judged from the feet.
                    None => (None, [at[0], at[1], at[2] - eyes([0; 3])[2]]),
                }
            }
        };
        self.come_down(spell, *impact, caster, target, point);
        false
    }

    /// Bodies are upright cylinders, where the caster saw them.
    fn first_struck(
        &self,
        spell: &Spell,
        caster: &Presence,
        [from, to]: [[i32; 3]; 2],
        rewind_ms: u32,
    ) -> Option<Presence> {
        let (path, mut first) = (offset_m(from, to), None::<(f32, Presence)>);
        let level_squared = (path[0] * path[0] + path[1] * path[1]).max(f32::MIN_POSITIVE);
        let middle = std::array::from_fn(|axis| from[axis].midpoint(to[axis]));
        self.scene.visit_near(middle, level_squared.sqrt() / 2.0 + REWIND_REACH_M, &mut |other| {
            let feet = offset_m(from, self.scene.rewind(&other, rewind_ms));
            let part = ((feet[0] * path[0] + feet[1] * path[1]) / level_squared).clamp(0.0, 1.0);
            let [east, south, up] = [0, 1, 2].map(|axis| path[axis] * part - feet[axis]);
            let is_struck = east.hypot(south) <= BODY_RADIUS_M
                && (-BODY_RADIUS_M..=metres(HEIGHT_UNITS) + BODY_RADIUS_M).contains(&up);
            if is_struck
                && other.id != caster.id
                && first.is_none_or(|(nearest, _)| part < nearest)
                && self.check_affected(spell.affects, caster, &other).is_ok()
            {
                first = Some((part, other));
            }
        });
        first.map(|(_, struck)| struck)
    }
}
