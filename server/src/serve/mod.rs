//! `throng serve`: starts the parts that its roles need, and watches them until told to stop.

mod addresses;
mod banner;
mod shards;

use std::io::{self, IsTerminal};
use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Result, bail};
use sd_notify::NotifyState;
use throng_netio::GateSettings;
use throng_realm::Halt;
use throng_shards::{RealmLink, Shard};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::mpsc;
use tracing::{info, warn};

use self::addresses::Sockets;
use self::banner::Banner;
use self::shards::Shards;
use crate::admin::Admin;
use crate::admin::access::Access;
use crate::admin::course::Ending;
use crate::cluster::member::Member;
use crate::cluster::uplink::UplinkService;
use crate::cluster::{Cluster, Role};
use crate::config::{Config, Flags};
use crate::cores::keep_off;
use crate::data_folder::{DataFolder, Tenancy};
use crate::live::Live;
use crate::login::keys::Keys;
use crate::login::{Portal, Serving, World};
use crate::logs::journal::Journal;
use crate::node::{Minter, entropy};
use crate::realm::{RealmHandle, RealmService};
use crate::report::print;
use crate::setup::Setup;
use crate::supervision::{Launch, notify};
use crate::telemetry::timeline::Kind;
use crate::telemetry::traces;
use crate::watchdog::{self, Watchdog};
use crate::{checkpoint, logs};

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
    let mut hangup = Some(signal(SignalKind::hangup())?);
    let mut closing = hangup.take_if(|_| io::stderr().is_terminal());
    let server = Server::start(config, launch, hangup).await?;
    notify(NotifyState::Ready);

    let admin = Arc::clone(&server.admin);
    let mut journal = Journal::new(Arc::clone(&admin.game), &admin.monitors);
    let (mut ending, mut watched) = (Ending::Stop, Ok(()));
    tokio::select! {
        _ = interrupt.recv() => info!("stopping on SIGINT"),
        _ = terminate.recv() => info!("stopping on SIGTERM"),
        Some(()) = async { closing.as_mut()?.recv().await } => info!("stopping on SIGHUP"),
        asked = admin.course.ending() => ending = asked,
        result = server.watch(&mut journal) => watched = result,
    }
    notify(if ending == Ending::Restart { NotifyState::Reloading } else { NotifyState::Stopping });
    journal.finish();
    let addresses = server.addresses;
    match server.stop(watched).await {
        Err(error) if config.role.is_some() && error.downcast_ref() == Some(&Halt::Deposed) => {
            warn!("another node has taken the realm over; starting again, to stand by");
            ending = Ending::Restart;
        }
        stopped => stopped?,
    }
    info!("stopped");
    Ok((ending == Ending::Restart).then_some(addresses))
}

/// One process has all of its parts but the uplink. A node of a cluster has those of its role.
struct Server {
    admin: Arc<Admin>,
    shards: Option<Shards>,
    realm: Option<RealmService>,
    uplink: Option<UplinkService>,
    portal: Option<Serving>,
    addresses: [SocketAddr; 3],
    folder: DataFolder,
    _tenancy: Tenancy,
}

