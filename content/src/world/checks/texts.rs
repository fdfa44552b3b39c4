//! Languages, translations, and the size of what clients are sent.

use std::collections::BTreeSet;

use super::{Draft, Key};
use crate::error::quoted;
use crate::limits::{MAX_DETAILS_BYTES, MAX_LABEL_BYTES, MAX_LANGUAGE_BYTES};
use crate::world::cards::{details, entries, settings, shelves, split_path};
use crate::world::problem::Report;
use crate::world::suggest::{did_you_mean, listed, nearest};

pub(super) fn check(draft: &Draft, report: &mut Report) {
    language(&draft.table("world").get("language"), &draft.rules.world.language, report);
    let mut seen = BTreeSet::new();
    for (tag, translations) in &draft.rules.translations {
        let key = draft.table("translations").get(tag);
        language(&key, tag, report);
        if !seen.insert(tag.to_ascii_lowercase()) {
            key.blame(report, "differs from another language only in case", "spell both alike");
        }
        for (path, text) in translations {
            let key = key.get(path);
            if let Some(cure) = cure_for(draft, path, report) {
                key.blame(report, "translates nothing", cure);
            } else if path.ends_with(".name") && text.len() > MAX_LABEL_BYTES {
                let cure = format!("shorten it to {MAX_LABEL_BYTES}");
                key.blame(report, format!("has {} bytes", text.len()), cure);
            }
        }
    }
    for (table, record) in shelves() {
        for (id, entry) in entries(&draft.document[table]) {
            size(&draft.table(table).get(id), &details(table, record, entry), report);
        }
    }
    for (table, record) in settings() {
        size(&draft.table(table), &details(table, record, &draft.document[table]), report);
    }
}

fn size(key: &Key, details: &str, report: &mut Report) {
    if details.len() > MAX_DETAILS_BYTES {
        let predicate = format!("takes {} bytes to tell a client of", details.len());
        let cure = format!("shorten its lists or their ids, to {MAX_DETAILS_BYTES} bytes");
        key.blame(report, predicate, cure);
    }
}

fn language(key: &Key, tag: &str, report: &mut Report) {
    let is_part =
        |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_alphanumeric());
    if tag.len() > MAX_LANGUAGE_BYTES || !tag.split('-').all(is_part) {
        let predicate = format!("names {}, which is not a language's tag", quoted(tag));
        key.blame(report, predicate, "write one such as \"de\" or \"pt-BR\"");
    }
}

/// What to do about the path of a translation, if it leads to nothing.
fn cure_for(draft: &Draft, path: &str, report: &Report) -> Option<String> {
    let Some((table, id, key)) = split_path(path) else {
        return Some("write a table, an id and a key, as in \"spells.fireball.name\"".into());
    };
    let tables = || shelves().map(|(table, _)| table);
    if !tables().any(|it| it == table) {
        return Some(match nearest(table, tables()) {
            Some(table) => did_you_mean(&format!("{table}.{id}.{key}")),
            None => format!("begin the path with {}", listed(tables())),
        });
    }
    let keys: &[&str] = if table == "texts" { &["text"] } else { &["name", "description"] };
    if !keys.contains(&key) {
        return Some(format!("end the path with {}", listed(keys.iter().copied())));
    }
    if draft.table(table).has(id) || draft.merged.may_hide(id) {
        return None;
    }
    let ids = entries(&draft.document[table]).take_while(|_| !report.is_full());
    Some(match nearest(id, ids.map(|(id, _)| id.as_str())) {
        Some(id) => did_you_mean(&format!("{table}.{id}.{key}")),
        None => format!("remove it, or correct the id: none of the {table} has it"),
    })
}
