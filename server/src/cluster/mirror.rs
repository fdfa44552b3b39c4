//! Has live settings, switches and deploys hold on all nodes, also on those that start later. A node
//! that hears of newer ones fetches them. Of two changes to the same part, the later one stays.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::Method;
use axum::routing::{get, put};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use tracing::{info, warn};

use super::Cluster;
use super::http::{Service, request, whole};
use super::limits::{BEACON, BODY_BYTES};
use crate::admin::Admin;
use crate::deploy::releases::{Releases, folder_of};
use crate::deploy::{self, files};
use crate::http::Failure;
use crate::live::Stored;

const RETRY: Duration = Duration::from_secs(5);

/// When each part has changed last, in milliseconds since 1970.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edition {
    pub settings: u64,
    pub switches: u64,
    /// There is none during a canary, which is one node's affair until it is decided.
    pub releases: Option<u64>,
    /// Some bits of the version of the configured world. Deploys are only for nodes that have the same.
    pub base: u32,
}

impl Edition {
    /// For each part, whether it is newer in `other`.
    fn lacks(&self, other: &Self) -> [bool; 3] {
        let releases =
            self.releases.is_some() && other.releases > self.releases && other.base == self.base;
        [other.settings > self.settings, other.switches > self.switches, releases]
    }
}

pub(crate) fn routes(admin: Arc<Admin>) -> Router {
    let stored =
        async |State(admin): State<Arc<Admin>>| Json(admin.live.lock().await.stored.clone());
    Router::new()
        .route("/live", get(stored))
        .route("/worlds", put(take_world))
        .route("/worlds/{deploy}", get(give_world))
        .with_state(admin)
}

async fn give_world(
    State(admin): State<Arc<Admin>>,
    Path(deploy): Path<u64>,
) -> Result<Vec<u8>, Failure> {
    bundle(folder_of(&admin.config.data, deploy)).await
}

/// Answers with where it is now.
async fn take_world(State(admin): State<Arc<Admin>>, body: Body) -> Result<Json<PathBuf>, Failure> {
    let place = std::path::absolute(admin.config.data.join("incoming"))?;
    unbundle(whole(body).await?, place.clone()).await.map(|()| Json(place))
}

async fn bundle(world: PathBuf) -> Result<Vec<u8>, Failure> {
    let bundled = spawn_blocking(move || files::bundle(&world, BODY_BYTES))
        .await
        .map_err(Failure::internal)?;
    bundled.map_err(|error| Failure::conflict(format!("cannot send the world: {error}")))
}

async fn unbundle(bundle: Vec<u8>, to: PathBuf) -> Result<(), Failure> {
    let stored =
        spawn_blocking(move || files::unbundle(&bundle, &to)).await.map_err(Failure::internal)?;
    stored.map_err(|error| {
        Failure::conflict(format!("cannot store the world in the data folder: {error}"))
    })
}

impl Cluster {
    async fn mirror(
        &self,
        run: u64,
        method: Method,
        uri: &str,
        body: Vec<u8>,
    ) -> Result<Vec<u8>, Failure> {
        self.fetch(run, (Service::Mirror, String::new()), request(method, uri, body)).await
    }

    /// Copies a world of this machine to another node. Returns its path there.
    pub async fn ship(&self, run: u64, world: PathBuf) -> Result<PathBuf, Failure> {
        let path = self.mirror(run, Method::PUT, "/worlds", bundle(world).await?).await?;
        serde_json::from_slice(&path).map_err(Failure::internal)
    }
}

/// Runs for as long as the node does.
pub(crate) async fn follow(admin: Arc<Admin>, cluster: Arc<Cluster>) {
    loop {
        tokio::time::sleep(BEACON / 2).await;
        let own = admin.live.edition();
        let newer = {
            let roster = cluster.roster();
            let newer =
                Vec::from_iter(roster.heard().filter(|it| own.lacks(&it.edition).contains(&true)));
            fastrand::choice(newer).map(|it| (it.run, it.name.clone()))
        };
        if let Some((run, node)) = newer
            && let Err(failure) = adopt(&admin, &cluster, run).await
        {
            warn!(
                node,
                problem = failure.message(),
                "cannot take on that node's settings and deploys"
            );
            tokio::time::sleep(RETRY).await;
        }
    }
}

async fn adopt(admin: &Admin, cluster: &Cluster, run: u64) -> Result<(), Failure> {
    let theirs = cluster.mirror(run, Method::GET, "/live", Vec::new()).await?;
    let theirs: Stored = serde_json::from_slice(&theirs).map_err(Failure::internal)?;
    let mut state = admin.live.lock().await;
    let (mut stored, mut book) = (state.stored.clone(), None);
    let [settings, switches, releases] = stored.edition().lacks(&theirs.edition());
    if settings {
        (stored.settings, stored.settings_ms) = (theirs.settings, theirs.settings_ms);
    }
    if switches {
        (stored.switches, stored.switches_ms) = (theirs.switches, theirs.switches_ms);
    }
    if releases {
        fetch_worlds(admin, (cluster, run), [&stored.releases, &theirs.releases]).await?;
        stored.releases = theirs.releases;
        book = Some(match stored.releases.world {
            Some(deploy) => deploy::load(admin, folder_of(&admin.config.data, deploy)).await?,
            None => Arc::clone(&state.base),
        });
    }
    admin.live.store_as_it_is(&mut state, stored).await?;
    admin
        .live
        .apply(&mut state, book.filter(|it| it.version() != admin.realm.book.load().version()))
        .await;
    let (kept, data) = (state.stored.releases.clone(), admin.config.data.clone());
    let _ = spawn_blocking(move || releases.then(|| kept.tidy(&data))).await;
    info!(settings, switches, deploys = releases, "another node's changes are in force");
    Ok(())
}

/// Those that a rollback may lead to are fetched too.
async fn fetch_worlds(
    admin: &Admin,
    (cluster, run): (&Cluster, u64),
    [ours, theirs]: [&Releases; 2],
) -> Result<(), Failure> {
    for deploy in theirs.kept() {
        let folder = folder_of(&admin.config.data, deploy);
        if !ours.kept().contains(&deploy) || ours.version_of(deploy) != theirs.version_of(deploy) {
            let bundle =
                cluster.mirror(run, Method::GET, &format!("/worlds/{deploy}"), Vec::new()).await?;
            unbundle(bundle, folder).await?;
        }
    }
    Ok(())
}
