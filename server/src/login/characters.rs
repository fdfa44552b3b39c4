//! A session's characters.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use throng_codec::login::{Character, Characters, Named, NewCharacter, Selection};
use throng_codec::{Reader, Wire};
use throng_core::{Choices, Rulebook};
use throng_realm::{Refusal, Request};

use super::sessions::Session;
use super::{Portal, World};
use crate::http::{Body, Failure, Id, Reply};
use crate::node::{entropy, unix_s};

pub(super) async fn list(
    State(portal): State<Arc<Portal>>,
    Session(login): Session,
) -> Reply<Characters> {
    let characters: Vec<_> = portal.realm.ask(Request::ListCharacters(login)).await?;
    let rulebook = portal.realm.book.load();
    Ok(Json(Characters::new(characters.into_iter().map(|it| show(&rulebook, it)).collect())))
}

pub(super) async fn create(
    State(portal): State<Arc<Portal>>,
    Session(login): Session,
    Body(new): Body<NewCharacter>,
) -> Reply<Character> {
    let state = first_state(&portal.realm.book.load(), &new)?;
    change(&portal, Request::CreateCharacter { login, name: new.name, state }).await
}

fn first_state(rulebook: &Rulebook, new: &NewCharacter) -> Result<Vec<u8>, Failure> {
    let appearance: Vec<_> =
        new.appearance.iter().map(|(id, option)| (&id[..], &option[..])).collect();
    let mut choices = Choices::default();
    (choices.class, choices.race) = (new.class.as_deref(), new.race.as_deref());
    (choices.start, choices.appearance) = (new.start.as_deref(), &appearance);
    rulebook
        .create(&choices)
        .map_err(|error| Failure::new(StatusCode::BAD_REQUEST, "bad_choice", error.to_string()))
}

pub(super) async fn rename(
    State(portal): State<Arc<Portal>>,
    Session(login): Session,
    Id(character): Id,
    Body(Named { name, .. }): Body<Named>,
) -> Reply<Character> {
    change(&portal, Request::RenameCharacter { login, character, name }).await
}

pub(super) async fn delete(
    State(portal): State<Arc<Portal>>,
    Session(login): Session,
    Id(character): Id,
) -> Reply<Character> {
    change(&portal, Request::DeleteCharacter { login, character }).await
}

pub(super) async fn restore(
    State(portal): State<Arc<Portal>>,
    Session(login): Session,
    Id(character): Id,
) -> Reply<Character> {
    change(&portal, Request::RestoreCharacter { login, character }).await
}

pub(super) async fn select(
    State(portal): State<Arc<Portal>>,
    Session(login): Session,
    Id(character): Id,
) -> Reply<Selection> {
    let request = Request::SelectCharacter { login, character };
    let throng_realm::Character { id, lease, node, .. } = portal.realm.ask(request).await?;
    let token = match &*portal.world {
        World::Own { minter, .. } => minter.mint_for_character(id, lease)?,
        World::Cluster(cluster) => {
            let entrances = cluster.entrances.load();
            let entrance = node.and_then(|it| entrances.get(it)).ok_or(Refusal::NO_WORLD)?;
            entrance.mint(id, lease, unix_s(), entropy()?)
        }
    };
    Ok(Json(Selection::new(token.to_bytes())))
}

async fn change(portal: &Portal, request: Request) -> Reply<Character> {
    let character = portal.realm.ask(request).await?;
    Ok(Json(show(&portal.realm.book.load(), character)))
}

pub(crate) fn show(rulebook: &Rulebook, character: throng_realm::Character) -> Character {
    let throng_realm::Character { id, name, created_s, erase_at_s, state, .. } = character;
    let saved = throng_core::realm::State::read(&mut Reader::new(&state)).ok();
    let Some((look, level)) = saved.as_ref().and_then(Rulebook::describe) else {
        return Character::new(id, name, created_s, erase_at_s, None, None, 1, BTreeMap::new());
    };
    let rules = &rulebook.content().rules;
    let class = rules.classes.entry(look.class).map(|class| class.id.clone());
    let race = rules.races.entry(look.race).map(|race| race.id.clone());
    let appearance = rules.features.entries().iter().filter_map(|feature| {
        let place = *look.appearance.get(usize::from(feature.value.slot))?;
        Some((feature.id.clone(), feature.value.options.get(usize::from(place))?.clone()))
    });
    Character::new(id, name, created_s, erase_at_s, class, race, level, appearance.collect())
}
