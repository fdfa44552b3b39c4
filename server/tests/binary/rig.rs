//! Starts and talks to `throng`.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use throng_client::login::{Account, Portal};
use throng_client::{Client, ConnectToken, Event, Input, Options};

/// Only so that a broken server fails a test instead of hanging it.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_throng"));
    command.current_dir(folder).args(arguments).stdin(Stdio::null());
    command
}

/// An example of the workspace. `cargo test` builds them unless it is given `--test`.
pub fn example(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_BIN_EXE_throng")).with_file_name("examples").join(name);
    assert!(path.exists(), "run `cargo build --workspace --examples` first");
    path
}

pub fn run(folder: &Path, arguments: &[&str]) -> Output {
    command(folder, arguments).output().unwrap()
}

/// The one JSON object that a command prints.
pub fn report(folder: &Path, arguments: &[&str]) -> Value {
    let output = command(folder, arguments).arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The one line that a failing command prints.
pub fn error(folder: &Path, arguments: &[&str]) -> String {
    let output = run(folder, arguments);
    let text = String::from_utf8(output.stderr).unwrap();
    assert!(
        !output.status.success() && text.starts_with("error: ") && text.lines().count() == 1,
        "{text}"
    );
    text
}

/// The back ends that this kernel allows.
pub fn back_ends() -> Vec<&'static str> {
    let socket = throng_netio::udp::bind(([127, 0, 0, 1], 0).into()).unwrap();
    match throng_netio::udp::Backend::uring(socket) {
        Ok(_) => vec!["portable", "uring"],
        Err(error) => {
            eprintln!("skipped io_uring: {error}");
            vec!["portable"]
        }
    }
}

pub struct Server<'a> {
    pub folder: &'a Path,
    pub banner: String,
    pub node: Value,
    child: Child,
}

impl<'a> Server<'a> {
    /// Serves from `folder`, with the given config file and flags, on free ports.
    pub fn start(folder: &'a Path, config: &str, flags: &[&str]) -> Self {
        Self::start_from(Path::new(env!("CARGO_BIN_EXE_throng")), folder, config, flags)
    }

    pub fn start_from(binary: &Path, folder: &'a Path, config: &str, flags: &[&str]) -> Self {
        std::fs::write(folder.join("throng.toml"), config).unwrap();
        let mut command = Command::new(binary);
        command.current_dir(folder).args(["serve", "--config", "throng.toml"]).stdin(Stdio::null());
        for flag in ["--admin", "--listen", "--http"].into_iter().filter(|it| !flags.contains(it)) {
            command.args([flag, "127.0.0.1:0"]);
        }
        let log = std::fs::File::create(folder.join("log")).unwrap();
        let mut child = command.args(flags).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut banner = String::new();
        let mut lines = BufReader::new(child.stdout.take().unwrap());
        while !banner.contains("Try next") {
            let log = || std::fs::read_to_string(folder.join("log")).unwrap();
            assert!(
                lines.read_line(&mut banner).unwrap() > 0,
                "the server did not start: {}",
                log()
            );
        }
        let node =
            serde_json::from_slice(&std::fs::read(folder.join("throng-data/node.json")).unwrap())
                .unwrap();
        Self { folder, banner, node, child }
    }

    pub fn address(&self) -> &str {
        self.node["local_addr"].as_str().unwrap()
    }

    pub fn http_address(&self) -> &str {
        self.node["http_addr"].as_str().unwrap()
    }

    pub fn portal(&self) -> Portal {
        Portal::new(&format!("http://{}", self.http_address())).unwrap()
    }

    pub fn service_key(&self) -> String {
        std::fs::read_to_string(self.folder.join("throng-data/service.key")).unwrap()
    }

    /// Logs in by ticket.
    pub fn account(&self, external_id: &str) -> Account {
        let portal = self.portal();
        let ticket = portal.issue_ticket(&self.service_key(), external_id).unwrap();
        portal.log_in_with_ticket(&ticket).unwrap()
    }

