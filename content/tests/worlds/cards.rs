//! What clients are told.

use serde_json::{Value, json};
use throng_content::{Content, key_of};

use crate::fixture::*;

fn details(content: &Content, table: &str, id: &str) -> Value {
    serde_json::from_str(content.card(table, key_of(id), "").unwrap().details).unwrap()
}

#[test]
fn words_fall_back_one_by_one() {
    let content = load(
        "spells.'a.b' = { name = 'Bolt', description = 'Ouch' }\ntexts.hi.text = 'Hello'\n\
        translations.pt = { 'spells.a.b.name' = 'Raio', 'spells.a.b.description' = 'Ai', 'texts.hi.text' = 'Olá' }\n\
        translations.pt-BR = { 'spells.a.b.name' = 'Relâmpago' }",
    )
    .unwrap();
    let words = |table, id, language| {
        content.card(table, key_of(id), language).map(|card| (card.name, card.description))
    };
    assert_eq!(words("spells", "a.b", "pt-BR"), Some(("Relâmpago", "Ai")));
    assert_eq!(words("spells", "a.b", "PT_br"), Some(("Relâmpago", "Ai")));
    assert_eq!(words("spells", "a.b", "pt-PT"), Some(("Raio", "Ai")));
    assert_eq!(words("spells", "a.b", "fr"), Some(("Bolt", "Ouch")));
    assert_eq!(words("spells", "bite", "pt"), Some(("bite", "")));
    assert_eq!(words("texts", "hi", "pt"), Some(("hi", "Olá")));
    assert_eq!(words("texts", "hi", ""), Some(("hi", "Hello")));
    assert_eq!(words("spells", "wolf", "").or(words("spawns", "wolf", "")), None);
}

#[test]
fn details_have_defaults_and_ids_but_no_secrets() {
    let content = Content::starter();
    let spell = details(&content, "spells", "fireball");
    assert_eq!(spell["cost"], json!({ "health": 0, "mana": 25, "stamina": 0 }));
    assert_eq!((&spell["aim"], &spell["name"]), (&json!("target"), &Value::Null));
    assert_eq!(spell["effects"][1], json!({ "type": "condition", "condition": "burning" }));
    let lord =
        json!({ "level": 3, "rank": "boss", "faction": "undead", "teaches": [], "services": [] });
    assert_eq!(details(&content, "creatures", "crypt_lord"), lord);
    assert_eq!(details(&content, "objects", "crypt_portal")["to"], Value::Null);
    assert_eq!(details(&content, "maps", "vale"), json!({ "pvp": "duels", "water_m": -0.25 }));
}

#[test]
fn details_are_bounded() {
    let options = list(256, |index| format!("'{}{index}'", "\"".repeat(60)));
    refused(&format!("features.a = {{ slot = 0, options = [{options}] }}"), "to tell a client of");
}

#[test]
fn settings_have_defaults_and_what_the_world_says() {
    let content = load("economy.postage = 9").unwrap();
    let economy = details(&content, "settings", "economy");
    assert_eq!((&economy["postage"], &economy["item_postage"]), (&json!(9), &json!(3)));
    assert_eq!(details(&content, "settings", "levels")["max"], 100);
    assert_eq!(content.card("settings", key_of("world"), ""), None);
}
