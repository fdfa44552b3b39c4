//! Registering, logging in with a password, and changing it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use rustix::process::Signal;
use serde_json::json;
use tempfile::tempdir;
use throng_client::login::Portal;

use super::by_hand::*;
use super::*;

#[test]
fn an_account_its_session_and_a_stored_secret_outlast_a_crash() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "");
    let portal = server.portal();
    let first = portal.register_with_secret("Zoë", &SECRET).unwrap();
    assert_eq!(cause(portal.register_with_secret("ZOË", &SECRET)), "name_taken");
    assert_eq!(cause(portal.register_with_secret("<b>", &SECRET)), "name_symbols");
    let second = portal.log_in("zoe\u{308}", PASSWORD).unwrap();
    assert_eq!(
        (second.id(), second.name(), second.role()),
        (first.id(), Some("Zoë".into()), "player".into())
    );
    assert_eq!(cause(first.characters()), "replaced");
    let character = second.create("Zoë").unwrap();
    let stored = portal.stretch("Zoë", PASSWORD).unwrap().to_text();
    assert_eq!(stored, SECRET.to_text());
    server.signal(Signal::KILL);

    let server = start(&folder, "");
    let portal = server.portal();
    assert_eq!(
        portal.continue_session(&second.session()).unwrap().characters().unwrap(),
        [character]
    );
    assert_eq!(cause(portal.continue_session(&first.session())), "replaced");
    let third = portal.log_in_with_secret("Zoë", &stored.parse().unwrap()).unwrap();
    third.log_out().unwrap();
    assert_eq!(cause(third.characters()), "replaced");
}

#[test]
fn a_password_changes_only_for_one_who_knows_the_old() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "");
    let account = server.portal().register_with_secret("ada", &SECRET).unwrap();
    let (clone, old_session) = (account.clone(), account.session());
    account.change_password(PASSWORD, "battery staple").unwrap();
    assert!(clone.characters().is_ok());
    assert_eq!(cause(server.portal().continue_session(&old_session)), "replaced");
    assert_eq!(cause(server.portal().log_in_with_secret("ada", &SECRET)), "wrong_password");
    server.portal().log_in("ada", "battery staple").unwrap();

    register(&server, "eve", b"eve's");
    let grant = register(&server, "bob", b"old");
    let change = |grant: &Answer, proof| {
        let bearer = format!("Bearer {}", grant.text("session"));
        let body = json!({ "proof": proof, "credential": credential(b"new") }).to_string();
        send(&server, "POST", "/account/password", &[("authorization", &bearer)], &body)
    };
    let proof_of = |name, stretched: &[u8]| proof(&challenge(&server, name), stretched);
    let stale = [proof_of("bob", b"old"), proof_of("bob", b"old")];
    for proof in [proof_of("bob", b"guess"), proof_of("eve", b"eve's")] {
        assert_eq!(change(&grant, proof).outcome(), (401, "wrong_password"));
    }
    let grant = change(&grant, proof_of("bob", b"old"));
    assert_eq!(change(&grant, stale[0].clone()).outcome(), (401, "wrong_password"));
    assert_eq!(post(&server, "/sessions/password", &stale[1]).outcome(), (401, "wrong_password"));
    assert_eq!(log_in(&server, "bob", b"new").status, 200);
}

#[test]
fn a_failed_login_is_the_same_whatever_the_account() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "");
    register(&server, "ada", b"right");
    let banned = register(&server, "eve", b"right").body["account"]["id"].clone();
    operate(&server, "PUT", &format!("/accounts/{banned}/ban"), r#"{"reason": "spam"}"#);
    operate(&server, "POST", "/accounts", r#"{"name": "unset"}"#);
    let seen = ["ada", "eve", "unset", "nobody", "", "\0<b>"].map(|name| {
        let challenge = challenge(&server, name);
        let fields: Vec<_> = challenge.body.as_object().unwrap().keys().cloned().collect();
        let mut failed = post(&server, "/sessions/password", &proof(&challenge, b"wrong"));
        failed.headers.remove("date");
        (challenge.status, fields, challenge.body["scheme"].clone(), format!("{failed:?}"))
    });
    assert!(
        seen.iter().all(|it| *it == seen[0]) && seen[0].3.contains("wrong_password"),
        "{seen:#?}"
    );
    assert_eq!(log_in(&server, "eve", b"right").outcome(), (403, "banned"));

    let salt = |server: &Server, name| challenge(server, name).text("salt").to_owned();
    let decoy = salt(&server, "Straße");
    assert_ne!(decoy, salt(&server, "Strase"));
    operate(&server, "POST", "/keys/token/rotate", "");
    server.signal(Signal::KILL);
    assert_eq!(decoy, salt(&start(&folder, ""), "STRASSE"));
}

#[test]
fn a_challenge_takes_one_proof_and_numbers_out_of_range_are_refused() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "");
    register(&server, "ada", b"right");
    let answer = |proof: &Value| post(&server, "/sessions/password", proof);
    let right = proof(&challenge(&server, "ada"), b"right");
    assert_eq!(answer(&right).status, 200);
    assert_eq!(answer(&right).outcome(), (401, "bad_challenge"));
    let guessed = challenge(&server, "ada");
    assert_eq!(answer(&proof(&guessed, b"wrong")).outcome(), (401, "wrong_password"));
    assert_eq!(answer(&proof(&guessed, b"right")).outcome(), (401, "bad_challenge"));

    for number in ["", "00", "01", &"ff".repeat(256), &"01".repeat(900)] {
        let mut proof = proof(&challenge(&server, "ada"), b"right");
        proof["client_public"] = number.into();
        assert_eq!(answer(&proof).outcome(), (401, "wrong_password"));
        let mut registration = json!({ "name": "bob", "credential": credential(b"x") });
        registration["credential"]["verifier"] = number.into();
        assert_eq!(post(&server, "/accounts", &registration).outcome(), (400, "bad_request"));
    }
    assert!(!server.log().contains("panicked"));
}

#[test]
fn a_session_expires() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "session_s = 1\nrequests_per_session_per_min = 1000000");
    let account = server.account("ada");
    crate::rig::eventually(|| account.characters().is_err());
    assert_eq!(cause(account.characters()), "bad_session");
}

#[test]
fn the_sdk_turns_down_a_server_that_does_not_hold_the_verifier() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let portal = Portal::new(&format!("http://{}/", listener.local_addr().unwrap())).unwrap();
    let (id, salt) = ("00".repeat(32), "00".repeat(16));
    let account = json!({ "id": 1, "name": "ada", "role": "player", "is_guest": false });
    let answers = [
        json!({ "challenge": id, "scheme": 1, "salt": salt, "server_public": "1234" }),
        json!({ "session": "00", "expires_s": 1, "account": account, "server_proof": id }),
    ];
    let impostor = std::thread::spawn(move || {
        for answer in answers.map(|answer| answer.to_string()) {
            let mut stream = BufReader::new(listener.accept().unwrap().0);
            stream.read_until(b'}', &mut Vec::new()).unwrap();
            let head =
                format!("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}", answer.len());
            write!(stream.get_mut(), "{head}\r\n\r\n{answer}").unwrap();
            let _ = stream.read(&mut [0]);
        }
    });
    let error = portal.log_in_with_secret("ada", &SECRET).unwrap_err();
    assert!(matches!(error, Error::Untrusted(_)) && !error.is_transient(), "{error:?}");
    impostor.join().unwrap();
}
