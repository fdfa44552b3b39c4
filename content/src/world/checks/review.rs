//! What an addition sees of a world that is being checked.

use std::path::Path;

use super::Draft;
use crate::limits::MAX_ADDED_FILE_BYTES;
use crate::text_file::{self, NOT_UTF_8};
use crate::world::cards::entries;
use crate::world::problem::{Report, Spot};
use crate::world::schema::Rules;
use crate::world::suggest;

/// A world that may yet be refused, for an [`Addition`](crate::Addition) to read and to find fault with.
pub struct Review<'a> {
    draft: &'a Draft<'a>,
    report: &'a mut Report,
    files: Vec<(String, String)>,
}

impl<'a> Review<'a> {
    pub(in crate::world) fn new(
        draft: &'a Draft<'a>,
        extensions: &[&str],
        report: &'a mut Report,
    ) -> Self {
        let mut review = Self { draft, report, files: Vec::new() };
        let mut bytes_left = MAX_ADDED_FILE_BYTES;
        for path in extensions.iter().flat_map(|it| draft.listing.ending_in(it)) {
            match draft.origin.read(Path::new(path), bytes_left) {
                Ok(Some(bytes)) => {
                    bytes_left -= bytes.len() as u64;
                    review.take(path, &bytes);
                }
                Ok(None) => {
                    let mebibytes = MAX_ADDED_FILE_BYTES >> 20;
                    let cause =
                        format!("such files are past the limit of {mebibytes} MiB together");
                    review.blame_file(path, None, &cause, "make them smaller");
                }
                Err(error) => {
                    let cause = format!("cannot read it: {error}");
                    review.blame_file(path, None, &cause, "check its permissions");
                }
            }
        }
        review
    }

    /// Throng's own tables.
    pub fn rules(&self) -> &'a Rules {
        self.draft.rules
    }

    /// The paths and the texts of the files that have the addition's extensions, by path.
    pub fn files(&self) -> &[(String, String)] {
        &self.files
    }

    /// Says what to do about an id that one of these tables should have, unless one has it.
    pub fn miss(&self, tables: &[&str], id: &str) -> Option<String> {
        let ids = || tables.iter().flat_map(|it| entries(&self.draft.document[it]));
        let is_missing = ids().all(|(known, _)| known != id) && !self.draft.merged.may_hide(id);
        is_missing.then(|| suggest::define(tables[0], id, ids().map(|(id, _)| id.as_str())))
    }

    /// Reports a problem of the key at `path`, such as `["bounties", "wolves", "gold"]`, unless it has
    /// one already. `predicate` follows the path in a sentence.
    pub fn blame(&mut self, path: &[&str], predicate: &str, cure: &str) {
        let Some((table, rest)) = path.split_first() else { return };
        let key = rest.iter().fold(self.draft.table(table), |key, name| key.get(name));
        if key.is_sound() {
            key.blame(self.report, predicate, cure);
        }
    }

    /// Reports a problem of one of the files.
    pub fn blame_file(&mut self, path: &str, line: Option<u32>, cause: &str, cure: &str) {
        match line {
            Some(line) => {
                let file = self.report.register(path);
                self.report.at(Spot { file, line }, cause, cure);
            }
            None => self.report.in_file(path, cause, cure),
        }
    }

    fn take(&mut self, path: &str, bytes: &[u8]) {
        let [cause, cure] = NOT_UTF_8;
        match text_file::decode(bytes) {
            Ok(text) => self.files.push((path.into(), text.replace("\r\n", "\n"))),
            Err(line) => self.blame_file(path, Some(line as u32), cause, cure),
        }
    }
}
