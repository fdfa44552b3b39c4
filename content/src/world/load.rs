//! From files to a world, step by step.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::checks::{Draft, Review};
use super::conform::conform;
use super::listing::Listing;
use super::problem::{Problems, Report};
use super::schema::Rules;
use super::{Content, WorldFormat, maps, merge};
use crate::limits::FORMAT;
use crate::origin::Origin;

impl Content {
    /// Reads and checks the world in a folder: every `*.toml` that is neither hidden nor in
    /// `assets/`, and the maps that those name.
    ///
    /// # Errors
    /// Every mistake that was found.
    pub fn load(folder: &Path) -> Result<Content, Problems> {
        WorldFormat::default().load(folder)
    }

    /// As [`Content::load`], from the paths and texts of TOML files, maps and assets.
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
    pub fn from_files(files: &[(&str, &str)]) -> Result<Content, Problems> {
        WorldFormat::default().from_files(files)
    }
}

impl WorldFormat {
    /// As [`Content::load`], with the additions.
    pub fn load(&self, folder: &Path) -> Result<Content, Problems> {
        let mut report = Report::default();
        let root = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let listing = Listing::of_folder(&root, &mut report);
        self.read(Origin::Folder(&root), &listing, report)
    }

    /// As [`Content::from_files`], with the additions.
    pub fn from_files(&self, files: &[(&str, &str)]) -> Result<Content, Problems> {
        self.read(Origin::Memory(files), &Listing::of_memory(files), Report::default())
    }

    fn read(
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
        let assets = Arc::new(origin.into());
        Ok(Content { additions, assets, ..Content::new(rules, maps, document) })
    }
}
