//! Pets. One that is left behind goes, and its master gets a new one.

use throng_codec::play::{Denial, PetOrder, Status};
use throng_codec::{EntityId, Key};
use throng_content::schema::{Affects, Creature, Stat};

use super::Mood;
use super::hunting::THOUGHT_MS;
use super::walking::Walk;
use crate::Kind;
use crate::actions::Despawn;
use crate::rules::characters::Unsent;
use crate::rules::errands::{Heel, PetGone, Source};
use crate::rules::geometry::distance_m;
use crate::rules::{Actor, NOBODY, Verdict, require};

/// It follows from this far.
const HEEL_M: f32 = 3.0;

/// It is left behind after this many thoughts without a way to its master.
const PATIENCE: u16 = 25;

/// The master's side.
impl Actor<'_, '_> {
    pub(in crate::rules) fn summon(&mut self, creature: Key) {
        self.dismiss_pet();
        self.progress_mut().pet = creature;
        if self.rules.creatures.get(creature).is_none() || self.is_dead() {
            return;
        }
        let (master, power) = (self.presence(), self.stat(Stat::PetPower));
        self.world.spawn(Kind(creature.0), master.position);
        let row = self.world.entities.len() - 1;
        self.standing_mut().pet = self.world.entities.ids()[row];
        self.unsent |= Unsent::PET;
        self.play.visit_alone(row, |pet| {
            let Status { faction, level, team, .. } = master.status;
            let mut status = Status::default();
            (status.faction, status.level, status.team, status.flags) =
                (faction, level, team, Status::PET);
            pet.set_status(status);
            pet.set_bond(master.id);
            (pet.stats_mut().pet_power, pet.brain_mut().mood) = (power, Mood::IDLE);
            pet.become_creature();
        });
    }

    pub(in crate::rules) fn dismiss_pet(&mut self) {
        let pet = self.standing().pet;
        if pet != NOBODY {
            self.send(pet, &Despawn::new());
            self.lose_pet(PetGone::new(pet, false));
        }
    }

    pub(in crate::rules) fn lose_pet(&mut self, PetGone { pet, is_alive }: PetGone) {
        if pet == self.standing().pet {
            self.standing_mut().pet = NOBODY;
            self.unsent |= Unsent::PET;
            let creature = std::mem::take(&mut self.progress_mut().pet);
            if is_alive {
                self.summon(creature);
            }
        }
    }

    pub(in crate::rules) fn command_pet(
        &mut self,
        order: PetOrder,
        target: Option<EntityId>,
    ) -> Verdict {
        let (pet, target) = (self.standing().pet, target.unwrap_or(NOBODY));
        require(pet != NOBODY, Denial::NO_PET)?;
        require(!self.is_congested(), Denial::BUSY)?;
        match order {
            PetOrder::DISMISS => self.dismiss_pet(),
            PetOrder::FOLLOW => self.send(pet, &Heel::new(order, NOBODY)),
            PetOrder::ATTACK => {
                self.check_affected(Affects::Enemies, &self.presence(), &self.look_for(target)?)?;
                self.send(pet, &Heel::new(order, target));
            }
            _ => return Err(Denial::UNKNOWN),
        }
        Ok(())
    }
}

/// The pet's side.
impl Actor<'_, '_> {
    pub(super) fn serve(&mut self, creature: Option<&Creature>) -> u64 {
        let Some(creature) = creature.filter(|_| self.brain().setbacks < PATIENCE) else {
            self.leave_master(creature.is_some());
            self.is_gone = true;
            return 0;
        };
        let Some(master) = self.scene.find(self.bond()) else {
            self.brain_mut().setbacks += 2;
            return 2 * THOUGHT_MS;
        };
        let distance_m = distance_m(self.position(), master.position);
        let is_fighting = master.status.is(Status::FIGHTING);
        if distance_m > creature.leash_m || self.brain().is_heeling != 0 {
            self.leave_fight();
            self.brain_mut().is_heeling &= u8::from(is_fighting);
        } else if self.threats().is_empty() && is_fighting && self.may_attack(master.target) {
            self.add_threat(Source::new(master.target, NOBODY), 0.0, 0);
        }
        if let Some(enemy) = self.choose_enemy() {
            self.brain_mut().mood = Mood::HUNTING;
            let wait_ms = self.engage(creature, &enemy);
            // An enemy out of reach does not leave it behind.
            self.brain_mut().setbacks = 0;
            return wait_ms;
        }

        self.brain_mut().mood = Mood::IDLE;
        self.aim_attack(NOBODY);
        let walk = if distance_m > HEEL_M {
            self.walk_to(master.position, 1.0)
        } else {
            self.halt();
            Walk::Arrived
        };
        let is_behind = walk == Walk::Stuck || distance_m > creature.leash_m;
        let setbacks = &mut self.brain_mut().setbacks;
        *setbacks = if is_behind { *setbacks + 1 } else { 0 };
        walk.wait_ms(2 * THOUGHT_MS)
    }

    pub(in crate::rules) fn heel(&mut self, Heel { order, target }: Heel) {
        self.leave_fight();
        let brain = self.brain_mut();
        brain.is_heeling = u8::from(order == PetOrder::FOLLOW);
        if order == PetOrder::ATTACK {
            self.add_threat(Source::new(target, NOBODY), 0.0, 0);
        }
    }

    pub(super) fn leave_master(&mut self, is_alive: bool) {
        self.play.send(self.bond(), &PetGone::new(self.id, is_alive));
    }

    fn may_attack(&self, id: EntityId) -> bool {
        self.look_for(id)
            .is_ok_and(|it| self.check_affected(Affects::Enemies, &self.presence(), &it).is_ok())
    }
}
