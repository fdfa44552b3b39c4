//! Opening a connection.
//!
//! ```text
//! client                                        server
//!   Hello (padded)                   ─────▶
//!                                    ◀─────     Challenge: a cookie; no state is kept
//!   Connect: cookie, token, proof    ─────▶     the proof spends the token
//!                                    ◀─────     Accept: the connection's id, proof
//! ```

mod cookie;
mod dialer;
mod gate;
mod greeting;
mod token;

pub use dialer::Dialer;
pub use gate::{Applicant, Gate, GateSettings};
pub use token::{Claims, ConnectToken, TokenKey};

use self::cookie::Cookie;
use crate::keys::Key;

/// What both sides derive from the token's secret.
struct SessionKeys {
    client_to_server: Key,
    server_to_client: Key,
    /// Authenticates Connect and Accept.
    proof: Key,
}

impl SessionKeys {
    /// The cookie holds fresh server randomness and `attempt` fresh client randomness, so neither
    /// side's restart nor any replay leads to the same keys twice.
    fn derive(secret: [u8; 32], cookie: &Cookie, attempt: u64) -> Self {
        let mut salt = [0; size_of::<Cookie>() + 8];
        salt[..cookie.len()].copy_from_slice(cookie);
        salt[cookie.len()..].copy_from_slice(&attempt.to_le_bytes());
        let derive = |label| Key(secret).derive(&salt, label);
        Self {
            client_to_server: derive("throng client to server"),
            server_to_client: derive("throng server to client"),
            proof: derive("throng proof"),
        }
    }
}
