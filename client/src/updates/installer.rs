//! Fills a version's folder. Each chunk is in place already, is copied from the old version, or is
//! fetched, and its hash is checked whichever it is.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use throng_pack::Chunk;

use super::source::Source;
use super::{Error, Installation, Progress, Result, at, replace, sync_folder};

/// So many requests in a row may fail before they bring a chunk.
const TRIES: usize = 3;

/// Chunks this near to each other are fetched in one request, with what lies between them.
const GAP_BYTES: u64 = 8 << 10;

/// A file, and an offset in it.
type Spot = (PathBuf, u64);

pub(super) struct Installer<'a, Watch> {
    new: &'a Installation,
    /// By the places of the chunks.
    missing: BTreeMap<usize, Vec<Spot>>,
    progress: Progress,
    watch: Watch,
}

impl<'a, Watch: FnMut(Progress)> Installer<'a, Watch> {
    pub fn new(new: &'a Installation, fetched: u64, watch: Watch) -> Self {
        let manifest = new.head.manifest();
        let total = manifest.files.iter().map(|file| manifest.len_of(file)).sum();
        Self {
            new,
            missing: BTreeMap::new(),
            progress: Progress { total_bytes: total, done_bytes: 0, fetched_bytes: fetched },
            watch,
        }
    }

    /// With `trusts_lengths`, a file of the right length is not read.
    pub fn run(
        mut self,
        source: &Source,
        old: Option<&Installation>,
        trusts_lengths: bool,
    ) -> Result<()> {
        let mark = self.new.folder.with_extension("partial");
        let opened = self.survey(trusts_lengths, mark.exists());
        if opened.is_empty() {
            return Ok(());
        }
        fs::create_dir_all(&self.new.folder).map_err(at(&self.new.folder))?;
        replace(&mark, b"")?;
        for file in &opened {
            let path = self.new.folder.join(&file.path);
            prepare(&path, file.is_executable).map_err(at(&path))?;
        }
        old.map(|old| self.copy_from(old)).transpose()?;
        let mut failures = 0;
        while !self.missing.is_empty() {
            let before = self.missing.len();
            match self.fetch_run(source) {
                Err(Error::Network(_)) if self.missing.len() < before => failures = 0,
                Err(Error::Network(_)) if failures + 1 < TRIES => failures += 1,
                other => other?,
            }
        }
        let manifest = self.new.head.manifest();
        for (path, len) in
            opened.iter().map(|file| (self.new.folder.join(&file.path), manifest.len_of(file)))
        {
            writable(&path)
                .and_then(|file| file.set_len(len).and_then(|()| file.sync_all()))
                .map_err(at(&path))?;
        }
        let folders = opened.iter().flat_map(|file| Path::new(&file.path).ancestors().skip(1));
        BTreeSet::from_iter(folders).iter().for_each(|it| sync_folder(&self.new.folder.join(it)));
        sync_folder(&self.new.folder.join(".."));
        fs::remove_file(&mark).map_err(at(&mark))
    }

    /// Finds what is missing, and returns the files to be written. The others may be in use. A try
    /// that was killed may have left any file with holes, or unsynced.
    fn survey(&mut self, trusts_lengths: bool, was_killed: bool) -> Vec<&'a throng_pack::File> {
        let (manifest, mut unsound) = (self.new.head.manifest(), Vec::new());
        for file in &manifest.files {
            let (path, len) = (self.new.folder.join(&file.path), manifest.len_of(file));
            let found = path.symlink_metadata().ok().filter(|it| it.is_file());
            let mut is_sound = !was_killed && found.as_ref().is_some_and(|it| it.len() == len);
            if is_sound && trusts_lengths {
                self.advance(len);
                continue;
            }
            for (offset, place) in manifest.parts(file) {
                let spot = (path.clone(), offset);
                if let Some(contents) =
                    found.as_ref().and_then(|_| read_at(&spot, &manifest.chunks[place]))
                {
                    self.advance(contents.len() as u64);
                } else {
                    is_sound = false;
                    self.missing.entry(place).or_default().push(spot);
                }
            }
            unsound.extend((!is_sound).then_some(file));
        }
        unsound
    }

    fn copy_from(&mut self, old: &Installation) -> Result<()> {
        let (before, after) = (old.head.manifest(), self.new.head.manifest());
        let wanted =
            BTreeMap::from_iter(self.missing.keys().map(|&it| (after.chunks[it].hash, it)));
        for file in &before.files {
            for (offset, place) in before.parts(file) {
                if let Some(&place) = wanted
                    .get(&before.chunks[place].hash)
                    .filter(|it| self.missing.contains_key(it))
                    && let Some(contents) =
                        read_at(&(old.folder.join(&file.path), offset), &after.chunks[place])
                {
                    self.put(place, &contents)?;
                }
            }
        }
        Ok(())
    }

    /// Fetches the first missing chunk, and those that follow it closely.
    fn fetch_run(&mut self, source: &Source) -> Result<()> {
        let (head, mut places) = (&self.new.head, self.missing.keys().copied());
        let Some(first) = places.next() else { return Ok(()) };
        let mut end = first + 1;
        while let Some(next) =
            places.next().filter(|&it| head.span(end..it).count() as u64 <= GAP_BYTES)
        {
            end = next + 1;
        }
        let mut reader = source.read(head.span(first..end))?;
        for (place, chunk) in (first..end).map(|place| (place, &head.manifest().chunks[place])) {
            let mut stored = vec![0; chunk.stored_len as usize];
            reader.read_exact(&mut stored).map_err(|error| source.blame(error))?;
            self.progress.fetched_bytes += stored.len() as u64;
            self.put(place, &chunk.open(stored)?)?;
        }
        Ok(())
    }

    fn put(&mut self, place: usize, contents: &[u8]) -> Result<()> {
        for (path, offset) in self.missing.remove(&place).unwrap_or_default() {
            let write = |mut file: File| {
                file.seek(SeekFrom::Start(offset)).and_then(|_| file.write_all(contents))
            };
            writable(&path).and_then(write).map_err(at(&path))?;
            self.advance(contents.len() as u64);
        }
        Ok(())
    }

    fn advance(&mut self, bytes: u64) {
        self.progress.done_bytes += bytes;
        (self.watch)(self.progress);
    }
}

/// Makes the file if it is not there. A link in its place could lead anywhere, and goes.
fn prepare(path: &Path, is_executable: bool) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    if path.is_symlink() {
        fs::remove_file(path)?;
    }
    let file = OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(if is_executable {
        0o755
    } else {
        0o644
    }))?;
    #[cfg(not(unix))]
    let _ = (file, is_executable);
    Ok(())
}

fn writable(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).open(path)
}

/// The chunk's contents, if they are there.
fn read_at((path, offset): &Spot, chunk: &Chunk) -> Option<Vec<u8>> {
    let (mut file, mut contents) = (File::open(path).ok()?, vec![0; chunk.len as usize]);
    file.seek(SeekFrom::Start(*offset)).and_then(|_| file.read_exact(&mut contents)).ok()?;
    chunk.is(&contents).then_some(contents)
}
