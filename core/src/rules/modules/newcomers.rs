//! Creatures that modules spawn. They go when their module is switched off or shed.

use throng_codec::play::{Denial, Status};
use throng_codec::quantise::UNITS_PER_METRE;
use throng_codec::{EntityId, Key};

use super::timers::LIFETIME;
use super::{Me, Scope};
use crate::hosting::Installed;
use crate::limits::MODULE_SPAWNS_PER_TICK;
use crate::module::{Event, Outcome};
use crate::rules::{Actor, require};
use crate::{Destination, Kind, Presence, Sight, World};

/// One that thinks for itself wanders this far from where it has appeared.
const ROAMING_UNITS: i32 = 8 * UNITS_PER_METRE;

/// A creature that is to be [spawned](Scope::spawn). Unless it is steered, it behaves like those of a map.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Newcomer {
    creature: Key,
    position: [i32; 3],
    destination: Option<Destination>,
    is_steered: bool,
    is_extra: bool,
    level: Option<u8>,
    master: Option<(Presence, f32)>,
    lifetime_ms: Option<u64>,
}

impl Newcomer {
    /// One at a position of this world that is near an entity, or on a floor close to that.
    pub fn at(creature: impl Into<u32>, position: [i32; 3]) -> Self {
        let (destination, is_steered, is_extra, level, master, lifetime_ms) = Default::default();
        let creature = Key(creature.into());
        Self { creature, position, destination, is_steered, is_extra, level, master, lifetime_ms }
    }

    /// One at any place in the game. It is unseen until it has [arrived](Event::Arrived) there.
    pub fn bound_for(creature: impl Into<u32>, destination: Destination) -> Self {
        Self {
            destination: Some(destination),
            ..Self::at(creature, [UNITS_PER_METRE, UNITS_PER_METRE, 0])
        }
    }

    /// It does nothing but what the module has it do. It still bleeds, swings and dies by the rules.
    pub fn steered(self) -> Self {
        Self { is_steered: true, ..self }
    }

    /// It is an [extra](Status::EXTRA) of that level, with health to match.
    pub fn extra(self, level: u8) -> Self {
        Self { is_extra: true, level: Some(level), ..self }
    }

    /// It is steered, and counts as a player's pet: it has that player's level and side, and earns
    /// for it. `power` multiplies its health and its damage.
    pub fn serving(self, master: &Presence, power: f32) -> Self {
        Self { master: Some((*master, power)), level: Some(master.status.level), ..self.steered() }
    }

    /// It goes after this time, whatever it is doing.
    pub fn lasting(self, lifetime_ms: u64) -> Self {
        Self { lifetime_ms: Some(lifetime_ms), ..self }
    }
}

impl Scope<'_> {
    /// Adds a creature, which `prepare` gets before anybody else.
    pub fn spawn(
        &mut self,
        newcomer: Newcomer,
        prepare: impl FnOnce(&mut Me<'_>),
    ) -> Outcome<EntityId> {
        let (play, module) = (&mut self.play, self.module);
        require(play.rules.creatures.get(newcomer.creature).is_some(), Denial::UNKNOWN)?;
        let maps = play.game.levels().len();
        require(
            newcomer.destination.is_none_or(|to| maps > to.instance.map.0.into()),
            Denial::UNKNOWN,
        )?;
        let spawns = &mut play.host.seats[module].spawns;
        require(*spawns < MODULE_SPAWNS_PER_TICK, Denial::BUSY)?;
        *spawns += 1;

        let ([x, y, z], [width, height]) = (newcomer.position, play.terrain().extent());
        let position = [x.clamp(0, width - 1), y.clamp(0, height - 1), z];
        play.world.spawn(Kind(newcomer.creature.0), position);
        let row = play.world.entities.len() - 1;
        let id = play.world.entities.ids()[row];
        play.visit(row, |actor| {
            actor.become_newcomer(module, &newcomer);
            prepare(&mut Me::of(actor, module));
        });
        Ok(id)
    }
}

impl Actor<'_, '_> {
    fn become_newcomer(&mut self, module: usize, newcomer: &Newcomer) {
        let mut status = Status::default();
        status.level = newcomer.level.unwrap_or(0).max(1);
        status.flags = if newcomer.is_extra { Status::EXTRA } else { 0 };
        self.stats_mut().pet_power = newcomer.master.map_or(1.0, |(_, power)| power);
        if let Some((Presence { id, status: Status { faction, team, .. }, .. }, _)) =
            newcomer.master
        {
            (status.faction, status.team, status.flags) = (faction, team, Status::PET);
            self.set_bond(id);
        }
        self.set_status(status);
        self.brain_mut().module = module as u8 + 1;
        self.standing_mut().introduced[module] = self.host.seats[module].serial;
        if !newcomer.is_steered {
            self.think_for_itself();
        }
        self.become_creature();
        newcomer.lifetime_ms.into_iter().for_each(|it| self.set_timer(LIFETIME, it));
        match newcomer.destination {
            Some(to) => {
                self.play.world.entities.sights_mut()[self.row].hidden_by |= Sight::SECRET;
                self.set_flag(Status::EVADING, true);
                self.play.world.travel(self.handle, to);
            }
            None => self.appear(),
        }
    }

    /// It has not yet arrived where it was spawned for.
    pub(in crate::rules) fn is_awaited(&self) -> bool {
        self.brain().module != 0
            && self.world.entities.sights()[self.row].hidden_by & Sight::SECRET != 0
    }

    pub(in crate::rules) fn appear(&mut self) {
        self.play.world.entities.sights_mut()[self.row].hidden_by &= !Sight::SECRET;
        self.set_flag(Status::EVADING, false);
        let [x, y, _] = self.position();
        self.brain_mut().area = [-ROAMING_UNITS, ROAMING_UNITS].map(|by| [x + by, y + by]);
        self.announce(Event::Spawned {});
    }

    #[inline]
    pub(in crate::rules) fn is_orphaned(&self) -> bool {
        let module = usize::from(self.brain().module).checked_sub(1);
        // A module that has been switched off and on again knows it no more.
        module.is_some_and(|module| {
            let seat = &self.host.seats[module];
            !seat.is_active() || seat.serial != self.standing().introduced[module]
        })
    }
}

impl World {
    /// The module that has spawned a row, if any has.
    pub fn module_of(&self, row: usize) -> Option<&Installed> {
        let module = self.entities.get(row, self.game.parts.brain).module;
        Some(&self.game.modules()[usize::from(module.checked_sub(1)?)])
    }

    /// How a row is doing.
    pub fn status(&self, row: usize) -> Status {
        *self.entities.get(row, self.game.parts.status)
    }

    /// The name that a module has given a row.
    pub fn alias(&self, row: usize) -> Option<&str> {
        let bytes = self.entities.get(row, self.game.parts.alias);
        str::from_utf8(bytes).ok().map(|it| it.trim_end_matches('\0')).filter(|it| !it.is_empty())
    }
}
