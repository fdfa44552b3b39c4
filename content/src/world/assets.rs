//! The icons, models and other files that clients fetch.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Content;
use super::listing::ASSETS;
use crate::origin::{Origin, resolve};

/// The contents of a file in a world's folder `assets`.
#[derive(Debug)]
pub enum Asset {
    /// It is on disk, and open.
    File(File),
    /// The world was made from memory.
    Bytes(Arc<[u8]>),
}

#[derive(Debug)]
pub(super) enum Assets {
    /// The world's canonical path.
    Folder(PathBuf),
    Memory(BTreeMap<String, Arc<[u8]>>),
}

impl Default for Assets {
    fn default() -> Self {
        Self::Memory(BTreeMap::new())
    }
}

impl From<Origin<'_>> for Assets {
    fn from(origin: Origin<'_>) -> Self {
        match origin {
            Origin::Anywhere => Self::default(),
            Origin::Folder(root) => Self::Folder(root.into()),
            Origin::Memory(files) => {
                let assets = files.iter().filter_map(|(path, text)| {
                    Some((path.strip_prefix(ASSETS)?.into(), text.as_bytes().into()))
                });
                Self::Memory(assets.collect())
            }
        }
    }
}

impl Asset {
    /// Opens a plain file within `folder`. `path` may come from anybody: one that is hidden or
    /// leads out of the folder, also by a link, is not found.
    pub fn in_folder(folder: &Path, path: &str) -> io::Result<Self> {
        if path.split('/').any(|part| part.is_empty() || part.starts_with('.')) {
            return Err(ErrorKind::NotFound.into());
        }
        match resolve(&folder.canonicalize()?, Path::new(path)) {
            Ok(real) if real.is_file() => File::open(real).map(Self::File),
            _ => Err(ErrorKind::NotFound.into()),
        }
    }
}

impl Content {
    /// Opens the file that an `icon` or a `model` names, as [`Asset::in_folder`] does.
    pub fn asset(&self, path: &str) -> io::Result<Asset> {
        match &*self.assets {
            Assets::Folder(root) => Asset::in_folder(&root.join(ASSETS), path),
            Assets::Memory(files) => {
                files.get(path).cloned().map(Asset::Bytes).ok_or(ErrorKind::NotFound.into())
            }
        }
    }
}
