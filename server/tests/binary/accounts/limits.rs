//! Rate limits, and whose address counts.

use tempfile::tempdir;

use super::by_hand::*;
use super::*;

#[test]
fn a_source_is_limited_whatever_it_claims_but_not_its_tickets_and_sessions() {
    let folder = tempdir().unwrap();
    let limits = "logins_per_source_per_min = 1\nregistrations_per_source_per_h = 2\nrequests_per_session_per_min = 1";
    let server = start(&folder, &format!("{limits}\nguests = true"));
    let portal = server.portal().forwarding_for([192, 0, 2, 1].into());
    server.portal().register_with_secret("ada", &SECRET).unwrap();
    server.portal().register_guest().unwrap();
    assert_eq!(cause(portal.register_guest()), "rate_limited");
    let error = portal.register_with_secret("bob", &SECRET).unwrap_err();
    assert!(error.is_transient() && error.retry_after_s().is_some_and(|wait_s| wait_s <= 1800));

    assert_eq!(challenge(&server, "nobody").status, 200);
    assert_eq!(cause(portal.log_in_with_secret("ada", &SECRET)), "rate_limited");
    assert_eq!(cause(portal.log_in_as_guest("any")), "rate_limited");

    for name in ["one", "one", "two"] {
        let account = server.account(name);
        account.characters().unwrap();
        assert_eq!(cause(account.characters()), "rate_limited");
    }
}

#[test]
fn wrong_passwords_are_limited_by_name_whether_or_not_it_is_taken() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "failures_per_name_per_h = 2");
    register(&server, "ada", b"right");
    register(&server, "bob", b"right");
    assert_eq!([0; 4].map(|_| log_in(&server, "ada", b"right").status), [200; 4]);
    for spellings in [["ada", "ADA", "Ａda"], ["eve", "EVE", "Ｅve"]] {
        assert_eq!(spellings.map(|name| log_in(&server, name, b"wrong").status), [401, 401, 429]);
    }
    assert_eq!(log_in(&server, "ada", b"right").outcome(), (429, "rate_limited"));
    assert_eq!(log_in(&server, "bob", b"right").status, 200);
}

#[test]
fn behind_a_trusted_proxy_each_forwarded_source_has_its_own_limit() {
    let folder = tempdir().unwrap();
    let config = "guests = true\nregistrations_per_source_per_h = 1\ntrusted_proxies = [\"127.0.0.0/8\", \"10.0.0.1\"]";
    let status = |server: &Server, header, hops| {
        send(server, "POST", "/guests", &[(header, hops)], "").status
    };
    let server = start(&folder, config);
    let cases = [
        ("192.0.2.1", 200),
        ("192.0.2.2", 200),
        ("192.0.2.3, 192.0.2.1, 10.0.0.1", 429),
        ("::ffff:192.0.2.2", 429),
        ("2001:db8:0:1::1", 200),
        ("2001:db8:0:1:ffff::2", 429),
        ("2001:db8:0:2::1", 200),
    ];
    assert_eq!(cases.map(|(hops, _)| (hops, status(&server, "x-forwarded-for", hops))), cases);
    server.portal().forwarding_for([192, 0, 2, 4].into()).register_guest().unwrap();
    assert_eq!(status(&server, "x-forwarded-for", "192.0.2.4"), 429);
    drop(server);

    let server = start(&folder, &format!("{config}\nforwarded_header = \"X-Real-IP\""));
    let sources = ["192.0.2.1", "192.0.2.2"];
    assert_eq!(sources.map(|hop| status(&server, "x-real-ip", hop)), [200, 200]);
    assert_eq!(sources.map(|hop| status(&server, "x-forwarded-for", hop)), [200, 429]);
}

#[test]
fn strangers_who_guess_do_not_lock_a_player_out_at_home() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "failures_per_name_per_h = 1\ntrusted_proxies = [\"127.0.0.1\"]");
    register(&server, "ada", b"right");
    let from = |source, stretched: &[u8]| {
        let body = proof(&challenge(&server, "ada"), stretched).to_string();
        send(&server, "POST", "/sessions/password", &[("x-forwarded-for", source)], &body).status
    };
    assert_eq!([from("192.0.2.1", b"right"), from("192.0.2.2", b"wrong")], [200, 401]);
    assert_eq!([from("192.0.2.3", b"right"), from("192.0.2.1", b"right")], [429, 200]);
}
