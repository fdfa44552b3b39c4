//! The realm's loop. While the store works, the realm goes on taking what arrives.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use arc_swap::ArcSwap;
use throng_core::Rulebook;
use throng_realm::store::sql::SqlStore;
use throng_realm::store::{Job, StoreError};
use throng_realm::{Answer, Realm, Refused, Restrictions, StaffCommand};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::sleep;
use tracing::{error, info};

use super::{Call, Health, Latency, RealmHandle, Worlds};
use crate::node::unix_s;
use crate::telemetry::traces;

/// Shards wake nobody, so their queues are looked at this often, and less without characters.
const POLL: Duration = Duration::from_millis(4);
const IDLE_POLL: Duration = Duration::from_millis(50);

/// A round that has taken this long is reported.
const STALL: Duration = Duration::from_secs(2);

/// At shutdown the database gets this long for each commit that remains.
const STOP_PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Driver {
    realm: Realm,
    book: Arc<ArcSwap<Rulebook>>,
    restrictions: Arc<ArcSwap<Restrictions>>,
    latency: Arc<Latency>,
    commands: mpsc::Sender<StaffCommand>,
    worlds: Worlds,
    calls: mpsc::Receiver<Call>,
    replies: BTreeMap<u64, oneshot::Sender<Result<Answer, Refused>>>,
    tickets: u64,
    health: watch::Sender<Health>,
    epoch: Instant,
    /// Since when the store has been at one round, and its last error in that time.
    round: Option<(Instant, Option<String>)>,
}

impl Driver {
    pub fn new(
        realm: Realm,
        handle: &RealmHandle,
        worlds: Worlds,
        calls: mpsc::Receiver<Call>,
        (health, commands): (watch::Sender<Health>, mpsc::Sender<StaffCommand>),
    ) -> Self {
        let RealmHandle { book, restrictions, latency, .. } = handle.clone();
        let (replies, tickets, epoch, round) = (BTreeMap::new(), 0, Instant::now(), None);
        Self {
            realm,
            book,
            restrictions,
            latency,
            commands,
            worlds,
            calls,
            replies,
            tickets,
            health,
            epoch,
            round,
        }
    }

    /// Works until `leash` is dropped, and then until nothing waits.
    pub async fn run(mut self, store: &mut SqlStore, leash: oneshot::Receiver<()>) -> Result<()> {
        let (mut leash, mut stopping) = (pin!(leash), None);
        loop {
            self.exchange();
            if stopping.is_some() && self.realm.waiting() == 0 {
                return Ok(());
            }
            let may_work = stopping.is_some() || !self.worlds.is_congested();
            let job = if may_work { self.realm.next_job(self.now_us(), unix_s())? } else { None };
            let (has_job, is_commit) = (job.is_some(), matches!(job, Some(Job::Commit(_))));
            if has_job {
                self.round.get_or_insert((Instant::now(), None));
            }
            let (begun, traced) = (Instant::now(), job.as_ref().map(traces::transactions_in));
            let mut work = pin!(async { Some(store.carry_out(job?).await) });
            loop {
                let nap = sleep(self.poll_interval());
                tokio::select! {
                    biased;
                    Some(result) = &mut work, if has_job => {
                        if let (true, Ok(_), Some((since, _))) = (is_commit, &result, &self.round) {
                            let (commit, whole) = (begun.elapsed(), since.elapsed());
                            self.latency.record(whole);
                            traces::trace_round(traced.unwrap_or_default(), [whole, commit]);
                        }
                        self.note(is_commit, result.as_ref().err());
                        self.realm.finish(self.now_us(), result);
                        break;
                    }
                    _ = &mut leash, if stopping.is_none() => {
                        stopping = Some(Instant::now());
                        self.worlds.stop();
                    }
                    Some(call) = self.calls.recv(), if !has_job => self.take(call),
                    () = nap => {}
                }
                self.check_patience(stopping)?;
                if !has_job {
                    break;
                }
                self.exchange();
            }
        }
    }

    /// Passes on all that waits, in both directions.
    fn exchange(&mut self) {
        self.realm.follow(self.book.load_full());
        self.realm.restrict(self.restrictions.load_full());
        self.realm.set_time(self.now_us(), unix_s());
        let now_us = self.now_us();
        self.worlds.receive(&mut self.realm, now_us);
        while let Ok(call) = self.calls.try_recv() {
            self.take(call);
        }

        self.realm.take_commands().into_iter().for_each(|it| _ = self.commands.try_send(it));
        self.worlds.send(&mut self.realm, now_us);
        for (ticket, answer) in self.realm.take_answers() {
            if let Some(reply) = self.replies.remove(&ticket) {
                // Whoever asked may have given up.
                let _ = reply.send(answer);
            }
        }
        self.report();
    }

    fn take(&mut self, (request, reply): Call) {
        self.tickets += 1;
        self.replies.insert(self.tickets, reply);
        self.realm.ask(self.tickets, request);
    }

    fn note(&mut self, is_commit: bool, error: Option<&StoreError>) {
        match (error, &mut self.round) {
            (Some(StoreError::Rejected(problem)), _) => {
                error!(
                    problem,
                    "the database has rejected a row; the request that has it is refused"
                );
                self.round = None;
            }
            (Some(error), Some((_, last))) => *last = Some(error.to_string()),
            (None, _) if is_commit => self.round = None,
            _ => {}
        }
    }

    fn report(&mut self) {
        let stalled = self.round.as_ref().filter(|(since, _)| since.elapsed() >= STALL);
        let trouble = stalled.map(|(_, error)| match error {
            Some(error) => format!("the database fails ({})", error.escape_debug()),
            None => "the database does not answer".into(),
        });
        let health = Health { stats: self.realm.stats(), trouble: trouble.clone() };
        match (self.health.send_replace(health).trouble, trouble) {
            (before, Some(trouble)) if before.as_ref() != Some(&trouble) => {
                error!("{trouble}; play goes on, and logins, transfers and saves wait")
            }
            (Some(_), None) => info!("the database works again"),
            _ => {}
        }
    }

    fn check_patience(&self, stopping: Option<Instant>) -> Result<()> {
        if let (Some(stopping), Some((since, _))) = (stopping, &self.round)
            && stopping.max(*since).elapsed() > STOP_PATIENCE
        {
            bail!(
                "the database took no commit for {} s, so {} saves and unconfirmed requests are dropped; characters keep their earlier saves",
                STOP_PATIENCE.as_secs(),
                self.realm.waiting()
            );
        }
        Ok(())
    }

    fn poll_interval(&self) -> Duration {
        if self.worlds.has_characters() { POLL } else { IDLE_POLL }
    }

    fn now_us(&self) -> u64 {
        self.epoch.elapsed().as_micros() as u64
    }
}
