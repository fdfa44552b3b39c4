//! The components that a game registers, and the columns that hold them.

use std::marker::PhantomData;

use bytemuck::Pod;

use crate::GameError;
use crate::limits::{MAX_COMPONENTS, MAX_FIELD_BYTES};

/// Who is told a component's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Audience {
    /// Nobody outside the server.
    Server,
    /// The player whose entity it is.
    Owner,
    /// Everyone who sees the entity.
    Public,
}

/// The key to a registered component. Every entity has every component, starting at zero.
#[derive(Debug)]
pub struct Component<T> {
    pub(super) number: u8,
    pub(super) replicated: bool,
    marker: PhantomData<fn() -> T>,
}

impl<T> Component<T> {
    /// Its number in snapshots.
    pub fn number(self) -> u8 {
        self.number
    }
}

impl<T> Clone for Component<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Component<T> {}

/// A registered component, without its type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its number in snapshots.
    pub number: u8,
    /// Its name, by which clients look it up.
    pub name: String,
    /// Who is told its value.
    pub audience: Audience,
    /// The size of one value.
    pub bytes: usize,
}

/// A game's components.
#[derive(Clone, Debug, Default)]
pub struct Components {
    fields: Vec<Field>,
}

impl Components {
    /// Adds a component. It moves with its entity between shards, and `audience` gets its bytes
    /// as they are in memory.
    pub fn register<T: Pod>(
        &mut self,
        name: &str,
        audience: Audience,
    ) -> Result<Component<T>, GameError> {
        const { assert!(align_of::<T>() <= align_of::<u64>() && size_of::<T>() > 0) };
        let replicated = audience != Audience::Server;
        let field_bytes: usize = self.seen_by(Audience::Owner).map(|field| 2 + field.bytes).sum();
        if self.fields.iter().any(|field| field.name == name) {
            return Err(GameError::DuplicateComponent(name.into()));
        } else if self.fields.len() == MAX_COMPONENTS
            || replicated && field_bytes + 2 + size_of::<T>() > MAX_FIELD_BYTES
        {
            return Err(GameError::NoRoomForComponent(name.into()));
        }
        let number = self.fields.len() as u8;
        self.fields.push(Field { number, name: name.into(), audience, bytes: size_of::<T>() });
        Ok(Component { number, replicated, marker: PhantomData })
    }

    pub(crate) fn field<T>(&self, component: Component<T>) -> &Field {
        &self.fields[usize::from(component.number)]
    }

    /// The components that `audience` is told: the server all, an owner also the public ones.
    pub fn seen_by(&self, audience: Audience) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.audience >= audience)
    }
}

/// One component's values, back to back.
#[derive(Debug)]
pub(super) struct Column {
    /// Words, so that any component's type is aligned.
    words: Vec<u64>,
    stride: usize,
}

impl Column {
    pub fn new(field: &Field) -> Self {
        Self { words: Vec::new(), stride: field.bytes }
    }

    pub fn reserve(&mut self, rows: usize) {
        self.words.reserve(rows * self.stride / size_of::<u64>());
    }

    /// Makes `row`, which is the next one, exist and be zero.
    pub fn open(&mut self, row: usize) {
        let words = ((row + 1) * self.stride).div_ceil(size_of::<u64>());
        self.words.resize(words.max(self.words.len()), 0);
        self.row_mut(row).fill(0);
    }

    pub fn move_row(&mut self, from: usize, to: usize) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words);
        bytes.copy_within(from * self.stride..(from + 1) * self.stride, to * self.stride);
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[row * self.stride..][..self.stride]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[row * self.stride..][..self.stride]
    }

    #[inline]
    pub fn rows<T: Pod>(&self, len: usize) -> &[T] {
        bytemuck::cast_slice(&bytemuck::cast_slice::<_, u8>(&self.words)[..len * self.stride])
    }

    #[inline]
    pub fn rows_mut<T: Pod>(&mut self, len: usize) -> &mut [T] {
        bytemuck::cast_slice_mut(
            &mut bytemuck::cast_slice_mut::<_, u8>(&mut self.words)[..len * self.stride],
        )
    }
}
