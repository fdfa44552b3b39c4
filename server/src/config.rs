//! The server's settings: defaults, then a TOML file, then flags.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Read;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Deserializer};
use throng_core::hosting::Section;
use throng_shards::Io;
use toml::Spanned;

use crate::cluster::Role;
use crate::data_folder::DEFAULT_FOLDER;
use crate::login::Registration;

const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Default, clap::Args)]
pub(crate) struct Flags {
    /// Read settings from a TOML file; flags override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The folder for keys and state [default: throng-data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// A postgres:// URL, sqlite:FILE, or sqlite [default: the one that the data folder remembers, or sqlite]
    #[arg(long, value_name = "URL")]
    database: Option<String>,
    /// A folder of world files, or a pack [default: the built-in starter world]
    #[arg(long, value_name = "DIR", conflicts_with = "map")]
    world: Option<PathBuf>,
    /// In place of a world, a Moving AI or Tiled map. Repeat it for more; players start on the first
    #[arg(long, value_name = "FILE")]
    map: Vec<PathBuf>,
    /// The threads that run the world [default: one for each core]
    #[arg(long, value_name = "N")]
    shards: Option<usize>,
    /// The I/O back end [default: auto]
    #[arg(long, value_name = "auto|uring|portable")]
    io: Option<Io>,
    /// The UDP address for players [default: 127.0.0.1:3565]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    listen: Option<SocketAddr>,
    /// An address that tokens tell clients. Repeat it for more [default: that of --listen]
    #[arg(long, value_name = "HOST:PORT")]
    public_addr: Option<Vec<String>>,
    /// A folder with a browser client of your own [default: the built-in one]
    #[arg(long, value_name = "DIR")]
    client: Option<PathBuf>,
    /// The players' pack, for launchers to fetch
    #[arg(long, value_name = "FILE")]
    updates: Option<PathBuf>,
    /// The HTTP address where players log in, and browsers play [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    http: Option<SocketAddr>,
    /// The HTTP address for health checks and the admin API [default: 127.0.0.1:8081]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    admin: Option<SocketAddr>,
    /// Be one node of a cluster [default: all three in one process]
    #[arg(long)]
    role: Option<Role>,
    /// The cluster's NATS server, as nats://USER:PASSWORD@HOST:PORT or tls://… Repeat it for more
    #[arg(long, value_name = "URL")]
    nats: Option<Vec<String>>,
    /// What the node is called [default: after its role, its host and its admin port]
    #[arg(long)]
    name: Option<String>,
    /// The realm's number. Repeat it for each that a world node serves, its home first [default: 0]
    #[arg(long, value_name = "N")]
    realm: Vec<u8>,
    /// Let `throng fault` harm this server
    #[arg(long)]
    allow_faults: bool,
    /// Only check the settings and the world
    #[arg(long)]
    pub check: bool,
}

impl Flags {
    pub fn of_file(config: Option<PathBuf>) -> Self {
        Self { config, ..Self::default() }
    }

    /// Only those that say where the realm is.
    pub fn of_realm(
        config: Option<PathBuf>,
        data: Option<PathBuf>,
        database: Option<String>,
    ) -> Self {
        Self { config, data, database, ..Self::default() }
    }
}

/// `docs/operate/configuration.md` describes each key.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    pub data: PathBuf,
    pub database: Option<String>,
    #[serde(deserialize_with = "address_text")]
    pub listen: SocketAddr,
    #[serde(deserialize_with = "one_or_more")]
    pub public_addr: Vec<String>,
    #[serde(deserialize_with = "address_text")]
    pub http: SocketAddr,
    #[serde(deserialize_with = "address_text")]
    pub admin: SocketAddr,
    #[serde(deserialize_with = "io_text")]
    pub io: Io,
    pub shards: Option<usize>,
    pub cores: Option<Vec<usize>>,
    pub max_players: u32,
    pub max_queued: u32,
    pub max_instances: u32,
    pub instance_idle_s: u32,
    pub resume_s: u32,
    pub min_build: u32,
    pub timeout_s: u16,
    pub stuck_limit_s: u16,
    pub allow_faults: bool,
    pub telemetry: bool,
    pub otlp_endpoint: Option<String>,
    pub trace_share: f64,
    pub handshakes_per_source_per_s: u32,
    pub world: Option<PathBuf>,
    pub map: Option<PathBuf>,
    pub more_maps: Vec<PathBuf>,
    pub map_side_cells: Option<u32>,
    pub cell_m: f32,
    pub seed: u64,
    pub creatures: Option<u32>,
    pub speed_m_per_s: f32,
    pub tick_hz: u16,
    pub snapshot_hz: Option<u16>,
    pub view_m: f32,
    pub view_entities: usize,
    pub max_characters: usize,
    pub deletion_grace_s: u64,
    pub starting_gold: u64,
    pub max_balance: u64,
    pub journal_days: u64,
    pub realm_name: String,
    pub registration: Registration,
    pub guests: bool,
    pub session_s: u64,
    pub reset_code_s: u64,
    pub key_grace_s: u64,
    pub tls_certificate: Option<PathBuf>,
    pub tls_key: Option<PathBuf>,
    pub trusted_proxies: Vec<String>,
    pub forwarded_header: String,
    pub logins_per_source_per_min: u32,
    pub registrations_per_source_per_h: u32,
    pub failures_per_name_per_h: u32,
    pub requests_per_session_per_min: u32,
    pub http_connections: usize,
    pub http_connections_per_source: usize,
    pub http_timeout_s: u64,
    pub gateway_connections: usize,
    pub allowed_origins: Vec<String>,
    pub client: Option<PathBuf>,
    pub updates: Option<PathBuf>,
    pub pack_key: Option<String>,
    pub role: Option<Role>,
    pub name: Option<String>,
    pub cluster: String,
    #[serde(deserialize_with = "one_or_more")]
    pub nats: Vec<String>,
    pub nats_credentials: Option<PathBuf>,
    pub nats_ca: Option<PathBuf>,
    pub nats_certificate: Option<PathBuf>,
    pub nats_key: Option<PathBuf>,
    pub realm_id: Option<u8>,
    pub realms: Vec<u8>,
    pub node_maps: Vec<String>,
    pub lease_s: u32,
    pub modules: BTreeMap<String, Section>,
    /// Where each key that is not a default was set: a file and line, or a flag.
    #[serde(skip)]
    origins: BTreeMap<String, String>,
}

