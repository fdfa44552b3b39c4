//! Login, realm and world nodes, on a NATS and a PostgreSQL of the test's own.

mod chaos;
mod links;
mod nats;
mod operations;
mod playing;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;
use throng_client::login::{NewCharacter, Portal};
use throng_client::{Client, Event, Options};
use throng_netio::CloseReason;
use throng_realm::store::sql::Database;

use self::nats::Nats;
use crate::operations::throng;
use crate::player::Player;
use crate::rig::{Server, eventually};
use crate::storage::postgres::Postgres;
use crate::storage::site::{sql, texts};

type Node = Server<'static>;

/// All that nodes need. It must outlast them.
struct Ground {
    nats: Nats,
    postgres: Postgres,
    /// A link to the binary that nodes are started in.
    binary: PathBuf,
    folder: TempDir,
}

impl Ground {
    fn new() -> Option<Self> {
        Some(Self::on(Nats::new("127.0.0.1", "")?, Postgres::new()?))
    }

    fn on(nats: Nats, postgres: Postgres) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let binary = folder.path().join("throng");
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_throng"), &binary).unwrap();
        let ground = Self { nats, postgres, binary, folder };
        sql(
            &Database::parse(&ground.postgres.url(), Path::new("")).unwrap(),
            "CREATE DATABASE postgres1",
        );
        ground
    }

    fn database_url(&self, realm: u8) -> String {
        self.postgres.url() + ["", "1"][usize::from(realm)]
    }

    fn texts(&self, realm: u8, query: &str) -> Vec<String> {
        texts(&Database::parse(&self.database_url(realm), Path::new("")).unwrap(), query)
    }

    /// Its name begins with its role. That of a realm node goes on with the realm's number, and
    /// `-b` makes it the standby of `-a`.
    fn start_with(&self, name: &str, config: &str, flags: &[&str]) -> Node {
        let (folder, mut parts) = (self.folder.path().join(name), name.split('-'));
        std::fs::create_dir_all(folder.join("throng-data")).unwrap();
        let role = parts.next().unwrap();
        let mut config = format!("name = '{name}'\nrole = '{role}'\nshards = 1\n{config}\n");
        if !config.contains("nats =") {
            config += &format!("nats = '{}'\n", self.nats.url());
        }
        if let ("realm", Some(Ok(realm))) = (role, parts.next().map(str::parse)) {
            config += &format!(
                "realm_id = {realm}\nrealm_name = 'Realm {realm}'\nstarting_gold = 1000\n"
            );
            if !config.contains("database =") {
                config += &format!("database = '{}'\n", self.database_url(realm));
            }
        }
        for key in ["token", "service", "salt"].iter().filter(|_| name.ends_with("-b")) {
            let file =
                |node: &str| self.folder.path().join(format!("{node}/throng-data/{key}.key"));
            std::fs::copy(file(&name.replace("-b", "-a")), file(name)).unwrap();
        }
        Server::start_from(&self.binary, Box::leak(folder.into()), &config, flags)
    }

    fn start(&self, name: &str, config: &str) -> Node {
        self.start_with(name, config, &[])
    }
}

fn nodes(asked: &Node) -> Vec<Value> {
    asked.fetch("status")["cluster"]["nodes"].as_array().unwrap().clone()
}

/// Waits until a node hears so many, and all world nodes hold their leases.
fn assemble(asked: &Node, count: usize) {
    eventually(|| {
        let is_ready = |node: &&Value| {
            let leases =
                node["leases"].as_array().unwrap().iter().filter(|it| it["remaining_ms"] != 0);
            let due =
                if node["role"] == "world" { node["realms"].as_array().unwrap().len() } else { 0 };
            node["silent_s"].is_null() && node["entry"] == "open" && leases.count() == due
        };
        nodes(asked).iter().filter(is_ready).count() == count
    });
}

fn portal(login: &Node, realm: &Node) -> Portal {
    let listed = login.portal().realms().unwrap();
    login
        .portal()
        .enter_realm(
            listed.iter().find(|it| realm.fetch("status")["realm"] == it.name[..]).unwrap(),
        )
        .unwrap()
}

/// The warrior of that name, who is made if need be, and who resumes by itself.
fn play<'a>(login: &Node, realm: &'a Node, name: &str, options: Options) -> Player<'a> {
    let portal = portal(login, realm);
    let account = portal
        .log_in_with_ticket(&portal.issue_ticket(&realm.service_key(), name).unwrap())
        .unwrap();
    let new = || account.create_with(&NewCharacter::named(name).class("warrior")).unwrap().id;
    let character = account.characters().unwrap().first().map_or_else(new, |it| it.id);
    Player::of(realm, Client::play(&account, character, options).unwrap())
}

/// Runs `work` on a thread, and the players' frames meanwhile.
fn meanwhile<T: Send>(players: &mut [&mut Player<'_>], work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = scope.spawn(work);
        until(players, |_| thread.is_finished());
        thread.join().unwrap()
    })
}

fn until(players: &mut [&mut Player<'_>], mut holds: impl FnMut(&[&mut Player<'_>]) -> bool) {
    eventually(|| {
        players.iter_mut().for_each(|player| player.frame());
        holds(players)
    });
}

fn is_on(player: &Player<'_>, map: &str) -> bool {
    player.client.me().is_some()
        && player.client.map().unwrap().name == map
        && player.client.hero().sheet().level > 0
}

fn send(realm: &Node, player: &mut Player<'_>, to: &Value) {
    let route = format!("/api/v1/players/{}/teleport", player.client.character().unwrap().name);
    assert_eq!(realm.post(&route, &to.to_string()), (202, String::new()));
    until(&mut [player], |it| is_on(it[0], to["map"].as_str().unwrap()));
}

fn node_of(realm: &Node, name: &str) -> Value {
    realm.fetch(&format!("players/{name}"))["body"]["node"].clone()
}

/// Takes the reasons for which a player has been interrupted.
fn interruptions(player: &mut Player<'_>) -> Vec<CloseReason> {
    let taken = player.events.extract_if(.., |it| matches!(it, Event::Interrupted(_)));
    taken
        .filter_map(|it| if let Event::Interrupted(close) = it { Some(close.reason) } else { None })
        .collect()
}
