//! The data folder: a server's secrets, and how other commands find the server.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use throng_netio::TokenKey;

use crate::node::{Minter, Node, entropy};

pub(crate) const DEFAULT_FOLDER: &str = "throng-data";

const LOCK: &str = "lock";
const NODE: &str = "node.json";
const TOKEN_KEY: &str = "token.key";
const ADMIN_TOKEN: &str = "admin.token";

/// Starts each secret's file. It names the format, and lets secret scanners find one that leaks.
const SECRET_PREFIX: &str = "throng1_";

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
        for name in
            [TOKEN_KEY, ADMIN_TOKEN].into_iter().filter(|name| !self.path.join(name).exists())
        {
            self.write(name, &format!("{SECRET_PREFIX}{}\n", hex::encode(entropy::<32>()?)))
                .map_err(unusable)?;
        }
        Ok(Tenancy { _lock: lock, node_file })
    }

    pub fn announce(&self, node: &Node) -> Result<()> {
        let written = self.write(NODE, &serde_json::to_string_pretty(node)?);
        written.map_err(|error| {
            anyhow!("{}: cannot write it ({error})", self.path.join(NODE).display())
        })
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
        Ok(Minter { node: self.node()?, key: self.token_key()? })
    }

    pub fn token_key(&self) -> Result<TokenKey> {
        self.secret(TOKEN_KEY).map(TokenKey::new)
    }

    pub fn admin_token(&self) -> Result<String> {
        self.secret(ADMIN_TOKEN).map(|secret| format!("{SECRET_PREFIX}{}", hex::encode(secret)))
    }

    fn secret(&self, name: &str) -> Result<[u8; 32]> {
        let file = self.path.join(name);
        let text = fs::read_to_string(&file).map_err(|error| {
            anyhow!(
                "{}: cannot read it ({error}); restore it, or restart the server to get a new one",
                file.display()
            )
        })?;
        let secret = text
            .trim()
            .strip_prefix(SECRET_PREFIX)
            .and_then(|digits| hex::FromHex::from_hex(digits).ok());
        secret.ok_or_else(|| anyhow!("{}:1: this is not {SECRET_PREFIX} and 64 hex digits; restore the file, or delete it to get a new secret", file.display()))
    }

    /// Writes a file whole or not at all, readable by its owner alone.
    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.path)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(self.path.join(name))?;
        Ok(())
    }
}
