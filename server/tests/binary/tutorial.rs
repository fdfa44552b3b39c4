//! The game of `docs/start/tutorial.md`, through the steps of that page.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustix::process::Signal;
use throng_client::wire::wire_structs;
use throng_client::{Channel, Client, Event};

use crate::player::{Player, towards};
use crate::rig::{Server, example};

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/rally");
const PASSWORD: &str = "correct horse";

wire_structs! {
    struct Retire = 1024 {}
}

/// Runs the game's own binary. Returns whether it has succeeded, and all that it has said.
fn rally(folder: &Path, words: &str) -> (bool, String) {
    let mut command = Command::new(example("rally"));
    let output = command.current_dir(folder).args(words.split(' ')).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn succeed(folder: &Path, words: &str) -> String {
    let (is_done, said) = rally(folder, words);
    assert!(is_done, "{words}: {said}");
    said
}

fn serve(folder: &Path) -> Server<'_> {
    // A slow machine must not throttle the modules.
    let budgets = "modules.laps.budget_us = 1000000\nmodules.scripts.budget_us = 1000000";
    let config = fs::read_to_string(Path::new(GAME).join("rally.toml")).unwrap() + budgets;
    Server::start_from(&example("rally"), folder, &config, &["--shards", "2"])
}

fn copy_world(to: PathBuf, [old, new]: [&str; 2]) {
    fs::create_dir_all(&to).unwrap();
    for file in fs::read_dir(Path::new(GAME).join("world")).unwrap().map(Result::unwrap) {
        let text = fs::read_to_string(file.path()).unwrap().replace(old, new);
        fs::write(to.join(file.file_name()), text).unwrap();
    }
}

fn race(server: &Server<'_>) -> String {
    let mut command = Command::new("timeout");
    command.arg("60").arg(example("race")).arg(format!("http://{}", server.http_address()));
    let mut driver =
        command.arg("Ada").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(driver.stdin.take().unwrap(), "{PASSWORD}").unwrap();
    let output = driver.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", server.log());
    String::from_utf8(output.stdout).unwrap()
}

fn field(client: &Client, name: &str) -> u8 {
    client.field_number(name).and_then(|it| client.my_field(it)).map_or(0, |bytes| bytes[0])
}

#[test]
fn rally_is_played_patched_broken_and_restored() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    copy_world(folder.join("world"), ["", ""]);
    succeed(folder, "check world");
    let server = serve(folder);
    let said = race(&server);
    assert!(said.contains("Lap: ") && said.contains("tokens: 10, trophies: 1"), "{said}");
    assert!(server.total("counters", "handoffs") >= 2);
    let record = succeed(folder, "admin modules run laps record 1");
    assert!(said.contains(&format!("record: {},", record.trim())), "{said} {record}");

    copy_world(folder.join("patch"), ["courses.oval", "courses.ovall"]);
    let (is_deployed, said) = rally(folder, "deploy patch --no-canary");
    assert!(!is_deployed && said.contains("is not named after a map"), "{said}");
    copy_world(folder.join("patch"), ["prize = 10", "prize = 25"]);
    succeed(folder, "deploy patch --no-canary");
    server.signal(Signal::KILL);
    let server = serve(folder);
    assert!(race(&server).contains("tokens: 35,"));
    let record = succeed(folder, "admin modules run laps record 1");

    assert!(server.signal(Signal::TERM).success());
    succeed(folder, "db backup rally.db");
    fs::write(folder.join("throng-data/realm.db"), "rubbish").unwrap();
    assert!(!rally(folder, "db verify").0);
    succeed(folder, "db restore rally.db --replace");
    let server = serve(folder);
    assert_eq!(succeed(folder, "admin modules run laps record 1"), record);

    let account = server.portal().log_in("Ada", PASSWORD).unwrap();
    let mut ada = Player::join(&server, &account, 1);
    ada.wait(|client| field(client, "laps.count") >= 1);
    ada.ask(|it| it.say("/refuel")).unwrap();
    ada.hear("The tank is full.");
    ada.wait(|client| client.character().unwrap().holdings.balance("tokens") == 30);
    ada.skip_to([4.0, 4.0]);
    ada.play(|client| {
        let (input, distance_m) = towards(client, [16.0, 4.0]);
        (distance_m > 1.0).then_some(input)
    });
    ada.wait(|client| field(client, "laps.gates") == 1);
    (0..2).for_each(|_| ada.client.send(Channel::Ordered, &Retire::new()).unwrap());
    ada.expect(|it| matches!(it, Event::Denied(_)).then_some(()));
    ada.wait(|client| field(client, "laps.gates") == 0);
}

#[test]
fn what_the_manual_quotes_is_in_the_example() {
    let words = |text: &str| String::from_iter(text.split_whitespace());
    let files = "main.rs laps.rs rally.toml world/world.toml world/oval.toml world/pit.luau \
        ../../../client/examples/race.rs";
    let read = |file| fs::read_to_string(Path::new(GAME).join(file)).unwrap();
    let example = words(&String::from_iter(files.split_whitespace().map(read)));
    for page in ["start/tutorial.md", "build-a-game/modules.md"] {
        let page = fs::read_to_string(Path::new(GAME).join("../../../docs").join(page)).unwrap();
        let blocks = page.split("```").filter_map(|it| it.split_once('\n'));
        let blocks = Vec::from_iter(blocks.filter(|it| ["rust", "toml", "lua"].contains(&it.0)));
        assert!(blocks.len() > 3);
        blocks.iter().for_each(|(_, block)| assert!(example.contains(&words(block)), "{block}"));
    }
}
