//! Writes a pack. The same files, label and signer give the same bytes.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, Write};

use fastcdc::v2020::StreamCDC;
use ring::signature::{Ed25519KeyPair, KeyPair};

use crate::limits::CHUNK_BYTES;
use crate::manifest::hash_of;
use crate::{Chunk, File, Head, Label, Manifest, PublicKey, Result};

/// The secret that packs are signed with.
pub struct Signer(pub(crate) Ed25519KeyPair);

impl Signer {
    /// Takes 32 random bytes.
    pub fn new(seed: [u8; 32]) -> Self {
        Self(Ed25519KeyPair::from_seed_unchecked(&seed).expect("any 32 bytes are a seed"))
    }

    /// What its packs are checked with.
    pub fn key(&self) -> PublicKey {
        PublicKey(self.0.public_key().as_ref().try_into().expect("Ed25519 has 32 bytes"))
    }
}

/// Collects files. Their chunks wait in a spool, because the head that precedes them lists them all.
pub struct Builder<Spool> {
    manifest: Manifest,
    places: BTreeMap<[u8; 32], u32>,
    spool: Spool,
}

impl<Spool: Read + Write + Seek> Builder<Spool> {
    /// `spool` must be empty.
    pub fn new(label: Label, spool: Spool) -> Self {
        let manifest = Manifest { label, files: Vec::new(), chunks: Vec::new() };
        Self { manifest, places: BTreeMap::new(), spool }
    }

    /// Whom the pack is for.
    pub fn label(&self) -> &Label {
        &self.manifest.label
    }

    /// Adds a file. A chunk that the pack has already is not stored again.
    pub fn add(&mut self, path: &str, is_executable: bool, contents: impl Read) -> Result<()> {
        let [least, usual, most] = CHUNK_BYTES;
        let cuts = StreamCDC::new(contents, least, usual, most);
        let chunks = cuts
            .map(|cut| self.store(&cut.map_err(io::Error::from)?.data))
            .collect::<Result<_>>()?;
        self.manifest.files.push(File { path: path.into(), is_executable, chunks });
        Ok(())
    }

    fn store(&mut self, contents: &[u8]) -> Result<u32> {
        let (hash, next) = (hash_of(contents), self.manifest.chunks.len() as u32);
        let place = *self.places.entry(hash).or_insert(next);
        if place == next {
            let compressed = lz4_flex::block::compress(contents);
            let stored = if compressed.len() < contents.len() { &compressed } else { contents };
            self.spool.write_all(stored)?;
            let [len, stored_len] = [contents, stored].map(|it| it.len() as u32);
            self.manifest.chunks.push(Chunk { hash, len, stored_len });
        }
        Ok(place)
    }

    /// Signs the pack, and writes it to `out`.
    pub fn finish(mut self, signer: &Signer, mut out: impl Write) -> Result<Head> {
        self.manifest.files.sort_by(|one, other| one.path.cmp(&other.path));
        let head = Head::read(Head::sign(&self.manifest, signer)?, None)?;
        out.write_all(head.bytes())?;
        self.spool.rewind()?;
        io::copy(&mut self.spool, &mut out)?;
        Ok(head)
    }
}
