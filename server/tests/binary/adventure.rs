//! The starter world, played from creation to a restart, and a world that changes while it runs.

use std::path::Path;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::json;
use throng_client::game::{Stat, Status};
use throng_client::login::NewCharacter;
use throng_client::{Client, Event, Key};

use crate::player::{Player, nearest};
use crate::rig::{Server, error, report, run, wait_for};

#[test]
fn a_player_levels_up_beats_the_dungeon_dies_respawns_and_finds_it_all_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), "shards = 2", &[]);
    let account = server.portal().register("ada@example.com", "a long password").unwrap();
    assert!(
        account
            .create_with(&NewCharacter::named("Ada").class("pirate"))
            .unwrap_err()
            .to_string()
            .contains("warrior")
    );
    let ada =
        account.create_with(&NewCharacter::named("Ada").class("warrior").race("human")).unwrap().id;
    let mut player = Player::join(&server, &account, ada);
    player.wait(|client| client.hero().zone() == Some(Key::of("town")));

    // Three wolves are worth 105, and the second level costs 100.
    for _ in 0..3 {
        player.skip_to([128.0, 168.0]);
        player.kill("wolf");
    }
    player.wait(|client| client.hero().sheet().level == 2);
    let (strength, health) = (
        player.client.hero().sheet().attribute("strength"),
        player.client.hero().sheet().stat(Stat::HEALTH),
    );
    player.client.spend_points("strength", 5).unwrap();
    player.wait(|client| client.hero().sheet().points == 0);
    assert_eq!(player.client.hero().sheet().stat(Stat::HEALTH), health + 5.0 * 25.0);

    let copy = player.enter_crypt();
    player.skip_to([24.0, 25.0]);
    let door = player.find("crypt_door");
    player.client.use_object(door).unwrap();
    player.wait(|client| client.entity(door).unwrap().barrier().is_none());
    player.kill("crypt_lord");
    for line in ["Who wakes me?", "Rise, and hold them!", "The dark will have me back!"] {
        player.hear(line);
    }
    let is_rattle = |it: &Event| matches!(it, Event::Hit(hit) if hit.cause == Key::of("rattle"));
    assert!(player.events.iter().any(is_rattle));
    player.wait(|client| nearest(client, "restless_bones").is_none());
    player.wait(|client| client.hero().bindings().any(|binding| binding.is_locked));
    player.skip_to([24.0, 6.0]);
    let chest = player.find("crypt_chest");
    player.client.use_object(chest).unwrap();
    player.wait(|client| client.entity(chest).unwrap().status().is(Status::USED));

    player.skip_to([6.0, 36.0]);
    player.wait(|client| client.my_fields().status().is(Status::FIGHTING));
    player.admin("vitals", json!({ "health": 1, "mana": 0, "stamina": 0 }));
    player.wait(|client| client.hero().respawn_in() == Some(Duration::ZERO));
    assert!(
        player.events.iter().any(|it| matches!(it, Event::Died(died) if died.killer.is_some()))
    );
    player.client.respawn().unwrap();
    player.wait(|client| !client.hero().is_dead() && client.hero().zone() == Some(Key::of("town")));

    let summary = |client: &Client| {
        let (hero, sheet) = (client.hero(), client.hero().sheet());
        let numbers = (sheet.level, sheet.experience, sheet.points, sheet.attribute("strength"));
        (
            numbers,
            hero.skills().collect::<Vec<_>>(),
            hero.spells().to_vec(),
            client.my_fields().look(),
            client.my_body().unwrap().1.position,
        )
    };
    let before = summary(&player.client);
    assert!(before.0.0 >= 4 && before.0.3 == strength + 5 && !before.1.is_empty(), "{before:?}");
    assert_eq!(server.total("counters", "faults"), 0);
    let Player { client: _connected, .. } = player;
    assert!(server.signal(Signal::TERM).success());

    let server = Server::start(folder.path(), "shards = 2", &[]);
    let account = server.portal().log_in("ada@example.com", "a long password").unwrap();
    assert_eq!(account.characters().unwrap()[0].level, before.0.0);
    let mut player = Player::join(&server, &account, ada);
    assert_eq!((summary(&player.client), player.enter_crypt()), (before, copy));
    let chest = player.find("crypt_chest");
    // It is shown whole until the realm has said otherwise.
    player.wait(|client| client.entity(chest).unwrap().status().is(Status::USED));
    assert!(nearest(&player.client, "crypt_lord").is_none());
}

fn rewrite(file: &Path, from: &str, to: &str) {
    let text = std::fs::read_to_string(file).unwrap();
    assert!(text.contains(from));
    std::fs::write(file, text.replacen(from, to, 1)).unwrap();
}

#[test]
fn a_world_reloads_on_all_shards_at_one_tick_and_a_bad_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, world) = (folder.path(), folder.path().join("my world"));
    report(folder, &["init", "my world"]);
    let edit = |file: &str, from: &str, to: &str| rewrite(&world.join(file), from, to);
    let server = Server::start(folder, "shards = 2", &["--world", "my world"]);
    let mut client = server.join(1);
    assert_eq!(report(folder, &["reload"])["changed"], false);

    edit("rules/stats.toml", "base = 100", "base = 9000");
    edit("areas/vale.toml", "creature = \"wolf\"", "creature = \"wulf\"");
    let refused = run(folder, &["reload"]);
    assert!(
        !refused.status.success()
            && String::from_utf8_lossy(&refused.stderr).contains("areas/vale.toml:")
    );
    edit("areas/vale.toml", "wulf", "wolf");
    edit("maps/arena.map", "....", "..@.");
    assert!(error(folder, &["reload"]).contains("restart"));
    assert_eq!(server.total("counters", "reload_tick"), 0);

    edit("maps/arena.map", "..@.", "....");
    let reloaded = report(folder, &["reload"]);
    assert!(
        reloaded["ticks"][0] == reloaded["ticks"][1] && reloaded["ticks"][0] != 0,
        "{reloaded}"
    );
    while client.hero().sheet().stat(Stat::HEALTH) < 9000.0 {
        wait_for(&mut client, |event| matches!(event, Event::SheetChanged));
    }
    assert_eq!(format!("{:016x}", client.content_version().unwrap()), reloaded["version"]);
}

#[test]
fn the_built_in_world_cannot_be_reloaded() {
    let folder = tempfile::tempdir().unwrap();
    let _server = Server::start(folder.path(), "shards = 1", &[]);
    assert!(error(folder.path(), &["reload"]).contains("--world"));
}

#[test]
fn bots_that_play_fight_what_is_near() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, areas) = (folder.path(), folder.path().join("world/areas"));
    report(folder, &["init", "world"]);
    // The wolves come to town, so that no bot has to find the way out by luck.
    rewrite(&areas.join("town.toml"), "pvp = \"safe\"", "");
    let wolves = "at = [108, 176], size = [40, 20], count = 7";
    rewrite(&areas.join("vale.toml"), wolves, "at = [122, 122], size = [12, 12], count = 30");
    let server = Server::start(folder, "shards = 2", &["--world", "world"]);
    let counts = report(folder, &["bots", "--play", "--players", "16", "--seconds", "12"]);
    assert!(
        ["attacks", "casts", "hits"].iter().all(|key| counts[key].as_u64() > Some(0)),
        "{counts}"
    );
    assert_eq!(server.total("counters", "faults"), 0);
}