type Keys = BTreeMap<Spanned<String>, serde::de::IgnoredAny>;

#[derive(Deserialize)]
struct ModuleKeys {
    #[serde(default)]
    modules: Keys,
}

impl Default for Config {
    fn default() -> Self {
        let (tuning, settings) =
            (throng_core::Tuning::default(), throng_shards::Settings::default());
        let rules = throng_realm::Rules::default();
        Self {
            data: DEFAULT_FOLDER.into(),
            database: None,
            listen: ([127, 0, 0, 1], 3565).into(),
            public_addr: Vec::new(),
            http: ([127, 0, 0, 1], 8080).into(),
            admin: ([127, 0, 0, 1], 8081).into(),
            io: Io::Auto,
            shards: None,
            cores: None,
            max_players: settings.max_players,
            max_queued: settings.max_queued,
            max_instances: settings.max_instances,
            instance_idle_s: settings.instance_idle_s,
            resume_s: settings.resume_s,
            min_build: 0,
            timeout_s: (settings.connections.timeout_us / 1_000_000) as u16,
            stuck_limit_s: 30,
            allow_faults: false,
            telemetry: true,
            otlp_endpoint: None,
            trace_share: 1.0,
            handshakes_per_source_per_s: 200,
            world: None,
            map: None,
            more_maps: Vec::new(),
            map_side_cells: None,
            cell_m: tuning.cell_m,
            seed: tuning.seed,
            creatures: None,
            speed_m_per_s: tuning.speed_m_per_s,
            tick_hz: tuning.tick_hz,
            snapshot_hz: None,
            view_m: settings.view_m,
            view_entities: settings.view_entities,
            max_characters: rules.max_characters,
            deletion_grace_s: rules.deletion_grace_s,
            starting_gold: rules.starting_gold,
            max_balance: rules.max_balance,
            journal_days: rules.journal_s / 86_400,
            realm_name: "Throng".into(),
            registration: Registration::Open,
            guests: false,
            session_s: 86_400,
            reset_code_s: 86_400,
            key_grace_s: 86_400,
            tls_certificate: None,
            tls_key: None,
            trusted_proxies: Vec::new(),
            forwarded_header: "X-Forwarded-For".into(),
            logins_per_source_per_min: 60,
            registrations_per_source_per_h: 30,
            failures_per_name_per_h: 20,
            requests_per_session_per_min: 300,
            http_connections: 4096,
            http_connections_per_source: 256,
            http_timeout_s: 10,
            gateway_connections: 10_000,
            allowed_origins: Vec::new(),
            client: None,
            updates: None,
            pack_key: None,
            role: None,
            name: None,
            cluster: "throng".into(),
            nats: Vec::new(),
            nats_credentials: None,
            nats_ca: None,
            nats_certificate: None,
            nats_key: None,
            realm_id: None,
            realms: Vec::new(),
            node_maps: Vec::new(),
            lease_s: 8,
            modules: BTreeMap::new(),
            origins: BTreeMap::new(),
        }
    }
}

