//! `throng serve`: starts the shards and the admin address, and watches them until told to stop.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use throng_netio::udp::{bind_group, receive_buffer_bytes};
use throng_netio::{DropReason, GateSettings};
use throng_shards::{Counter, Monitor, Running, StartError};
use tokio::signal::unix::{SignalKind, signal};
use tracing::{info, warn};

use crate::admin::Admin;
use crate::config::Config;
use crate::cpu::SIMD_LEVEL;
use crate::data_folder::{DEFAULT_FOLDER, DataFolder};
use crate::node::{Node, entropy};
use crate::report::print;
use crate::setup::Setup;

const WATCH_INTERVAL: Duration = Duration::from_millis(250);
const WATCHES_PER_LOG: u32 = 40;

/// With less, a tick that runs a few milliseconds late loses datagrams under heavy load.
const ADVISED_BUFFER_BYTES: usize = 4 << 20;

#[tokio::main(flavor = "current_thread")]
pub(crate) async fn run(config: &Config) -> Result<()> {
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let Setup { game, settings, cores, source_rate } = Setup::new(config)?;
    let sockets =
        bind(config, "listen", config.listen, |address| bind_group(address, settings.shards))?;
    let listener = bind(config, "admin", config.admin, std::net::TcpListener::bind)?;
    let (listen, admin_addr) = (sockets[0].local_addr()?, listener.local_addr()?);
    let buffer_bytes = receive_buffer_bytes(&sockets[0])?;
    let folder = DataFolder::new(config.data.clone());
    let _tenancy = folder.occupy()?;

    let node = Node {
        format: Node::FORMAT,
        run: entropy()?,
        shards: settings.shards.try_into()?,
        min_build: config.min_build,
        local_addr: reachable(listen),
        public_addr: config.public_addr.clone().unwrap_or_else(|| reachable(listen).to_string()),
        admin_addr: reachable(admin_addr),
    };
    let mut gate = GateSettings::new(folder.token_key()?, node.run);
    (gate.min_build, gate.source_rate) = (config.min_build, source_rate);
    let admin_token = folder.admin_token()?;
    let [width, height] = game.level.terrain().cells();
    let world = format!(
        "{}, {width} x {height} cells, {} Hz, snapshots at {} Hz",
        game.level.name().escape_debug(),
        config.tick_hz,
        settings.snapshot_hz
    );

    let shards = throng_shards::build(game, settings, &gate, || {
        entropy().expect("the random source has just worked")
    })?;
    let running =
        throng_shards::start(shards, sockets, &cores, config.io).map_err(|error| match error {
            StartError::Uring(_) => config.blame("io", format!("{error}; or use --io portable")),
            other => other.into(),
        })?;
    let admin = Admin::new(admin_token, running.monitors().to_vec(), running.io(), config.tick_hz);
    admin.serve(listener)?;
    folder.announce(&node)?;

    let data = if config.data.as_os_str() == DEFAULT_FOLDER {
        String::new()
    } else {
        format!(" --data {:?}", config.data)
    };
    print(&format!(
        "throng {}\n  players  udp {listen} (tokens name {})\n  admin    http://{admin_addr}/healthz\n  \
         shards   {} on cores {:?}, {} back end, {SIMD_LEVEL}\n  world    {world}\n\
         Try next: throng bots --players 100{data}",
        env!("CARGO_PKG_VERSION"),
        node.public_addr,
        settings.shards,
        &cores[..cores.len().min(settings.shards)],
        running.io(),
    ))?;
    if let Some(error) = running.fallback() {
        warn!("using the portable back end: {error}");
    }
    if listen.ip().is_unspecified() && config.public_addr.is_none() {
        warn!(
            "tokens name a loopback address, which only this machine can reach; set --public-addr"
        );
    }
    if buffer_bytes < ADVISED_BUFFER_BYTES {
        warn!(
            "the UDP receive buffer has {} KiB; for thousands of players, run `sysctl net.core.rmem_max=33554432`",
            buffer_bytes >> 10
        );
    }

    tokio::select! {
        _ = interrupt.recv() => info!("stopping on SIGINT"),
        _ = terminate.recv() => info!("stopping on SIGTERM"),
        () = watch(&running) => {}
    }
    admin.set_stopping();
    tokio::task::spawn_blocking(|| running.stop()).await??;
    info!("stopped");
    Ok(())
}

/// Logs what changes, and returns if a shard has failed.
async fn watch(running: &Running) {
    let mut logged = Activity::default();
    for round in 1.. {
        tokio::time::sleep(WATCH_INTERVAL).await;
        if running.any_ended() {
            return;
        } else if round % WATCHES_PER_LOG != 0 {
            continue;
        }
        let now = Activity::of(running.monitors());
        if now.shed_ticks > logged.shed_ticks {
            warn!(
                skipped = now.shed_ticks - logged.shed_ticks,
                "a shard fell behind the clock and skipped ticks"
            );
        }
        if now != logged {
            info!(
                players = now.players,
                joins = now.joins,
                dropped_datagrams = now.dropped,
                "activity"
            );
        }
        logged = now;
    }
}

#[derive(Default, PartialEq)]
struct Activity {
    players: u64,
    joins: u64,
    shed_ticks: u64,
    dropped: u64,
}

impl Activity {
    fn of(monitors: &[Arc<Monitor>]) -> Self {
        let total = |counter| monitors.iter().map(|monitor| monitor.get(counter)).sum();
        let dropped = monitors
            .iter()
            .flat_map(|monitor| DropReason::ALL.iter().map(|&reason| monitor.dropped(reason)))
            .sum();
        Self {
            players: total(Counter::Players),
            joins: total(Counter::Joins),
            shed_ticks: total(Counter::ShedTicks),
            dropped,
        }
    }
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
