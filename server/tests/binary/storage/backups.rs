//! `throng db backup`, `restore` and `copy`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use rustix::process::Signal;
use serde_json::json;
use throng_realm::store::sql::{Access, Connection, Database};

use super::site::{SMALL, Site, block_on, grant, granted, sql, texts};
use crate::rig::{self, Server, eventually};

on_both_engines!(a_backup_under_writes_is_restored, a_bad_backup_changes_nothing);

fn a_backup_under_writes_is_restored(site: Site) {
    let (server, confirmed) = (site.serve(), AtomicU64::new(0));
    let (before, saved) = std::thread::scope(|scope| {
        let backup = scope.spawn(|| {
            eventually(|| confirmed.load(SeqCst) >= 5);
            let before = confirmed.load(SeqCst);
            assert!(site.db("verify")["transactions"].as_u64() >= Some(before));
            (before, site.db("backup saved")["transactions"].as_u64().unwrap())
        });
        while !backup.is_finished() && confirmed.load(SeqCst) < 2000 {
            assert_eq!(grant(&server, &confirmed.load(SeqCst).to_string()).0, 200);
            confirmed.fetch_add(1, SeqCst);
        }
        backup.join().unwrap()
    });
    assert!((before..=confirmed.load(SeqCst)).contains(&saved));
    assert_eq!(grant(&server, "after").0, 200);

    let file = site.path().join("saved");
    let bytes = fs::read(&file).unwrap();
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    assert!(site.db_error("backup saved").contains("it exists already"));
    assert!(site.db_error("restore saved --replace").contains("a server is running"));
    assert!(site.db_error("copy --to sqlite:other").contains("a server is running"));
    server.signal(Signal::KILL);
    assert!(site.db_error("restore saved").contains("it holds a realm already"));
    assert_eq!(site.db("restore saved --replace")["transactions"], saved);
    let server = site.serve();
    assert_eq!(granted(&server), saved);
    assert_eq!(grant(&server, "after").1["transaction"], saved + 1);

    // It is all that another machine needs, and reading it leaves nothing behind.
    site.db("restore saved --data elsewhere");
    assert_eq!(site.db("verify --data elsewhere")["items"], saved);
    assert_eq!(site.db("verify saved")["items"], saved);
    let names = fs::read_dir(site.path()).unwrap().map(|it| it.unwrap().file_name());
    let is_litter = |name: &str| name.starts_with("saved-") || name.contains("draft");
    assert_eq!(names.filter(|name| is_litter(name.to_str().unwrap())).count(), 0);
    assert!(fs::read(&file).unwrap() == bytes);
}

fn a_bad_backup_changes_nothing(site: Site) {
    site.fill(2);
    site.db("backup good");
    let (good, bad) = (fs::read(site.path().join("good")).unwrap(), site.path().join("bad"));
    assert!(site.db_error("restore bad --replace").contains("no such file"));
    for (bytes, why) in
        [(&b""[..], "no backup"), (b"text", "no backup"), (&good[..9000], "damaged")]
    {
        fs::write(&bad, bytes).unwrap();
        let error = site.db_error("restore bad --replace");
        assert!(error.contains(why), "{error}");
    }
    fs::write(&bad, &good).unwrap();
    sql(&Database::file(&bad), "UPDATE balances SET amount = 99");
    assert!(site.db_error("restore bad --replace").contains("do not balance"));
    assert!(site.db_error("backup nowhere/good").contains("check that its folder"));
    assert_eq!(site.db("verify")["circulating"], json!({ "gold": 2 }));

    // Damaged books are still saved, but not as a success.
    site.sql("UPDATE balances SET amount = 99");
    assert!(site.db_error("backup evidence").contains("it has been written, but"));
}

#[test]
fn a_file_that_cannot_be_opened_any_more_is_replaced() {
    let site = Site::sqlite();
    site.fill(2);
    site.db("backup good");
    fs::write(site.data().join("realm.db"), [7; 8192]).unwrap();
    assert!(site.db_error("restore good").contains("add --replace"));
    site.db("restore good --replace");
    assert_eq!(granted(&site.serve()), 2);
}

#[test]
fn a_realm_moves_to_postgres_and_back() {
    let Some(target) = Site::postgres() else { return };
    let (site, url) = (Site::sqlite(), target.url());
    site.fill(3);
    site.sql("CREATE TABLE notes (text TEXT)");
    let copy = format!("copy --to {url}");
    {
        let _running = site.serve();
        let file = site.data().join("realm.db");
        let error = target.db_error(&format!("{copy} --database sqlite:{}", file.display()));
        assert!(error.contains("another server"), "{error}");
    }

    // A failure at the last table leaves nothing, and a realm that nobody has used counts as empty.
    drop(target.serve());
    target.sql("ALTER TABLE moves ADD CONSTRAINT few CHECK (number < 3)");
    assert!(site.db_error(&copy).contains("\"few\""));
    assert_eq!(target.db("verify")["rows"], 1);
    target.sql("ALTER TABLE moves DROP CONSTRAINT few");

    let report = site.db(&copy);
    assert_eq!((&report["transactions"], &report["left_out"]), (&json!(3), &json!(["notes"])));
    assert!(site.db_error(&copy).contains("it holds a realm already"));
    let server = Server::start(site.path(), SMALL, &["--database", &url]);
    assert_eq!(grant(&server, "0").1["repeat"], true);
    assert_eq!((grant(&server, "moved").0, granted(&server)), (200, 4));
    server.signal(Signal::TERM);

    assert!(site.db_error("copy --to sqlite").contains("it holds a realm already"));
    assert_eq!(site.db("copy --to sqlite:back.db")["transactions"], 4);
    assert_eq!(rig::report(site.path(), &["db", "verify", "back.db"])["items"], 4);
}

#[test]
fn a_postgres_that_sorts_text_by_a_language_is_backed_up_and_restored() {
    let Some(site) = Site::postgres() else { return };
    site.sql("CREATE DATABASE english LOCALE_PROVIDER icu ICU_LOCALE 'en-US' TEMPLATE template0");
    let url = site.url().strip_suffix("postgres").unwrap().to_owned() + "english";
    let database = Database::parse(&url, &site.data()).unwrap();
    site.db(&format!("migrate --database {url}"));
    sql(&database, "INSERT INTO scripts_variables VALUES ('Zone', 0, '1'), ('apple', 0, '2')");
    let names = || texts(&database, "SELECT name FROM scripts_variables ORDER BY name");
    assert_eq!(names(), ["apple", "Zone"]);
    site.db(&format!("backup saved --database {url}"));
    site.db(&format!("restore saved --replace --database {url}"));
    assert_eq!(names(), ["apple", "Zone"]);
}

#[test]
fn a_file_whose_log_is_being_read_is_not_replaced() {
    let site = Site::sqlite();
    site.fill(1);
    site.db("backup old");
    let server = site.serve();
    assert_eq!(grant(&server, "new").0, 200);
    server.signal(Signal::KILL);
    block_on(async {
        let mut reader = Connection::open(&site.database(), Access::Read).await.unwrap();
        reader.run("BEGIN; SELECT * FROM realm").await.unwrap();
        assert!(site.db_error("restore old --replace").contains("is using this database"));
        reader.close().await;
    });
    assert_eq!(granted(&site.serve()), 2);
}
