//! All that follows from an entity's template, attributes, skills, equipment and conditions.

use bytemuck::{Pod, Zeroable};
use throng_codec::Gait;
use throng_codec::play::{Status, Vitals};
use throng_content::Ref;
use throng_content::limits::{MAX_ATTRIBUTES, MAX_DAMAGE_KINDS};
use throng_content::schema::{Attribute, Class, Condition, Modifier, Race, Rules, Stat};

use super::Unsent;
use crate::Sight;
use crate::rules::Actor;

const STATS: usize = Stat::ALL.len();

/// Where each kind of number starts among an entity's.
const ATTRIBUTES: usize = STATS;
const RESISTANCES: usize = ATTRIBUTES + MAX_ATTRIBUTES;
const NUMBERS: usize = (RESISTANCES + MAX_DAMAGE_KINDS).next_multiple_of(2);

/// What an entity's conditions make it.
pub(in crate::rules) struct Traits;

impl Traits {
    pub const ROOTED: u32 = 1;
    pub const STUNNED: u32 = 2;
    pub const AFRAID: u32 = 4;
    pub const SILENCED: u32 = 8;
    const HIDDEN: u32 = 16;
    const SEEING: u32 = 32;
    const FLYING: u32 = 64;

    fn of(it: &Condition) -> u32 {
        let flags = [it.roots, it.stuns, it.fears, it.silences, it.hides, it.reveals, it.flies];
        (0..).zip(flags).map(|(bit, flag)| u32::from(flag) << bit).sum()
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Stats {
    /// Of the content that they were worked out by.
    pub(super) version: u64,
    traits: u32,
    /// Multiplies a pet's health and damage.
    pub(in crate::rules) pet_power: f32,
    /// Stats, then attributes and resistances, each at its place in the content's table.
    numbers: [f32; NUMBERS],
}

impl Stats {
    pub(in crate::rules) fn max_vitals(&self) -> Vitals {
        let [health, mana, stamina] = [Stat::Health, Stat::Mana, Stat::Stamina]
            .map(|it| self.numbers[it as usize].round() as u32);
        Vitals::new(health.max(1), mana, stamina)
    }
}

/// What modifiers add to each number, and multiply it by.
struct Terms([[f32; 2]; NUMBERS]);

impl Terms {
    fn gather(&mut self, rules: &Rules, modifiers: &[Modifier], times: u32) {
        for modifier in modifiers {
            let attribute = || Some(ATTRIBUTES + rules.attributes.place(modifier.attribute?)?);
            let resistance = || Some(RESISTANCES + rules.damage_kinds.place(modifier.resistance?)?);
            if let Some(place) =
                modifier.stat.map(|stat| stat as usize).or_else(attribute).or_else(resistance)
            {
                let [sum, product] = &mut self.0[place];
                *sum += modifier.add * times as f32;
                if modifier.multiply != 1.0 {
                    *product = (0..times).fold(*product, |it, _| it * modifier.multiply).min(1e9);
                }
            }
        }
    }

    fn apply(&self, place: usize, base: f32) -> f32 {
        (base + self.0[place][0]) * self.0[place][1]
    }
}

impl<'a> Actor<'_, 'a> {
    pub(in crate::rules) fn stat(&self, stat: Stat) -> f32 {
        self.stats().numbers[stat as usize]
    }

    pub(in crate::rules) fn attribute(&self, attribute: impl Into<u32>) -> f32 {
        self.rules
            .attributes
            .place(attribute)
            .map_or(0.0, |place| self.stats().numbers[ATTRIBUTES + place])
    }

    /// With its magic resistance, if that counts, and within the cap.
    pub(in crate::rules) fn resistance(&self, kind: u32) -> f32 {
        let Some(place) = self.rules.damage_kinds.place(kind) else { return 0.0 };
        let is_magic = !self.rules.damage_kinds.entries()[place].value.armour;
        let general = if is_magic { self.stat(Stat::MagicResistance) } else { 0.0 };
        (self.stats().numbers[RESISTANCES + place] + general).min(self.rules.combat.max_resistance)
    }

    pub(in crate::rules) fn has_trait(&self, traits: u32) -> bool {
        self.stats().traits & traits != 0
    }

    pub(in crate::rules) fn max_vitals(&self) -> Vitals {
        self.stats().max_vitals()
    }

    pub(in crate::rules) fn class(&self) -> Option<&'a Class> {
        self.rules.classes.get(self.look().class).filter(|_| self.is_player())
    }

