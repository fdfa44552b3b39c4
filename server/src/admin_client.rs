//! The admin API of a running server, for the commands that drive one.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use ureq::http::{Method, Request, StatusCode};

use crate::admin::content::Reloaded;
use crate::admin::modules::{Listing, Output, Status};
use crate::admin::stats::Stats;
use crate::data_folder::DataFolder;

const PATIENCE: Duration = Duration::from_secs(30);
const MAX_ANSWER_BYTES: u64 = 256 << 20;

/// A server that is too busy is asked again after this pause, so many times.
const BUSY_PAUSE: Duration = Duration::from_millis(20);
const BUSY_TRIES: usize = 50;

pub(crate) struct AdminClient {
    url: String,
    authorization: String,
    agent: ureq::Agent,
}

impl AdminClient {
    pub fn new(folder: &DataFolder) -> Result<Self> {
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        Ok(Self {
            url: format!("http://{}/api/v1", folder.node()?.admin_addr),
            authorization: format!("Bearer {}", folder.admin_token()?),
            agent: config
                .timeout_global(Some(PATIENCE))
                .max_idle_connections_per_host(64)
                .max_idle_connections(64)
                .build()
                .into(),
        })
    }

    pub fn stats(&self) -> Result<Stats> {
        Ok(serde_json::from_slice(&self.get("stats")?)?)
    }

    pub fn get(&self, route: &str) -> Result<Vec<u8>> {
        self.call(&Method::GET, route, "")
    }

    /// For routes where asking twice does no harm.
    pub fn post(&self, route: &str, body: &Value) -> Result<()> {
        self.call(&Method::POST, route, &body.to_string()).map(drop)
    }

    pub fn reload(&self) -> Result<Reloaded> {
        Ok(serde_json::from_slice(&self.call(&Method::POST, "content/reload", "")?)?)
    }

    pub fn put(&self, route: &str, body: &Value) -> Result<()> {
        self.call(&Method::PUT, route, &body.to_string()).map(drop)
    }

    pub fn modules(&self) -> Result<Listing> {
        Ok(serde_json::from_slice(&self.get("modules")?)?)
    }

    pub fn switch_module(&self, module: &str, enabled: bool) -> Result<Status> {
        let body = json!({ "enabled": enabled }).to_string();
        Ok(serde_json::from_slice(&self.call(&Method::PUT, &route_of(module)?, &body)?)?)
    }

    pub fn command_module(
        &self,
        module: &str,
        command: &str,
        arguments: &[String],
    ) -> Result<Output> {
        let body = json!({ "command": command, "arguments": arguments }).to_string();
        Ok(serde_json::from_slice(&self.call(
            &Method::POST,
            &(route_of(module)? + "/commands"),
            &body,
        )?)?)
    }

    fn call(&self, method: &Method, route: &str, body: &str) -> Result<Vec<u8>> {
        let mut tries = 0;
        loop {
            let request = Request::builder().method(method).uri(format!("{}/{route}", self.url));
            let request = request
                .header("authorization", &self.authorization)
                .header("content-type", "application/json");
            let mut response = self
                .agent
                .run(request.body(body)?)
                .context("the server's admin address did not answer")?;
            let answer = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?;
            tries += 1;
            match response.status() {
                status if status.is_success() => return Ok(answer),
                StatusCode::SERVICE_UNAVAILABLE if tries < BUSY_TRIES => {
                    std::thread::sleep(BUSY_PAUSE)
                }
                StatusCode::UNPROCESSABLE_ENTITY if route == "content/reload" => {
                    eprint!("{}", String::from_utf8_lossy(&answer));
                    bail!("{route}: refused for the problems above")
                }
                status => bail!("{route}: {status}: {}", String::from_utf8_lossy(&answer).trim()),
            }
        }
    }
}

fn route_of(module: &str) -> Result<String> {
    let is_name =
        !module.is_empty() && module.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    ensure!(is_name, "{module:?} is no module's name; see `throng admin modules`");
    Ok(format!("modules/{module}"))
}
