//! Writes this release's folder in `tests/released`. `CONTRIBUTING.md` says when.

use std::fs;
use std::path::Path;
use std::process::Command;

use rustix::process::Signal;
use serde_json::{Value, json};
use throng_client::login::NewCharacter;
use throng_client::{Key, wire::Message};
use throng_codec::deal::{FoundGuild, Give, JoinChannel, Room, Said, Say};
use throng_codec::messages::Ping;
use throng_codec::play::{Cast, ContentVersion, Shelf, Template, TemplateRequest};
use throng_content::Map;

use super::stored::{CONFIG, KEYS, PASSWORD, census, findings};
use super::{copy, exchange, tests_folder};
use crate::modules::write_world;
use crate::player::Player;
use crate::rig::{self, Server};
use crate::storage::site::{Site, post};

const DIARY: &str = r#"throng.on("command", "write", function(me, event)
	me:save("diary", event.text)
	me:deal({ name = "write", set = { weather = "fair" } })
end)

throng.on("dealt", "write", function(me)
	me:notify("Written.")
end)

throng.on("command", "diary", function(me)
	me:notify(`Diary: {me:saved("diary")}, {throng.get("weather")}, first edition`)
end)
"#;

/// A baked map with paint on it, and a mercenary whose contract never lapses.
const EXTRAS: &str = r#"maps.terrace = { file = "maps/terrace.grid", paint = "maps/terrace.paint" }
mercenaries.squire = { role = "tank", creature = "shieldbearer", brokers = ["broker"], fee = 1, upkeep = 0 }
"#;

fn throng(folder: &Path, words: &str) -> Value {
    rig::report(folder, &Vec::from_iter(words.split(' ')))
}

fn write_files(folder: &Path) {
    let paint = "throng paint 1\n2 3 4 blocked\n5 0 2 0.5\n";
    write_world(
        folder,
        &[("scripts/diary.luau", DIARY), ("extras.toml", EXTRAS), ("maps/terrace.paint", paint)],
    );
    let floors = (0..256).map(|cell| if cell % 17 == 16 { Map::BLOCKED } else { cell / 16 });
    let terrace = Map::from_floors("terrace", 16, 16, floors.collect()).unwrap();
    fs::write(folder.join("world/maps/terrace.grid"), terrace.to_grid()).unwrap();
    for unread in ["world.schema.json", ".taplo.toml", "scripts/throng.d.luau"] {
        fs::remove_file(folder.join("world").join(unread)).unwrap();
    }
    fs::remove_dir_all(folder.join("world/.vscode")).unwrap();
    throng(folder, "pack world --out server.pack");
    throng(folder, "pack world --client --out client.pack");
    let key = throng(folder, "check client.pack")["pack"]["key"].take();
    let key = key.as_str().unwrap();
    throng(folder, &format!("launch --no-start --dir launcher --key {key} --from client.pack"));
}

/// Ada does one of each thing that leaves something of hers, and bots fill the other tables.
fn live(server: &Server<'_>) {
    let account = server.portal().register("ada", PASSWORD).unwrap();
    let id = account.create_with(&NewCharacter::named("Ada").class("warrior")).unwrap().id;
    let gold =
        json!({ "from": "source:shop", "to": "character:1", "currency": "gold", "amount": 5000 });
    assert_eq!(post(server, &json!({ "id": "1", "reason": "grant", "moves": [gold] })).0, 200);
    let mut ada = Player::join(server, &account, id);
    ada.ask(|it| it.found_guild("Old Guard")).unwrap();
    ada.ask(|it| it.request(None, &Give::new(false, None, "gold", 70, Default::default())))
        .unwrap();
    ada.ask(|it| it.say("/write a long day")).unwrap();
    ada.hear("Written.");
    let warden = approach(&mut ada, "warden");
    ada.ask(|it| it.accept_quest(warden, "wolves")).unwrap();
    for _ in 0..3 {
        ada.skip_to([128.0, 168.0]);
        ada.kill("wolf");
    }
    ada.wait(|client| client.hero().sheet().points > 0);
    ada.client.spend_points("strength", 2).unwrap();
    let broker = approach(&mut ada, "broker");
    ada.ask(|it| it.hire(broker, "squire")).unwrap();
    ada.wait(|client| !client.my_fields().status().is(throng_client::game::Status::FIGHTING));
    ada.wait(|client| client.template(Shelf::CREATURES, "wolf").is_some());
    let (folder, secret) = (server.folder, server.portal().stretch("ada", PASSWORD).unwrap());
    fs::write(folder.join("templates"), ada.client.save_templates()).unwrap();
    fs::write(folder.join("secret"), secret.to_text()).unwrap();
    drop(ada);

    throng(folder, "bots --play --players 16 --seconds 40");
    throng(folder, "admin tokens --add night-shift --role game_master");
    throng(folder, "admin keys service");
    copy(&folder.join("world"), &folder.join("patch"));
    fs::write(folder.join("patch/scripts/diary.luau"), DIARY.replace("first", "second")).unwrap();
    throng(folder, "deploy patch --no-canary --set max_players=900");
}

fn approach(player: &mut Player<'_>, kind: &str) -> throng_client::EntityId {
    player.skip_to([128.0, 128.0]);
    let id = player.find(kind);
    let [x, y, _] = player.client.entity(id).unwrap().pose().position;
    player.skip_to([x, y + 1.0]);
    id
}

