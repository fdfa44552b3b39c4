//! A field that holds any number of values.

use std::fmt;

use crate::{DecodeError, Reader, Wire, Writer};

/// Values in a message. Each has its own length, so a later version can add fields to them.
#[derive(Clone, Copy)]
pub struct List<'a, T>(Form<'a, T>);

#[derive(Clone, Copy)]
enum Form<'a, T> {
    Values(&'a [T]),
    /// Every value in it has been read once.
    Encoded(&'a [u8]),
}

impl<'a, T: Wire<'a> + Copy> List<'a, T> {
    /// The values, in order.
    pub fn iter(self) -> impl Iterator<Item = T> {
        let (values, mut reader) = match self.0 {
            Form::Values(values) => (values, Reader::new(&[])),
            Form::Encoded(bytes) => (&[][..], Reader::new(bytes)),
        };
        values.iter().copied().chain(std::iter::from_fn(move || reader.next_item(read_one)?.ok()))
    }
}

fn read_one<'a, T: Wire<'a>>(reader: &mut Reader<'a>) -> Result<T, DecodeError> {
    T::read(&mut Reader::new(reader.prefixed()?))
}

impl<T> Default for List<'_, T> {
    fn default() -> Self {
        Self(Form::Values(&[]))
    }
}

impl<'a, T> From<&'a [T]> for List<'a, T> {
    fn from(values: &'a [T]) -> Self {
        Self(Form::Values(values))
    }
}

impl<'a, T: Wire<'a> + Copy> Wire<'a> for List<'a, T> {
    fn write(&self, writer: &mut Writer<'_>) {
        writer.prefixed_with(|writer| {
            self.iter().for_each(|value| writer.prefixed_with(|writer| value.write(writer)));
        });
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self, DecodeError> {
        let bytes = reader.prefixed()?;
        let mut values = Reader::new(bytes);
        while values.next_item(read_one::<T>).transpose()?.is_some() {}
        Ok(Self(Form::Encoded(bytes)))
    }
}

impl<'a, T: Wire<'a> + Copy + PartialEq> PartialEq for List<'a, T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<'a, T: Wire<'a> + Copy + Eq> Eq for List<'a, T> {}

impl<'a, T: Wire<'a> + Copy + fmt::Debug> fmt::Debug for List<'a, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}