impl Config {
    pub fn load(flags: Flags) -> Result<Self> {
        let mut config = flags.config.as_deref().map_or_else(|| Ok(Self::default()), Self::read)?;
        macro_rules! override_with_flags {
            ($($key:ident)*) => {$(
                if let Some(value) = flags.$key {
                    config.$key = value.into();
                    config.origins.insert(stringify!($key).into(), concat!("--", stringify!($key)).replace('_', "-"));
                }
            )*};
        }
        override_with_flags!(data database world shards io listen public_addr client updates http admin role nats name);
        if let [first, ..] = flags.realm[..] {
            (config.realm_id, config.realms) = (Some(first), flags.realm);
            config.origins.extend(["realm_id", "realms"].map(|key| (key.into(), "--realm".into())));
        }
        // Whoever only tries the starter world out should not have to think of a password.
        config.guests |= flags.config.is_none() && config.world.is_none();
        config.allow_faults |= flags.allow_faults;
        if let Some((first, more)) = flags.map.split_first() {
            config.map = Some(first.clone());
            config.more_maps.extend_from_slice(more);
            config.origins.insert("map".into(), "--map".into());
            config.origins.entry("more_maps".into()).or_insert("--map".into());
        }
        Ok(config)
    }

    /// Whether the process has that role, alone or with the others.
    pub fn plays(&self, role: Role) -> bool {
        self.role.is_none_or(|own| own == role)
    }

    /// An error about `key` that starts with where it was set.
    pub fn blame(&self, key: &str, problem: impl Display) -> anyhow::Error {
        match self.origins.get(key) {
            Some(origin) => anyhow!("{origin}: {problem}"),
            None => anyhow!("{problem}"),
        }
    }

    fn read(path: &Path) -> Result<Self> {
        let (name, mut text) = (path.display(), String::new());
        if let Err(error) = std::fs::File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_string(&mut text))
        {
            bail!("{name}: cannot read it ({error}); give --config a TOML file saved as UTF-8");
        } else if text.len() as u64 > MAX_FILE_BYTES {
            bail!("{name}: it is larger than 1 MiB; give --config a TOML file of settings");
        }
        let line_at =
            |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let place = |offset: usize| format!("{name}:{}", 1 + line_at(offset));
        let explain = |error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start);
            // What follows the scheme of a URL may be a password.
            let line = text.lines().nth(line_at(offset)).and_then(|line| line.split("://").next());
            let line: String = line.unwrap_or("").chars().take(60).collect();
            let cure = match error.message().rsplit_once("expected ") {
                Some((_, "a sequence")) => "write a list in square brackets",
                Some((_, "a boolean")) => "write true or false, without quotes",
                _ => {
                    "write text in quotes and numbers without, with the keys and values in docs/operate/configuration.md"
                }
            };
            anyhow!("{}: in `{}`: {}; {cure}", place(offset), line.trim(), error.message())
        };

        let mut config: Self = toml::from_str(&text).map_err(explain)?;
        let keys: Keys = toml::from_str(&text).map_err(explain)?;
        let ModuleKeys { modules } = toml::from_str(&text).map_err(explain)?;
        for (prefix, keys) in [("", keys), ("modules.", modules)] {
            let origin = |key: Spanned<String>| (format!("{prefix}{key}"), place(key.span().start));
            config.origins.extend(keys.into_keys().map(origin));
        }
        if config.map.as_ref().is_some_and(|map| map.as_os_str().is_empty()) {
            return Err(config.blame("map", "map is empty; name a file, or leave the key out"));
        }
        if config.world.as_ref().is_some_and(|world| world.as_os_str().is_empty()) {
            return Err(config.blame(
                "world",
                "world is empty; name a folder, or leave the key out for the starter world",
            ));
        }
        if config.more_maps.iter().any(|map| map.as_os_str().is_empty()) {
            return Err(config
                .blame("more_maps", "more_maps has an empty entry; name a file, or remove it"));
        }
        // A path in the file means the same wherever the server is started from.
        let folder = path.parent().unwrap_or(Path::new(""));
        let files = [
            &mut config.world,
            &mut config.map,
            &mut config.tls_certificate,
            &mut config.tls_key,
            &mut config.client,
            &mut config.updates,
            &mut config.nats_credentials,
            &mut config.nats_ca,
            &mut config.nats_certificate,
            &mut config.nats_key,
        ];
        let files = files.into_iter().flatten().chain(&mut config.more_maps);
        files.for_each(|file| *file = folder.join(&file));
        let file = config.database.as_deref().and_then(|it| it.strip_prefix("sqlite:"));
        let file = file.map(|it| it.strip_prefix("//").unwrap_or(it));
        if let Some(file) = file.filter(|it| !["", ":memory:"].contains(it)) {
            config.database = Some(format!("sqlite:{}", folder.join(file).display()));
        }
        if config.origins.contains_key("data") {
            config.data = folder.join(config.data);
        }
        Ok(config)
    }
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.parse().or(Err("write an IP address and a port, such as 0.0.0.0:3565 or [::]:3565"))
}

fn address_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SocketAddr, D::Error> {
    address(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    match toml::Value::deserialize(deserializer)? {
        toml::Value::String(one) => Ok(vec![one]),
        list => {
            list.try_into().or(Err(serde::de::Error::custom("expected text, or a list of texts")))
        }
    }
}

fn io_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Io, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
}
