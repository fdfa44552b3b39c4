//! `throng serve`: starts the shards, the realm and the HTTP addresses, and watches them until told to stop.

use std::io::{self, ErrorKind, IsTerminal};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use sd_notify::NotifyState;
use throng_core::{Game, Level, MapId};
use throng_netio::GateSettings;
use throng_netio::udp::{bind_group, receive_buffer_bytes};
use throng_shards::{Checkpoint, Running, Shard, StartError};
use tokio::signal::unix::{SignalKind, signal};
use tracing::{info, warn};

use crate::admin::Admin;
use crate::admin::access::Access;
use crate::admin::course::Ending;
use crate::config::{Config, Flags};
use crate::cores::keep_off;
use crate::cpu::SIMD_LEVEL;
use crate::data_folder::{DEFAULT_FOLDER, DataFolder};
use crate::live::Live;
use crate::login::Portal;
use crate::login::keys::Keys;
use crate::logs::journal::Journal;
use crate::node::{Minter, Node, entropy};
use crate::realm::RealmService;
use crate::report::print;
use crate::setup::Setup;
use crate::supervision::{Launch, notify};
use crate::telemetry::timeline::Kind;
use crate::telemetry::traces;
use crate::watchdog::{self, Watchdog};
use crate::{checkpoint, logs};

/// Even an overloaded shard has told its players by then.
const STOP_PATIENCE: Duration = Duration::from_secs(5);

/// With less, a tick that runs a few milliseconds late loses datagrams under heavy load.
pub(crate) const ADVISED_BUFFER_BYTES: usize = 4 << 20;

pub(crate) fn run(flags: Flags) -> Result<()> {
    let only_checks = flags.check;
    let mut config = Config::load(flags)?;
    if only_checks {
        return Setup::new(&config).and_then(|_| print("the settings and the world are sound"));
    }
    let launch = Arc::new(Launch::note(&mut config)?);
    let served = serve(&config, Arc::clone(&launch));
    if let Err(error) = &served {
        tracing::error!(target: logs::DETAIL, "the server has failed: {error:#}");
    }
    traces::finish();
    logs::recorder::flush();
    served?.map_or(Ok(()), |addresses| Err(launch.again(addresses)))
}

