//! The log: lines on standard error, and a server's JSON lines in its data folder and for its API.

mod anomalies;
pub(crate) mod command;
mod digest;
mod files;
pub(crate) mod journal;
pub(crate) mod recorder;

use std::io::IsTerminal;

use anyhow::{Result, anyhow, bail};
use tracing_subscriber::filter::{LevelFilter, Targets, filter_fn};
use tracing_subscriber::prelude::*;

use self::recorder::Recorder;

/// The target of lines that are for programs, and too many for a terminal.
pub(crate) const DETAIL: &str = "detail";

pub(crate) fn start() -> Result<()> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let level = match variable("THRONG_LOG") {
        None => LevelFilter::INFO,
        Some(name) => name.parse().map_err(|_| {
            anyhow!("THRONG_LOG cannot be {name:?}; use off, error, warn, info, debug or trace")
        })?,
    };
    let is_json = match variable("THRONG_LOG_FORMAT").as_deref() {
        None | Some("text") => false,
        Some("json") => true,
        Some(other) => bail!("THRONG_LOG_FORMAT cannot be {other:?}; use text or json"),
    };
    // Glommio warns of disk buffers that it could not register, which we never use.
    // sqlx warns with lines of the password file in the message.
    // The node says itself what becomes of its connection to NATS.
    let quiet =
        ["glommio", "sqlx", "async_nats"].map(|target| (target, level.min(LevelFilter::ERROR)));
    let filter = Targets::new().with_default(level).with_targets(quiet);
    let text = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        // Reporting that the log's disk is full, to the same log, would panic.
        .log_internal_errors(false)
        .with_ansi(std::io::stderr().is_terminal())
        .with_target(false)
        .with_filter(filter_fn(move |it| !is_json && it.target() != DETAIL));
    Ok(tracing_subscriber::registry()
        .with(text)
        .with(Recorder::new(is_json))
        .with(filter)
        .try_init()?)
}
