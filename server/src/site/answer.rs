//! One file as an HTTP answer. Caches may keep it, and ask by its tag whether it has changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};

use axum::body::{Body, Bytes};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_LENGTH, CONTENT_TYPE, ETAG, IF_NONE_MATCH, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use throng_content::Asset;
use tokio::io::AsyncReadExt;
use tokio_util::io::ReaderStream;

use crate::login::failure::Failure;

/// A file is read in pieces of this size, as fast as its receiver takes them.
const PIECE_BYTES: usize = 64 << 10;

pub(super) struct Found {
    body: Body,
    len: u64,
    /// Changes with the contents.
    tag: u64,
}

impl Found {
    pub fn built_in(file: throng_web::File) -> Self {
        Self { body: file.bytes.into(), len: file.bytes.len() as u64, tag: file.hash }
    }

    /// Calls `open` on a thread that may wait for a disk.
    pub async fn open(
        path: &str,
        open: impl FnOnce(&str) -> io::Result<Asset> + Send + 'static,
    ) -> Result<Self, Failure> {
        let path = path.to_owned();
        let opened = tokio::task::spawn_blocking(move || open(&path).and_then(Self::of)).await;
        opened.map_err(Failure::internal)?.map_err(|error| match error.kind() {
            ErrorKind::NotFound => missing(),
            _ => error.into(),
        })
    }

    fn of(asset: Asset) -> io::Result<Self> {
        let mut hasher = DefaultHasher::new();
        let (len, body) = match asset {
            Asset::Bytes(bytes) => {
                bytes.hash(&mut hasher);
                (bytes.len() as u64, Bytes::from_owner(bytes).into())
            }
            Asset::File(file) => {
                let metadata = file.metadata()?;
                (metadata.len(), metadata.modified()?).hash(&mut hasher);
                let file = tokio::fs::File::from_std(file).take(metadata.len());
                (metadata.len(), Body::from_stream(ReaderStream::with_capacity(file, PIECE_BYTES)))
            }
        };
        Ok(Self { body, len, tag: hasher.finish() })
    }

    pub fn answer(self, path: &str, request: &HeaderMap) -> Response {
        let tag = format!("\"{:016x}\"", self.tag);
        let caching = [(ETAG, tag.as_str()), (CACHE_CONTROL, "public, no-cache")];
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

pub(super) fn missing() -> Failure {
    Failure::not_found("there is no such file; the game is at /")
}
