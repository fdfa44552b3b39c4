//! Checks a config, and turns it into what the other crates take. Every error names its key's place.

use std::fmt::Display;
use std::ops::RangeInclusive;

use std::sync::Arc;

use anyhow::{Result, anyhow};
use throng_content::limits::MAX_SPAWN_COUNT;
use throng_content::{Content, Map};
use throng_core::{Game, GameError, Rulebook, Tuning};
use throng_netio::Rate;
use throng_netio::limits::MAX_TOKEN_SERVERS;
use throng_realm::Rules;
use throng_shards::{Settings, limits};

use crate::cluster::{self, Role};
use crate::config::Config;
use crate::data_folder::DataFolder;
use crate::live::Stored;
use crate::watchdog::STUCK_S;
use crate::{cores, faults, login, modules, packs};

/// Snapshots are sent at the highest rate up to this that divides the tick rate.
const DEFAULT_SNAPSHOT_HZ: u16 = 20;

/// That of the generated map that comes before `more_maps`.
const DEFAULT_SIDE_CELLS: u32 = 1024;

pub(crate) struct Setup {
    pub game: Arc<Game>,
    pub rules: Rules,
    pub settings: Settings,
    pub login: login::Settings,
    pub cores: Vec<usize>,
    pub source_rate: Rate,
    pub stored: Stored,
    /// The content that is configured. The game has that of a deploy, if one is in force.
    pub base: Arc<Rulebook>,
}

impl Setup {
    pub fn new(config: &Config) -> Result<Self> {
        within(config, "timeout_s", config.timeout_s, 3..=600)?;
        within(
            config,
            "handshakes_per_source_per_s",
            config.handshakes_per_source_per_s,
            1..=1_000_000,
        )?;
        within(config, "stuck_limit_s", config.stuck_limit_s, STUCK_S + 1..=3600)?;
        within(config, "creatures", config.creatures.unwrap_or(0), 0..=MAX_SPAWN_COUNT)?;
        within(config, "trace_share", config.trace_share, 0.0..=1.0)?;
        let is_url = |it: &String| {
            it.parse()
                .is_ok_and(|it: ureq::http::Uri| matches!(it.scheme_str(), Some("http" | "https")))
        };
        if !config.otlp_endpoint.iter().all(is_url) {
            let problem = "otlp_endpoint is no URL; write it like http://127.0.0.1:4318";
            return Err(config.blame("otlp_endpoint", problem));
        } else if config.public_addr.len() > MAX_TOKEN_SERVERS {
            let problem =
                format!("public_addr has too many addresses; name up to {MAX_TOKEN_SERVERS}");
            return Err(config.blame("public_addr", problem));
        } else if let Some(address) =
            config.public_addr.iter().find(|address| !is_host_and_port(address))
        {
            let problem = format!(
                "{address:?} is not a host and a port from 1 to 65535; write it like play.example.com:3565 or [2001:db8::1]:3565"
            );
            return Err(config.blame("public_addr", problem));
        }

        let login = login::Settings::new(config)?;
        let mut stored = Stored::load(&DataFolder::new(config.data.clone()))?;
        let configured = content(config)?;
        packs::check_signer(config, &configured)
            .map_err(|problem| config.blame("pack_key", problem))?;
        let (game, base) = match stored.releases.resume(&config.data, configured.fingerprint)? {
            Some(deployed) => {
                let game = game(config, deployed)?;
                let base = Rulebook::new(configured, game.tuning()).into();
                (game, base)
            }
            None => {
                let game = game(config, configured)?;
                let base = Arc::clone(game.rulebook());
                (game, base)
            }
        };
        cluster::check(config, &game)?;
        let cores = chosen_cores(config)?;
        let mut settings = Settings::default();
        settings.shards = config.shards.unwrap_or(cores.len().min(*limits::SHARDS.end()));
        (settings.max_players, settings.max_queued) = (config.max_players, config.max_queued);
        (settings.max_instances, settings.instance_idle_s) =
            (config.max_instances, config.instance_idle_s);
        settings.resume_s = config.resume_s;
        let default_hz = (1..=DEFAULT_SNAPSHOT_HZ).rfind(|&hz| config.tick_hz.is_multiple_of(hz));
        settings.snapshot_hz = config.snapshot_hz.or(default_hz).unwrap_or(1);
        (settings.view_m, settings.view_entities) = (config.view_m, config.view_entities);
        settings.connections.timeout_us = u64::from(config.timeout_s) * 1_000_000;
        settings.check(config.tick_hz).map_err(|error| config.blame(error.setting, error))?;
        let source_rate =
            Rate::new(config.handshakes_per_source_per_s, 2 * config.handshakes_per_source_per_s);
        Ok(Self {
            game: game.into(),
            rules: rules(config)?,
            settings,
            login,
            cores,
            source_rate,
            stored,
            base,
        })
    }
}

