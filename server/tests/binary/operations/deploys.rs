//! Canaries, promotions and rollbacks, under players who cast.

use std::fs;

use rustix::process::Signal;
use serde_json::json;
use throng_client::game::Aim;

use super::*;

const MEADOW: [f32; 2] = [100.0, 155.0];

/// Writes the starter world with a spell that warriors can cast at any time, and a script.
fn write(folder: &std::path::Path, name: &str, spell: &str, script: &str) {
    rig::report(folder, &["init", name]);
    let (world, classes) = (folder.join(name), folder.join(name).join("rules/characters.toml"));
    fs::write(
        &classes,
        fs::read_to_string(&classes).unwrap().replace(r#"["rend","#, r#"["hum", "rend","#),
    )
    .unwrap();
    let hum = "[spells.hum]\nname = 'Hum'\naim = 'caster'\naffects = 'friends'\nglobal_cooldown = false\neffects = [{ type = 'heal', amount = 1 }]";
    fs::write(world.join("hum.toml"), format!("{hum}\n{spell}")).unwrap();
    let version =
        format!("throng.on('command', 'version', function(me) me:notify('version {name}') end)");
    fs::write(world.join("scripts/patch.luau"), format!("{version}\n{script}")).unwrap();
}

fn version(player: &mut Player<'_>) -> String {
    player.ask(|it| it.say("/version")).unwrap();
    player.hear("version ")["version ".len()..].into()
}

fn latest(server: &Server<'_>) -> Value {
    server.fetch("deploys")["deploys"][0].clone()
}

/// Runs `throng deploy` while the players cast. Returns whether it has succeeded, and its report.
fn deploy(server: &Server<'_>, players: &mut [Player<'_>], words: &str) -> (bool, Value) {
    let words = Vec::from_iter(["deploy", "--json"].into_iter().chain(words.split(' ')));
    let mut command = Helper::start(rig::command(server.folder, &words).stderr(Stdio::null()));
    while command.0.try_wait().unwrap().is_none() {
        for player in players.iter_mut() {
            player.client.cast("hum", Aim::None).unwrap();
            (0..4).for_each(|_| player.frame());
        }
    }
    assert!(
        players
            .iter()
            .flat_map(|it| &it.events)
            .all(|it| !matches!(it, Event::Closed(_) | Event::Interrupted(_)))
    );
    (
        command.0.wait().unwrap().success(),
        serde_json::from_reader(command.0.stdout.take().unwrap()).unwrap(),
    )
}

#[test]
fn bad_patches_are_rolled_back_and_a_good_one_is_promoted_and_can_be_rolled_back_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "world", "", "");
    write(folder.path(), "dear", "cost = { mana = 5000 }", "");
    write(folder.path(), "faulty", "", "throng.on('cast', function() error('a slip') end)");
    write(
        folder.path(),
        "slow",
        "",
        "throng.on('cast', function() for _ = 1, 200000 do math.noise(1.5) end end)",
    );
    write(folder.path(), "good", "", "");
    let server = serve(folder.path(), "");
    let mut players = ["Ada", "Bob"].map(|name| Player::named(&server, name));
    players[0].skip_to(MEADOW);

    for (patch, cause) in
        [("dear", "cast success is"), ("faulty", "errors"), ("slow", "ms of a tick")]
    {
        let (passed, report) =
            deploy(&server, &mut players, &format!("{patch} --canary meadow --set guests=true"));
        // On a busy machine the slow script may pass its limit first, which counts as an error.
        let reason = report["reason"].as_str().unwrap();
        let is_cause = reason.contains(cause)
            || reason.contains("errors") && server.log().contains("is unloaded");
        assert!(!passed && is_cause, "{report}\n{}", server.log());
        assert_eq!(
            (&report["evidence"]["rest"]["cast_success"], &report["evidence"]["rest"]["errors"]),
            (&json!(1.0), &json!(0))
        );
        assert_eq!(
            (version(&mut players[0]), &server.fetch("settings")["guests"]),
            ("world".into(), &json!(false))
        );
    }
    let (passed, report) = deploy(&server, &mut players, "good --canary crypt --seconds 1");
    assert!(!passed && report["reason"].as_str().unwrap().contains("has seen 0 casts"), "{report}");
    let (passed, report) = deploy(
        &server,
        &mut players,
        "good --canary vale/meadow --seconds 5 --min-casts 5 --set guests=true",
    );
    assert!(passed && report["version"] == server.fetch("status")["content"], "{report}");
    assert_eq!(players.each_mut().map(version), ["good"; 2]);
    drop(players);
    server.signal(Signal::KILL);

    fs::remove_dir_all(folder.path().join("good")).unwrap();
    let server = serve(folder.path(), "");
    let mut ada = Player::named(&server, "Ada");
    rig::eventually(|| server.fetch("modules")["modules"][0]["counts"]["loaded"] == 2);
    ada.frame();
    assert_eq!(
        (version(&mut ada), &server.fetch("settings")["guests"]),
        ("good".into(), &json!(true))
    );
    assert_eq!(throng(&server, "deploy rollback")["stage"], "rolled_back");
    assert_eq!(
        (version(&mut ada), &server.fetch("settings")["guests"]),
        ("world".into(), &json!(false))
    );
    assert!(refusal(&server, "deploy rollback").contains("no deploy is left"));
}

