//! Logs for the shards, which only count.

use std::sync::Arc;

use throng_core::Game;
use throng_core::hosting::{Entry, Installed, Severity};
use throng_netio::DropReason;
use throng_shards::{Counter, Incident, Monitor, Traffic};
use tracing::{error, info, warn};

use super::DETAIL;

/// The looks between two summaries.
const LOOKS_PER_SUMMARY: u32 = 40;

/// The lines of one module that are logged at each look.
const LINES_PER_LOOK: usize = 64;

pub(crate) struct Journal {
    game: Arc<Game>,
    monitors: Vec<Arc<Monitor>>,
    summarised: Activity,
    looks: u32,
}

#[derive(Default, PartialEq)]
struct Activity {
    players: u64,
    queued: u64,
    joins: u64,
    dropped: u64,
    shed_ticks: u64,
    skipped_ticks: u64,
    journeys_refused: u64,
}

impl Journal {
    pub fn new(game: Arc<Game>, monitors: &[Arc<Monitor>]) -> Self {
        Self { game, monitors: monitors.into(), summarised: Activity::default(), looks: 0 }
    }

    /// Logs faults at once, and now and then what else has changed.
    pub fn look(&mut self) {
        for (shard, monitor) in self.monitors.iter().enumerate() {
            while let Some(Traffic { connection, entity, character, close, .. }) =
                monitor.take_traffic()
            {
                let (connection, entity) = (connection.get(), entity.0);
                match close.map(|it| it.to_string()) {
                    None => info!(target: DETAIL, shard, connection, entity, character, "entered"),
                    Some(reason) => {
                        info!(target: DETAIL, shard, connection, entity, character, reason, "left")
                    }
                }
            }
            while let Some(Incident { instance, has_ended, fault, .. }) = monitor.take_incident() {
                let outcome = if has_ended {
                    "the instance has ended, and its players are moved to safety"
                } else {
                    "the shard's region is rebuilt"
                };
                let map = self.game.level(instance.map).name();
                error!(
                    shard,
                    map,
                    copy = instance.copy,
                    "the game panicked with {fault}; {outcome}"
                );
            }
        }
        self.game.modules().iter().for_each(|module| relay(module));
        self.looks += 1;
        if self.looks.is_multiple_of(LOOKS_PER_SUMMARY) {
            self.summarise();
        }
    }

    /// Logs what has not been logged yet.
    pub fn finish(mut self) {
        self.look();
        self.summarise();
    }

    fn summarise(&mut self) {
        let (now, before) = (self.activity(), &self.summarised);
        if now.shed_ticks > before.shed_ticks {
            warn!(
                shed_ticks = now.shed_ticks - before.shed_ticks,
                skipped_ticks = now.skipped_ticks - before.skipped_ticks,
                "a shard fell behind the clock and gave less than full service"
            );
        }
        if now.journeys_refused > before.journeys_refused {
            let journeys = now.journeys_refused - before.journeys_refused;
            warn!(
                journeys,
                "no more instances could open; raise max_instances or lower instance_idle_s"
            );
        }
        if now != *before {
            let Activity { players, queued, joins, dropped, .. } = now;
            info!(players, queued, joins, dropped_datagrams = dropped, "activity");
        }
        self.summarised = now;
    }

    fn activity(&self) -> Activity {
        let total = |counter| self.monitors.iter().map(|monitor| monitor.get(counter)).sum();
        let dropped = |monitor: &Arc<Monitor>| {
            DropReason::ALL.iter().map(|&why| monitor.dropped(why)).sum::<u64>()
        };
        Activity {
            players: total(Counter::Players),
            queued: total(Counter::Queued),
            joins: total(Counter::Joins),
            dropped: self.monitors.iter().map(dropped).sum(),
            shed_ticks: total(Counter::ShedTicks),
            skipped_ticks: total(Counter::SkippedTicks),
            journeys_refused: total(Counter::JourneysRefused),
        }
    }
}

/// A module's lines may hold a player's text.
fn relay(installed: &Installed) {
    let module = installed.manifest.name;
    for Entry { shard, severity, text, .. } in
        std::iter::from_fn(|| installed.take_entry()).take(LINES_PER_LOOK)
    {
        let text = text.replace(char::is_control, " ");
        match severity {
            Severity::Info => info!(module, shard, "{text}"),
            Severity::Error => warn!(module, shard, "{text}"),
            _ => error!(module, shard, "a module is switched off, since {text}"),
        }
    }
}
