//! The admin API's accounts.

use rustix::process::Signal;
use serde_json::json;
use tempfile::tempdir;

use super::*;
use crate::rig::eventually;

#[test]
fn with_registration_closed_an_operator_makes_accounts_and_resets_passwords() {
    let folder = tempdir().unwrap();
    let config = "registration = \"closed\"\nguests = true";
    let server = start(&folder, config);
    let portal = server.portal();
    assert!(!portal.realms().unwrap()[0].registration_open);
    let (_, made) = operate(&server, "POST", "/accounts", r#"{"name": "ada"}"#);
    assert_eq!(made["has_password"], false);
    assert_eq!(operate(&server, "POST", "/accounts", r#"{"name": "ADA"}"#).0, 409);
    for name in ["ada", "bob"] {
        assert_eq!(cause(portal.register_with_secret(name, &SECRET)), "registration_closed");
    }
    assert_eq!(
        cause(portal.register_guest().unwrap().take_name("bob", "x")),
        "registration_closed"
    );

    let code = made["reset"]["code"].as_str().unwrap();
    let redeem = |server: &Server, code: &str| {
        let reset = json!({ "code": code, "credential": by_hand::credential(b"first") });
        by_hand::post(server, "/sessions/reset", &reset)
    };
    assert_eq!(cause(portal.continue_session(code)), "bad_session");
    assert_eq!(redeem(&server, code).status, 200);
    assert_eq!(redeem(&server, code).outcome(), (401, "bad_code"));
    let session = by_hand::log_in(&server, "ada", b"first").text("session").to_owned();
    assert_eq!(redeem(&server, &session).outcome(), (401, "bad_code"));

    let reset = || operate(&server, "POST", &format!("/accounts/{}/reset", made["id"]), "").1;
    let [older, newer] =
        [reset(), reset()].map(|it| it["reset"]["code"].as_str().unwrap().to_owned());
    assert_eq!(cause(portal.continue_session(&session)), "replaced");
    assert_eq!(by_hand::log_in(&server, "ada", b"first").outcome(), (401, "wrong_password"));
    assert!(!server.log().contains(&newer) && !server.log().contains(&session));
    server.signal(Signal::KILL);

    let server = start(&folder, config);
    assert_eq!(redeem(&server, &older).outcome(), (401, "bad_code"));
    assert_eq!(server.portal().reset_password(&newer, PASSWORD).unwrap().id(), made["id"]);
    server.portal().log_in("ada", PASSWORD).unwrap();
}

#[test]
fn a_reset_code_expires() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "reset_code_s = 1");
    let reset = operate(&server, "POST", "/accounts", r#"{"name": "ada"}"#).1["reset"].take();
    let now_s = || std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    eventually(|| now_s() > reset["expires_s"].as_u64().unwrap());
    let body = json!({ "code": reset["code"], "credential": by_hand::credential(b"late") });
    assert_eq!(by_hand::post(&server, "/sessions/reset", &body).outcome(), (401, "bad_code"));
}

#[test]
fn a_ban_ends_the_connection_and_holds_until_it_is_lifted_or_over() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "");
    let account = server.account("eve");
    let (mut client, route) = (play(&account, "Eve"), format!("/accounts/{}/ban", account.id()));
    let (_, banned) = operate(&server, "PUT", &route, r#"{"reason": "gold \"selling\""}"#);
    assert_eq!(banned["ban"], json!({ "until_s": null, "reason": "gold \"selling\"" }));
    assert_eq!(close_reason(&mut client), CloseReason::BANNED);
    assert_eq!(account.characters().unwrap_err().ban().unwrap().reason, "gold \"selling\"");
    server.signal(Signal::KILL);

    let server = start(&folder, "");
    let (portal, key) = (server.portal(), server.service_key());
    let log_in = || portal.log_in_with_ticket(&portal.issue_ticket(&key, "eve")?);
    assert_eq!(cause(log_in()), "banned");
    let (_, timed) = operate(&server, "PUT", &route, r#"{"reason": "spam", "seconds": 9000}"#);
    let until_s = log_in().unwrap_err().ban().unwrap().until_s.unwrap();
    assert_eq!(timed["ban"]["until_s"], until_s);
    assert_eq!(operate(&server, "DELETE", &route, "").1["ban"], Value::Null);
    log_in().unwrap();
    assert_eq!(operate(&server, "PUT", &route, r#"{"reason": "brief", "seconds": 1}"#).0, 200);
    eventually(|| log_in().is_ok());
}

#[test]
fn an_operator_finds_accounts_without_their_credentials_and_sets_roles() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "");
    let (ada, steam) =
        (server.portal().register_with_secret("Ada", &SECRET).unwrap(), server.account("steam/1"));
    ada.create("Lovelace").unwrap();
    let (_, found) = operate(&server, "GET", "/accounts?name=ADA", "");
    assert_eq!(
        (&found["characters"][0]["name"], &found["has_password"]),
        (&json!("Lovelace"), &json!(true))
    );
    assert!(found.to_string().len() < 500, "{found}");
    assert_eq!(operate(&server, "GET", &format!("/accounts/{}", ada.id()), "").1, found);
    assert_eq!(operate(&server, "GET", "/accounts?external_id=steam%2F1", "").1["id"], steam.id());
    assert_eq!(server.get("/api/v1/accounts?name=ada", &ada.session()).0, 401);

    let own = |route| format!("/accounts/{}/{route}", steam.id());
    assert_eq!(operate(&server, "PUT", &own("role"), r#"{"role": "game_master"}"#).0, 200);
    assert_eq!(server.account("steam/1").role(), "game_master");
    let mistakes = [
        ("GET", "/accounts", "", "bad_request"),
        ("GET", "/accounts?nmae=ada", "", "bad_request"),
        ("GET", "/accounts?name=nobody", "", "no_such_account"),
        ("GET", "/accounts/ada", "", "bad_request"),
        ("DELETE", "/accounts/99/ban", "", "no_such_account"),
        ("PUT", &own("role"), r#"{"role": "king"}"#, "bad_request"),
        ("PUT", &own("ban"), r#"{"reason": "x", "second": 5}"#, "bad_request"),
        ("PUT", &own("ban"), r#"{"reason": "x", "seconds": 0}"#, "bad_request"),
        ("PUT", &own("ban"), r#"{"reason": "two\nlines"}"#, "bad_text"),
        ("POST", &own("reset"), "", "no_name"),
    ];
    for (method, route, body, error) in mistakes {
        assert_eq!(operate(&server, method, route, body).1["error"], error, "{route} {body}");
    }
}
