//! The components that a game registers.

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
    /// Most entities leave it zero. That takes no room in an entity's first update, or in memory if
    /// it is the server's alone.
    pub is_sparse: bool,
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
        self.add(name, audience, false)
    }

    pub(crate) fn add<T: Pod>(
        &mut self,
        name: &str,
        audience: Audience,
        is_sparse: bool,
    ) -> Result<Component<T>, GameError> {
        const { assert!(align_of::<T>() <= align_of::<u64>() && size_of::<T>() > 0) };
        let replicated = audience != Audience::Server;
        if self.fields.iter().any(|field| field.name == name) {
            return Err(GameError::DuplicateComponent(name.into()));
        } else if self.fields.len() == MAX_COMPONENTS
            || replicated && self.replicated_bytes() + 2 + size_of::<T>() > MAX_FIELD_BYTES
        {
            return Err(GameError::NoRoomForComponent(name.into()));
        }
        let number = self.fields.len() as u8;
        self.fields.push(Field {
            number,
            name: name.into(),
            audience,
            bytes: size_of::<T>(),
            is_sparse,
        });
        Ok(Component { number, replicated, marker: PhantomData })
    }

    /// The most that an entity's fields take in a snapshot.
    pub fn replicated_bytes(&self) -> usize {
        self.seen_by(Audience::Owner).map(|field| 2 + field.bytes).sum()
    }

    pub(crate) fn field<T>(&self, component: Component<T>) -> &Field {
        &self.fields[usize::from(component.number)]
    }

    /// The components that `audience` is told: the server all, an owner also the public ones.
    pub fn seen_by(&self, audience: Audience) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.audience >= audience)
    }
}
