//! A server finds its realm again, and keeps others away from it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rustix::process::{Signal, kill_process};
use serde_json::json;

use super::postgres::PASSWORD;
use super::site::{SMALL, Site, get, grant, granted, process_in};
use crate::rig::Server;

on_both_engines!(
    a_realm_outlasts_its_server,
    a_second_server_is_refused,
    a_realm_that_is_gone_is_not_replaced_by_an_empty_one
);

fn a_realm_outlasts_its_server(site: Site) {
    let server = site.serve();
    let first = json!({ "transaction": 1, "items": [1], "repeat": false });
    assert_eq!(grant(&server, "a"), (200, first));
    assert!(!server.log().contains(PASSWORD));
    server.signal(Signal::KILL);

    // The folder remembers its database.
    let server = Server::start(site.path(), SMALL, &[]);
    assert_eq!(grant(&server, "a").1["repeat"], true);
    let sword = json!({ "id": 1, "template": "sword", "count": 1, "version": 2, "data": "00ff",
        "area": "bags", "rarity": "common", "bound": false, "durability": 0, "max_durability": 0 });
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

fn a_realm_that_is_gone_is_not_replaced_by_an_empty_one(site: Site) {
    site.fill(1);
    match site.database().path() {
        Some(path) => fs::remove_file(path).unwrap(),
        None => site.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public"),
    }
    assert!(site.refusal(&[]).contains("realm was here, and is gone"));
    site.db("migrate");
    assert_eq!(granted(&site.serve()), 0);
}

#[test]
fn a_server_that_has_been_replaced_stops() {
    let Some(site) = Site::postgres() else { return };
    let (mut old, other) = (site.serve(), Site::sqlite());
    assert_eq!(grant(&old, "a").0, 200);
    let pid = process_in(site.path());
    kill_process(pid, Signal::STOP).unwrap();
    site.cut_sessions();
    let new = Server::start(other.path(), SMALL, &["--database", &site.url()]);
    assert_eq!(grant(&new, "b").0, 200);
    kill_process(pid, Signal::CONT).unwrap();
    assert!(!old.wait().success() && old.log().contains("another server has taken over"));
    assert_eq!(granted(&new), 2);
}

#[test]
fn a_postgres_that_cannot_be_used_is_explained_without_the_password() {
    let Some(mut site) = Site::postgres() else { return };
    site.sql("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0");
    let refused = |site: &Site, url: String, why: &str| {
        let error = site.refusal(&["--database", &url]);
        assert!(error.contains(why) && !error.contains(PASSWORD), "{error}");
    };
    let named = |name| site.url().strip_suffix("postgres").unwrap().to_owned() + name;
    refused(&site, named("latin"), "its encoding is LATIN1");
    refused(&site, named("absent"), "\"absent\" does not exist");
    refused(&site, site.url().replace('@', "x@"), "password authentication failed");
    for unproven in ["sslmode=verify-ca", "sslmode=require&sslrootcert=ca.pem"] {
        refused(&site, format!("{}?{unproven}", site.url()), "only verify-full does");
    }
    site.postgres.as_mut().unwrap().kill();
    refused(&site, site.url(), "check that PostgreSQL runs there");
}

#[test]
fn a_bad_url_is_not_repeated() {
    let site = Site::sqlite();
    for url in [
        "mysql://me:SECRET@127.0.0.1/realm",
        "postgres://127.0.0.1:12/SECRET@127.0.0.1/realm",
        "postgres://me:SECRET@127.0.0.1:port/realm",
        "host=127.0.0.1 password=SECRET",
        "sqlite::memory:",
    ] {
        let error = site.refusal(&["--database", url]);
        assert!(error.contains("names no database") && !error.contains("SECRET"), "{error}");
    }
}

#[test]
fn a_file_that_a_config_names_is_beside_the_config_however_it_is_written() {
    let site = Site::sqlite();
    fs::create_dir(site.path().join("etc")).unwrap();
    for (start, file) in [("sqlite:", "one.db"), ("sqlite://", "two.db")] {
        fs::write(site.path().join("etc/a.toml"), format!("database = '{start}{file}'")).unwrap();
        site.db(&format!("migrate --config etc/a.toml --data for-{file}"));
        assert!(site.path().join("etc").join(file).exists());
    }
}
