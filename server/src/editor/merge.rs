//! Makes a piece of TOML say a new value, and leaves each part that says it already as it is written.

use serde_json::{Map, Value as Json};
use toml_edit::{Array, ArrayOfTables, Decor, Item, Table, Value};

/// A whole number is an integer however it is written, as it is when it comes back from a browser.
pub(super) fn to_json(item: &Item) -> Json {
    match item {
        Item::Value(value) => value_to_json(value),
        Item::Table(table) => table_to_json(table),
        Item::ArrayOfTables(tables) => tables.iter().map(table_to_json).collect(),
        Item::None => Json::Null,
    }
}

fn table_to_json(table: &Table) -> Json {
    table.iter().map(|(key, item)| (key, to_json(item))).collect()
}

fn value_to_json(value: &Value) -> Json {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(number) => (*number.value()).into(),
        Value::Float(number) if number.value().fract() == 0.0 && number.value().abs() < 1e18 => {
            (*number.value() as i64).into()
        }
        Value::Float(number) if number.value().is_finite() => (*number.value()).into(),
        Value::Float(number) => number.value().to_string().into(),
        Value::Boolean(flag) => (*flag.value()).into(),
        Value::Datetime(time) => time.value().to_string().into(),
        Value::Array(list) => list.iter().map(value_to_json).collect(),
        Value::InlineTable(table) => {
            table.iter().map(|(key, it)| (key, value_to_json(it))).collect()
        }
    }
}

/// TOML has no null. Where one is not a missing key it becomes an empty text, which the check then names.
fn new_value(json: &Json) -> Value {
    match json {
        Json::Null => "".into(),
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Value::from)
        }
        Json::String(text) => text.into(),
        Json::Array(list) => list.iter().map(new_value).collect(),
        Json::Object(keys) => new_table(keys).into_inline_table().into(),
    }
}

pub(super) fn new_table(keys: &Map<String, Json>) -> Table {
    keys.iter().filter(|it| !it.1.is_null()).map(|(key, it)| (key, new_value(it))).collect()
}

pub(super) fn into_item(item: &mut Item, json: &Json) {
    match (&mut *item, json) {
        (Item::Table(_) | Item::Value(Value::InlineTable(_)), Json::Object(keys)) => {
            into_table(item, keys)
        }
        (Item::Value(Value::Array(list)), Json::Array(new)) => into_list(list, new),
        (Item::ArrayOfTables(tables), Json::Array(new))
            if !new.is_empty() && new.iter().all(Json::is_object) =>
        {
            into_tables(tables, new)
        }
        (Item::Value(old), _) if value_to_json(old) == *json => {}
        (Item::Value(old), _) => {
            let decor = old.decor().clone();
            *old = new_value(json);
            *old.decor_mut() = decor;
        }
        _ => *item = new_value(json).into(),
    }
}

fn into_table(item: &mut Item, keys: &Map<String, Json>) {
    let old = Vec::from_iter(
        item.as_table_like().iter().flat_map(|it| it.iter()).map(|it| it.0.to_owned()),
    );
    for key in old.iter().filter(|&it| keys.get(it).is_none_or(Json::is_null)) {
        remove(item, key);
    }
    for (key, json) in keys.iter().filter(|it| !it.1.is_null()) {
        match item.as_table_like_mut().and_then(|it| it.get_mut(key)) {
            Some(inner) => into_item(inner, json),
            None => insert(item, key, json),
        }
    }
}

pub(super) fn insert(table: &mut Item, key: &str, json: &Json) {
    if let Some(table) = table.as_table_like_mut() {
        table.insert(key, new_value(json).into());
    }
    respace(table);
}

/// A comment that is set apart from the key stays, after the line before.
pub(super) fn remove(item: &mut Item, key: &str) -> Option<Item> {
    if let Some(table) = item.as_table_mut()
        && let Some(comment) = loose_comment(table.key(key)?.leaf_decor())
    {
        let before = table
            .iter_mut()
            .take_while(|it| it.0 != key)
            .filter_map(|it| it.1.as_value_mut())
            .last();
        let add = |decor: &mut Decor| {
            let own = decor.suffix().and_then(|it| it.as_str()).unwrap_or("");
            decor.set_suffix(format!("{own}\n{}\n", comment.trim_end()));
        };
        match before {
            Some(value) => add(value.decor_mut()),
            None => add(table.decor_mut()),
        }
    }
    let removed = item.as_table_like_mut()?.remove(key);
    respace(item);
    removed
}

