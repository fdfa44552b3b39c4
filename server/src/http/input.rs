//! What routes read from a request.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use super::Failure;

/// A body of JSON, whatever its content type says.
pub(crate) struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Sync + Send> FromRequest<S> for Body<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let bytes = Bytes::from_request(request, state).await;
        parse(&bytes.map_err(|rejection| Failure::bad_request(rejection.body_text()))?).map(Self)
    }
}

pub(crate) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(body).map_err(|error| {
        Failure::bad_request(format!("cannot read the body ({error}); send this route's JSON"))
    })
}

/// The id in a route's path.
pub(crate) struct Id(pub u64);

impl<S: Sync + Send> FromRequestParts<S> for Id {
    type Rejection = Failure;

    async fn from_request_parts(head: &mut Parts, state: &S) -> Result<Self, Failure> {
        // No database holds a larger one.
        let id = Path::<i64>::from_request_parts(head, state).await.ok();
        let id = id.and_then(|Path(id)| id.try_into().ok());
        id.map(Self).ok_or_else(|| Failure::bad_request("the path has no id; write it in digits"))
    }
}
