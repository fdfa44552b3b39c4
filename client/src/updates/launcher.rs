//! Keeps a folder at the newest version of a pack.
//!
//! ```text
//! key            the public key that packs must be signed with
//! current        the head of the installed pack; to replace this file is the swap
//! versions/ID/   a pack's files: the installed one's, the one before, and one under way
//! versions/ID.partial   that folder has been written to, and not synced since
//! ```

use std::fs::{self, File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};

use throng_pack::{Audience, CONTENT, Catalogue, Head};

use super::installer::Installer;
use super::source::Source;
use super::{Error, PublicKey, Result, at, replace};
use crate::login::Portal;

/// How far an update has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// All of the new version's files.
    pub total_bytes: u64,
    /// What is in place, whether it was there, has been copied or has been fetched.
    pub done_bytes: u64,
    /// What has come from the source.
    pub fetched_bytes: u64,
}

/// A version that is whole.
#[derive(Debug)]
pub struct Installation {
    pub(super) folder: PathBuf,
    pub(super) head: Head,
}

impl Installation {
    /// Where its files are.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Names all that it holds.
    pub fn id(&self) -> String {
        self.head.id()
    }

    /// Its release.
    pub fn number(&self) -> u64 {
        self.head.manifest().label.number
    }

    /// The program to start, if the pack names one.
    pub fn program(&self) -> Option<PathBuf> {
        self.head.manifest().label.program.as_ref().map(|it| self.folder.join(it))
    }

    /// The templates in an installation's `folder`, in a language, as
    /// [`restore_templates`](crate::Session::restore_templates) takes them.
    pub fn templates(folder: &Path, language: &str) -> Result<Vec<u8>> {
        let path = folder.join(CONTENT);
        let catalogue = Catalogue::from_bytes(&fs::read(&path).map_err(at(&path))?)?;
        Ok(crate::templates::saved_from(&catalogue, language))
    }
}

/// Updates one folder. It may be killed at any moment: the installed version stays whole, and the
/// next update goes on where this one was.
pub struct Launcher {
    folder: PathBuf,
    key: PublicKey,
    is_key_new: bool,
    _lock: File,
}

impl Launcher {
    /// Takes a folder, which is made if need be. It needs a `key` the first time, and remembers
    /// one once a pack has been found to be signed with it.
    pub fn open(folder: &Path, key: Option<PublicKey>) -> Result<Self> {
        let folder = std::path::absolute(folder).map_err(at(folder))?;
        let known = fs::read_to_string(folder.join("key")).ok().and_then(|it| it.parse().ok());
        let refuse = |problem| Error::Refused(format!("{}: {problem}", folder.display()));
        let key = key.or(known).ok_or_else(|| {
            refuse("no key is trusted here yet; give the one that `throng pack` prints")
        })?;
        fs::create_dir_all(&folder).map_err(at(&folder))?;
        let lock = File::create(folder.join("lock")).map_err(at(&folder))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(refuse("another launcher is at work here; wait for it"));
            }
            other => other.map_err(|error| at(&folder)(error.into()))?,
        }
        Ok(Self { folder, key, is_key_new: known != Some(key), _lock: lock })
    }

    /// What the last update that ended has installed.
    pub fn installed(&self) -> Option<Installation> {
        // It was checked against the key that was trusted then.
        Head::read(fs::read(self.folder.join("current")).ok()?, None)
            .ok()
            .map(|head| self.place(head))
    }

    /// Installs the pack at `source`, a URL or a path, fetching only the chunks that no installed
    /// file has. If it is installed already, only files of the wrong length are repaired, or with
    /// `verify` any that differ.
    pub fn update(
        &self,
        source: &str,
        verify: bool,
        watch: impl FnMut(Progress),
    ) -> Result<Installation> {
        let is_url = source.contains("://");
        self.install(
            &if is_url { Source::Http(Portal::new(source)?) } else { Source::File(source.into()) },
            verify,
            watch,
        )
    }

    fn install(
        &self,
        source: &Source,
        verify: bool,
        watch: impl FnMut(Progress),
    ) -> Result<Installation> {
        let old = self.installed();
        let (head, fetched) = self.fetch_head(source, old.as_ref())?;
        if self.is_key_new {
            replace(&self.folder.join("key"), format!("{}\n", self.key).as_bytes())?;
        }
        let new = self.place(head);
        if new.head.manifest().label.audience != Audience::Client {
            return Err(Error::Refused(
                "this is a server's pack; build the players' with --client".into(),
            ));
        } else if let Some(old) =
            old.as_ref().filter(|old| old.number() > new.number() && old.head.key() == self.key)
        {
            let [new, old] = [&new, old].map(Installation::number);
            return Err(Error::Refused(format!(
                "the pack's number is {new}, and {old} is installed; publish it under a higher one"
            )));
        }
        let is_same = old.as_ref().is_some_and(|old| old.folder == new.folder);
        Installer::new(&new, fetched, watch).run(
            source,
            old.as_ref().filter(|_| !is_same),
            is_same && !verify,
        )?;
        if old.as_ref().is_none_or(|old| old.head.bytes() != new.head.bytes()) {
            replace(&self.folder.join("current"), new.head.bytes())?;
            // The game may still be running from the one before.
            self.tidy(&[Some(&new), old.as_ref()]);
        }
        Ok(new)
    }

    /// Also says how many bytes that took.
    fn fetch_head(&self, source: &Source, old: Option<&Installation>) -> Result<(Head, u64)> {
        let mut bytes = Vec::new();
        let fetch = |bytes: &mut Vec<u8>, end: usize| -> Result<usize> {
            let mut reader = source.read(bytes.len() as u64..end as u64)?;
            reader.read_to_end(bytes).map_err(|error| source.blame(error))
        };
        let mut fetched = fetch(&mut bytes, Head::PREAMBLE_BYTES)?;
        let len = Head::measure(&bytes, Some(self.key))?;
        match old.map(|old| old.head.bytes()).filter(|known| known.starts_with(&bytes)) {
            Some(known) => bytes = known.into(),
            None => fetched += fetch(&mut bytes, len)?,
        }
        Ok((Head::read(bytes, Some(self.key))?, fetched as u64))
    }

    fn place(&self, head: Head) -> Installation {
        Installation { folder: self.folder.join("versions").join(head.id()), head }
    }

    /// One that stays behind does no harm.
    fn tidy(&self, kept: &[Option<&Installation>]) {
        for entry in fs::read_dir(self.folder.join("versions")).into_iter().flatten().flatten() {
            let is_ours = entry
                .path()
                .file_stem()
                .and_then(|it| it.to_str())
                .is_some_and(|it| it.len() == 16 && hex::decode(it).is_ok());
            if is_ours
                && kept.iter().flatten().all(|it| it.folder != entry.path().with_extension(""))
            {
                let _ = fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path()));
            }
        }
    }
}
