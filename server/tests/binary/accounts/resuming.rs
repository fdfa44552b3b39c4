//! `Client::play` across restarts.

use rustix::process::Signal;
use tempfile::tempdir;
use throng_client::Gift;

use super::*;
use crate::rig::eventually;

/// Each test has a loopback address of its own, so that no other takes its port during a restart.
fn restart<'a>(folder: &'a TempDir, server: Server, signal: Signal) -> Server<'a> {
    let http = server.http_address().to_owned();
    server.signal(signal);
    start_with(folder, "", &["--http", &http])
}

fn wait_until_interrupted(client: &mut Client) {
    wait_for(client, |event| matches!(event, Event::Interrupted(_)));
}

#[test]
fn a_player_resumes_after_a_shutdown_and_a_crash_and_a_gift_is_given_once() {
    let folder = tempdir().unwrap();
    let server = start_with(&folder, "", &["--http", "127.0.0.72:0"]);
    let account = server.account("ada");
    let [character, _] = ["Ada", "Bob"].map(|name| account.create(name).unwrap());
    let mut options = Options::default();
    (options.resume_s, options.timeout_ms) = (60, 3000);
    let mut client = Client::play(&account, character.id, options).unwrap();
    wait_until_joined(&mut client);

    let mut server = server;
    for (signal, left) in [(Signal::TERM, 90), (Signal::KILL, 80)] {
        eventually(|| {
            client.update(Default::default());
            client.character().is_some()
        });
        client.give(&Gift::to("Bob").currency("gold", 10)).unwrap();
        server = restart(&folder, server, signal);
        wait_until_interrupted(&mut client);
        wait_for(&mut client, |event| matches!(event, Event::Outcome(_, Ok(_))));
        assert_eq!(client.character().unwrap().holdings.balance("gold"), left);
    }
}

#[test]
fn a_player_who_was_replaced_or_banned_meanwhile_does_not_resume() {
    let folder = tempdir().unwrap();
    let server = start_with(&folder, "", &["--http", "127.0.0.73:0"]);
    let accounts = ["Ada", "Bob", "Eve"].map(|name| (server.account(name), name));
    let [mut ada, mut bob, mut eve] =
        accounts.each_ref().map(|(account, name)| play(account, name));
    server.account("Ada");
    assert_eq!(close_reason(&mut ada), CloseReason::REPLACED);
    assert!(ada.resume_refusal().is_none());

    let server = restart(&folder, server, Signal::TERM);
    server.account("Bob");
    operate(
        &server,
        "PUT",
        &format!("/accounts/{}/ban", accounts[2].0.id()),
        r#"{"reason": "spam"}"#,
    );
    assert_eq!(
        [&mut bob, &mut eve].map(close_reason),
        [CloseReason::REPLACED, CloseReason::BANNED]
    );
    assert_eq!(eve.resume_refusal().unwrap().ban().unwrap().reason, "spam");
}

#[test]
fn a_player_gives_up_on_a_server_that_stays_away() {
    let folder = tempdir().unwrap();
    let server = start_with(&folder, "", &["--http", "127.0.0.74:0"]);
    let (account, mut options) = (server.account("ada"), Options::default());
    options.resume_s = 1;
    let mut client = Client::play(&account, account.create("Ada").unwrap().id, options).unwrap();
    wait_until_joined(&mut client);
    server.signal(Signal::TERM);
    assert_eq!(close_reason(&mut client), CloseReason::SHUTTING_DOWN);
    assert!(account.characters().unwrap_err().is_transient());
}
