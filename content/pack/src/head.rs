//! The signed start of a pack.

use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::str::FromStr;

use ring::signature::{ED25519, UnparsedPublicKey};

use crate::limits::MANIFEST_BYTES;
use crate::manifest::{archive, hash_of, unarchive};
use crate::{Error, Manifest, Result, Signer};

const MAGIC: &[u8; 8] = b"THRONGPK";
pub(crate) const FORMAT: u32 = 1;

/// Where the parts of the preamble lie. The signature covers all before it, and the hash the manifest.
const VERSION: Range<usize> = 8..12;
const LENGTH: Range<usize> = 12..16;
const KEY: Range<usize> = 16..48;
const HASH: Range<usize> = 48..80;
const SIGNATURE: Range<usize> = 80..144;

/// The Ed25519 key that a pack is checked with. It is written in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublicKey(pub(crate) [u8; 32]);

impl fmt::Display for PublicKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&hex::encode(self.0))
    }
}

impl FromStr for PublicKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text.trim())
            .map(Self)
            .or(Err("a key is the 64 hex digits that `throng pack` prints"))
    }
}

/// A preamble and a manifest whose signature has been checked. Whose that is, is up to the caller.
#[derive(Debug)]
pub struct Head {
    bytes: Vec<u8>,
    manifest: Manifest,
    /// Where each chunk begins in the pack, and where the last ends.
    offsets: Vec<u64>,
}

impl Head {
    /// The bytes with which every pack begins.
    pub const PREAMBLE_BYTES: usize = SIGNATURE.end;

    /// Checks a preamble, and gives the length of the whole head. With `trusted`, it must be signed with that.
    pub fn measure(preamble: &[u8], trusted: Option<PublicKey>) -> Result<usize> {
        let preamble = preamble.get(..Self::PREAMBLE_BYTES).filter(|it| it.starts_with(MAGIC));
        let preamble = preamble.ok_or(Error::NotAPack)?;
        let number =
            |at: Range<usize>| u32::from_le_bytes(preamble[at].try_into().expect("four bytes"));
        if number(VERSION) != FORMAT {
            return Err(Error::Format(number(VERSION)));
        }
        let key = key_of(preamble);
        UnparsedPublicKey::new(&ED25519, key.0)
            .verify(&preamble[..SIGNATURE.start], &preamble[SIGNATURE])
            .or(Err(Error::Unsigned))?;
        match number(LENGTH) as usize {
            _ if trusted.is_some_and(|it| it != key) => Err(Error::Stranger(key)),
            len @ ..=MANIFEST_BYTES => Ok(Self::PREAMBLE_BYTES + len),
            _ => Err(Error::TooLarge("the manifest")),
        }
    }

    /// Reads a whole head.
    pub fn read(bytes: Vec<u8>, trusted: Option<PublicKey>) -> Result<Self> {
        Self::measure(&bytes, trusted)?;
        let (stored, damaged) = (
            &bytes[Self::PREAMBLE_BYTES..],
            Error::Damaged("its manifest does not match its hash"),
        );
        let size = stored.first_chunk().map(|&it| u32::from_le_bytes(it) as usize);
        if hash_of(stored) != bytes[HASH] || size.is_none_or(|it| it > MANIFEST_BYTES) {
            return Err(damaged);
        }
        let manifest: Manifest =
            unarchive(&lz4_flex::decompress_size_prepended(stored).or(Err(damaged))?)?;
        manifest.check()?;
        let mut offsets = vec![bytes.len() as u64];
        manifest
            .chunks
            .iter()
            .for_each(|it| offsets.push(offsets[offsets.len() - 1] + u64::from(it.stored_len)));
        Ok(Self { bytes, manifest, offsets })
    }

    /// It does not check the manifest.
    pub(crate) fn sign(manifest: &Manifest, signer: &Signer) -> Result<Vec<u8>> {
        let stored = lz4_flex::compress_prepend_size(&archive(manifest)?);
        let len = u32::try_from(stored.len()).or(Err(Error::TooLarge("the manifest")))?;
        let signed = [
            &MAGIC[..],
            &FORMAT.to_le_bytes(),
            &len.to_le_bytes(),
            &signer.key().0,
            &hash_of(&stored),
        ]
        .concat();
        Ok([&signed[..], signer.0.sign(&signed).as_ref(), &stored].concat())
    }

    /// As [`Head::read`], from the start of a whole pack.
    pub fn read_from(mut pack: impl Read, trusted: Option<PublicKey>) -> Result<Self> {
        let mut bytes = Vec::new();
        (&mut pack).take(Self::PREAMBLE_BYTES as u64).read_to_end(&mut bytes)?;
        let rest = Self::measure(&bytes, trusted)? - bytes.len();
        pack.take(rest as u64).read_to_end(&mut bytes)?;
        Self::read(bytes, trusted)
    }

    /// As it is in the pack.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The list of files and chunks.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The key that it is signed with.
    pub fn key(&self) -> PublicKey {
        key_of(&self.bytes)
    }

    /// Names all that the pack holds, in 16 hex digits.
    pub fn id(&self) -> String {
        hex::encode(&self.bytes[HASH][..8])
    }

    /// The bytes of the pack that hold the chunks in these places.
    pub fn span(&self, places: Range<usize>) -> Range<u64> {
        self.offsets[places.start]..self.offsets[places.end]
    }
}

fn key_of(preamble: &[u8]) -> PublicKey {
    PublicKey(preamble[KEY].try_into().expect("32 bytes"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Audience, File, Label};

    #[test]
    fn a_path_that_leaves_the_folder_is_refused_also_from_the_trusted_signer() {
        let signer = Signer::new([1; 32]);
        let read = |path: &str| {
            let file = File { path: path.into(), is_executable: false, chunks: Vec::new() };
            let label = Label::new(Audience::Client, 0, None);
            let manifest = Manifest { label, files: vec![file], chunks: Vec::new() };
            Head::read(Head::sign(&manifest, &signer)?, Some(signer.key()))
        };
        assert!(read("inside").is_ok() && matches!(read("../outside"), Err(Error::Path(..))));
    }
}
