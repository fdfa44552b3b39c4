//! What clients are told of templates, worked out at load so that a shard only looks it up.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde_json::Value;
use throng_pack::Catalogue;

use super::shape::{ROOT, Record, Shape};
use super::{Content, key_of};

/// A template as a client may know it. What it lacks is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shown<'a> {
    /// Its id.
    pub id: &'a str,
    /// What it is called, or else its id.
    pub name: &'a str,
    /// What a tooltip says. For a text, the text.
    pub description: &'a str,
    /// An image among the assets.
    pub icon: &'a str,
    /// A model among the assets.
    pub model: &'a str,
    /// An animation among the assets.
    pub animation: &'a str,
    /// A JSON object of its other keys that players may know, with defaults filled in and
    /// references as ids.
    pub details: &'a str,
}

#[derive(Debug, Default)]
pub(super) struct Cards {
    shelves: FxHashMap<&'static str, FxHashMap<u32, Card>>,
}

#[derive(Debug)]
struct Card {
    id: String,
    name: Wording,
    description: Wording,
    icon: String,
    model: String,
    animation: String,
    details: String,
}

#[derive(Debug)]
struct Wording {
    own: String,
    /// Languages and their texts.
    translations: Vec<(String, String)>,
}

impl Content {
    /// The template with this [key](key_of) in a table such as `"spells"`. Each of its words is in
    /// `language`, or else in that language without its region, or else in the world's own.
    /// It allocates nothing.
    #[doc(hidden)]
    pub fn card(&self, table: &str, key: u32, language: &str) -> Option<Shown<'_>> {
        let card = self.cards.shelves.get(table)?.get(&key)?;
        Some(Shown {
            id: &card.id,
            name: Some(card.name.get(language)).filter(|name| !name.is_empty()).unwrap_or(&card.id),
            description: card.description.get(language),
            icon: &card.icon,
            model: &card.model,
            animation: &card.animation,
            details: &card.details,
        })
    }

    /// All cards, by shelf and id, in all their languages.
    pub(super) fn catalogue(&self) -> Catalogue {
        let mut catalogue = Catalogue::default();
        for (&shelf, card) in
            self.cards.shelves.iter().flat_map(|(shelf, it)| it.values().map(move |it| (shelf, it)))
        {
            let texts = |language| {
                let Shown { id, name, description, icon, model, animation, details } =
                    self.card(shelf, key_of(&card.id), language).expect("it is on its shelf");
                [id, name, description, icon, model, animation, details].map(String::from)
            };
            let wordings =
                [&card.name, &card.description].into_iter().flat_map(|it| &it.translations);
            let mut packed = throng_pack::Card::default();
            (packed.shelf, packed.texts) = (shelf.into(), texts(""));
            for language in BTreeSet::from_iter(wordings.map(|(language, _)| language)) {
                let [_, name, description, ..] = texts(language);
                packed.translations.push([language.clone(), name, description]);
            }
            catalogue.cards.push(packed);
        }
        catalogue
            .cards
            .sort_by(|one, other| (&one.shelf, &one.texts).cmp(&(&other.shelf, &other.texts)));
        catalogue.version = self.version;
        catalogue
    }
}

impl Cards {
    pub fn new(document: &Value) -> Self {
        let mut cards = Self::default();
        for (table, record) in shelves() {
            let shelf = entries(&document[table])
                .map(|(id, entry)| (key_of(id), Card::new(table, record, id, entry)));
            cards.shelves.insert(table, shelf.collect());
        }
        let settings =
            settings().map(|(id, record)| (key_of(id), Card::new(id, record, id, &document[id])));
        cards.shelves.insert("settings", settings.collect());
        for (language, translations) in entries(&document["translations"]) {
            for (path, text) in entries(translations) {
                if let (Some(wording), Some(text)) = (cards.wording(path), text.as_str()) {
                    wording.translations.push((language.clone(), text.to_owned()));
                }
            }
        }
        cards
    }

    fn wording(&mut self, path: &str) -> Option<&mut Wording> {
        let (table, id, key) = split_path(path)?;
        let card = self.shelves.get_mut(table)?.get_mut(&key_of(id))?;
        Some(if key == "name" { &mut card.name } else { &mut card.description })
    }
}

impl Card {
    fn new(table: &str, record: &Record, id: &str, entry: &Value) -> Self {
        let text = |key| entry[key].as_str().unwrap_or_default().to_owned();
        let wording = |key| Wording { own: text(key), translations: Vec::new() };
        Self {
            id: id.to_owned(),
            name: wording("name"),
            description: wording(if table == "texts" { "text" } else { "description" }),
            icon: text("icon"),
            model: text("model"),
            animation: text("animation"),
            details: details(table, record, entry),
        }
    }
}

impl Wording {
    fn get(&self, mut language: &str) -> &str {
        let fold = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
        loop {
            let is_it = |tag: &str| tag.bytes().map(fold).eq(language.bytes().map(fold));
            if let Some((_, text)) = self.translations.iter().find(|(tag, _)| is_it(tag)) {
                return text;
            }
            match language.rsplit_once(['-', '_']) {
                Some((broader, _)) => language = broader,
                None => return &self.own,
            }
        }
    }
}

/// The tables whose entries clients can ask for.
pub(super) fn shelves() -> impl Iterator<Item = (&'static str, &'static Record)> {
    ROOT.fields.iter().filter_map(|field| {
        let Shape::Map { value, .. } = &field.shape else { return None };
        let Shape::Record(record) = &**value else { return None };
        (field.name == "texts" || record.field("name").is_some()).then_some((field.name, record))
    })
}

/// The tables of numbers that players may know, such as `economy`: the shelf `settings`.
pub(super) fn settings() -> impl Iterator<Item = (&'static str, &'static Record)> {
    ROOT.fields.iter().filter_map(|field| match &field.shape {
        Shape::Record(record) if field.name != "world" => Some((field.name, record)),
        _ => None,
    })
}

/// Whether players may know a key that is not on the card.
pub(super) fn is_public(table: &str, key: &str) -> bool {
    match table {
        "creatures" => {
            matches!(key, "level" | "rank" | "faction" | "teaches" | "services" | "vendor")
        }
        "objects" => {
            matches!(
                key,
                "type" | "range_m" | "use_s" | "level" | "skill" | "skill_level" | "services"
            )
        }
        "maps" => matches!(key, "water_m" | "pvp" | "dungeon"),
        "places" => key == "map",
        "texts" => false,
        _ => true,
    }
}

pub(super) fn details(table: &str, record: &Record, entry: &Value) -> String {
    let public =
        record.fields.iter().filter(|field| !field.on_card && is_public(table, field.name));
    let mut details: Value =
        public.filter_map(|field| Some((field.name, entry.get(field.name)?.clone()))).collect();
    // Their order would otherwise depend on the features that `serde_json` was built with.
    details.sort_all_objects();
    details.to_string()
}

/// The table, id and key in the path of a translation. The id may hold dots.
pub(super) fn split_path(path: &str) -> Option<(&str, &str, &str)> {
    let (table, rest) = path.split_once('.')?;
    rest.rsplit_once('.').map(|(id, key)| (table, id, key))
}

pub(super) fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}
