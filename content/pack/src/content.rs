//! The file of a pack that holds its content. These types are its stored form too.

use rkyv::{Archive, Deserialize, Serialize};

use crate::head::FORMAT;
use crate::manifest::{archive, unarchive};
use crate::{Error, Result};

/// Its path. It holds [`Sources`] for a server, and a [`Catalogue`] for a client.
pub const CONTENT: &str = "content.rkyv";

/// The folder of a world's assets.
pub const ASSETS: &str = "assets/";

/// The files that make a world, apart from its assets. A server checks them as it would a
/// folder's, so that every later release can read them.
#[derive(Archive, Serialize, Deserialize, Debug, Default)]
#[non_exhaustive]
pub struct Sources {
    /// Paths and contents.
    pub files: Vec<(String, Vec<u8>)>,
}

/// All templates, as a server would tell them to a client.
#[derive(Archive, Serialize, Deserialize, Debug, Default)]
#[non_exhaustive]
pub struct Catalogue {
    /// That of the content.
    pub version: u64,
    /// The templates.
    pub cards: Vec<Card>,
}

/// One template.
#[derive(Archive, Serialize, Deserialize, Debug, Default)]
#[non_exhaustive]
pub struct Card {
    /// The name of its shelf.
    pub shelf: String,
    /// Its id, name, description, icon, model, animation and details.
    pub texts: [String; 7],
    /// A language, with the name and the description in it.
    pub translations: Vec<[String; 3]>,
}

macro_rules! stored {
    ($($type:ty),*) => {$(
        impl $type {
            /// Its stored form. That begins with the format, since it is installed without the pack's head.
            pub fn to_bytes(&self) -> Result<Vec<u8>> {
                Ok([&FORMAT.to_le_bytes()[..], &archive(self)?].concat())
            }

            /// Reads that.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
                let (format, archive) = bytes.split_first_chunk().ok_or(Error::Damaged("the content"))?;
                match u32::from_le_bytes(*format) {
                    FORMAT => unarchive(archive),
                    format => Err(Error::Format(format)),
                }
            }
        }
    )*};
}
stored!(Sources, Catalogue);