    pub(super) fn race(&self) -> Option<&'a Race> {
        self.rules.races.get(self.look().race).filter(|_| self.is_player())
    }

    /// Call it after any change to what they follow from.
    pub(in crate::rules) fn refresh_stats(&mut self) {
        let (rules, mut terms, mut traits) = (self.rules, Terms([[0.0, 1.0]; _]), 0);
        let innate = [self.class().map(|it| &it.modifiers), self.race().map(|it| &it.modifiers)];
        innate.into_iter().flatten().for_each(|modifiers| terms.gather(rules, modifiers, 1));
        for (skill, level) in self.skill_levels() {
            terms.gather(rules, &skill.modifiers, level.into());
        }
        self.outfit_modifiers()
            .for_each(|(modifiers, times)| terms.gather(rules, modifiers, times));
        for (aura, condition) in self.active_conditions() {
            terms.gather(rules, &condition.modifiers, aura.stacks);
            traits |= Traits::of(condition);
        }
        let (numbers, version) = (self.work_out(&terms), self.book.version());
        let old = *self.stats();
        *self.stats_mut() = Stats { version, traits, numbers, ..old };
        if numbers != old.numbers {
            self.unsent |= Unsent::SHEET;
        }
        self.change_vitals(|_| {});
        self.embody(old.traits & !traits & Traits::AFRAID != 0);
    }

    fn work_out(&self, terms: &Terms) -> [f32; NUMBERS] {
        let (rules, creature, mut numbers) = (self.rules, self.creature(), [0.0; NUMBERS]);
        for (place, attribute) in (ATTRIBUTES..).zip(rules.attributes.entries()) {
            numbers[place] =
                terms.apply(place, self.own_attribute(attribute.key) as f32).max(0.0).round();
        }
        for (place, kind) in (RESISTANCES..).zip(rules.damage_kinds.entries()) {
            let own = creature
                .into_iter()
                .flat_map(|it| &it.resistances)
                .find(|(it, _)| it.key() == kind.key);
            numbers[place] = terms.apply(place, own.map_or(0.0, |(_, &value)| value));
        }
        let level = f32::from(self.status().level);
        for &stat in Stat::ALL {
            let formula = rules.stats.get(&stat);
            let term = |(&attribute, factor): (&Ref<Attribute>, &f32)| {
                rules
                    .attributes
                    .place(attribute)
                    .map_or(0.0, |place| numbers[ATTRIBUTES + place] * factor)
            };
            let base = match (creature, formula) {
                (None, Some(it)) => {
                    it.base
                        + it.per_level * (level - 1.0)
                        + it.per_attribute.iter().map(term).sum::<f32>()
                }
                (None, None) => stat.neutral(),
                (Some(creature), _) => {
                    let own = creature.stats.get(&stat).copied().unwrap_or(stat.neutral());
                    match (stat, self.status().is(Status::PET | Status::EXTRA)) {
                        (Stat::Health, true) => {
                            own * self.stats().pet_power * level / f32::from(creature.level)
                        }
                        (Stat::Damage, true) => own * self.stats().pet_power,
                        _ => own,
                    }
                }
            };
            let cap = formula.and_then(|it| it.max).unwrap_or(1e9);
            numbers[stat as usize] = terms.apply(stat as usize, base).min(cap).max(0.0);
        }
        numbers
    }

    /// Makes the body, the sight and what others are shown agree with the stats.
    fn embody(&mut self, has_calmed: bool) {
        let is_stuck =
            self.is_dead() || self.has_trait(Traits::ROOTED | Traits::STUNNED | Traits::AFRAID);
        let flags = [(is_stuck, Gait::ROOTED), (self.has_trait(Traits::FLYING), Gait::FLIES)];
        let speed = (self.game.speed_units as f32 * self.stat(Stat::Speed)).round() as i32;
        self.change_body(|body| {
            (body.speed, body.gait) =
                (speed, Gait(flags.iter().filter(|it| it.0).map(|it| it.1.0).sum()));
            if has_calmed {
                (body.push, body.push_ticks) = ([0; 2], 0);
            }
        });

        let (is_hidden, is_seeing) =
            (self.has_trait(Traits::HIDDEN), self.has_trait(Traits::SEEING));
        let sight = &mut self.play.world.entities.sights_mut()[self.row];
        for (bits, is_set) in
            [(&mut sight.hidden_by, is_hidden), (&mut sight.sees_through, is_seeing)]
        {
            *bits = if is_set { *bits | Sight::STEALTH } else { *bits & !Sight::STEALTH };
        }
        self.set_flag(Status::HIDDEN, is_hidden);
        self.set_discretion(((1.0 - self.stat(Stat::Notice)) * 100.0).round() as u8);

        let newest = |is_mount| {
            let all = self.active_conditions().rev();
            all.filter(move |(_, it)| it.card.model.is_empty() != is_mount)
        };
        let mut shown = newest(true).chain(newest(false)).map(|(aura, _)| aura.condition);
        let shown = std::array::from_fn(move |_| shown.next().unwrap_or_default());
        self.set_conditions(shown);
    }
}
