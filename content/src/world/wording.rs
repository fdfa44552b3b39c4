//! Shapes in words, for suggestions.

use super::shape::Shape;
use super::suggest::listed;

/// What a value of this shape looks like.
pub(super) fn expected(shape: &Shape) -> String {
    match shape {
        Shape::Flag => "true or false".into(),
        Shape::Number { range: [min, max], .. } if min == max => min.to_string(),
        Shape::Number { whole: true, range: [min, max] } => {
            format!("a whole number from {min} to {max}")
        }
        Shape::Number { range: [min, max], .. } => format!("a number from {min} to {max}"),
        Shape::Text { .. } => "a text in quotes".into(),
        Shape::Id => "an id".into(),
        Shape::Reference(table) => format!("the id of one of the {table} in quotes"),
        Shape::Word(choice) => format!("{} in quotes", listed(choice.words())),
        Shape::List { item, count: [min, max] } if min == max => {
            format!("a list of {min} in square brackets, each {}", expected(item))
        }
        Shape::List { item, .. } => format!("a list in square brackets, each {}", expected(item)),
        Shape::Map { key, .. } if matches!(**key, Shape::Id) => {
            "a table for each entry, headed [table.id]".into()
        }
        Shape::Map { .. } | Shape::Record(_) => "a table, as in { key = value }".into(),
        Shape::Variants(_) => "a table, as in { type = \"...\" }".into(),
    }
}
