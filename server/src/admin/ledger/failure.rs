//! How the ledger's routes say no.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;
use throng_realm::Refusal;

use crate::realm::Unanswered;

pub(super) struct Failure {
    pub status: StatusCode,
    /// For programs.
    pub error: &'static str,
    pub message: String,
}

impl Failure {
    pub fn malformed(message: String) -> Self {
        Self { status: StatusCode::BAD_REQUEST, error: "malformed", message }
    }
}

impl From<Unanswered> for Failure {
    fn from(unanswered: Unanswered) -> Self {
        let (status, error) = match &unanswered {
            Unanswered::Pending => (StatusCode::SERVICE_UNAVAILABLE, "pending"),
            Unanswered::Refused(refused) => (status(refused.reason), refused.reason.name()),
        };
        Self { status, error, message: unanswered.to_string() }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "error": self.error, "message": self.message }))).into_response()
    }
}

fn status(refusal: Refusal) -> StatusCode {
    match refusal {
        Refusal::BUSY => StatusCode::SERVICE_UNAVAILABLE,
        Refusal::NOT_STORED => StatusCode::INTERNAL_SERVER_ERROR,
        Refusal::NO_SUCH_ACCOUNT | Refusal::NO_SUCH_CHARACTER => StatusCode::NOT_FOUND,
        Refusal::NOTHING_MOVES
        | Refusal::TOO_LARGE
        | Refusal::BAD_LABEL
        | Refusal::BAD_TEXT
        | Refusal::BAD_COUNT
        | Refusal::RESERVED
        | Refusal::WRONG_WAY => StatusCode::BAD_REQUEST,
        _ => StatusCode::CONFLICT,
    }
}
