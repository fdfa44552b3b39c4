//! `/api/v1/players`: characters, by their names.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use serde_json::json;
use throng_codec::login;
use throng_codec::quantise::metres;
use throng_realm::ledger::Holder;
use throng_realm::store::sql::Namesake;
use throng_realm::{Character, Mute, Request, Who};
use utoipa::{IntoParams, ToSchema};

use super::access::Operator;
use super::bodies::{Whereabouts, locate, present};
use super::ledger::orders::{self, Goods};
use super::ledger::{Belongings, Posted, belongings};
use super::routes::PREFIX;
use super::{Admin, accounts, reading, teleport};
use crate::cluster::http;
use crate::http::{Body, Failure, Reply};
use crate::login::characters;

const FOUND: usize = 50;

/// The character that a path names.
#[derive(IntoParams)]
#[into_params(names("player"), parameter_in = Path)]
pub(super) struct Player(
    /// A character's name, or `id:` and its id.
    #[param(value_type = String)]
    Character,
);

impl FromRequestParts<Arc<Admin>> for Player {
    type Rejection = Failure;

    async fn from_request_parts(head: &mut Parts, admin: &Arc<Admin>) -> Result<Self, Failure> {
        let name = Path::<String>::from_request_parts(head, admin).await;
        find(admin, &name.map_err(|it| Failure::bad_request(it.body_text()))?).await.map(Self)
    }
}

pub(super) async fn find(admin: &Admin, player: &str) -> Result<Character, Failure> {
    Ok(admin.realm.ask(Request::FindCharacter(player.into())).await?)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Search {
    /// How the name begins, in any spelling.
    #[serde(default)]
    search: String,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Players {
    /// The first 50, by name.
    players: Vec<Found>,
}

#[derive(Serialize, ToSchema)]
struct Found {
    id: u64,
    name: String,
    account: u64,
    /// There is none unless it is in the world.
    map: Option<String>,
    frozen: bool,
    deleted: bool,
}

/// Search the characters, online or not
#[utoipa::path(get, path = "/players", params(Search), responses((status = 200, body = Players)))]
pub(super) async fn search(
    State(admin): State<Arc<Admin>>,
    Query(Search { search }): Query<Search>,
) -> Reply<Players> {
    let found = reading::read(&admin, async move |it| it.search(&search, FOUND).await).await?;
    let present = present(&admin).await.unwrap_or_default();
    let show = |Namesake { id, account, name, deleted, frozen, .. }| {
        let body = present.iter().find(|it| it.character == id);
        Found { id, name, account, map: body.map(|it| it.map.clone()), frozen, deleted }
    };
    Ok(Json(Players { players: found.into_iter().map(show).collect() }))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Inspection {
    #[schema(value_type = Object)]
    character: login::Character,
    /// There is none unless it is in the world.
    body: Option<Whereabouts>,
    account: accounts::Record,
    muted_until_s: Option<u64>,
    holdings: Belongings,
}

/// A character, where it is, what it has, and its account
#[utoipa::path(get, path = "/players/{player}", params(Player), responses((status = 200, body = Inspection)))]
pub(super) async fn inspect(
    State(admin): State<Arc<Admin>>,
    Player(character): Player,
) -> Reply<Inspection> {
    let (id, who) = (character.id, Who::Id(character.account));
    let mute: Option<Mute> = admin.realm.ask(Request::FindMute(who.clone())).await?;
    let body = locate(&admin, id).await.unwrap_or_default();
    let character = characters::show(&admin.realm.book.load(), character);
    let (account, holdings) = (
        accounts::with_characters(&admin, who).await?.0,
        belongings(&admin, Holder::Character(id)).await?,
    );
    Ok(Json(Inspection {
        character,
        body,
        account,
        muted_until_s: mute.map(|it| it.until_s),
        holdings,
    }))
}

/// End a character's connection, and take it out of the world
#[utoipa::path(post, path = "/players/{player}/kick", params(Player), responses((status = 204)))]
pub(super) async fn kick(
    State(admin): State<Arc<Admin>>,
    Player(character): Player,
) -> Result<StatusCode, Failure> {
    admin.realm.ask::<Character>(Request::Kick(character.id)).await?;
    tracing::info!(character = character.id, "kicked");
    Ok(StatusCode::NO_CONTENT)
}

/// It has one of `place`, `player` and `map`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Whither {
    /// One of the content's places.
    place: Option<String>,
    /// Another character, who is in the world.
    player: Option<String>,
    map: Option<String>,
    #[serde(default)]
    copy: u64,
    position_m: Option<[f32; 2]>,
}

/// Send a character who is in the world to a place, to another, or to a point of a map
#[utoipa::path(post, path = "/players/{player}/teleport", params(Player), request_body = Whither, responses((status = 202)))]
pub(super) async fn teleport(
    State(admin): State<Arc<Admin>>,
    Player(character): Player,
    Extension(operator): Extension<Operator>,
    Body(to): Body<Whither>,
) -> Result<StatusCode, Failure> {
    let body = async |id| {
        Ok::<_, Failure>(locate(&admin, id).await?.ok_or(throng_realm::Refusal::OFFLINE)?)
    };
    let name = |map| admin.game.level(map).name().to_owned();
    let (map, copy, position_m, height_m) = match (to.place, to.player, to.map) {
        (None, None, Some(map)) => (map, to.copy, to.position_m, None),
        (Some(place), None, None) if to.position_m.is_none() => {
            let found = admin.realm.book.load().destination(throng_content::key_of(&place));
            let found = found
                .ok_or_else(|| Failure::not_found(format!("the world has no place {place:?}")))?;
            (
                name(found.instance.map),
                to.copy,
                found.position.map(|it| it.map(metres)),
                found.height.map(metres),
            )
        }
        (None, Some(other), None) if to.position_m.is_none() => {
            let other = body(find(&admin, &other).await?.id).await?;
            let [x, y, z] = other.position_m.map(|it| it as f32);
            // The height has been rounded, and must not be below the floor.
            (other.map, other.copy.parse().unwrap_or(0), Some([x, y]), Some(z + 0.01))
        }
        _ => {
            return Err(Failure::bad_request(
                "name one of place, player and map; position_m goes with map",
            ));
        }
    };
    let Whereabouts { entity, node, .. } = body(character.id).await?;
    let request = teleport::Request { entity, map, copy, position_m, height_m };
    let Some((cluster, node)) = admin.cluster.as_ref().zip(node) else {
        return teleport::post(State(Arc::clone(&admin)), Json(request)).await;
    };
    let run =
        cluster.roster().named(&node).map(|it| it.run).ok_or(throng_realm::Refusal::OFFLINE)?;
    let request =
        http::request(Method::POST, &format!("{PREFIX}/teleport"), json!(request).to_string());
    cluster.fetch(run, operator.abroad(), request).await.map(|_| StatusCode::ACCEPTED)
}

/// Give a character currency or items from `source:staff`, online or not
#[utoipa::path(post, path = "/players/{player}/grant", params(Player), request_body = Goods, responses((status = 200, body = Posted)))]
pub(super) async fn grant(
    State(admin): State<Arc<Admin>>,
    Player(character): Player,
    Body(goods): Body<Goods>,
) -> Reply<Posted> {
    orders::give(&admin, ("grant", "staff"), Holder::Character(character.id), goods).await
}
