//! One file as an HTTP answer, with what a cache needs to know of it.

use std::io::{self, ErrorKind, Read};

use axum::body::Body;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_LENGTH, CONTENT_TYPE, ETAG, IF_NONE_MATCH, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use throng_content::Asset;
use tokio::task::spawn_blocking;

use crate::http::Failure;

/// A file is read in pieces of this size, as fast as its receiver takes them.
const PIECE_BYTES: u64 = 128 << 10;

/// A cache may keep it, and must ask by its tag whether it has changed.
pub(super) const ALWAYS_ASK: &str = "public, no-cache";

/// A CDN asks once a minute, and goes on serving while it does or while the server is away.
const SELDOM_ASK: &str = "public, max-age=60, stale-while-revalidate=600, stale-if-error=86400";

pub(super) struct Found {
    body: Body,
    len: u64,
    /// Changes with the contents.
    tag: u64,
    caching: &'static str,
}

impl Found {
    pub fn built_in(file: throng_web::File) -> Self {
        Self {
            body: file.bytes.into(),
            len: file.bytes.len() as u64,
            tag: file.hash,
            caching: ALWAYS_ASK,
        }
    }

    /// Calls `open` on a thread that may wait for a disk.
    pub async fn open(
        path: &str,
        open: impl FnOnce(&str) -> io::Result<Asset> + Send + 'static,
    ) -> Result<Self, Failure> {
        let path = path.to_owned();
        let opened = spawn_blocking(move || open(&path)).await.map_err(Failure::internal)?;
        let Asset { len, tag, is_loose, reader, .. } = opened.map_err(failure)?;
        Ok(Self {
            body: stream(reader),
            len,
            tag,
            caching: if is_loose { ALWAYS_ASK } else { SELDOM_ASK },
        })
    }

    pub fn answer(self, path: &str, request: &HeaderMap) -> Response {
        let tag = format!("\"{:016x}\"", self.tag);
        let caching = [(ETAG, tag.as_str()), (CACHE_CONTROL, self.caching)];
        if request
            .get(IF_NONE_MATCH)
            .and_then(|it| it.to_str().ok())
            .is_some_and(|it| it.contains(&tag))
        {
            return (StatusCode::NOT_MODIFIED, caching).into_response();
        }
        let kind = mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream");
        let content = [(CONTENT_TYPE, kind), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
        (caching, content, [(CONTENT_LENGTH, self.len)], self.body).into_response()
    }
}

/// No thread waits for the receiver.
pub(super) fn stream(reader: impl Read + Send + 'static) -> Body {
    Body::from_stream(futures_util::stream::try_unfold(reader, |mut reader| async {
        let read = move || {
            let mut piece = Vec::with_capacity(PIECE_BYTES as usize);
            let len = (&mut reader).take(PIECE_BYTES).read_to_end(&mut piece)?;
            io::Result::Ok((len > 0).then_some((piece, reader)))
        };
        spawn_blocking(read).await?
    }))
}

pub(super) fn failure(error: io::Error) -> Failure {
    if error.kind() == ErrorKind::NotFound { missing() } else { error.into() }
}

pub(super) fn missing() -> Failure {
    Failure::not_found("there is no such file; the game is at /")
}
