//! What operators have changed on the running server: settings, switches and deploys.
//!
//! What lasts is one file in the data folder, which is replaced whole. So it can change while the
//! database is away, and a crash leaves either the old state or the new.

pub(crate) mod settings;
pub(crate) mod switches;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use arc_swap::ArcSwap;
use serde::{Deserialize, Serialize};
use throng_core::{Controls, Rulebook, Trial};
use throng_shards::{Counter, Monitor, Steering};
use tokio::sync::{Mutex, MutexGuard};

use self::settings::{Overrides, Settings};
use self::switches::Switches;
use crate::cluster::mirror::Edition;
use crate::config::Config;
use crate::data_folder::DataFolder;
use crate::deploy::releases::Releases;
use crate::http::Failure;
use crate::realm::RealmHandle;

const FILE: &str = "live.json";

/// The shards are told of other content this many seconds ahead, so that all have heard by the tick.
const NOTICE_S: f64 = 0.25;

/// How long a change waits for the last shard.
const PATIENCE: Duration = Duration::from_secs(10);

/// What outlasts a restart.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Stored {
    pub settings: Overrides,
    pub switches: Switches,
    pub releases: Releases,
    /// When the first two have changed last, in milliseconds since 1970.
    pub settings_ms: u64,
    pub switches_ms: u64,
}

/// The time of a change, which is later than that of the last whatever the clock says.
pub(crate) fn stamp_after(last_ms: u64) -> u64 {
    let now = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    (now.as_millis() as u64).max(last_ms + 1)
}

impl Stored {
    pub fn edition(&self) -> Edition {
        let Releases { changed_ms, base_fingerprint, .. } = self.releases;
        let releases = self.releases.in_canary().is_none().then_some(changed_ms);
        Edition {
            settings: self.settings_ms,
            switches: self.switches_ms,
            releases,
            base: base_fingerprint as u32,
        }
    }

    pub fn load(folder: &DataFolder) -> Result<Self> {
        folder.load_json(
            FILE,
            "to go back to the config's settings and world, with nothing switched off",
        )
    }
}

pub(crate) struct State {
    /// Change it with [`Live::store`].
    pub stored: Stored,
    /// The content that is configured, which holds while no deploy does.
    pub base: Arc<Rulebook>,
    /// Those of a deploy that is in its canary.
    pub trial: Option<Trial>,
    pub trial_settings: Overrides,
    pub is_draining: bool,
    /// What the shards have now and had before. None of them must be the last to hold it.
    lent: [Option<(Arc<Controls>, Arc<Rulebook>)>; 2],
}

pub(crate) struct Live {
    pub configured: Settings,
    settings: ArcSwap<Settings>,
    edition: ArcSwap<Edition>,
    state: Mutex<State>,
    folder: DataFolder,
    monitors: Vec<Arc<Monitor>>,
    realm: RealmHandle,
    tick_hz: u16,
}

impl Live {
    /// The shards go by it from their first tick.
    pub fn new(
        config: &Config,
        (stored, base): (Stored, Arc<Rulebook>),
        monitors: Vec<Arc<Monitor>>,
        realm: RealmHandle,
    ) -> Self {
        let (trial, trial_settings, is_draining, lent) = Default::default();
        let configured = Settings::of(config);
        let live = Self {
            configured,
            settings: ArcSwap::from_pointee(configured),
            edition: ArcSwap::default(),
            state: Mutex::new(State { stored, base, trial, trial_settings, is_draining, lent }),
            folder: DataFolder::new(config.data.clone()),
            monitors,
            realm,
            tick_hz: config.tick_hz,
        };
        live.publish(
            &mut live.state.try_lock().expect("nobody else has it yet"),
            0,
            live.realm.book.load_full(),
        );
        live
    }

    pub fn settings(&self) -> Settings {
        **self.settings.load()
    }

    pub fn edition(&self) -> Edition {
        **self.edition.load()
    }

    /// One change at a time.
    pub async fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().await
    }

    /// Nothing changes unless it has reached the disk.
    pub async fn store(&self, state: &mut State, mut stored: Stored) -> Result<(), Failure> {
        if stored.settings != state.stored.settings {
            stored.settings_ms = stamp_after(stored.settings_ms);
        }
        if stored.switches != state.stored.switches {
            stored.switches_ms = stamp_after(stored.switches_ms);
        }
        self.store_as_it_is(state, stored).await
    }

    /// The same for what another node has changed.
    pub async fn store_as_it_is(&self, state: &mut State, stored: Stored) -> Result<(), Failure> {
        let (folder, copy) = (self.folder.clone(), stored.clone());
        let written = tokio::task::spawn_blocking(move || folder.store_json(FILE, &copy)).await;
        written.map_err(Failure::internal)?.map_err(Failure::not_stored)?;
        state.stored = stored;
        Ok(())
    }

    /// Puts the state into force, and other content with it, on all shards at one tick.
    pub async fn apply(&self, state: &mut State, content: Option<Arc<Rulebook>>) {
        let latest = self.monitors.iter().map(|it| it.get(Counter::Tick)).max().unwrap_or(0);
        let (tick, start) = (latest + (NOTICE_S * f64::from(self.tick_hz)) as u64, Instant::now());
        for (monitor, content) in self.monitors.iter().zip(content.iter().cycle()) {
            monitor.reload(tick, Arc::clone(content));
        }
        let content = content.unwrap_or_else(|| self.realm.book.load_full());
        self.publish(state, tick, Arc::clone(&content));
        while self.monitors.iter().any(|it| it.get(Counter::Tick) < tick)
            && start.elapsed() < PATIENCE
        {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        self.realm.book.store(content);
    }

    fn publish(&self, state: &mut State, tick: u64, content: Arc<Rulebook>) {
        self.edition.store(state.stored.edition().into());
        let Stored { settings, switches, .. } = &state.stored;
        let settings = self.configured.overridden(settings.iter().chain(&state.trial_settings));
        self.settings.store(settings.into());

        let mut restrictions = switches.restrictions();
        (restrictions.is_in_maintenance, restrictions.is_draining) =
            (settings.maintenance, state.is_draining);
        self.realm.restrictions.store(restrictions.into());

        let mut controls = Controls::default();
        (controls.spells_off, controls.trial) =
            (switches::keys(&switches.spells), state.trial.clone());
        controls.stopwatch = settings.telemetry.then_some(crate::modules::stopwatch);
        let Settings { max_players, instance_idle_s, resume_s, .. } = settings;
        let steering = Steering::new(controls.into(), max_players, instance_idle_s, resume_s);
        self.monitors.iter().for_each(|monitor| monitor.steer(tick, steering.clone()));
        state.lent = [Some((steering.controls, content)), state.lent[0].take()];
    }
}
