//! The icons, models and other files that clients fetch.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use throng_pack::{ASSETS, Pack};

use super::Content;
use super::version::Fnv;
use crate::origin::resolve;

/// An open file of a world's folder `assets`.
#[non_exhaustive]
pub struct Asset {
    /// Its length.
    pub len: u64,
    /// Changes when it does. In a pack that depends on nothing but the contents.
    pub tag: u64,
    /// It is a file on a disk, which may be edited at any time.
    pub is_loose: bool,
    /// Its contents.
    pub reader: Box<dyn Read + Send>,
}

#[derive(Debug)]
pub(super) enum Assets {
    /// The world's canonical path.
    Folder(PathBuf),
    Memory(BTreeMap<String, Arc<[u8]>>),
    Pack(Arc<Pack>),
}

impl Default for Assets {
    fn default() -> Self {
        Self::Memory(BTreeMap::new())
    }
}

impl Assets {
    pub fn among(files: &[(&str, &str)]) -> Self {
        let assets = files.iter().filter_map(|(path, text)| {
            Some((path.strip_prefix(ASSETS)?.into(), text.as_bytes().into()))
        });
        Self::Memory(assets.collect())
    }
}

impl Asset {
    /// Opens a plain file within `folder`. `path` may come from anybody: one that is hidden or
    /// leads out of the folder, also by a link, is not found.
    pub fn in_folder(folder: &Path, path: &str) -> io::Result<Self> {
        if path.split('/').any(|part| part.is_empty() || part.starts_with('.')) {
            return Err(ErrorKind::NotFound.into());
        }
        let real = resolve(&folder.canonicalize()?, Path::new(path)).ok().filter(|it| it.is_file());
        let file = File::open(real.ok_or(ErrorKind::NotFound)?)?;
        let (len, changed) = file.metadata().and_then(|it| Ok((it.len(), it.modified()?)))?;
        Ok(Self { is_loose: true, ..Self::new(len, (len, changed), file.take(len)) })
    }

    fn new(len: u64, identity: impl Hash, reader: impl Read + Send + 'static) -> Self {
        let mut hasher = Fnv::default();
        identity.hash(&mut hasher);
        Self { len, tag: hasher.finish(), is_loose: false, reader: Box::new(reader) }
    }
}

impl Content {
    /// Opens the file that an `icon` or a `model` names, as [`Asset::in_folder`] does.
    #[doc(hidden)]
    pub fn asset(&self, path: &str) -> io::Result<Asset> {
        match &*self.assets {
            Assets::Folder(root) => Asset::in_folder(&root.join(ASSETS), path),
            Assets::Memory(files) => {
                let bytes = files.get(path).ok_or(ErrorKind::NotFound)?;
                Ok(Asset::new(bytes.len() as u64, bytes, Cursor::new(Arc::clone(bytes))))
            }
            Assets::Pack(pack) => {
                let manifest = pack.head().manifest();
                let file = manifest.file(&format!("{ASSETS}{path}")).ok_or(ErrorKind::NotFound)?;
                let hashes =
                    Vec::from_iter(manifest.parts(file).map(|(_, it)| manifest.chunks[it].hash));
                Ok(Asset::new(manifest.len_of(file), hashes, pack.reader(file)))
            }
        }
    }
}
