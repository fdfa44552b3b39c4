//! A request that failed, as a status and JSON.

use std::io;

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{AppendHeaders, IntoResponse, Response};
use throng_codec::Refusal;
use throng_codec::login::{Ban, Problem};
use throng_realm::Refused;

use crate::realm::Unanswered;

pub(crate) type Reply<T> = Result<Json<T>, Failure>;

#[derive(Debug)]
pub(crate) struct Failure {
    status: StatusCode,
    problem: Problem,
    retry_after_s: Option<u64>,
}

impl Failure {
    pub fn new(status: StatusCode, name: &str, message: impl Into<String>) -> Self {
        let retry_after_s = (status == StatusCode::SERVICE_UNAVAILABLE).then_some(1);
        Self { status, problem: Problem::new(name.into(), message.into(), None), retry_after_s }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", message)
    }

    /// The state of the server does not allow it.
    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, "conflict", message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", message)
    }

    pub fn pending(cause: &str) -> Self {
        let message = format!("{cause}; this may still be done, so look or ask again");
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "pending", message)
    }

    /// For operators, who may see why.
    pub fn not_stored(cause: anyhow::Error) -> Self {
        Self::new(StatusCode::INSUFFICIENT_STORAGE, "not_stored", cause.to_string())
    }

    pub fn message(&self) -> &str {
        &self.problem.message
    }

    pub fn unauthorized(name: &str, message: &str) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, name, message)
    }

    /// The cause goes to the log, and not to whoever asked.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!("a request failed: {cause}");
        let message = "the server failed; its log says why";
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", message)
    }

    pub fn retry_after(self, seconds: u64) -> Self {
        Self { retry_after_s: Some(seconds), ..self }
    }

    /// `instead`, if this is the realm's `refusal`.
    pub fn replacing(self, refusal: Refusal, instead: impl FnOnce() -> Self) -> Self {
        if self.problem.error == refusal.name() { instead() } else { self }
    }
}

impl From<Unanswered> for Failure {
    fn from(unanswered: Unanswered) -> Self {
        let message = unanswered.to_string();
        let Unanswered::Refused(Refused { reason, ban, .. }) = unanswered else {
            return Self::new(StatusCode::SERVICE_UNAVAILABLE, "pending", message);
        };
        let status = match reason {
            Refusal::BUSY | Refusal::MAINTENANCE | Refusal::NO_WORLD => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            Refusal::NOT_STORED => StatusCode::INTERNAL_SERVER_ERROR,
            Refusal::REPLACED => StatusCode::UNAUTHORIZED,
            Refusal::BANNED => StatusCode::FORBIDDEN,
            Refusal::NO_SUCH_ACCOUNT
            | Refusal::NO_SUCH_CHARACTER
            | Refusal::NO_SUCH_REPORT
            | Refusal::NO_SUCH_TRANSACTION => StatusCode::NOT_FOUND,
            Refusal::NAME_LENGTH
            | Refusal::NAME_SYMBOLS
            | Refusal::NAME_SCRIPTS
            | Refusal::NO_TEXT
            | Refusal::TEXT_TOO_LONG
            | Refusal::CONTROL_CHARACTER
            | Refusal::NOTHING_MOVES
            | Refusal::TOO_LARGE
            | Refusal::BAD_LABEL
            | Refusal::BAD_COUNT
            | Refusal::RESERVED
            | Refusal::WRONG_WAY
            | Refusal::BAD_TEXT => StatusCode::BAD_REQUEST,
            _ => StatusCode::CONFLICT,
        };
        let mut failure = Self::new(status, reason.name(), message);
        failure.problem.ban = ban.map(|ban| Ban::new(ban.until_s, ban.reason));
        failure
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Unanswered::Refused(refusal.into()).into()
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::internal(error)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let retry = self.retry_after_s.map(|seconds| (RETRY_AFTER, seconds));
        let scheme =
            (self.status == StatusCode::UNAUTHORIZED).then_some((WWW_AUTHENTICATE, "Bearer"));
        (self.status, AppendHeaders(retry), AppendHeaders(scheme), Json(self.problem))
            .into_response()
    }
}
