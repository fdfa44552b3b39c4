//! A key of the data folder, and the one that it has replaced.

use std::sync::Arc;

use anyhow::Result;
use arc_swap::ArcSwap;
use tracing::warn;

use crate::data_folder::{DataFolder, Secret};

struct Pair {
    current: Secret,
    /// With the time of the rotation, in seconds since 1970.
    previous: Option<(Secret, u64)>,
}

pub(super) struct Generations {
    file: &'static str,
    pair: ArcSwap<Pair>,
    grace_s: u64,
}

impl Generations {
    pub fn load(folder: &DataFolder, file: &'static str, grace_s: u64) -> Result<Self> {
        let pair = Pair { current: folder.secret(file)?, previous: folder.previous(file)? };
        Ok(Self { file, pair: ArcSwap::from_pointee(pair), grace_s })
    }

    pub fn current(&self) -> Secret {
        self.pair.load().current
    }

    /// The keys that hold at `now_s`, newest first.
    pub fn accepted(&self, now_s: u64) -> impl Iterator<Item = Secret> + use<> {
        let pair = self.pair.load();
        let previous = pair.previous.filter(|(_, at_s)| now_s < at_s.saturating_add(self.grace_s));
        [pair.current].into_iter().chain(previous.map(|(secret, _)| secret))
    }

    /// Takes the key that its file holds, and returns it if it is new. One thread calls this at a time.
    pub fn reload(&self, folder: &DataFolder, now_s: u64) -> Result<Option<Secret>> {
        let (old, new) = (self.current(), folder.secret(self.file)?);
        if old == new {
            return Ok(None);
        }
        if let Err(error) = folder.keep_previous(self.file, old, now_s) {
            warn!("{error}; until then, a restart ends the old key's grace");
        }
        self.pair.store(Arc::new(Pair { current: new, previous: Some((old, now_s)) }));
        Ok(Some(new))
    }
}
