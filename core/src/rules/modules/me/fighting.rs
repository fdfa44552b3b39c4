//! What a module can have its entity do in a fight.

use throng_codec::play::{Denial, Status, Vitals};
use throng_codec::{EntityId, Key};
use throng_content::schema::{Affects, Aim};

use super::Me;
use crate::Presence;
use crate::actions::SetVitals;
use crate::module::Outcome;
use crate::rules::combat::{Aiming, Blow};
use crate::rules::errands::Source;
use crate::rules::geometry::eyes;
use crate::rules::{NOBODY, require};

/// Fighting, by the same rules as anybody.
impl Me<'_> {
    /// Another entity that it sees, if it may attack that.
    pub fn enemy(&mut self, id: EntityId) -> Outcome<Presence> {
        self.affected(Affects::Enemies, id)
    }

    /// The same, if it may help that.
    pub fn friend(&mut self, id: EntityId) -> Outcome<Presence> {
        self.affected(Affects::Friends, id)
    }

    /// Begins a cast, whether or not it has learnt the spell. Without a target that is at itself.
    pub fn cast(&mut self, spell: impl Into<u32>, target: Option<EntityId>) -> Outcome {
        let spell = Key(spell.into());
        Ok(self.act(|actor| {
            require(actor.status().level > 0, Denial::UNKNOWN)?;
            let Presence { id, position, .. } = actor.look_for(target.unwrap_or(actor.id))?;
            let is_aimed = actor.rules.spells.get(spell).is_some_and(|it| it.aim == Aim::Direction);
            actor.cast(
                spell,
                Aiming::new(id, Some(if is_aimed { eyes(position) } else { position }), 0),
            )
        })?)
    }

    /// Gives it a spell's effects at once, from nobody.
    pub fn undergo(&mut self, spell: impl Into<u32>) {
        let spell = Key(spell.into());
        if self.is_alive() {
            self.act(|actor| actor.undergo(spell));
        }
    }

    /// Hits it, from nobody. No armour or resistance counts.
    pub fn hurt(&mut self, amount: u32) {
        if self.is_alive() {
            self.act(|actor| actor.take_damage(Blow::plain(amount), Key::NONE));
        }
    }

    /// Heals it, from nobody.
    pub fn heal(&mut self, amount: u32) {
        if self.is_alive() {
            self.act(|actor| actor.take_healing(Blow::plain(amount)));
        }
    }

    /// Replaces its health, mana and stamina, as far as it can have them. At no health it dies.
    pub fn set_vitals(&mut self, Vitals { health, mana, stamina, .. }: Vitals) {
        self.act(|actor| actor.replace_vitals(SetVitals::new(health, mana, stamina)));
    }

    /// Adds threat, so that a creature which thinks for itself attacks `enemy`.
    pub fn provoke(&mut self, enemy: EntityId, threat: f64) {
        let threat = if threat.is_nan() { 0.0 } else { threat.clamp(0.0, 1e15) };
        self.steer(|actor| actor.add_threat(Source::new(enemy, NOBODY), threat, 0));
    }

    /// The one that a creature's threat table says to attack. One that is steered stays in a fight
    /// until this has found nobody.
    pub fn attacker(&mut self) -> Option<Presence> {
        self.steer(|actor| actor.choose_enemy())?
    }

    /// Has a creature cast and swing at an enemy as its template says, and get within reach. Call it
    /// again within the milliseconds that it returns.
    pub fn engage(&mut self, enemy: &Presence) -> u64 {
        self.steer(|actor| Some(actor.engage(actor.creature()?, enemy))).flatten().unwrap_or(1000)
    }

    /// Has a creature stop swinging, and forget who has attacked it.
    pub fn disengage(&mut self) {
        self.steer(|actor| actor.leave_fight());
    }

    /// Has it only stop swinging.
    pub fn hold_fire(&mut self) {
        self.act(|actor| actor.aim_attack(NOBODY));
    }

    fn affected(&mut self, affects: Affects, id: EntityId) -> Outcome<Presence> {
        Ok(self.act(|actor| {
            let other = actor.look_for(id)?;
            actor.check_affected(affects, &actor.presence(), &other).map(|()| other)
        })?)
    }

    fn is_alive(&self) -> bool {
        self.status().level > 0 && !self.status().is(Status::DEAD)
    }
}