fn message<'a, M: Message<'a>>(is_request: bool, message: M) -> Value {
    json!({ "is_request": is_request, "tag": M::TAG, "body": hex::encode(message.to_bytes()) })
}

/// Of each answer it keeps the bytes up to the first that differs between runs, days or releases.
fn record_exchange(world: &Path) -> Value {
    let script = json!({
        "calls": [
            { "route": "GET /api/v1/realms" },
            { "route": "GET /api/v1/creation?language=de" },
            { "route": "GET /api/v1/account" },
            { "route": "POST /api/v1/guests" },
            { "route": "POST /api/v1/characters", "body": { "name": "Bob", "class": "warrior" } },
            { "route": "POST /api/v1/characters", "body": { "name": "bob" } },
            { "route": "GET /api/v1/characters" },
            { "route": "POST /api/v1/characters/1/select" },
        ],
        "messages": [
            {},
            message(false, Ping::new(b"anyone there?")),
            message(false, TemplateRequest::new(Shelf::CREATURES, Key::of("wolf"), "de")),
            message(false, Cast::new(Key::of("rend"), None, None, 0)),
            message(true, JoinChannel::new("trade")),
            message(true, Say::new(Room::CHANNEL, "trade", "Grüße")),
            message(true, Give::new(false, None, "gold", 30, Default::default())),
            message(true, FoundGuild::new("Paupers")),
        ],
    });
    let [mut first, others @ ..] =
        [(); 4].map(|()| exchange::play(world, &script, |_, _, frames| frames == 130));
    for (at, message) in first["messages"].as_array_mut().unwrap().iter_mut().enumerate() {
        let answers = message["answers"].as_array().unwrap().iter().filter_map(|answer| {
            let (tag, body) = (answer[0].as_u64()? as u32, answer[1].as_str()?);
            let shared = |run: &Value| {
                let alike =
                    run["messages"][at]["answers"].as_array()?.iter().filter(|it| it[0] == tag);
                let same = |it: &Value| {
                    body.bytes()
                        .zip(it[1].as_str().unwrap().bytes())
                        .take_while(|(a, b)| a == b)
                        .count()
                };
                alike.map(same).max()
            };
            let length = others.iter().map(shared).min()??;
            let is_passing = [ContentVersion::TAG, Template::TAG, Said::TAG].contains(&tag);
            Some(json!([tag, body[..if is_passing { 0 } else { length & !1 }]]))
        });
        message["answers"] = Vec::from_iter(answers).into();
    }
    first
}

#[test]
#[ignore = "it rewrites this release's fixtures"]
fn record_release() {
    let (site, release) =
        (Site::sqlite(), tests_folder().join("released").join(env!("CARGO_PKG_VERSION")));
    write_files(site.path());
    let server = Server::start(site.path(), CONFIG, &["--world", "world"]);
    live(&server);
    let findings = findings(&server);
    assert!(findings["diary"].as_str().unwrap().ends_with("second edition"));
    rig::eventually(|| server.total("counters", "characters") == 0);
    assert!(server.signal(Signal::TERM).success());
    let log = fs::read_to_string(site.path().join("log")).unwrap();
    let creatures = log.split_once("checkpoint written creatures=").unwrap().1.split(' ').next();

    let postgres = Site::postgres().unwrap();
    site.db(&format!("copy --to {}", postgres.url()));
    let flags = ["--no-owner", "--no-privileges", "--rows-per-insert=1000"];
    let dump = Command::new("pg_dump").args(flags).arg(postgres.url()).output().unwrap();
    let dump = String::from_utf8(dump.stdout).unwrap();
    let statements = dump.lines().filter(|it| !it.is_empty() && !it.starts_with(['-', '\\']));
    let tables = site
        .texts("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'throng%'");
    let mut books = site.db("verify");
    books
        .as_object_mut()
        .unwrap()
        .retain(|key, _| ["transactions", "items", "circulating"].contains(&&**key));
    let expected = json!({
        "rows": census(&site, tables.into_iter()),
        "books": books,
        "findings": findings,
        "creatures": creatures.unwrap().parse::<u64>().unwrap(),
        "grid": throng(site.path(), "map info world/maps/terrace.grid"),
    });

    let _ = fs::remove_dir_all(&release);
    fs::create_dir_all(release.join("data")).unwrap();
    for name in ["world", "server.pack", "client.pack", "launcher", "templates", "secret"] {
        copy(&site.path().join(name), &release.join(name));
    }
    let state =
        ["realm.db", "database.url", "checkpoint", "live.json", "operators.json", "deploys"];
    for name in state.into_iter().chain(KEYS) {
        copy(&site.data().join(name), &release.join("data").join(name));
    }
    fs::write(
        release.join("postgres.sql"),
        String::from_iter(statements.flat_map(|it| [it, "\n"])),
    )
    .unwrap();
    let audit = fs::read_to_string(site.data().join("audit.jsonl")).unwrap();
    fs::write(
        release.join("data/audit.jsonl"),
        audit.replace(site.path().to_str().unwrap(), "/srv"),
    )
    .unwrap();
    fs::write(release.join("expected.json"), format!("{expected:#}\n")).unwrap();
    let exchange = record_exchange(&release.join("world"));
    fs::write(release.join("exchange.json"), format!("{exchange:#}\n")).unwrap();
}
