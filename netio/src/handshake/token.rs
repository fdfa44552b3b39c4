//! Connect tokens: the right to open one connection, granted by whoever holds the token key.

use std::fmt;

use chacha20poly1305::{AeadInOut, KeyInit, XChaCha20Poly1305};
use throng_codec::{DecodeError, Reader, Wire, Writer, wire_structs};

use crate::limits::TAG_BYTES;

/// Starts both the client's form of a token and the sealed part within it.
const FORMAT_VERSION: u8 = 1;

/// A longer sealed part is refused. It leaves room for claims that later versions add.
const MAX_SEALED_BYTES: usize = 512;

/// A host name, a colon and a port.
const MAX_SERVER_BYTES: usize = 260;

/// The nonce of the sealed part, which also names the token.
pub(super) type TokenId = [u8; 24];

wire_structs! {
    /// What a token tells the server. The client can neither read nor change it.
    pub struct Claims {
        /// Who is joining.
        player: u64,
        /// The run of the server that the token is for. A restart voids it.
        run: [u8; 16],
        /// The one shard that admits it.
        shard: u8,
        /// When it expires, in seconds since 1970.
        expires_unix_s: u64,
        /// Where the player starts, in units. Without it the server picks a place.
        start: Option<[i32; 2]>,
        /// The realm's lease on the character whose id is `player`. Without one the player is a
        /// visitor, who owns nothing and is not saved.
        lease: Option<u64>,
    }
}

/// The secret that those who mint tokens share with the server.
#[derive(Clone)]
pub struct TokenKey(XChaCha20Poly1305);

impl TokenKey {
    /// Takes 32 random bytes.
    pub fn new(key: [u8; 32]) -> Self {
        Self(XChaCha20Poly1305::new(&key.into()))
    }

    /// Mints a token for the server at `server` (`host:port`). `entropy` must be fresh from the
    /// operating system's random source.
    pub fn mint(&self, server: &str, claims: &Claims, entropy: [u8; 56]) -> ConnectToken {
        let secret: [u8; 32] = std::array::from_fn(|index| entropy[index]);
        let id: TokenId = std::array::from_fn(|index| entropy[secret.len() + index]);

        let mut buffer = [0; MAX_SEALED_BYTES];
        let mut writer = Writer::new(&mut buffer);
        writer.bytes(&secret);
        claims.write(&mut writer);
        let plain = writer.finish().expect("claims are short");
        let tag = self.0.encrypt_inout_detached(&id.into(), &[FORMAT_VERSION], plain.into());
        let sealed = [&[FORMAT_VERSION][..], &id, plain, &tag.expect("claims are short")].concat();
        ConnectToken { server: server.into(), route: claims.shard, secret, sealed }
    }

    pub(super) fn open(&self, sealed: &[u8]) -> Option<(TokenId, [u8; 32], Claims)> {
        let (id, rest) = sealed.strip_prefix(&[FORMAT_VERSION])?.split_first_chunk()?;
        let (cipher, tag) = rest.split_last_chunk::<TAG_BYTES>()?;
        let mut buffer = [0; MAX_SEALED_BYTES];
        let plain = buffer.get_mut(..cipher.len())?;
        plain.copy_from_slice(cipher);
        self.0
            .decrypt_inout_detached(&(*id).into(), &[FORMAT_VERSION], plain.into(), &(*tag).into())
            .ok()?;
        let mut reader = Reader::new(plain);
        Some((*id, reader.array().ok()?, Claims::read(&mut reader).ok()?))
    }
}

/// A token as the client holds it. It contains a secret, so fetch it over TLS and never log it.
#[derive(Clone, PartialEq, Eq)]
pub struct ConnectToken {
    server: String,
    pub(super) route: u8,
    pub(super) secret: [u8; 32],
    pub(super) sealed: Vec<u8>,
}

impl ConnectToken {
    /// Where to connect, as `host:port`.
    pub fn server(&self) -> &str {
        &self.server
    }

    /// The form in which a token is handed to a client.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; 64 + self.server.len() + self.sealed.len()];
        let mut writer = Writer::new(&mut bytes);
        writer.u8(FORMAT_VERSION);
        self.server.as_str().write(&mut writer);
        writer.u8(self.route);
        writer.bytes(&self.secret);
        writer.prefixed(&self.sealed);
        let len = writer.written();
        bytes.truncate(len);
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut reader = Reader::new(bytes);
        if reader.u8()? != FORMAT_VERSION {
            return Err(DecodeError::OutOfRange);
        }
        let server = <&str>::read(&mut reader)?;
        let (route, secret, sealed) = (reader.u8()?, reader.array()?, reader.prefixed()?);
        if server.len() > MAX_SERVER_BYTES || sealed.len() > MAX_SEALED_BYTES {
            return Err(DecodeError::OutOfRange);
        }
        Ok(Self { server: server.into(), route, secret, sealed: sealed.into() })
    }
}

impl fmt::Debug for ConnectToken {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ConnectToken").field("server", &self.server).finish_non_exhaustive()
    }
}
