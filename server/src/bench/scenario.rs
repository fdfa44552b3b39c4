//! The workloads. `docs/performance.md` describes them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;
use throng_client::bots::Pen;
use throng_content::Map;
use throng_content::limits::{MAX_CELLS, MIN_GENERATED_SIDE_CELLS};

use super::Flags;
use super::realm::{logins, saves};

pub(super) const TICK_HZ: u16 = 60;
pub(super) const VIEW_M: f32 = 100.0;
pub(super) const VIEW_ENTITIES: usize = 400;

const CROWD_RADIUS_M: f32 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Scenario {
    /// 10,000 players' inputs on one core, with one snapshot a second
    Ingress,
    /// 2,500 players and as many creatures on one core
    World,
    /// 2,000 players within 40 m of one point
    Crowd,
    /// 10,000 players and as many creatures on half of the cores
    Full,
    /// A projection: `full` on any number of shards, which take turns on one core without sockets
    Scale,
    /// `world` with 1,000 players, under 200,000 junk and handshake datagrams a second
    Flood,
    /// `world` with 1,000 players, who come through the WebSocket gateway
    Gateway,
    /// `world` with 2,000 players, joined by enough more for twice what the core can carry
    Overload,
    /// `world`, with and without 50,000 sleeping creatures and 500 empty instances
    Sleepers,
    /// `world`, with telemetry off and on
    Telemetry,
    /// 1,000 players who play while the server restarts
    Restart,
    /// 1,000 players who give each other gold and items as fast as it is committed
    Ledger,
    /// `world` with 1,500 players, with and without saving 10,000 characters
    Saves,
    /// `world` with 1,000 players, while 500 more log in with their passwords
    Logins,
    /// `world` with accounts: a third of the players fight and loot, and all chat
    Battle,
    /// `battle` while a tenth of the players leave and others join, and the memory over time
    Churn,
    /// 5,000 players at 1 Hz, under searches of 100,000 auctions and messages to everyone
    Market,
    /// 125 players, with and without 500 mercenaries and 5,000 simulated players
    Modules,
    /// 300 players on five nodes: what each role costs, transfers, and the death of a node
    Cluster,
}

impl Scenario {
    pub fn has_accounts(self) -> bool {
        matches!(
            self,
            Self::Ledger
                | Self::Saves
                | Self::Logins
                | Self::Battle
                | Self::Churn
                | Self::Market
                | Self::Modules
                | Self::Restart
        )
    }
}

pub(super) struct Workload {
    pub scenario: Scenario,
    pub players: u64,
    pub creatures: u64,
    pub snapshot_hz: u16,
    pub shards: usize,
    pub pen: Option<Pen>,
    map: Option<PathBuf>,
    side_m: u32,
    pub extent_m: [u32; 2],
}

impl Workload {
    /// An overload has at most this many times the players that it starts with.
    pub const MAX_OVERLOAD: u64 = 25;

    pub fn new(flags: &Flags, players: Option<u64>, cores: usize) -> Result<Self> {
        let (usual_players, creatures_each, usual_side_m, snapshot_hz, usual_shards) = match flags
            .scenario
        {
            Scenario::Ingress => (10_000, 0, 2048, 1, 1),
            Scenario::World
            | Scenario::Battle
            | Scenario::Churn
            | Scenario::Sleepers
            | Scenario::Telemetry => (2500, 1, 1024, 20, 1),
            Scenario::Flood | Scenario::Gateway | Scenario::Logins | Scenario::Restart => {
                (1000, 1, 648, 20, 1)
            }
            Scenario::Cluster => (300, 0, 256, 20, 1),
            Scenario::Ledger => (1000, 0, 648, 20, 1),
            Scenario::Modules => (125, 0, 2048, 20, 1),
            Scenario::Market => (5000, 0, 1448, 1, 1),
            Scenario::Saves => (1500, 1, 793, 20, 1),
            Scenario::Overload => (2000, 1, 1024, 20, 1),
            Scenario::Crowd => (2000, 0, 256, 20, 1),
            Scenario::Scale => (10_000, 1, 2048, 20, 6),
            Scenario::Full => {
                (10_000, 1, 2048, 20, (cores / 2).clamp(2, *throng_shards::limits::SHARDS.end()))
            }
        };
        let (players, is_crowd) =
            (players.unwrap_or(usual_players), flags.scenario == Scenario::Crowd);
        let scale = if is_crowd { 1.0 } else { (players as f64 / usual_players as f64).sqrt() };
        let side_m = ((f64::from(usual_side_m) * scale).round() as u32)
            .clamp(MIN_GENERATED_SIDE_CELLS, MAX_CELLS.isqrt() as u32);
        let extent_m = match &flags.map {
            Some(file) => Map::load(file).map(|map| [map.width(), map.height()])?,
            None => [side_m; 2],
        };
        Ok(Self {
            scenario: flags.scenario,
            players,
            creatures: players * creatures_each,
            snapshot_hz,
            shards: flags.shards.map_or(usual_shards, usize::from),
            pen: is_crowd.then(|| Pen {
                centre: extent_m.map(|side| side as f32 / 2.0),
                radius_m: CROWD_RADIUS_M,
            }),
            map: flags.map.as_deref().map(std::path::absolute).transpose()?,
            side_m,
            extent_m,
        })
    }

