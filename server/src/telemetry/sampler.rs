//! Makes a sample from what has changed since the last.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use throng_codec::quantise::metres;
use throng_core::{Rulebook, hosting};
use throng_netio::DropReason;
use throng_shards::{Counter, Monitor, Phase, Reading, Threat};

use super::machine;
use super::sample::*;
use crate::admin::Admin;
use crate::node::unix_s;
use crate::report::rounded;

/// The memory that one more of each may take without being suspect. It is several times the usual.
const PLAYER_BYTES: u64 = 256 << 10;
const ENTITY_BYTES: u64 = 8 << 10;
const INSTANCE_BYTES: u64 = 1 << 20;
const ROW_BYTES: u64 = 2 << 10;

/// Rows explain no more than the caches and the logs of the database's connections.
const CACHE_BYTES: u64 = 128 << 20;

/// A shard's counts as they were.
struct Totals {
    counters: Vec<u64>,
    dropped: u64,
    phases_ns: [u64; Phase::ALL.len()],
    tick_times: Vec<u64>,
}

impl Totals {
    fn of(monitor: &Monitor) -> Self {
        Self {
            counters: Counter::ALL.iter().map(|&it| monitor.get(it)).collect(),
            dropped: DropReason::ALL.iter().map(|&it| monitor.dropped(it)).sum(),
            phases_ns: Phase::ALL.map(|(phase, _)| monitor.phase_ns(phase)),
            tick_times: monitor.tick_times().collect(),
        }
    }
}

pub(super) struct Sampler {
    shards: Vec<Totals>,
    module_errors: Vec<u64>,
    transactions: u64,
    most_load_bytes: u64,
    at: Instant,
}

impl Sampler {
    pub fn new(admin: &Admin) -> Self {
        Self {
            shards: admin.monitors.iter().map(|it| Totals::of(it)).collect(),
            module_errors: admin.game.modules().iter().map(|it| it.report().errors).collect(),
            transactions: admin.realm.health().stats.transactions,
            most_load_bytes: 0,
            at: Instant::now(),
        }
    }

    /// A shard that is late is not waited for. Its reading joins the next sample.
    pub async fn take(&mut self, admin: &Admin) -> Sample {
        let budget = Duration::from_secs(1) / admin.game.tuning().tick_hz.into();
        admin.monitors.iter().for_each(|monitor| monitor.request_reading());
        tokio::time::sleep(3 * budget).await;

        let mut sample = Sample { budget_ms: budget.as_secs_f64() * 1e3, ..Sample::default() };
        let (book, mut links) = (admin.realm.book.load(), Vec::new());
        let elapsed_ms =
            std::mem::replace(&mut self.at, Instant::now()).elapsed().as_secs_f64() * 1e3;
        for (monitor, totals) in admin.monitors.iter().zip(&mut self.shards) {
            let before = std::mem::replace(totals, Totals::of(monitor));
            let mut shard = count(&mut sample, totals, &before, elapsed_ms);
            while let Some(reading) = monitor.take_reading() {
                links.extend_from_slice(&reading.links);
                read(&mut sample, &mut shard, reading, (admin, &book));
            }
            sample.shards.push(shard);
        }
        links.sort_by_key(|&(rtt_us, _)| rtt_us);
        let point = &mut sample.point;
        point.rtt_ms = links.get(links.len() / 2).map_or(0.0, |it| crate::report::ms(it.0.into()));
        point.loss = rounded(
            links.iter().map(|it| f64::from(it.1)).sum::<f64>() / links.len().max(1) as f64,
            4,
        ) + 0.0;
        self.add_the_rest(admin, &mut sample);
        sample
    }

    fn add_the_rest(
        &mut self,
        admin: &Admin,
        Sample { point, modules, database_trouble, .. }: &mut Sample,
    ) {
        for (installed, errors) in admin.game.modules().iter().zip(&mut self.module_errors) {
            let report = installed.report();
            let new = report.errors - std::mem::replace(errors, report.errors);
            modules.push((installed.manifest.name, new, report.state == hosting::State::Failed));
        }
        // Zones count those that are not logged too, and modules those in the realm.
        point.errors = point.errors.max(modules.iter().map(|it| it.1).sum());

        let health = admin.realm.health();
        let stats = health.stats;
        point.transactions =
            stats.transactions - std::mem::replace(&mut self.transactions, stats.transactions);
        point.ledger_ms = rounded(admin.realm.latency.take_longest().as_secs_f64() * 1e3, 1);
        *database_trouble = health.trouble;

        let load_bytes = (point.players + point.queued) * PLAYER_BYTES
            + point.entities * ENTITY_BYTES
            + point.instances * INSTANCE_BYTES;
        self.most_load_bytes = self.most_load_bytes.max(load_bytes);
        point.explained_bytes = self.most_load_bytes
            + ((stats.transactions + stats.saves) * ROW_BYTES).min(CACHE_BYTES);
        point.rss_bytes = machine::process_bytes("VmRSS:").unwrap_or(0);
        // Where the machine does not say, there is no end in sight.
        point.free_memory_bytes = machine::free_memory_bytes().unwrap_or(1 << 50);
        point.free_disk_bytes = machine::free_disk_bytes(&admin.config.data).unwrap_or(1 << 50);
        point.at_s = unix_s();
    }
}

