//! What both parsers need of the file in hand: line numbers and the limits on its tree.

use std::path::Path;
use std::rc::Rc;

use super::Place;
use crate::error::MapError;
use crate::limits::{MAX_ELEMENTS, MAX_GROUP_DEPTH};
use crate::text_file::line_breaks;

/// The deepest groups and what they hold. It keeps the recursion over a tree off the stack's end.
const MAX_DEPTH: usize = MAX_GROUP_DEPTH + 32;

pub(super) struct Source<'a> {
    pub text: &'a str,
    /// The last place asked for. Parsers mostly move forward, so counting on from it is linear.
    cursor: Place,
    cursor_offset: usize,
    elements_left: &'a mut usize,
}

impl<'a> Source<'a> {
    pub fn new(file: Rc<Path>, text: &'a str, elements_left: &'a mut usize) -> Self {
        Self { text, cursor: Place { file, line: 1 }, cursor_offset: 0, elements_left }
    }

    pub fn place(&mut self, offset: usize) -> Place {
        let (bytes, offset) = (self.text.as_bytes(), offset.min(self.text.len()));
        if offset >= self.cursor_offset {
            self.cursor.line += line_breaks(&bytes[self.cursor_offset..offset]);
        } else {
            self.cursor.line -= line_breaks(&bytes[offset..self.cursor_offset]);
        }
        self.cursor_offset = offset;
        self.cursor.clone()
    }

    /// Where a slice of the text begins.
    pub fn place_of(&mut self, slice: &str) -> Place {
        self.place(slice.as_ptr().addr() - self.text.as_ptr().addr())
    }

    pub fn elements_left(&self) -> usize {
        *self.elements_left
    }

    /// Counts elements or attributes against the limit.
    pub fn spend(&mut self, elements: usize) -> Result<(), MapError> {
        *self.elements_left = self.elements_left.checked_sub(elements).ok_or_else(|| {
            let cause =
                format!("the map is past the limit of {MAX_ELEMENTS} elements and attributes");
            self.cursor.error(cause, "split it into smaller maps")
        })?;
        Ok(())
    }

    pub fn check_depth(&self, depth: usize) -> Result<(), MapError> {
        if depth > MAX_DEPTH {
            let cure = format!("nest groups and properties at most {MAX_GROUP_DEPTH} deep");
            return Err(self.cursor.error("the file is nested too deeply", cure));
        }
        Ok(())
    }
}
