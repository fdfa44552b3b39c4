//! Why a pack is refused.

use crate::PublicKey;

/// What the calls of this crate return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a pack cannot be written or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe them")]
pub enum Error {
    #[error("this is no pack; name a file that `throng pack` has written")]
    NotAPack,
    #[error("the pack has the format {0}, which this release does not know; update it")]
    Format(u32),
    #[error("the pack's signature is missing or wrong; get an intact copy")]
    Unsigned,
    #[error(
        "the pack is signed with the key {0}, which is not the trusted one; get the pack from its maker"
    )]
    Stranger(PublicKey),
    #[error("the pack is damaged ({0}); get an intact copy")]
    Damaged(&'static str),
    #[error("the path {0:?} {1}; rename the file")]
    Path(String, &'static str),
    #[error("{0} is past a pack's limit; leave files out")]
    TooLarge(&'static str),
    #[error("{0}")]
    Io(std::io::Error),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::UnexpectedEof => Self::Damaged("it is cut short"),
            _ => error.downcast().unwrap_or_else(Self::Io),
        }
    }
}
