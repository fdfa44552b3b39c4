//! `throng deploy`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::releases::{Record, Stage};
use super::{Patch, rolling};
use crate::admin::deploys::Deploys;
use crate::admin::health::Status;
use crate::admin_client::{AdminClient, Call, Target};
use crate::admin_command::settings_of;
use crate::cluster::member::Member;
use crate::cluster::{Role, View};

/// The time that a restart may take.
pub(super) const PATIENCE: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(subcommand)]
    action: Option<Action>,
    /// A changed copy of the world's folder, on the server's machine
    #[arg(value_name = "DIR")]
    world: Option<PathBuf>,
    /// Try the world in these zones, maps, or instances as MAP:COPY
    #[arg(long, value_name = "PLACE", value_delimiter = ',')]
    canary: Vec<String>,
    /// Promote it at once, untried
    #[arg(long, conflicts_with_all = ["canary", "seconds"])]
    no_canary: bool,
    /// How long the canary runs
    #[arg(long, value_name = "S", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// A canary with fewer casts is rolled back
    #[arg(long, value_name = "N", default_value_t = 20)]
    min_casts: u64,
    /// Change a live setting with it
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    target: Target,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the deploys
    List,
    /// End the canary, or else undo the last promoted deploy
    Rollback,
    /// Promote the deploy that is in its canary now
    Promote,
    /// Checkpoint the world, and go on in the binary that is now at the server's path. In a cluster, one node after another
    Restart {
        /// How long a world node waits for its dungeons and matches to end
        #[arg(long = "drain", value_name = "S", default_value_t = 300)]
        drain_s: u32,
    },
}

pub(crate) fn run(flags: &Flags) -> Result<()> {
    let mut admin = flags.target.connect()?;
    let cluster = admin.fetch::<Status>("status")?.cluster;
    if let Some(view) = cluster.as_ref().filter(|_| flags.target.node.is_none()) {
        admin.node = proving_ground(view, &flags.canary).map(|it| it.name.clone());
    }
    let report = match flags.action {
        Some(Action::List) => {
            let mut deploys: Value = admin.fetch("deploys")?;
            let records = deploys["deploys"]
                .as_array_mut()
                .into_iter()
                .flatten()
                .filter(|_| !flags.target.is_json());
            records.filter_map(Value::as_object_mut).for_each(|it| _ = it.shift_remove("evidence"));
            deploys
        }
        Some(Action::Rollback) => admin.send(&Call::post("deploys/rollback", Value::Null))?,
        Some(Action::Promote) => admin.send(&Call::post("deploys/promote", Value::Null))?,
        Some(Action::Restart { drain_s }) => match &cluster {
            Some(view) => rolling::restart(admin, view, flags.target.node.as_deref(), drain_s)?,
            None => restart(&admin)?,
        },
        None => {
            let record = deploy(&admin, &patch(flags)?)?;
            flags.target.format.print(&json!(record))?;
            ensure!(
                record.stage == Stage::Promoted,
                "deploy {} is rolled back: {}",
                record.id,
                record.reason
            );
            return Ok(());
        }
    };
    flags.target.format.print(&report)
}

/// The node that a cluster's deploys are made on: the one that has a canary, or else the busiest
/// world node, and of those one that has a map which the canary names.
fn proving_ground<'a>(view: &'a View, canary: &[String]) -> Option<&'a Member> {
    let worlds = view.nodes.iter().filter(|it| it.role == Role::World && it.silent_s.is_none());
    worlds.max_by_key(|node| {
        let is_named =
            |map: &String| canary.iter().any(|it| it.split(['/', ':']).next() == Some(map));
        let has_map = node.leases.iter().flat_map(|it| &it.maps).any(is_named);
        (node.edition.releases.is_none(), node.edition.releases, has_map, node.players)
    })
}

fn patch(Flags { world, canary, no_canary, seconds, min_casts, set, .. }: &Flags) -> Result<Patch> {
    if let Some(world) = world.as_ref().filter(|it| canary.is_empty() && !no_canary && !it.exists())
    {
        bail!("{} is no folder, and none of list, rollback, promote and restart", world.display());
    }
    ensure!(
        world.is_none() || *no_canary || !canary.is_empty(),
        "say where to try it with --canary ZONE, or promote it untried with --no-canary"
    );
    let (world, seconds) = (
        world.as_ref().map(std::path::absolute).transpose()?,
        if *no_canary { 0 } else { *seconds },
    );
    Ok(Patch {
        world,
        settings: settings_of(set)?,
        canary: canary.clone(),
        seconds,
        min_casts: *min_casts,
    })
}

/// Follows it to its end, with progress on standard error.
pub(crate) fn deploy(admin: &AdminClient, patch: &Patch) -> Result<Record> {
    let mut record: Record =
        serde_json::from_value(admin.send(&Call::post("deploys", json!(patch)))?)?;
    eprintln!("deploy {} is valid; {}", record.id, record.reason);
    let mut shown_s = 0;
    while record.stage == Stage::Canary {
        std::thread::sleep(Duration::from_millis(250));
        let Deploys { deploys, .. } =
            admin.fetch("deploys").context("see `throng deploy list` for how it has ended")?;
        record = deploys
            .into_iter()
            .find(|it| it.id == record.id)
            .context("the server has lost the deploy")?;
        if let Some(it) = record.evidence.as_ref().filter(|it| it.seconds >= shown_s + 5) {
            let [canary, rest] = [&it.canary, &it.rest].map(|it| {
                let success =
                    it.cast_success.map_or("-".into(), |it| format!("{:.0}%", 100.0 * it));
                format!(
                    "{:3.0} players, {success:>4} of {:4} casts, {} errors, {:.2} ms",
                    it.players, it.casts, it.errors, it.tick_ms
                )
            });
            shown_s = it.seconds;
            eprintln!("{shown_s:4} s  canary {canary}  |  rest {rest}");
        }
    }
    Ok(record)
}

fn restart(admin: &AdminClient) -> Result<Value> {
    let run = |admin: &AdminClient| {
        admin.fetch::<Value>("status").ok().map(|it| (it["run"].clone(), it["version"].clone()))
    };
    let before = run(admin);
    admin.send(&Call::post("restart", Value::Null))?;
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(50));
        if let Some((_, version)) =
            run(admin).filter(|now| before.as_ref().is_none_or(|it| it.0 != now.0))
        {
            return Ok(
                json!({ "version": version, "seconds": crate::report::rounded(start.elapsed().as_secs_f64(), 1) }),
            );
        }
    }
    bail!("the server is not back after {} s; see its log", PATIENCE.as_secs())
}
