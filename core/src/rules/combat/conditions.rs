//! Conditions, buffs, debuffs and shields.

use bytemuck::{Pod, Zeroable};
use throng_codec::play::Denial;
use throng_codec::{EntityId, Key};
use throng_content::schema::{Condition, Pvp, Stacking, Stat};

use super::damage::Blow;
use crate::realm::Mark;
use crate::rules::characters::{Traits, Unsent};
use crate::rules::errands::{Impact, Source};
use crate::rules::{Actor, NOBODY, Verdict, ms, require};

const PULSE_MS: u64 = 1000;

/// A condition on an entity. It is saved, and runs out while its character is away too.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Aura {
    pub(in crate::rules) condition: Key,
    pub(in crate::rules) stacks: u32,
    /// Multiplies what it deals, heals and absorbs.
    power: f32,
    pub(in crate::rules) absorbs: u32,
    pub(in crate::rules) ends_ms: u64,
    /// When it next deals or heals.
    pulse_ms: u64,
    source: EntityId,
    pub(super) player: EntityId,
}

impl Aura {
    fn renew(&mut self, new: Self, condition: &Condition) {
        let most = if condition.stacking == Stacking::Stack { condition.max_stacks } else { 1 };
        let stacks = (self.stacks + 1).min(most.into());
        let stronger = if self.power > new.power { *self } else { new };
        let absorbs = new.absorbs.saturating_mul(stacks).max(self.absorbs);
        *self = Self { stacks, absorbs, ends_ms: new.ends_ms, pulse_ms: self.pulse_ms, ..stronger };
    }
}

impl Actor<'_, '_> {
    pub(super) fn add_condition(&mut self, key: Key, impact: &Impact) {
        let Some(condition) = self.rules.conditions.get(key) else { return };
        let is_rival =
            |other: &Condition| !condition.group.is_empty() && other.group == condition.group;
        self.end_conditions(|aura, other| match aura.condition == key {
            true => condition.stacking == Stacking::Replace,
            false => other.is_some_and(is_rival),
        });

        let power = impact.powers[usize::from(!condition.harmful)] as f32 / 1000.0;
        let new = Aura {
            condition: key,
            stacks: 1,
            power,
            absorbs: (condition.absorbs * power).round() as u32,
            ends_ms: condition
                .duration_s
                .map_or(Mark::NEVER, |duration_s| self.now_ms + ms(duration_s)),
            pulse_ms: self.now_ms + PULSE_MS,
            source: impact.source.id,
            player: impact.source.player,
        };
        if let Some(old) = self.auras_mut().iter_mut().find(|aura| aura.condition == key) {
            old.renew(new, condition);
        } else {
            self.make_room(condition);
            self.auras_mut().push(new);
        }
        self.unsent |= Unsent::CONDITIONS;
        self.refresh_stats();
        self.yield_to(condition, impact.from);
    }

    /// One of the same sort goes if there is any, so that buffs wash no affliction away.
    fn make_room(&mut self, condition: &Condition) {
        let rank = |aura: &Aura| {
            let other = self.rules.conditions.get(aura.condition);
            (other.map(|it| it.harmful != condition.harmful), aura.ends_ms)
        };
        let auras = self.auras();
        if auras.is_full()
            && let Some(first) = (0..auras.len()).min_by_key(|&at| rank(&auras[at]))
        {
            self.auras_mut().remove(first);
        }
    }

    /// What a condition does at the moment that it is applied.
    fn yield_to(&mut self, condition: &Condition, from: [i32; 3]) {
        if condition.stuns || condition.fears {
            self.break_cast(Denial::STUNNED);
        } else if condition.silences && self.rules.spells.get(self.casting()).is_some() {
            self.break_cast(Denial::SILENCED);
        }
        if condition.hides {
            self.aim_attack(NOBODY);
        }
        if (condition.roots || condition.stuns) && self.has_trait(Traits::AFRAID) {
            self.change_body(|body| (body.push, body.push_ticks) = ([0; 2], 0));
        } else if let Some(duration_s) = condition.duration_s
            && condition.fears
            && !self.has_trait(Traits::ROOTED | Traits::STUNNED)
        {
            let speed_m_per_s = self.game.tuning().speed_m_per_s * self.stat(Stat::Speed);
            self.push(self.away_from(from), speed_m_per_s * duration_s, duration_s);
        }
    }

