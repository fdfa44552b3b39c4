//! How a client learns what the keys mean.

use super::Shelf;
use crate::{Key, wire_structs};

wire_structs! {
    /// From the server, on joining and after a reload: templates of any other version are out of date.
    pub struct ContentVersion = 16 {
        /// A hash of the world's files.
        version: u64,
    }

    /// From the client: asks for a [`Template`].
    pub struct TemplateRequest<'a> = 17 {
        /// Its kind.
        shelf: Shelf,
        /// Its key.
        key: Key,
        /// A language such as `de` or `pt-BR`. What has no translation comes in the world's own.
        language: &'a str,
    }

    /// From the server: answers a [`TemplateRequest`].
    pub struct Template<'a> = 18 {
        /// The version of the content.
        version: u64,
        /// Its kind.
        shelf: Shelf,
        /// Its key.
        key: Key,
        /// Its id. There is none if the world has no such template.
        id: &'a str,
        /// What it is called.
        name: &'a str,
        /// What a tooltip says, or a text itself.
        description: &'a str,
        /// Its icon.
        icon: &'a str,
        /// Its model.
        model: &'a str,
        /// Its animation.
        animation: &'a str,
        /// A JSON object with those of its other keys that players may know.
        details: &'a str,
    }
}
