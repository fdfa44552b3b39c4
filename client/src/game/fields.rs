//! The replicated fields of the game's rules, by their types.

use bytemuck::Pod;
use throng_codec::play::{Badge, Barrier, Cue, Look, Status, Vitals};
use throng_codec::{EntityId, Key};

use crate::entity::FieldValues;
use crate::{Entity, Session};

macro_rules! field_numbers {
    ($($name:ident)*) => {
        /// The number under which this server sends each field.
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct FieldNumbers {
            $(pub $name: Option<u8>,)*
        }

        impl FieldNumbers {
            pub fn new(names: &[(u8, String)]) -> Self {
                let number = |name| names.iter().find(|it| it.1 == name).map(|it| it.0);
                Self { $($name: number(stringify!($name)),)* }
            }
        }
    };
}
field_numbers!(kind status badge gear look target bond casting conditions cue barrier vitals);

impl FieldValues {
    /// What was not sent is zero, and what a later version has added is left off.
    pub fn typed<T: Pod>(&self, number: Option<u8>) -> T {
        let mut value = T::zeroed();
        if let Some(sent) = number.and_then(|number| self.get(number)) {
            let len = sent.len().min(size_of::<T>());
            bytemuck::bytes_of_mut(&mut value)[..len].copy_from_slice(&sent[..len]);
        }
        value
    }

    /// The cue that has taken the place of `before`, if one has.
    pub fn cue_after(&self, before: Cue, numbers: &FieldNumbers) -> Option<Cue> {
        Some(self.typed(numbers.cue))
            .filter(|cue: &Cue| cue.serial != before.serial && *cue != Cue::default())
    }
}

/// The player's own fields. They are zero until it has joined.
#[derive(Clone, Copy, Debug)]
pub struct OwnFields<'a> {
    values: &'a FieldValues,
    numbers: &'a FieldNumbers,
}

impl Session {
    /// The player's own fields.
    pub fn my_fields(&self) -> OwnFields<'_> {
        static NONE: FieldValues = FieldValues::NONE;
        let values = self.inbox.play.as_ref().map_or(&NONE, |play| &play.own_fields);
        OwnFields { values, numbers: &self.inbox.field_numbers }
    }
}

impl OwnFields<'_> {
    /// What the character has left. The [sheet](super::Sheet::stat) has the most of each.
    pub fn vitals(self) -> Vitals {
        self.values.typed(self.numbers.vitals)
    }
}

macro_rules! public_fields {
    ($type:ident, $($values:ident).+) => {
        impl $type<'_> {
            /// The creature or the object, or [`Key::NONE`] for a player.
            pub fn kind(self) -> Key {
                self.$($values).+.typed(self.numbers.kind)
            }

            /// How it is doing.
            pub fn status(self) -> Status {
                self.$($values).+.typed(self.numbers.status)
            }

            /// What a player chose for its character.
            pub fn look(self) -> Look {
                self.$($values).+.typed(self.numbers.look)
            }

            /// A player's character, party and guild.
            pub fn badge(self) -> Badge {
                self.$($values).+.typed(self.numbers.badge)
            }

            /// The templates of a player's items, each at the `shown` of its slot.
            pub fn gear(self) -> [Key; 6] {
                self.$($values).+.typed(self.numbers.gear)
            }

            /// The entity that it attacks or casts at.
            pub fn target(self) -> Option<EntityId> {
                entity(self.$($values).+.typed(self.numbers.target))
            }

            /// A pet's master, or a player's rival in a duel.
            pub fn bond(self) -> Option<EntityId> {
                entity(self.$($values).+.typed(self.numbers.bond))
            }

            /// The spell that it casts, or the object that it uses.
            pub fn casting(self) -> Option<Key> {
                Some(self.$($values).+.typed(self.numbers.casting)).filter(|&key| key != Key::NONE)
            }

            /// Its newest conditions, up to four, a mount first.
            pub fn conditions(self) -> impl Iterator<Item = Key> + use<> {
                let keys: [Key; 4] = self.$($values).+.typed(self.numbers.conditions);
                keys.into_iter().filter(|&key| key != Key::NONE)
            }

            /// The cells that it blocks, as a shut door does.
            pub fn barrier(self) -> Option<Barrier> {
                Some(self.$($values).+.typed(self.numbers.barrier))
                    .filter(|barrier| *barrier != Barrier::default())
            }
        }
    };
}
public_fields!(Entity, track.fields);
public_fields!(OwnFields, values);

fn entity(id: u64) -> Option<EntityId> {
    (id != 0).then_some(EntityId(id))
}
