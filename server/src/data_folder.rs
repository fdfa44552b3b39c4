//! The data folder: a server's secrets, and how other commands find the server.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use throng_netio::TokenKey;

use crate::node::{Minter, Node, entropy};

pub(crate) const DEFAULT_FOLDER: &str = "throng-data";

const LOCK: &str = "lock";
const NODE: &str = "node.json";
pub(crate) const TOKEN_KEY: &str = "token.key";
pub(crate) const SERVICE_KEY: &str = "service.key";
pub(crate) const SALT_KEY: &str = "salt.key";
const PACK_KEY: &str = "pack.key";
const ADMIN_TOKEN: &str = "admin.token";

/// Follows a key's name in that of the file which holds the key before it.
const PREVIOUS: &str = ".previous";

/// Starts each secret's file. It names the format, and lets secret scanners find one that leaks.
const SECRET_PREFIX: &str = "throng1_";

/// Of the files of JSON that outlast a run.
const FORMAT: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Secret([u8; 32]);

impl Secret {
    pub fn random() -> io::Result<Self> {
        entropy().map(Self)
    }

    pub fn bytes(self) -> [u8; 32] {
        self.0
    }

    /// As its file holds it.
    pub fn text(self) -> String {
        format!("{SECRET_PREFIX}{}", hex::encode(self.0))
    }

    fn parse(text: &str) -> Option<Self> {
        hex::FromHex::from_hex(text.trim().strip_prefix(SECRET_PREFIX)?).ok().map(Self)
    }
}

#[derive(Clone)]
pub(crate) struct DataFolder {
    path: PathBuf,
}

/// A server's hold on its folder. The kernel releases it however the process ends.
pub(crate) struct Tenancy {
    _lock: File,
    node_file: PathBuf,
}

impl Drop for Tenancy {
    fn drop(&mut self) {
        // One that stays behind does no harm, because readers check the lock.
        let _ = fs::remove_file(&self.node_file);
    }
}

