//! Snapshots: a player's own state, exact, and what changed about the entities in view.
//!
//! An entity is packed once a tick, as a [`PackedState`]. Each observer's update is a selection
//! of its groups, copied as they are.

mod state;
mod update;

pub use state::{PackedState, State};
pub use update::{Fields, Parts, Update, Updates, write_field, write_leave, write_update};

use crate::{Body, DecodeError, Message, Reader, Wire, Writer, wire_structs};

wire_structs! {
    /// The part of a snapshot that is about its receiver.
    pub struct Own<'a> {
        /// Counts this client's snapshots from [`NUMBERS_START`](crate::limits::NUMBERS_START), and
        /// wraps.
        number: u16,
        /// The visit of the [`Welcome`](crate::messages::Welcome) that it follows.
        visit: u8,
        /// The tick whose end the snapshot shows.
        tick: u64,
        /// The number of the newest input that `body` includes.
        applied_input: u16,
        /// The ticks since that input was applied, saturating.
        input_age_ticks: u8,
        /// The player's state.
        body: Body,
        /// The player's own [`Fields`], or nothing if the client has them.
        fields: &'a [u8],
    }
}

/// From the server, unreliable: the world as one client may see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot<'a> {
    /// About the receiver.
    pub own: Own<'a>,
    updates: &'a [u8],
}

impl<'a> Snapshot<'a> {
    /// Appends a whole snapshot message, whose updates `updates` writes in place. It must leave
    /// one byte of room, by which the message's length may grow.
    #[inline]
    pub fn encode_with<R>(
        own: &Own<'_>,
        writer: &mut Writer<'_>,
        updates: impl FnOnce(&mut Writer<'_>) -> R,
    ) -> R {
        writer.varint(Self::TAG.into());
        writer.prefixed_with(|writer| {
            writer.prefixed_with(|writer| own.write(writer));
            updates(writer)
        })
    }

    /// The updates, in the order in which they must be applied.
    pub fn updates(&self) -> Updates<'a> {
        Updates::new(self.updates)
    }

    /// The bytes that the updates take.
    pub fn update_bytes(&self) -> usize {
        self.updates.len()
    }
}

impl<'a> Wire<'a> for Snapshot<'a> {
    fn write(&self, writer: &mut Writer<'_>) {
        writer.prefixed_with(|writer| self.own.write(writer));
        writer.bytes(self.updates);
    }

    #[inline]
    fn read(reader: &mut Reader<'a>) -> Result<Self, DecodeError> {
        let own = Own::read(&mut Reader::new(reader.prefixed()?))?;
        Ok(Self { own, updates: reader.rest() })
    }
}

impl<'a> Message<'a> for Snapshot<'a> {
    const TAG: u32 = 2;
}
