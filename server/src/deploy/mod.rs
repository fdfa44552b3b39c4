//! Takes a world and settings through validation and a canary, to promotion or rollback.
//!
//! Only a promotion and its rollback change what a start goes by, each in one write. So wherever a
//! deploy is cut off, one whole version holds.

pub(crate) mod command;
pub(crate) mod files;
pub(crate) mod releases;
mod rolling;
mod verdict;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use throng_codec::Key;
use throng_core::{Ground, Instance, Rulebook, Trial};
use tracing::{error, info};
use utoipa::ToSchema;

use self::files::copy_world;
use self::releases::{Record, Release, Stage, folder_of};
use self::verdict::Side;
use crate::admin::Admin;
use crate::diagnosis::Level;
use crate::http::Failure;
use crate::live::State;
use crate::live::settings::{Overrides, amend};
use crate::node::unix_s;
use crate::telemetry::sample::Sample;
use crate::telemetry::timeline::Kind;

const BY_OPERATOR: &str = "an operator has rolled it back";

const MAX_SECONDS: u32 = 86_400;
const MAX_GROUNDS: usize = 64;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Patch {
    /// The absolute path of a world's folder on the server's machine.
    #[schema(value_type = Option<String>)]
    pub world: Option<PathBuf>,
    /// Live settings. They hold everywhere from the start of the canary.
    #[serde(default)]
    #[schema(value_type = Object)]
    pub settings: Overrides,
    /// Where the world is tried: zones, maps, and instances as `MAP:COPY`.
    #[serde(default)]
    pub canary: Vec<String>,
    /// For how long. With zero it is promoted untried.
    pub seconds: u32,
    /// A canary with fewer casts has shown nothing, and is rolled back.
    #[serde(default)]
    pub min_casts: u64,
}

/// Reads a world that the running server can change over to.
pub(crate) async fn load(admin: &Admin, folder: PathBuf) -> Result<Arc<Rulebook>, Failure> {
    let (old, tuning) = (admin.realm.book.load_full(), *admin.game.tuning());
    let config = admin.config.clone();
    let load = move || {
        let content = crate::modules::format().load(&folder).map_err(|problems| {
            Failure::new(StatusCode::UNPROCESSABLE_ENTITY, "bad_world", problems.to_string())
        })?;
        crate::packs::check_signer(&config, &content).map_err(Failure::conflict)?;
        if let Some(map) = content.changed_map(old.content()) {
            return Err(Failure::conflict(format!(
                "the map {map} is new, gone or has other terrain; restart for that"
            )));
        }
        Ok(Rulebook::new(content, &tuning).into())
    };
    tokio::task::spawn_blocking(load).await.map_err(Failure::internal)?
}

pub(crate) fn check_idle(state: &State) -> Result<(), Failure> {
    in_canary(state).map_or(Ok(()), |id| {
        Err(Failure::conflict(format!(
            "deploy {id} is in its canary; wait for it, or run `throng deploy rollback`"
        )))
    })
}

fn in_canary(state: &State) -> Option<u64> {
    state.stored.releases.in_canary()
}

/// Validates a patch and starts its canary, which goes on whatever becomes of the caller.
pub(crate) async fn begin(admin: &Arc<Admin>, patch: Patch) -> Result<Record, Failure> {
    check(admin, &patch)?;
    if patch.seconds > 0 && admin.monitors.is_empty() {
        return Err(Failure::conflict("a canary runs on a world node; name one with --node"));
    }
    let grounds = patch.canary.iter().map(|it| ground(admin, it)).collect::<Result<Vec<_>, _>>()?;
    let mut state = admin.live.lock().await;
    check_idle(&state)?;
    let id = state.stored.releases.next_id();
    let book = match &patch.world {
        Some(world) => Some(stage(admin, world, id).await?),
        None => None,
    };
    let record = Record {
        id,
        started_s: unix_s(),
        stage: Stage::Canary,
        reason: format!("it is tried for {} s", patch.seconds),
        version: book.as_ref().map(|it| format!("{:016x}", it.version())),
        settings: patch.settings.clone(),
        canary: patch.canary.clone(),
        evidence: None,
    };
    let mut stored = state.stored.clone();
    stored.releases.add(record.clone());
    admin.live.store(&mut state, stored).await?;
    (state.trial, state.trial_settings) =
        (book.map(|it| Trial::new(it, grounds.clone())), patch.settings.clone());
    if patch.seconds == 0 {
        return end(admin, &mut state, Ok("it was promoted without a canary".into())).await;
    }

    // A zone's past does not tell its instances apart.
    let was_there = |(map, zone)| {
        grounds.iter().any(|it| {
            matches!(it, Ground::Instance(it) if it.map == map)
                || it.covers(Instance::shared(map), zone)
        })
    };
    let mut sides = <[Side; 3]>::default();
    admin
        .telemetry
        .lock()
        .history
        .last_samples(usize::MAX)
        // An earlier canary that went badly must not lower the bar.
        .filter(|it| !has_canary(it))
        .for_each(|it| sides[2].add(it, |place| was_there(place.ids)));
    admin.live.apply(&mut state, None).await;
    admin.note(Kind::Deploy, format!("deploy {id} is in its canary {}", patch.canary.join(" ")));
    info!(deploy = id, version = record.version, canary = ?patch.canary, "a canary has begun");
    tokio::spawn(watch(Arc::clone(admin), id, patch, sides));
    Ok(record)
}

