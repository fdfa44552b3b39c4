//! Throng's packs: files in signed, compressed chunks. `docs/build-a-game/packs.md` has the format.
//!
//! A [`Builder`] writes one, and a [`Pack`] reads one from a disk. A launcher fetches only the
//! [`Head`], and then the chunks that it lacks. Nothing here knows what the files mean.

mod builder;
mod content;
mod error;
mod head;
pub mod limits;
mod manifest;
mod pack;
mod paths;

pub use builder::{Builder, Signer};
pub use content::{ASSETS, CONTENT, Card, Catalogue, Sources};
pub use error::{Error, Result};
pub use head::{Head, PublicKey};
pub use manifest::{Audience, Chunk, File, Label, Manifest};
pub use pack::{FileReader, Pack};
