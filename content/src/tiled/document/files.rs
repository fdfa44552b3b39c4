//! Opens a map and the files that it names, all within one allowance of bytes and elements.

use std::io;
use std::path::{Path, PathBuf};

use super::source::Source;
use super::{Element, Value, json, xml};
use crate::error::{MapError, quoted};
use crate::limits::{MAX_ELEMENTS, MAX_FILE_BYTES};
use crate::origin::Origin;
use crate::text_file;

pub(crate) struct Files<'a> {
    origin: Origin<'a>,
    bytes_left: u64,
    elements_left: usize,
}

impl<'a> Files<'a> {
    pub fn new(origin: Origin<'a>) -> Self {
        Self { origin, bytes_left: MAX_FILE_BYTES, elements_left: MAX_ELEMENTS }
    }

    pub fn bytes_read(&self) -> u64 {
        MAX_FILE_BYTES - self.bytes_left
    }

    pub fn open_map(&mut self, path: &Path) -> Result<Element, MapError> {
        self.open(path, "map", |error| text_file::unreadable_map(path, &error))
    }

    /// Opens the `tileset` or `template` whose path is in `link`.
    pub fn follow(&mut self, link: &Value, kind: &str) -> Result<Element, MapError> {
        self.open(&target(link), kind, |error| {
            link.place.error(
                format!("cannot read the {kind} {}: {error}", quoted(&link.text)),
                "put it at that path, relative to this file, or correct the path",
            )
        })
    }

    fn open(
        &mut self,
        path: &Path,
        kind: &str,
        unreadable: impl FnOnce(io::Error) -> MapError,
    ) -> Result<Element, MapError> {
        let limit = (self.bytes_left, text_file::map_too_large as _);
        let text = text_file::read(self.origin, path, limit, unreadable)?;
        self.bytes_left -= text.len() as u64;

        let mut source = Source::new(path.into(), text.trim_end(), &mut self.elements_left);
        let cure = format!("use a {kind} that Tiled saved");
        // Tilesets and templates go by many extensions, but the first character always tells.
        let root = match source.text.trim_start().chars().next() {
            Some('<') => xml::parse(&mut source)?,
            Some('{') => json::parse(&mut source, kind)?,
            Some(_) => {
                return Err(source
                    .place(0)
                    .error("the file is neither XML nor a JSON object", cure));
            }
            None => return Err(source.place(0).error("the file is empty", cure)),
        };
        if root.tag != kind {
            return Err(root
                .place
                .error(format!("the file holds a {}, not a {kind}", quoted(&root.tag)), cure));
        }
        Ok(root)
    }
}

/// A link is relative to the file that it stands in.
fn target(link: &Value) -> PathBuf {
    link.place.file.parent().unwrap_or(Path::new("")).join(&*link.text)
}