#[test]
fn a_canary_holds_only_in_its_instance_and_a_kill_in_it_leaves_the_old_version_whole() {
    let folder = tempfile::tempdir().unwrap();
    ["world", "new"].into_iter().for_each(|name| write(folder.path(), name, "", ""));
    let server = serve(folder.path(), "");
    let (content, mut players) = (
        server.fetch("status")["content"].take(),
        ["Ada", "Bob"].map(|name| Player::named(&server, name)),
    );
    throng(&server, "admin teleport Ada town_square --copy 7");
    players[0].wait(|client| client.map().unwrap().copy == 7);
    for (words, cause) in [
        ("new", "--canary"),
        ("world --canary town", "change a copy"),
        ("new --canary nowhere", "meadow"),
        ("--set view_m=5", "cannot change"),
    ] {
        assert!(refusal(&server, &format!("deploy {words}")).contains(cause), "{words}");
    }
    fs::write(folder.path().join("new/slip.toml"), "[spells.x]\ncolour = 1").unwrap();
    assert!(
        String::from_utf8(rig::run(server.folder, &["deploy", "new", "--no-canary"]).stderr)
            .unwrap()
            .contains("slip.toml:2")
    );
    fs::remove_file(folder.path().join("new/slip.toml")).unwrap();

    let command = Helper::start(
        rig::command(
            server.folder,
            &["deploy", "new", "--canary", "vale:7", "--set", "guests=true"],
        )
        .stderr(Stdio::null()),
    );
    rig::eventually(|| latest(&server)["stage"] == "canary");
    drop(command);
    rig::eventually(|| version(&mut players[0]) == "new");
    assert_eq!(version(&mut players[1]), "world");
    ["reload", "deploy restart", "deploy new --no-canary"]
        .into_iter()
        .for_each(|it| assert!(refusal(&server, it).contains("in its canary")));
    drop(players);
    server.signal(Signal::KILL);

    let server = serve(folder.path(), "");
    assert_eq!(
        [
            &latest(&server)["stage"],
            &server.fetch("status")["content"],
            &server.fetch("settings")["guests"]
        ],
        [&json!("rolled_back"), &content, &json!(false)]
    );
    throng(&server, "deploy new --no-canary");
    assert_ne!(server.fetch("status")["content"], content);
    assert_eq!(throng(&server, "reload")["version"], content);
}

#[test]
fn the_demo_catches_its_bad_patch_and_promotes_its_good_one() {
    let report = rig::report(tempfile::tempdir().unwrap().path(), &["demo", "--seconds", "10"]);
    assert_eq!(
        [&report["bad"]["stage"], &report["good"]["stage"], &report["content"]],
        [&json!("rolled_back"), &json!("promoted"), &report["good"]["version"]]
    );
}

#[test]
fn an_operator_ends_a_canary_either_way() {
    let folder = tempfile::tempdir().unwrap();
    ["world", "new"].into_iter().for_each(|name| write(folder.path(), name, "", ""));
    let server = serve(folder.path(), "");
    let mut ada = Player::named(&server, "Ada");
    assert!(refusal(&server, "deploy promote").contains("no deploy is in its canary"));
    for (verb, stage, world) in
        [("rollback", "rolled_back", "world"), ("promote", "promoted", "new")]
    {
        let words = ["deploy", "new", "--canary", "crypt", "--seconds", "600"];
        let _command = Helper::start(rig::command(server.folder, &words).stderr(Stdio::null()));
        rig::eventually(|| latest(&server)["stage"] == "canary");
        rig::run(server.folder, &["deploy", verb]);
        assert_eq!(latest(&server)["stage"], stage);
        rig::eventually(|| version(&mut ada) == world);
    }
}
