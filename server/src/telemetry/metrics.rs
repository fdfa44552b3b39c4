//! What `/metrics` has, in the OpenMetrics text format that Prometheus reads.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, NoLabelSet, text};
use prometheus_client::metrics::MetricType::{self, Counter, Gauge, Histogram};
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;
use rustix::time::ClockId;
use throng_core::hosting;
use throng_core::hosting::Report;
use throng_core::module::Manifest;
use throng_netio::DropReason;
use throng_shards::{Monitor, Phase};

use super::Findings;
use super::sample::{Point, ZoneSample};
use crate::admin::Admin;
use crate::diagnosis::Level;
use crate::gateway;
use crate::logs::recorder::SUPPRESSED;

/// The upper ends of the buckets of tick times.
const TICK_BUCKETS_US: [u64; 12] =
    [200, 500, 1000, 2000, 4000, 8000, 12_000, 16_600, 25_000, 50_000, 100_000, 199_900];

type Part<T> = fn(&T) -> f64;
type Figure = fn(&Manifest, &Report) -> f64;

/// Each has a series for every module.
const OF_MODULES: [(&str, MetricType, &str, Figure); 9] = [
    ("enabled", Gauge, "1 while it is on", |_, it| (it.state == hosting::State::On).into()),
    ("failed", Gauge, "1 while it is off for a fault", |_, it| {
        (it.state == hosting::State::Failed).into()
    }),
    ("shedding_shards", Gauge, "Shards that have given it up for overload", |_, it| {
        it.shedding_shards as f64
    }),
    ("budget_seconds", Gauge, "Its time in one tick of one shard", |it, _| {
        f64::from(it.budget_us) / 1e6
    }),
    ("tick_cost_seconds", Gauge, "Its recent time in a tick, on the busiest shard", |_, it| {
        it.tick_cost_ns as f64 / 1e9
    }),
    ("cost_seconds", Counter, "All the time that it has taken", |_, it| it.cost_ns as f64 / 1e9),
    ("calls", Counter, "Times that it has run", |_, it| it.calls as f64),
    ("errors", Counter, "Errors that it has logged", |_, it| it.errors as f64),
    ("throttled_ticks", Counter, "Ticks in which it was throttled", |_, it| {
        it.throttled_ticks as f64
    }),
];

/// Each has a series for every zone that has been played in.
const OF_ZONES: [(&str, MetricType, &str, Part<ZoneSample>); 7] = [
    ("players", Gauge, "The players who are there", |it| it.players as f64),
    ("casts", Counter, "Players' spells that have taken effect", |it| it.tally.casts as f64),
    ("failed_casts", Counter, "Those that were refused or broken off", |it| {
        it.tally.failed_casts as f64
    }),
    ("blocked_casts", Counter, "Those that the global cooldown has blocked", |it| {
        it.tally.blocked_casts as f64
    }),
    ("damage", Counter, "The health that anything has lost", |it| it.tally.damage as f64),
    ("errors", Counter, "Errors of modules and scripts, and panics", |it| it.tally.errors as f64),
    ("rules_seconds", Counter, "The time that the rules have taken", |it| {
        it.tally.cost_ns as f64 / 1e9
    }),
];

const OF_THE_SERVER: [(&str, &str, Part<Point>); 6] = [
    ("rtt_seconds", "The median round trip of a sample of connections", |it| it.rtt_ms / 1e3),
    ("loss_ratio", "The mean share of datagrams that those lose", |it| it.loss),
    ("resident_memory_bytes", "The memory of the process", |it| it.rss_bytes as f64),
    ("explained_memory_bytes", "What the highest load so far can account for", |it| {
        it.explained_bytes as f64
    }),
    ("free_memory_bytes", "The memory that it can still take", |it| it.free_memory_bytes as f64),
    ("free_disk_bytes", "The room that the data folder has", |it| it.free_disk_bytes as f64),
];

pub(crate) fn render(admin: Arc<Admin>) -> String {
    let (mut registry, mut body) = (Registry::with_prefix("throng"), String::new());
    registry.register_collector(Box::new(Server(admin)));
    text::encode(&mut body, &registry).expect("a string takes any text");
    body
}

struct Server(Arc<Admin>);

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Server")
    }
}

