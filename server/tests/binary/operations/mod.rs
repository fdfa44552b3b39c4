//! Seeing, diagnosing and changing a running server.

mod access;
mod console;
mod deploys;
mod faults;
mod ledger;
mod logs;
pub mod monitoring;
mod players;
mod restarts;
mod terminal;

use std::process::{Child, Command, Stdio};

use serde_json::Value;
use throng_client::Event;
use throng_client::deal::Announcement;

use crate::modules::{serve, world};
use crate::player::Player;
use crate::rig::{self, Server, is_installed};

/// What players may write.
const HOSTILE: &str =
    r#"<img src=x onerror="document.title='x'"> '; DROP TABLE reports; -- \u001b[2J"#;

/// A process that ends with the test.
pub struct Helper(pub Child);

impl Helper {
    pub fn start(command: &mut Command) -> Self {
        Self(command.stdout(Stdio::piped()).spawn().unwrap())
    }

    fn bots(server: &Server<'_>, players: u64) -> Self {
        let arguments = ["bots", "--play", "--seconds", "600", "--players", &players.to_string()];
        let bots = Self::start(rig::command(server.folder, &arguments).stderr(Stdio::null()));
        rig::eventually(|| server.total("counters", "players") == players);
        bots
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// The report of `throng` with these words.
pub fn throng(server: &Server<'_>, words: &str) -> Value {
    rig::report(server.folder, &Vec::from_iter(words.split(' ')))
}

/// The line with which it fails.
pub fn refusal(server: &Server<'_>, words: &str) -> String {
    rig::error(server.folder, &Vec::from_iter(words.split(' ')))
}

pub fn text(server: &Server<'_>, words: &str) -> String {
    String::from_utf8(rig::run(server.folder, &Vec::from_iter(words.split(' '))).stdout).unwrap()
}

/// The next announcement that has these words.
fn announced(player: &mut Player<'_>, words: &str) -> String {
    player.expect(|event| match event {
        Event::Letter(letter) => letter
            .get::<Announcement>()
            .map(|it| it.text.to_owned())
            .filter(|it| it.contains(words)),
        _ => None,
    })
}

fn holding(player: &Player<'_>, template: &str) -> u64 {
    player.client.character().unwrap().holdings.count(template)
}

fn stack(player: &Player<'_>, template: &str) -> u64 {
    player.client.character().unwrap().holdings.stacks(template).next().unwrap().0
}