impl DataFolder {
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    /// Takes the folder for a server, and makes it and its secrets if they do not exist.
    pub fn occupy(&self) -> Result<Tenancy> {
        let folder = self.path.display();
        let unusable = |error| {
            anyhow!(
                "{folder}: cannot use it as the data folder ({error}); give --data a folder that you may write to"
            )
        };
        DirBuilder::new().recursive(true).mode(0o700).create(&self.path).map_err(unusable)?;
        let lock = File::create(self.path.join(LOCK)).map_err(unusable)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!(
                "{folder}: another server is using this data folder; stop it, or give --data another"
            ),
            other => other.map_err(|error| unusable(error.into()))?,
        }
        let node_file = self.path.join(NODE);
        let _ = fs::remove_file(&node_file);
        let secrets = [TOKEN_KEY, SERVICE_KEY, SALT_KEY, ADMIN_TOKEN].into_iter();
        for name in secrets.filter(|name| !self.path.join(name).exists()) {
            // Whoever deletes a key wants no older one to hold either.
            let _ = fs::remove_file(self.path.join(format!("{name}{PREVIOUS}")));
            self.make_secret(name)?;
        }
        Ok(Tenancy { _lock: lock, node_file })
    }

    pub fn announce(&self, node: &Node) -> Result<()> {
        self.store(NODE, serde_json::to_string_pretty(node)?)
    }

    /// The server that is running on this folder.
    pub fn node(&self) -> Result<Node> {
        let (folder, file) = (self.path.display(), self.path.join(NODE));
        let text = match fs::read_to_string(&file) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                bail!("{}: cannot read it ({error}); run this as the server's user", file.display())
            }
            Ok(text) if File::open(self.path.join(LOCK))?.try_lock_shared().is_err() => text,
            _ => bail!(
                "{folder}: no server is running on this data folder; start one with `throng serve`, or give --data its folder"
            ),
        };
        let node =
            serde_json::from_str(&text).ok().filter(|node: &Node| node.format == Node::FORMAT);
        node.ok_or_else(|| {
            anyhow!("{}: another version of throng wrote it; use that version", file.display())
        })
    }

    pub fn minter(&self) -> Result<Minter> {
        Ok(Minter { node: self.node()?, key: TokenKey::new(self.secret(TOKEN_KEY)?.bytes()) })
    }

    pub fn admin_token(&self) -> Result<String> {
        self.secret(ADMIN_TOKEN).map(Secret::text)
    }

    /// Made if there is none, whether or not a server runs here. Of two that make one at once, one wins.
    pub fn pack_secret(&self) -> Result<Secret> {
        let make = || {
            DirBuilder::new().recursive(true).mode(0o700).create(&self.path)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.path)?;
            writeln!(file, "{}", Secret::random()?.text())?;
            file.as_file().sync_all()?;
            let _ = file.persist_noclobber(self.file(PACK_KEY));
            File::open(&self.path)?.sync_all()
        };
        if !self.file(PACK_KEY).exists() {
            make().map_err(|error| anyhow!("{}: cannot keep a key there ({error}); give --data a folder that you may write to", self.path.display()))?;
            eprintln!(
                "Made the signing key {}. Back it up: launchers trust no other.",
                self.file(PACK_KEY).display()
            );
        }
        self.secret(PACK_KEY)
    }

    pub fn secret(&self, name: &str) -> Result<Secret> {
        let file = self.path.join(name);
        let text = fs::read_to_string(&file).map_err(|error| {
            anyhow!(
                "{}: cannot read it ({error}); restore it, or restart the server to get a new one",
                file.display()
            )
        })?;
        refuse_later_secret(&file, &text)?;
        Secret::parse(&text).ok_or_else(|| anyhow!("{}:1: this is not {SECRET_PREFIX} and 64 hex digits; restore the file, or delete it to get a new secret", file.display()))
    }

    pub fn make_secret(&self, name: &str) -> Result<()> {
        self.store(name, format!("{}\n", Secret::random()?.text()))
    }

    /// The secret that `name` held before it was rotated, and when that was, in seconds since 1970.
    pub fn previous(&self, name: &str) -> Result<Option<(Secret, u64)>> {
        let file = self.path.join(format!("{name}{PREVIOUS}"));
        let read = |text: String| {
            let (secret, at_s) = text.trim().split_once(' ')?;
            Secret::parse(secret).zip(at_s.parse().ok())
        };
        let text = fs::read_to_string(&file);
        refuse_later_secret(&file, text.as_deref().unwrap_or(""))?;
        match text {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            text => text.ok().and_then(read).map(Some).ok_or_else(|| {
                anyhow!("{}: cannot read a key and a time in it; delete it, which ends that key's grace", file.display())
            }),
        }
    }

    pub fn keep_previous(&self, name: &str, secret: Secret, at_s: u64) -> Result<()> {
        self.store(&format!("{name}{PREVIOUS}"), format!("{} {at_s}\n", secret.text()))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// The default if there is no such file. `loss` ends the advice to delete one that is damaged.
    pub fn load_json<T: DeserializeOwned + Default>(&self, name: &str, loss: &str) -> Result<T> {
        let file = self.file(name);
        let damaged = |cause: &dyn std::fmt::Display| {
            anyhow!("{}: cannot read it ({cause}); restore it, or delete it {loss}", file.display())
        };
        let value: Value = match fs::read(&file) {
            Err(error)
                if [io::ErrorKind::NotFound, io::ErrorKind::NotADirectory]
                    .contains(&error.kind()) =>
            {
                return Ok(T::default());
            }
            bytes => serde_json::from_slice(&bytes.map_err(|it| damaged(&it))?)
                .map_err(|it| damaged(&it))?,
        };
        if let Some(format) = value["format"].as_u64().filter(|&it| it > FORMAT.into()) {
            return Err(from_later_release(&file, format));
        } else if value["format"] != FORMAT {
            return Err(damaged(&format!(
                "its format is {}, and this release has {FORMAT}",
                value["format"]
            )));
        }
        serde_json::from_value(value).map_err(|it| damaged(&it))
    }

    pub fn store_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let mut value = json!(value);
        value["format"] = FORMAT.into();
        self.store(name, format!("{value:#}\n"))
    }

    pub fn store(&self, name: &str, text: impl AsRef<[u8]>) -> Result<()> {
        self.write(name, text.as_ref()).map_err(|error| {
            let file = self.path.join(name);
            anyhow!(
                "{}: cannot write it ({error}); make room, or let the server write there",
                file.display()
            )
        })
    }

    /// Writes a file whole or not at all, readable by its owner alone.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.path)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(self.path.join(name))?;
        File::open(&self.path)?.sync_all()
    }
}

/// Such a file is not damaged, so nobody must be told to delete it.
fn refuse_later_secret(file: &Path, text: &str) -> Result<()> {
    let format = text.trim().strip_prefix("throng").and_then(|it| it.split_once('_'));
    match format.and_then(|it| it.0.parse::<u32>().ok()) {
        Some(format @ 2..) => Err(from_later_release(file, format.into())),
        _ => Ok(()),
    }
}

fn from_later_release(file: &Path, format: u64) -> anyhow::Error {
    anyhow!("{}: a later release has written it, in format {format}; update Throng", file.display())
}

/// Opens a file of lines to add to, for its owner alone. A last line that a crash has cut short is ended.
pub(crate) fn open_journal(path: &Path) -> io::Result<File> {
    let mut file = File::options().read(true).append(true).create(true).mode(0o600).open(path)?;
    let mut last = [b'\n'];
    file.read_at(&mut last, file.metadata()?.len().saturating_sub(1))?;
    if last != [b'\n'] {
        file.write_all(b"\n")?;
    }
    Ok(file)
}