    /// An ordinary config file: the server knows nothing of benchmarks.
    pub fn config(&self, io: throng_shards::Io) -> toml::Table {
        let Self { players, creatures, snapshot_hz, shards, side_m, .. } = *self;
        let players = match self.scenario {
            Scenario::Overload => Self::MAX_OVERLOAD * players,
            // Those who have left keep their seats until they are saved.
            Scenario::Churn => 2 * players,
            Scenario::Saves => saves::characters(players),
            Scenario::Logins => players + logins::newcomers(players),
            _ => players,
        };
        let (max_players, creatures, shards, io) = (
            players.min((*throng_shards::limits::PLAYERS.end()).into()) as u32,
            creatures as u32,
            shards as u32,
            io.to_string(),
        );
        let view_entities = VIEW_ENTITIES as u32;
        let mut config = toml::toml! {
            data = "data"
            listen = "127.0.0.1:0"
            http = "127.0.0.1:0"
            admin = "127.0.0.1:0"
            io = io
            shards = shards
            max_players = max_players
            map_side_cells = side_m
            creatures = creatures
            view_m = VIEW_M
            view_entities = view_entities
        };
        config.extend(
            [("tick_hz", TICK_HZ), ("snapshot_hz", snapshot_hz)]
                .map(|(key, hz)| (key.into(), i64::from(hz).into())),
        );
        config
            .extend(self.map.iter().map(|file| ("map".into(), file.display().to_string().into())));
        config.extend(match self.scenario {
            Scenario::Saves => toml::toml! { allow_faults = true resume_s = 3600 timeout_s = 3 },
            Scenario::Modules => toml::toml! { modules.mercenaries.per_player = 4 },
            Scenario::Logins => toml::toml! { trusted_proxies = ["127.0.0.1"] },
            _ => toml::Table::new(),
        });
        config
    }

    /// The table that spreads so many creatures over that world's map. A dead one is back when its corpse has gone.
    pub fn spawn(&self, creature: &str, count: u64) -> String {
        let place = format!("map = 'field'\nat = [0, 0]\nsize = {:?}", self.extent_m);
        format!("[spawns.all]\n{place}\ncreature = '{creature}'\ncount = {count}\nrespawn_s = 0\n")
    }

    /// Puts a world with these rules in the place of the config's map. It lasts as long as the folder.
    pub fn add_world(&self, config: &mut toml::Table, rules: &str) -> Result<TempDir> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let terrain = match &self.map {
            Some(file) => {
                let name = Path::new("field").with_extension(file.extension().unwrap_or_default());
                fs::copy(file, folder.path().join(&name))?;
                format!("file = {name:?}")
            }
            None => format!("generate = {}", self.side_m),
        };
        let world = format!("world = {{ format = 1, map = 'field' }}\nmaps.field.{terrain}");
        fs::write(folder.path().join("world.toml"), world)?;
        fs::write(folder.path().join("rules.toml"), rules)?;
        config.retain(|key, _| !["map", "map_side_cells"].contains(&key));
        config.insert("creatures".into(), 0.into());
        config.insert("world".into(), folder.path().display().to_string().into());
        Ok(folder)
    }
}
