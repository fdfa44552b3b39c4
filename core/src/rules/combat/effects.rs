//! What a spell does to one that it has reached.

use throng_codec::play::{Cast, Denial, HitKind, Status};
use throng_codec::quantise::{UNITS_PER_METRE, units};
use throng_codec::{Key, Message};
use throng_content::schema::{Affects, Effect, Pvp, Spell, Stat};
use throng_movement::limits::MAX_SPEED_UNITS;

use super::damage::Blow;
use crate::module::Event;
use crate::rules::errands::{Embroil, Impact, Source};
use crate::rules::geometry::heading;
use crate::rules::modules::somebody;
use crate::rules::{Actor, NOBODY};

impl Actor<'_, '_> {
    pub(in crate::rules) fn take_impact(&mut self, impact: &Impact) {
        let Some(spell) = self.rules.spells.get(impact.spell) else { return };
        let (source, is_harmful) = (impact.source, spell.affects == Affects::Enemies);
        if self.is_dead() || !self.is_open_to(spell.affects, source) {
            return;
        } else if !is_harmful {
            self.be_helped(source);
        } else if self.status().is(Status::EVADING) {
            return self.report(source, Blow::of(impact, 0).hit(self.id, HitKind::IMMUNE));
        } else {
            self.be_attacked(source);
            if self.play.roll(self.stat(Stat::Evasion)) {
                return self.report(source, Blow::of(impact, 0).hit(self.id, HitKind::EVADED));
            }
        }
        self.be_affected(spell, impact, is_harmful);
    }

    pub(super) fn be_affected(&mut self, spell: &Spell, impact: &Impact, is_harmful: bool) {
        self.announce(Event::Affected { spell: impact.spell, source: somebody(impact.source.id) });
        self.take_effects(&spell.effects, impact, is_harmful);
    }

    /// A duel may have ended, or a safe zone been reached, while a spell was on its way.
    fn is_open_to(&self, affects: Affects, source: Source) -> bool {
        match self.scene.find(source.id) {
            Some(caster) => self.check_affected(affects, &caster, &self.presence()).is_ok(),
            None if affects == Affects::Friends => true,
            // Whether two players may fight cannot be told once one has gone.
            None => {
                [source.player, self.as_source().player].contains(&NOBODY)
                    && self.pvp_at(self.position()) != Pvp::Safe
            }
        }
    }

    pub(super) fn take_effects(&mut self, effects: &[Effect], impact: &Impact, is_harmful: bool) {
        let duel = self.bond();
        for (index, effect) in effects.iter().enumerate() {
            if self.is_dead() || self.bond() != duel {
                return;
            }
            match *effect {
                Effect::Damage { kind, .. } => {
                    self.take_damage(Blow::of(impact, index), Key(kind.key()))
                }
                Effect::Heal { .. } => self.take_healing(Blow::of(impact, index)),
                Effect::Restore { mana, stamina, .. } => self.change_vitals(|it| {
                    (it.mana, it.stamina) =
                        (it.mana.saturating_add(mana), it.stamina.saturating_add(stamina));
                }),
                Effect::Condition { condition, .. } => {
                    self.add_condition(Key(condition.key()), impact)
                }
                Effect::Dispel { .. } => {
                    self.end_conditions(|_, it| it.is_some_and(|it| it.harmful != is_harmful))
                }
                Effect::Taunt { duration_s, .. } => self.be_taunted(impact.source, duration_s),
                Effect::Interrupt { .. } => self.break_cast(Denial::INTERRUPTED),
                Effect::Knockback { distance_m, duration_s, .. } => {
                    self.push(self.away_from(impact.from), distance_m, duration_s)
                }
                Effect::Dash { distance_m, duration_s, .. } => {
                    self.push(self.facing(), distance_m, duration_s)
                }
                Effect::Blink { distance_m, .. } => self.blink(distance_m),
                Effect::Summon { creature, .. } if self.is_player() => {
                    self.summon(Key(creature.key()))
                }
                Effect::Teleport { place, .. } if self.is_player() => {
                    self.go_to_place(place)
                        .unwrap_or_else(|denial| self.deny(Cast::TAG, impact.spell, denial));
                }
                _ => {}
            }
        }
    }

    fn be_helped(&mut self, helper: Source) {
        let until_ms = self.fight().until_ms;
        if until_ms > self.now_ms && helper.id == helper.player && helper.id != self.id {
            self.send(helper.id, &Embroil::new(until_ms));
        }
    }

    fn be_attacked(&mut self, attacker: Source) {
        self.enter_fight();
        self.add_threat(attacker, 0.0, 0);
        // A pet goes for its master's target.
        if self.is_player() && self.target() == NOBODY {
            self.set_target(attacker.id);
        }
    }

    /// The movement step carries it out.
    pub(super) fn push(&mut self, heading: f32, distance_m: f32, duration_s: f32) {
        let ticks = (duration_s * f32::from(self.game.tuning().tick_hz)).round();
        let ticks = ticks
            .max((units(distance_m) as f32 / MAX_SPEED_UNITS as f32).ceil())
            .clamp(1.0, u16::MAX.into());
        let (south, east) = heading.sin_cos();
        self.change_body(|body| {
            (body.push, body.push_ticks) =
                ([east, south].map(|part| units(part * distance_m / ticks)), ticks as u16);
        });
    }

    fn blink(&mut self, distance_m: f32) {
        let ((south, east), mut body) = (self.facing().sin_cos(), self.body());
        let heading = [east, south].map(|part| (part * UNITS_PER_METRE as f32) as i32);
        throng_movement::blink(
            &mut body,
            heading,
            units(distance_m),
            self.terrain(),
            self.world.level().physics(),
        );
        self.change_body(|it| *it = body);
    }

    /// Backwards, if it stands right there.
    pub(super) fn away_from(&self, point: [i32; 3]) -> f32 {
        let here = self.position();
        if point[..2] == here[..2] {
            self.facing() + std::f32::consts::PI
        } else {
            heading(point, here)
        }
    }

    fn facing(&self) -> f32 {
        f32::from(self.world.entities.inputs()[self.row].yaw) * (std::f32::consts::TAU / 65536.0)
    }
}
