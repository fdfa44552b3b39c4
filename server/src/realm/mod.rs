//! Runs the realm on a thread of its own, between the store, the shards and the HTTP routes.

mod driver;

use std::fmt;

use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use throng_realm::store::MemoryStore;
use throng_realm::{Answer, Realm, Refusal, Refused, Request, Rules, Stats};
use throng_shards::{RealmLink, Shard};
use tokio::sync::{mpsc, oneshot, watch};

use self::driver::Driver;
use crate::config::Config;
use crate::node::entropy;

/// How long a route waits for the database.
const PATIENCE: Duration = Duration::from_secs(10);

/// The requests that the realm's thread has not looked at yet. Further ones are refused as busy.
const UNSEEN_REQUESTS: usize = 4096;

type Call = (Request, oneshot::Sender<Result<Answer, Refused>>);

/// Why a request got no [`Answer`].
#[derive(Debug)]
pub(crate) enum Unanswered {
    Refused(Refused),
    /// It may still be committed.
    Pending,
}

impl fmt::Display for Unanswered {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refused) => refused.fmt(formatter),
            Self::Pending => formatter
                .write_str("the database has not answered in time; this may still be done, so look or ask again"),
        }
    }
}

/// How the realm is doing.
#[derive(Clone, Default)]
pub(crate) struct Health {
    pub stats: Stats,
    /// Why nothing has been committed lately, if that is so.
    pub trouble: Option<String>,
}

/// The way to the realm, for any thread.
#[derive(Clone)]
pub(crate) struct RealmHandle {
    calls: mpsc::Sender<Call>,
    health: watch::Receiver<Health>,
}

impl RealmHandle {
    /// # Panics
    /// If `T` is not what the request is answered with.
    pub async fn ask<T: TryFrom<Answer, Error = Answer>>(
        &self,
        request: Request,
    ) -> Result<T, Unanswered> {
        let (reply, replied) = oneshot::channel();
        self.calls.try_send((request, reply)).or(Err(Unanswered::Refused(Refusal::BUSY.into())))?;
        match tokio::time::timeout(PATIENCE, replied).await {
            Ok(Ok(Ok(answer))) => {
                Ok(answer.try_into().expect("each request has one kind of answer"))
            }
            Ok(Ok(Err(refused))) => Err(Unanswered::Refused(refused)),
            _ => Err(Unanswered::Pending),
        }
    }

    pub fn health(&self) -> Health {
        self.health.borrow().clone()
    }
}

pub(crate) struct RealmService {
    handle: RealmHandle,
    /// The realm finishes its work and ends once this is dropped.
    leash: oneshot::Sender<()>,
    thread: JoinHandle<Result<()>>,
}

impl RealmService {
    pub fn start(_config: &Config, rules: Rules, shards: &[Shard]) -> Result<Self> {
        let store = MemoryStore::default();
        let (link, monitors) =
            (RealmLink::new(shards), shards.iter().map(Shard::monitor).collect());
        let realm = Realm::new(rules, u64::from_le_bytes(entropy()?));
        let ((calls, called), (leash, collar)) =
            (mpsc::channel(UNSEEN_REQUESTS), oneshot::channel());
        let (report, health) = watch::channel(Health::default());
        let driver = Driver::new(realm, link, monitors, called, report);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let run = move || runtime.block_on(driver.run(store, collar));
        let thread = thread::Builder::new().name("realm".into()).spawn(run)?;
        Ok(Self { handle: RealmHandle { calls, health }, leash, thread })
    }

    pub fn handle(&self) -> RealmHandle {
        self.handle.clone()
    }

    /// Before [`stop`](Self::stop), that means it has failed.
    pub fn has_ended(&self) -> bool {
        self.thread.is_finished()
    }

    /// Commits what the shards have left, which must have stopped.
    pub async fn stop(self) -> Result<()> {
        drop(self.leash);
        tokio::task::spawn_blocking(|| self.thread.join())
            .await?
            .ok()
            .context("the realm panicked")?
    }
}
