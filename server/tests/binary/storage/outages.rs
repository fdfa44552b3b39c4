//! While the database is away, the world ticks and nothing is confirmed. Then all recovers.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::{Resource, Rlimit, Signal, getrlimit, prlimit};
use serde_json::{Value, json};

use super::postgres::{PASSWORD, hand_over, skip};
use super::site::{SMALL, Site, get, grant, granted, post, process_in, realm_stats, runtime};
use crate::rig::{Server, eventually};

on_both_engines!(while_it_is_locked, while_its_disk_is_full);

/// The server's database is in trouble, which is reported with `why`, until `mend` is called.
fn sit_out(server: &Server, why: &str, mend: impl FnOnce()) {
    // It is large enough to need new pages.
    let sword = json!({ "from": "source:shop", "to": "escrow:vault", "template": "sword" });
    let body = json!({ "id": "during", "reason": "test", "moves": vec![sword; 200] });
    let before = realm_stats(server)["transactions"].as_u64().unwrap();
    let readiness = || server.get("/readyz", "");
    std::thread::scope(|scope| {
        let asking = scope.spawn(|| eventually(|| post(server, &body).0 == 200));
        eventually(|| matches!(readiness(), (503, text) if text.contains(why)));
        let tick = server.total("counters", "tick");
        eventually(|| server.total("counters", "tick") > tick + 2);
        assert!(!asking.is_finished() && realm_stats(server)["transactions"] == before);
        assert!(server.log().contains(why), "{}", server.log());
        mend();
    });
    eventually(|| readiness().0 == 200);
    assert!(server.log().contains("the database works again") && !server.log().contains(PASSWORD));
    assert_eq!(get(server, "holders/escrow:vault").1["items"].as_array().unwrap().len(), 200);
    let report: Value = crate::rig::report(server.folder, &["db", "verify"]);
    assert_eq!(report["transactions"], before + 1);
}

fn started<'a>(folder: &'a Path, url: &str) -> Server<'a> {
    let server = Server::start(folder, SMALL, &["--database", url]);
    assert_eq!(grant(&server, "before").0, 200);
    eventually(|| realm_stats(&server)["transactions"] == 1);
    server
}

fn while_it_is_locked(site: Site) {
    let (server, runtime) = (started(site.path(), &site.url()), runtime());
    let mut other = runtime.block_on(site.connect());
    runtime.block_on(other.run(site.choose("BEGIN IMMEDIATE", "BEGIN; LOCK realm"))).unwrap();
    let why = site.choose("database is locked", "lock timeout");
    sit_out(&server, why, || runtime.block_on(other.close()));
}

#[test]
fn while_postgres_is_stopped() {
    let Some(site) = Site::postgres() else { return };
    let (server, postgres) = (started(site.path(), &site.url()), site.postgres.as_ref().unwrap());
    postgres.freeze();
    sit_out(&server, "the database does not answer", || postgres.thaw());
}

#[test]
fn while_postgres_is_killed() {
    let Some(mut site) = Site::postgres() else { return };
    let mut postgres = site.postgres.take().unwrap();
    let server = started(site.path(), &postgres.url());
    postgres.kill();
    assert_eq!(get(&server, "transactions/1").1["error"], "unavailable");
    sit_out(&server, "Connection refused", || postgres.start());
}

#[test]
fn while_postgres_is_read_only() {
    let Some(site) = Site::postgres() else { return };
    let server = started(site.path(), &site.url());
    site.sql("ALTER DATABASE postgres SET default_transaction_read_only = on");
    site.cut_sessions();
    sit_out(&server, "read-only", || {
        site.sql("BEGIN READ WRITE; ALTER DATABASE postgres RESET ALL; COMMIT");
    });
}

#[test]
fn while_its_file_is_gone() {
    let site = Site::sqlite();
    let server = started(site.path(), "sqlite");
    let (here, there) = (site.data().join("realm.db"), site.path().join("mislaid"));
    fs::rename(&here, &there).unwrap();
    sit_out(&server, "the realm has vanished", || {
        assert!(!here.exists());
        fs::rename(&there, &here).unwrap();
    });
}

#[test]
fn nothing_is_confirmed_into_a_log_that_has_been_deleted() {
    let site = Site::sqlite();
    let server = started(site.path(), "sqlite");
    fs::remove_file(site.data().join("realm.db-wal")).unwrap();
    assert_eq!(grant(&server, "after").0, 200);
    server.signal(Signal::KILL);
    assert_eq!(granted(&site.serve()), 2);
}

#[test]
fn while_its_files_may_not_grow() {
    let site = Site::sqlite();
    let server = started(site.path(), "sqlite");
    let (pid, usual) = (process_in(site.path()), getrlimit(Resource::Fsize));
    // That leaves room for the server's log.
    prlimit(Some(pid), Resource::Fsize, Rlimit { current: Some(40_000), ..usual }).unwrap();
    sit_out(&server, "disk I/O error", || {
        prlimit(Some(pid), Resource::Fsize, usual).unwrap();
    });
}

fn while_its_disk_is_full(site: Site) {
    let Some(disk) = SmallDisk::new(site.choose(site.data(), site.path().join("disk"))) else {
        return skip("it may not mount a tmpfs");
    };
    if site.postgres.is_some() {
        hand_over(site.path());
        hand_over(&disk.0);
        site.sql(&format!("CREATE TABLESPACE small LOCATION '{}'", disk.0.display()));
        site.sql("ALTER DATABASE postgres SET default_tablespace = small");
    }
    let (server, filler) = (started(site.path(), &site.url()), disk.0.join("filler"));
    File::create(&filler).unwrap().write_all(&vec![1; SmallDisk::BYTES]).unwrap_err();
    let why = site.choose("disk is full", "No space left");
    sit_out(&server, why, || fs::remove_file(&filler).unwrap());
}

struct SmallDisk(PathBuf);

impl SmallDisk {
    const BYTES: usize = 4 << 20;

    fn new(folder: PathBuf) -> Option<Self> {
        fs::create_dir_all(&folder).unwrap();
        let options = format!("size={},mode=700", Self::BYTES);
        let mut mount = Command::new("mount");
        let output = mount.args(["-t", "tmpfs", "-o", &options, "tmpfs"]).arg(&folder).output();
        output.is_ok_and(|output| output.status.success()).then(|| Self(folder))
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(&self.0).status();
    }
}
