//! A session's characters.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use throng_codec::login::{Character, Characters, Named, Selection};
use throng_realm::Request;

use super::Portal;
use super::failure::Reply;
use super::request::{Body, Id};
use super::sessions::Session;

pub(super) async fn list(
    State(portal): State<Arc<Portal>>,
    Session(login): Session,
) -> Reply<Characters> {
    let characters: Vec<_> = portal.realm.ask(Request::ListCharacters(login)).await?;
    Ok(Json(Characters::new(characters.into_iter().map(show).collect())))
}

pub(super) async fn create(
    State(portal): State<Arc<Portal>>,
    Session(login): Session,
    Body(Named { name, .. }): Body<Named>,
) -> Reply<Character> {
    change(&portal, Request::CreateCharacter { login, name, state: vec![] }).await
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
    let throng_realm::Character { id, lease, .. } = portal.realm.ask(request).await?;
    Ok(Json(Selection::new(portal.minter.mint_for_character(id, lease)?.to_bytes())))
}

async fn change(portal: &Portal, request: Request) -> Reply<Character> {
    Ok(Json(show(portal.realm.ask(request).await?)))
}

pub(crate) fn show(character: throng_realm::Character) -> Character {
    let throng_realm::Character { id, name, created_s, erase_at_s, .. } = character;
    Character::new(id, name, created_s, erase_at_s, None, None, 1, Default::default())
}
