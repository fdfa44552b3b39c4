//! What each release has stored opens whole.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use serde_json::{Value, json};
use throng_client::deal::Retinue;
use throng_client::updates::{Installation, Launcher};
use throng_client::{Client, Options};
use throng_codec::play::Shelf;

use super::{assert_extends, copy, read_json, releases};
use crate::player::Player;
use crate::rig::{self, Server};
use crate::storage::site::Site;

pub const CONFIG: &str = "shards = 2\ntick_hz = 20\njournal_days = 36500\nguests = true
modules.scripts = { budget_us = 1000000, run_ms = 1000 }
modules.mercenaries.budget_us = 1000000";
pub const PASSWORD: &str = "correct horse";
pub const KEYS: [&str; 6] =
    ["token.key", "service.key", "service.key.previous", "salt.key", "pack.key", "admin.token"];

/// All that the first character finds when it logs in, and that operators have changed.
pub fn findings(server: &Server<'_>) -> Value {
    let account = server.portal().log_in("ada", PASSWORD).unwrap();
    let mut ada = Player::join(server, &account, 1);
    ada.wait(|it| {
        it.guild().is_some() && it.quests().count() > 0 && it.latest::<Retinue>().is_some()
    });
    ada.ask(|it| it.say("/diary")).unwrap();
    let (diary, client) = (ada.hear("Diary: "), &ada.client);
    let (sheet, character) = (client.hero().sheet(), client.character().unwrap());
    let holdings = [&character.holdings, &character.account].map(|held| {
        let items = held.items.iter().map(|(id, it)| {
            let (place, quality) = (it.place, it.quality);
            json!([id, it.template, it.count, place.area.0, place.slot, quality.durability])
        });
        json!({ "balances": held.balances, "items": Vec::from_iter(items) })
    });
    let goals =
        client.quests().flat_map(|it| it.goals.iter().map(|it| [it.subject.0, it.done, it.needed]));
    let report = |words: &str| rig::report(server.folder, &Vec::from_iter(words.split(' ')));
    json!({
        "sheet": [sheet.level, sheet.experience, sheet.points, sheet.attribute("strength")],
        "skills": Vec::from_iter(client.hero().skills().map(|(skill, level)| (skill.0, level))),
        "spells": Vec::from_iter(client.hero().spells().iter().map(|it| it.0)),
        "place": [client.map().unwrap().name, client.my_body().unwrap().1.position],
        "holdings": holdings,
        "goals": Vec::from_iter(goals),
        "guild": client.guild().unwrap().name,
        "mercenaries": client.latest::<Retinue>().unwrap().mercenaries.iter().count(),
        "diary": diary,
        "unknown_name": server.portal().stretch("nobody", PASSWORD).unwrap().to_text(),
        "tokens": report("admin tokens"),
        "settings": server.fetch("deploys")["deploys"][0]["settings"],
    })
}

/// The number of rows in each table.
pub fn census(site: &Site, tables: impl Iterator<Item = String>) -> Value {
    let count = |table: &str| site.texts(&format!("SELECT CAST(count(*) AS TEXT) FROM {table}"));
    tables.map(|table| (table.clone(), count(&table).remove(0))).collect()
}

on_both_engines!(a_data_folder_opens_whole);