impl Collector for Server {
    fn encode(&self, encoder: DescriptorEncoder<'_>) -> fmt::Result {
        let (admin, mut page) = (&*self.0, Page(encoder));
        page.shards(admin)?;
        page.findings(&admin.telemetry.lock())?;
        page.realm(admin)?;
        page.gateway()?;
        page.modules(admin)
    }
}

struct Page<'a>(DescriptorEncoder<'a>);

type Series<const N: usize> = ([(&'static str, String); N], f64);

impl Page<'_> {
    fn gateway(&mut self) -> fmt::Result {
        let open = [([], gateway::CONNECTIONS.load(Relaxed) as f64)];
        self.family("gateway_connections", Gauge, "Open WebSockets", open.into_iter())?;
        let ends = gateway::ends().map(|(name, count)| ([("reason", name.into())], count as f64));
        self.family("gateway_ends", Counter, "WebSockets that have ended", ends)
    }

    fn shards(&mut self, admin: &Admin) -> fmt::Result {
        let shards = || {
            admin.monitors.iter().enumerate().map(|(shard, it)| (("shard", shard.to_string()), it))
        };
        for &counter in throng_shards::Counter::ALL {
            let (name, scale) = match counter.name().strip_suffix("_us") {
                Some(stem) => (format!("shard_{stem}_seconds"), 1e-6),
                None => (format!("shard_{}", counter.name()), 1.0),
            };
            let series = shards().map(|(shard, it)| ([shard], it.get(counter) as f64 * scale));
            self.family(
                &name,
                if counter.is_level() { Gauge } else { Counter },
                counter.help().trim_end_matches('.'),
                series,
            )?;
        }
        let drops = shards().flat_map(|(shard, it)| {
            DropReason::ALL.iter().map(move |&why| {
                ([shard.clone(), ("reason", why.name().into())], it.dropped(why) as f64)
            })
        });
        self.family("shard_dropped_datagrams", Counter, "Datagrams that were dropped", drops)?;
        let systems = shards().flat_map(|(shard, it)| {
            Phase::ALL.map(|(phase, name)| {
                ([shard.clone(), ("system", name.into())], it.phase_ns(phase) as f64 / 1e9)
            })
        });
        self.family("shard_system_seconds", Counter, "The time in each part of the tick", systems)?;

        let budget_us = 1_000_000 / u64::from(admin.game.tuning().tick_hz);
        self.single(
            "tick_budget_seconds",
            Gauge,
            "The time that a tick has",
            budget_us as f64 / 1e6,
        )?;
        let within = (budget_us / Monitor::TICK_BUCKET_US) as usize;
        let spikes =
            shards().map(|(shard, it)| ([shard], it.tick_times().skip(within).sum::<u64>() as f64));
        self.family(
            "shard_tick_spikes",
            Counter,
            "Ticks that took longer than their budget",
            spikes,
        )?;
        let mut family = self.0.encode_descriptor(
            "shard_tick_duration_seconds",
            "Ticks, sending included",
            None,
            Histogram,
        )?;
        for (shard, monitor) in shards() {
            let mut buckets = Vec::from_iter(TICK_BUCKETS_US.map(|us| (us as f64 / 1e6, 0)));
            buckets.push((f64::MAX, 0));
            let (mut sum_us, mut count) = (0, 0);
            for (ticks, us) in monitor.tick_times().zip(1..).filter(|it| it.0 > 0) {
                let us = us * Monitor::TICK_BUCKET_US;
                buckets[TICK_BUCKETS_US.partition_point(|&end| end < us)].1 += ticks;
                (sum_us, count) =
                    (sum_us + ticks * (us - Monitor::TICK_BUCKET_US / 2), count + ticks);
            }
            family.encode_family(&[shard])?.encode_histogram::<NoLabelSet>(
                sum_us as f64 / 1e6,
                count,
                &buckets,
                None,
            )?;
        }
        Ok(())
    }

    fn findings(&mut self, Findings { history, diagnosis, .. }: &Findings) -> fmt::Result {
        let Some(sample) = history.latest().filter(|_| !diagnosis.checks.is_empty()) else {
            return Ok(());
        };
        for (name, help, figure) in OF_THE_SERVER {
            self.single(name, Gauge, help, figure(&sample.point))?;
        }
        for (name, kind, help, figure) in OF_ZONES {
            let zones = history.totals.iter();
            let series = zones.map(|((map, zone), it)| {
                ([("map", escaped(map)), ("zone", escaped(zone))], figure(it))
            });
            self.family(&format!("zone_{name}"), kind, help, series)?;
        }
        let shards = || sample.shards.iter().map(|it| (("shard", it.shard.to_string()), it));
        let depths = shards()
            .map(|(shard, it)| ([shard], it.ring_depths.iter().copied().max().unwrap_or(0) as f64));
        self.family(
            "shard_ring_depth",
            Gauge,
            "The batches in its fullest ring to another shard",
            depths,
        )?;
        let unread = shards()
            .map(|(shard, it)| ([shard], it.rings_unread_s.iter().copied().fold(0.0, f64::max)));
        self.family(
            "shard_ring_unread_seconds",
            Gauge,
            "The longest that a ring of its has not been read",
            unread,
        )?;
        let fill = shards().flat_map(|(shard, it)| {
            it.fill
                .iter()
                .map(move |(name, fill)| ([shard.clone(), ("queue", name.clone())], *fill))
        });
        self.family("shard_queue_fill_ratio", Gauge, "How full each queue and pool is", fill)?;
        let alerts = diagnosis
            .checks
            .iter()
            .map(|it| ([("name", it.name.clone())], (it.level > Level::Healthy).into()));
        self.family("alert", Gauge, "1 while `throng status` names it", alerts)?;
        self.single(
            "health",
            Gauge,
            "0 for healthy, 1 for degraded and 2 for critical",
            (diagnosis.health as u8).into(),
        )
    }

    fn realm(&mut self, admin: &Admin) -> fmt::Result {
        let health = admin.realm.health();
        for (name, count) in serde_json::json!(health.stats).as_object().into_iter().flatten() {
            let (kind, count) =
                (if name == "waiting" { Gauge } else { Counter }, count.as_f64().unwrap_or(0.0));
            self.single(
                &format!("realm_{name}"),
                kind,
                "As in the realm's part of /api/v1/stats",
                count,
            )?;
        }
        self.single(
            "realm_stalled",
            Gauge,
            "1 while the database takes no commit",
            health.trouble.is_some().into(),
        )?;
        let help = "From the first read of a round of the ledger until its commit";
        admin.realm.latency.rounds.encode(self.0.encode_descriptor(
            "ledger_round_duration_seconds",
            help,
            None,
            Histogram,
        )?)?;
        let cpu_s = crate::admin::stats::cpu_us(ClockId::ProcessCPUTime) as f64 / 1e6;
        self.single("cpu_seconds", Counter, "The CPU time of the process", cpu_s)?;
        self.single(
            "suppressed_log_lines",
            Counter,
            "Lines that the log has left out",
            SUPPRESSED.load(Relaxed) as f64,
        )
    }

    fn modules(&mut self, admin: &Admin) -> fmt::Result {
        let modules =
            Vec::from_iter(admin.game.modules().iter().map(|it| (it.manifest, it.report())));
        for (name, kind, help, figure) in OF_MODULES {
            let series = modules
                .iter()
                .map(|(it, report)| ([("module", it.name.into())], figure(it, report)));
            self.family(&format!("module_{name}"), kind, help, series)?;
        }
        for (manifest, report) in &modules {
            for &(metric, value) in &report.metrics {
                let kind = if metric.is_gauge { Gauge } else { Counter };
                self.single(
                    &format!("{}_{}", manifest.name, metric.name),
                    kind,
                    metric.help,
                    value as f64,
                )?;
            }
        }
        Ok(())
    }

    fn family<const N: usize>(
        &mut self,
        name: &str,
        kind: MetricType,
        help: &str,
        mut series: impl Iterator<Item = Series<N>>,
    ) -> fmt::Result {
        let mut family = self.0.encode_descriptor(name, help, None, kind)?;
        series.try_for_each(|(labels, value)| {
            sample(kind, value).encode(family.encode_family(&labels)?)
        })
    }

    fn single(&mut self, name: &str, kind: MetricType, help: &str, value: f64) -> fmt::Result {
        sample(kind, value).encode(self.0.encode_descriptor(name, help, None, kind)?)
    }
}

/// The library writes a label as it is, and a map may be named after any file.
fn escaped(label: &str) -> String {
    label.replace(|it: char| it.is_control() || it == '"' || it == '\\', "_")
}

fn sample(kind: MetricType, value: f64) -> Box<dyn EncodeMetric> {
    if let Gauge = kind {
        Box::new(ConstGauge::new(value))
    } else {
        Box::new(ConstCounter::new(value))
    }
}
