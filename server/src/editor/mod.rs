//! A world's files as the console's editor reads and changes them.
//!
//! The unit of change is an entry: one creature, one spawn, or a whole table such as `[levels]`. A
//! change says what it expects to find, so that one made meanwhile by somebody else is never lost.

mod document;
mod folder;
mod merge;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use throng_content::{Content, PAINT_HEADING, Problem, WorldFormat};
use utoipa::ToSchema;

use self::folder::Folder;
pub(crate) use self::folder::revision;
use crate::http::Failure;

#[derive(Serialize, ToSchema)]
#[schema(as = EditorEntry)]
pub(crate) struct Entry {
    /// Its table and its id.
    path: Vec<String>,
    file: String,
    /// As it is written, without defaults.
    value: Value,
}

#[derive(Serialize, ToSchema)]
#[schema(as = EditorProblem)]
pub(crate) struct Placed {
    #[serde(flatten)]
    #[schema(value_type = Object)]
    problem: Problem,
    /// The entry that it is in, or empty.
    path: Vec<String>,
    /// The entry's key that it is in, if its line tells.
    key: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Edits {
    changes: Vec<Change>,
    /// What to add to each paint file: a row, a column, a number of cells, and metres or null for blocked.
    #[serde(default)]
    #[schema(value_type = Object)]
    paint: BTreeMap<String, Vec<Stroke>>,
}

type Stroke = (u32, u32, u32, Option<f32>);

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = EditorChange)]
struct Change {
    path: Vec<String>,
    /// Null for a new entry.
    before: Value,
    /// Null removes it.
    after: Value,
    /// Where a new entry goes. The file is made if there is none.
    file: Option<String>,
}

/// A world's folder, with edits that are not written yet.
pub(crate) struct Draft {
    format: WorldFormat,
    schema: Value,
    folder: Folder,
}

impl Draft {
    pub fn open(root: &Path) -> Result<Self, Failure> {
        let format = crate::modules::format();
        Ok(Self {
            schema: format.json_schema(),
            format: format.clone(),
            folder: Folder::read(root)?,
        })
    }

    pub fn files(&self) -> Vec<String> {
        self.folder.tomls().map(|(path, _)| path.into()).collect()
    }

    pub fn assets(&self) -> Vec<String> {
        self.folder.assets.clone()
    }

    /// A file that is no TOML has none.
    pub fn entries(&self) -> Vec<Entry> {
        let of_file = |(file, text): (&str, &str)| {
            let found = document::entries(text, &self.schema).into_iter();
            Vec::from_iter(found.map(|it| Entry {
                path: it.path,
                file: file.into(),
                value: it.value,
            }))
        };
        self.folder.tomls().flat_map(of_file).collect()
    }

    pub fn apply(&mut self, Edits { changes, paint }: &Edits) -> Result<(), Failure> {
        let entries =
            BTreeMap::from_iter(self.entries().into_iter().map(|it| (it.path.clone(), it)));
        let mut by_file = BTreeMap::<&str, Vec<_>>::new();
        for change in changes.iter().filter(|it| it.before != it.after) {
            let (name, found) = (change.path.join("."), entries.get(&change.path));
            if !document::is_entry(&change.path, &self.schema) {
                return Err(Failure::bad_request(format!(
                    "{name:?} is no entry; name a table and an id"
                )));
            } else if *found.map_or(&Value::Null, |it| &it.value) != change.before {
                return Err(Failure::conflict(format!(
                    "{name} has been changed outside the editor; choose which version to keep"
                )));
            }
            let file = found.map(|it| &it.file).or(change.file.as_ref());
            let file =
                file.ok_or_else(|| Failure::bad_request(format!("{name} is new; name its file")))?;
            by_file.entry(file).or_default().push((&change.path[..], &change.after));
        }
        for (file, changes) in by_file {
            self.folder.edit(file, "toml", |text| document::change(text, &changes))?;
        }
        paint.iter().try_for_each(|(file, strokes)| {
            self.folder.edit(file, "paint", |text| Ok(painted(text, strokes)))
        })
    }

    pub fn check(&self) -> Result<Content, Vec<Placed>> {
        self.format.load_edited(&self.folder.root, &self.folder.edited).map_err(|problems| {
            let of_files = problems.list().chunk_by(|one, other| one.file == other.file);
            of_files.flat_map(|it| self.place(it)).collect()
        })
    }

    /// Takes those of one file.
    fn place(&self, problems: &[Problem]) -> Vec<Placed> {
        let entries = document::entries(self.folder.text(&problems[0].file), &self.schema);
        let placed = problems.iter().map(|problem| {
            let (path, key) =
                problem.line.and_then(|it| document::locate(&entries, it)).unwrap_or_default();
            Placed { problem: problem.clone(), path, key }
        });
        placed.collect()
    }

    /// Returns the paths of the files that have changed.
    pub fn write(self) -> Result<Vec<String>, Failure> {
        self.folder.write()
    }
}

fn painted(text: &str, strokes: &[Stroke]) -> String {
    let mut text = match text.trim_end() {
        "" => {
            format!("{PAINT_HEADING}\n# row, column, cells, and the height in metres or blocked\n")
        }
        text => format!("{text}\n"),
    };
    for (row, column, cells, height_m) in strokes {
        let _ = writeln!(
            text,
            "{row} {column} {cells} {}",
            height_m.map_or("blocked".into(), |it| it.to_string())
        );
    }
    text
}
