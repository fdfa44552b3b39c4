//! Combat. A spell goes from [`casting`] by way of [`release`] and perhaps [`missiles`] to the
//! [`effects`] on its target, whose hits pass through [`damage`].

mod attack;
mod casting;
mod conditions;
mod damage;
mod duels;
mod effects;
mod missiles;
mod relations;
mod release;
mod rewards;
mod threat;

use bytemuck::{Pod, Zeroable};
use throng_codec::EntityId;
use throng_codec::play::Status;

pub(super) use self::casting::Aiming;
use self::casting::Channel;
pub(crate) use self::casting::Cooldown;
pub(crate) use self::conditions::Aura;
pub(super) use self::damage::Blow;
pub(super) use self::missiles::Missile;
pub(crate) use self::threat::Threat;
use super::errands::{Engaged, Source};
use super::{Actor, NOBODY, ms};

/// A creature says this often that it is still engaged, and is believed for twice as long.
const ENGAGEMENT_MS: u64 = 3000;

/// The clocks of one who fights.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fight {
    channel: Channel,
    global_cooldown_ms: u64,
    /// Whom it swings at, and when it next tries.
    attack: EntityId,
    swing_ms: u64,
    /// The fight lasts at least until then.
    until_ms: u64,
    pub(super) regeneration_ms: u64,
    /// Who holds a creature, and until when.
    taunter: EntityId,
    taunt_until_ms: u64,
    /// The first player to wound a creature, for whom it drops its loot.
    tagger: EntityId,
    /// When a creature next tells its enemies that it is engaged.
    engage_ms: u64,
    casts: u32,
    /// Why the last swing failed, so that its player is told only once.
    swing_denial: u32,
}

/// A creature that is engaged with the entity.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Foe {
    id: EntityId,
    until_ms: u64,
}

impl Actor<'_, '_> {
    pub(super) fn as_source(&self) -> Source {
        let master = if self.status().is(Status::PET) { self.bond() } else { NOBODY };
        Source::new(self.id, if self.is_player() { self.id } else { master })
    }

    /// It has dealt or taken a blow.
    fn enter_fight(&mut self) {
        self.fight_until(self.now_ms + ms(self.rules.combat.linger_s));
    }

    pub(super) fn fight_until(&mut self, until_ms: u64) {
        if !self.is_dead() {
            self.fight_mut().until_ms = self.fight().until_ms.max(until_ms);
            self.set_flag(Status::FIGHTING, true);
        }
    }

    pub(super) fn note_foe(&mut self, Engaged { creature, is_engaged }: Engaged) {
        let (until_ms, is_alive) = (self.now_ms + 2 * ENGAGEMENT_MS, !self.is_dead());
        let foes = self.foes_mut();
        foes.retain(|foe| foe.id != creature);
        if is_engaged && is_alive {
            foes.push(Foe { id: creature, until_ms });
            self.set_flag(Status::FIGHTING, true);
        }
    }

    pub(super) fn run_fight(&mut self) {
        if !self.status().is(Status::FIGHTING) || !self.threats().is_empty() {
            return;
        }
        let until_ms =
            self.foes().iter().map(|foe| foe.until_ms).fold(self.fight().until_ms, u64::max);
        if self.is_due(until_ms) {
            self.set_flag(Status::FIGHTING, false);
            self.forget(|parts| parts.foes);
            self.set_target(self.fight().attack);
        }
    }

    /// It has died or evades.
    pub(super) fn leave_fight(&mut self) {
        self.drop_threats();
        self.forget(|parts| parts.foes);
        self.aim_attack(NOBODY);
        self.fight_mut().until_ms = 0;
        self.set_flag(Status::FIGHTING, false);
    }
}
