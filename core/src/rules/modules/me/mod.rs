//! What a module can do to the entity that it runs for.

mod fighting;
mod speaking;

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use throng_codec::play::{Denial, Look, Status, Vitals};
use throng_codec::{EntityId, Key};

use super::Scope;
use crate::limits::MAX_ALIAS_BYTES;
use crate::module::Outcome;
use crate::rules::characters::Unsent;
use crate::rules::{Actor, Walk, require};
use crate::{Component, Destination, Handle, Kind, Presence};

/// The entity that a module runs for, which is the only one that it can change. It is also a [`Scope`].
pub struct Me<'a> {
    pub(super) scope: Scope<'a>,
    pub(super) row: usize,
    pub(super) handle: Handle,
    pub(super) id: EntityId,
    pub(super) kind: Kind,
    pub(super) unsent: &'a mut Unsent,
    pub(super) is_gone: &'a mut bool,
}

impl<'a> Me<'a> {
    pub(super) fn of(actor: &'a mut Actor<'_, '_>, module: usize) -> Self {
        let Actor { row, handle, id, kind, ref mut unsent, ref mut is_gone, .. } = *actor;
        Self {
            scope: Scope { play: actor.play.reborrow(), module },
            row,
            handle,
            id,
            kind,
            unsent,
            is_gone,
        }
    }

    fn act<T>(&mut self, work: impl FnOnce(&mut Actor<'_, '_>) -> T) -> T {
        let Self { row, handle, id, kind, .. } = *self;
        let (play, unsent, is_gone) = (&mut self.scope.play, *self.unsent, *self.is_gone);
        let mut actor = Actor { play, row, handle, id, kind, unsent, is_gone };
        let result = work(&mut actor);
        (*self.unsent, *self.is_gone) = (actor.unsent, actor.is_gone);
        result
    }

    /// Clients predict their own players' steps, and an object has its cells.
    fn steer<T>(&mut self, work: impl FnOnce(&mut Actor<'_, '_>) -> T) -> Option<T> {
        let may = !self.is_player() && !self.status().is(Status::OBJECT | Status::DEAD);
        may.then(|| self.act(work))
    }
}

/// What it is.
impl Me<'_> {
    /// Its world-wide id.
    pub fn id(&self) -> EntityId {
        self.id
    }

    /// What it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it is a player.
    pub fn is_player(&self) -> bool {
        self.kind == Kind::PLAYER
    }

    /// Its character, if it is a player who is no visitor.
    pub fn character(&self) -> Option<u64> {
        Some(self.get(self.play.game.parts.badge).character).filter(|&it| it != 0)
    }

    /// As others see it.
    pub fn presence(&self) -> Presence {
        self.play.presence_of(self.row)
    }

    /// Where its feet are.
    pub fn position(&self) -> [i32; 3] {
        self.play.world.entities.motion().body(self.row).position
    }

    /// How it is doing.
    pub fn status(&self) -> Status {
        *self.get(self.play.game.parts.status)
    }

    /// Its health, mana and stamina.
    pub fn vitals(&self) -> Vitals {
        *self.get(self.play.game.parts.vitals)
    }

    /// The most that it can have of each.
    pub fn max_vitals(&self) -> Vitals {
        self.get(self.play.game.parts.stats).max_vitals()
    }

    /// The spell that it is casting, or the object that it is using.
    pub fn casting(&self) -> Option<Key> {
        Some(*self.get(self.play.game.parts.casting)).filter(|&it| it != Key::NONE)
    }

    /// Its value of a component.
    pub fn get<T: Pod>(&self, component: Component<T>) -> &T {
        self.play.world.entities.get(self.row, component)
    }

    /// The same, to be changed.
    pub fn edit<T: Pod>(&mut self, component: Component<T>) -> &mut T {
        self.scope.play.world.entities.edit(self.row, component)
    }

    /// Gives it an [`Event::Timer`](crate::module::Event::Timer) after this time, in place of any that the
    /// module has set before. That waits while it sleeps, and while the module is off or throttled.
    pub fn wake_in(&mut self, wait_ms: u64) {
        let module = self.module;
        self.act(|actor| actor.set_timer(module, wait_ms));
    }

    /// Removes it once the module returns, unless it is a player. A map's own comes back.
    pub fn despawn(&mut self) {
        *self.is_gone |= !self.is_player();
    }

    /// Changes the level of an extra, or of one that serves a player.
    pub fn set_level(&mut self, level: u8) {
        let mut status = self.status();
        if status.is(Status::PET | Status::EXTRA) && status.level != level.max(1) {
            status.level = level.max(1);
            self.act(|actor| {
                actor.set_status(status);
                actor.refresh_stats();
            });
        }
    }

    /// Gives an extra a name of up to 32 bytes and a look, as a character has.
    pub fn disguise(&mut self, name: &str, look: Look) {
        let (name, mut alias) = (&name[..name.floor_char_boundary(MAX_ALIAS_BYTES)], [0; _]);
        alias[..name.len()].copy_from_slice(name.as_bytes());
        if self.status().is(Status::EXTRA) {
            self.act(|actor| {
                *actor.alias_mut() = alias;
                actor.set_look(look);
            });
        }
    }
}

/// Moving. Only creatures can be steered, and `pace` is a share of their speed.
impl Me<'_> {
    /// Takes the next stretch of a path.
    pub fn walk_to(&mut self, goal: [i32; 3], pace: f32) -> Walk {
        self.steer(|actor| actor.walk_to(goal, pace.clamp(0.0, 1.0))).unwrap_or(Walk::Stuck)
    }

    /// Walks straight on, in radians from east towards south. At no pace it only turns.
    pub fn head(&mut self, heading: f32, pace: f32) {
        self.steer(|actor| actor.head(heading, pace.clamp(0.0, 1.0)));
    }

    /// Stands still.
    pub fn halt(&mut self) {
        self.steer(|actor| actor.halt());
    }

    /// Whether it is trying to walk, and something is in its way.
    pub fn is_blocked(&mut self) -> bool {
        self.act(|actor| actor.is_walking() && actor.body().velocity[..2] == [0; 2])
    }

    /// Takes a player or a creature to any place in the game, within a few ticks. A player who sets out
    /// for a dungeon gets its party's copy, or its own.
    pub fn travel(&mut self, to: Destination) -> Outcome {
        let is_known = self.play.game.levels().len() > to.instance.map.0.into();
        require(is_known && !self.status().is(Status::OBJECT), Denial::UNKNOWN)?;
        if self.is_player() {
            return Ok(self.act(|actor| actor.go(to))?);
        }
        self.scope.play.world.travel(self.handle, to);
        Ok(())
    }
}

impl<'a> Deref for Me<'a> {
    type Target = Scope<'a>;

    fn deref(&self) -> &Scope<'a> {
        &self.scope
    }
}

impl DerefMut for Me<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.scope
    }
}
