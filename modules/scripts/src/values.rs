//! Values that leave Lua or come into it. Outside they are JSON.

use mlua::{IntoLua, Lua, MultiValue, Table, Value};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};
use throng_core::module::codec::is_disruptive;

use crate::limits::{MAX_DEPTH, MAX_LINE_BYTES, MAX_NAME_BYTES, MAX_VALUE_BYTES};
use crate::sandbox::{Answer, whereabouts};

/// Whole numbers up to this are exact in Lua.
const MAX_EXACT: f64 = (1u64 << 53) as f64;

pub(crate) fn name(name: &str) -> Answer<&str> {
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || "_.:-".contains(it);
    if (1..=MAX_NAME_BYTES).contains(&name.len()) && name.chars().all(is_allowed) {
        return Ok(name);
    }
    let name = String::from_iter(name.chars().take(MAX_NAME_BYTES));
    Err(format!(
        "{name:?} is no name; use 1 to {MAX_NAME_BYTES} letters, digits, `_`, `.`, `:` and `-`"
    ))
}

/// A text that players will read.
pub(crate) fn line(text: &str) -> Answer<&str> {
    if text.trim().is_empty() || text.len() > MAX_LINE_BYTES || text.contains(is_disruptive) {
        return Err(format!(
            "a line needs 1 to {MAX_LINE_BYTES} bytes, without control characters"
        ));
    }
    Ok(text)
}

/// What the log gets of a call to `print`.
pub(crate) fn printed(lua: &Lua, arguments: &MultiValue) -> String {
    let text = arguments.front().and_then(Value::as_string).map(|it| it.as_bytes());
    let text = text.as_deref().unwrap_or_default();
    whereabouts(lua) + &String::from_utf8_lossy(&text[..text.len().min(MAX_VALUE_BYTES)])
}

pub(crate) fn number(number: f64) -> Answer<Json> {
    if !number.is_finite() {
        return Err(format!("{number} cannot be kept or sent"));
    }
    Ok(if number.fract() == 0.0 && number.abs() <= MAX_EXACT {
        (number as i64).into()
    } else {
        number.into()
    })
}

pub(crate) fn to_json(value: &Value) -> Answer<Json> {
    let json = convert(value, MAX_DEPTH, &mut { MAX_VALUE_BYTES })?;
    if json.to_string().len() > MAX_VALUE_BYTES { Err(too_large()) } else { Ok(json) }
}

/// A table of options.
pub(crate) fn read<T: DeserializeOwned>(value: &Value) -> Answer<T> {
    T::deserialize(to_json(value)?).map_err(|error| error.to_string())
}

pub(crate) fn to_lua(lua: &Lua, json: &Json) -> mlua::Result<Value> {
    match json {
        Json::Null => Ok(Value::Nil),
        Json::Bool(it) => Ok(Value::Boolean(*it)),
        Json::Number(it) => it.as_f64().into_lua(lua),
        Json::String(it) => it.as_str().into_lua(lua),
        Json::Array(items) => {
            let table = lua.create_table()?;
            items
                .iter()
                .zip(1..)
                .try_for_each(|(it, index)| table.raw_set(index, to_lua(lua, it)?))?;
            Ok(Value::Table(table))
        }
        Json::Object(fields) => {
            let table = lua.create_table()?;
            fields
                .iter()
                .try_for_each(|(key, it)| table.raw_set(key.as_str(), to_lua(lua, it)?))?;
            Ok(Value::Table(table))
        }
    }
}

/// JSON from a client or an operator, if a script could have made it.
pub(crate) fn parse(text: &str) -> Option<Json> {
    fn depth(json: &Json) -> usize {
        match json {
            Json::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
            Json::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
            _ => 0,
        }
    }
    let json = (text.len() <= MAX_VALUE_BYTES).then(|| serde_json::from_str(text).ok())?;
    json.filter(|it| depth(it) <= MAX_DEPTH)
}

/// `room` ends the work early on a table that is huge, or that holds another many times.
fn convert(value: &Value, depth: usize, room: &mut usize) -> Answer<Json> {
    let bytes = value.as_string().map_or(1, |it| it.as_bytes().len());
    *room = room.checked_sub(bytes.max(1)).ok_or_else(too_large)?;
    match value {
        Value::Nil => Ok(Json::Null),
        Value::Boolean(it) => Ok((*it).into()),
        Value::Integer(it) => number(*it as f64),
        Value::Number(it) => number(*it),
        Value::String(it) => Ok((*it.to_str().map_err(|_| "a string must be UTF-8")?).into()),
        Value::Table(_) if depth == 0 => {
            Err(format!("tables can be {MAX_DEPTH} deep, and cannot hold themselves"))
        }
        Value::Table(table) => convert_table(table, depth - 1, room),
        other => Err(format!("a {} cannot be kept or sent", other.type_name())),
    }
}

fn convert_table(table: &Table, depth: usize, room: &mut usize) -> Answer<Json> {
    let (mut items, mut fields) = (Vec::new(), Map::new());
    for pair in table.pairs::<Value, Value>() {
        let (key, value) = pair.map_err(|error| error.to_string())?;
        match key {
            Value::String(_) => {
                let key = convert(&key, 0, room)?;
                fields
                    .insert(key.as_str().unwrap_or_default().into(), convert(&value, depth, room)?);
            }
            _ => items.push((key.as_usize(), convert(&value, depth, room)?)),
        }
    }
    items.sort_by_key(|it| it.0);
    if items.is_empty() {
        Ok(fields.into())
    } else if fields.is_empty() && items.iter().zip(1..).all(|(it, index)| it.0 == Some(index)) {
        Ok(items.into_iter().map(|it| it.1).collect())
    } else {
        Err("a table must be a list without gaps, or have only strings as keys".into())
    }
}

fn too_large() -> String {
    format!("a value can have {MAX_VALUE_BYTES} bytes as JSON")
}
