//! How a world is sharded and replicated.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::limits;

/// How a world is sharded and replicated.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The shards, each of which has a region of every seamless map.
    pub shards: usize,
    /// The players of the whole server.
    pub max_players: u32,
    /// The players who may wait for room.
    pub max_queued: u32,
    /// The open instances besides the shared one of each map.
    pub max_instances: u32,
    /// How long one that is not seamless stays open without a player.
    pub instance_idle_s: u32,
    /// How long a character whose connection has dropped waits in the world to be resumed.
    pub resume_s: u32,
    /// Snapshots a second. It must divide the tick rate.
    pub snapshot_hz: u16,
    /// How far a player sees. Within a quarter of this an entity is due in every snapshot, within
    /// half in every second one, and beyond that in every fourth.
    pub view_m: f32,
    /// The most entities in one view.
    pub view_entities: usize,
    /// How connections behave.
    pub connections: throng_netio::Settings,
    /// The batches that one ring between two shards holds.
    pub ring_batches: usize,
    /// The first sequence of each connection, so that a simulation reaches large ones.
    #[doc(hidden)]
    pub first_sequence: u64,
}

impl Default for Settings {
    fn default() -> Self {
        let connections = throng_netio::Settings::default();
        Self {
            shards: 1,
            max_players: 20_000,
            max_queued: 10_000,
            max_instances: 10_000,
            instance_idle_s: 900,
            resume_s: 30,
            snapshot_hz: 20,
            view_m: 100.0,
            view_entities: 400,
            connections,
            ring_batches: 16,
            first_sequence: 1,
        }
    }
}

/// A setting with a value that cannot work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{setting} cannot be {value}; use {allowed}")]
#[non_exhaustive]
pub struct SettingsError {
    /// The name of the field in [`Settings`].
    pub setting: &'static str,
    value: String,
    allowed: String,
}

impl Settings {
    /// Checks every setting for a game that ticks at `tick_hz`.
    pub fn check(&self, tick_hz: u16) -> Result<(), SettingsError> {
        within("shards", self.shards, limits::SHARDS)?;
        within("max_players", self.max_players, limits::PLAYERS)?;
        within("max_queued", self.max_queued, limits::QUEUED)?;
        within("max_instances", self.max_instances, limits::INSTANCES)?;
        within("instance_idle_s", self.instance_idle_s, limits::INSTANCE_IDLE_S)?;
        within("resume_s", self.resume_s, limits::RESUME_S)?;
        within("ring_batches", self.ring_batches, limits::RING_BATCHES)?;
        within("view_m", self.view_m, limits::VIEW_M)?;
        within("view_entities", self.view_entities, limits::VIEW_ENTITIES)?;
        if tick_hz.checked_rem(self.snapshot_hz) != Some(0) {
            let allowed = format!("a divisor of the tick rate, {tick_hz}");
            return Err(SettingsError {
                setting: "snapshot_hz",
                value: self.snapshot_hz.to_string(),
                allowed,
            });
        }
        Ok(())
    }
}

fn within<T: PartialOrd + Display>(
    setting: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), SettingsError> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(SettingsError {
        setting,
        value: value.to_string(),
        allowed: format!("{} to {}", range.start(), range.end()),
    })
}
