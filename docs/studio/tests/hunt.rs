//! Plays the module on the studio's own binary.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use throng::module::codec::wire_structs;
use throng_client::login::Portal;
use throng_client::{Channel, Client, Event, Input, Key, Options};

const WORLD: &str = r#"
world = { format = 1, map = "yard" }
maps.yard.file = "yard.map"
damage_kinds.steel = {}
spells.shoot = { cooldown_s = 0.2, range_m = 50, effects = [{ type = "damage", kind = "steel", amount = 100 }] }
classes.hunter.attack = "shoot"
creatures.rat = { stats = { health = 1 }, wanders = false }
spawns.rat = { map = "yard", creature = "rat", at = [4, 4], respawn_s = 600 }
bounties.rat.gold = 7
"#;

const SCRIPT: &str =
    "throng.on('signal', 'bounties.claimed', function(me, it) me:notify(`{it.number} gold`) end)";

wire_structs! {
    struct Retire = 1024 {}
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn studio(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_studio"));
    command.current_dir(folder).args(words.split(' '));
    command
}

fn output(folder: &Path, words: &str) -> String {
    String::from_utf8(studio(folder, words).output().unwrap().stdout).unwrap()
}

fn play(folder: &Path) -> (Server, Client) {
    let words = "--config studio.toml --world world --shards 2 --listen 127.0.0.1:0 --http 127.0.0.1:0 --admin 127.0.0.1:0";
    let mut server = Server(studio(folder, words).stdout(Stdio::piped()).spawn().unwrap());
    let mut banner = BufReader::new(server.0.stdout.take().unwrap()).lines();
    assert!(banner.any(|line| line.unwrap().starts_with("Try next")));
    let read = |file| fs::read_to_string(folder.join("throng-data").join(file)).unwrap();
    let node: Value = serde_json::from_str(&read("node.json")).unwrap();
    let portal = Portal::new(&format!("http://{}", node["http_addr"].as_str().unwrap())).unwrap();
    let ticket = portal.issue_ticket(&read("service.key"), "ada").unwrap();
    let account = portal.log_in_with_ticket(&ticket).unwrap();
    let ada = account.characters().unwrap().pop().unwrap_or_else(|| account.create("Ada").unwrap());
    (server, Client::connect(account.select(ada.id).unwrap(), Options::default()).unwrap())
}

fn wait(client: &mut Client, mut is_done: impl FnMut(&mut Client, &[Event]) -> bool) {
    let (start, mut events) = (Instant::now(), Vec::new());
    while !is_done(client, &events) {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened: {events:?}");
        client.update(Input::default());
        events.extend(std::iter::from_fn(|| client.next_event()));
        std::thread::sleep(Duration::from_millis(8));
    }
}

fn streak(client: &Client) -> u8 {
    let field = client.field_number("bounties.streak").and_then(|it| client.my_field(it));
    field.map_or(0, |bytes| bytes[0])
}

#[test]
fn a_kill_is_paid_for_and_its_streak_outlasts_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, world) = (folder.path(), folder.path().join("world"));
    let map = format!("type octile\nheight 16\nwidth 16\nmap\n{}", "................\n".repeat(16));
    fs::create_dir(&world).unwrap();
    // A slow machine must not throttle it.
    fs::write(folder.join("studio.toml"), "modules.bounties.budget_us = 1000000").unwrap();
    fs::write(world.join("yard.map"), map).unwrap();
    fs::write(world.join("praise.luau"), SCRIPT).unwrap();
    fs::write(world.join("world.toml"), WORLD.replace("bounties.rat", "bounties.rot")).unwrap();
    assert!(output(folder, "check world").contains("bounties.rot is not named after a creature"));
    fs::write(world.join("world.toml"), WORLD).unwrap();

    let (mut server, mut client) = play(folder);
    let rat = |client: &Client| {
        client.entities().find(|it| it.kind() == Key::of("rat")).map(|it| it.id())
    };
    wait(&mut client, |client, _| rat(client).is_some());
    let prey = rat(&client).unwrap();
    client.attack(prey).unwrap();
    wait(&mut client, |client, events| {
        let is_praised =
            events.iter().any(|it| matches!(it, Event::Speech { text, .. } if text == "7 gold"));
        let is_told = events.iter().any(|it| format!("{it:?}").contains("1025"));
        is_praised && is_told && streak(client) == 1
    });
    wait(&mut client, |_, _| output(folder, "admin modules").contains("hunters=1 paid_gold=7"));
    assert!(Command::new("kill").arg(server.0.id().to_string()).status().unwrap().success());
    assert!(server.0.wait().unwrap().success());

    let (_server, mut client) = play(folder);
    wait(&mut client, |client, _| streak(client) == 1);
    assert_eq!(client.character().unwrap().holdings.balance("gold"), 107);
    assert_eq!(output(folder, "admin modules run bounties earned 1"), "7\n");
    (0..2).for_each(|_| client.send(Channel::Ordered, &Retire::new()).unwrap());
    wait(&mut client, |client, events| {
        streak(client) == 0 && events.iter().any(|it| matches!(it, Event::Denied(_)))
    });
}