/// Returns the addresses that it has had if it is to go on in a new binary.
#[tokio::main(flavor = "current_thread")]
async fn serve(config: &Config, launch: Arc<Launch>) -> Result<Option<[SocketAddr; 3]>> {
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // In a terminal, SIGHUP means that its window has closed, and ends the server.
    let hangup = (!io::stderr().is_terminal()).then(|| signal(SignalKind::hangup())).transpose()?;
    let Setup { game, rules, settings, login, cores, source_rate, stored, base } =
        Setup::new(config)?;
    let sockets =
        bind(config, "listen", config.listen, |address| bind_group(address, settings.shards))?;
    let listener = bind(config, "admin", config.admin, std::net::TcpListener::bind)?;
    let (listen, admin_addr) = (sockets[0].local_addr()?, listener.local_addr()?);
    let http_listener = bind(config, "http", config.http, std::net::TcpListener::bind)?;
    let http_addr = http_listener.local_addr()?;
    let buffer_bytes = receive_buffer_bytes(&sockets[0])?;
    let folder = DataFolder::new(config.data.clone());
    let _tenancy = folder.occupy()?;
    if let Err(error) = logs::recorder::keep_in(&config.data) {
        warn!("the data folder gets no log: {error}");
    }
    let keys = Keys::load(folder.clone(), &login)?;

    let node = Node {
        format: Node::FORMAT,
        run: entropy()?,
        shards: settings.shards.try_into()?,
        min_build: config.min_build,
        local_addr: reachable(listen),
        public_addrs: match &config.public_addr[..] {
            [] => vec![reachable(listen).to_string()],
            named => named.into(),
        },
        http_addr: reachable(http_addr),
        https: login.has_tls(),
        admin_addr: reachable(admin_addr),
    };
    let mut gate = GateSettings::new(keys.connect_key(), node.run);
    (gate.min_build, gate.source_rate) = (config.min_build, source_rate);
    let access = Access::load(&folder)?;
    let world = describe(&game, settings.snapshot_hz);
    let source = match (stored.releases.world, &config.world) {
        (Some(deploy), _) => format!("deploy {deploy}"),
        (None, Some(folder)) => folder.display().to_string(),
        (None, None) => "no --world".into(),
    };

    let mut shards = throng_shards::build(Arc::clone(&game), settings, &gate, || {
        entropy().expect("the random source has just worked")
    })?;
    keep_off(&cores[..cores.len().min(settings.shards)])?;
    traces::start(config)?;
    let (realm, staff_commands) = RealmService::start(config, rules, &game, &shards.0)?;
    if let Some(checkpoint) = checkpoint::take(&folder) {
        shards.0.iter_mut().for_each(|shard| shard.inherit(&checkpoint));
    }
    let monitors = shards.0.iter().map(Shard::monitor).collect();
    let live = Arc::new(Live::new(config, (stored, base), monitors, realm.handle()));
    let running =
        throng_shards::start(shards, sockets, &cores, config.io).map_err(|error| match error {
            StartError::Uring(_) => config.blame("io", format!("{error}; or use --io portable")),
            other => other.into(),
        })?;

    let admin = Arc::new(Admin {
        config: config.clone(),
        game: Arc::clone(&game),
        monitors: running.monitors().into(),
        io: running.io(),
        run: hex::encode(node.run),
        realm: realm.handle(),
        keys: Arc::clone(&keys),
        live: Arc::clone(&live),
        access,
        launch,
        telemetry: Default::default(),
        faults: Default::default(),
        course: Default::default(),
        desk: Default::default(),
        census_turn: Default::default(),
    });
    admin.serve(listener, staff_commands)?;
    tokio::spawn(crate::telemetry::watch(Arc::clone(&admin)));
    let (is_exposed, minter) =
        (login.exposes(http_addr.ip()), Minter { node: node.clone(), key: keys.connect_key() });
    let portal =
        Portal::new(login, Arc::clone(&keys), realm.handle(), minter, running.monitors(), live)?;
    let serving = portal.serve(http_listener, listen)?;
    tokio::spawn(keys.watch(hangup));
    folder.announce(&node)?;

    let data = if config.data.as_os_str() == DEFAULT_FOLDER {
        String::new()
    } else {
        format!(" --data {:?}", config.data)
    };
    print(&format!(
        "throng {}\n  play     {}://{}/\n  players  udp {listen} (tokens name {})\n  \
         console  http://{admin_addr}/ (sign in with {})\n  \
         shards   {} on cores {:?}, {} back end, {SIMD_LEVEL}\n  world    {world} ({source})\n\
         Try next: throng bots --players 100{data}",
        env!("CARGO_PKG_VERSION"),
        if node.https { "https" } else { "http" },
        node.http_addr,
        node.public_addrs.join(", "),
        folder.file("admin.token").display(),
        settings.shards,
        &cores[..cores.len().min(settings.shards)],
        running.io(),
    ))?;
    if let Some(error) = running.fallback() {
        warn!("using the portable back end: {error}");
    }
    if listen.ip().is_unspecified() && config.public_addr.is_empty() {
        warn!(
            "tokens name a loopback address, which only this machine can reach; set --public-addr"
        );
    }
    if let Some(lack) = throng_web::LACK.filter(|_| config.client.is_none()) {
        warn!("{lack}");
    }
    if is_exposed {
        warn!(
            "players' sessions and tokens cross the network in plain HTTP; set tls_certificate and tls_key, or trusted_proxies behind a proxy that has TLS"
        );
    }
    if buffer_bytes < ADVISED_BUFFER_BYTES {
        warn!(
            "the UDP receive buffer has {} KiB; for thousands of players, run `sysctl net.core.rmem_max=33554432`",
            buffer_bytes >> 10
        );
    }

    game.levels().iter().for_each(warn_of_warps);
    if config.allow_faults {
        warn!("allow_faults is on: whoever has the admin token can harm this server");
    }

    if admin.live.settings().maintenance {
        warn!("the realm is in maintenance; end that with `throng admin maintenance off`");
    }
    info!(target: logs::DETAIL, version = env!("CARGO_PKG_VERSION"), world, "started");
    admin.note(Kind::Server, format!("throng {} has started", env!("CARGO_PKG_VERSION")));
    notify(NotifyState::Ready);

    let (mut journal, mut watched) = (Journal::new(game, running.monitors()), Ok(()));
    let mut ending = Ending::Stop;
    tokio::select! {
        _ = interrupt.recv() => info!("stopping on SIGINT"),
        _ = terminate.recv() => info!("stopping on SIGTERM"),
        asked = admin.course.ending() => ending = asked,
        result = watch(&running, &realm, &admin, &mut journal, config) => watched = result,
    }
    notify(if ending == Ending::Restart { NotifyState::Reloading } else { NotifyState::Stopping });
    admin.course.set_trouble(Some("stopping".into()));
    admin.faults.end(|_| true).await;
    drop(serving);
    journal.finish();
    let stopped = stop(running).await;
    let checkpoint = watched.and(realm.stop().await).and(stopped)?;
    checkpoint::store(&folder, &checkpoint);
    info!("stopped");
    Ok((ending == Ending::Restart).then_some([listen, http_addr, admin_addr]))
}

