//! Restarts from a checkpoint, draining, and the supervisor.

use std::fs;
use std::os::unix::net::UnixDatagram;

use rustix::process::Signal;
use serde_json::json;
use throng_client::login::NewCharacter;
use throng_client::{Client, Options, Refusal};

use super::*;

/// The healths of the skeletons in a copy of the crypt, once there are so many.
fn skeletons(player: &mut Player<'_>, count: usize) -> Vec<u8> {
    let healths = |client: &Client| {
        let living = client
            .entities()
            .filter(|it| it.kind() == throng_client::Key::of("skeleton") && it.status().health > 0);
        Vec::from_iter(living.map(|it| it.status().health))
    };
    player.wait(|client| healths(client).len() == count);
    healths(&player.client)
}

#[test]
fn a_player_resumes_inside_its_dungeon_where_the_dead_stay_dead_and_the_wounded_wounded() {
    let folder = world(&[]);
    let server = serve(folder.path(), "");
    let (mut ada, account) = (Player::named(&server, "Ada"), server.account("Ada"));
    ada.client =
        Client::play(&account, account.characters().unwrap()[0].id, Options::default()).unwrap();
    ada.wait(|client| client.me().is_some());
    let copy = ada.enter_crypt();
    let whole = skeletons(&mut ada, 6)[0];
    let ids = Vec::from_iter(
        ada.client
            .entities()
            .filter(|it| it.kind() == throng_client::Key::of("skeleton"))
            .map(|it| it.id().0),
    );
    for (entity, health) in ids.into_iter().zip([0, 0, 5]) {
        server.post(
            "/api/v1/vitals",
            &json!({ "entity": entity, "health": health, "mana": 0, "stamina": 0 }).to_string(),
        );
    }
    skeletons(&mut ada, 4);
    let (position, gold) = (ada.client.my_body().unwrap().1.position, ada.gold());

    let config = fs::read_to_string(folder.path().join("throng.toml")).unwrap();
    fs::write(folder.path().join("throng.toml"), "tick_hz = 1").unwrap();
    assert!(refusal(&server, "deploy restart").contains("tick rate"));
    fs::write(folder.path().join("throng.toml"), config.replace("shards = 2", "shards = 3"))
        .unwrap();
    ada.events.clear();
    throng(&server, "deploy restart");
    ada.expect(|it| matches!(it, Event::Interrupted(_)).then_some(()));
    ada.expect(|it| matches!(it, Event::Joined(_)).then_some(()));
    assert_eq!(
        (ada.client.map().unwrap().copy, ada.client.my_body().unwrap().1.position, ada.gold()),
        (copy, position, gold)
    );
    assert_eq!(skeletons(&mut ada, 4).into_iter().filter(|&it| it < whole).count(), 1);
    assert_eq!(server.fetch("stats")["shards"].as_array().unwrap().len(), 3);

    // Its save has it before the crypt, which is all that a damaged checkpoint leaves.
    let Player { client: _connected, .. } = ada;
    assert!(server.signal(Signal::TERM).success());
    let file = folder.path().join("throng-data/checkpoint");
    let mut bytes = fs::read(&file).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&file, bytes).unwrap();
    let server = serve(folder.path(), "");
    let ada = Player::named(&server, "Ada");
    assert!(server.log().contains("since it is damaged") && !file.exists());
    assert_eq!(
        (
            ada.client.map().unwrap().name.as_str(),
            ada.client.me().unwrap().position[0].round(),
            ada.gold()
        ),
        ("vale", 128.0, gold)
    );
}

#[test]
fn bots_that_give_gifts_over_a_restart_all_resume_and_each_gift_is_committed_once() {
    let report = rig::report(
        tempfile::tempdir().unwrap().path(),
        &["bench", "restart", "--players", "80", "--seconds", "2"],
    );
    assert!(
        report["resumed"] == 80
            && report["gifts_confirmed"].as_u64() > Some(0)
            && report["gifts_confirmed"] == report["gifts_committed"]
    );
}

#[test]
fn a_drain_lets_nobody_new_in_and_stops_the_server_once_it_is_empty() {
    let folder = world(&[]);
    let mut server = serve(folder.path(), "");
    let (mut ada, bob) = (Player::named(&server, "Ada"), server.account("Bob"));
    let character = bob.create_with(&NewCharacter::named("Bob")).unwrap().id;
    throng(&server, "admin drain --message Closing");
    announced(&mut ada, "Closing");
    assert_eq!(
        (server.get("/readyz", ""), bob.select(character).unwrap_err().refusal()),
        ((503, "draining\n".into()), Some(Refusal::MAINTENANCE))
    );
    throng(&server, "admin drain --cancel");
    assert!(bob.select(character).is_ok() && server.get("/readyz", "").0 == 200);
    throng(&server, "admin drain");
    drop(ada);
    assert!(server.wait().success());
}

#[test]
fn systemd_hears_of_readiness_a_restart_and_the_end_and_its_watchdog_is_fed() {
    let folder = tempfile::tempdir().unwrap();
    let socket = UnixDatagram::bind(folder.path().join("notify")).unwrap();
    socket.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
    let hear = |state: &str| {
        let mut buffer = [0; 256];
        while !socket
            .recv(&mut buffer)
            .map(|len| buffer[..len].starts_with(state.as_bytes()))
            .unwrap()
        {}
    };
    let arguments = [
        "--shards",
        "1",
        "--listen",
        "127.0.0.1:0",
        "--http",
        "127.0.0.1:0",
        "--admin",
        "127.0.0.1:0",
    ];
    let mut command = rig::command(folder.path(), &arguments);
    let mut server = Helper::start(
        command.env("NOTIFY_SOCKET", folder.path().join("notify")).stderr(Stdio::null()),
    );
    ["READY=1", "WATCHDOG=1", "WATCHDOG=1"].into_iter().for_each(hear);
    std::thread::scope(|scope| {
        scope.spawn(|| rig::report(folder.path(), &["deploy", "restart"]));
        ["RELOADING=1", "READY=1"].into_iter().for_each(hear);
    });
    rustix::process::kill_process(rustix::process::Pid::from_child(&server.0), Signal::TERM)
        .unwrap();
    hear("STOPPING=1");
    assert!(server.0.wait().unwrap().success());
}

#[test]
fn systemd_accepts_the_unit_and_rates_it_as_confined() {
    if !is_installed("systemd-analyze") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (unit, text) =
        (folder.path().join("throng.service"), include_str!("../../../throng.service"));
    fs::write(&unit, text.replace("/usr/local/bin/throng", env!("CARGO_BIN_EXE_throng"))).unwrap();
    let analyze =
        |words: &[&str]| Command::new("systemd-analyze").args(words).arg(&unit).output().unwrap();
    let (verified, rated) =
        (analyze(&["verify"]), analyze(&["security", "--offline=true", "--threshold=25"]));
    assert!(
        verified.status.success() && !String::from_utf8_lossy(&verified.stderr).contains("throng"),
        "{verified:?}"
    );
    assert!(rated.status.success(), "{rated:?}");
}