/// The space before a closing brace belongs to the last value.
fn respace(item: &mut Item) {
    if let Some(table) =
        item.as_inline_table_mut().filter(|it| !it.to_string().trim().contains('\n'))
    {
        table.fmt();
    }
}

/// What precedes the last empty line before something, if there is a comment in it.
pub(super) fn loose_comment(decor: &Decor) -> Option<String> {
    let (loose, _) = decor.prefix()?.as_str()?.rsplit_once("\n\n")?;
    loose.contains('#').then(|| format!("{loose}\n\n"))
}

pub(super) fn prepend(decor: &mut Decor, comment: &str) {
    let own = decor.prefix().and_then(|it| it.as_str()).unwrap_or("").trim_start_matches('\n');
    decor.set_prefix(format!("{comment}{own}"));
}

/// Where elements have come or gone, if all before that are to stay and all after it to be matched up.
fn splice_point(old: &[Json], new: &[Json]) -> usize {
    let same_at_end = old.iter().rev().zip(new.iter().rev()).take_while(|it| it.0 == it.1).count();
    old.len().min(new.len()) - same_at_end
}

/// A comment at the end of an element's line is kept before the next element, which is the one `at`.
fn swap_remark(list: &mut Array, at: usize, remark: &str) -> String {
    let space = list.get(at).map_or(Some(list.trailing()), |it| it.decor().prefix());
    let space = space.and_then(|it| it.as_str()).unwrap_or("");
    let (old, rest) = space.split_at(space.find('\n').unwrap_or(0));
    let (old, space) = (
        old.to_owned(),
        format!(
            "{remark}{}{rest}",
            if remark.is_empty() || rest.starts_with('\n') { "" } else { "\n" }
        ),
    );
    match list.get_mut(at) {
        Some(next) => next.decor_mut().set_prefix(space),
        None => list.set_trailing(space),
    }
    old
}

fn end_with_comma(list: &mut Array) {
    if let Some(last) =
        list.len().checked_sub(1).filter(|_| !list.trailing_comma()).and_then(|it| list.get_mut(it))
    {
        let suffix = last.decor().suffix().cloned().unwrap_or_default();
        last.decor_mut().set_suffix("");
        list.set_trailing(suffix);
        list.set_trailing_comma(true);
    }
}

fn into_list(list: &mut Array, new: &[Json]) {
    let old = Vec::from_iter(list.iter().map(value_to_json));
    let (at, is_tall) = (splice_point(&old, new), list.to_string().trim().contains('\n'));
    let indent = list
        .iter()
        .find_map(|it| Some(format!("\n{}", it.decor().prefix()?.as_str()?.rsplit_once('\n')?.1)));
    if is_tall && old.len() != new.len() {
        end_with_comma(list);
    }
    for _ in new.len()..old.len() {
        let remark = swap_remark(list, at, "");
        list.remove(at);
        swap_remark(list, at, &remark);
    }
    for json in new[at..].iter().take(new.len().saturating_sub(old.len())).rev() {
        let prefix = swap_remark(list, at, "") + indent.as_deref().unwrap_or(" ");
        list.insert_formatted(at, new_value(json).decorated(prefix, ""));
    }
    for (value, json) in list.iter_mut().zip(new) {
        let mut item = Item::Value(value.clone());
        into_item(&mut item, json);
        *value = item.into_value().unwrap_or_else(|_| new_value(json));
    }
    if !is_tall && old.len() != new.len() {
        list.fmt();
    }
}

fn into_tables(tables: &mut ArrayOfTables, new: &[Json]) {
    let mut items = Vec::from_iter(std::mem::take(tables).into_iter().map(Item::Table));
    let (len, at) = (items.len(), splice_point(&Vec::from_iter(items.iter().map(to_json)), new));
    let added = (len..new.len()).map(|_| toml_edit::table());
    items.splice(at..at + len.saturating_sub(new.len()), added);
    items.iter_mut().zip(new).for_each(|(item, json)| into_item(item, json));
    tables.extend(items.into_iter().filter_map(|it| it.into_table().ok()));
}
