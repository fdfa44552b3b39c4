//! What the console draws its live map from.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use serde::{Deserialize, Serialize};
use throng_codec::play::Status;
use throng_codec::quantise::metres;
use throng_content::Map;
use throng_content::limits::SECTOR_CELLS;
use throng_core::MapId;
use utoipa::{IntoParams, ToSchema};

use super::{Admin, census};
use crate::http::{Failure, Reply};
use crate::report::rounded;

/// Of more than these, a view has an even sample.
const MAX_DOTS: usize = 20_000;

/// A picture of the terrain has at most so many points a side.
const MAX_SIDE: u32 = 256;

/// Beyond so many sectors it shows only how much of each is walkable.
const MAX_SECTORS: u32 = 64;

#[derive(Serialize, ToSchema)]
pub(super) struct Maps {
    maps: Vec<Outline>,
}

#[derive(Serialize, ToSchema)]
struct Outline {
    name: String,
    size_m: [f32; 2],
    zones: Vec<Area>,
}

#[derive(Serialize, ToSchema)]
struct Area {
    name: String,
    /// West, north, east and south.
    bounds_m: [f32; 4],
}

/// The maps and their zones
#[utoipa::path(get, path = "/maps", responses((status = 200, body = Maps)))]
pub(super) async fn maps(State(admin): State<Arc<Admin>>) -> Json<Maps> {
    let (book, cell_m) = (admin.realm.book.load(), admin.game.tuning().cell_m);
    let outline = |level: &throng_core::Level| {
        let zones = book
            .rules()
            .zones
            .entries()
            .iter()
            .filter(|it| it.value.map.key() == throng_content::key_of(level.name()));
        let zones = zones.map(|it| {
            let ([x, y], [width, height]) = (it.value.at, it.value.size);
            Area {
                name: it.id.clone(),
                bounds_m: [x, y, x + width, y + height].map(|it| it as f32 * cell_m),
            }
        });
        Outline {
            name: level.name().into(),
            size_m: level.outline().extent().map(metres),
            zones: zones.collect(),
        }
    };
    Json(Maps { maps: admin.game.levels().iter().map(outline).collect() })
}

pub(super) fn find(admin: &Admin, name: &str) -> Result<MapId, Failure> {
    let missing = || {
        Failure::not_found(format!(
            "there is no map {name:?}; use a map file's name without its extension"
        ))
    };
    admin.game.map_named(name).ok_or_else(missing)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Which {
    #[serde(default)]
    copy: u64,
}

#[derive(Serialize, ToSchema)]
pub(super) struct View {
    entities: Vec<Dot>,
}

#[derive(Serialize, ToSchema)]
struct Dot {
    /// In metres.
    at: [f64; 2],
    /// `player`, `extra`, `creature`, `object` or `corpse`.
    sort: &'static str,
    shard: usize,
    fighting: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    character: Option<u64>,
}

/// Where an instance's entities are
#[utoipa::path(get, path = "/maps/{name}/entities", params(("name" = String, Path), Which), responses((status = 200, body = View)))]
pub(super) async fn view(
    State(admin): State<Arc<Admin>>,
    Path(name): Path<String>,
    Query(Which { copy }): Query<Which>,
) -> Reply<View> {
    let shards = census::take(&admin, None, Some(find(&admin, &name)?)).await?;
    let all = shards
        .iter()
        .enumerate()
        .flat_map(|(shard, it)| it.entities.iter().map(move |it| (shard, it)));
    let all = all.filter(|it| it.1.instance.copy == copy);
    let dots = all.clone().step_by(all.count().div_ceil(MAX_DOTS).max(1)).map(|(shard, it)| Dot {
        at: [0, 1].map(|axis| rounded(metres(it.body.position[axis]).into(), 1)),
        sort: match it.status {
            _ if it.player.is_some() => "player",
            status if status.is(Status::EXTRA) => "extra",
            status if status.is(Status::OBJECT) => "object",
            status if status.is(Status::DEAD) => "corpse",
            _ => "creature",
        },
        shard,
        fighting: it.status.is(Status::FIGHTING),
        character: it.character,
    });
    Ok(Json(View { entities: dots.collect() }))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Terrain {
    /// From north to south, a digit for each point: from 0 where nobody can stand to 9.
    rows: Vec<String>,
}

/// A small picture of where a map is walkable
#[utoipa::path(get, path = "/maps/{name}/terrain", params(("name" = String, Path)), responses((status = 200, body = Terrain)))]
pub(super) async fn terrain(
    State(admin): State<Arc<Admin>>,
    Path(name): Path<String>,
) -> Reply<Terrain> {
    let (map, book) = (find(&admin, &name)?, admin.realm.book.load_full());
    let draw = move || draw(&book.content().maps[usize::from(map.0)]);
    Ok(Json(Terrain { rows: tokio::task::spawn_blocking(draw).await.map_err(Failure::internal)? }))
}

fn draw(map: &Map) -> Vec<String> {
    let (side, cells) = (SECTOR_CELLS, [map.width(), map.height()]);
    let [across, down] = cells.map(|it| it.div_ceil(side));
    let digit = |tenths: u32| char::from_digit(tenths.min(9), 10).unwrap_or('0');
    if across * down > MAX_SECTORS {
        let row =
            |y| (0..across).map(|x| digit(map.walkable_in([x, y]) * 10 / (side * side))).collect();
        return (0..down).map(row).collect();
    }
    let sectors =
        Vec::from_iter((0..across * down).map(|it| map.sector([it % across, it / across])));
    let is_walkable = |x: u32, y: u32| {
        sectors[(y / side * across + x / side) as usize][(y % side * side + x % side) as usize]
            != Map::BLOCKED
    };
    let step = cells[0].max(cells[1]).div_ceil(MAX_SIDE) as usize;
    let row =
        |y| (0..cells[0]).step_by(step).map(|x| digit(9 * u32::from(is_walkable(x, y)))).collect();
    (0..cells[1]).step_by(step).map(row).collect()
}
