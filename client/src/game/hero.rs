//! What the player's character is and does now.

use std::collections::BTreeMap;
use std::time::Duration;

use throng_codec::play::{self, Affliction, CastBegun, MatchNews, MatchPhase};
use throng_codec::{EntityId, Key};

use super::Sheet;
use super::sheet::Ratings;
use crate::Session;

/// A message with the time at which it came, which its durations count from.
pub(super) type Dated<T> = (u64, T);

/// The player's character under the game's rules. It is empty until the server has told of it, and
/// again after an interruption. Times are those that remain in this frame.
#[derive(Clone, Debug, Default)]
pub struct Hero {
    pub(crate) now_us: u64,
    pub(super) sheet: Sheet,
    pub(super) skills: Ratings,
    pub(super) spells: Vec<Key>,
    pub(super) attack: Key,
    pub(super) conditions: Dated<Vec<Affliction>>,
    pub(super) bindings: Dated<Vec<play::Binding>>,
    pub(super) ready_us: BTreeMap<Key, u64>,
    pub(super) global_ready_us: u64,
    pub(super) cast: Option<Dated<CastBegun>>,
    pub(super) pet: Option<EntityId>,
    pub(super) zone: Key,
    pub(super) rival: Option<EntityId>,
    pub(super) standing: Option<Dated<MatchNews>>,
    pub(super) respawn_us: Option<u64>,
}

/// A condition that the hero has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Condition {
    /// Which.
    pub key: Key,
    /// Its stacks.
    pub stacks: u8,
    /// What it can still absorb.
    pub absorbs: u32,
    /// How long it lasts, unless that is until something ends it.
    pub remaining: Option<Duration>,
}

/// A cast, or the use of an object, that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Casting {
    /// The spell or the object's template.
    pub subject: Key,
    /// How long it takes in all.
    pub duration: Duration,
    /// What is left of that.
    pub remaining: Duration,
}

/// The copy of a dungeon that the hero enters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// The dungeon's map.
    pub map: Key,
    /// The copy.
    pub copy: u64,
    /// It cannot be reset.
    pub is_locked: bool,
    /// How long it holds.
    pub remaining: Duration,
}

/// The hero's place in a battleground's queue or match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The battleground.
    pub battleground: Key,
    /// Queued or playing.
    pub phase: MatchPhase,
    /// Its team, 1 or 2, or else 0.
    pub team: u8,
    /// The teams' scores.
    pub scores: [u32; 2],
    /// How long the match lasts at most.
    pub remaining: Duration,
}

impl Session {
    /// The player's character under the game's rules.
    pub fn hero(&self) -> &Hero {
        &self.inbox.hero
    }
}

impl Hero {
    /// Its level and numbers.
    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// Its level in a skill.
    pub fn skill(&self, skill: impl Into<Key>) -> i32 {
        self.skills.get(skill.into())
    }

    /// Its skills that are above zero.
    pub fn skills(&self) -> impl ExactSizeIterator<Item = (Key, i32)> {
        self.skills.iter()
    }

    /// Its spells, in the order in which it learnt them.
    pub fn spells(&self) -> &[Key] {
        &self.spells
    }

    /// Whether it has learnt a spell.
    pub fn knows(&self, spell: impl Into<Key>) -> bool {
        self.spells.contains(&spell.into())
    }

    /// The spell of its auto-attack.
    pub fn attack_spell(&self) -> Option<Key> {
        (self.attack != Key::NONE).then_some(self.attack)
    }

    /// Its conditions, oldest first. Each stays until the server says that it has ended.
    pub fn conditions(&self) -> impl ExactSizeIterator<Item = Condition> {
        let (since_us, conditions) = &self.conditions;
        conditions.iter().map(|it| Condition {
            key: it.condition,
            stacks: it.stacks,
            absorbs: it.absorbs,
            remaining: it.remaining_ms.map(|ms| self.until(after(*since_us, ms))),
        })
    }

    /// One of those.
    pub fn condition(&self, condition: impl Into<Key>) -> Option<Condition> {
        let key = condition.into();
        self.conditions().find(|condition| condition.key == key)
    }

    /// How long until a spell is ready, apart from the global cooldown. It is zero if it is.
    pub fn cooldown(&self, spell: impl Into<Key>) -> Duration {
        self.until(self.ready_us.get(&spell.into()).copied().unwrap_or(0))
    }

    /// The spells that are not ready.
    pub fn cooldowns(&self) -> impl Iterator<Item = (Key, Duration)> {
        let all = self.ready_us.iter().map(|(&spell, &ready_us)| (spell, self.until(ready_us)));
        all.filter(|(_, remaining)| !remaining.is_zero())
    }

    /// What is left of the global cooldown.
    pub fn global_cooldown(&self) -> Duration {
        self.until(self.global_ready_us)
    }

    /// What it is casting or using.
    pub fn casting(&self) -> Option<Casting> {
        self.cast.map(|(since_us, CastBegun { subject, cast_ms, .. })| Casting {
            subject,
            duration: Duration::from_millis(cast_ms.into()),
            remaining: self.until(after(since_us, cast_ms)),
        })
    }

    /// Its bindings to dungeons.
    pub fn bindings(&self) -> impl ExactSizeIterator<Item = Binding> {
        let (since_us, bindings) = &self.bindings;
        bindings.iter().map(|it| Binding {
            map: it.map,
            copy: it.copy,
            is_locked: it.is_locked,
            remaining: self.until(since_us.saturating_add(u64::from(it.remaining_s) * 1_000_000)),
        })
    }

    /// Its pet.
    pub fn pet(&self) -> Option<EntityId> {
        self.pet
    }

    /// The zone that it is in.
    pub fn zone(&self) -> Option<Key> {
        (self.zone != Key::NONE).then_some(self.zone)
    }

    /// Its rival, during a duel.
    pub fn duel(&self) -> Option<EntityId> {
        self.rival
    }

    /// Its place in a battleground's queue or match.
    pub fn battleground(&self) -> Option<Match> {
        self.standing.map(|(since_us, news)| Match {
            battleground: news.battleground,
            phase: news.phase,
            team: news.team,
            scores: news.scores,
            remaining: self.until(after(since_us, news.remaining_ms)),
        })
    }

    /// Whether it is dead.
    pub fn is_dead(&self) -> bool {
        self.respawn_us.is_some()
    }

    /// While it is dead, how long until it can [respawn](Session::respawn).
    pub fn respawn_in(&self) -> Option<Duration> {
        self.respawn_us.map(|respawn_us| self.until(respawn_us))
    }

    fn until(&self, end_us: u64) -> Duration {
        Duration::from_micros(end_us.saturating_sub(self.now_us))
    }
}

pub(super) fn after(start_us: u64, duration_ms: u32) -> u64 {
    start_us.saturating_add(u64::from(duration_ms) * 1000)
}