    pub(in crate::rules) fn cancel_condition(&mut self, key: Key) -> Verdict {
        require(!self.rules.conditions.get(key).ok_or(Denial::UNKNOWN)?.harmful, Denial::HARMFUL)?;
        self.end_conditions(|aura, _| aura.condition == key);
        Ok(())
    }

    /// Those that the content has, oldest first.
    pub(in crate::rules) fn active_conditions(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&Aura, &Condition)> {
        self.auras()
            .iter()
            .filter_map(|aura| Some((aura, self.rules.conditions.get(aura.condition)?)))
    }

    /// `is_over` gets no template for a condition that the content has lost. That one does nothing.
    pub(in crate::rules) fn end_conditions(
        &mut self,
        is_over: impl Fn(&Aura, Option<&Condition>) -> bool,
    ) {
        let conditions = &self.rules.conditions;
        let is_over = |aura: &Aura| is_over(aura, conditions.get(aura.condition));
        if self.auras().iter().any(is_over) {
            self.auras_mut().retain(|aura| !is_over(aura));
            if self.auras().is_empty() {
                self.forget(|parts| parts.auras);
            }
            self.unsent |= Unsent::CONDITIONS;
            self.refresh_stats();
        }
    }

    pub(in crate::rules) fn run_conditions(&mut self) {
        // A pulse can end any of them, so each is looked for anew.
        let mut index = 0;
        while let Some(&aura) = self.auras().get(index) {
            let pulsing = self
                .rules
                .conditions
                .get(aura.condition)
                .filter(|it| it.damage_per_s + it.healing_per_s > 0.0);
            index += 1;
            if let Some(condition) =
                pulsing.filter(|_| aura.pulse_ms <= aura.ends_ms && self.is_due(aura.pulse_ms))
            {
                let late_ms = self.now_ms - aura.pulse_ms;
                self.auras_mut()[index - 1].pulse_ms = self.now_ms + PULSE_MS - late_ms % PULSE_MS;
                self.pulse(&aura, condition);
                index = 0;
            }
        }
        if let Some(first_ms) =
            self.auras().iter().map(|aura| aura.ends_ms).min().filter(|&it| it != Mark::NEVER)
            && self.is_due(first_ms)
        {
            let now_ms = self.now_ms;
            self.end_conditions(|aura, _| aura.ends_ms <= now_ms);
            self.run_conditions();
        }
    }

    fn pulse(&mut self, aura: &Aura, condition: &Condition) {
        let blow = |per_s: f32| Blow {
            source: Source::new(aura.source, aura.player),
            cause: aura.condition,
            amount: f64::from(per_s * aura.power) * f64::from(aura.stacks),
            is_critical: false,
            is_periodic: true,
        };
        if condition.healing_per_s > 0.0 {
            self.take_healing(blow(condition.healing_per_s));
        }
        if let Some(kind) = condition
            .damage_kind
            .filter(|_| condition.damage_per_s > 0.0 && self.pvp_at(self.position()) != Pvp::Safe)
        {
            self.take_damage(blow(condition.damage_per_s), Key(kind.key()));
        }
    }

    /// Returns what the shields have taken, oldest first.
    pub(super) fn absorb(&mut self, amount: u32) -> u32 {
        if amount == 0 || self.active_conditions().all(|(aura, _)| aura.absorbs == 0) {
            return 0;
        }
        let (conditions, mut rest) = (&self.rules.conditions, amount);
        for aura in self.auras_mut().iter_mut().filter(|it| conditions.get(it.condition).is_some())
        {
            let taken = aura.absorbs.min(rest);
            (aura.absorbs, rest) = (aura.absorbs - taken, rest - taken);
        }
        self.unsent |= Unsent::CONDITIONS;
        self.end_conditions(|aura, it| aura.absorbs == 0 && it.is_some_and(|it| it.absorbs > 0.0));
        amount - rest
    }

    /// For a character that enters the world. The entities that it remembers were another stay's.
    pub(in crate::rules) fn resume_conditions(&mut self) {
        let pulse_ms = self.now_ms + PULSE_MS;
        for aura in self.auras_mut().iter_mut() {
            (aura.source, aura.player, aura.pulse_ms) = (NOBODY, NOBODY, pulse_ms);
        }
    }
}
