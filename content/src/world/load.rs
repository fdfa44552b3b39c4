//! From files to a world, step by step.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use throng_pack::ASSETS;

use super::assets::Assets;
use super::checks::{Draft, Review};
use super::conform::conform;
use super::listing::Listing;
use super::problem::{Problems, Report};
use super::schema::Rules;
use super::version::{self, Fnv};
use super::{Content, WorldFormat, maps, merge};
use crate::limits::FORMAT;
use crate::origin::Origin;

impl Content {
    /// As [`WorldFormat::load`] without additions, from the paths and texts of TOML files, maps and assets.
    ///
    /// ```
    /// let world = "[world]\nformat = 1\nmap = 'field'\n[maps.field]\ngenerate = 64";
    /// let content = throng_content::Content::from_files(&[("world.toml", world)])?;
    /// assert_eq!(content.maps[0].name(), "field");
    /// # Ok::<(), throng_content::Problems>(())
    /// ```
    ///
    /// # Errors
    /// Every mistake that was found.
    #[doc(hidden)]
    pub fn from_files(files: &[(&str, &str)]) -> Result<Content, Problems> {
        WorldFormat::default().from_files(files)
    }
}

impl WorldFormat {
    /// Reads and checks the world in a folder: every `*.toml` that is neither hidden nor in
    /// `assets/`, and the maps that those name. A file is read as a server's pack.
    ///
    /// # Errors
    /// Every mistake that was found.
    #[doc(hidden)]
    pub fn load(&self, folder: &Path) -> Result<Content, Problems> {
        if folder.is_file() {
            self.load_pack(folder)
        } else {
            self.load_edited(folder, &BTreeMap::new())
        }
    }

    /// The same as if these files, by their paths, had been written into the folder.
    #[doc(hidden)]
    pub fn load_edited(
        &self,
        folder: &Path,
        edits: &BTreeMap<String, String>,
    ) -> Result<Content, Problems> {
        let (root, mut listing, report) = Listing::survey(folder);
        listing.files.extend(edits.keys().cloned());
        let read = |path: &str, max_bytes| match edits.get(path) {
            Some(text) => Origin::Memory(&[(path, text)]).read(Path::new(path), max_bytes),
            None => Origin::Folder(&root).read(Path::new(path), max_bytes),
        };
        let content = self.read(Origin::Other(&read), &listing, report)?;
        Ok(content.with(Assets::Folder(root)))
    }

    /// As [`Content::from_files`], with the additions.
    #[doc(hidden)]
    pub fn from_files(&self, files: &[(&str, &str)]) -> Result<Content, Problems> {
        let listing = Listing::of_paths(files.iter().map(|(path, _)| *path));
        Ok(self
            .read(Origin::Memory(files), &listing, Report::default())?
            .with(Assets::among(files)))
    }

    /// The paths of a world's files that are no assets, and of its assets within `assets/`.
    #[doc(hidden)]
    pub fn list(folder: &Path) -> [Vec<String>; 2] {
        let (_, listing, _) = Listing::survey(folder);
        let sources = listing.files.iter().filter(|it| !it.starts_with(ASSETS));
        [sources.cloned().collect(), listing.assets().map(Into::into).collect()]
    }

    /// The JSON Schema of one TOML file.
    #[doc(hidden)]
    pub fn json_schema(&self) -> serde_json::Value {
        super::export::json_schema::of_root(&self.root())
    }

    pub(super) fn read(
        &self,
        origin: Origin,
        listing: &Listing,
        report: Report,
    ) -> Result<Content, Problems> {
        let files = RefCell::new(BTreeMap::new());
        let read = |path: &str, max_bytes| {
            let bytes = origin.read(Path::new(path), max_bytes)?;
            let hash = bytes.as_deref().filter(|_| !path.starts_with(ASSETS)).map(Fnv::of);
            files.borrow_mut().extend(hash.map(|hash| (path.to_owned(), hash)));
            Ok(bytes)
        };
        let content = self.understand(Origin::Other(&read), listing, report)?;
        Ok(Content { fingerprint: version::of_files(&files.take()), ..content })
    }

    fn understand(
        &self,
        origin: Origin,
        listing: &Listing,
        mut report: Report,
    ) -> Result<Content, Problems> {
        let root = &self.root();
        let mut merged = merge::read(origin, listing, root, &mut report);
        if !merged.tables.contains_key("world") && merged.broken.is_empty() && !listing.is_partial {
            let cure = format!(
                "add [world] with format = {FORMAT} and the id of the main map, or start with `throng init`"
            );
            report.in_file(".", "no TOML file has the table [world]", cure);
        }
        let mut document = conform(&mut merged, root, &mut report);
        let rules =
            Rules::deserialize(&document).expect("what conforms to the schema deserializes");
        let maps = maps::load(origin, listing, &rules, merged.tables.get("maps"), &mut report);
        let draft = Draft {
            origin,
            listing,
            root,
            merged: &merged,
            document: &document,
            rules: &rules,
            maps: &maps,
        };
        draft.check(&mut report);

        let (mut additions, mut files) = (Vec::new(), Vec::new());
        for addition in &self.additions {
            let mut review = Review::new(&draft, addition.extensions, &mut report);
            additions.push((addition.prepare)(&document, &mut review));
            files.extend_from_slice(review.files());
        }
        report.finish()?;
        // They count towards the version. No table can have this name.
        if !files.is_empty() {
            document[""] = serde_json::json!(files);
        }
        Ok(Content { additions, ..Content::new(rules, maps, document) })
    }
}
