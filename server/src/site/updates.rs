//! The players' pack, in the ranges that launchers ask for.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use axum::http::header::{
    ACCEPT_RANGES, CACHE_CONTROL, CONTENT_LENGTH, CONTENT_RANGE, CONTENT_TYPE, ETAG, IF_NONE_MATCH,
    IF_RANGE, RANGE,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{AppendHeaders, IntoResponse, Response};
use throng_pack::{Audience, Head};

use super::answer::{ALWAYS_ASK, failure, stream};
use crate::http::Failure;

pub(super) const PATH: &str = "updates/client.pack";

/// The file is opened for each request, so that a new one can be renamed into its place.
pub(crate) struct Updates {
    path: PathBuf,
    /// The inode and the time of the last file that was found to be the players', and its tag.
    approved: Mutex<([i64; 3], String)>,
}

impl Updates {
    pub fn new(path: PathBuf) -> io::Result<Self> {
        let updates = Self { path, approved: Mutex::default() };
        updates.open().map(|_| updates)
    }

    fn open(&self) -> io::Result<(File, u64, String)> {
        let file = File::open(&self.path)?;
        let metadata = file.metadata()?;
        let identity = [metadata.ino().cast_signed(), metadata.ctime(), metadata.ctime_nsec()];
        let mut approved = self.approved.lock().unwrap_or_else(PoisonError::into_inner);
        if approved.0 != identity {
            let head = Head::read_from(&file, None).map_err(io::Error::other)?;
            if head.manifest().label.audience != Audience::Client {
                return Err(io::Error::other(
                    "this is a server's pack, which players must not get; build one with --client",
                ));
            }
            *approved = (identity, format!("\"{}-{:.16}\"", head.id(), head.key().to_string()));
        }
        Ok((file, metadata.len(), approved.1.clone()))
    }

    pub(super) async fn answer(self: Arc<Self>, request: &HeaderMap) -> Result<Response, Failure> {
        let opened = tokio::task::spawn_blocking(move || self.open()).await;
        let (mut file, len, tag) = opened.map_err(Failure::internal)?.map_err(failure)?;
        let header = |name| request.get(name).and_then(|it| it.to_str().ok());
        let caching = [(ETAG, tag.as_str()), (CACHE_CONTROL, ALWAYS_ASK), (ACCEPT_RANGES, "bytes")];
        if header(IF_NONE_MATCH).is_some_and(|it| it.contains(&tag)) {
            return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
        }
        let wanted = header(RANGE).filter(|_| header(IF_RANGE).is_none_or(|it| it == tag));
        let part = wanted.and_then(|it| range(it, len));
        let Range { start, end } = part.clone().unwrap_or(0..len);
        if start >= end {
            return Ok((
                StatusCode::RANGE_NOT_SATISFIABLE,
                [(CONTENT_RANGE, format!("bytes */{len}"))],
            )
                .into_response());
        }
        file.seek(SeekFrom::Start(start))?;
        let status = if part.is_some() { StatusCode::PARTIAL_CONTENT } else { StatusCode::OK };
        let extent = AppendHeaders(
            part.map(|_| (CONTENT_RANGE, format!("bytes {start}-{}/{len}", end - 1))),
        );
        let content =
            ([(CONTENT_TYPE, "application/octet-stream")], [(CONTENT_LENGTH, end - start)]);
        Ok((status, caching, extent, content, stream(file.take(end - start))).into_response())
    }
}

/// RFC 9110 lets a server ignore what this does not understand, such as several ranges.
fn range(header: &str, len: u64) -> Option<Range<u64>> {
    Some(match header.strip_prefix("bytes=")?.split_once('-')? {
        ("", last) => len.saturating_sub(last.parse().ok()?)..len,
        (start, "") => start.parse().ok()?..len,
        (start, end) => start.parse().ok()?..end.parse::<u64>().ok()?.saturating_add(1).min(len),
    })
}
