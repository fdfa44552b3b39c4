//! Routes.

pub(super) fn routes() -> axum::Router<std::sync::Arc<super::Admin>> {
    axum::Router::new()
}
