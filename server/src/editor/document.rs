//! The entries of one TOML file: where they are, and how one is added, changed or removed.

use serde_json::Value;
use toml_edit::{Document, DocumentMut, Item, Table, TableLike};

use super::merge::{self, to_json};

pub(super) struct Found {
    pub path: Vec<String>,
    pub value: Value,
    line: usize,
    /// Its keys, and the line of each.
    keys: Vec<(String, usize)>,
}

/// The schema of what a key holds, if the key is a table's name or an id. Otherwise it is part of an entry.
fn step<'a>(schema: &'a Value, key: &str, depth: usize) -> Option<&'a Value> {
    if depth == 0 { schema["properties"].get(key) } else { schema.get("additionalProperties") }
}

fn holds_entries(schema: &Value) -> bool {
    schema.get("propertyNames").is_some()
}

pub(super) fn is_entry(path: &[String], root: &Value) -> bool {
    let schema =
        path.iter().enumerate().try_fold(root, |schema, (depth, key)| step(schema, key, depth));
    !path.is_empty() && schema.is_some_and(|it| !holds_entries(it))
}

pub(super) fn entries(text: &str, root: &Value) -> Vec<Found> {
    let Ok(document) = Document::parse(text) else { return Vec::new() };
    let breaks = Vec::from_iter(text.match_indices('\n').map(|it| it.0));
    let line_of = |table: &dyn TableLike, key: &str| {
        let start = table.key(key).and_then(|it| it.span()).map_or(0, |it| it.start);
        1 + breaks.partition_point(|&it| it < start)
    };
    let (mut found, mut open) =
        (Vec::new(), vec![(Vec::new(), document.as_table() as &dyn TableLike, root)]);
    while let Some((prefix, table, schema)) = open.pop() {
        for (key, item) in table.iter() {
            let (path, inner) = ([&prefix[..], &[key.to_owned()]].concat(), item.as_table_like());
            match step(schema, key, prefix.len()) {
                Some(schema) if holds_entries(schema) => {
                    open.extend(inner.map(|it| (path, it, schema)))
                }
                Some(_) => {
                    let keys = inner.iter().flat_map(|&inner| {
                        inner.iter().map(move |it| (it.0.to_owned(), line_of(inner, it.0)))
                    });
                    found.push(Found {
                        path,
                        value: to_json(item),
                        line: line_of(table, key),
                        keys: keys.collect(),
                    });
                }
                None => {}
            }
        }
    }
    found.sort_by_key(|it| it.line);
    found
}

/// The entry that a line is in, and the key unless several share the line.
pub(super) fn locate(entries: &[Found], line: usize) -> Option<(Vec<String>, Option<String>)> {
    let entry = entries.iter().rfind(|it| it.line <= line)?;
    let key =
        entry.keys.iter().filter(|it| it.1 <= line && it.1 > entry.line).max_by_key(|it| it.1);
    Some((entry.path.clone(), key.map(|it| it.0.clone())))
}

/// Gives each entry its new value. Null removes it.
pub(super) fn change(text: &str, changes: &[(&[String], &Value)]) -> Result<String, String> {
    let mut document: DocumentMut =
        text.parse().map_err(|_| "it is no valid TOML; correct it in a text editor")?;
    for &(path, value) in changes {
        let Some((id, tables)) = path.split_last() else { continue };
        let mut parent = document.as_item_mut();
        for name in tables {
            let mut table = Table::new();
            table.set_implicit(true);
            let is_inline = parent.is_inline_table();
            let new = if is_inline {
                Item::Value(table.into_inline_table().into())
            } else {
                Item::Table(table)
            };
            parent =
                parent.as_table_like_mut().ok_or("a table is expected")?.entry(name).or_insert(new);
        }
        let wants_heading = parent
            .as_table()
            .is_some_and(|it| !it.is_dotted() && (tables.is_empty() || it.get_values().is_empty()));
        let table = parent.as_table_like_mut().ok_or_else(|| {
            format!("{} is no table; correct it in a text editor", tables.join("."))
        })?;
        match (table.get_mut(id), value) {
            (Some(_), Value::Null) => {
                let removed = merge::remove(parent, id);
                keep_comment(&mut document, removed.as_ref().and_then(Item::as_table));
            }
            (Some(item), value) => merge::into_item(item, value),
            (None, Value::Object(keys)) if wants_heading => {
                drop(table.insert(id, Item::Table(merge::new_table(keys))))
            }
            (None, value) => merge::insert(parent, id, value),
        }
    }
    Ok(document.to_string())
}

/// A comment that an empty line sets apart from a table's heading is about more than that table.
fn keep_comment(document: &mut DocumentMut, removed: Option<&Table>) {
    let Some((removed, comment)) =
        removed.and_then(|it| Some((it, merge::loose_comment(it.decor())?)))
    else {
        return;
    };
    let mut tables = vec![document.as_table_mut()];
    let mut later = Vec::new();
    while let Some(table) = tables.pop() {
        later.extend(
            table.position().filter(|&it| Some(it) > removed.position() && !table.is_implicit()),
        );
        tables.extend(table.iter_mut().filter_map(|it| it.1.as_table_mut()));
    }
    let Some(next) = later.into_iter().min() else {
        let trailing =
            format!("{}\n{}", comment.trim_end(), document.trailing().as_str().unwrap_or(""));
        return document.set_trailing(trailing);
    };
    let mut tables = vec![document.as_table_mut()];
    while let Some(table) = tables.pop() {
        if table.position() == Some(next) {
            return merge::prepend(table.decor_mut(), &comment);
        }
        tables.extend(table.iter_mut().filter_map(|it| it.1.as_table_mut()));
    }
}

#[test]
fn a_change_to_a_mutated_file_is_read_back_and_touches_no_other_entry() {
    let sound = "# Spells\n[spells.a] # one\nname = 'A'\ncost.mana = 3\nlist = [\n1, # x\n2,\n]\n\
        [[spells.a.effects]]\ntype = 'heal'\n\n[spells.b]\nat = { x = 1, y = [2, 3] }\n";
    let read = |text: &str| text.parse().map(|it: DocumentMut| merge::to_json(it.as_item()));
    let path = ["spells", "a"].map(String::from);
    let entry = serde_json::json!({ "name": "B", "cost": { "rage": 1 }, "list": [2, 4], "effects": [{ "type": "x" }, {}] });
    assert!(change(sound, &[(&path, &entry)]).is_ok());
    for text in crate::mutations::of(sound) {
        let Ok(changed) = change(&text, &[(&path, &entry)]) else { continue };
        let mut expected = read(&text).unwrap();
        expected["spells"]["a"] = entry.clone();
        assert_eq!(read(&changed).ok(), Some(expected), "{text}\n{changed}");
    }
}
