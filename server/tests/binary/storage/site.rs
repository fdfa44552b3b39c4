//! A folder and a database for one test, and the calls that many tests make.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::process::{Pid, Signal};
use serde_json::{Value, json};
use tempfile::TempDir;
use throng_realm::store::sql::{Access, Connection, Database};
use throng_realm::store::{TABLES, Table};

use super::postgres::Postgres;
use crate::rig::{self, Server};

/// A world that takes no time to make.
pub const SMALL: &str = "map_side_cells = 64\ncreatures = 0\nshards = 1\nio = \"portable\"\n";

pub struct Site {
    folder: TempDir,
    pub postgres: Option<Postgres>,
}

impl Site {
    pub fn sqlite() -> Self {
        let site = Self { folder: tempfile::tempdir().unwrap(), postgres: None };
        fs::create_dir(site.data()).unwrap();
        site
    }

    pub fn postgres() -> Option<Self> {
        Some(Self { postgres: Some(Postgres::new()?), ..Self::sqlite() })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn data(&self) -> PathBuf {
        self.path().join("throng-data")
    }

    pub fn url(&self) -> String {
        self.postgres.as_ref().map_or("sqlite".into(), Postgres::url)
    }

    pub fn database(&self) -> Database {
        Database::parse(&self.url(), &self.data()).unwrap()
    }

    pub fn serve(&self) -> Server<'_> {
        Server::start(self.path(), SMALL, &["--database", &self.url()])
    }

    /// Leaves a stopped realm with so many grants, whose ids count from zero.
    pub fn fill(&self, grants: u64) {
        let server = self.serve();
        (0..grants).for_each(|id| assert_eq!(grant(&server, &id.to_string()).0, 200));
        assert!(server.signal(Signal::TERM).success());
    }

    pub fn choose<T>(&self, sqlite: T, postgres: T) -> T {
        if self.postgres.is_some() { postgres } else { sqlite }
    }

    /// The report of a `throng db` command.
    pub fn db(&self, command: &str) -> Value {
        rig::report(self.path(), &Vec::from_iter(["db"].into_iter().chain(command.split(' '))))
    }

    pub fn db_error(&self, command: &str) -> String {
        rig::error(self.path(), &Vec::from_iter(["db"].into_iter().chain(command.split(' '))))
    }

    pub async fn connect(&self) -> Connection {
        Connection::open(&self.database(), Access::Write).await.unwrap()
    }

    /// Ends the sessions of this site's own PostgreSQL.
    pub fn cut_sessions(&self) {
        self.sql(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
             WHERE application_name = 'throng' AND pid <> pg_backend_pid()",
        );
    }

    /// The line with which a server refuses to start.
    pub fn refusal(&self, flags: &[&str]) -> String {
        fs::write(self.path().join("refused.toml"), SMALL).unwrap();
        let mut arguments = vec!["serve", "--config", "refused.toml"];
        for address in ["--listen", "--http", "--admin"] {
            arguments.extend([address, "127.0.0.1:0"]);
        }
        arguments.extend(flags);
        rig::error(self.path(), &arguments)
    }

    /// Runs statements, as an operator might by hand.
    pub fn sql(&self, sql: &str) {
        self::sql(&self.database(), sql);
    }

    pub fn texts(&self, sql: &str) -> Vec<String> {
        texts(&self.database(), sql)
    }
}

pub fn texts(database: &Database, sql: &str) -> Vec<String> {
    block_on(async {
        let mut connection = Connection::open(database, Access::Read).await.unwrap();
        let texts = connection.texts(sql).await.unwrap();
        connection.close().await;
        texts
    })
}

pub fn sql(database: &Database, sql: &str) {
    block_on(async {
        let mut connection = Connection::open(database, Access::Write).await.unwrap();
        connection.run(sql).await.unwrap();
        connection.close().await;
    });
}

pub fn runtime() -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    runtime().block_on(work)
}

pub fn post(server: &Server, body: &Value) -> (u16, Value) {
    let (status, text) = server.post("/api/v1/ledger/transactions", &body.to_string());
    (status, serde_json::from_str(&text).unwrap())
}

pub fn get(server: &Server, route: &str) -> (u16, Value) {
    let (status, text) = server.get(&format!("/api/v1/ledger/{route}"), &server.admin_token());
    (status, serde_json::from_str(&text).unwrap())
}

/// Gives `escrow:bank` one gold and a sword.
pub fn grant(server: &Server, id: &str) -> (u16, Value) {
    let moves = json!([
        { "from": "source:shop", "to": "escrow:bank", "currency": "gold", "amount": 1 },
        { "from": "source:shop", "to": "escrow:bank", "template": "sword", "version": 2, "data": "00ff" },
    ]);
    post(server, &json!({ "id": id, "reason": "grant", "moves": moves }))
}

/// How many grants have taken effect.
pub fn granted(server: &Server) -> u64 {
    let (status, bank) = get(server, "holders/escrow:bank");
    let gold = bank["balances"]["gold"].as_u64().unwrap_or(0);
    assert_eq!((status, bank["items"].as_array().map(Vec::len)), (200, Some(gold as usize)));
    gold
}

pub fn realm_stats(server: &Server) -> Value {
    let (_, text) = server.get("/api/v1/stats", &server.admin_token());
    serde_json::from_str::<Value>(&text).unwrap()["realm"].take()
}

pub fn table(name: &str) -> &'static Table {
    TABLES.iter().find(|table| table.name == name).unwrap()
}

/// The one process that works in that folder.
pub fn process_in(folder: &Path) -> Pid {
    let (folder, mut entries) = (folder.canonicalize().unwrap(), fs::read_dir("/proc").unwrap());
    let is_there = |path: PathBuf| fs::read_link(path.join("cwd")).is_ok_and(|it| it == folder);
    let entry = entries.find_map(|entry| entry.ok().filter(|it| is_there(it.path()))).unwrap();
    Pid::from_raw(entry.file_name().to_str().unwrap().parse().unwrap()).unwrap()
}
