//! Tagged, length-prefixed messages, and the macro that defines one.

use crate::{DecodeError, Reader, Wire, Writer};

/// A value that travels under a tag. Define one with [`wire_structs!`](crate::wire_structs).
pub trait Message<'a>: Wire<'a> {
    /// Names the kind of message. Games use
    /// [`FIRST_GAME_TAG`](crate::limits::FIRST_GAME_TAG) and above.
    const TAG: u32;

    /// Appends the tag, the length and the fields.
    #[inline]
    fn encode(&self, writer: &mut Writer<'_>) {
        writer.varint(Self::TAG.into());
        writer.prefixed_with(|writer| self.write(writer));
    }

    /// The same as bytes of their own.
    fn encoded(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        Writer::append(&mut bytes, |writer| self.encode(writer));
        bytes
    }
}

/// One message whose fields have not been read yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Envelope<'a> {
    /// The kind of message. Skip kinds that you do not know.
    pub tag: u32,
    /// The fields.
    pub body: &'a [u8],
}

impl<'a> Envelope<'a> {
    /// Reads the fields that `M` knows, and ignores any after them.
    #[inline]
    pub fn decode<M: Message<'a>>(&self) -> Result<M, DecodeError> {
        if self.tag != M::TAG {
            return Err(DecodeError::OutOfRange);
        }
        M::read(&mut Reader::new(self.body))
    }
}

/// The messages in a run of bytes. A zero in place of a tag ends the run; the rest is padding.
#[derive(Clone, Debug)]
pub struct Envelopes<'a>(Reader<'a>);

impl<'a> Envelopes<'a> {
    /// Iterates over the messages in `bytes`.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Reader::new(bytes))
    }
}

impl<'a> Iterator for Envelopes<'a> {
    type Item = Result<Envelope<'a>, DecodeError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let read = |reader: &mut Reader<'a>| match reader.varint_as()? {
            0 => {
                reader.rest();
                Ok(None)
            }
            tag => Ok(Some(Envelope { tag, body: reader.prefixed()? })),
        };
        self.0.next_item(read)?.transpose()
    }
}

/// Defines structs together with their wire format: the fields, in order. A struct with a tag is
/// also a [`Message`]. One that borrows names its lifetime `'a`.
///
/// Once clients have a message, it can only gain `Option`s at its end, which old peers skip and new
/// ones read as `None` where they are missing.
///
/// ```
/// use throng_codec::{Envelopes, Message, Writer, wire_structs};
///
/// wire_structs! {
///     /// Asks to ring a bell.
///     pub struct RingBell<'a> = 1024 {
///         /// Which one.
///         bell: &'a str,
///         /// How often.
///         times: u8,
///     }
/// }
///
/// let mut buffer = [0; 32];
/// let mut writer = Writer::new(&mut buffer);
/// RingBell::new("north", 3).encode(&mut writer);
/// let envelope = Envelopes::new(writer.finish()?).next().expect("one message")?;
/// assert_eq!(envelope.decode::<RingBell>()?.bell, "north");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[macro_export]
macro_rules! wire_structs {
    ($(
        $(#[$meta:meta])*
        $vis:vis struct $name:ident $(<$life:lifetime>)? $(= $tag:literal)? {
            $($(#[$field_meta:meta])* $field:ident: $type:ty,)*
        }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        $vis struct $name $(<$life>)? {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $(<$life>)? $name $(<$life>)? {
            /// Makes one from its fields, in order.
            #[allow(clippy::too_many_arguments, clippy::new_without_default)]
            pub const fn new($($field: $type),*) -> Self {
                Self { $($field),* }
            }
        }

        impl<'a> $crate::Wire<'a> for $name $(<$life>)? {
            #[inline]
            #[allow(unused_variables)]
            fn write(&self, writer: &mut $crate::Writer<'_>) {
                $($crate::Wire::write(&self.$field, writer);)*
            }

            #[inline]
            #[allow(unused_variables)]
            fn read(reader: &mut $crate::Reader<'a>) -> Result<Self, $crate::DecodeError> {
                Ok(Self { $($field: $crate::Wire::read(reader)?),* })
            }
        }

        $crate::wire_structs!(@tag [$name $(<$life>)?] $($tag)?);
    )*};
    (@tag [$($type:tt)*]) => {};
    (@tag [$($type:tt)*] $tag:literal) => {
        impl<'a> $crate::Message<'a> for $($type)* {
            const TAG: u32 = $tag;
        }
    };
}
