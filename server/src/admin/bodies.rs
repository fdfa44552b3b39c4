//! Where characters are, on this server or on all of a realm's world nodes.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::Method;
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use throng_codec::play::Status;
use throng_codec::quantise::metres;
use throng_shards::Sighting;
use utoipa::ToSchema;

use super::access::{Operator, Role};
use super::routes::PREFIX;
use super::{Admin, census};
use crate::cluster::http::request;
use crate::http::{Failure, Reply};
use crate::report::rounded;

#[derive(Serialize, Deserialize, ToSchema)]
pub(super) struct Whereabouts {
    pub character: u64,
    /// In a cluster, the world node.
    pub node: Option<String>,
    pub entity: u64,
    shard: usize,
    pub map: String,
    /// As text, since it may not fit a JavaScript number.
    pub copy: String,
    pub position_m: [f64; 3],
    dead: bool,
    fighting: bool,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(super) struct Bodies {
    bodies: Vec<Whereabouts>,
}

/// The characters on this server or world node, at the end of one tick
#[utoipa::path(get, path = "/bodies", responses((status = 200, body = Bodies)))]
pub(super) async fn list(State(admin): State<Arc<Admin>>) -> Reply<Bodies> {
    own(&admin).await.map(|bodies| Json(Bodies { bodies }))
}

async fn own(admin: &Admin) -> Result<Vec<Whereabouts>, Failure> {
    let node = admin.cluster.as_ref().map(|it| it.roster().own.name.clone());
    let body = |(shard, it): (usize, Sighting)| {
        Some(Whereabouts {
            character: it.character?,
            node: node.clone(),
            entity: it.id.0,
            shard,
            map: admin.game.level(it.instance.map).name().into(),
            copy: it.instance.copy.to_string(),
            position_m: it.body.position.map(|it| rounded(metres(it).into(), 2)),
            dead: it.status.is(Status::DEAD),
            fighting: it.status.is(Status::FIGHTING),
        })
    };
    let shards = census::take(admin, None, None).await?.into_iter().enumerate();
    let all = shards.flat_map(|(shard, it)| it.entities.into_iter().map(move |it| (shard, it)));
    Ok(all.filter_map(body).collect())
}

/// A world node that does not answer is left out.
pub(super) async fn present(admin: &Admin) -> Result<Vec<Whereabouts>, Failure> {
    let Some(cluster) = &admin.cluster else { return own(admin).await };
    let (runs, name) = {
        let roster = cluster.roster();
        (
            Vec::from_iter(roster.worlds(roster.usual_realm(&roster.own)).map(|it| it.0.run)),
            roster.own.name.clone(),
        )
    };
    let (operator, route) = (Operator { name, role: Role::GameMaster }, format!("{PREFIX}/bodies"));
    let ask = |run| cluster.fetch(run, operator.abroad(), request(Method::GET, &route, ()));
    let answers = join_all(runs.into_iter().map(ask)).await.into_iter().flatten();
    Ok(answers
        .flat_map(|it| serde_json::from_slice::<Bodies>(&it))
        .flat_map(|it| it.bodies)
        .collect())
}

/// One that is between two shards is in neither's census, so it looks twice.
pub(super) async fn locate(admin: &Admin, character: u64) -> Result<Option<Whereabouts>, Failure> {
    for _ in 0..2 {
        if let Some(found) = present(admin).await?.into_iter().find(|it| it.character == character)
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}
