//! Runs the realm on a thread of its own, between the store, the shards and the HTTP routes.

mod driver;
mod latency;
mod standby;
mod whereabouts;
mod worlds;

use std::fmt;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use arc_swap::ArcSwap;
use throng_core::{Game, Rulebook};
use throng_realm::store::sql::{Database, DatabaseError, IfMissing, Problem, SqlStore};
use throng_realm::{
    Answer, Realm, Refusal, Refused, Request, Restrictions, Rules, StaffCommand, Stats,
};
use throng_shards::Shard;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{mpsc, oneshot, watch};
use tracing::{info, warn};

use self::driver::Driver;
use self::latency::Latency;
pub(crate) use self::whereabouts::Whereabouts;
use self::worlds::Worlds;
use crate::cluster::Cluster;
use crate::config::Config;
use crate::node::entropy;

/// How long a route waits for the database.
const PATIENCE: Duration = Duration::from_secs(10);

/// The requests that the realm's thread has not looked at yet. Further ones are refused as busy.
const UNSEEN_REQUESTS: usize = 4096;

/// The commands from chat that wait to be carried out. Further ones get no answer.
const WAITING_COMMANDS: usize = 256;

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
    /// The content in force. The realm follows it.
    pub book: Arc<ArcSwap<Rulebook>>,
    /// Likewise.
    pub restrictions: Arc<ArcSwap<Restrictions>>,
    pub latency: Arc<Latency>,
    database: Database,
}

impl RealmHandle {
    /// For a node without a realm. It has the content, and refuses every request as busy.
    pub fn detached(config: &Config, game: &Game) -> Self {
        Self::new(game, Database::in_folder(&config.data)).0
    }

    fn new(game: &Game, database: Database) -> (Self, mpsc::Receiver<Call>, watch::Sender<Health>) {
        let ((calls, called), (report, health)) =
            (mpsc::channel(UNSEEN_REQUESTS), watch::channel(Health::default()));
        let book = Arc::new(ArcSwap::new(Arc::clone(game.rulebook())));
        let (restrictions, latency) = Default::default();
        (Self { calls, health, book, restrictions, latency, database }, called, report)
    }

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

    /// For reading on a connection of one's own.
    pub fn database(&self) -> &Database {
        &self.database
    }
}

pub(crate) struct RealmService {
    handle: RealmHandle,
    /// The realm finishes its work and ends once this is dropped.
    leash: oneshot::Sender<()>,
    thread: JoinHandle<Result<()>>,
}

impl RealmService {
    /// Returns once the database has been claimed and migrated, or in a `cluster` once it stands by.
    /// The data folder must exist.
    pub fn start(
        config: &Config,
        rules: Rules,
        game: &Game,
        (shards, cluster): (&[Shard], Option<Arc<Cluster>>),
    ) -> Result<(Self, mpsc::Receiver<StaffCommand>)> {
        let whereabouts = Whereabouts::find(config)?;
        let database = whereabouts.database.clone();
        let if_missing =
            if whereabouts.is_remembered() { IfMissing::Refuse } else { IfMissing::Create };
        let mut realm = Realm::new(rules, u64::from_le_bytes(entropy()?));
        realm.serve(game.modules());
        let (handle, mut called, report) = RealmHandle::new(game, database.clone());
        let ((leash, mut collar), (commands, commanded)) =
            (oneshot::channel(), mpsc::channel(WAITING_COMMANDS));
        let (tell, told) = std::sync::mpsc::channel();
        let (own, mut worlds) = (handle.clone(), Worlds::of_shards(shards));
        let work = async move {
            let mut store = if let Some(cluster) = cluster {
                let standby = standby::wait(&cluster, (&database, if_missing), (tell, &report));
                let (store, term) = tokio::select! {
                    taken = standby => taken?,
                    _ = &mut collar => return Ok(()),
                    () = standby::refuse(&mut called) => return Ok(()),
                };
                worlds = Worlds::of_nodes(&mut realm, cluster, term);
                store
            } else {
                match SqlStore::open(&database, if_missing).await {
                    Ok(store) => tell.send(Ok(())).map(|()| store)?,
                    Err(error) => return Ok(tell.send(Err(error))?),
                }
            };
            Driver::new(realm, &own, worlds, called, (report, commands))
                .run(&mut store, collar)
                .await?;
            store.close().await;
            Ok(())
        };
        let runtime = runtime()?;
        let run = move || runtime.block_on(work);
        let thread = thread::Builder::new().name("realm".into()).spawn(run)?;
        told.recv().ok().context("the realm panicked")?.map_err(|error| explain(config, &error))?;

        whereabouts.remember()?;
        info!("the realm is in {}", whereabouts.database);
        if let Some(earlier) = whereabouts.remembered.filter(|it| *it != whereabouts.database) {
            warn!(
                "this data folder's realm was in {earlier} before; only `throng db copy` moves one"
            );
        }
        Ok((Self { handle, leash, thread }, commanded))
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

/// A runtime for work on the database.
pub(crate) fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    // A write past the limit on a file's size must fail as on a full disk, and not kill the
    // process. Tokio never removes a handler.
    let entered = runtime.enter();
    drop((signal(SignalKind::from_raw(libc::SIGXFSZ))?, entered));
    Ok(runtime)
}

fn explain(config: &Config, error: &DatabaseError) -> anyhow::Error {
    let Problem::Missing = error.problem else { return config.blame("database", error) };
    let problem = format!(
        "{}: this data folder's realm was here, and is gone; put it back, run `throng db restore FILE`, or start an empty one with `throng db migrate`",
        error.database
    );
    config.blame("database", problem)
}
