//! Faults that operators inflict on a server which allows it. Each does real harm, and nothing but
//! the timeline and the log is told of it.

pub(crate) mod command;
mod harms;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tracing::warn;
use utoipa::ToSchema;

use self::harms::Harm;
pub(crate) use self::harms::{Panic, Stall, allow};
use crate::admin::Admin;
use crate::http::Failure;
use crate::node::unix_s;
use crate::telemetry::timeline::Kind as Moment;

const MAX_SECONDS: u32 = 3600;

/// Each has the name of the alert that it should raise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
#[schema(as = FaultKind)]
pub(crate) enum Kind {
    /// One tick in every second sleeps for 150 ms, or --amount
    LatencySpike,
    /// The process takes 512 MiB at once, or --amount
    MemoryPressure,
    /// The game panics every five seconds: in an instance with a player, or else in a region
    InstanceCrash,
    /// A module's handlers fail in every tick and in every cast
    FailingEvents,
    /// Another connection holds the database's write lock
    DatabaseStall,
    /// The process takes 4 MiB more every second, or --amount
    SlowLeak,
    /// Ticks waste 130% of their budget, or --amount, on one more shard every two seconds
    CascadingOverload,
    /// A shard and the others stop reading each other's rings
    ShardPartition,
    /// Every connection is dropped every three seconds
    ReconnectStorm,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Injection {
    pub kind: Kind,
    /// It ends by itself after this.
    pub seconds: u32,
    /// For a spike, a partition, and the start of an overload. The default is the last.
    pub shard: Option<usize>,
    /// In milliseconds, MiB or percent, as its kind says.
    pub amount: Option<u32>,
}

#[derive(Clone, Serialize, ToSchema)]
pub(crate) struct Fault {
    pub id: u64,
    pub kind: Kind,
    pub started_s: u64,
    pub ends_s: u64,
}

struct Running {
    fault: Fault,
    /// The fault ends once this is dropped.
    leash: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

#[derive(Default)]
pub(crate) struct Faults(Mutex<(u64, Vec<Running>)>);

pub(crate) fn require_allowed(admin: &Admin) -> Result<(), Failure> {
    let cure = "faults are off; start the server with --allow-faults";
    if admin.config.allow_faults {
        Ok(())
    } else {
        Err(Failure::new(StatusCode::FORBIDDEN, "faults_off", cure))
    }
}

impl Faults {
    pub async fn start(&self, admin: &Arc<Admin>, injection: Injection) -> Result<Fault, Failure> {
        require_allowed(admin)?;
        let Injection { kind, seconds, .. } = injection;
        let is_running = |all: &[Running]| all.iter().any(|it| it.fault.kind == kind);
        let twice = || Failure::conflict("a fault of that kind is running; end it first");
        if !(1..=MAX_SECONDS).contains(&seconds) {
            return Err(Failure::bad_request(format!(
                "seconds cannot be {seconds}; use 1 to {MAX_SECONDS}"
            )));
        } else if is_running(&self.lock().1) {
            return Err(twice());
        }
        let harm = Harm::prepare(admin, injection).await?;
        let ((count, running), (leash, collar)) = (&mut *self.lock(), oneshot::channel());
        if is_running(running) {
            return Err(twice());
        }
        *count += 1;
        let fault =
            Fault { id: *count, kind, started_s: unix_s(), ends_s: unix_s() + u64::from(seconds) };
        let task = tokio::spawn(inflict(Arc::clone(admin), harm, injection, collar));
        running.push(Running { fault: fault.clone(), leash, task });
        Ok(fault)
    }

    pub fn list(&self) -> Vec<Fault> {
        self.lock().1.iter().map(|it| it.fault.clone()).collect()
    }

    /// Returns those that it has ended, once they do no more harm.
    pub async fn end(&self, is_meant: impl Fn(&Fault) -> bool) -> Vec<Fault> {
        let (meant, mut ended) =
            (Vec::from_iter(self.lock().1.extract_if(.., |it| is_meant(&it.fault))), Vec::new());
        for Running { fault, leash, task } in meant {
            drop(leash);
            let _ = task.await;
            ended.push(fault);
        }
        ended
    }

    fn lock(&self) -> MutexGuard<'_, (u64, Vec<Running>)> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.1.retain(|it| !it.task.is_finished());
        all
    }
}

async fn inflict(
    admin: Arc<Admin>,
    mut harm: Harm,
    Injection { kind, seconds, .. }: Injection,
    mut collar: oneshot::Receiver<()>,
) {
    let name = serde_json::json!(kind).as_str().unwrap_or_default().to_owned();
    warn!(fault = name, seconds, "a fault is injected");
    admin.note(Moment::Fault, format!("{name} is injected for {seconds} s"));
    let mut clock = tokio::time::interval(Duration::from_secs(1));
    for second in 0..=seconds {
        tokio::select! {
            biased;
            _ = &mut collar => break,
            _ = clock.tick() => if second < seconds { harm.strike(&admin, second).await },
        }
    }
    harm.heal(&admin).await;
    warn!(fault = name, "a fault has ended");
    admin.note(Moment::Fault, format!("{name} is no longer injected"));
}
