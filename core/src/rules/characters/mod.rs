//! Characters: how they enter the world, grow, die and come back.

mod growth;
mod life;
mod sheet;
mod skills;
mod spellbook;
mod stats;

use bytemuck::{Pod, Zeroable};
use throng_codec::play::{Status, Vitals};
use throng_codec::{EntityId, Key};

pub(crate) use self::growth::Progress;
pub(super) use self::sheet::Unsent;
pub(crate) use self::skills::Practice;
pub(crate) use self::stats::Stats;
pub(super) use self::stats::Traits;
use super::Actor;
use super::dealings::Wear;
use super::instances::Enlistment;
use crate::Choices;
use crate::limits::MAX_MODULES;

/// What a player has for one stay in the world.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Standing {
    pub(super) pet: EntityId,
    /// Whose challenge stands, and until when.
    pub(super) challenger: EntityId,
    pub(super) challenge_until_ms: u64,
    /// Whom it has challenged last.
    pub(super) challenged: EntityId,
    pub(super) duel_check_ms: u64,
    /// From then on it has a whole burst of lines to those nearby again.
    pub(super) voice_rested_ms: u64,
    /// When it has the realm look at its quests again, or zero.
    pub(super) review_ms: u64,
    /// Until then its failed casts are not counted.
    pub(super) uncounted_ms: u64,
    pub(super) enlistment: Enlistment,
    pub(super) wear: Wear,
    died_ms: u64,
    pub(super) zone: Key,
    /// One if it is to come back to life where its journey ends.
    pub(super) is_respawning: u32,
    /// For each module that knows of its connection, how that was switched then.
    pub(super) introduced: [u16; MAX_MODULES],
}

impl Actor<'_, '_> {
    /// A journey has ended.
    pub(super) fn land(&mut self) {
        if self.status().level == 0 {
            self.enter();
        }
        self.break_cast(throng_codec::play::Denial::MOVED);
        if self.standing().is_respawning != 0 {
            self.revive();
        }
        self.notice_zone();
        // The zone may be the same, or none, in another instance.
        self.report_arrival();
        self.explore(None);
        self.take_side();
        self.summon(self.progress().pet);
    }

    /// Makes a character of what was saved. A visitor, and one that was made without choices, gets the defaults.
    fn enter(&mut self) {
        if self.progress().level == 0 {
            let (look, start) = self.book.choose(&Choices::default()).expect("nothing is chosen");
            self.set_look(look);
            *self.progress_mut() = Progress::new(start);
            self.set_vitals(Vitals::new(u32::MAX, u32::MAX, u32::MAX));
        }
        self.resume_conditions();
        self.adapt();
        if self.vitals().health == 0 {
            self.set_flag(Status::DEAD, true);
            self.standing_mut().died_ms = self.now_ms;
            self.refresh_stats();
        }
        self.greet();
    }

    /// Brings the entity up to date with a reload.
    pub(super) fn follow_content(&mut self) {
        if self.status().level > 0 && self.stats().version != self.book.version() {
            self.adapt();
            self.unsent |= Unsent::VERSION;
            self.plan_review();
        }
    }

    /// Works out all that follows from the content.
    pub(super) fn adapt(&mut self) {
        let mut status = self.status();
        if self.is_player() {
            let faction = self.rules.races.get(self.look().race).and_then(|race| race.faction);
            (status.level, status.faction) =
                (self.progress().level as u8, Key(faction.map_or(0, u32::from)));
        } else if let Some(creature) = self.creature().filter(|_| !status.is(Status::PET)) {
            status.faction = Key(creature.faction.map_or(0, u32::from));
            if !status.is(Status::EXTRA) {
                status.level = creature.level;
            }
        }
        self.set_status(status);
        self.learn_unaided();
        self.refresh_stats();
    }
}
