//! A world node's thread between its shards and the bus.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use throng_core::hosting::State;
use throng_realm::cluster::{Condition, Entrance, Profile, Standing, Uplinks};
use throng_shards::{Counter, RealmLink};
use tracing::{error, info, warn};

use super::Cluster;
use super::limits::SHOWN_MAPS;
use super::member::Lease;
use crate::admin::Admin;
use crate::node::Node;

/// Shards wake nobody, so their queues are looked at this often.
const POLL: Duration = Duration::from_millis(3);
const REVIEW: Duration = Duration::from_millis(50);
/// How long a node that stops waits for its realms to commit its last saves.
const STOP_PATIENCE: Duration = Duration::from_secs(10);

const RUNNING: u8 = 0;
const STOPPING: u8 = 1;
const STOPPED: u8 = 2;

pub(crate) struct UplinkService {
    stage: Arc<AtomicU8>,
    thread: JoinHandle<Result<()>>,
}

struct Driver {
    admin: Arc<Admin>,
    cluster: Arc<Cluster>,
    uplinks: Uplinks,
    shards: RealmLink,
    epoch: Instant,
    standings: Vec<Standing>,
}

impl UplinkService {
    /// `epoch` is that of the shards' clock.
    pub fn start(
        admin: Arc<Admin>,
        cluster: Arc<Cluster>,
        node: &Node,
        (shards, epoch): (RealmLink, Instant),
    ) -> Result<Self> {
        let own = cluster.roster().own.clone();
        let (addresses, key) = (node.public_addrs.clone(), admin.keys.token_secret().bytes());
        let profile = Profile {
            name: own.name,
            realms: own.realms,
            maps: admin.config.node_maps.clone(),
            lease_us: u64::from(admin.config.lease_s) * 1_000_000,
            entrance: Entrance { run: node.run, shards: node.shards.get() as u8, addresses, key },
        };
        let uplinks = Uplinks::new(own.run, profile);
        let driver =
            Driver { admin, cluster, standings: uplinks.standings(0), uplinks, shards, epoch };
        let stage = Arc::new(AtomicU8::new(RUNNING));
        let watched = Arc::clone(&stage);
        let thread =
            thread::Builder::new().name("uplink".into()).spawn(move || driver.run(&watched))?;
        Ok(Self { stage, thread })
    }

    /// Before [`stop`](Self::stop), that means it has failed.
    pub fn has_ended(&self) -> bool {
        self.thread.is_finished()
    }

    /// Tells the realms to send nobody here any more.
    pub async fn warn(&self) {
        self.stage.store(STOPPING, Release);
        tokio::time::sleep(3 * REVIEW).await;
    }

    /// Passes on what the shards have left, which must have stopped, and gives up the leases.
    pub async fn stop(self) -> Result<()> {
        self.stage.store(STOPPED, Release);
        tokio::task::spawn_blocking(|| self.thread.join())
            .await?
            .ok()
            .context("the uplink panicked")?
    }
}

impl Driver {
    fn run(mut self, stage: &AtomicU8) -> Result<()> {
        let (mut review_at, mut stopped_at) = (Instant::now(), None);
        loop {
            let (stage, now_us) = (stage.load(Acquire), self.epoch.elapsed().as_micros() as u64);
            if Instant::now() >= review_at {
                review_at = Instant::now() + REVIEW;
                self.review(now_us, stage != RUNNING);
            }
            self.shards.receive(|batch| self.uplinks.hear(now_us, batch));
            self.cluster.receive(|frame| self.uplinks.receive(now_us, frame));
            if stage == STOPPED {
                self.uplinks.leave();
                let realms = self.uplinks.awaited(now_us);
                if realms.is_empty() {
                    return Ok(());
                } else if stopped_at.get_or_insert_with(Instant::now).elapsed() > STOP_PATIENCE {
                    // A restart goes on all the same, as the node's other realms need it.
                    error!(
                        ?realms,
                        "these have not confirmed the last saves, so characters keep their earlier ones"
                    );
                    return Ok(());
                }
            }
            self.cluster.send(self.uplinks.poll(now_us, self.cluster.segment_bytes()));
            self.shards.send(self.uplinks.take_orders());
            thread::sleep(POLL);
        }
    }

    fn review(&mut self, now_us: u64, is_stopping: bool) {
        let admin = &self.admin;
        let players: u64 = admin.monitors.iter().map(|it| it.get(Counter::Players)).sum();
        let busy = admin.telemetry.lock().history.latest().map_or(0.0, |it| it.point.busy);
        let load = (1000.0
            * busy.max(players as f64 / f64::from(admin.live.settings().max_players)))
            as u32;
        let (is_draining, is_evacuating) =
            (admin.course.is_draining(), admin.course.is_evacuating());
        self.uplinks.report(Condition { load, is_draining, is_evacuating, is_stopping });
        self.uplinks.profile.entrance.key = admin.keys.token_secret().bytes();

        let before = std::mem::replace(&mut self.standings, self.uplinks.standings(now_us));
        for (old, new) in before.iter().zip(&self.standings).filter(|_| !is_stopping) {
            log(old, new);
        }
        // They have missed their realm's news, and ask for all of it when they start.
        if !is_stopping && before[0].gaps != self.standings[0].gaps {
            let running = admin.game.modules().iter().filter(|it| it.report().state == State::On);
            running.for_each(|module| {
                [false, true].into_iter().for_each(|is_on| module.switch(is_on))
            });
        }
        let mut roster = self.cluster.roster();
        for &Standing { realm, .. } in &self.standings {
            roster.active(realm).into_iter().for_each(|it| self.uplinks.follow(realm, it.run));
        }
        let lease = |it: &Standing| Lease {
            realm: it.realm,
            epoch: it.epoch,
            remaining_ms: it.remaining_us.div_ceil(1000),
            characters: it.characters as u64,
            maps: it.maps.iter().take(SHOWN_MAPS).cloned().collect(),
        };
        roster.own.leases = self.standings.iter().map(lease).collect();
    }
}

fn log(
    old: &Standing,
    &Standing { realm, epoch, remaining_us, ref maps, expulsions, .. }: &Standing,
) {
    match (old.remaining_us, remaining_us) {
        (0, 1..) => info!(realm, epoch, "the node has a lease"),
        (1.., 0) => error!(
            realm,
            characters = old.characters,
            "the lease has run out, so its characters leave"
        ),
        _ => {}
    }
    if old.expulsions != expulsions {
        warn!(
            realm,
            epoch = old.epoch,
            "the realm has given the node's maps to others, and refuses its late saves"
        );
    } else if old.maps != *maps {
        info!(realm, ?maps, "the node has other maps");
    }
}
