//! What a module can do to the entity that it runs for.

use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;
use bytemuck::Pod;
use throng_codec::play::{CueKind, Denial, Look, Speech, Status, Vitals};
use throng_codec::{Channel, EntityId, Key, Message};
use throng_content::schema::{Affects, Aim};

use super::Scope;
use crate::actions::SetVitals;
use crate::limits::{
    MAX_ALIAS_BYTES, MAX_LISTENERS, MAX_MODULE_DEED_BYTES, MAX_ONCE_BYTES, MAX_SPEECH_BYTES,
};
use crate::module::{Outcome, Stop};
use crate::rules::characters::Unsent;
use crate::rules::combat::Aiming;
use crate::rules::errands::{Overheard, Source};
use crate::rules::geometry::eyes;
use crate::rules::{Actor, NOBODY, Walk, require};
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
    pub fn most(&self) -> Vitals {
        self.get(self.play.game.parts.stats).most()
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
            self.act(|actor| {
                actor.take_damage(crate::rules::combat::Blow::plain(amount), Key::NONE)
            });
        }
    }

    /// Heals it, from nobody.
    pub fn heal(&mut self, amount: u32) {
        if self.is_alive() {
            self.act(|actor| actor.take_healing(crate::rules::combat::Blow::plain(amount)));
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

/// Speaking.
impl Me<'_> {
    /// Sends a message to a player's client, on the ordered channel.
    pub fn tell<'m>(&mut self, message: &impl Message<'m>) -> Outcome {
        let is_sent = !self.is_player()
            || self.scope.play.world.outbox.push(self.handle, Channel::Ordered, message);
        Ok(require(is_sent, Denial::BUSY)?)
    }

    /// Shows a player a line that nobody else sees.
    pub fn notify(&mut self, text: &str) -> Outcome {
        self.tell(&Speech::new(None, "", text))
    }

    /// Says a line to up to a hundred players within the range of chat. It is cut to 216 bytes, with the name.
    pub fn say(&mut self, text: &str) -> Outcome {
        let (id, mut listeners) = (self.id, ArrayVec::<_, MAX_LISTENERS>::new());
        self.near(self.position(), self.play.rules.social.say_range_m, |it| {
            if it.kind == Kind::PLAYER {
                let _ = listeners.try_push(it.id);
            }
        });
        let name = self.play.world.alias(self.row).unwrap_or(self.play.book.name_of(self.kind));
        let name = &name[..name.floor_char_boundary(MAX_ALIAS_BYTES)];
        let name = arrayvec::ArrayString::<MAX_ALIAS_BYTES>::from(name).expect("it has been cut");
        let text = &text[..text.floor_char_boundary(MAX_SPEECH_BYTES - name.len())];
        let line = Overheard::new(Speech::new(Some(id), &name, text));
        listeners.into_iter().try_for_each(|listener| self.scope.act(listener, &line))
    }

    /// Has it play an animation for all who see it.
    pub fn show(&mut self, kind: CueKind, subject: impl Into<u32>) {
        let subject = Key(subject.into());
        self.act(|actor| actor.show_cue(kind, subject));
    }

    /// Has the module [decide](crate::module::Module::decide) a [`Matter::Deed`](crate::module::Matter::Deed)
    /// of this character, of up to 768 bytes. A crash before the commit undoes it. It is denied for
    /// any other entity.
    pub fn report<'m>(&mut self, deed: &impl Message<'m>) -> Outcome {
        self.report_once("", deed)
    }

    /// The same, unless a deed of this character with that `key` has ever changed anything.
    pub fn report_once<'m>(&mut self, key: &str, deed: &impl Message<'m>) -> Outcome {
        if key.len() > MAX_ONCE_BYTES || key.contains(char::is_control) {
            return Err(Stop::Failed(format!(
                "a deed's key needs up to {MAX_ONCE_BYTES} printable bytes"
            )));
        }
        self.character().ok_or(Denial::NO_TARGET)?;
        let mut buffer = [0; MAX_MODULE_DEED_BYTES];
        let sealed = self.seal(key, deed, &mut buffer)?;
        self.act(|actor| actor.report_deed(&sealed, None, &[]));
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