    pub fn token(&self, player: u64) -> ConnectToken {
        let output = run(self.folder, &["token", "--player", &player.to_string()]);
        ConnectToken::from_bytes(&hex::decode(output.stdout.trim_ascii()).unwrap()).unwrap()
    }

    pub fn join(&self, player: u64) -> Client {
        let mut client = Client::connect(self.token(player), Options::default()).unwrap();
        wait_for(&mut client, |event| matches!(event, Event::Joined(_)));
        client
    }

    /// The status and the body of a request to the admin address.
    pub fn get(&self, route: &str, token: &str) -> (u16, String) {
        answer(
            agent().get(self.url(route)).header("authorization", format!("Bearer {token}")).call(),
        )
    }

    /// The same for JSON that is posted with the admin token.
    pub fn post(&self, route: &str, json: &str) -> (u16, String) {
        self.send("POST", route, json)
    }

    /// The same with any method.
    pub fn send(&self, method: &str, route: &str, json: &str) -> (u16, String) {
        self.send_as(&self.admin_token(), method, route, json)
    }

    pub fn send_as(&self, token: &str, method: &str, route: &str, json: &str) -> (u16, String) {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(self.url(route))
            .header("content-type", "application/json")
            .header("authorization", format!("Bearer {token}"));
        answer(agent().run(request.body(json).unwrap()))
    }

    /// What a route of the API answers.
    pub fn fetch(&self, route: &str) -> Value {
        serde_json::from_str(&self.get(&format!("/api/v1/{route}"), &self.admin_token()).1).unwrap()
    }

    pub fn url(&self, route: &str) -> String {
        format!("http://{}{route}", self.node["admin_addr"].as_str().unwrap())
    }

    pub fn admin_token(&self) -> String {
        std::fs::read_to_string(self.folder.join("throng-data/admin.token")).unwrap().trim().into()
    }

    /// The sum over all shards of one of the `counters` or of the `dropped`.
    pub fn total(&self, group: &str, name: &str) -> u64 {
        self.fetch("stats")["shards"]
            .as_array()
            .unwrap()
            .iter()
            .map(|shard| shard[group][name].as_u64().unwrap())
            .sum()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.folder.join("log")).unwrap()
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Sends a signal that the server outlives.
    pub fn nudge(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn signal(mut self, signal: Signal) -> ExitStatus {
        self.nudge(signal);
        self.wait()
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into()
}

fn answer(response: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> (u16, String) {
    let response = response.unwrap();
    (response.status().as_u16(), response.into_body().read_to_string().unwrap())
}

pub fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(4));
    }
}

/// Runs frames until an event is `wanted`, and returns it.
pub fn wait_for(client: &mut Client, wanted: impl Fn(&Event) -> bool) -> Event {
    let mut found = None;
    eventually(|| {
        client.update(Input::default());
        found = std::iter::from_fn(|| client.next_event())
            .find(|event| wanted(event) || matches!(event, Event::Closed(_)));
        found.is_some()
    });
    found.inspect(|event| assert!(wanted(event), "{event:?}")).unwrap()
}

/// With this in the environment, a test fails instead of being skipped for a missing program.
const REQUIRED: &str = "THRONG_TEST_REQUIRE_TOOLS";

pub fn is_installed(program: &str) -> bool {
    let is_there = Command::new(program).arg("--version").output().is_ok();
    if !is_there {
        assert!(std::env::var_os(REQUIRED).is_none(), "{program} is not installed");
        eprintln!("skipped: {program} is not installed");
    }
    is_there
}

/// Asks the player address.
pub fn fetch(
    server: &Server,
    method: &str,
    path: &str,
    headers: &[(&str, &str)],
) -> ureq::http::Response<Vec<u8>> {
    let request = ureq::http::Request::builder()
        .method(method)
        .uri(format!("http://{}{path}", server.http_address()));
    let request =
        headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    agent().run(request.body(()).unwrap()).unwrap().map(|mut body| body.read_to_vec().unwrap())
}
