//! The web console's files. They are in the binary, and may load nothing from anywhere else.

use std::sync::Arc;

use axum::Router;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::routing::get;

use super::Admin;

/// Trusted types keep any text from ever being parsed as HTML.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

macro_rules! files {
    ($($kind:literal: $($name:literal),*;)*) => {
        [$($(($name, $kind, include_str!(concat!("../../console/", $name))),)*)*]
    };
}

pub(super) fn routes() -> Router<Arc<Admin>> {
    let files = files! {
        "text/html; charset=utf-8": "index.html";
        "text/css": "style.css", "editor/style.css";
        "image/svg+xml": "icon.svg";
        "text/javascript": "api.js", "chart.js", "dom.js", "main.js", "map.js", "nodes.js", "overview.js", "players.js";
        "text/javascript":
            "editor/board.js", "editor/draft.js", "editor/entries.js", "editor/form.js", "editor/page.js",
            "editor/terrain.js", "editor/tools.js";
    };
    files.into_iter().fold(Router::new(), |routes, (name, kind, text)| {
        let headers = [
            (CONTENT_TYPE, kind),
            (CONTENT_SECURITY_POLICY, POLICY),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (CACHE_CONTROL, "no-cache"),
        ];
        routes.route(&format!("/{}", name.trim_end_matches("index.html")), get((headers, text)))
    })
}
