//! A pack on a disk.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, vec};

use crate::{Error, File, Head, PublicKey, Result};

/// An open pack. It stays the same if another file is renamed to its name.
#[derive(Debug)]
pub struct Pack {
    head: Head,
    file: Mutex<fs::File>,
}

impl Pack {
    /// Checks its head and its length. With `trusted`, it must be signed with that.
    pub fn open(path: &Path, trusted: Option<PublicKey>) -> Result<Arc<Self>> {
        let file = fs::File::open(path)?;
        let head = Head::read_from(&file, trusted)?;
        if file.metadata()?.len() != head.span(0..head.manifest().chunks.len()).end {
            return Err(Error::Damaged("it is cut short, or has been added to"));
        }
        Ok(Self { head, file: file.into() }.into())
    }

    /// Its signed start.
    pub fn head(&self) -> &Head {
        &self.head
    }

    /// Checks every chunk.
    pub fn verify(&self) -> Result<()> {
        (0..self.head.manifest().chunks.len()).try_for_each(|place| self.chunk(place).map(drop))
    }

    /// Reads one of its files. Each chunk is checked before any of it is given out.
    pub fn reader(self: &Arc<Self>, file: &File) -> FileReader {
        FileReader {
            pack: Arc::clone(self),
            places: file.chunks.clone().into_iter(),
            chunk: Cursor::default(),
        }
    }

    fn chunk(&self, place: usize) -> Result<Vec<u8>> {
        let chunk = &self.head.manifest().chunks[place];
        let mut stored = vec![0; chunk.stored_len as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.head.span(place..place).start))?;
        file.read_exact(&mut stored)?;
        drop(file);
        chunk.open(stored)
    }
}

/// One file of a [`Pack`].
pub struct FileReader {
    pack: Arc<Pack>,
    places: vec::IntoIter<u32>,
    chunk: Cursor<Vec<u8>>,
}

impl Read for FileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.position() == self.chunk.get_ref().len() as u64
            && let Some(place) = self.places.next()
        {
            self.chunk = Cursor::new(self.pack.chunk(place as usize).map_err(io::Error::other)?);
        }
        self.chunk.read(buffer)
    }
}
