//! What a server says when it has started.

use std::net::SocketAddr;

use anyhow::Result;
use throng_core::{Game, Level, MapId};
use tracing::{info, warn};

use super::ADVISED_BUFFER_BYTES;
use super::shards::Shards;
use crate::admin::Admin;
use crate::cluster::Role;
use crate::cpu::SIMD_LEVEL;
use crate::data_folder::DEFAULT_FOLDER;
use crate::logs;
use crate::node::Node;
use crate::report::print;

pub(super) struct Banner<'a> {
    pub admin: &'a Admin,
    pub node: &'a Node,
    pub shards: Option<&'a Shards>,
    pub addresses: [SocketAddr; 3],
    pub snapshot_hz: u16,
    /// The deploy whose world holds.
    pub deploy: Option<u64>,
    /// Players' secrets would cross a network unencrypted.
    pub is_exposed: bool,
}

impl Banner<'_> {
    pub fn show(&self) -> Result<()> {
        let Self {
            admin: Admin { config, cluster, game, .. },
            node,
            addresses: [listen, _, admin_addr],
            ..
        } = self;
        let mut lines = vec![format!("throng {}", env!("CARGO_PKG_VERSION"))];
        if let Some(own) = cluster.as_ref().map(|it| it.roster().own.clone()) {
            lines.push(format!(
                "node     {}, a {} node of the cluster {}",
                own.name, own.role, config.cluster
            ));
        }
        if config.plays(Role::Login) {
            lines.push(format!("play     {}/", node.url()));
        }
        if config.plays(Role::World) {
            lines.push(format!(
                "players  udp {listen} (tokens name {})",
                node.public_addrs.join(", ")
            ));
        }
        lines.push(format!(
            "console  http://{admin_addr}/ (sign in with {})",
            config.data.join("admin.token").display()
        ));
        if let Some(Shards { running, cores, .. }) = self.shards {
            let shards = running.monitors().len();
            lines.push(format!(
                "shards   {shards} on cores {cores:?}, {} back end, {SIMD_LEVEL}",
                running.io()
            ));
        }
        let (world, source) = match (describe(game, self.snapshot_hz), self.deploy, &config.world) {
            (world, Some(deploy), _) => (world, format!("deploy {deploy}")),
            (world, None, Some(folder)) => (world, folder.display().to_string()),
            (world, None, None) => (world, "no --world".into()),
        };
        lines.push(format!("world    {world} ({source})"));
        let next = if cluster.is_some() { "status" } else { "bots --players 100" };
        let data = if config.data.as_os_str() == DEFAULT_FOLDER {
            String::new()
        } else {
            format!(" --data {:?}", config.data)
        };
        print(&format!("{}\nTry next: throng {next}{data}", lines.join("\n  ")))?;
        self.warn();
        info!(target: logs::DETAIL, version = env!("CARGO_PKG_VERSION"), world, "started");
        Ok(())
    }

    fn warn(&self) {
        let Admin { config, game, live, .. } = self.admin;
        if let Some(Shards { running, buffer_bytes, .. }) = self.shards {
            if let Some(error) = running.fallback() {
                warn!("using the portable back end: {error}");
            }
            if self.addresses[0].ip().is_unspecified() && config.public_addr.is_empty() {
                warn!(
                    "tokens name a loopback address, which only this machine can reach; set --public-addr"
                );
            }
            if *buffer_bytes < ADVISED_BUFFER_BYTES {
                warn!(
                    "a UDP buffer has only {} KiB; for thousands of players, run `sysctl net.core.rmem_max=33554432 net.core.wmem_max=33554432`",
                    buffer_bytes >> 10
                );
            }
            game.levels().iter().for_each(warn_of_warps);
        }
        if let Some(lack) =
            throng_web::LACK.filter(|_| config.plays(Role::Login) && config.client.is_none())
        {
            warn!("{lack}");
        }
        if self.is_exposed && config.plays(Role::Login) {
            warn!(
                "players' sessions and tokens cross the network in plain HTTP; set tls_certificate and tls_key, or trusted_proxies behind a proxy that has TLS"
            );
        }
        if config.allow_faults {
            warn!("allow_faults is on: whoever has the admin token can harm this server");
        }
        if live.settings().maintenance {
            warn!("the realm is in maintenance; end that with `throng admin maintenance off`");
        }
    }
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
