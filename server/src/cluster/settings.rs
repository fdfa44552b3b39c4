//! The cluster's part of the config.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use throng_core::Game;
use throng_realm::cluster::limits::LEASE_S;
use utoipa::ToSchema;

use crate::config::Config;
use crate::realm::Whereabouts;
use crate::setup::within;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
#[schema(as = NodeRole)]
pub(crate) enum Role {
    /// Serves the player address
    Login,
    /// Writes a realm's database, or stands by to
    Realm,
    /// Runs maps and instances
    World,
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["login", "realm", "world"][*self as usize])
    }
}

/// Those that the node works for. A login node without any lists all.
pub(super) fn realms(config: &Config) -> Vec<u8> {
    match (config.role, &config.realms[..]) {
        (Some(Role::Realm), _) | (Some(Role::World), []) => vec![config.realm_id.unwrap_or(0)],
        (_, realms) => realms.into(),
    }
}

pub(crate) fn check(config: &Config, game: &Game) -> Result<()> {
    let refuse = |key, problem: String| Err(config.blame(key, problem));
    let Some(role) = config.role else {
        if config.nats.is_empty() {
            return Ok(());
        }
        return refuse(
            "nats",
            "nats is for the nodes of a cluster; add --role, or leave it out".into(),
        );
    };
    within(config, "lease_s", config.lease_s, LEASE_S)?;
    for (key, name) in [("cluster", Some(&config.cluster)), ("name", config.name.as_ref())] {
        if let Some(name) = name.filter(|it| !is_name(it)) {
            return refuse(
                key,
                format!("{key} cannot be {name:?}; use 1 to 64 of a-z A-Z 0-9 - _"),
            );
        }
    }
    super::nats::check(config)?;
    let realms = &config.realms;
    if let Some(map) = config.node_maps.iter().find(|it| game.map_named(it).is_none()) {
        refuse("node_maps", format!("the world has no map {map:?}; name its maps by their ids"))
    } else if let Some(twice) = (0..realms.len()).find(|&it| realms[..it].contains(&realms[it])) {
        refuse("realms", format!("realm {} is named twice; name each once", realms[twice]))
    } else if role == Role::Realm && realms.len() > 1 {
        refuse("realms", "a realm node runs one realm; give it one realm_id".into())
    } else if role == Role::Realm && Whereabouts::find(config)?.database.path().is_some() {
        let cure = "give --database a postgres:// URL; `throng db copy` moves a realm there";
        refuse("database", format!("a realm of a cluster cannot be in SQLite; {cure}"))
    } else {
        Ok(())
    }
}

pub(super) fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_".contains(letter)
}

fn is_name(name: &str) -> bool {
    (1..=64).contains(&name.len()) && name.chars().all(is_name_letter)
}
