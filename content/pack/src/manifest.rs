//! What a pack holds. These types are its stored form: a change to one needs a new format.

use ring::digest::{SHA256, digest};
use rkyv::api::high::{HighSerializer, HighValidator};
use rkyv::rancor::{Error as Failure, Strategy};
use rkyv::ser::allocator::ArenaHandle;
use rkyv::util::AlignedVec;
use rkyv::{Archive, Deserialize, Serialize};

use crate::limits::CHUNK_BYTES;
use crate::{Error, Result, paths};

/// Whom a pack is for.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// It has all of a world.
    Server,
    /// It has only what players may know.
    Client,
}

/// What its maker says of a pack.
#[derive(Archive, Serialize, Deserialize, Clone, Debug)]
#[non_exhaustive]
pub struct Label {
    /// Whom it is for.
    pub audience: Audience,
    /// The release. A launcher never goes back to a lower one.
    pub number: u64,
    /// The file that a launcher starts.
    pub program: Option<String>,
}

impl Label {
    /// Makes one from its fields, in order.
    pub fn new(audience: Audience, number: u64, program: Option<String>) -> Self {
        Self { audience, number, program }
    }
}

/// The list of a pack's files and chunks.
#[derive(Archive, Serialize, Deserialize, Clone, Debug)]
#[non_exhaustive]
pub struct Manifest {
    /// What its maker says of it.
    pub label: Label,
    /// In the order of their paths.
    pub files: Vec<File>,
    /// In the order in which they follow the head.
    pub chunks: Vec<Chunk>,
}

/// One file.
#[derive(Archive, Serialize, Deserialize, Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// Relative, with `/` between its parts.
    pub path: String,
    /// Whether it may be run.
    pub is_executable: bool,
    /// The places of its chunks among the manifest's.
    pub chunks: Vec<u32>,
}

/// A part of one file or of several.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Chunk {
    /// The SHA-256 of its contents.
    pub hash: [u8; 32],
    /// Their length.
    pub len: u32,
    /// Its length in the pack, where it is an LZ4 block if that is shorter.
    pub stored_len: u32,
}

impl Chunk {
    /// Whether these are its contents.
    pub fn is(&self, contents: &[u8]) -> bool {
        hash_of(contents) == self.hash
    }

    /// Its contents, from its bytes in the pack.
    pub fn open(&self, stored: Vec<u8>) -> Result<Vec<u8>> {
        let contents = if self.stored_len < self.len {
            lz4_flex::block::decompress(&stored, self.len as usize).unwrap_or_default()
        } else {
            stored
        };
        let is_intact = contents.len() == self.len as usize && self.is(&contents);
        is_intact.then_some(contents).ok_or(Error::Damaged("a chunk does not match its hash"))
    }
}

impl Manifest {
    /// The file with that path.
    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.binary_search_by(|it| it.path.as_str().cmp(path)).ok().map(|at| &self.files[at])
    }

    /// A file's chunks: where each begins in it, and its place.
    pub fn parts<'a>(&'a self, file: &'a File) -> impl Iterator<Item = (u64, usize)> + 'a {
        file.chunks.iter().scan(0, |offset, &place| {
            let end = *offset + u64::from(self.chunks[place as usize].len);
            Some((std::mem::replace(offset, end), place as usize))
        })
    }

    /// A file's length.
    pub fn len_of(&self, file: &File) -> u64 {
        file.chunks.iter().map(|&place| u64::from(self.chunks[place as usize].len)).sum()
    }

    pub(crate) fn check(&self) -> Result<()> {
        paths::check(self.files.iter().map(|file| &file.path[..]))?;
        let is_sound = self.files.is_sorted_by_key(|file| &file.path)
            && self
                .files
                .iter()
                .flat_map(|it| &it.chunks)
                .all(|&it| (it as usize) < self.chunks.len())
            && self
                .chunks
                .iter()
                .all(|it| it.stored_len <= it.len && it.len as usize <= CHUNK_BYTES[2]);
        match &self.label.program {
            _ if !is_sound => Err(Error::Damaged("its manifest contradicts itself")),
            Some(program) if self.file(program).is_none() => {
                Err(Error::Path(program.clone(), "is to be started, and is not in the pack"))
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn hash_of(bytes: &[u8]) -> [u8; 32] {
    digest(&SHA256, bytes).as_ref().try_into().expect("SHA-256 has 32 bytes")
}

pub(crate) fn archive(
    value: &impl for<'a> Serialize<HighSerializer<AlignedVec, ArenaHandle<'a>, Failure>>,
) -> Result<AlignedVec> {
    rkyv::to_bytes(value).or(Err(Error::TooLarge("a list")))
}

/// It validates all of the bytes first.
pub(crate) fn unarchive<T: Archive>(bytes: &[u8]) -> Result<T>
where
    T::Archived: for<'a> rkyv::bytecheck::CheckBytes<HighValidator<'a, Failure>>
        + Deserialize<T, Strategy<rkyv::de::Pool, Failure>>,
{
    let mut aligned = AlignedVec::<16>::with_capacity(bytes.len());
    aligned.extend_from_slice(bytes);
    rkyv::from_bytes(&aligned).or(Err(Error::Damaged("an archive cannot be read")))
}