/// Returns when a shard or the realm has failed, or with an error when a shard has been stuck for too long.
async fn watch(
    running: &Running,
    realm: &RealmService,
    admin: &Admin,
    journal: &mut Journal,
    config: &Config,
) -> Result<()> {
    let limit_s = config.stuck_limit_s;
    let mut watchdog = Watchdog::new(running.monitors(), config.tick_hz);
    while !running.any_ended() && !realm.has_ended() {
        tokio::time::sleep(watchdog::INTERVAL).await;
        journal.look();
        let stuck = watchdog.look();
        let trouble = stuck.as_ref().map(|(name, _)| format!("{name} is stuck"));
        notify(NotifyState::Watchdog);
        admin.course.set_trouble(trouble.or_else(|| realm.handle().health().trouble));
        if let Some((name, _)) = stuck.filter(|&(_, seconds)| seconds >= limit_s.into()) {
            bail!(
                "{name} has been stuck for {limit_s} s (stuck_limit_s); exiting, to be restarted"
            );
        }
    }
    Ok(())
}

/// The shards that can still tick tell their players. A stuck one is not waited for.
async fn stop(running: Running) -> Result<Checkpoint> {
    let (report, reported) = tokio::sync::oneshot::channel();
    std::thread::spawn(|| report.send(running.stop()));
    let stopped = tokio::time::timeout(STOP_PATIENCE, reported).await;
    Ok(stopped.ok().context("a stuck shard could not tell its players; the log names it")???)
}

fn warn_of_warps(level: &Level) {
    let map = level.name();
    if let missing @ [_, ..] = level.dead_ends() {
        warn!(
            map,
            ?missing,
            "warps to maps that are not loaded do nothing; add the maps with --map"
        );
    }
    if let cells @ [_, ..] = level.misdirected_warps() {
        warn!(
            map,
            ?cells,
            "these warps lead anywhere, as they name no cell of their destination; correct dest_x and dest_y"
        );
    }
}

fn describe(game: &Game, snapshot_hz: u16) -> String {
    let (level, tick_hz) = (game.level(MapId::START), game.tuning().tick_hz);
    let [width, height] = level.outline().cells();
    let more = match game.levels().len() {
        1 => String::new(),
        maps => format!(", the first of {maps} maps"),
    };
    let name = level.name().escape_debug();
    format!(
        "{name}, {width} x {height} cells{more}, {tick_hz} Hz, snapshots at {snapshot_hz} Hz, content {:016x}",
        game.rulebook().version()
    )
}

fn bind<T>(
    config: &Config,
    key: &str,
    address: SocketAddr,
    bind: impl Fn(SocketAddr) -> io::Result<T>,
) -> Result<T> {
    // The kernel closes a killed server's io_uring, and with it the port, a moment after the process.
    let mut result = bind(address);
    for _ in 0..10 {
        if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::AddrInUse) {
            std::thread::sleep(Duration::from_millis(50));
            result = bind(address);
        }
    }
    result.map_err(|error| {
        let cure = match error.kind() {
            ErrorKind::AddrInUse => "stop the program that has the port, or choose another",
            ErrorKind::PermissionDenied => "choose a port above 1023",
            _ => "choose an address of this machine",
        };
        config.blame(key, anyhow!("cannot listen on {address} ({error}); {cure} with --{key}"))
    })
}

/// The address by which this machine reaches a socket that is bound to `address`.
fn reachable(address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        _ => address,
    }
}
