//! A studio's own accounts.

use std::time::UNIX_EPOCH;

use ring::hmac;
use rustix::process::Signal;
use tempfile::tempdir;

use super::by_hand::{Answer, send};
use super::*;

const BODY: &str = r#"{"external_id": "steam:1"}"#;

fn sign(server: &Server, timestamp: &str) -> String {
    let key = hmac::Key::new(hmac::HMAC_SHA256, server.service_key().trim().as_bytes());
    hex::encode(hmac::sign(&key, format!("{timestamp}\n{BODY}").as_bytes()))
}

fn ask(server: &Server, timestamp: &str, signature: &str, body: &str) -> Answer {
    let headers = [("Throng-Timestamp", timestamp), ("Throng-Signature", signature)];
    send(server, "POST", "/service/tickets", &headers, body)
}

fn in_seconds(offset: f64) -> String {
    (UNIX_EPOCH.elapsed().unwrap().as_secs_f64() + offset).to_string()
}

#[test]
fn a_signed_request_gets_one_ticket_which_logs_in_once() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "");
    let now = in_seconds(0.0);
    let signature = sign(&server, &now);
    let forged = [
        ask(&server, &now, &signature, r#"{"external_id": "steam:2"}"#),
        ask(&server, &in_seconds(1.0), &signature, BODY),
        ask(&server, &now, "", BODY),
    ];
    assert_eq!(forged.each_ref().map(Answer::outcome), [(401, "bad_signature"); 3]);
    for timestamp in [&*in_seconds(-70.0), &in_seconds(600.0), "NaN", "-1", "1e300", "soon"] {
        let answer = ask(&server, timestamp, &sign(&server, timestamp), BODY);
        assert_eq!(answer.outcome(), (401, "bad_timestamp"));
    }

    let issued = ask(&server, &now, &signature, BODY);
    assert_eq!(ask(&server, &now, &signature.to_uppercase(), BODY).outcome(), (401, "replayed"));
    let portal = server.portal();
    let account = portal.log_in_with_ticket(issued.text("ticket")).unwrap();
    assert_eq!(cause(portal.log_in_with_ticket(issued.text("ticket"))), "bad_ticket");
    assert_eq!(cause(portal.log_in_with_ticket("guessed")), "bad_ticket");
    assert_eq!(cause(portal.issue_ticket(&server.service_key(), "")), "bad_text");
    server.signal(Signal::KILL);

    let server = start(&folder, "");
    assert_eq!(ask(&server, &now, &signature, BODY).outcome(), (503, "starting"));
    assert_eq!(server.account("steam:1").id(), account.id());
    assert_ne!(server.account("Steam:1").id(), account.id());
}

#[test]
fn a_crowd_from_one_address_gets_in_at_default_settings() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "");
    let (portal, key) = (&server.portal(), &server.service_key());
    std::thread::scope(|scope| {
        for thread in 0..50 {
            scope.spawn(move || {
                for name in (0..10).map(|index| format!("Bot {thread}-{index}")) {
                    let ticket = portal.issue_ticket(key, &name).unwrap();
                    let account = portal.log_in_with_ticket(&ticket).unwrap();
                    account.select(account.create(&name).unwrap().id).unwrap();
                }
            });
        }
    });
}
