//! Finds the files of a world.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::problem::Report;
use crate::limits::{MAX_FOLDER_DEPTH, MAX_WORLD_ENTRIES};
use crate::origin::resolve;

pub(super) use throng_pack::ASSETS;

/// Paths relative to the world's folder, with `/` between their parts. None is hidden.
#[derive(Default)]
pub(super) struct Listing {
    pub files: BTreeSet<String>,
    /// A folder could not be read.
    pub is_partial: bool,
    entries: usize,
}

impl Listing {
    pub fn of_paths<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        let shown = |path: &&str| !path.split('/').any(|part| part.starts_with('.'));
        let files = paths.filter(shown).map(str::to_owned).collect();
        Self { files, ..Self::default() }
    }

    /// Also gives the folder's canonical path, and what is wrong with it.
    pub fn survey(folder: &Path) -> (PathBuf, Self, Report) {
        let root = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let (mut listing, mut report) = (Self::default(), Report::default());
        listing.walk(&root, "", &mut vec![root.clone()], &mut report);
        (root, listing, report)
    }

    /// Those with that extension, in any letter case, that are no assets.
    pub fn ending_in(&self, extension: &str) -> impl Iterator<Item = &str> {
        self.files.iter().map(String::as_str).filter(move |path| {
            !path.starts_with(ASSETS)
                && path.rsplit_once('.').is_some_and(|(_, it)| it.eq_ignore_ascii_case(extension))
        })
    }

    /// Relative to the folder `assets`.
    pub fn assets(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter_map(|path| path.strip_prefix(ASSETS))
    }

    /// `open` holds the canonical paths of the folder at `prefix` and of those that led to it.
    fn walk(&mut self, root: &Path, prefix: &str, open: &mut Vec<PathBuf>, report: &mut Report) {
        let here = if prefix.is_empty() { "." } else { prefix };
        if open.len() > MAX_FOLDER_DEPTH + 1 {
            let cause = format!("folders lie more than {MAX_FOLDER_DEPTH} deep");
            return report.in_file(here, cause, "move the files further up");
        }
        let folder = if prefix.is_empty() { root.into() } else { root.join(prefix) };
        let entries = match self.entries_of(&folder) {
            Ok(entries) => entries,
            Err(error) => {
                self.is_partial = true;
                let cure = "check that this is the world's folder, and its permissions";
                let cause = format!("cannot read the folder {}: {error}", folder.display());
                return report.in_file(here, cause, cure);
            }
        };
        for (name, is_file) in entries {
            let path = format!("{prefix}{name}");
            if is_file {
                self.files.insert(path);
                continue;
            }
            match resolve(root, Path::new(&path)) {
                Ok(real) if open.contains(&real) => {
                    report.in_file(&path, "the link leads to a folder that it is in", "remove it");
                }
                Ok(real) if real.is_dir() && self.entries <= MAX_WORLD_ENTRIES => {
                    open.push(real);
                    self.walk(root, &format!("{path}/"), open, report);
                    open.pop();
                }
                Ok(real) if real.is_dir() => {}
                Ok(_) => drop(self.files.insert(path)),
                Err(error) => {
                    let cure = "put the file or folder itself here, or begin its name with a dot";
                    report.in_file(&path, format!("cannot follow the link: {error}"), cure);
                }
            }
        }
    }

    /// Each name, and whether it is a plain file.
    fn entries_of(&mut self, folder: &Path) -> io::Result<Vec<(String, bool)>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            self.entries += 1;
            if self.entries > MAX_WORLD_ENTRIES {
                let cause = format!("the world has more than {MAX_WORLD_ENTRIES} files");
                return Err(io::Error::other(cause));
            }
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if !name.starts_with('.') {
                entries.push((name, entry.file_type()?.is_file()));
            }
        }
        entries.sort();
        Ok(entries)
    }
}
