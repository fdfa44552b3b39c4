//! The JSON Schema that editors complete and check a world's files with.

use serde_json::{Map, Value, json};

use crate::limits::MAX_ID_BYTES;
use crate::world::shape::{Record, Shape};

/// The JSON Schema (draft 7) of any one of a world's TOML files. A key that names an entry of a
/// table says which in `x-table`.
pub(in crate::world) fn text_of(root: &Record) -> String {
    let mut schema = of_root(root);
    schema.sort_all_objects();
    format!("{schema:#}\n")
}

pub(in crate::world) fn of_root(root: &Record) -> Value {
    let mut definitions = Map::new();
    let mut schema = of_record(root, &mut definitions);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "A file of a Throng world".into();
    schema["definitions"] = definitions.into();
    schema
}

fn of_shape(shape: &Shape, definitions: &mut Map<String, Value>) -> Value {
    let id = || format!("^[a-z0-9_.-]{{1,{MAX_ID_BYTES}}}$");
    let (name, definition) = match shape {
        Shape::Flag => return json!({ "type": "boolean" }),
        &Shape::Number { whole: true, range: [min, max] } => {
            return json!({ "type": "integer", "minimum": min as i64, "maximum": max as i64 });
        }
        Shape::Number { range: [min, max], .. } => {
            return json!({ "type": "number", "minimum": min, "maximum": max });
        }
        Shape::Text { max_bytes } => return json!({ "type": "string", "maxLength": max_bytes }),
        Shape::Id => return json!({ "type": "string", "pattern": id() }),
        Shape::Reference(table) => {
            return json!({ "type": "string", "pattern": id(), "x-table": table });
        }
        Shape::List { item, count: [min, max] } => {
            let items = of_shape(item, definitions);
            return json!({ "type": "array", "items": items, "minItems": min, "maxItems": max });
        }
        Shape::Map { key, value, max_count } => {
            return json!({
                "type": "object",
                "propertyNames": of_shape(key, definitions),
                "additionalProperties": of_shape(value, definitions),
                "maxProperties": max_count,
            });
        }
        Shape::Record(record) => (&record.name, of_record(record, definitions)),
        Shape::Word(choice) => {
            let words = choice.options.iter();
            let words = words.map(|word| json!({ "const": word.name, "description": word.docs }));
            (&choice.name, json!({ "description": choice.docs, "oneOf": Value::from_iter(words) }))
        }
        Shape::Variants(choice) => {
            let variants = choice.options.iter().map(|variant| {
                let mut schema = of_record(variant, definitions);
                schema["properties"]["type"] = json!({ "const": variant.name });
                schema["required"] = required(variant).chain(["type"]).collect();
                schema
            });
            (
                &choice.name,
                json!({ "description": choice.docs, "oneOf": Value::from_iter(variants) }),
            )
        }
    };
    definitions.insert(name.clone(), definition);
    // Draft 7 ignores whatever stands beside a `$ref`, such as a key's own description.
    json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] })
}

fn of_record(record: &Record, definitions: &mut Map<String, Value>) -> Value {
    let properties = record.fields.iter().map(|field| {
        let mut schema = of_shape(&field.shape, definitions);
        schema["description"] = field.docs.into();
        if let Some(default) = &field.default {
            schema["default"] = default.clone();
        }
        (field.name, schema)
    });
    json!({
        "type": "object",
        "description": record.docs,
        "properties": Value::from_iter(properties),
        "required": Value::from_iter(required(record)),
        "additionalProperties": false,
    })
}

fn required(record: &Record) -> impl Iterator<Item = &str> {
    record.fields.iter().filter(|field| field.required).map(|field| field.name)
}
