//! Kinds of content that modules add.

use std::any::Any;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Review;
use super::schema::Rules;
use super::shape::{Described, Record};

/// Tables and files that a world may have besides Throng's own. They are checked, versioned and
/// reloaded with the rest, and [`Content::addition`](super::Content::addition) gives the result.
pub trait Addition: Any + Send + Sync + Sized {
    /// A struct of [`records!`](crate::records), whose fields are the tables that it adds.
    type Tables: Described + DeserializeOwned;

    /// The extensions of the text files that it reads, in lower case.
    const EXTENSIONS: &[&str] = &[];

    /// The paths and the texts of the files that it adds to the starter world.
    fn starter() -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// Checks what one key alone does not show. The result is dropped if the world has any problem.
    fn prepare(tables: Self::Tables, review: &mut Review<'_>) -> Self;
}

#[derive(Clone, Copy)]
pub(super) struct Erased {
    tables: fn() -> Record,
    pub extensions: &'static [&'static str],
    pub starter: fn() -> Vec<(&'static str, String)>,
    pub prepare: fn(&Value, &mut Review<'_>) -> Arc<dyn Any + Send + Sync>,
}

/// What a world's folder may hold: Throng's own tables, and those of some [additions](Addition).
#[derive(Clone, Default)]
pub struct WorldFormat {
    pub(super) additions: Vec<Erased>,
}

impl WorldFormat {
    /// Adds one.
    ///
    /// # Panics
    /// If it has a table of a name that is taken.
    pub fn add<A: Addition>(&mut self) {
        let root = self.root();
        for field in Record::of::<A::Tables>().fields {
            assert!(root.field(field.name).is_none(), "the table {} is taken", field.name);
        }
        self.additions.push(Erased {
            tables: Record::of::<A::Tables>,
            extensions: A::EXTENSIONS,
            starter: A::starter,
            prepare: |document, review| {
                let tables = serde::Deserialize::deserialize(document);
                Arc::new(A::prepare(tables.expect("what conforms deserializes"), review))
            },
        });
    }

    pub(super) fn root(&self) -> Record {
        let mut root = Record::of::<Rules>();
        root.fields.extend(self.additions.iter().flat_map(|it| (it.tables)().fields));
        root
    }
}
