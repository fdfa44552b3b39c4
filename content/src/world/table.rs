//! Templates by id, and references to them.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer};

/// What stands for an id in memory, on the wire and in saves: its 32-bit FNV-1a hash. It depends on
/// nothing else, so it outlasts reloads and restarts. No two ids of a table have one key, and none
/// has zero.
pub const fn key_of(id: &str) -> u32 {
    let (mut hash, mut at) = (0x811c_9dc5_u32, 0);
    while at < id.len() {
        hash = (hash ^ id.as_bytes()[at] as u32).wrapping_mul(0x0100_0193);
        at += 1;
    }
    hash
}

/// Names an entry of a [`Table`]. A file writes it as the id.
pub struct Ref<T> {
    key: u32,
    marker: PhantomData<fn() -> T>,
}

impl<T> Ref<T> {
    /// The [key](key_of) of the id.
    pub fn key(self) -> u32 {
        self.key
    }
}

impl<T> From<Ref<T>> for u32 {
    fn from(reference: Ref<T>) -> Self {
        reference.key
    }
}

impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ref<T> {}

impl<T> Default for Ref<T> {
    fn default() -> Self {
        Self { key: 0, marker: PhantomData }
    }
}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<T> Eq for Ref<T> {}

impl<T> PartialOrd for Ref<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Ref<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.key.cmp(&other.key)
    }
}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Ref({:#010x})", self.key)
    }
}

impl<'de, T> Deserialize<'de> for Ref<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|id| Self { key: key_of(&id), marker: PhantomData })
    }
}

/// One entry of a [`Table`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry<T> {
    /// Its id.
    pub id: String,
    /// The [key](key_of) of that.
    pub key: u32,
    /// What the files say of it.
    pub value: T,
}

/// All of a world's templates of one kind, in the order of their ids.
#[derive(Clone, Debug)]
pub struct Table<T> {
    entries: Vec<Entry<T>>,
    places: FxHashMap<u32, usize>,
}

impl<T> Table<T> {
    /// The template with that key.
    #[inline]
    pub fn get(&self, key: impl Into<u32>) -> Option<&T> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The same with its id.
    #[inline]
    pub fn entry(&self, key: impl Into<u32>) -> Option<&Entry<T>> {
        self.place(key).map(|place| &self.entries[place])
    }

    /// Its place among the [entries](Self::entries). A reload may change it.
    #[inline]
    pub fn place(&self, key: impl Into<u32>) -> Option<usize> {
        self.places.get(&key.into()).copied()
    }

    /// All of them.
    pub fn entries(&self) -> &[Entry<T>] {
        &self.entries
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), places: FxHashMap::default() }
    }
}

impl<T> From<BTreeMap<String, T>> for Table<T> {
    fn from(values: BTreeMap<String, T>) -> Self {
        let entry = |(id, value): (String, T)| Entry { key: key_of(&id), id, value };
        let entries: Vec<_> = values.into_iter().map(entry).collect();
        Self { places: entries.iter().map(|entry| entry.key).zip(0..).collect(), entries }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BTreeMap::deserialize(deserializer).map(Self::from)
    }
}
