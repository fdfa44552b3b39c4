#![doc = include_str!("../README.md")]

mod api;
mod calendar;
mod deals;
mod definitions;
mod engine;
mod library;
mod limits;
mod memory;
mod sandbox;
mod triggers;
mod values;
mod variables;

use serde::Deserialize;
use throng_core::module::codec::Message;
use throng_core::module::codec::play::Custom;
use throng_core::module::content::WorldFormat;
use throng_core::module::*;

use self::engine::Engines;
use self::library::Library;
use self::memory::Memory;
use self::variables::Variable;

/// The section `[modules.scripts]`.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    run_ms: u32,
    script_memory_mb: u32,
    shard_memory_mb: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self { run_ms: 10, script_memory_mb: 4, shard_memory_mb: 256 }
    }
}

/// The module. Each shard runs all of a world's scripts in one sandbox of its own.
pub struct Scripts {
    config: Config,
    memory: Memory,
    runs: Counter,
    errors: Counter,
    unloads: Counter,
    loaded: Gauge,
    unloaded: Gauge,
    heap: Gauge,
}

impl Module for Scripts {
    const MANIFEST: Manifest =
        Manifest::new("scripts", "The world's Luau scripts").with_reserved_tags().with_tables(
            &[Variable::TABLE],
            &[Migration::new(
                include_str!("../migrations/0001_variables.sqlite.sql"),
                include_str!("../migrations/0001_variables.postgres.sql"),
            )],
        );

    type Config = Config;
    type Local = Engines;

    fn extend(format: &mut WorldFormat) {
        format.add::<Library>();
    }

    fn install(config: Config, setup: &mut Setup<'_>) -> Result<Self, SetupError> {
        SetupError::unless_within("run_ms", config.run_ms, 1..=1000)?;
        SetupError::unless_within("script_memory_mb", config.script_memory_mb, 1..=256)?;
        let least_mb = 2 * config.script_memory_mb;
        SetupError::unless_within("shard_memory_mb", config.shard_memory_mb, least_mb..=16_384)?;
        setup.message(Custom::TAG)?;
        setup.system(4.0);
        setup.command("list", "lists the variables, and the latest time of each calendar event");
        setup.command("set", "NAME JSON: replaces a variable, or removes it with null");
        Ok(Self {
            config,
            memory: Memory::new(setup)?,
            runs: setup.counter("runs", "Times that a handler has run")?,
            errors: setup.counter("failed_runs", "Runs that have ended in an error")?,
            unloads: setup.counter("unloads", "Times that a script has passed a limit")?,
            loaded: setup.gauge("loaded", "Scripts that are loaded")?,
            unloaded: setup
                .gauge("unloaded", "Scripts that have passed a limit, as the log says")?,
            heap: setup.gauge("memory_bytes", "The heaps of all shards")?,
        })
    }

    fn on_event(&self, engines: &mut Engines, me: &mut Me<'_>, event: &mut Event<'_>) -> Outcome {
        engines.take_event(self, me, event)
    }

    fn run(&self, engines: &mut Engines, region: &mut Region<'_>, _: System) -> Outcome {
        if region.is_main() { engines.attend(self, region) } else { Ok(()) }
    }

    fn on_news(&self, engines: &mut Engines, region: &mut Region<'_>, news: News<'_>) -> Outcome {
        engines.take_news(self, region, news)
    }

    fn decide(&self, deal: &mut Deal<'_>, matter: Matter<'_>) -> Outcome {
        match matter {
            Matter::Deed { asker, deed, .. } => deals::decide(deal, &asker, deed.decode()?),
            Matter::Call { shard, call, .. } => variables::decide(deal, shard, call),
            Matter::Command { name, arguments, .. } => variables::obey(deal, name, arguments),
            _ => Ok(()),
        }
    }
}
