//! A folder and a database for one test, and the calls that many tests make.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;
use throng_realm::store::sql::{Access, Connection, Database};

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
        std::fs::create_dir(site.data()).unwrap();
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

    /// The line with which a server refuses to start.
    pub fn refusal(&self, flags: &[&str]) -> String {
        std::fs::write(self.path().join("refused.toml"), SMALL).unwrap();
        let serve = "serve --config refused.toml --listen 127.0.0.1:0 --admin 127.0.0.1:0";
        let mut arguments: Vec<_> = serve.split(' ').chain(flags.iter().copied()).collect();
        // Not every build has an address for players' HTTP.
        if String::from_utf8_lossy(&rig::run(self.path(), &["--help"]).stdout).contains("--http ") {
            arguments.extend(["--http", "127.0.0.1:0"]);
        }
        rig::error(self.path(), &arguments)
    }

    /// Runs statements, as an operator might by hand.
    pub fn sql(&self, sql: &str) {
        self::sql(&self.database(), sql);
    }

    pub fn texts(&self, sql: &str) -> Vec<String> {
        block_on(async {
            let mut connection = Connection::open(&self.database(), Access::Read).await.unwrap();
            let texts = connection.texts(sql).await.unwrap();
            connection.close().await;
            texts
        })
    }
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
