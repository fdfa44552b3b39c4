//! Where a realm is kept.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sqlx::postgres::{PgConnectOptions, PgSslMode};
use throng_core::module::Manifest;
use tracing::warn;

const DEFAULT_FILE: &str = "realm.db";

/// The parameters of a URL that sqlx reads. It would log any other with its value, which may be
/// a password.
const PARAMETERS: &str = "application_name dbname host hostaddr options password port ssl-ca \
    ssl-cert ssl-key ssl-mode ssl-root-cert sslcert sslkey sslmode sslrootcert user";

/// Names a database. It is shown without its password.
#[derive(Clone)]
pub struct Database {
    pub(super) engine: Engine,
    pub(super) modules: Arc<[Manifest]>,
}

#[derive(Clone)]
pub(super) enum Engine {
    Sqlite(PathBuf),
    Postgres(Box<PgConnectOptions>),
}

/// Text that names no database. The error does not repeat it, as it may hold a password.
#[derive(Debug, thiserror::Error)]
#[error(
    "this names no database ({0}); write postgres://USER:PASSWORD@HOST:PORT/NAME with signs in the password percent-encoded, sqlite:FILE, or sqlite for the data folder's"
)]
pub struct BadUrl(String);

impl Database {
    /// The SQLite database in that file.
    pub fn file(path: &Path) -> Self {
        // SQLite would take a relative name that starts with `file:` for a URL.
        Engine::Sqlite(std::path::absolute(path).unwrap_or_else(|_| path.into())).into()
    }

    /// The default: SQLite in the data folder.
    pub fn in_folder(folder: &Path) -> Self {
        Self::file(&folder.join(DEFAULT_FILE))
    }

    /// Takes a `postgres://` or `postgresql://` URL, `sqlite:FILE`, or `sqlite` for the default.
    pub fn parse(url: &str, folder: &Path) -> Result<Self, BadUrl> {
        match url.split_once(':') {
            None if url == "sqlite" => Ok(Self::in_folder(folder)),
            Some(("sqlite", path)) => match path.strip_prefix("//").unwrap_or(path) {
                "" | ":memory:" => Err(BadUrl("a realm needs a file".into())),
                path if path.contains('?') => Err(BadUrl("SQLite takes no parameters".into())),
                path => Ok(Self::file(path.as_ref())),
            },
            Some(("postgres" | "postgresql", rest)) if rest.starts_with("//") => {
                postgres_options(&rest[2..]).map(|options| Engine::Postgres(options.into()).into())
            }
            _ => Err(BadUrl("its start is unknown".into())),
        }
    }

    /// The same with the tables of these modules, which are then migrated, verified and copied too.
    pub fn with_modules(self, modules: &[Manifest]) -> Self {
        Self { modules: modules.into(), ..self }
    }

    /// Its file, if it is SQLite.
    pub fn path(&self) -> Option<&Path> {
        if let Engine::Sqlite(path) = &self.engine { Some(path) } else { None }
    }
}

impl From<Engine> for Database {
    fn from(engine: Engine) -> Self {
        Self { engine, modules: Arc::default() }
    }
}

fn postgres_options(url: &str) -> Result<PgConnectOptions, BadUrl> {
    // Part of such a password would be taken for the host or the name, and be shown.
    if url.find(['/', '?', '#']).is_some_and(|end| url[end..].contains('@')) {
        return Err(BadUrl("it has an @ after a /, ? or #".into()));
    }
    let (place, query) = url.split_once('?').unwrap_or((url, ""));
    let mut known = Vec::new();
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        match pair.split_once('=') {
            Some((key, _)) if PARAMETERS.split(' ').any(|it| it == key) => known.push(pair),
            Some((key, _)) => warn!(key, "this parameter of the database's URL has no effect"),
            None => return Err(BadUrl("a parameter has no value".into())),
        }
    }
    let options: PgConnectOptions = format!("postgres://{place}?{}", known.join("&"))
        .parse()
        .map_err(|error| BadUrl(super::error::cause(&error)))?;
    // Unlike libpq, sqlx ignores the root under `require`, and under `verify-ca` trusts the system's too.
    let has_root = known
        .iter()
        .any(|it| ["sslroot", "ssl-root", "ssl-ca"].iter().any(|key| it.starts_with(key)));
    match options.get_ssl_mode() {
        PgSslMode::Require if !has_root => Ok(options),
        PgSslMode::Require | PgSslMode::VerifyCa => Err(BadUrl(
            "its sslmode would not prove who the server is, which only verify-full does".into(),
        )),
        _ => Ok(options),
    }
}

/// Whether both name the same place, whoever logs in to it.
impl PartialEq for Database {
    fn eq(&self, other: &Self) -> bool {
        match (&self.engine, &other.engine) {
            (Engine::Sqlite(one), Engine::Sqlite(other)) => one == other,
            (Engine::Postgres(one), Engine::Postgres(other)) => {
                place(one) == place(other) && one.get_options() == other.get_options()
            }
            _ => false,
        }
    }
}

fn place(options: &PgConnectOptions) -> String {
    let socket = options.get_socket().map(|path| path.to_string_lossy().replace('/', "%2F"));
    let (host, port) = (socket.as_deref().unwrap_or(options.get_host()), options.get_port());
    format!("{host}:{port}/{}", options.get_database().unwrap_or(options.get_username()))
}

impl fmt::Display for Database {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.engine {
            Engine::Sqlite(path) => path.display().fmt(formatter),
            Engine::Postgres(options) => {
                write!(formatter, "postgres://{}@{}", options.get_username(), place(options))
            }
        }
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
