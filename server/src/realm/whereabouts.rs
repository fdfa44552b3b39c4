//! Which database a data folder belongs to. The folder remembers it, so that commands find the
//! realm, and so that a forgotten flag or a lost file never starts an empty one.

use std::fs::{self, DirBuilder};
use std::io::ErrorKind;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use throng_realm::store::sql::Database;

use crate::config::Config;
use crate::data_folder::DataFolder;

/// It holds one line, as `--database` takes it.
const RECORD: &str = "database.url";

const DEFAULT_URL: &str = "sqlite";

pub(crate) struct Whereabouts {
    /// The one that the settings name, or else the one that the folder remembers, or else SQLite.
    pub database: Database,
    /// The one that the folder remembers.
    pub remembered: Option<Database>,
    url: String,
    folder: PathBuf,
}

impl Whereabouts {
    pub fn find(config: &Config) -> Result<Self> {
        let (folder, file) = (config.data.clone(), config.data.join(RECORD));
        let recorded = match fs::read_to_string(&file) {
            Ok(text) => Some(text.trim().to_owned()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => bail!(
                "{}: cannot read it ({error}); give --data a data folder, and run this as the server's user",
                file.display()
            ),
        };
        let remembered = match recorded.as_ref().map(|url| Database::parse(url, &folder)) {
            Some(Err(error)) if config.database.is_none() => bail!("{}:1: {error}", file.display()),
            other => other.and_then(Result::ok),
        };
        let database = match (&config.database, &remembered) {
            (Some(url), _) => {
                Database::parse(url, &folder).map_err(|error| config.blame("database", error))?
            }
            (None, Some(remembered)) => remembered.clone(),
            (None, None) => Database::in_folder(&folder),
        };
        let url = match database.path() {
            // The folder can then be moved.
            Some(_) if database == Database::in_folder(&folder) => None,
            Some(path) => Some(format!("sqlite:{}", path.display())),
            None => config.database.clone().or(recorded),
        };
        let database = database.with_modules(&crate::modules::manifests());
        Ok(Self { database, remembered, url: url.unwrap_or(DEFAULT_URL.into()), folder })
    }

    /// Whether the database has held this folder's realm before.
    pub fn is_remembered(&self) -> bool {
        self.remembered.as_ref() == Some(&self.database)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Only a server moves a folder that has a realm to another database.
    pub fn remember_if_first(&self) -> Result<()> {
        if self.remembered.is_none() { self.remember() } else { Ok(()) }
    }

    pub fn make_folder(&self) -> Result<()> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder).map_err(|error| {
            let folder = self.folder.display();
            anyhow!(
                "{folder}: cannot make it ({error}); give --data a folder that you may write to"
            )
        })
    }

    /// Records the database, for the folder's owner alone: a URL may hold a password.
    pub fn remember(&self) -> Result<()> {
        let (path, line) = (self.folder.join(RECORD), format!("{}\n", self.url));
        if fs::read_to_string(&path).is_ok_and(|text| text == line) {
            return Ok(());
        }
        DataFolder::new(self.folder.clone()).store(RECORD, line)
    }
}
