//! How each type of field is written.

use crate::{DecodeError, Reader, Writer, unzigzag, zigzag};

/// A value that can be a field of a message.
///
/// Bytes and 16-bit integers have a fixed width. Wider integers are varints, signed ones after
/// zigzag. There are no floats, so no message can carry a NaN or an infinity.
pub trait Wire<'a>: Sized {
    /// Appends the value.
    fn write(&self, writer: &mut Writer<'_>);

    /// Takes the value, which may borrow from the bytes.
    fn read(reader: &mut Reader<'a>) -> Result<Self, DecodeError>;

    /// The value's bytes.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        Writer::append(&mut bytes, |writer| self.write(writer));
        bytes
    }
}

macro_rules! fixed_width {
    ($($int:ty),*) => {$(
        impl Wire<'_> for $int {
            #[inline]
            fn write(&self, writer: &mut Writer<'_>) {
                writer.bytes(&self.to_le_bytes());
            }

            #[inline]
            fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
                reader.array().map(Self::from_le_bytes)
            }
        }
    )*};
}
fixed_width!(u8, i8, u16, i16);

macro_rules! variable_width {
    ($($int:ty: $fold:expr, $unfold:expr;)*) => {$(
        impl Wire<'_> for $int {
            #[inline]
            fn write(&self, writer: &mut Writer<'_>) {
                writer.varint($fold((*self).into()));
            }

            #[inline]
            fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
                $unfold(reader.varint()?).try_into().map_err(|_| DecodeError::OutOfRange)
            }
        }
    )*};
}
variable_width! {
    u32: std::convert::identity::<u64>, std::convert::identity;
    u64: std::convert::identity::<u64>, std::convert::identity;
    i32: zigzag, unzigzag;
    i64: zigzag, unzigzag;
}

impl Wire<'_> for bool {
    fn write(&self, writer: &mut Writer<'_>) {
        writer.u8((*self).into());
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        match reader.u8()? {
            0 => Ok(false),
            1 => Ok(true),
            _ => Err(DecodeError::OutOfRange),
        }
    }
}

impl<'a> Wire<'a> for &'a [u8] {
    #[inline]
    fn write(&self, writer: &mut Writer<'_>) {
        writer.prefixed(self);
    }

    #[inline]
    fn read(reader: &mut Reader<'a>) -> Result<Self, DecodeError> {
        reader.prefixed()
    }
}

impl<'a> Wire<'a> for &'a str {
    fn write(&self, writer: &mut Writer<'_>) {
        writer.prefixed(self.as_bytes());
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self, DecodeError> {
        str::from_utf8(reader.prefixed()?).map_err(|_| DecodeError::NotUtf8)
    }
}

impl<'a, T: Wire<'a> + Copy + Default, const N: usize> Wire<'a> for [T; N] {
    #[inline]
    fn write(&self, writer: &mut Writer<'_>) {
        self.iter().for_each(|item| item.write(writer));
    }

    #[inline]
    fn read(reader: &mut Reader<'a>) -> Result<Self, DecodeError> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::read(reader)?;
        }
        Ok(items)
    }
}

/// A flag, then the value. It reads as `None` at the end of a message, so this is the type for a
/// field that older senders do not write.
impl<'a, T: Wire<'a>> Wire<'a> for Option<T> {
    fn write(&self, writer: &mut Writer<'_>) {
        self.is_some().write(writer);
        if let Some(value) = self {
            value.write(writer);
        }
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self, DecodeError> {
        if reader.is_empty() || !bool::read(reader)? { Ok(None) } else { T::read(reader).map(Some) }
    }
}