/// Bare maps get the starter world's classes, spells and formulas.
fn content(config: &Config) -> Result<Content> {
    let has_maps =
        config.map.is_some() || config.map_side_cells.is_some() || !config.more_maps.is_empty();
    match &config.world {
        Some(_) if has_maps => Err(config.blame(
            "world",
            "a world names its own maps; leave out map, more_maps and map_side_cells",
        )),
        Some(folder) => modules::format().load(folder).map_err(|problems| {
            eprintln!("{problems}");
            config.blame(
                "world",
                format!("the world in {folder:?} has the problems above; correct them"),
            )
        }),
        None if has_maps => {
            let first = match &config.map {
                Some(file) => Map::load(file)?,
                None => {
                    Map::generate(config.map_side_cells.unwrap_or(DEFAULT_SIDE_CELLS), config.seed)
                        .map_err(|error| config.blame("map_side_cells", error))?
                }
            };
            let more = config.more_maps.iter().map(|file| Map::load(file));
            Ok(Content::starter()
                .on_maps([Ok(first)].into_iter().chain(more).collect::<Result<_, _>>()?))
        }
        None => modules::format().starter().map_err(|problems| {
            eprintln!("{problems}");
            anyhow!("the modules bring the problems above into the starter world; correct them")
        }),
    }
}

fn game(config: &Config, content: Content) -> Result<Game> {
    let first_map = content.maps[0].name().to_owned();
    let mut tuning = Tuning::default();
    (tuning.tick_hz, tuning.cell_m, tuning.speed_m_per_s) =
        (config.tick_hz, config.cell_m, config.speed_m_per_s);
    (tuning.creatures, tuning.seed) = (config.creatures, config.seed);
    tuning.epoch_s = std::time::SystemTime::UNIX_EPOCH.elapsed()?.as_secs();
    if config.role == Some(Role::World) {
        tuning.node = Some(u64::from_le_bytes(crate::node::entropy()?));
    }
    let mut game = Game::with_content(content, tuning).map_err(|error| match &error {
        GameError::TickRate(_) => config.blame("tick_hz", error),
        GameError::CellSize(_) => config.blame("cell_m", error),
        GameError::Speed(..) => config.blame("speed_m_per_s", error),
        GameError::NothingWalkable(name) if *name == first_map => config.blame("map", error),
        _ => config.blame("more_maps", error),
    })?;
    modules::install(&mut game, config)?;
    if config.allow_faults {
        faults::allow(&mut game)?;
    }
    Ok(game)
}

fn rules(config: &Config) -> Result<Rules> {
    const DAY_S: u64 = 86_400;
    within(config, "max_characters", config.max_characters, 1..=1000)?;
    within(config, "deletion_grace_s", config.deletion_grace_s, 0..=3650 * DAY_S)?;
    within(config, "max_balance", config.max_balance, 1..=i64::MAX.cast_unsigned())?;
    within(config, "starting_gold", config.starting_gold, 0..=config.max_balance.min(1 << 32))?;
    within(config, "journal_days", config.journal_days, 1..=36_500)?;
    let mut rules = Rules::default();
    (rules.max_characters, rules.deletion_grace_s) =
        (config.max_characters, config.deletion_grace_s);
    (rules.max_balance, rules.starting_gold) = (config.max_balance, config.starting_gold);
    rules.number = config.realm_id.or(config.role.map(|_| 0));
    rules.journal_s = config.journal_days * DAY_S;
    Ok(rules)
}

pub(crate) fn chosen_cores(config: &Config) -> Result<Vec<usize>> {
    let available = cores::available()?;
    match &config.cores {
        None => Ok(available),
        Some(cores)
            if !cores.is_empty() && cores.iter().all(|&core| cores::may_use(core, &available)) =>
        {
            Ok(cores.clone())
        }
        Some(cores) => {
            Err(config
                .blame("cores", format!("cores cannot be {cores:?}; choose among {available:?}")))
        }
    }
}

pub(crate) fn within<T: PartialOrd + Display>(
    config: &Config,
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(config
        .blame(key, format!("{key} cannot be {value}; use {} to {}", range.start(), range.end())))
}

fn is_host_and_port(address: &str) -> bool {
    let is_name = |host: &str| {
        (1..=253).contains(&host.len())
            && host.bytes().all(|it| it.is_ascii_alphanumeric() || b"-._".contains(&it))
    };
    address.rsplit_once(':').is_some_and(|(host, port)| {
        port.parse::<u16>().is_ok_and(|port| port > 0)
            && (is_name(host) || address.parse::<std::net::SocketAddr>().is_ok())
    })
}

#[test]
fn a_mutated_config_is_set_up_or_is_refused_by_name() {
    let sound = "shards = 2\ntick_hz = 60\nsnapshot_hz = 20\nmax_players = 100\ntimeout_s = 10\n\
        listen = '127.0.0.1:0'\npublic_addr = ['a.example:1']\nio = 'auto'\nguests = true\n\
        [modules.scripts]\nrun_ms = 5\nbudget_us = 900\n";
    let file = tempfile::NamedTempFile::new().unwrap();
    let set_up = |text: &str| {
        std::fs::write(&file, text).unwrap();
        Setup::new(&Config::load(crate::config::Flags::of_file(Some(file.path().into())))?)
    };
    set_up(sound).unwrap();
    for text in crate::mutations::of(sound) {
        let error = set_up(&text).err().map(|it| format!("{it:#}"));
        assert!(
            error.as_ref().is_none_or(|it| it.contains(file.path().to_str().unwrap())),
            "{text}: {error:?}"
        );
    }
}
