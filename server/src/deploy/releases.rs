//! Which deploys there have been, which of them are in force, and where their worlds are kept.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use throng_content::Content;
use tracing::warn;
use utoipa::ToSchema;

use super::verdict::Evidence;
use crate::live::settings::Overrides;

/// So many promoted deploys can be rolled back, one after another.
const KEPT_RELEASES: usize = 10;
const KEPT_RECORDS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    Canary,
    Promoted,
    RolledBack,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Deploy)]
pub(crate) struct Record {
    pub id: u64,
    pub started_s: u64,
    pub stage: Stage,
    /// Why it is at that stage.
    pub reason: String,
    /// That of its world, in hex, if it has one.
    pub version: Option<String>,
    #[schema(value_type = Object)]
    pub settings: Overrides,
    pub canary: Vec<String>,
    pub evidence: Option<Evidence>,
}

/// A promoted deploy.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Release {
    pub id: u64,
    /// The deploy whose world holds with it, and the one before it. Without one it is the configured world.
    pub world: Option<u64>,
    pub world_before: Option<u64>,
    /// What undoes its settings.
    pub settings_before: Overrides,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Releases {
    /// Oldest first, like the next.
    pub records: Vec<Record>,
    pub promoted: Vec<Release>,
    /// The deploy whose world holds.
    pub world: Option<u64>,
    /// That of the configured world that the deploys have replaced.
    pub base_fingerprint: u64,
    /// When a deploy was last promoted or rolled back, in milliseconds since 1970.
    pub changed_ms: u64,
}

pub(crate) fn folder_of(data: &Path, deploy: u64) -> PathBuf {
    data.join("deploys").join(deploy.to_string())
}

impl Releases {
    /// At a start. Returns the content of the deploy that is in force, if there is one.
    pub fn resume(&mut self, data: &Path, base_fingerprint: u64) -> Result<Option<Content>> {
        for record in self.records.iter_mut().filter(|it| it.stage == Stage::Canary) {
            (record.stage, record.reason) =
                (Stage::RolledBack, "the server has stopped during its canary".into());
        }
        if self.world.is_some() && self.base_fingerprint != base_fingerprint {
            warn!(
                deploy = self.world,
                "the configured world has changed, and takes the place of the deployed one"
            );
        }
        self.rebase(base_fingerprint, self.base_fingerprint != base_fingerprint);
        let load = |id| {
            crate::modules::format().load(&folder_of(data, id)).map_err(|problems| {
                eprintln!("{problems}");
                anyhow!("the world of deploy {id} has the problems above; put a corrected copy in the place of --world")
            })
        };
        self.world.map(load).transpose()
    }

    /// With `is_new`, the configured world holds again, and no rollback leads away from it.
    pub fn rebase(&mut self, base_fingerprint: u64, is_new: bool) {
        self.base_fingerprint = base_fingerprint;
        if is_new {
            self.world = None;
            self.promoted.retain(|it| !it.settings_before.is_empty());
            self.promoted.iter_mut().for_each(|it| (it.world, it.world_before) = (None, None));
        }
    }

    pub(super) fn next_id(&self) -> u64 {
        self.records.last().map_or(1, |it| it.id + 1)
    }

    pub(super) fn add(&mut self, record: Record) {
        let is_spare = |it: &Record| self.promoted.iter().all(|release| release.id != it.id);
        if let Some(oldest) =
            self.records.iter().position(is_spare).filter(|_| self.records.len() >= KEPT_RECORDS)
        {
            self.records.remove(oldest);
        }
        self.records.push(record);
    }

    pub(super) fn promote(&mut self, id: u64, has_world: bool, settings_before: Overrides) {
        let (world_before, world) = (self.world, if has_world { Some(id) } else { self.world });
        self.promoted.drain(..(self.promoted.len() + 1).saturating_sub(KEPT_RELEASES));
        self.promoted.push(Release { id, world, world_before, settings_before });
        self.world = world;
    }

    pub(super) fn record(&mut self, id: u64) -> Option<&mut Record> {
        self.records.iter_mut().find(|it| it.id == id)
    }

    pub fn in_canary(&self) -> Option<u64> {
        self.records.last().filter(|it| it.stage == Stage::Canary).map(|it| it.id)
    }

    pub fn version_of(&self, id: u64) -> Option<&str> {
        self.records.iter().find(|it| it.id == id)?.version.as_deref()
    }

    /// The deploys whose worlds hold, or that a rollback leads to.
    pub fn kept(&self) -> BTreeSet<u64> {
        let earlier = self.promoted.iter().flat_map(|it| [it.world, it.world_before]);
        earlier.chain([self.world]).flatten().collect()
    }

    /// Removes the other worlds. One that stays behind does no harm.
    pub fn tidy(&self, data: &Path) {
        let kept = Vec::from_iter(self.kept().into_iter().map(|id| folder_of(data, id)));
        for entry in fs::read_dir(data.join("deploys")).into_iter().flatten().flatten() {
            if !kept.contains(&entry.path()) {
                super::files::remove(&entry.path());
            }
        }
    }
}
