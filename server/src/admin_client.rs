//! The admin API of a running server, for the commands that drive one.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Method, Request, StatusCode};

use crate::admin::nodes::{NODE_HEADER, REALM_HEADER};
use crate::admin::stats::Stats;
use crate::data_folder::{DEFAULT_FOLDER, DataFolder};
use crate::report::{Format, harmless};

const PATIENCE: Duration = Duration::from_secs(60);
const MAX_ANSWER_BYTES: u64 = 256 << 20;

/// A server that is too busy is asked again after this pause, so many times.
const BUSY_PAUSE: Duration = Duration::from_millis(20);
const BUSY_TRIES: usize = 50;

/// The flags of every command that drives a server.
#[derive(clap::Args)]
pub(crate) struct Target {
    /// The server's data folder
    #[arg(long, global = true, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    pub data: PathBuf,
    /// In its place, a server's admin address. The token is then that in THRONG_TOKEN
    #[arg(id = "remote", long = "admin", global = true, value_name = "HOST:PORT")]
    admin: Option<String>,
    /// In a cluster, have the request passed on to this node
    #[arg(long, global = true, value_name = "NAME")]
    pub node: Option<String>,
    /// In a cluster, the realm that players and accounts are of [default: the node's own, or the first]
    #[arg(long, global = true, value_name = "N")]
    realm: Option<u8>,
    #[command(flatten)]
    pub format: Format,
}

impl Target {
    pub fn connect(&self) -> Result<AdminClient> {
        Ok(AdminClient { node: self.node.clone(), realm: self.realm, ..self.reach()? })
    }

    fn reach(&self) -> Result<AdminClient> {
        let (folder, token) =
            (DataFolder::new(self.data.clone()), std::env::var("THRONG_TOKEN").ok());
        match (&self.admin, token.filter(|it| !it.is_empty())) {
            (Some(address), _) if !address.trim_start_matches("http://").contains(':') => {
                bail!("--admin {address:?} has no port; write HOST:PORT")
            }
            (Some(address), Some(token)) => Ok(AdminClient::at(
                address.trim_start_matches("http://").trim_end_matches('/'),
                &token,
            )),
            (Some(_), None) => bail!("--admin needs a token; put one into THRONG_TOKEN"),
            (None, Some(token)) => {
                Ok(AdminClient::at(&folder.node()?.admin_addr.to_string(), &token))
            }
            (None, None) => AdminClient::new(&folder),
        }
    }

    pub fn is_remote(&self) -> bool {
        self.admin.is_some() || self.node.is_some()
    }

    pub fn is_json(&self) -> bool {
        self.format.json
    }
}

/// A request to the API.
pub(crate) struct Call {
    pub method: Method,
    /// After `/api/v1/`.
    pub route: String,
    /// Null for none.
    pub body: Value,
}

impl Call {
    pub fn new(method: Method, route: impl Into<String>, body: Value) -> Self {
        Self { method, route: route.into(), body }
    }

    pub fn get(route: impl Into<String>) -> Self {
        Self::new(Method::GET, route, Value::Null)
    }

    pub fn post(route: impl Into<String>, body: Value) -> Self {
        Self::new(Method::POST, route, body)
    }

    pub fn put(route: impl Into<String>, body: Value) -> Self {
        Self::new(Method::PUT, route, body)
    }

    pub fn delete(route: impl Into<String>) -> Self {
        Self::new(Method::DELETE, route, Value::Null)
    }
}

/// Any text as one part of a path, or as a value in a query.
pub(crate) fn encoded(text: &str) -> String {
    const KEPT: &percent_encoding::AsciiSet =
        &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b':');
    utf8_percent_encode(text, KEPT).to_string()
}

/// The message in the body of a refusal.
pub(crate) fn problem_in(body: &[u8]) -> String {
    let problem = serde_json::from_slice::<Value>(body)
        .ok()
        .and_then(|it| Some(it["message"].as_str()?.to_owned()));
    problem.unwrap_or_else(|| String::from_utf8_lossy(body).trim().chars().take(200).collect())
}

pub(crate) struct AdminClient {
    url: String,
    authorization: String,
    agent: ureq::Agent,
    /// The node that its requests are to be passed on to.
    pub node: Option<String>,
    realm: Option<u8>,
}

impl AdminClient {
    pub fn new(folder: &DataFolder) -> Result<Self> {
        Ok(Self::at(&folder.node()?.admin_addr.to_string(), &folder.admin_token()?))
    }

    fn at(address: &str, token: &str) -> Self {
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        Self {
            url: format!("http://{address}/api/v1"),
            authorization: format!("Bearer {}", token.trim()),
            node: None,
            realm: None,
            agent: config
                .timeout_global(Some(PATIENCE))
                .max_idle_connections_per_host(64)
                .max_idle_connections(64)
                .build()
                .into(),
        }
    }

    pub fn stats(&self) -> Result<Stats> {
        self.fetch("stats")
    }

    pub fn fetch<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        serde_json::from_slice(&self.get(route)?)
            .context("the server is of another version; use its binary")
    }

    pub fn get(&self, route: &str) -> Result<Vec<u8>> {
        self.call(&Call::get(route))
    }

    pub fn post(&self, route: &str, body: &Value) -> Result<()> {
        self.call(&Call::post(route, body.clone())).map(drop)
    }

    pub fn put(&self, route: &str, body: &Value) -> Result<()> {
        self.call(&Call::put(route, body.clone())).map(drop)
    }

    /// An answer without a body is null.
    pub fn send(&self, call: &Call) -> Result<Value> {
        let answer = self.call(call)?;
        Ok(if answer.is_empty() { Value::Null } else { serde_json::from_slice(&answer)? })
    }

    fn call(&self, Call { method, route, body }: &Call) -> Result<Vec<u8>> {
        let (mut tries, body) = (0, if body.is_null() { String::new() } else { body.to_string() });
        loop {
            let request = Request::builder().method(method).uri(format!("{}/{route}", self.url));
            let request = request
                .header("authorization", &self.authorization)
                .header("content-type", "application/json");
            let named = [
                (NODE_HEADER, self.node.clone()),
                (REALM_HEADER, self.realm.map(|it| it.to_string())),
            ];
            let named = named.into_iter().filter_map(|(name, value)| Some((name, value?)));
            let request = named.fold(request, |request, (name, value)| request.header(name, value));
            let mut response = self
                .agent
                .run(request.body(body.as_str())?)
                .context("the server's admin address did not answer")?;
            let answer = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?;
            tries += 1;
            // After a wait for the database, asking again would only wait again.
            let is_busy =
                || serde_json::from_slice::<Value>(&answer).is_ok_and(|it| it["error"] == "busy");
            match response.status() {
                status if status.is_success() => return Ok(answer),
                StatusCode::SERVICE_UNAVAILABLE if tries < BUSY_TRIES && is_busy() => {
                    std::thread::sleep(BUSY_PAUSE)
                }
                StatusCode::UNPROCESSABLE_ENTITY
                    if ["content/reload", "deploys"].contains(&route.as_str()) =>
                {
                    eprintln!("{}", harmless(&problem_in(&answer)));
                    bail!("the world is refused for the problems above")
                }
                StatusCode::UNAUTHORIZED => bail!(
                    "the server does not know the token; check THRONG_TOKEN, or the data folder's admin.token"
                ),
                _ => bail!("{}", problem_in(&answer)),
            }
        }
    }
}
