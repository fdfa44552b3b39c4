//! The game's files on a player's machine: a [`Launcher`] for packs, and [`Assets`] on demand.
//!
//! Every call that talks to a server blocks, so keep it off the thread that draws.

mod assets;
mod installer;
mod launcher;
mod source;

use std::path::{Path, PathBuf};

pub use throng_pack::{Error as PackError, PublicKey};

pub use self::assets::Assets;
pub use self::launcher::{Installation, Launcher, Progress};

/// What the calls of this module return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an update or a download failed. What was installed before is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The pack is not to be trusted.
    #[error(transparent)]
    Pack(#[from] PackError),
    /// No usable answer came.
    #[error(transparent)]
    Network(#[from] crate::login::Error),
    /// The server answered with another status than that of the file.
    #[error("{0}: the server answered {1}; check the address, or try later")]
    Status(String, u16),
    /// A file cannot be read or written.
    #[error("{}: {}; check the path, its permissions and the disk", .0.display(), .1)]
    Disk(PathBuf, std::io::Error),
    /// It cannot be done as things are.
    #[error("{0}")]
    Refused(String),
}

/// Names the file that an error is about.
fn at(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::Disk(path.into(), error)
}

/// Gives a file new contents, which a crash leaves whole or not there at all.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_extension("new");
    let write = || {
        let mut file = std::fs::File::create(&draft)?;
        std::io::Write::write_all(&mut file, bytes)?;
        file.sync_all()?;
        drop(file);
        std::fs::rename(&draft, path)
    };
    write().map_err(at(path))?;
    path.parent().into_iter().for_each(sync_folder);
    Ok(())
}

/// Not every system can, or needs to.
fn sync_folder(folder: &Path) {
    let _ = std::fs::File::open(folder).and_then(|it| it.sync_all());
}