fn a_data_folder_opens_whole(site: Site) {
    for release in releases() {
        let expected = read_json(&release.join("expected.json"));
        fs::remove_dir_all(site.data()).unwrap();
        copy(&release.join("data"), &site.data());
        if site.postgres.is_some() {
            fs::remove_file(site.data().join("realm.db")).unwrap();
            site.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
            site.sql(&fs::read_to_string(release.join("postgres.sql")).unwrap());
        }
        let database = format!("--database {}", site.url());
        site.db(&format!("migrate {database}"));
        let tables = expected["rows"].as_object().unwrap().keys().cloned();
        assert_eq!(census(&site, tables), expected["rows"]);
        assert_extends(&site.db(&format!("verify {database}")), &expected["books"], "books");

        // A checkpoint is used for an hour, by a time that its hash does not cover.
        let (file, now) =
            (site.data().join("checkpoint"), SystemTime::UNIX_EPOCH.elapsed().unwrap());
        let mut checkpoint = fs::read(&file).unwrap();
        checkpoint[16..24].copy_from_slice(&now.as_secs().to_le_bytes());
        fs::write(file, checkpoint).unwrap();
        let world = release.join(site.choose("world", "server.pack"));
        let flags = ["--world", world.to_str().unwrap(), "--database", &site.url()];
        let server = Server::start(site.path(), CONFIG, &flags);
        assert_extends(&findings(&server), &expected["findings"], "findings");
        let creatures = format!("going on from the checkpoint creatures={}", expected["creatures"]);
        assert!(server.log().contains(&creatures), "{}", server.log());
        assert!(server.fetch("audit").to_string().contains("night-shift"));
        KEYS.iter().for_each(|it| {
            assert_same_files(&site.data().join(it), &release.join("data").join(it))
        });

        let secret = fs::read_to_string(release.join("secret")).unwrap().parse().unwrap();
        server.portal().log_in_with_secret("ada", &secret).unwrap();
        // It never runs a frame, so it fetches nothing.
        let mut client = Client::connect(server.token(99), Options::default()).unwrap();
        client.restore_templates(&fs::read(release.join("templates")).unwrap()).unwrap();
        assert_eq!(client.template(Shelf::CREATURES, "wolf").unwrap().id, "wolf");
    }
}

#[test]
fn worlds_and_packs_open_whole() {
    for release in releases() {
        let checked = ["world", "server.pack"].map(|it| rig::report(&release, &["check", it]));
        assert_eq!(checked[0]["version"], checked[1]["version"]);
        let map = rig::report(&release, &["map", "info", "world/maps/terrace.grid"]);
        assert_extends(&map, &read_json(&release.join("expected.json"))["grid"], "grid");

        let (folder, pack) = (tempfile::tempdir().unwrap(), release.join("client.pack"));
        let key = rig::report(&release, &["check", "client.pack"])["pack"]["key"].take();
        let (key, pack) = (key.as_str().unwrap(), pack.to_str().unwrap());
        let words = ["launch", "--no-start", "--dir", "game", "--key", key, "--from", pack];
        let installed = rig::report(folder.path(), &words);
        let installed = folder.path().join(installed["folder"].as_str().unwrap());
        assert_same_files(&installed.join("assets"), &release.join("world/assets"));
        let templates = Installation::templates(&installed, "de").unwrap();
        assert!(String::from_utf8_lossy(&templates).contains("Krieger"));
    }
}

#[test]
fn a_launcher_goes_on_with_its_folder_and_takes_a_new_pack_under_the_same_key() {
    for release in releases() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        copy(&release.join("launcher"), &folder.join("launcher"));
        copy(&release.join("data/pack.key"), &folder.join("pack.key"));
        let launcher = Launcher::open(&folder.join("launcher"), None).unwrap();
        let installed = launcher.installed().unwrap();
        assert_same_files(&installed.folder().join("assets"), &release.join("world/assets"));

        copy(&release.join("world"), &folder.join("world"));
        let words = "pack world --client --number 1 --data . --out next.pack";
        rig::report(folder, &Vec::from_iter(words.split(' ')));
        let next = launcher.update(folder.join("next.pack").to_str().unwrap(), true, |_| {});
        assert_eq!(next.unwrap().number(), 1);
    }
}

fn assert_same_files(found: &Path, expected: &Path) {
    match fs::read_dir(expected) {
        Ok(entries) => entries
            .map(Result::unwrap)
            .for_each(|it| assert_same_files(&found.join(it.file_name()), &it.path())),
        Err(_) => assert!(fs::read(found).unwrap() == fs::read(expected).unwrap(), "{found:?}"),
    }
}
