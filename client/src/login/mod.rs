//! Accounts and characters, over HTTP(S).
//!
//! Every call that talks to the server blocks, so keep it off the thread that draws.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use throng_client::login::Portal;
//!
//! let account = Portal::new("https://play.example.com")?.log_in("ada", "correct horse")?;
//! let character = account.create("Ada")?;
//! let token = account.select(character.id)?;
//! # Ok(()) }
//! ```

mod account;
mod error;
mod http;
mod portal;
mod resume;
mod secret;

pub use account::Account;
pub use error::{Error, Result};
pub use portal::Portal;
pub(crate) use resume::Resumer;
pub use secret::Secret;
pub use throng_codec::Refusal;
pub use throng_codec::login::{
    Ban, Card, Character, Creation, Feature, NewCharacter, Problem, Race, Realm,
};

pub use crate::gateway::Gateway;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds anywhere")]
pub(crate) fn cryptography() -> std::sync::Arc<rustls::crypto::CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

fn entropy<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::Local(format!("the system has no random source ({error})")))?;
    Ok(bytes)
}

/// Text as a path or a query's value has it.
pub(crate) fn escape(text: &str) -> PercentEncode<'_> {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(text, ESCAPED)
}