fn count(sample: &mut Sample, now: &Totals, before: &Totals, elapsed_ms: f64) -> ShardSample {
    let level = |counter: Counter| now.counters[counter as usize];
    let grown = |counter: Counter| level(counter) - before.counters[counter as usize];
    let (point, mut ticks, mut total_ms, mut tick_max_ms) = (&mut sample.point, 0, 0.0, 0.0);
    let bucket_ms = Monitor::TICK_BUCKET_US as f64 / 1e3;
    for (bucket, (now, before)) in now.tick_times.iter().zip(&before.tick_times).enumerate() {
        let (new, time_ms) = (now - before, (bucket as f64 + 0.5) * bucket_ms);
        if new > 0 {
            (ticks, total_ms, tick_max_ms) =
                (ticks + new, total_ms + new as f64 * time_ms, rounded(time_ms, 2));
            point.spikes += if time_ms > sample.budget_ms { new } else { 0 };
        }
    }
    let per_tick = |time_ms: f64| rounded(time_ms / ticks.max(1) as f64, 3);
    point.tick_ms = point.tick_ms.max(per_tick(total_ms));
    point.busy = point.busy.max(rounded(total_ms / elapsed_ms, 4));
    point.tick_max_ms = point.tick_max_ms.max(tick_max_ms);
    point.dropped += now.dropped - before.dropped;
    macro_rules! add {
        ($figure:ident: $($field:ident $counter:ident),*) => { $(point.$field += $figure(Counter::$counter);)* };
    }
    add!(level: players Players, characters Characters, queued Queued, entities Entities, instances Instances);
    add!(grown: joins Joins, leaves Leaves, hits Hits, deaths Deaths, handoffs Handoffs, panics Faults);
    add!(grown: datagrams_in DatagramsIn, datagrams_out DatagramsOut);

    let spent_ms =
        now.phases_ns.iter().zip(before.phases_ns).map(|(now, before)| (now - before) as f64 / 1e6);
    ShardSample {
        shard: sample.shards.len(),
        players: level(Counter::Players),
        entities: level(Counter::Entities),
        ticks,
        tick_ms: per_tick(total_ms),
        tick_max_ms,
        systems_ms: Phase::ALL.iter().map(|it| it.1.into()).zip(spent_ms.map(per_tick)).collect(),
        shedding: level(Counter::Shedding),
        panics: grown(Counter::Faults),
        ..ShardSample::default()
    }
}

fn read(
    sample: &mut Sample,
    shard: &mut ShardSample,
    reading: Reading,
    (admin, book): (&Admin, &Rulebook),
) {
    let (name, is_first) =
        (|map| admin.game.level(map).name().to_owned(), shard.ring_depths.is_empty());
    for ((map, locale), (tally, players)) in reading.zones {
        let zone =
            book.rules().zones.entry(locale.zone.0).map(|it| it.id.clone()).unwrap_or_default();
        let place =
            Place { map: name(map), zone, is_canary: locale.is_on_trial, ids: (map, locale.zone) };
        let (sum, point) = (sample.zones.entry(place).or_default(), &mut sample.point);
        sum.players += if is_first { players } else { 0 };
        sum.tally += tally;
        point.casts += tally.casts;
        point.failed_casts += tally.failed_casts;
        point.blocked_casts += tally.blocked_casts;
        point.damage += tally.damage;
        point.errors += tally.errors;
    }
    if !is_first {
        return;
    }
    let tick_hz = f64::from(admin.game.tuning().tick_hz);
    (shard.ring_depths, shard.rings_unread_s) = reading
        .rings
        .iter()
        .map(|it| (it.depth, rounded(it.unread_ticks as f64 / tick_hz, 1)))
        .unzip();
    let fill = |it: &throng_shards::Gauge| {
        (it.name.replace(' ', "_"), rounded(it.used as f64 / it.limit.max(1) as f64, 4))
    };
    shard.fill = BTreeMap::from_iter(reading.gauges.iter().map(fill));
    sample.instances.extend(reading.venues.iter().map(|it| InstanceSample {
        map: name(it.instance.map),
        copy: it.instance.copy.to_string(),
        shard: shard.shard,
        players: it.players,
        entities: it.entities,
        region_m: it.region.map(|it| [it.min[0], it.min[1], it.max[0], it.max[1]].map(metres)),
    }));
    sample.threats.extend(reading.threats.chunk_by(|one, next| one.creature == next.creature).map(
        |entries| {
            let enemy = |it: &Threat| Enemy {
                entity: it.enemy.0,
                character: it.character,
                threat: it.threat.round(),
            };
            let mut enemies = Vec::from_iter(entries.iter().map(enemy));
            enemies.sort_by(|one, other| other.threat.total_cmp(&one.threat));
            let Threat { creature, kind, instance, .. } = entries[0];
            ThreatTable {
                creature: creature.0,
                kind: book.id_of(kind).into(),
                map: name(instance.map),
                enemies,
            }
        },
    ));
}
