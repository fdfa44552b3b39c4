//! Reads and alters handshake datagrams.

use crate::keys::{KIND_OFFSET, Key};
use crate::script::Script;

pub const CHALLENGE: u8 = 2;
pub const CONNECT: u8 = 3;
pub const ACCEPT: u8 = 4;
pub const RETRY: u8 = 6;

const PROOF_BYTES: usize = 32;
pub const CHECKSUM_BYTES: usize = 4;

pub fn kind(greeting: &[u8]) -> Option<u8> {
    greeting.get(KIND_OFFSET).copied()
}

pub fn proof_key(secret: [u8; 32], cookie: &[u8], attempt: u64) -> Key {
    Key::of_session(secret, cookie, attempt, "throng proof")
}

pub fn has_checksum(greeting: &[u8]) -> bool {
    let parts = greeting.split_last_chunk();
    parts.is_some_and(|(checked, &sum)| crc32c::crc32c(checked) == u32::from_le_bytes(sum))
}

pub fn is_proven(greeting: &[u8], key: Key) -> bool {
    let checked = &greeting[..greeting.len().saturating_sub(CHECKSUM_BYTES)];
    let parts = checked.split_last_chunk::<PROOF_BYTES>();
    parts.is_some_and(|(proven, proof)| key.prove(proven).as_ref() == proof)
}

/// Replaces a part of `greeting`, and then mends its proof and its checksum unless told not to.
pub fn altered(mut greeting: Vec<u8>, script: &mut Script<'_>, key: Option<Key>) -> Vec<u8> {
    let start = script.index(greeting.len() + 1);
    let end = start + script.index(greeting.len() + 1 - start);
    greeting.splice(start..end, script.bytes().iter().copied());
    let (keeps_proof, keeps_checksum) = (script.flag(), script.flag());
    if let Some((checked, checksum)) = greeting.split_last_chunk_mut() {
        if let Some(key) = key.filter(|_| !keeps_proof)
            && let Some((proven, proof)) = checked.split_last_chunk_mut::<PROOF_BYTES>()
        {
            proof.copy_from_slice(key.prove(proven).as_ref());
        }
        if !keeps_checksum {
            *checksum = crc32c::crc32c(checked).to_le_bytes();
        }
    }
    greeting
}
