//! One entity's entry in a snapshot: a word that holds its slot and [`Parts`], then those parts.

use wide::u8x16;

use super::{PackedState, State};
use crate::limits::VIEW_SLOTS;
use crate::{DecodeError, EntityId, Reader, Wire, Writer};

const SLOT_BITS: u32 = VIEW_SLOTS.ilog2();
const _: () = assert!(SLOT_BITS + 7 == u16::BITS);

/// The word, the age and four whole groups.
const WINDOW_BYTES: usize = 2 + 1 + 4 * 4;

/// For each choice of groups, the places of its bytes in a [`PackedState`]. They never fill the last
/// place, which has their number.
static CHOICES: [[u8; 16]; 16] = {
    let (mut table, mut index) = ([[0; 16]; 16], 0);
    while index < 16 * 16 {
        let (choice, byte) = (index / 16, index % 16);
        if choice >> (byte / 4) & 1 == 1 && byte % 4 < PackedState::GROUP_BYTES[byte / 4] {
            table[choice][table[choice][15] as usize] = byte as u8;
            table[choice][15] += 1;
        }
        index += 1;
    }
    table
};

/// The parts that an update carries. Bits 0 to 3 are the groups of [`PackedState`]. An update
/// without parts says that the entity left the view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parts(pub u8);

impl Parts {
    /// All four groups.
    pub const STATE: u8 = 0x0f;
    /// The entity's id: the slot has a new occupant.
    pub const ENTER: u8 = 0x10;
    /// Game-defined [`Fields`].
    pub const FIELDS: u8 = 0x20;
    /// The state is some ticks older than the snapshot.
    pub const AGE: u8 = 0x40;
}

/// Appends an update up to its groups, and says whether there was room. With no parts it appends
/// nothing. If `parts` names them, the caller then appends the id and the length-prefixed fields.
///
/// This is replication's inner loop. One shuffle puts the wanted groups in front, and the cursor
/// passes over only those, so no branch depends on the data.
#[inline(always)]
pub fn write_update(
    writer: &mut Writer<'_>,
    slot: u16,
    parts: Parts,
    age_ticks: u8,
    state: &PackedState,
) -> bool {
    writer.window(|bytes: &mut [u8; WINDOW_BYTES]| {
        let aged = age_ticks != 0;
        let word = slot | u16::from(parts.0 | (u8::from(aged) * Parts::AGE)) << SLOT_BITS;
        bytes[..2].copy_from_slice(&word.to_le_bytes());
        bytes[2] = age_ticks;
        let (start, choice) = (2 + usize::from(aged), CHOICES[usize::from(parts.0 & Parts::STATE)]);
        let groups =
            bytemuck::cast::<_, u8x16>(state.0.map(u32::to_le)).shuffle(u8x16::from_array(choice));
        bytes[start..start + 16].copy_from_slice(groups.as_array());
        (start + usize::from(choice[15])) * usize::from(parts.0 != 0)
    })
}

/// Appends the update that empties `slot`, and says whether there was room.
#[inline]
pub fn write_leave(writer: &mut Writer<'_>, slot: u16) -> bool {
    writer.window(|bytes: &mut [u8; 3]| {
        bytes[..2].copy_from_slice(&slot.to_le_bytes());
        2
    })
}

/// Appends one of the [`Fields`].
#[inline]
pub fn write_field(writer: &mut Writer<'_>, field: u8, value: &[u8]) {
    writer.u8(field);
    writer.prefixed(value);
}

/// What a snapshot says about one slot of the view.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Update<'a> {
    /// Below [`VIEW_SLOTS`].
    pub slot: u16,
    /// The ticks by which the state is older than the snapshot.
    pub age_ticks: u8,
    /// The slot's occupant. It is repeated until the server knows that the client has it.
    pub enter: Option<EntityId>,
    /// The game-defined fields that changed.
    pub fields: Fields<'a>,
    parts: Parts,
    groups: [u32; 4],
}

impl<'a> Update<'a> {
    /// Whether the slot's occupant left the view.
    #[inline]
    pub fn is_leave(&self) -> bool {
        self.parts.0 == 0
    }

    /// Overwrites what changed. `anchor` is the snapshot's own position in quanta.
    #[inline]
    pub fn apply(&self, state: &mut State, anchor: [i32; 2]) {
        for (group, word) in self.groups.into_iter().enumerate() {
            if self.parts.0 >> group & 1 != 0 {
                state.unpack_group(group, word, anchor);
            }
        }
    }

    #[inline]
    fn read(reader: &mut Reader<'a>) -> Result<Self, DecodeError> {
        let word = reader.u16()?;
        let parts = (word >> SLOT_BITS) as u8;
        let has = |part: u8| parts & part != 0;
        let age_ticks = if has(Parts::AGE) { reader.u8()? } else { 0 };
        let mut groups = [0; 4];
        for (group, size) in PackedState::GROUP_BYTES.into_iter().enumerate() {
            if has(1 << group) {
                let mut bytes = [0; 4];
                bytes[..size].copy_from_slice(reader.bytes(size)?);
                groups[group] = u32::from_le_bytes(bytes);
            }
        }
        Ok(Self {
            slot: word % VIEW_SLOTS as u16,
            age_ticks,
            enter: if has(Parts::ENTER) { Some(Wire::read(reader)?) } else { None },
            fields: Fields::new(if has(Parts::FIELDS) { reader.prefixed()? } else { &[] }),
            parts: Parts(parts),
            groups,
        })
    }
}

/// The updates of one snapshot.
#[derive(Clone, Debug)]
pub struct Updates<'a>(Reader<'a>);

impl<'a> Updates<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self(Reader::new(bytes))
    }
}

impl<'a> Iterator for Updates<'a> {
    type Item = Result<Update<'a>, DecodeError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next_item(Update::read)
    }
}

/// Game-defined values, each under its field's number.
#[derive(Clone, Debug)]
pub struct Fields<'a>(Reader<'a>);

impl<'a> Fields<'a> {
    /// Iterates over the fields in `bytes`.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Reader::new(bytes))
    }

    /// Whether there are none left.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Result<(u8, &'a [u8]), DecodeError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next_item(|reader| Ok((reader.u8()?, reader.prefixed()?)))
    }
}
