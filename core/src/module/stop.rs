//! Why a module's code did not get to its end.

use throng_codec::play::Denial;
use throng_codec::{DecodeError, Refusal};

/// What a module's code comes to.
pub type Outcome<T = ()> = Result<T, Stop>;

/// Why it did not get to its end. Only [`Failed`](Self::Failed) counts against the module, so nothing
/// that a player sends should lead to that.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// In the world: it vetoes an event that can be vetoed, and answers a player's message.
    Denied(Denial),
    /// In the realm: nothing changes, and whoever asked is told.
    Refused(Refusal),
    /// The same for an operator's command, with the cause and the cure.
    Invalid(String),
    /// A row has not been read yet. Pass this on, and the realm reads it and decides again.
    Unread,
    /// A mistake of the module's, which is logged.
    Failed(String),
}

impl From<Denial> for Stop {
    fn from(denial: Denial) -> Self {
        Self::Denied(denial)
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<DecodeError> for Stop {
    fn from(_: DecodeError) -> Self {
        Refusal::MALFORMED.into()
    }
}