pub(crate) fn check(
    admin: &Admin,
    Patch { world, settings, canary, seconds, .. }: &Patch,
) -> Result<(), Failure> {
    admin.live.configured.checked(settings).map_err(Failure::bad_request)?;
    let real = |path: &Path| path.canonicalize().ok();
    let has_telemetry = admin.live.settings().overridden(settings).telemetry;
    let problem: String = match world {
        None if settings.is_empty() => {
            "there is nothing to deploy; name a world or a setting".into()
        }
        None if !canary.is_empty() => {
            "settings hold everywhere; name a canary only with a world".into()
        }
        Some(world) if !world.is_absolute() => "world is not an absolute path".into(),
        // A start goes back to that folder, which must therefore hold what has been proven.
        Some(world)
            if real(world).is_some()
                && real(world) == admin.config.world.as_deref().and_then(real) =>
        {
            "this is the folder that the server starts from; change a copy, and deploy that".into()
        }
        Some(world)
            if real(world)
                .zip(real(&admin.config.data))
                .is_some_and(|(world, data)| data.starts_with(world)) =>
        {
            "the data folder is inside this world; deploy a copy without it".into()
        }
        Some(_) if canary.is_empty() != (*seconds == 0) => {
            "name a canary and its seconds, or neither".into()
        }
        _ if *seconds > MAX_SECONDS || canary.len() > MAX_GROUNDS => {
            format!("a canary has up to {MAX_GROUNDS} places and {MAX_SECONDS} seconds")
        }
        _ if *seconds > 0 && !has_telemetry => {
            "a canary is judged by telemetry; switch that on".into()
        }
        _ => return Ok(()),
    };
    Err(Failure::bad_request(problem))
}

fn ground(admin: &Admin, name: &str) -> Result<Ground, Failure> {
    let (book, map) = (admin.realm.book.load(), |name| admin.game.map_named(name));
    let zones = book.rules().zones.entries();
    let found = match (name.split_once(':'), name.split_once('/')) {
        (Some((name, copy)), _) => {
            map(name).zip(copy.parse().ok()).map(|it| Ground::Instance(Instance::new(it.0, it.1)))
        }
        (_, Some((_, zone))) => {
            zones.iter().find(|it| it.id == zone).map(|it| Ground::Zone(Key(it.key)))
        }
        _ => map(name)
            .map(Ground::Map)
            .or(zones.iter().find(|it| it.id == name).map(|it| Ground::Zone(Key(it.key)))),
    };
    found.ok_or_else(|| {
        let names = admin
            .game
            .levels()
            .iter()
            .map(|it| it.name())
            .chain(zones.iter().map(|it| it.id.as_str()));
        let names = Vec::from_iter(names.take(40)).join(", ");
        Failure::bad_request(format!(
            "there is no zone, map or instance {name:?}; write MAP:COPY, or one of {names}"
        ))
    })
}

/// What is tried is the copy, so that it is what a later start finds.
async fn stage(admin: &Admin, world: &Path, id: u64) -> Result<Arc<Rulebook>, Failure> {
    load(admin, world.into()).await?;
    let (from, to) = (world.to_owned(), folder_of(&admin.config.data, id));
    let copied = tokio::task::spawn_blocking(move || copy_world(&from, &to).map(|()| to))
        .await
        .map_err(Failure::internal)?;
    load(
        admin,
        copied.map_err(|error| {
            Failure::conflict(format!("cannot copy the world into the data folder: {error}"))
        })?,
    )
    .await
}

fn has_canary(sample: &Sample) -> bool {
    sample.zones.iter().any(|(place, _)| place.is_canary)
}

