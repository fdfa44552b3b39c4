//! Why a call failed.

use throng_codec::Refusal;
use throng_codec::login::{Ban, Problem};

/// What the calls of this module return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server, or a proxy before it, said no.
    #[error("{}", problem.message)]
    #[non_exhaustive]
    Refused {
        /// The HTTP status.
        status: u16,
        /// Why.
        problem: Problem,
        /// How long to wait before asking again.
        retry_after_s: Option<u64>,
    },
    /// No answer came. The request may have been carried out all the same.
    #[error("cannot reach the server ({0}); check its address and the network")]
    Unreachable(String),
    /// The server's certificate or its proof of the password's verifier is wrong.
    #[error("the login server did not prove who it is ({0}); check its address and certificate")]
    Untrusted(String),
    /// The answer does not follow the protocol.
    #[error("cannot read the login server's answer ({0}); check its address, or update the game")]
    Unreadable(String),
    /// The call did not get as far as the network.
    #[error("{0}")]
    Local(String),
}

impl Error {
    /// The server's name for the cause, such as `wrong_password`. `docs/reference/login.md` lists them.
    pub fn name(&self) -> Option<&str> {
        self.problem().map(|problem| problem.error.as_str())
    }

    /// The realm's reason, if it was the realm that refused.
    pub fn refusal(&self) -> Option<Refusal> {
        self.name().and_then(Refusal::named)
    }

    /// The ban that keeps the account out.
    pub fn ban(&self) -> Option<&Ban> {
        self.problem()?.ban.as_ref()
    }

    /// Whether the same call may succeed later. A ticket is spent by its first use, so get a new one.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::Refused { status: 408 | 429 | 502..=504, .. })
    }

    /// How long the server asks to be left alone.
    pub fn retry_after_s(&self) -> Option<u64> {
        if let Self::Refused { retry_after_s, .. } = self { *retry_after_s } else { None }
    }

    fn problem(&self) -> Option<&Problem> {
        if let Self::Refused { problem, .. } = self { Some(problem) } else { None }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Unreachable(error.to_string())
    }
}

impl Error {
    /// A `From` would make the HTTP library a part of the API.
    pub(crate) fn of_http(error: ureq::Error) -> Self {
        use ureq::Error::*;
        let text = error.to_string();
        match error {
            Io(error) if error.get_ref().is_some_and(|cause| cause.is::<rustls::Error>()) => {
                Self::Untrusted(error.to_string())
            }
            Rustls(_) | Tls(_) => Self::Untrusted(text),
            Protocol(_) | BodyExceedsLimit(_) | LargeResponseHeader(..) => Self::Unreadable(text),
            Http(_) | BadUri(_) => Self::Local(format!("cannot make the request ({text})")),
            _ => Self::Unreachable(text),
        }
    }
}
