//! Where a shard brings entities to the rules.

use throng_codec::EntityId;
use throng_codec::play::Status;

use super::errands::PetGone;
use super::{Actor, Play};
use crate::module::Event;
use crate::{Context, Handle, Kind, Placement, World};

impl World {
    /// Adds a creature or an object. `marked_until_ms` is the end of its placement's mark. An object
    /// whose mark is not known yet waits for a [`Recalled`](crate::actions::Recalled).
    pub fn place(
        &mut self,
        context: &mut Context<'_>,
        placement: &Placement,
        marked_until_ms: Option<u64>,
    ) -> EntityId {
        let handle = self.spawn(placement.kind, placement.position);
        let id = self.entities.ids()[self.entities.len() - 1];
        self.visit(context, handle, |actor| {
            actor.take_post(placement);
            if placement.is_object {
                actor.become_object(marked_until_ms)
            } else {
                actor.become_creature()
            }
            actor.announce(Event::Spawned {});
        });
        id
    }

    /// For an entity whose journey has ended here.
    pub fn land(&mut self, context: &mut Context<'_>, handle: Handle) {
        self.visit(context, handle, |actor| {
            if actor.is_player() {
                actor.land()
            } else if actor.is_awaited() {
                actor.appear();
            }
            actor.announce(Event::Arrived {});
        });
    }

    /// For an entity whose journey does not take place, because no more instances may open.
    pub fn turn_back(&mut self, context: &mut Context<'_>, handle: Handle) {
        self.visit(context, handle, |actor| {
            actor.deny_use(throng_codec::Key::NONE, Err(throng_codec::play::Denial::FULL));
            actor.give_up_match();
            actor.is_gone |= actor.is_awaited();
        });
    }

    /// For a player who has a new connection.
    pub fn greet(&mut self, context: &mut Context<'_>, handle: Handle) {
        self.visit(context, handle, |actor| actor.greet());
    }

    /// For a player who is about to leave the game.
    pub fn see_off(&mut self, context: &mut Context<'_>, handle: Handle) {
        self.visit(context, handle, |actor| {
            actor.yield_duel();
            actor.withdraw();
            actor.report_wear();
            actor.announce(Event::Leaving {});
        });
    }

    /// Removes an entity without running its rules. A pet's master gets a new one.
    pub fn discard(&mut self, context: &mut Context<'_>, row: usize) {
        let (entities, parts) = (&self.entities, &self.game.parts);
        let (id, handle) = (entities.ids()[row], entities.handles()[row]);
        let (status, master) = (*entities.get(row, parts.status), *entities.get(row, parts.bond));
        self.despawn(handle);
        if status.is(Status::PET) {
            Play::new(self, context).send(master, &PetGone::new(id, !status.is(Status::DEAD)));
        }
    }

    /// How long a player who logs out now must stay.
    pub fn exposure_ms(&self, rulebook: &crate::Rulebook, row: usize) -> u64 {
        let is_fighting = self.entities.get(row, self.game.parts.status).is(Status::FIGHTING);
        if is_fighting { super::ms(rulebook.rules().combat.exposed_s) } else { 0 }
    }

    /// Puts a row to sleep if it is a map's creature or object with nothing to do, and says whether it
    /// has. It then changes places with the first row that was awake.
    pub fn lull(&mut self, row: usize) -> bool {
        let (entities, parts) = (&self.entities, &self.game.parts);
        let is_idle = *entities.get(row, self.game.kind) != Kind::PLAYER
            && entities.get(row, parts.brain).may_sleep()
            && entities.get(row, parts.auras).is_empty()
            // Only what is awake blocks, and a creature beside a door may be.
            && entities.get(row, parts.barrier).size == [0; 2]
            && entities.motion().body(row).velocity[2] == 0;
        if is_idle {
            self.entities.sleep(row);
        }
        is_idle
    }

    /// The enemies of the creature in `row`, each with its threat.
    pub fn threats(&self, row: usize) -> impl Iterator<Item = (EntityId, f64)> {
        let threats = self.entities.get(row, self.game.parts.threats).iter();
        threats.filter_map(|it| Some((it.id, it.value()?)))
    }

    /// The id of the character in `row`, if it is one.
    pub fn character(&self, row: usize) -> Option<u64> {
        let is_player = *self.entities.get(row, self.game.kind) == Kind::PLAYER;
        Some(self.entities.get(row, self.game.parts.badge).character)
            .filter(|&it| it != 0 && is_player)
    }

    /// Says whether `work` ran to its end.
    pub(crate) fn visit(
        &mut self,
        context: &mut Context<'_>,
        handle: Handle,
        work: impl FnOnce(&mut Actor<'_, '_>),
    ) -> bool {
        let Some(row) = self.entities.row(handle) else { return true };
        self.contain(|world| Play::new(world, context).visit(row, work))
    }
}
