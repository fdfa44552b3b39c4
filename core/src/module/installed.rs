//! Modules without their types: before they are installed, and after.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};
use throng_codec::{Key, Refusal};
use throng_content::WorldFormat;

use super::panel::Panel;
use super::setup::{Claims, check_name};
use super::{
    Deal, Event, Manifest, Matter, Me, Module, News, Outcome, Region, Setup, SetupError, System,
};
use crate::Game;
use crate::fault::contain;
use crate::hosting::{Books, Command, State};
use crate::limits::{MAX_MODULES, MODULE_BUDGET_US};

/// A module on one shard, with its [`Local`](Module::Local).
pub(crate) trait Runner: Send {
    fn on_event(&mut self, me: &mut Me<'_>, event: &mut Event<'_>) -> Outcome;
    fn run(&mut self, region: &mut Region<'_>, system: System) -> Outcome;
    fn on_news(&mut self, region: &mut Region<'_>, news: News<'_>) -> Outcome;
}

impl<M: Module> Runner for (Arc<M>, M::Local) {
    fn on_event(&mut self, me: &mut Me<'_>, event: &mut Event<'_>) -> Outcome {
        self.0.on_event(&mut self.1, me, event)
    }

    fn run(&mut self, region: &mut Region<'_>, system: System) -> Outcome {
        self.0.run(&mut self.1, region, system)
    }

    fn on_news(&mut self, region: &mut Region<'_>, news: News<'_>) -> Outcome {
        self.0.on_news(&mut self.1, region, news)
    }
}

trait Shared: Send + Sync {
    fn start(self: Arc<Self>) -> Box<dyn Runner>;
    fn decide(&self, deal: &mut Deal<'_>, matter: Matter<'_>) -> Outcome;
}

impl<M: Module> Shared for M {
    fn start(self: Arc<Self>) -> Box<dyn Runner> {
        Box::new((self, M::Local::default()))
    }

    fn decide(&self, deal: &mut Deal<'_>, matter: Matter<'_>) -> Outcome {
        Module::decide(self, deal, matter)
    }
}

/// The server's own families of metrics, which those of a module must not join.
const OWN_METRICS: &[&str] = &["gateway", "ledger", "module", "realm", "shard", "zone"];

type Made = Result<Arc<dyn Shared>, SetupError>;

/// A module that a server is built with.
#[derive(Clone, Copy)]
pub struct Blueprint {
    /// Its manifest.
    pub manifest: Manifest,
    extend: fn(&mut WorldFormat),
    make: fn(Value, &mut Setup<'_>) -> Made,
}

impl Blueprint {
    /// That of `M`.
    pub fn of<M: Module>() -> Self {
        let make = |config, setup: &mut Setup<'_>| -> Made {
            let config = M::Config::deserialize(config).map_err(|error| {
                SetupError::new(format!(
                    "{error}; see the module's README, which also has `enabled` and `budget_us`"
                ))
            })?;
            Ok(Arc::new(M::install(config, setup)?))
        };
        Self { manifest: M::MANIFEST, extend: M::extend, make }
    }

    /// What the worlds of a server with these modules may hold.
    pub fn format(blueprints: &[Self]) -> WorldFormat {
        let mut format = WorldFormat::default();
        blueprints.iter().for_each(|it| (it.extend)(&mut format));
        format
    }
}

/// A module's section of the config.
#[derive(Clone, Debug, Default, Deserialize)]
#[non_exhaustive]
pub struct Section {
    /// Whether it is on at the start, if not as its manifest says.
    pub enabled: Option<bool>,
    /// Its time in one tick of one shard, if not as its manifest says.
    pub budget_us: Option<u32>,
    /// The module's own keys.
    #[serde(flatten)]
    pub own: Map<String, Value>,
}

/// A module in a game. Any thread can watch it and switch it, and no shard ever waits for that.
pub struct Installed {
    /// Its manifest, with the budget that is in force.
    pub manifest: Manifest,
    pub(crate) key: Key,
    pub(crate) claims: Claims,
    pub(crate) panel: Panel,
    pub(crate) stopwatch: fn() -> u64,
    shared: Arc<dyn Shared>,
}

impl Game {
    /// Adds a module. The game's content should be in a [format](Blueprint::format) that has it.
    ///
    /// `stopwatch` gives nanoseconds since any fixed time, by which the module is held to its budget. A
    /// simulation passes one that stands still.
    pub fn install(
        &mut self,
        blueprint: &Blueprint,
        section: Section,
        stopwatch: fn() -> u64,
    ) -> Result<(), SetupError> {
        let mut manifest = blueprint.manifest;
        let (name, key) = (manifest.name, Key::of(manifest.name));
        check_name("module", name)?;
        if OWN_METRICS.contains(&name) {
            let problem = format!("Throng's own metrics begin with {name:?}; give it another name");
            return Err(SetupError::new(problem));
        }
        manifest.budget_us = section.budget_us.unwrap_or(manifest.budget_us);
        SetupError::unless_within("budget_us", manifest.budget_us, MODULE_BUDGET_US)?;
        if self.modules.len() == MAX_MODULES || self.modules.iter().any(|it| it.key == key) {
            let cure = format!("give a server up to {MAX_MODULES}, each with its own name");
            return Err(SetupError::new(format!("there is no room for it; {cure}")));
        }
        let prefix = format!("{name}_");
        if let Some(table) = manifest.tables.iter().find(|it| !it.name.starts_with(&prefix)) {
            let problem = format!("it has the table {}; begin that name with {prefix}", table.name);
            return Err(SetupError::new(problem));
        }

        let mut setup = Setup { game: self, manifest, claims: Claims::default() };
        let shared = (blueprint.make)(section.own.into(), &mut setup)?;
        let (claims, panel) =
            (setup.claims, Panel::new(section.enabled.unwrap_or(manifest.is_on_by_default)));
        self.modules.push(Installed { manifest, key, claims, panel, stopwatch, shared }.into());
        Ok(())
    }

    /// Its modules, in the order in which they hear of an event.
    pub fn modules(&self) -> &[Arc<Installed>] {
        &self.modules
    }

    /// The module of that name.
    pub fn module(&self, name: &str) -> Option<&Arc<Installed>> {
        self.modules.iter().find(|it| it.manifest.name == name)
    }
}

impl Installed {
    /// The key of its name.
    pub fn key(&self) -> Key {
        self.key
    }

    /// What operators can tell it.
    pub fn commands(&self) -> &[Command] {
        &self.claims.commands
    }

    /// Whether requests with that tag are its own.
    pub fn takes_request(&self, tag: u32) -> bool {
        self.claims.requests.contains(&tag)
    }

    /// For the realm. A module that is off still takes commands, and erases characters.
    pub fn decide(&self, books: &mut dyn Books, matter: Matter<'_>) -> Outcome {
        if self.state() != State::On
            && !matches!(matter, Matter::Erased { .. } | Matter::Command { .. })
        {
            return Err(Refusal::SWITCHED_OFF.into());
        }
        let (start_ns, mut outcome) = ((self.stopwatch)(), Err(Refusal::MODULE_FAILED.into()));
        let mut deal = Deal { books, module: self };
        if let Err(fault) = contain(|| outcome = self.shared.decide(&mut deal, matter)) {
            self.give_up(None, format!("it has panicked: {fault}"));
        }
        self.panel.charge_realm((self.stopwatch)().saturating_sub(start_ns));
        outcome
    }

    pub(crate) fn start(&self) -> Box<dyn Runner> {
        Arc::clone(&self.shared).start()
    }
}
