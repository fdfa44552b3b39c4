//! Where files are read from.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

type Source<'a> = dyn Fn(&str, u64) -> io::Result<Option<Vec<u8>>> + 'a;

#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    /// The file system.
    Anywhere,
    /// A folder, by its canonical path. Paths are relative to it and cannot leave it.
    Folder(&'a Path),
    /// Texts by their paths.
    Memory(&'a [(&'a str, &'a str)]),
    /// Whatever answers for a path without `.` and `..`, as [`read`](Self::read) does.
    Other(&'a Source<'a>),
}

impl Origin<'_> {
    /// Gives `None` for a file that is too long.
    pub fn read(self, path: &Path, max_bytes: u64) -> io::Result<Option<Vec<u8>>> {
        match self {
            Self::Anywhere => read_file(path, max_bytes),
            Self::Folder(root) => read_file(&resolve(root, path)?, max_bytes),
            Self::Other(read) => {
                read(&plain(path).ok_or_else(outside)?.to_string_lossy(), max_bytes)
            }
            Self::Memory(files) => {
                let path = plain(path).ok_or_else(outside)?;
                let file = files.iter().find(|(name, _)| Path::new(name) == path);
                let (_, text) = file.ok_or(io::Error::other("no such file"))?;
                Ok((text.len() as u64 <= max_bytes).then(|| text.as_bytes().to_vec()))
            }
        }
    }
}

/// The canonical path of something in the folder `root`, if its links stay in there.
pub(crate) fn resolve(root: &Path, path: &Path) -> io::Result<PathBuf> {
    let real = root.join(plain(path).ok_or_else(outside)?).canonicalize()?;
    if real.starts_with(root) { Ok(real) } else { Err(outside()) }
}

/// A relative path without `.` and `..`, unless it leaves its folder.
pub(crate) fn plain(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

fn outside() -> io::Error {
    io::Error::other("it lies outside the world's folder")
}

fn read_file(path: &Path, max_bytes: u64) -> io::Result<Option<Vec<u8>>> {
    // Asked before opening, because opening a pipe waits for a writer.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > max_bytes {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}
