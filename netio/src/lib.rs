//! How Throng's bytes travel: encrypted connections and Linux UDP back ends.
//!
//! A [`Dialer`] and a [`Gate`] shake hands, and each side gets a [`Connection`]. All three take
//! the time and datagrams as arguments and put what they send into a [`SendBatch`]. Only the
//! `udp` module, behind the feature of that name, does I/O.

mod batch;
mod close;
mod connection;
mod drop_reason;
mod handshake;
mod host;
mod keys;
pub mod limits;
mod rate;
mod reliable;
#[cfg(feature = "udp")]
pub mod udp;

pub use batch::{Datagram, Path, SendBatch};
pub use close::{Close, CloseReason};
pub use connection::{Connection, SendError, Sender};
pub use drop_reason::DropReason;
pub use handshake::{Applicant, Claims, ConnectToken, Dialer, Gate, GateSettings, TokenKey};
pub use host::{Host, Settings};
pub use rate::{Allowance, Rate};

#[cfg(test)]
mod tests;
