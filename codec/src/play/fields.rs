//! The replicated fields of the game's rules. Each is little-endian, without padding, and is left out
//! of an entity's first update while it is all zero.
//!
//! | Field | Type | |
//! |---|---|---|
//! | `kind` | [`Key`] | The creature or the object, or none for a player |
//! | `status` | [`Status`] | |
//! | `look` | [`Look`] | |
//! | `target` | u64 | The entity that it attacks or casts at |
//! | `bond` | u64 | A pet's master, or a player's rival in a duel |
//! | `discretion` | u8 | By how many percent nearer it must be for creatures to attack it |
//! | `badge` | [`Badge`] | |
//! | `gear` | 6 × [`Key`] | The items that a player has in the slots that show |
//! | `casting` | [`Key`] | The spell that it casts, or the object that it uses |
//! | `conditions` | 4 × [`Key`] | Its newest conditions, a mount first |
//! | `cue` | [`Cue`] | |
//! | `barrier` | [`Barrier`] | |
//! | `vitals` | [`Vitals`] | For its owner alone |

use bytemuck::{Pod, Zeroable};

use super::CueKind;
use crate::Key;

macro_rules! fields {
    ($($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
        #[repr(C)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $name {
            /// Makes one from its fields, in order.
            pub const fn new($($field: $type),*) -> Self {
                Self { $($field),* }
            }
        }
    )*};
}

fields! {
    /// How an entity is doing. It is zero for one that takes no part in the rules.
    Status {
        /// Its faction.
        faction: Key,
        /// Its health in 255ths of the most, rounded up.
        health: u8,
        /// Its level.
        level: u8,
        /// Its team in a battleground, 1 or 2, or else 0.
        team: u8,
        /// The constants here.
        flags: u8,
    }

    /// What a player chose for its character.
    Look {
        /// Its race.
        race: Key,
        /// Its class.
        class: Key,
        /// For each feature's slot, the place of the chosen option.
        appearance: [u8; 8],
    }

    /// Who a player is in the realm. It is zero for a visitor, and so is each part that a character lacks.
    Badge {
        /// Its character.
        character: u64,
        /// Its party or raid.
        party: u32,
        /// Its guild.
        guild: u32,
        /// The guilds that its own is at war with.
        enemies: [u32; 4],
    }

    /// The last thing that an entity has done which has an animation.
    Cue {
        /// The emote, the spell or the object.
        subject: Key,
        /// It changes with each cue.
        serial: u16,
        /// What it is.
        kind: CueKind,
        /// Zero.
        reserved: u8,
    }

    /// The cells that an entity blocks, from its own height up. A shut door has one.
    Barrier {
        /// The north-west cell.
        at: [u16; 2],
        /// The width and the height.
        size: [u16; 2],
    }

    /// What a character has left. The [`Sheet`](super::Sheet) has the most of each.
    Vitals {
        /// Its health. At zero it is dead.
        health: u32,
        /// Its mana.
        mana: u32,
        /// Its stamina.
        stamina: u32,
    }
}

impl Status {
    /// It is dead.
    pub const DEAD: u8 = 1;
    /// It is in a fight.
    pub const FIGHTING: u8 = 2;
    /// It is returning from a fight, and cannot be harmed.
    pub const EVADING: u8 = 4;
    /// It is an object.
    pub const OBJECT: u8 = 8;
    /// The object is open or spent.
    pub const USED: u8 = 16;
    /// It is a pet.
    pub const PET: u8 = 32;
    /// It is hidden from those who cannot see the hidden.
    pub const HIDDEN: u8 = 64;
    /// It only plays a part: it fights and helps none but other extras, and is worth nothing.
    pub const EXTRA: u8 = 128;

    /// Whether it has any of `flags`.
    #[inline]
    pub const fn is(self, flags: u8) -> bool {
        self.flags & flags != 0
    }
}
