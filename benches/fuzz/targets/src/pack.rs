//! The target `pack`.

use std::io::Read;
use std::path::{Component, Path};

use ring::digest::{SHA256, digest};
use ring::signature::{Ed25519KeyPair, KeyPair};
use throng_pack::{Catalogue, Pack, Sources};

/// Reads the input as a manifest after its length and before its chunks, which it signs, and also as a
/// pack's content. A pack that opens names no file outside its folder, and reads as it says.
pub fn pack(input: &[u8]) {
    let _ = (Sources::from_bytes(input), Catalogue::from_bytes(input));
    let Some((len, rest)) = input.split_first_chunk() else { return };
    let (manifest, chunks) = rest.split_at(rest.len().min(u16::from_le_bytes(*len).into()));
    let file = tempfile::NamedTempFile::new().expect("there is a temporary folder");
    std::fs::write(&file, [&head(manifest), chunks].concat()).expect("it is writable");
    let Ok(pack) = Pack::open(file.path(), None) else { return };
    let (manifest, is_whole) = (pack.head().manifest(), pack.verify().is_ok());
    for file in &manifest.files {
        let mut parts = Path::new(&file.path).components();
        assert!(parts.all(|it| matches!(it, Component::Normal(_))), "{}", file.path);
        match pack.reader(file).read_to_end(&mut Vec::new()) {
            Ok(len) => assert_eq!(len as u64, manifest.len_of(file)),
            Err(error) => assert!(!is_whole, "{error}"),
        }
    }
}

fn head(manifest: &[u8]) -> Vec<u8> {
    let pair = Ed25519KeyPair::from_seed_unchecked(&[7; 32]).expect("any seed will do");
    let stored = lz4_flex::compress_prepend_size(manifest);
    let numbers = [1, stored.len() as u32].map(u32::to_le_bytes).concat();
    let (key, hash) = (pair.public_key().as_ref(), digest(&SHA256, &stored));
    let signed = [b"THRONGPK", &numbers[..], key, hash.as_ref()].concat();
    [&signed, pair.sign(&signed).as_ref(), &stored].concat()
}
