//! Strings that a connection sends once and names by number afterwards.
//!
//! A definition must arrive before its first use, so symbols belong on the ordered
//! channel only.

use std::collections::BTreeMap;

use crate::limits::{MAX_SYMBOL_BYTES, MAX_SYMBOLS};
use crate::{DecodeError, Reader, Wire, Writer};

/// A string as it travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol<'a> {
    /// Text that is not remembered.
    Literal(&'a str),
    /// Text that the receiver remembers under a number.
    Define(u16, &'a str),
    /// Text that was defined before.
    Known(u16),
}

impl<'a> Wire<'a> for Symbol<'a> {
    fn write(&self, writer: &mut Writer<'_>) {
        let (code, text) = match *self {
            Self::Literal(text) => (0, Some(text)),
            Self::Define(number, text) => (u64::from(number) * 2 + 1, Some(text)),
            Self::Known(number) => (u64::from(number) * 2 + 2, None),
        };
        writer.varint(code);
        if let Some(text) = text {
            text.write(writer);
        }
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self, DecodeError> {
        let Some(code) = reader.varint()?.checked_sub(1) else {
            return Wire::read(reader).map(Self::Literal);
        };
        let number = (code / 2).try_into().map_err(|_| DecodeError::OutOfRange)?;
        Ok(if code % 2 == 0 {
            Self::Define(number, Wire::read(reader)?)
        } else {
            Self::Known(number)
        })
    }
}

/// The sender's side of a symbol table.
#[derive(Debug, Default)]
pub struct SymbolWriter {
    numbers: BTreeMap<Box<str>, u16>,
}

impl SymbolWriter {
    /// Passes the shortest form of `text` to `send`. A new symbol is remembered only if `send`
    /// succeeds, so a refused message leaves the two sides in step.
    pub fn send<E>(
        &mut self,
        text: &str,
        send: impl FnOnce(Symbol<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        if let Some(&number) = self.numbers.get(text) {
            return send(Symbol::Known(number));
        }
        if text.len() > MAX_SYMBOL_BYTES || self.numbers.len() == MAX_SYMBOLS {
            return send(Symbol::Literal(text));
        }
        let number = self.numbers.len() as u16;
        send(Symbol::Define(number, text))?;
        self.numbers.insert(text.into(), number);
        Ok(())
    }
}

/// The receiver's side of a symbol table.
#[derive(Debug, Default)]
pub struct SymbolReader {
    texts: Vec<Option<Box<str>>>,
}

impl SymbolReader {
    /// Returns the text that `symbol` stands for.
    pub fn resolve<'a>(&'a mut self, symbol: Symbol<'a>) -> Result<&'a str, DecodeError> {
        match symbol {
            Symbol::Literal(text) => Ok(text),
            Symbol::Define(number, text) => {
                let number = usize::from(number);
                if number >= MAX_SYMBOLS || text.len() > MAX_SYMBOL_BYTES {
                    return Err(DecodeError::OutOfRange);
                }
                self.texts.resize(self.texts.len().max(number + 1), None);
                self.texts[number] = Some(text.into());
                Ok(text)
            }
            Symbol::Known(number) => {
                let text = self.texts.get(usize::from(number)).and_then(Option::as_deref);
                text.ok_or(DecodeError::OutOfRange)
            }
        }
    }
}
