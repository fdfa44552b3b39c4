//! Watching, steering and upgrading a cluster.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use throng_client::{Gift, Refusal};

use super::*;
use crate::operations::{Helper, refusal, text};
use crate::rig;

#[test]
fn any_node_shows_and_steers_all_and_a_deploy_reaches_those_that_start_later() {
    let Some(ground) = Ground::new() else { return };
    let (realm, login, world) =
        (ground.start("realm-0-a", ""), ground.start("login", ""), ground.start("world-1", ""));
    assemble(&login, 3);
    let mut ada = play(&login, &realm, "Ada", Options::default());
    until(&mut [&mut ada], |_| text(&login, "status").contains("realm 0: vale"));
    let (status, top) = (text(&login, "status"), text(&login, "top --once --node world-1"));
    assert!(status.contains(": 1 players") && status.contains("Realm 0: active"), "{status}");
    assert!(top.contains("1 players in the cluster") && top.contains("realm-0-a"), "{top}");
    assert_eq!(throng(&world, "admin inspect Ada")["body"]["node"], "world-1");
    assert!(refusal(&login, "admin api GET census").contains("name one of world-1"));
    assert!(refusal(&login, "status --node nobody").contains("choose from"));
    assert!(refusal(&login, "admin --realm 7 inspect Ada").contains("realm 7 has no active node"));
    assert!(refusal(&login, "admin --realm 0 maintenance on").contains("leave out --realm"));
    assert!(refusal(&login, "admin drain").contains("that would stop login"));
    let viewer = throng(&login, "admin tokens --add eve --role viewer")["token"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(login.send_as(&viewer, "POST", "/api/v1/players/Ada/kick", "").0, 403);

    meanwhile(&mut [&mut ada], || throng(&login, "admin switch off way gifts"));
    until(&mut [&mut ada], |_| realm.fetch("switches")["ways"] == json!(["gifts"]));
    assert_eq!(
        ada.ask(|it| it.give(&Gift::to_own_account().currency("gold", 1))),
        Err(Refusal::SWITCHED_OFF)
    );
    throng(&login, "admin modules off mercenaries");
    assert!(
        world.fetch("modules")["modules"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["name"] == "mercenaries" && it["state"] == "off")
    );

    // The world is on the login node's machine alone, and far larger than a message.
    let patch = ground.folder.path().join("patch");
    rig::run(ground.folder.path(), &["init", "patch"]);
    let file = patch.join("areas/arena.toml");
    fs::write(
        &file,
        fs::read_to_string(&file).unwrap().replace("winner_gold = 30", "winner_gold = 31"),
    )
    .unwrap();
    let before = login.fetch("status")["content"].clone();
    let words = format!("deploy {} --canary vale --seconds 2 --min-casts 0", patch.display());
    let deployed = meanwhile(&mut [&mut ada], || throng(&login, &words))["version"].clone();
    assert!(deployed != before && world.log().contains("a canary has begun"));
    fs::remove_dir_all(patch).unwrap();
    let late = ground.start("world-2", "");
    let all_have = |version: &Value| {
        [&realm, &login, &world, &late].iter().all(|it| it.fetch("status")["content"] == *version)
    };
    until(&mut [&mut ada], |_| all_have(&deployed));
    assert_eq!(late.fetch("switches")["ways"], json!(["gifts"]));
    meanwhile(&mut [&mut ada], || throng(&realm, "deploy rollback"));
    until(&mut [&mut ada], |_| all_have(&before));

    late.signal(Signal::KILL);
    until(&mut [&mut ada], |_| {
        login.fetch("status")["alerts"].as_array().unwrap().contains(&"node_lost".into())
    });
    assert!(text(&login, "status").contains("world-2 has been silent"));
    assert!(interruptions(&mut ada).is_empty());
    let mut stray = ground.start("realm-5-a", &format!("database = '{}'", ground.database_url(0)));
    assert!(
        !meanwhile(&mut [&mut ada], || stray.wait()).success()
            && stray.log().contains("set realm_id = 0")
    );
    realm.signal(Signal::TERM);
    assert!(refusal(&login, "deploy restart").contains("start one first"));
}

/// `THRONG_TEST_OTHER_BUILD` names the other binary. Without it that is a copy with a byte more.
#[test]
fn a_rolling_upgrade_and_the_way_back_lose_nothing() {
    let Some(ground) = Ground::new() else { return };
    let builds = [PathBuf::from(env!("CARGO_BIN_EXE_throng")), ground.folder.path().join("other")];
    match std::env::var_os("THRONG_TEST_OTHER_BUILD") {
        Some(other) => _ = fs::copy(other, &builds[1]).unwrap(),
        None => {
            fs::copy(&builds[0], &builds[1]).unwrap();
            fs::File::options().append(true).open(&builds[1]).unwrap().write_all(&[0]).unwrap();
        }
    }
    let all = ["realm-0-a", "realm-0-b", "login", "world-1", "world-2"]
        .map(|name| ground.start(name, ""));
    let [realm, _, login, ..] = &all;
    assemble(login, 5);
    let [mut ada, mut bob] =
        ["Ada", "Bob"].map(|name| play(login, realm, name, Options::default()));
    send(realm, &mut bob, &json!({ "map": "arena", "copy": 9, "position_m": [12.5, 16.5] }));
    let hurt = json!({ "entity": bob.client.my_body().unwrap().0.0, "health": 0, "mana": 0, "stamina": 0 });
    throng(
        login,
        &format!("admin --node {} api POST vitals {hurt}", node_of(realm, "Bob").as_str().unwrap()),
    );
    until(&mut [&mut ada, &mut bob], |it| it[1].client.hero().is_dead());
    let places = |players: [&Player<'_>; 2]| {
        players.map(|it| {
            (
                it.client.map().unwrap().copy,
                it.client.my_body().unwrap().1.position,
                it.client.hero().is_dead(),
            )
        })
    };
    let (before, mut gifts) = (places([&ada, &bob]), 0);
    for build in [&builds[1], &builds[0]] {
        fs::remove_file(&ground.binary).unwrap();
        std::os::unix::fs::symlink(build, &ground.binary).unwrap();
        std::thread::scope(|scope| {
            let upgrade = scope.spawn(|| throng(login, "deploy restart --drain 5"));
            while !upgrade.is_finished() {
                meanwhile(&mut [&mut ada, &mut bob], || {
                    std::thread::sleep(std::time::Duration::from_millis(100))
                });
                let gift = ada.client.give(&Gift::to("Bob").currency("gold", 1)).unwrap();
                let outcome = |it: &Event| {
                    if let Event::Outcome(id, it) = *it { (id == gift).then_some(it) } else { None }
                };
                until(&mut [&mut ada, &mut bob], |it| {
                    it[0].events.iter().any(|it| outcome(it).is_some())
                });
                gifts += u64::from(ada.expect(outcome).is_ok());
            }
            assert_eq!(upgrade.join().unwrap()["restarted"].as_array().unwrap().len(), all.len());
        });
        for node in &all {
            assert_eq!(
                fs::read_link(format!("/proc/{}/exe", node.pid())).unwrap(),
                fs::canonicalize(build).unwrap()
            );
        }
        until(&mut [&mut ada, &mut bob], |it| {
            is_on(it[0], "vale") && is_on(it[1], "arena") && it[1].gold() == 1000 + gifts
        });
        assert_eq!((places([&ada, &bob]), ada.gold()), (before, 1000 - gifts));
        for player in [&mut ada, &mut bob] {
            let reasons = interruptions(player);
            assert!(
                !reasons.is_empty() && reasons.iter().all(|it| *it == CloseReason::TRANSFERRED),
                "{reasons:?}"
            );
        }
    }
    assert!(gifts > 10 && throng(realm, "db verify")["problems"] == 0);
}

#[test]
fn the_script_starts_a_cluster_and_stops_it_in_good_order() {
    if Ground::new().is_none() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("local-cluster.sh"));
    command.arg(folder.path()).env("THRONG", env!("CARGO_BIN_EXE_throng")).stdin(Stdio::null());
    let mut script =
        Script(Helper::start(command.envs([("HTTP", "127.0.0.1:0"), ("ADMIN", "127.0.0.1:0")])));
    let mut lines = BufReader::new(script.0.0.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("throng bots")));
    let words = "bots --play --gateway --players 10 --seconds 1 --data realm-1-b";
    assert_eq!(rig::report(folder.path(), &Vec::from_iter(words.split(' ')))["joined"], 10);
    drop(script);
    for node in ["login", "world-3", "realm-0-a", "realm-1-b"] {
        assert!(
            fs::read_to_string(folder.path().join(format!("{node}.log")))
                .unwrap()
                .trim_end()
                .ends_with("stopped")
        );
    }
}

/// Killing it would leave its processes behind.
struct Script(Helper);

impl Drop for Script {
    fn drop(&mut self) {
        let _ = (kill_process(Pid::from_child(&self.0.0), Signal::TERM), self.0.0.wait());
    }
}
