//! The settings that can change while the server runs.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use throng_shards::limits::{INSTANCE_IDLE_S, RESUME_S};
use utoipa::ToSchema;

use crate::config::Config;
use crate::login::Registration;

/// Values that replace the config's, by key. In a change, null puts the config's back.
pub(crate) type Overrides = Map<String, Value>;

/// All but `maintenance` are keys of the config too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Settings {
    /// Only staff may play. Others are disconnected.
    pub maintenance: bool,
    /// Up to the config's. Further players wait in the queue.
    pub max_players: u32,
    pub instance_idle_s: u32,
    pub resume_s: u32,
    #[schema(value_type = String, example = "closed")]
    pub registration: Registration,
    pub guests: bool,
    pub telemetry: bool,
}

impl Settings {
    pub fn of(config: &Config) -> Self {
        let Config {
            max_players, instance_idle_s, resume_s, registration, guests, telemetry, ..
        } = *config;
        Self {
            maintenance: false,
            max_players,
            instance_idle_s,
            resume_s,
            registration,
            guests,
            telemetry,
        }
    }

    /// The config's settings with changes that an operator asks for.
    pub fn checked(self, changes: &Overrides) -> Result<Self, String> {
        changes
            .iter()
            .filter(|it| !it.1.is_null())
            .try_fold(self, |it, change| it.with(change, &self))?;
        let known = json!(self);
        match changes.keys().find(|key| known.get(key).is_none()) {
            Some(key) => Err(self.no_such(key)),
            None => Ok(self.overridden(changes)),
        }
    }

    /// The same for stored ones. One that the config no longer allows, or this release does not know, is skipped.
    pub fn overridden<'a>(
        self,
        overrides: impl IntoIterator<Item = (&'a String, &'a Value)>,
    ) -> Self {
        let configured = json!(self);
        overrides.into_iter().fold(self, |settings, (key, value)| {
            let value = if value.is_null() { &configured[key] } else { value };
            settings.with((key, value), &self).unwrap_or(settings)
        })
    }

    fn with(self, (key, value): (&String, &Value), config: &Self) -> Result<Self, String> {
        let mut all = json!(self);
        *all.get_mut(key).ok_or_else(|| self.no_such(key))? = value.clone();
        let range = match key.as_str() {
            "max_players" => Some(1..=config.max_players),
            "instance_idle_s" => Some(INSTANCE_IDLE_S),
            "resume_s" => Some(RESUME_S),
            _ => None,
        };
        let number = value.as_u64().and_then(|it| u32::try_from(it).ok());
        let cure = match (&range, key.as_str()) {
            (Some(range), _) => format!("{} to {}", range.start(), range.end()),
            (_, "registration") => "open or closed".into(),
            _ => "true or false".into(),
        };
        let is_within = range.is_none_or(|range| number.is_some_and(|it| range.contains(&it)));
        serde_json::from_value(all)
            .ok()
            .filter(|_| is_within)
            .ok_or(format!("{key} cannot be {value}; use {cure}"))
    }

    fn no_such(self, key: &str) -> String {
        let all = json!(self);
        let keys =
            Vec::from_iter(all.as_object().into_iter().flat_map(Map::keys).map(String::as_str));
        format!("{key:?} cannot change while the server runs; choose from {}", keys.join(", "))
    }
}

/// Takes changes in, and returns those that would undo them.
pub(crate) fn amend(overrides: &mut Overrides, changes: &Overrides) -> Overrides {
    let amend = |(key, value): (&String, &Value)| {
        let old = if value.is_null() {
            overrides.remove(key)
        } else {
            overrides.insert(key.clone(), value.clone())
        };
        (key.clone(), old.unwrap_or_default())
    };
    changes.iter().map(amend).collect()
}
