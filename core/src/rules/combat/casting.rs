//! From the wish to cast until the spell leaves the caster. Using an object takes time in the same way.

use bytemuck::{Pod, Zeroable};
use throng_codec::play::{Cast, CastBegun, CastDone, Denial, Status, UseObject};
use throng_codec::{EntityId, Key, Message};
use throng_content::schema::{Affects, Aim, Effect, Pvp, Spell};

use crate::limits::{MAX_MISSILES, MAX_REWIND_MS};
use crate::module::Event;
use crate::rules::characters::Traits;
use crate::rules::geometry::distance_m;
use crate::rules::modules::somebody;
use crate::rules::{Actor, NOBODY, Verdict, ms, require};

/// A caster that has gone this far has moved. Inputs that were on their way when it began take it less far.
const MOVED_M: f32 = 0.3;

/// How often that is checked.
const WATCH_MS: u64 = 50;

/// A target may be this far beyond the range by the end of a cast.
const LEEWAY_M: f32 = 2.0;

/// No point of a map is further from its corner, in units.
const FAR: i32 = 1 << 29;

/// What a spell is cast at.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::rules) struct Aiming {
    pub target: EntityId,
    pub point: [i32; 3],
    has_point: u16,
    pub rewind_ms: u16,
}

impl Aiming {
    pub fn new(target: EntityId, point: Option<[i32; 3]>, rewind_ms: u16) -> Self {
        let has_point = point.is_some().into();
        Self {
            target,
            point: point.unwrap_or_default().map(|at| at.clamp(-FAR, FAR)),
            has_point,
            rewind_ms,
        }
    }
}

/// A cast, or the use of an object, that is under way while the field `casting` names it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Channel {
    aiming: Aiming,
    ends_ms: u64,
    from: [i32; 3],
    /// The tag of the command that began it.
    command: u32,
}

/// It is saved.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Cooldown {
    spell: Key,
    reserved: u32,
    until_ms: u64,
}

impl Actor<'_, '_> {
    pub(in crate::rules) fn cast(&mut self, key: Key, aiming: Aiming) -> Verdict {
        let (spell, now_ms) = (self.rules.spells.get(key).ok_or(Denial::UNKNOWN)?, self.now_ms);
        require(!self.controls.spells_off.contains(&key), Denial::SWITCHED_OFF)?;
        self.check_free()?;
        require(!self.has_trait(Traits::SILENCED), Denial::SILENCED)?;
        let mut cooling = self.cooldowns().iter().filter(|it| it.until_ms > now_ms);
        require(cooling.clone().all(|it| it.spell != key), Denial::COOLING_DOWN)?;
        require(
            spell.cooldown_s == 0.0 || cooling.nth(crate::limits::MAX_COOLDOWNS - 1).is_none(),
            Denial::FULL,
        )?;
        require(
            !spell.global_cooldown || self.fight().global_cooldown_ms <= now_ms,
            Denial::GLOBAL_COOLDOWN,
        )?;
        let aiming = self.check_spell(spell, aiming, 0.0)?;
        self.raise(&mut Event::Cast { spell: key, target: somebody(aiming.target) })?;
        self.check_free()?;

        if spell.global_cooldown {
            self.fight_mut().global_cooldown_ms = now_ms + ms(self.rules.combat.global_cooldown_s);
        }
        if spell.aim == Aim::Target && spell.affects == Affects::Enemies {
            self.set_target(aiming.target);
        }
        self.begin(key, Cast::TAG, aiming, ms(spell.cast_s));
        Ok(())
    }

    pub(in crate::rules) fn begin_channel(&mut self, object: Key, id: EntityId, use_ms: u64) {
        self.end_conditions(|_, it| it.is_some_and(|it| it.ends_on_action));
        self.begin(object, UseObject::TAG, Aiming::new(id, None, 0), use_ms);
    }

    fn begin(&mut self, subject: Key, command: u32, aiming: Aiming, cast_ms: u64) {
        self.fight_mut().channel =
            Channel { aiming, ends_ms: self.now_ms + cast_ms, from: self.position(), command };
        self.set_casting(subject);
        self.tell(&CastBegun::new(
            subject,
            cast_ms as u32,
            self.remaining_ms(self.fight().global_cooldown_ms),
        ));
        self.run_cast();
    }

    pub(in crate::rules) fn run_cast(&mut self) {
        let (subject, Channel { aiming, ends_ms, from, command }) =
            (self.casting(), self.fight().channel);
        if subject == Key::NONE {
            return;
        } else if distance_m(from, self.position()) > MOVED_M {
            return self.break_cast(Denial::MOVED);
        } else if !self.is_due(ends_ms) {
            return self.wake_at(self.now_ms + WATCH_MS);
        }
        self.set_casting(Key::NONE);
        let verdict = if command == Cast::TAG {
            self.finish_cast(subject, aiming)
        } else {
            self.finish_use(aiming.target)
        };
        verdict.unwrap_or_else(|denial| self.deny(command, subject, denial));
    }

