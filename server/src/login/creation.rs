//! What a new character can choose from.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use serde::Deserialize;
use throng_codec::login::{Card, Creation, Feature, Race};
use throng_content::{Content, Entry, schema};

use super::Portal;
use crate::http::{Failure, Reply};

#[derive(Deserialize)]
pub(super) struct Wish {
    #[serde(default)]
    language: String,
}

pub(super) async fn list(
    State(portal): State<Arc<Portal>>,
    wish: Result<Query<Wish>, QueryRejection>,
) -> Reply<Creation> {
    let Query(wish) =
        wish.map_err(|_| Failure::bad_request("cannot read the query; write ?language=de"))?;
    Ok(Json(creation(portal.realm.book.load().content(), &wish.language)))
}

fn creation(content: &Content, language: &str) -> Creation {
    let card = |table: &str, key: u32| {
        let shown = content.card(table, key, language)?;
        let [id, name, description, icon, model] =
            [shown.id, shown.name, shown.description, shown.icon, shown.model].map(String::from);
        Some(Card::new(id, name, description, icon, model))
    };
    let schema::Rules { classes, races, features, .. } = &content.rules;
    let race = |Entry { key, value: race, .. }: &Entry<schema::Race>| {
        let allowed = classes.entries().iter().filter(|class| {
            race.classes.is_empty() || race.classes.iter().any(|it| it.key() == class.key)
        });
        let allowed = allowed.map(|class| class.id.clone()).collect();
        let starts = race.starts.iter().filter_map(|start| card("places", start.key())).collect();
        Some(Race::new(card("races", *key)?, allowed, starts))
    };
    let feature = |Entry { key, value: feature, .. }: &Entry<schema::Feature>| {
        Some(Feature::new(card("features", *key)?, feature.slot, feature.options.clone()))
    };
    Creation::new(
        classes.entries().iter().filter_map(|class| card("classes", class.key)).collect(),
        races.entries().iter().filter_map(race).collect(),
        features.entries().iter().filter_map(feature).collect(),
    )
}
