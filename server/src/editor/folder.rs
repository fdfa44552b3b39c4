//! The editor's only way to the disk. Nothing is written outside the world's folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use throng_content::WorldFormat;
use throng_content::limits::MAX_TOML_BYTES;

use crate::http::Failure;
use crate::output;

pub(super) struct Folder {
    /// Canonical.
    pub root: PathBuf,
    pub assets: Vec<String>,
    /// The texts as they were found, and the new ones, by their paths.
    found: BTreeMap<String, String>,
    pub edited: BTreeMap<String, String>,
}

/// Changes whenever a file does that is no asset, or an asset comes or goes.
pub(crate) fn revision(root: &Path) -> String {
    let ([sources, assets], mut hasher) = (WorldFormat::list(root), DefaultHasher::new());
    for path in sources {
        (root.join(&path).metadata().ok().map(|it| (it.len(), it.modified().ok())), path)
            .hash(&mut hasher);
    }
    assets.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|it| it.1.eq_ignore_ascii_case(extension))
}

impl Folder {
    /// A file that cannot be read is left to the world's check.
    pub fn read(root: &Path) -> Result<Self, Failure> {
        let root = root.canonicalize().map_err(|error| refusal(".", &error))?;
        let ([sources, assets], mut bytes_left) = (WorldFormat::list(&root), MAX_TOML_BYTES);
        let mut folder = Self { root, assets, found: BTreeMap::new(), edited: BTreeMap::new() };
        for path in sources.into_iter().filter(|it| has_extension(it, "toml")) {
            if let Ok(text) = folder.load(&path, bytes_left) {
                bytes_left -= text.len() as u64;
                folder.found.insert(path, text);
            }
        }
        Ok(folder)
    }

    pub fn tomls(&self) -> impl Iterator<Item = (&str, &str)> {
        self.found
            .keys()
            .filter(|it| has_extension(it, "toml"))
            .map(|it| (it.as_str(), self.text(it)))
    }

    pub fn text(&self, path: &str) -> &str {
        self.edited.get(path).or(self.found.get(path)).map_or("", String::as_str)
    }

    /// `change` deals in plain line feeds. The file keeps its kind of line ends and its byte order mark.
    pub fn edit(
        &mut self,
        path: &str,
        extension: &str,
        change: impl FnOnce(&str) -> Result<String, String>,
    ) -> Result<(), Failure> {
        let is_plain = |part: &str| {
            !part.is_empty()
                && !part.starts_with('.')
                && !part.contains(|it: char| it.is_control() || it == '\\')
        };
        if !path.split('/').all(is_plain)
            || path.starts_with(throng_pack::ASSETS)
            || !has_extension(path, extension)
        {
            return Err(Failure::bad_request(format!(
                "cannot write to {path:?}; name a .{extension} file within the world's folder, and not in assets"
            )));
        } else if !self.found.contains_key(path) {
            self.found.insert(
                path.into(),
                self.load(path, MAX_TOML_BYTES).map_err(|error| refusal(path, &error))?,
            );
        }
        let old = self.text(path);
        let plain = old.trim_start_matches('\u{feff}');
        let new = change(&plain.replace("\r\n", "\n"))
            .map_err(|problem| Failure::conflict(format!("{path}: {problem}")))?;
        let new = old[..old.len() - plain.len()].to_owned()
            + &if old.contains("\r\n") { new.replace('\n', "\r\n") } else { new };
        self.edited.insert(path.into(), new);
        Ok(())
    }

    /// All are on the disk before the first takes its place, so a full disk changes nothing.
    pub fn write(self) -> Result<Vec<String>, Failure> {
        let prepare = |path: &str, text: &String| {
            let real = self.resolve(path)?;
            fs::create_dir_all(output::folder_of(&real))?;
            let mut draft = output::draft_of(&real)?;
            draft.write_all(text.as_bytes())?;
            draft.as_file().sync_all().map(|()| (draft, real))
        };
        let drafts = self
            .edited
            .iter()
            .map(|(path, text)| prepare(path, text).map_err(|error| refusal(path, &error)));
        let drafts = drafts.collect::<Result<Vec<_>, _>>()?;
        if let Some(path) = self
            .edited
            .keys()
            .find(|&it| self.load(it, MAX_TOML_BYTES).ok().as_ref() != self.found.get(it))
        {
            return Err(Failure::conflict(format!(
                "{path} has just been changed outside the editor; save again"
            )));
        }
        for ((draft, real), path) in drafts.into_iter().zip(self.edited.keys()) {
            output::publish(draft, &real).map_err(|error| refusal(path, &error))?;
        }
        Ok(self.edited.into_keys().collect())
    }

    /// One that does not exist is empty.
    fn load(&self, path: &str, max_bytes: u64) -> io::Result<String> {
        let (real, mut text) = (self.resolve(path)?, String::new());
        match real.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(text),
            Ok(it) if !it.is_file() || it.len() > max_bytes => {
                Err(io::Error::other("it is too large, or no plain file"))
            }
            _ => File::open(real)?.take(max_bytes).read_to_string(&mut text).map(|_| text),
        }
    }

    /// Follows every link, as far as the path exists.
    fn resolve(&self, path: &str) -> io::Result<PathBuf> {
        path.split('/').try_fold(self.root.clone(), |folder, part| {
            let next = folder.join(part);
            let real = if next.is_symlink() { next.canonicalize()? } else { next };
            if real.starts_with(&self.root) {
                Ok(real)
            } else {
                Err(io::Error::other("a link leads out of the world's folder"))
            }
        })
    }
}

fn refusal(path: &str, error: &io::Error) -> Failure {
    Failure::conflict(format!(
        "cannot use {path} ({error}); check the file, and that the server may write there"
    ))
}