    /// A cast that does not end costs nothing but its global cooldown.
    pub(in crate::rules) fn break_cast(&mut self, reason: Denial) {
        if self.casting() != Key::NONE {
            self.deny(self.fight().channel.command, self.casting(), reason);
            self.set_casting(Key::NONE);
        }
    }

    fn finish_cast(&mut self, key: Key, aiming: Aiming) -> Verdict {
        let (spell, now_ms) = (self.rules.spells.get(key).ok_or(Denial::UNKNOWN)?, self.now_ms);
        let aiming = self.check_spell(spell, aiming, LEEWAY_M)?;
        let until_ms = now_ms + ms(spell.cooldown_s);
        if until_ms > now_ms {
            let cooldowns = self.cooldowns_mut();
            cooldowns.retain(|it| it.until_ms > now_ms);
            cooldowns.push(Cooldown { spell: key, reserved: 0, until_ms });
        }
        self.tell(&CastDone::new(key, self.remaining_ms(until_ms)));
        if self.is_player() {
            self.tally().casts += 1;
        }
        self.release(key, spell, aiming);
        Ok(())
    }

    /// All that must hold both when a cast begins and when it ends. Returns what it is really aimed at.
    pub(super) fn check_spell(
        &self,
        spell: &Spell,
        mut aiming: Aiming,
        leeway_m: f32,
    ) -> Verdict<Aiming> {
        let (me, vitals, range_m) = (self.presence(), self.vitals(), spell.range_m + leeway_m);
        require(!spell.peaceful || !me.status.is(Status::FIGHTING), Denial::IN_COMBAT)?;
        require(vitals.health > spell.cost.health, Denial::NO_HEALTH)?;
        require(vitals.mana >= spell.cost.mana, Denial::NO_MANA)?;
        require(vitals.stamina >= spell.cost.stamina, Denial::NO_STAMINA)?;
        let mut own_effects = spell
            .caster_effects
            .iter()
            .chain(spell.effects.iter().filter(|_| spell.aim == Aim::Caster));
        require(
            !self.has_trait(Traits::ROOTED)
                || !own_effects.any(|it| matches!(it, Effect::Dash { .. })),
            Denial::ROOTED,
        )?;

        match spell.aim {
            Aim::Target => {
                if aiming.target == NOBODY && spell.affects == Affects::Friends {
                    aiming.target = self.id;
                }
                let target = self.look_for(aiming.target)?;
                self.check_affected(spell.affects, &me, &target)?;
                self.check_reach(me.position, target.position, range_m, spell.line_of_sight)?;
                aiming.point = target.position;
            }
            Aim::Caster if spell.radius_m == 0.0 => aiming.point = me.position,
            aim => {
                require(
                    spell.affects == Affects::Friends || self.pvp_at(me.position) != Pvp::Safe,
                    Denial::SAFE_ZONE,
                )?;
                require(aim == Aim::Caster || aiming.has_point != 0, Denial::NO_TARGET)?;
                if aim == Aim::Ground {
                    self.check_reach(me.position, aiming.point, range_m, spell.line_of_sight)?;
                } else if aim == Aim::Caster {
                    aiming.point = me.position;
                }
            }
        }
        Ok(aiming)
    }

    /// Whether it can do anything at all.
    pub(in crate::rules) fn check_able(&self) -> Verdict {
        require(!self.is_dead(), Denial::DEAD)?;
        require(!self.has_trait(Traits::STUNNED | Traits::AFRAID), Denial::STUNNED)
    }

    /// Whether it can begin something.
    pub(in crate::rules) fn check_free(&self) -> Verdict {
        self.check_able()?;
        require(self.casting() == Key::NONE, Denial::CASTING)?;
        require(
            !self.is_congested() && self.world.agenda.missiles.len() < MAX_MISSILES,
            Denial::BUSY,
        )
    }

    /// How far a client that drew `seen_tick` is behind, as far as that is made up for.
    pub(in crate::rules) fn rewind_ms(&self, seen_tick: u64) -> u16 {
        let seen_ms = self.game.tuning().time_ms(seen_tick.min(self.world.tick));
        (self.now_ms - seen_ms).min(MAX_REWIND_MS.into()) as u16
    }

    pub(in crate::rules) fn tell_cooldowns(&mut self) {
        let (cooldowns, now_ms) = (*self.cooldowns(), self.now_ms);
        for cooldown in cooldowns.iter().filter(|it| it.until_ms > now_ms) {
            self.tell(&CastDone::new(cooldown.spell, self.remaining_ms(cooldown.until_ms)));
        }
    }
}
