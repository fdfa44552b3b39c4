//! The files on the player address: the browser client, the world's assets, and the players' pack.

mod answer;
mod updates;

use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, VARY};
use axum::http::{HeaderMap, Uri};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::get;
use percent_encoding::percent_decode_str;
use throng_content::Asset;

use self::answer::Found;
pub(crate) use self::updates::Updates;
use crate::http::Failure;
use crate::realm::RealmHandle;

/// Below this path lies the world's folder `assets`. A client's own files cannot have it.
const ASSETS: &str = "world/";

/// The built-in client loads nothing from other hosts, and no text is ever parsed as HTML. A glTF
/// file may embed its buffers and pictures.
const CLIENT_POLICY: &str = "default-src 'self'; img-src 'self' data: blob:; connect-src 'self' data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/// An SVG or HTML file among the assets must not run with the client's origin.
const ASSET_POLICY: &str = "sandbox";

pub(crate) struct Site {
    /// In place of the built-in client.
    client: Option<PathBuf>,
    updates: Option<Arc<Updates>>,
    realm: RealmHandle,
}

impl Site {
    pub fn new(client: Option<PathBuf>, updates: Option<Arc<Updates>>, realm: RealmHandle) -> Self {
        Self { client, updates, realm }
    }

    pub fn routes(self) -> Router {
        Router::new().fallback_service(get(serve).with_state(Arc::new(self)))
    }
}

async fn serve(State(site): State<Arc<Site>>, uri: Uri, headers: HeaderMap) -> Response {
    let mut path = percent_decode_str(uri.path()).decode_utf8_lossy().into_owned();
    if path.ends_with('/') {
        path += "index.html";
    }
    let path = path.trim_start_matches('/');
    if let Some(path) = path.strip_prefix(ASSETS) {
        let book = site.realm.book.load_full();
        let found = Found::open(path, move |path| book.content().asset(path)).await;
        let answer = found.map(|it| it.answer(path, &headers));
        return ([(CONTENT_SECURITY_POLICY, ASSET_POLICY)], answer).into_response();
    } else if let Some(updates) = site.updates.clone().filter(|_| path == updates::PATH) {
        return updates.answer(&headers).await.into_response();
    }
    let Some(folder) = site.client.clone() else { return built_in(path, &headers).into_response() };
    let found = Found::open(path, move |path| Asset::in_folder(&folder, path)).await;
    found.map(|it| it.answer(path, &headers)).into_response()
}

fn built_in(path: &str, headers: &HeaderMap) -> Result<impl IntoResponse + use<>, Failure> {
    let codings = headers.get(ACCEPT_ENCODING).and_then(|it| it.to_str().ok()).unwrap_or("");
    let takes_gzip = codings.split(',').any(|coding| coding.trim() == "gzip");
    let packed = throng_web::file(&format!("{path}.gz")).filter(|_| takes_gzip);
    let file = packed.or(throng_web::file(path)).ok_or_else(answer::missing)?;
    Ok((
        [(CONTENT_SECURITY_POLICY, CLIENT_POLICY), (VARY, "accept-encoding")],
        AppendHeaders(packed.map(|_| (CONTENT_ENCODING, "gzip"))),
        Found::built_in(file).answer(path, headers),
    ))
}
