//! New token and service keys, without a restart.

use std::fs;

use rustix::process::Signal;
use tempfile::tempdir;

use super::*;
use crate::rig::eventually;

fn rotate(server: &Server, key: &str) {
    assert_eq!(operate(server, "POST", &format!("/keys/{key}/rotate"), "").1[key], "rotated");
}

#[test]
fn the_key_before_holds_through_a_rotation_and_a_restart_and_an_older_one_does_not() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "");
    let (ada, bob) = (server.account("ada"), server.account("bob"));
    let mut playing = play(&ada, "Ada");
    let (token, old_service) =
        (bob.select(bob.create("Bob").unwrap().id).unwrap(), server.service_key());
    rotate(&server, "token");
    rotate(&server, "service");
    assert_ne!(server.service_key(), old_service);

    wait_until_joined(&mut Client::connect(token, Options::default()).unwrap());
    let newer = server.account("cyd");
    play(&newer, "Cyd");
    server.join(1 << 40);
    ada.characters().unwrap();
    assert_answered(&mut playing);
    drop(playing);
    server.signal(Signal::KILL);

    let server = start(&folder, "");
    let portal = server.portal();
    portal.continue_session(&ada.session()).unwrap();
    portal.issue_ticket(&old_service, "ada").unwrap();
    let visitor = server.token(1 << 40);
    rotate(&server, "token");
    rotate(&server, "service");
    assert_eq!(cause(portal.continue_session(&ada.session())), "bad_session");
    assert_eq!(cause(portal.issue_ticket(&old_service, "ada")), "bad_signature");
    portal.continue_session(&newer.session()).unwrap();
    rotate(&server, "token");
    let mut refused = Client::connect(visitor, Options::default()).unwrap();
    assert_eq!(close_reason(&mut refused), CloseReason::INVALID_TOKEN);
}

#[test]
fn a_changed_file_is_noticed_a_bad_one_is_refused_and_the_grace_can_be_none() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "key_grace_s = 0");
    let (account, file) = (server.account("ada"), folder.path().join("throng-data/token.key"));
    fs::write(&file, "throng1_cut short").unwrap();
    eventually(|| server.log().contains("token.key:1: this is not throng1_"));
    assert_eq!(operate(&server, "POST", "/keys/reload", "").1["error"], "bad_file");
    assert_eq!(server.log().matches("token.key:1").count(), 1);
    assert!(!server.log().contains("cut short"));
    play(&account, "Ada");

    fs::write(&file, format!("throng1_{}\r\n", "5a".repeat(32))).unwrap();
    eventually(|| server.log().contains("rotated"));
    assert_eq!(cause(account.characters()), "bad_session");
    assert_eq!(operate(&server, "POST", "/keys/reload", "").1["token"], "unchanged");
    server.join(1 << 40);
}