async fn watch(admin: Arc<Admin>, id: u64, patch: Patch, mut sides: [Side; 3]) {
    let critical = |admin: &Admin| {
        Vec::from_iter(
            admin
                .telemetry
                .lock()
                .diagnosis
                .alerts()
                .filter(|it| it.level == Level::Critical)
                .cloned(),
        )
    };
    let (known, mut seen) = (critical(&admin), {
        let history = &admin.telemetry.lock().history;
        // The next sample may still hold the end of an earlier canary.
        history.count + usize::from(history.last_samples(1).any(has_canary))
    });
    let budget_ms = 1e3 / f64::from(admin.game.tuning().tick_hz);
    loop {
        tokio::time::sleep(Duration::from_millis(250)).await;
        {
            let history = &admin.telemetry.lock().history;
            let unseen = history.count.saturating_sub(seen);
            seen += unseen;
            for sample in history.last_samples(unseen) {
                sides[0].add(sample, |place| place.is_canary);
                sides[1].add(sample, |place| !place.is_canary);
            }
        }
        let (evidence, failure) = verdict::judge(&sides, budget_ms, patch.seconds as usize);
        let alert =
            critical(&admin).into_iter().find(|it| known.iter().all(|old| old.name != it.name));
        let (casts, is_over) = (evidence.canary.casts, evidence.seconds >= patch.seconds as usize);
        let verdict = match (failure, alert) {
            (Some(failure), _) => Some(Err(failure)),
            (_, Some(alert)) => {
                Some(Err(format!("{} has been raised: {}", alert.name, alert.evidence)))
            }
            _ if !admin.live.settings().telemetry => {
                Some(Err("telemetry has been switched off".into()))
            }
            _ if !is_over => None,
            _ if patch.world.is_some() && casts < patch.min_casts => Some(Err(format!(
                "the canary has seen {casts} casts, and needs {}; give it longer or busier places, or lower --min-casts",
                patch.min_casts
            ))),
            _ => Some(Ok(format!("it has passed a canary of {} s", patch.seconds))),
        };

        let mut state = admin.live.lock().await;
        if in_canary(&state) != Some(id) {
            return;
        }
        state.stored.releases.record(id).expect("it is the last").evidence = Some(evidence);
        if let Some(verdict) = verdict {
            return drop(end(&admin, &mut state, verdict).await);
        }
    }
}

/// Promotes the deploy that is in its canary, or rolls it back, for a reason.
async fn end(
    admin: &Admin,
    state: &mut State,
    verdict: Result<String, String>,
) -> Result<Record, Failure> {
    let id = in_canary(state).expect("the caller has checked");
    let (book, settings) =
        (state.trial.take().map(|it| it.rulebook), std::mem::take(&mut state.trial_settings));
    let mut stored = state.stored.clone();
    let verdict = match verdict {
        Ok(reason) => {
            let before = amend(&mut stored.settings, &settings);
            stored.releases.promote(id, book.is_some(), before);
            mark(&mut stored.releases, id, Stage::Promoted, &reason);
            let stored = admin.live.store(state, stored).await;
            stored.map(|()| reason).map_err(|it| it.message().to_owned())
        }
        failure => failure,
    };
    if let Err(reason) = &verdict {
        // A start comes to the same, so this need not reach the disk.
        mark(&mut state.stored.releases, id, Stage::RolledBack, reason);
        let stored = state.stored.clone();
        let _ = admin.live.store(state, stored).await;
    }
    admin.live.apply(state, book.filter(|_| verdict.is_ok())).await;
    Ok(conclude(admin, state, id).await)
}

/// Ends the canary, or else undoes the last promotion.
pub(crate) async fn roll_back(admin: &Admin) -> Result<Record, Failure> {
    let mut state = admin.live.lock().await;
    if in_canary(&state).is_some() {
        return end(admin, &mut state, Err(BY_OPERATOR.into())).await;
    }
    let mut stored = state.stored.clone();
    let Release { id, world, world_before, settings_before } = stored
        .releases
        .promoted
        .pop()
        .ok_or_else(|| Failure::conflict("no deploy is left to roll back"))?;
    let book = match world_before {
        _ if world == world_before => None,
        Some(earlier) => Some(load(admin, folder_of(&admin.config.data, earlier)).await?),
        None => Some(Arc::clone(&state.base)),
    };
    amend(&mut stored.settings, &settings_before);
    stored.releases.world = world_before;
    mark(&mut stored.releases, id, Stage::RolledBack, BY_OPERATOR);
    admin.live.store(&mut state, stored).await?;
    admin.live.apply(&mut state, book).await;
    Ok(conclude(admin, &mut state, id).await)
}

/// Ends the canary early.
pub(crate) async fn promote(admin: &Admin) -> Result<Record, Failure> {
    let mut state = admin.live.lock().await;
    in_canary(&state).ok_or_else(|| Failure::conflict("no deploy is in its canary"))?;
    end(admin, &mut state, Ok("an operator has promoted it".into())).await
}

fn mark(releases: &mut releases::Releases, id: u64, stage: Stage, reason: &str) {
    releases.changed_ms = crate::live::stamp_after(releases.changed_ms);
    releases.record(id).into_iter().for_each(|it| (it.stage, it.reason) = (stage, reason.into()));
}

async fn conclude(admin: &Admin, state: &mut State, id: u64) -> Record {
    let (releases, data) = (state.stored.releases.clone(), admin.config.data.clone());
    let _ = tokio::task::spawn_blocking(move || releases.tidy(&data)).await;
    let record = state.stored.releases.record(id).expect("records outlast releases").clone();
    let reason = &record.reason;
    if record.stage == Stage::Promoted {
        info!(deploy = id, reason, "a deploy is promoted");
        admin.note(Kind::Deploy, format!("deploy {id} is promoted: {reason}"));
    } else {
        if reason == BY_OPERATOR {
            info!(deploy = id, reason, "a deploy is rolled back");
        } else {
            error!(deploy = id, reason, "a deploy is rolled back");
        }
        admin.note(Kind::Deploy, format!("deploy {id} is rolled back: {reason}"));
    }
    record
}
