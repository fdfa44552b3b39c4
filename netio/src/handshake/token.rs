//! Connect tokens: the right to open one connection, granted by whoever holds the token key.

use std::fmt;
use std::sync::Arc;

use arc_swap::ArcSwap;
use chacha20poly1305::{AeadInOut, KeyInit, XChaCha20Poly1305};
use throng_codec::{DecodeError, Reader, Wire, Writer, wire_structs};

use crate::limits::{MAX_TOKEN_LIFETIME_S, MAX_TOKEN_SERVERS, TAG_BYTES};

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

/// The secret that those who mint tokens share with the server. Its clones are one key: they
/// rotate together, and using one takes no lock.
#[derive(Clone)]
pub struct TokenKey(Arc<ArcSwap<Ciphers>>);

struct Ciphers {
    current: XChaCha20Poly1305,
    /// With the latest expiry that a token made under it can have.
    previous: Option<(XChaCha20Poly1305, u64)>,
}

impl TokenKey {
    /// Takes 32 random bytes.
    pub fn new(key: [u8; 32]) -> Self {
        let current = XChaCha20Poly1305::new(&key.into());
        Self(Arc::new(ArcSwap::from_pointee(Ciphers { current, previous: None })))
    }

    /// Mints under `key` from `unix_s` on. Tokens of the key that it replaces hold until they
    /// expire, and those of any older one are void.
    pub fn rotate(&self, key: [u8; 32], unix_s: u64) {
        self.0.rcu(|ciphers| Ciphers {
            current: XChaCha20Poly1305::new(&key.into()),
            previous: Some((ciphers.current.clone(), unix_s + MAX_TOKEN_LIFETIME_S)),
        });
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
        let cipher = &self.0.load().current;
        let tag = cipher.encrypt_inout_detached(&id.into(), &[FORMAT_VERSION], plain.into());
        let sealed = [&[FORMAT_VERSION][..], &id, plain, &tag.expect("claims are short")].concat();
        ConnectToken { servers: vec![server.into()], route: claims.shard, secret, sealed }
    }

    pub(super) fn open(&self, sealed: &[u8]) -> Option<(TokenId, [u8; 32], Claims)> {
        let ciphers = self.0.load();
        Self::open_with(&ciphers.current, sealed).or_else(|| {
            let (previous, last_expiry_s) = ciphers.previous.as_ref()?;
            Self::open_with(previous, sealed)
                .filter(|(.., claims)| claims.expires_unix_s <= *last_expiry_s)
        })
    }

    fn open_with(key: &XChaCha20Poly1305, sealed: &[u8]) -> Option<(TokenId, [u8; 32], Claims)> {
        let (id, rest) = sealed.strip_prefix(&[FORMAT_VERSION])?.split_first_chunk()?;
        let (cipher, tag) = rest.split_last_chunk::<TAG_BYTES>()?;
        let mut buffer = [0; MAX_SEALED_BYTES];
        let plain = buffer.get_mut(..cipher.len())?;
        plain.copy_from_slice(cipher);
        key.decrypt_inout_detached(&(*id).into(), &[FORMAT_VERSION], plain.into(), &(*tag).into())
            .ok()?;
        let mut reader = Reader::new(plain);
        Some((*id, reader.array().ok()?, Claims::read(&mut reader).ok()?))
    }
}

/// A token as the client holds it. It contains a secret, so fetch it over TLS and never log it.
#[derive(Clone, PartialEq, Eq)]
pub struct ConnectToken {
    /// At least one.
    servers: Vec<String>,
    pub(super) route: u8,
    pub(super) secret: [u8; 32],
    pub(super) sealed: Vec<u8>,
}

impl ConnectToken {
    /// Where to connect, as `host:port`: the first of its [servers](Self::servers).
    pub fn server(&self) -> &str {
        &self.servers[0]
    }

    /// The server's addresses, in the order in which to try them.
    pub fn servers(&self) -> &[String] {
        &self.servers
    }

    /// Adds further addresses of the same server, up to [`MAX_TOKEN_SERVERS`] in all.
    #[must_use]
    pub fn also_at(mut self, servers: &[String]) -> Self {
        self.servers.extend_from_slice(servers);
        self.servers.truncate(MAX_TOKEN_SERVERS);
        self
    }

    /// The form in which a token is handed to a client.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        Writer::append(&mut bytes, |writer| {
            writer.u8(FORMAT_VERSION);
            self.server().write(writer);
            writer.u8(self.route);
            writer.bytes(&self.secret);
            writer.prefixed(&self.sealed);
            if let [_, further @ ..] = &self.servers[..]
                && !further.is_empty()
            {
                writer.u8(further.len() as u8);
                further.iter().for_each(|server| server.as_str().write(writer));
            }
        });
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut reader = Reader::new(bytes);
        if reader.u8()? != FORMAT_VERSION {
            return Err(DecodeError::OutOfRange);
        }
        let mut servers = vec![<&str>::read(&mut reader)?.to_owned()];
        let (route, secret, sealed) = (reader.u8()?, reader.array()?, reader.prefixed()?);
        for _ in 0..reader.u8().unwrap_or(0) {
            servers.push(<&str>::read(&mut reader)?.to_owned());
        }
        if servers.len() > MAX_TOKEN_SERVERS
            || servers.iter().any(|server| server.len() > MAX_SERVER_BYTES)
            || sealed.len() > MAX_SEALED_BYTES
        {
            return Err(DecodeError::OutOfRange);
        }
        Ok(Self { servers, route, secret, sealed: sealed.into() })
    }
}

impl fmt::Debug for ConnectToken {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ConnectToken")
            .field("servers", &self.servers)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mint(key: &TokenKey, expires_unix_s: u64) -> ConnectToken {
        key.mint("one:1", &Claims::new(1, [0; 16], 0, expires_unix_s, None, Some(2)), [3; 56])
    }

    #[test]
    fn a_rotated_key_opens_only_what_the_one_before_it_could_have_minted_in_time() {
        let (key, leaked) = (TokenKey::new([1; 32]), TokenKey::new([1; 32]));
        let (at_gate, early) = (key.clone(), mint(&key, 1060));
        let opens = |token: &ConnectToken| at_gate.open(&token.sealed).is_some();
        key.rotate([2; 32], 1000);
        let late = mint(&TokenKey::new([2; 32]), 1060);
        assert!(opens(&early) && opens(&late) && mint(&key, 1060) == late);
        assert!(!opens(&mint(&leaked, 1001 + MAX_TOKEN_LIFETIME_S)));
        key.rotate([3; 32], 1001);
        assert!(!opens(&early) && opens(&late));
    }

    #[test]
    fn further_addresses_follow_what_a_token_with_one_holds() {
        let plain = mint(&TokenKey::new([1; 32]), 60);
        let token = plain.clone().also_at(&vec!["[2001:db8::1]:2".into(); 20]);
        let mut bytes = token.to_bytes();
        assert!(bytes.starts_with(&plain.to_bytes()));
        assert_eq!(token.servers().len(), MAX_TOKEN_SERVERS);
        assert_eq!(ConnectToken::from_bytes(&bytes), Ok(token));
        bytes[plain.to_bytes().len()] += 1;
        assert!(ConnectToken::from_bytes(&bytes).is_err());
        bytes.extend(b"\x03x:1");
        assert!(ConnectToken::from_bytes(&bytes).is_err());
    }
}
