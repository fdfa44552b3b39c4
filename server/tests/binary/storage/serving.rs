//! A server finds its realm again, and keeps others away from it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;
use serde_json::json;

use super::postgres::PASSWORD;
use super::site::{SMALL, Site, get, grant, granted};
use crate::rig::Server;

on_both_engines!(a_realm_outlasts_its_server, a_second_server_is_refused);

fn a_realm_outlasts_its_server(site: Site) {
    let server = site.serve();
    let first = json!({ "transaction": 1, "items": [1], "repeat": false });
    assert_eq!(grant(&server, "a"), (200, first));
    assert!(!server.log().contains(PASSWORD));
    server.signal(Signal::KILL);

    // The folder remembers its database.
    let server = Server::start(site.path(), SMALL, &[]);
    assert_eq!(grant(&server, "a").1["repeat"], true);
    let sword = json!({ "id": 1, "template": "sword", "version": 2, "data": "00ff" });
    let bank = json!({ "balances": { "gold": 1 }, "items": [sword] });
    assert_eq!(get(&server, "holders/escrow:bank"), (200, bank));
    assert_eq!(grant(&server, "b").0, 200);
    assert!(server.signal(Signal::TERM).success());
    assert_eq!(granted(&site.serve()), 2);

    let secrets = [site.data().join("database.url")].into_iter();
    for file in secrets.chain(site.database().path().map(Into::into)) {
        assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o600);
    }
}

fn a_second_server_is_refused(site: Site) {
    let server = site.serve();
    let file = site.database().path().map(|path| format!("sqlite:{}", path.display()));
    let error = site.refusal(&["--data", "other", "--database", &file.unwrap_or(site.url())]);
    assert!(error.contains("--database: ") && error.contains("another server"), "{error}");
    assert!(!error.contains(PASSWORD), "{error}");
    assert_eq!(grant(&server, "a").0, 200);
}
