//! The schema for editors and for readers.

pub(super) mod json_schema;
mod reference;

pub use self::reference::reference;