impl Server {
    async fn start(config: &Config, launch: Arc<Launch>, hangup: Option<Signal>) -> Result<Self> {
        let Setup { game, rules, settings, login, mut cores, source_rate, stored, base } =
            Setup::new(config)?;
        let sockets = Sockets::bind(config, settings.shards)?;
        let folder = DataFolder::new(config.data.clone());
        let _tenancy = folder.occupy()?;
        if let Err(error) = logs::recorder::keep_in(&config.data) {
            warn!("the data folder gets no log: {error}");
        }
        let (keys, access) = (Keys::load(folder.clone(), &login)?, Access::load(&folder)?);
        let (node, addresses) =
            (sockets.node(config, settings.shards, login.has_tls())?, sockets.addresses);

        let mut built = None;
        if config.plays(Role::World) {
            let mut gate = GateSettings::new(keys.connect_key(), node.run);
            (gate.min_build, gate.source_rate) = (config.min_build, source_rate);
            let entropy = || entropy().expect("the random source has just worked");
            built = Some(throng_shards::build(Arc::clone(&game), settings, &gate, entropy)?);
            cores.truncate(settings.shards);
            keep_off(&cores)?;
        }
        let idle = built.as_mut().map_or(&mut [][..], |it| &mut it.0);
        let member = config.role.map(|role| Member::new(config, role, &node, addresses[0]));
        traces::start(config, member.as_ref().map(|it| it.name.clone()))?;
        let cluster = match member {
            Some(member) => Some(Cluster::join(config, member).await?),
            None => None,
        };
        let realm = config
            .plays(Role::Realm)
            .then(|| RealmService::start(config, rules, &game, (idle, cluster.clone())));
        let (realm, staff_commands) = realm.transpose()?.unzip();
        let handle = realm
            .as_ref()
            .map_or_else(|| RealmHandle::detached(config, &game), RealmService::handle);
        // A node's maps go on elsewhere meanwhile, so it has none.
        if let Some(checkpoint) = cluster.is_none().then(|| checkpoint::take(&folder)).flatten() {
            idle.iter_mut().for_each(|shard| shard.inherit(&checkpoint));
        }
        let (monitors, link) =
            (Vec::from_iter(idle.iter().map(Shard::monitor)), RealmLink::new(idle));
        let deploy = stored.releases.world;
        let live = Arc::new(Live::new(config, (stored, base), monitors.clone(), handle.clone()));
        let shards =
            built.map(|built| Shards::start(config, built, sockets.udp, cores)).transpose()?;

        let admin = Arc::new(Admin {
            config: config.clone(),
            game,
            monitors: monitors.clone(),
            io: shards.as_ref().map_or(config.io, |it| it.running.io()),
            run: hex::encode(node.run),
            realm: handle.clone(),
            cluster: cluster.clone(),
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
        admin.serve(sockets.admin, staff_commands.unwrap_or(mpsc::channel(1).1))?;
        tokio::spawn(crate::telemetry::watch(Arc::clone(&admin)));
        let uplink = shards.as_ref().zip(cluster.clone()).map(|(shards, cluster)| {
            UplinkService::start(Arc::clone(&admin), cluster, &node, (link, shards.running.epoch()))
        });
        let uplink = uplink.transpose()?;

        let is_exposed = login.exposes(addresses[1].ip());
        let minter = Minter { node: node.clone(), key: keys.connect_key() };
        let world = cluster
            .clone()
            .map_or(World::Own { minter, monitors, address: addresses[0] }, World::Cluster);
        let portal = || Portal::new(login, Arc::clone(&keys), handle, world, live);
        let portal = match (sockets.http, cluster.filter(|_| realm.is_some())) {
            (Some(listener), _) => Some(portal()?.serve(listener)?),
            (None, Some(cluster)) => Some(portal()?.serve_nodes(&cluster)?),
            (None, None) => None,
        };
        tokio::spawn(keys.watch(hangup));

        folder.announce(&node)?;
        let snapshot_hz = settings.snapshot_hz;
        Banner {
            admin: &admin,
            node: &node,
            shards: shards.as_ref(),
            addresses,
            snapshot_hz,
            deploy,
            is_exposed,
        }
        .show()?;
        admin.note(Kind::Server, format!("throng {} has started", env!("CARGO_PKG_VERSION")));
        Ok(Self { admin, shards, realm, uplink, portal, addresses, folder, _tenancy })
    }

    /// Returns when a part has failed, or with an error when a shard has been stuck for too long.
    async fn watch(&self, journal: &mut Journal) -> Result<()> {
        let Admin { config, monitors, course, realm, cluster, .. } = &*self.admin;
        let (limit_s, mut watchdog) =
            (config.stuck_limit_s, Watchdog::new(monitors, config.tick_hz));
        while !self.has_failed() {
            tokio::time::sleep(watchdog::INTERVAL).await;
            journal.look();
            let stuck = watchdog.look();
            let trouble = stuck.as_ref().map(|(name, _)| format!("{name} is stuck"));
            notify(NotifyState::Watchdog);
            course.set_trouble(
                trouble
                    .or_else(|| realm.health().trouble)
                    .or_else(|| cluster.as_ref()?.roster().trouble()),
            );
            if let Some((name, _)) = stuck.filter(|&(_, seconds)| seconds >= limit_s.into()) {
                bail!(
                    "{name} has been stuck for {limit_s} s (stuck_limit_s); exiting, to be restarted"
                );
            }
        }
        Ok(())
    }

    fn has_failed(&self) -> bool {
        self.shards.as_ref().is_some_and(|it| it.running.any_ended())
            || self.realm.as_ref().is_some_and(RealmService::has_ended)
            || self.uplink.as_ref().is_some_and(UplinkService::has_ended)
    }

    /// `outcome` is how it has gone so far. Each part is stopped whatever has become of the others.
    async fn stop(self, mut outcome: Result<()>) -> Result<()> {
        self.admin.course.announce_stop();
        self.admin.faults.end(|_| true).await;
        drop(self.portal);
        if let Some(uplink) = &self.uplink {
            uplink.warn().await;
        }
        let checkpoint = match self.shards {
            Some(shards) => shards.stop().await,
            None => Ok(Default::default()),
        };
        if let Some(realm) = self.realm {
            outcome = outcome.and(realm.stop().await);
        }
        if let Some(uplink) = self.uplink {
            outcome = outcome.and(uplink.stop().await);
        }
        let checkpoint = outcome.and(checkpoint)?;
        match &self.admin.cluster {
            Some(cluster) => cluster.leave().await,
            None => checkpoint::store(&self.folder, &checkpoint),
        }
        Ok(())
    }
}
