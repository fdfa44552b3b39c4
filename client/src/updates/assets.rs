//! A world's assets, fetched when they are first needed and kept in a folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use super::{Error, Result, at};
use crate::login::{self, Portal};

/// A cache of assets. Any thread may use it.
pub struct Assets {
    portal: Portal,
    folder: PathBuf,
    max_bytes: u64,
    /// The files that have been asked for, which never make room, and whether each is known to be current.
    in_use: Mutex<BTreeMap<PathBuf, bool>>,
}

impl Assets {
    /// Takes a folder of its own. Beyond `max_bytes`, what has not been used for longest goes, and a
    /// larger asset is refused.
    pub fn new(portal: &Portal, folder: &Path, max_bytes: u64) -> Result<Self> {
        fs::create_dir_all(folder).map_err(at(folder))?;
        Ok(Self {
            portal: portal.clone(),
            folder: folder.into(),
            max_bytes,
            in_use: Mutex::default(),
        })
    }

    /// The local file of a template's `icon` or `model`, with the same extension. The first call for
    /// each asks the server whether the kept one has changed, and takes that one if no answer comes.
    pub fn get(&self, path: &str) -> Result<PathBuf> {
        let stem = self
            .folder
            .join(hex::encode(&Sha256::digest(format!("{} {path}", self.portal.0.url()))[..16]));
        let extension = path
            .rsplit_once('.')
            .map(|it| it.1)
            .filter(|it| it.len() < 16 && it.bytes().all(|it| it.is_ascii_alphanumeric()));
        let (file, tag_file) =
            (stem.with_extension(extension.unwrap_or("")), stem.with_extension("_tag"));
        if !*self.in_use().entry(file.clone()).or_default() {
            match self.refresh(path, &file, &tag_file) {
                Err(Error::Network(_) | Error::Status(_, 500..)) if file.is_file() => {}
                other => other?,
            }
            let _ = File::options()
                .write(true)
                .open(&file)
                .and_then(|it| it.set_modified(SystemTime::now()));
            self.in_use().insert(file.clone(), true);
        }
        Ok(file)
    }

    /// Has each asset checked again, as after [`Event::ContentChanged`](crate::Event::ContentChanged).
    pub fn forget(&self) {
        self.in_use().clear();
    }

    fn refresh(&self, path: &str, file: &Path, tag_file: &Path) -> Result<()> {
        let known = fs::read_to_string(tag_file).ok().filter(|_| file.is_file());
        let route = format!("/world/{}", login::escape(path));
        let response =
            self.portal.0.download(&route, known.as_deref().map(|it| ("if-none-match", it)))?;
        match response.status().as_u16() {
            304 if known.is_some() => return Ok(()),
            200 => {}
            status => return Err(Error::Status(route, status)),
        }
        let tag = response.headers().get("etag").cloned();
        let draft = file.with_extension(format!("_{:x}", getrandom::u64().unwrap_or(0)));
        // Another thread may be making room.
        self.in_use().insert(draft.clone(), false);
        let kept = self.download(response.into_body().into_reader(), &draft).and_then(|()| {
            let _ = fs::remove_file(tag_file);
            fs::rename(&draft, file).map_err(at(file))
        });
        self.in_use().remove(&draft);
        kept.inspect_err(|_| _ = fs::remove_file(&draft))?;
        tag.map(|tag| fs::write(tag_file, tag)).transpose().map_err(at(tag_file))?;
        self.make_room();
        Ok(())
    }

    fn download(&self, body: impl Read, to: &Path) -> Result<()> {
        let mut file = File::create(to).map_err(at(to))?;
        let (mut body, mut len) = (BufReader::new(body.take(self.max_bytes.saturating_add(1))), 0);
        // `io::copy` would not say whether the network has failed, or the disk.
        while let bytes @ [_, ..] = body.fill_buf().map_err(login::Error::from)? {
            file.write_all(bytes).map_err(at(to))?;
            let written = bytes.len();
            body.consume(written);
            len += written as u64;
        }
        if len > self.max_bytes {
            return Err(Error::Refused(
                "the asset is larger than the whole cache; allow that more".into(),
            ));
        }
        file.sync_all().map_err(at(to))
    }

    fn make_room(&self) {
        let is_ours = |path: &Path| {
            path.file_stem()
                .and_then(|it| it.to_str())
                .is_some_and(|it| it.len() == 32 && hex::decode(it).is_ok())
        };
        let entries =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|it| it.path());
        let assets =
            entries.filter(|it| is_ours(it) && it.extension().is_none_or(|it| it != "_tag"));
        let mut files = Vec::from_iter(assets.filter_map(|path| {
            path.metadata().ok().map(|it| (it.modified().ok(), it.len(), path))
        }));
        files.sort();
        let (mut total, in_use): (u64, _) = (files.iter().map(|it| it.1).sum(), self.in_use());
        for (_, len, path) in files {
            if total > self.max_bytes
                && !in_use.contains_key(&path)
                && fs::remove_file(&path).is_ok()
            {
                let _ = fs::remove_file(path.with_extension("_tag"));
                total -= len;
            }
        }
    }

    fn in_use(&self) -> std::sync::MutexGuard<'_, BTreeMap<PathBuf, bool>> {
        self.in_use.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
