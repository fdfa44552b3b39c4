//! Calls are HTTP requests, so one node can ask another for anything that its routes do.

use std::time::Duration;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::{HeaderMap, Method, Uri};
use axum::response::{IntoResponse, Response};
use rkyv::{Archive, Deserialize, Serialize};
use throng_realm::cluster::Versioned;
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tower::ServiceExt;

use super::Cluster;
use super::bus::Wish;
use super::limits::{BODY_BYTES, CALL};
use crate::http::Failure;

/// Longer than a realm waits for its database, and shorter than an SDK waits for an answer.
const LOGIN_PATIENCE: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Archive, Serialize, Deserialize)]
pub(crate) enum Service {
    Login,
    Admin,
    Mirror,
}

/// Marks a request from another node, and says for whom that asks: a player's address, or an operator.
#[derive(Clone)]
pub(crate) struct Principal(pub String);

#[derive(Archive, Serialize, Deserialize)]
struct Question {
    service: Service,
    principal: String,
    method: String,
    uri: String,
    headers: Vec<(String, Vec<u8>)>,
    body: Vec<u8>,
}

#[derive(Archive, Serialize, Deserialize)]
struct Answer {
    status: u16,
    headers: Vec<(String, Vec<u8>)>,
    body: Vec<u8>,
}

impl Cluster {
    /// Answers other nodes with these routes, on that runtime.
    pub fn serve(&self, service: Service, routes: Router, runtime: Handle) {
        self.services[service as usize].get_or_init(|| (routes, runtime));
    }

    /// The node with that run carries it out at most once. A failure here leaves open whether it has.
    pub async fn call(
        &self,
        run: u64,
        (service, principal): (Service, String),
        request: Request,
    ) -> Result<Response, Failure> {
        let (head, body) = request.into_parts();
        let (method, uri) = (head.method.to_string(), head.uri.to_string());
        let (headers, body) = (listed(&head.headers), whole(body).await?);
        let question = Question { service, principal, method, uri, headers, body }.encode();
        let answer = if run == self.run {
            self.answer(&question).await
        } else {
            let (reply, replied) = oneshot::channel();
            let _ = self.wishes.try_send(Wish::Call(run, question, reply));
            let patience = if matches!(service, Service::Login) { LOGIN_PATIENCE } else { CALL };
            let answer = tokio::time::timeout(patience, replied).await.ok().and_then(Result::ok);
            answer.ok_or_else(|| Failure::pending("another node has not answered"))?
        };
        let Answer { status, headers, body } =
            Answer::decode(&answer).map_err(Failure::internal)?;
        let response = headers
            .into_iter()
            .fold(Response::builder(), |it, (name, value)| it.header(name, value));
        response.status(status).body(body.into()).map_err(Failure::internal)
    }

    /// The body of its answer. Anything but success is a failure.
    pub async fn fetch(
        &self,
        run: u64,
        asker: (Service, String),
        request: Request,
    ) -> Result<Vec<u8>, Failure> {
        let (head, body) = self.call(run, asker, request).await?.into_parts();
        match whole(body).await? {
            body if head.status.is_success() => Ok(body),
            body => {
                Err(Failure::new(head.status, "other_node", crate::admin_client::problem_in(&body)))
            }
        }
    }

    pub(super) async fn answer(&self, question: &[u8]) -> Vec<u8> {
        let answer = match self.carry_out(question).await.map(Answer::of) {
            Ok(answer) => answer.await,
            Err(failure) => Err(failure),
        };
        match answer {
            Ok(answer) => answer.encode(),
            Err(failure) => {
                Answer::of(failure.into_response()).await.expect("a failure is short").encode()
            }
        }
    }

    async fn carry_out(&self, question: &[u8]) -> Result<Response, Failure> {
        let Question { service, principal, method, uri, headers, body } =
            Question::decode(question).map_err(Failure::internal)?;
        let served = self.services[service as usize].get();
        let (routes, runtime) =
            served.ok_or_else(|| Failure::unavailable("the node is starting; try again"))?;
        let request = headers
            .into_iter()
            .fold(Request::builder(), |it, (name, value)| it.header(name, value));
        let request = request.method(&method[..]).uri(uri).extension(Principal(principal));
        let request = request.body(Body::from(body)).map_err(Failure::internal)?;
        let Ok(response) =
            runtime.spawn(routes.clone().oneshot(request)).await.map_err(Failure::internal)?;
        Ok(response)
    }
}

impl Answer {
    async fn of(response: Response) -> Result<Self, Failure> {
        let (head, body) = response.into_parts();
        Ok(Self {
            status: head.status.as_u16(),
            headers: listed(&head.headers),
            body: whole(body).await?,
        })
    }
}

/// A request of this node's own.
pub(crate) fn request(method: Method, uri: &str, body: impl Into<Body>) -> Request {
    let request =
        Request::builder().method(method).uri(uri).header("content-type", "application/json");
    request.body(body.into()).expect("the routes are our own")
}

/// A router sees its requests without the prefix that it is nested at.
pub(crate) fn unnested(prefix: &str, uri: &Uri) -> Result<Uri, Failure> {
    let target = uri.path_and_query().map_or("", |it| it.as_str());
    format!("{prefix}{target}").parse().map_err(Failure::internal)
}

fn listed(headers: &HeaderMap) -> Vec<(String, Vec<u8>)> {
    headers.iter().map(|(name, value)| (name.to_string(), value.as_bytes().into())).collect()
}

pub(crate) async fn whole(body: Body) -> Result<Vec<u8>, Failure> {
    let problem =
        |_| Failure::conflict(format!("nodes pass on up to {} MiB at once", BODY_BYTES >> 20));
    to_bytes(body, BODY_BYTES).await.map(Into::into).map_err(problem)
}
