//! A spell leaves its caster, and finds those that it works on.

use arrayvec::ArrayVec;
use throng_codec::play::CueKind;
use throng_codec::{EntityId, Key};
use throng_content::limits::MAX_TARGETS;
use throng_content::schema::{Affects, Aim, Amount, Effect, Spell, Stat};

use super::Aiming;
use crate::Presence;
use crate::module::Event;
use crate::rules::errands::Impact;
use crate::rules::geometry::distance_m;
use crate::rules::modules::somebody;
use crate::rules::{Actor, Happening, Play};

impl Actor<'_, '_> {
    pub(super) fn release(&mut self, key: Key, spell: &Spell, aiming: Aiming) {
        self.change_vitals(|vitals| {
            vitals.health -= spell.cost.health;
            vitals.mana -= spell.cost.mana;
            vitals.stamina -= spell.cost.stamina;
        });
        // What was gained in stealth or on a mount still counts for this one.
        let [impact, own] =
            [&spell.effects, &spell.caster_effects].map(|effects| self.reckon(key, spell, effects));
        self.end_conditions(|_, it| it.is_some_and(|it| it.ends_on_action));
        self.show_cue(CueKind::SPELL, key);
        self.announce(Event::Released { spell: key, target: somebody(aiming.target) });

        let is_on_itself = spell.radius_m == 0.0
            && (spell.aim == Aim::Caster || spell.aim == Aim::Target && aiming.target == self.id);
        if is_on_itself {
            self.be_affected(spell, &impact, false);
        } else {
            if spell.affects == Affects::Enemies {
                self.enter_fight();
            }
            let caster = self.presence();
            self.launch(spell, impact, caster, aiming);
        }
        self.take_effects(&spell.caster_effects, &own, false);
        spell.skill.into_iter().for_each(|skill| self.practise(skill));
    }

    /// It gets a spell's effects from nobody.
    pub(in crate::rules) fn undergo(&mut self, key: Key) {
        if let Some(spell) = self.rules.spells.get(key) {
            let amounts = std::array::from_fn(|at| {
                amount_of(spell.effects.get(at)).map_or(0, |it| (it.amount * 100.0) as u64)
            });
            let impact =
                Impact::new(key, Default::default(), 0, self.position(), amounts, [1000; 2], false);
            self.be_affected(spell, &impact, false);
        }
    }

    /// The caster's share of the sums.
    fn reckon(&mut self, key: Key, spell: &Spell, effects: &[Effect]) -> Impact {
        let potency = spell.skill.map_or(1.0, |skill| self.potency(skill));
        let powers = [Stat::Damage, Stat::Healing].map(|stat| self.stat(stat) * potency);
        let is_critical = self.play.roll(self.stat(Stat::CriticalChance));
        let critical = if is_critical { self.rules.combat.critical } else { 1.0 };
        let amounts = std::array::from_fn(|at| {
            let Some(Amount { amount, spread, per_level, per_attribute, .. }) =
                amount_of(effects.get(at))
            else {
                return 0;
            };
            let attributes: f32 =
                per_attribute.iter().map(|(&it, factor)| self.attribute(it) * factor).sum();
            let sum = amount + per_level * f32::from(self.status().level - 1) + attributes;
            let sum = sum + spread * (2.0 * self.world.random.f32() - 1.0);
            let power = powers[usize::from(matches!(effects[at], Effect::Heal { .. }))];
            (f64::from(sum) * f64::from(power * critical) * 100.0).round() as u64
        });
        let serial = self.fight().casts.wrapping_add(1);
        self.fight_mut().casts = serial;
        let powers = powers.map(|power| (power * 1000.0).round() as u32);
        Impact::new(key, self.as_source(), serial, self.position(), amounts, powers, is_critical)
    }
}

fn amount_of(effect: Option<&Effect>) -> Option<&Amount> {
    if let Effect::Damage { amount, .. } | Effect::Heal { amount, .. } = effect? {
        Some(amount)
    } else {
        None
    }
}

impl Play<'_> {
    /// The spell comes down at `point`, on the target that it was aimed at or has struck, if any.
    pub(super) fn come_down(
        &mut self,
        spell: &Spell,
        mut impact: Impact,
        caster: &Presence,
        target: Option<EntityId>,
        point: [i32; 3],
    ) {
        if spell.radius_m == 0.0 {
            return target.into_iter().for_each(|target| self.strike(target, &impact));
        }
        let (mut nearest, most) = (
            ArrayVec::<_, { MAX_TARGETS + 1 }>::new(),
            usize::from(spell.max_targets).min(MAX_TARGETS),
        );
        self.scene.visit_near(point, spell.radius_m, &mut |other| {
            let rank = (distance_m(point, other.position), other.id);
            let place = nearest.partition_point(|known| *known < rank);
            if place < most
                && self.check_affected(spell.affects, caster, &other).is_ok()
                && self
                    .check_reach(point, other.position, spell.radius_m, spell.line_of_sight)
                    .is_ok()
            {
                nearest.insert(place, rank);
                nearest.truncate(most);
            }
        });
        impact.from = point;
        nearest.into_iter().for_each(|(_, id)| self.strike(id, &impact));
    }

    fn strike(&mut self, target: EntityId, impact: &Impact) {
        self.note(Happening::Sent { source: impact.source.id, serial: impact.serial, target });
        self.send(target, impact);
    }
}
