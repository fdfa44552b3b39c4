//! Throng's browser client, as files to serve. The build script bundles them with npm.

/// One of the client's files.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct File {
    /// Its contents.
    pub bytes: &'static [u8],
    /// A hash of those.
    pub hash: u64,
}

/// Why this build has only a page that says so, and the cure.
pub const LACK: Option<&str> = option_env!("THRONG_WEB_LACK");

const FILES: &[(&str, File)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The file of that name, such as `index.html`. The large ones are also there with `.gz` added.
pub fn file(name: &str) -> Option<File> {
    FILES.iter().find(|(known, _)| *known == name).map(|&(_, file)| file)
}
