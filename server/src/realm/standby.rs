//! A realm node waits until it can have the database. PostgreSQL's lock decides who gets it.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use throng_realm::Refusal;
use throng_realm::cluster::limits::TAKEOVER_US;
use throng_realm::store::sql::{
    Database, DatabaseError, IfMissing, Problem, Schema, SqlStore, Standby,
};
use tokio::sync::{mpsc, watch};
use tracing::{info, warn};

use super::{Call, Health};
use crate::cluster::Cluster;

const LOOK: Duration = Duration::from_millis(100);
/// A realm that has only lost its connection has this long to take its lock again.
const GRACE: Duration = Duration::from_millis(800);

/// Returns the store, and a term that is higher than any before. `tell` hears at once whether the
/// database can be used at all.
pub(super) async fn wait(
    cluster: &Cluster,
    (database, if_missing): (&Database, IfMissing),
    (tell, health): (Sender<Result<(), DatabaseError>>, &watch::Sender<Health>),
) -> Result<(SqlStore, u64)> {
    let mut standby = Standby::new(database).context("the settings have been checked")?;
    let usable = Schema::of(database).await.map(drop);
    let is_usable = usable.is_ok();
    tell.send(usable)?;
    anyhow::ensure!(is_usable, "that has been told");
    let number = cluster.roster().own.realms[0];
    if let Some(halt) = standby.misfit(number).await? {
        return Err(halt.into());
    }

    // The pulse, and since when it has been seen to stand still.
    let (mut seen, mut has_met_writer) = (None::<(u64, Instant)>, false);
    loop {
        let looked = standby.look().await;
        let mut trouble = looked.as_ref().err().map(|it| format!("the database fails ({it})"));
        let is_connected = cluster.roster().is_connected();
        match looked.ok().filter(|_| is_connected) {
            Some((pulse, is_held)) => {
                if is_held && !std::mem::replace(&mut has_met_writer, true) {
                    info!("standing by");
                }
                let still = seen
                    .insert(seen.filter(|it| it.0 == pulse).unwrap_or((pulse, Instant::now())))
                    .1
                    .elapsed();
                let is_stale = is_held && still > Duration::from_micros(TAKEOVER_US);
                if is_stale && standby.depose().await.is_ok()
                    || !is_held && (!has_met_writer || still > GRACE)
                {
                    match SqlStore::open(standby.database(), if_missing).await {
                        Ok(store) => return Ok((store, pulse + 1)),
                        Err(DatabaseError {
                            problem: problem @ (Problem::InUse | Problem::Failed(_)),
                            ..
                        }) => {
                            warn!("cannot take the realm over: {problem}");
                            (seen, trouble) = (None, Some(problem.to_string()));
                        }
                        Err(error) => return Err(error.into()),
                    }
                }
            }
            None => seen = None,
        }
        health.send_modify(|it| it.trouble = trouble);
        tokio::time::sleep(LOOK).await;
    }
}

/// Or they would be carried out long after whoever asked has given up.
pub(super) async fn refuse(calls: &mut mpsc::Receiver<Call>) {
    while let Some((_, reply)) = calls.recv().await {
        let _ = reply.send(Err(Refusal::BUSY.into()));
    }
}
