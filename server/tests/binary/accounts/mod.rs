//! Logging in, and what an account can do.

mod by_hand;
mod characters;
mod chat;
mod connections;
mod guests;
mod limits;
mod nat;
mod operators;
mod passwords;
mod resuming;
mod rotation;
mod tickets;
pub mod tls;

use std::fmt::Debug;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;
use throng_client::login::{Account, Error, Secret};
use throng_client::{Channel, Client, CloseReason, Event, Options};

use crate::rig::{Server, wait_for};

const PASSWORD: &str = "correct horse";

/// Stretched once for all tests.
static SECRET: LazyLock<Secret> = LazyLock::new(|| Secret::new(PASSWORD).unwrap());

fn start<'a>(folder: &'a TempDir, config: &str) -> Server<'a> {
    start_with(folder, config, &[])
}

fn start_with<'a>(folder: &'a TempDir, config: &str, flags: &[&str]) -> Server<'a> {
    let small = "map_side_cells = 32\nshards = 2\ncreatures = 0\ntick_hz = 20";
    Server::start(folder.path(), &format!("{small}\n{config}"), flags)
}

/// The server's name for why a call failed.
#[track_caller]
fn cause<T: Debug>(result: Result<T, Error>) -> String {
    let error = result.unwrap_err();
    error.name().unwrap_or_else(|| panic!("{error:?}")).into()
}

/// The status and the JSON of a request to the admin API.
fn operate(server: &Server, method: &str, route: &str, json: &str) -> (u16, Value) {
    let (status, body) = server.send(method, &format!("/api/v1{route}"), json);
    (status, serde_json::from_str(&body).unwrap_or_else(|_| panic!("{body}")))
}

/// Makes a character, and waits until it is in the world.
fn play(account: &Account, name: &str) -> Client {
    let mut options = Options::default();
    options.resume_s = 60;
    let mut client = Client::play(account, account.create(name).unwrap().id, options).unwrap();
    wait_until_joined(&mut client);
    client
}

fn wait_until_joined(client: &mut Client) {
    wait_for(client, |event| matches!(event, Event::Joined(_)));
}

/// Fails if the connection ends or is interrupted instead.
fn assert_answered(client: &mut Client) {
    client.ping(Channel::Ordered, b"there?").unwrap();
    let event = wait_for(client, |event| matches!(event, Event::Pong(..) | Event::Interrupted(_)));
    assert!(matches!(event, Event::Pong(..)), "{event:?}");
}

fn close_reason(client: &mut Client) -> CloseReason {
    let closed = wait_for(client, |event| matches!(event, Event::Closed(_)));
    let Event::Closed(close) = closed else { unreachable!() };
    close.reason
}
