//! The audit log: who has asked for which change, and how that went.
//!
//! It is a file, so that it works while the database does not. A request is on the disk before it
//! is carried out, and a second line with its id has its status.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use axum::body::to_bytes;
use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::Response;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;
use utoipa::{IntoParams, ToSchema};

use super::Admin;
use super::access::{Operator, Role};
use crate::data_folder::{DataFolder, open_journal};
use crate::http::{Failure, Reply};
use crate::node::{entropy, unix_s};
use crate::report::harmless;

/// Bodies are recorded whole, so only administrators may send long ones.
const BODY_BYTES: usize = 8 << 10;
const ADMINISTRATORS_BODY_BYTES: usize = 1 << 20;

/// A longer file is set aside under the time, and never deleted.
const FILE_BYTES: u64 = 256 << 20;

/// The API reads so much of the file's end.
const READ_BYTES: u64 = 8 << 20;
const MAX_LIMIT: usize = 1000;

pub(super) struct Log {
    path: PathBuf,
    file: Mutex<Option<Arc<File>>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = AuditEntry)]
pub(super) struct Entry {
    id: String,
    at_s: u64,
    who: String,
    role: Role,
    method: String,
    route: String,
    body: String,
    /// There is none if the server ended meanwhile.
    status: Option<u16>,
}

impl Log {
    pub fn new(folder: &DataFolder) -> Self {
        Self { path: folder.file("audit.jsonl"), file: Mutex::default() }
    }

    fn append(&self, line: &Value) -> io::Result<Arc<File>> {
        let mut open = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        if open.take_if(|it| it.metadata().is_ok_and(|it| it.len() > FILE_BYTES)).is_some() {
            fs::rename(&self.path, self.path.with_extension(format!("{}.jsonl", unix_s())))?;
        }
        // After a failure it is opened again, which ends a line that was cut short.
        let file = open.take().map_or_else(|| open_journal(&self.path).map(Arc::new), Ok)?;
        (&*file).write_all((harmless(&line.to_string()) + "\n").as_bytes())?;
        Ok(Arc::clone(open.insert(file)))
    }

    /// Newest first.
    fn read(&self, Filter { who, limit }: Filter) -> io::Result<Vec<Entry>> {
        let mut file = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            file => file?,
        };
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(READ_BYTES)))?;
        let lines = BufReader::new(file).split(b'\n').collect::<io::Result<Vec<_>>>()?;
        let mut statuses = HashMap::new();
        let entries = lines.iter().rev().filter_map(|line| {
            let line: Value = serde_json::from_slice(line).ok()?;
            let id = line["id"].as_str()?.to_owned();
            if let Some(status) = line["status"].as_u64() {
                return statuses.insert(id, status as u16).and(None);
            }
            Some(Entry { status: statuses.remove(&id), ..serde_json::from_value(line).ok()? })
        });
        Ok(entries
            .filter(|it| who.as_ref().is_none_or(|who| *who == it.who))
            .take(limit.unwrap_or(50))
            .collect())
    }
}

/// A full disk must not keep operators from acting, so the line then goes to the log.
async fn write(admin: &Arc<Admin>, line: Value, must_last: bool) {
    let admin = Arc::clone(admin);
    let write = move || {
        let written = admin
            .access
            .audit
            .append(&line)
            .and_then(|it| if must_last { it.sync_data() } else { Ok(()) });
        if let Err(error) = written {
            tracing::error!(%line, "the audit log cannot be written: {error}");
        }
    };
    let _ = spawn_blocking(write).await;
}

/// For every request that may change anything or that exports an account, also one that is refused.
pub(super) async fn record(
    State(admin): State<Arc<Admin>>,
    Extension(Operator { name, role }): Extension<Operator>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    if request.method().is_safe() && !request.uri().path().ends_with("/export") {
        return Ok(next.run(request).await);
    }
    if role == Role::Administrator && request.uri().path() == super::editor::CHECK_PATH {
        return Ok(next.run(request).await);
    }
    let (head, body) = request.into_parts();
    let most = if role == Role::Administrator { ADMINISTRATORS_BODY_BYTES } else { BODY_BYTES };
    let body = to_bytes(body, most).await.map_err(|_| {
        let problem = format!("the body is cut short, or has more than {most} bytes");
        Failure::new(StatusCode::PAYLOAD_TOO_LARGE, "bad_request", problem)
    })?;
    // A viewer can change nothing, and must not crowd out the lines of those who can.
    let text = if role == Role::Viewer { "".into() } else { String::from_utf8_lossy(&body) };
    let id = hex::encode(entropy::<8>()?);
    let line = json!({
        "format": 1, "id": id, "at_s": unix_s(), "who": name, "role": role,
        "method": head.method.as_str(), "route": head.uri.to_string(), "body": text,
    });
    // A caller that hangs up must not leave a change half made, or unrecorded.
    let change = tokio::spawn(async move {
        write(&admin, line, true).await;
        let response = next.run(Request::from_parts(head, body.into())).await;
        write(
            &admin,
            json!({ "format": 1, "id": id, "status": response.status().as_u16() }),
            false,
        )
        .await;
        response
    });
    change.await.map_err(Failure::internal)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Filter {
    /// Only this operator's.
    who: Option<String>,
    /// Up to 1,000. The default is 50.
    limit: Option<usize>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Audit {
    /// Newest first.
    entries: Vec<Entry>,
}

/// Read the end of the audit log
#[utoipa::path(get, path = "/audit", params(Filter), responses((status = 200, body = Audit)))]
pub(super) async fn list(
    State(admin): State<Arc<Admin>>,
    Query(filter): Query<Filter>,
) -> Reply<Audit> {
    if filter.limit.is_some_and(|it| !(1..=MAX_LIMIT).contains(&it)) {
        return Err(Failure::bad_request(format!("limit is out of range; use 1 to {MAX_LIMIT}")));
    }
    let entries = spawn_blocking(move || admin.access.audit.read(filter))
        .await
        .map_err(Failure::internal)??;
    Ok(Json(Audit { entries }))
}
