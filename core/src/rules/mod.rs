//! The game's rules. Start reading at [`Actor::attend`].
//!
//! A rule runs for one entity, the *actor*, and changes only that. It knows the others by their
//! [`Presence`](crate::Presence) and reaches them by [actions](errands), so a border changes nothing.
//! Rules run when a command or an action arrives and when an alarm rings, and never for every entity.

mod areas;
mod characters;
mod combat;
mod commands;
mod creatures;
mod dealings;
mod errands;
mod geometry;
mod hooks;
mod instances;
mod modules;
mod objects;
mod parts;
mod play;
mod slots;
mod tally;

use std::ops::{Deref, DerefMut};

use throng_codec::play::{Cast, Cue, CueKind, Denial, Denied, Hit, Status};
use throng_codec::{Body, Channel, EntityId, Key, Message};

pub(crate) use self::characters::Progress;
use self::characters::Unsent;
pub(crate) use self::commands::COMMAND_TAGS;
pub use self::creatures::{Survivor, Walk};
pub(crate) use self::errands::ACTION_TAGS;
pub use self::geometry::{distance_m, heading};
pub use self::instances::Marshal;
pub use self::modules::{Me, Newcomer, Region, Scope};
pub(crate) use self::parts::{KEPT_VERSION, Parts, keep};
pub(crate) use self::play::{Agenda, Play};
pub use self::tally::{Locale, Tally};
use crate::{Handle, Kind, Presence};

/// Stands for no entity.
const NOBODY: EntityId = EntityId(0);

/// What a command comes to.
type Verdict<T = ()> = Result<T, Denial>;

fn require(holds: bool, denial: Denial) -> Verdict {
    if holds { Ok(()) } else { Err(denial) }
}

/// A duration of the content.
fn ms(seconds: f32) -> u64 {
    (f64::from(seconds) * 1000.0).round() as u64
}

/// Something that the rules have done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Happening {
    /// A spell is on its way to a target. `serial` counts the source's casts.
    Sent { source: EntityId, serial: u32, target: EntityId },
    /// It has got there.
    Landed { source: EntityId, serial: u32, target: EntityId },
    /// Health has changed, or would have.
    Hit(Hit),
    /// An entity has died.
    Died(EntityId),
    /// A creature has given up its fight, and is whole again.
    Evaded(EntityId),
    /// A dead creature has granted a player a share of its worth.
    Granted { creature: EntityId, player: EntityId },
    /// The player has got that.
    Rewarded { creature: EntityId, player: EntityId },
}

/// The entity that a rule runs for.
pub(crate) struct Actor<'p, 'a> {
    play: &'p mut Play<'a>,
    row: usize,
    handle: Handle,
    id: EntityId,
    kind: Kind,
    /// What its player is to be told once the rules are done.
    unsent: Unsent,
    /// It is to be despawned then.
    is_gone: bool,
}

impl Actor<'_, '_> {
    /// Does whatever is due, and sets the alarm for the rest.
    fn attend(&mut self) {
        if !self.host.seats.is_empty() {
            if self.is_player() {
                self.run_introductions();
            } else {
                self.is_gone |= self.is_orphaned();
            }
            self.run_timers();
        }
        if self.is_gone {
            return;
        } else if self.status().is(Status::OBJECT) {
            return self.run_object();
        }
        if self.status().level > 0 {
            self.run_conditions();
            self.run_cast();
            self.run_attack();
            self.run_fight();
            self.run_regeneration();
        }
        if self.is_player() {
            self.run_death();
            self.run_duel();
            self.run_review();
            self.run_enlistment();
            self.run_wear();
            self.send_unsent();
        } else {
            self.think();
        }
    }

    /// Whether that time has come. If not, the entity is attended to again by then.
    fn is_due(&mut self, time_ms: u64) -> bool {
        if time_ms > self.now_ms {
            self.wake_at(time_ms);
        }
        time_ms <= self.now_ms
    }

    fn wake_at(&mut self, time_ms: u64) {
        self.play.world.advance_alarm(self.row, time_ms.max(self.now_ms + 1), self.now_ms);
    }

    /// The time after a wait, at which the entity is attended to.
    fn after(&mut self, wait_ms: u64) -> u64 {
        self.wake_at(self.now_ms + wait_ms);
        self.now_ms + wait_ms
    }

    fn remaining_ms(&self, time_ms: u64) -> u32 {
        time_ms.saturating_sub(self.now_ms).try_into().unwrap_or(u32::MAX)
    }

    fn is_player(&self) -> bool {
        self.kind == Kind::PLAYER
    }

    fn is_dead(&self) -> bool {
        self.status().is(Status::DEAD)
    }

    fn set_flag(&mut self, flag: u8, is_set: bool) {
        let mut status = self.status();
        status.flags = if is_set { status.flags | flag } else { status.flags & !flag };
        self.set_status(status);
    }

    fn body(&self) -> Body {
        self.world.entities.motion().body(self.row)
    }

    fn change_body(&mut self, change: impl FnOnce(&mut Body)) {
        let mut body = self.body();
        change(&mut body);
        self.play.world.entities.set_body(self.row, &body);
    }

    fn position(&self) -> [i32; 3] {
        self.body().position
    }

    fn presence(&self) -> Presence {
        self.presence_of(self.row)
    }

    fn can_see(&self, other: &Presence) -> bool {
        other.hidden_by & !self.world.entities.sights()[self.row].sees_through == 0
    }

    /// One that is hidden is refused like one that does not exist.
    fn look_for(&self, id: EntityId) -> Verdict<Presence> {
        if id == self.id {
            return Ok(self.presence());
        }
        self.scene.find(id).filter(|other| self.can_see(other)).ok_or(Denial::NO_TARGET)
    }

    fn show_cue(&mut self, kind: CueKind, subject: Key) {
        self.set_cue(Cue::new(subject, self.cue().serial.wrapping_add(1), kind, 0));
    }

    fn tell<'m>(&mut self, message: &impl Message<'m>) {
        // Only a tick with tens of thousands of messages has no room.
        let _ =
            self.is_player() && self.play.world.outbox.push(self.handle, Channel::Ordered, message);
    }

    fn deny(&mut self, command: u32, subject: Key, reason: Denial) {
        if command == Cast::TAG && self.is_player() {
            self.count_denied_cast(reason);
        }
        self.tell(&Denied::new(command, subject, reason));
    }
}

impl<'a> Deref for Actor<'_, 'a> {
    type Target = Play<'a>;

    fn deref(&self) -> &Play<'a> {
        self.play
    }
}

impl DerefMut for Actor<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.play
    }
}
