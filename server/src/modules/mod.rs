//! The modules that this binary is built with.

mod drill;

use std::process::ExitCode;
use std::sync::{LazyLock, OnceLock};
use std::time::Instant;

use anyhow::Result;
use throng_content::WorldFormat;
use throng_core::Game;
use throng_core::hosting::Blueprint;
use throng_core::module::{Manifest, Module};
use throng_mercenaries::Mercenaries;
use throng_population::Population;
use throng_scripts::Scripts;

use self::drill::Drill;
use crate::config::Config;

static BUILT_IN: OnceLock<Vec<Blueprint>> = OnceLock::new();

/// The `throng` command, with Throng's own modules and any others.
///
/// ```no_run
/// #[global_allocator]
/// static ALLOCATOR: throng::Allocator = throng::Allocator;
///
/// fn main() -> std::process::ExitCode {
///     throng::Server::default().main()
/// }
/// ```
#[must_use]
pub struct Server {
    modules: Vec<Blueprint>,
}

impl Default for Server {
    fn default() -> Self {
        Self { modules: Vec::new() }
            .module::<Scripts>()
            .module::<Mercenaries>()
            .module::<Population>()
    }
}

impl Server {
    /// Adds a module. It hears of each event after those before it.
    pub fn module<M: Module>(mut self) -> Self {
        self.modules.push(Blueprint::of::<M>());
        self
    }

    /// Runs the command that the process's arguments name.
    ///
    /// # Panics
    /// If it is called a second time.
    pub fn main(self) -> ExitCode {
        assert!(BUILT_IN.set(self.modules).is_ok(), "a process runs one command");
        crate::cli::main()
    }
}

fn built_in() -> &'static [Blueprint] {
    BUILT_IN.get_or_init(|| Server::default().modules)
}

/// What this binary's worlds may hold.
pub(crate) fn format() -> WorldFormat {
    Blueprint::format(built_in())
}

pub(crate) fn manifests() -> Vec<Manifest> {
    built_in().iter().map(|it| it.manifest).collect()
}

pub(crate) fn install(game: &mut Game, config: &Config) -> Result<()> {
    let drill = config.allow_faults.then(Blueprint::of::<Drill>);
    let blueprints = Vec::from_iter(built_in().iter().chain(&drill));
    let names = Vec::from_iter(blueprints.iter().map(|it| it.manifest.name));
    if let Some(name) = config.modules.keys().find(|name| !names.contains(&name.as_str())) {
        let problem =
            format!("this server has no module {name:?}; choose from {}", names.join(", "));
        return Err(config.blame(&format!("modules.{name}"), problem));
    }
    blueprints.into_iter().zip(names).try_for_each(|(blueprint, name)| {
        let (key, section) = (format!("modules.{name}"), config.modules.get(name).cloned());
        let installed = game.install(blueprint, section.unwrap_or_default(), stopwatch);
        installed.map_err(|error| config.blame(&key, format!("{key}: {error}")))
    })
}

pub(crate) fn stopwatch() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}
