//! The world editor's routes.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use axum::Json;
use axum::extract::{Path, State};
use serde::Serialize;
use serde_json::Value;
use throng_content::limits::SECTOR_CELLS;
use throng_content::{Content, Map};
use tokio::task::spawn_blocking;
use utoipa::ToSchema;

use super::{Admin, content};
use crate::editor::{self, Draft, Edits, Entry, Placed};
use crate::http::{Failure, Reply};

/// It changes nothing, and is asked for after every edit.
pub(super) const CHECK_PATH: &str = "/editor/check";

/// The maps as they were when the files were last sound. Its lock lets one request at the files at a time.
#[derive(Default)]
pub(crate) struct Desk(Mutex<Option<Vec<Map>>>);

fn root(admin: &Admin) -> Result<PathBuf, Failure> {
    let cure = "the server has no world folder to edit; write one with `throng init DIR`, and start it with --world DIR";
    admin.config.world.clone().filter(|it| it.is_dir()).ok_or_else(|| Failure::not_found(cure))
}

async fn with_files<T: Send + 'static>(
    admin: &Arc<Admin>,
    work: impl FnOnce(&std::path::Path, &mut Vec<Map>) -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    let (root, admin) = (root(admin)?, Arc::clone(admin));
    let work = move || {
        let mut maps = admin.desk.0.lock().unwrap_or_else(PoisonError::into_inner);
        work(&root, maps.get_or_insert_with(|| admin.realm.book.load().content().maps.clone()))
    };
    spawn_blocking(work).await.map_err(Failure::internal)?
}

#[derive(Serialize, ToSchema)]
pub(super) struct World {
    revision: String,
    /// The TOML files.
    files: Vec<String>,
    assets: Vec<String>,
    entries: Vec<Entry>,
    problems: Vec<Placed>,
    /// Each one's id, columns and rows.
    #[schema(value_type = Vec<Object>)]
    maps: Vec<(String, u32, u32)>,
    /// The server runs on other terrain than the files have.
    needs_restart: bool,
}

/// Read the world's files, entry by entry
#[utoipa::path(get, path = "/editor/world", responses((status = 200, body = World)))]
pub(super) async fn world(State(admin): State<Arc<Admin>>) -> Reply<World> {
    let running = admin.realm.book.load_full();
    let read = with_files(&admin, move |root, maps| {
        let (revision, draft) = (editor::revision(root), Draft::open(root)?);
        let checked = draft.check().inspect(|it| maps.clone_from(&it.maps));
        Ok(World {
            revision,
            files: draft.files(),
            assets: draft.assets(),
            entries: draft.entries(),
            maps: maps.iter().map(|it| (it.name().into(), it.width(), it.height())).collect(),
            needs_restart: checked
                .as_ref()
                .is_ok_and(|it| it.changed_map(running.content()).is_some()),
            problems: checked.err().unwrap_or_default(),
        })
    });
    read.await.map(Json)
}

/// The JSON Schema of a world's file, with the modules' tables
#[utoipa::path(get, path = "/editor/schema", responses((status = 200, body = Object)))]
pub(super) async fn schema() -> Json<Value> {
    Json(crate::modules::format().json_schema())
}

#[derive(Serialize, ToSchema)]
pub(super) struct Revision {
    revision: String,
}

/// A text that changes whenever the world's files do
#[utoipa::path(get, path = "/editor/revision", responses((status = 200, body = Revision)))]
pub(super) async fn revision(State(admin): State<Arc<Admin>>) -> Reply<Revision> {
    with_files(&admin, |root, _| Ok(Json(Revision { revision: editor::revision(root) }))).await
}

#[derive(Serialize, ToSchema)]
pub(super) struct Sector {
    /// The lowest floor and the highest, row by row, as runs: a length, and a height in 1/32 m or 32767.
    floors: [Vec<(u32, i16)>; 2],
}

/// The floors of 256 x 256 cells, as the files have them
#[utoipa::path(
    get,
    path = "/editor/maps/{name}/sectors/{x}/{y}",
    params(("name" = String, Path), ("x" = u32, Path), ("y" = u32, Path)),
    responses((status = 200, body = Sector))
)]
pub(super) async fn sector(
    State(admin): State<Arc<Admin>>,
    Path((name, x, y)): Path<(String, u32, u32)>,
) -> Reply<Sector> {
    let read = with_files(&admin, move |_, maps| {
        let map = maps.iter().find(|it| {
            it.name() == name
                && x < it.width().div_ceil(SECTOR_CELLS)
                && y < it.height().div_ceil(SECTOR_CELLS)
        });
        let values =
            map.ok_or_else(|| Failure::not_found("there is no such map or sector"))?.sector([x, y]);
        let cells = SECTOR_CELLS.pow(2) as usize;
        let top = |cell: usize| {
            values[cell..].iter().step_by(2 * cells).copied().rfind(|&it| it != Map::BLOCKED)
        };
        let tops = Vec::from_iter((0..cells).map(|cell| top(cell).unwrap_or(Map::BLOCKED)));
        let runs =
            |plane: &[i16]| plane.chunk_by(i16::eq).map(|run| (run.len() as u32, run[0])).collect();
        Ok(Sector { floors: [&values[..cells], &tops].map(runs) })
    });
    read.await.map(Json)
}

#[derive(Default, Serialize, ToSchema)]
#[schema(as = EditorVerdict)]
pub(super) struct Verdict {
    /// With any of these, nothing is written.
    problems: Vec<Placed>,
    /// The files that have been written.
    written: Vec<String>,
    /// Why the running server has not taken them on.
    not_reloaded: Option<String>,
}

fn try_out(
    root: &std::path::Path,
    edits: &Edits,
) -> Result<(Draft, Result<Content, Vec<Placed>>), Failure> {
    let mut draft = Draft::open(root)?;
    draft.apply(edits)?;
    let checked = draft.check();
    Ok((draft, checked))
}

/// List the mistakes that the world would have with some edits
#[utoipa::path(post, path = "/editor/check", request_body = Edits, responses((status = 200, body = Verdict)))]
pub(super) async fn check(
    State(admin): State<Arc<Admin>>,
    Json(edits): Json<Edits>,
) -> Reply<Verdict> {
    let problems = with_files(&admin, move |root, _| Ok(try_out(root, &edits)?.1.err())).await?;
    Ok(Json(Verdict { problems: problems.unwrap_or_default(), ..Verdict::default() }))
}

/// Write edits into the world's files, unless it would have a mistake then, and reload it
#[utoipa::path(post, path = "/editor/save", request_body = Edits, responses((status = 200, body = Verdict)))]
pub(super) async fn save(
    State(admin): State<Arc<Admin>>,
    Json(edits): Json<Edits>,
) -> Reply<Verdict> {
    let saved = with_files(&admin, move |root, maps| match try_out(root, &edits)? {
        (draft, Ok(content)) => draft.write().inspect(|_| *maps = content.maps).map(Ok),
        (_, Err(problems)) => Ok(Err(problems)),
    });
    Ok(Json(match saved.await? {
        Ok(written) => {
            let not_reloaded =
                content::reload(State(admin)).await.err().map(|it| it.message().into());
            Verdict { written, not_reloaded, ..Verdict::default() }
        }
        Err(problems) => Verdict { problems, ..Verdict::default() },
    }))
}
