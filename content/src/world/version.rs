//! The hashes that name what a world means, and what its files say.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use serde_json::Value;

use crate::Map;

/// Never zero, which is the version of a world without rules.
pub(super) fn of(document: &Value, maps: &[Map]) -> u64 {
    let mut meaning = document.clone();
    let settings = meaning.get_mut("maps").and_then(Value::as_object_mut).into_iter().flatten();
    for settings in settings.filter_map(|(_, settings)| settings.as_object_mut()) {
        settings.retain(|key, _| key != "file" && key != "paint");
    }
    meaning.sort_all_objects();
    let mut hasher = Fnv::default();
    (meaning.to_string(), maps).hash(&mut hasher);
    hasher.finish().max(1)
}

/// Of the paths and hashes of a world's files. Data folders keep it, so it may never change.
pub(super) fn of_files(files: &BTreeMap<String, u64>) -> u64 {
    let mut hasher = Fnv::default();
    for (path, hash) in files {
        hasher.write(path.as_bytes());
        hasher.write(&hash.to_le_bytes());
    }
    hasher.finish()
}

/// FNV-1a, because the standard hasher may change with the compiler.
pub(super) struct Fnv(u64);

impl Fnv {
    pub fn of(bytes: &[u8]) -> u64 {
        let mut hasher = Self::default();
        hasher.write(bytes);
        hasher.finish()
    }
}

impl Default for Fnv {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Hasher for Fnv {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
