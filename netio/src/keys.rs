//! Key derivation, sealing, and the rotation of each direction's key.

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, Tag, UnboundKey};
use ring::{hkdf, hmac};
use throng_codec::{Flags, Header};

use crate::limits::TAG_BYTES;

#[derive(Clone, Copy)]
pub(crate) struct Key(pub [u8; 32]);

impl Key {
    /// HKDF-SHA256 with this key as the input keying material.
    pub fn derive(&self, salt: &[u8], label: &str) -> Self {
        let mut key = [0; 32];
        hkdf::Salt::new(hkdf::HKDF_SHA256, salt)
            .extract(&self.0)
            .expand(&[label.as_bytes()], hkdf::HKDF_SHA256)
            .and_then(|output| output.fill(&mut key))
            .expect("the output has the size of the hash");
        Self(key)
    }

    /// Unpredictable bytes, different for each `counter` and `label`. `N` is at most 32.
    pub fn draw<const N: usize>(&self, counter: u64, label: &str) -> [u8; N] {
        let key = self.derive(&counter.to_le_bytes(), label);
        std::array::from_fn(|index| key.0[index])
    }

    pub fn hmac(&self) -> hmac::Key {
        hmac::Key::new(hmac::HMAC_SHA256, &self.0)
    }

    fn next(&self) -> Self {
        self.derive(&[], "throng next key")
    }

    fn cipher(&self) -> Cipher {
        let key = UnboundKey::new(&CHACHA20_POLY1305, &self.0).expect("the key has 32 bytes");
        Cipher(LessSafeKey::new(key))
    }
}

/// A key that is ready for use. It has room for AES and is over 500 bytes, of which only the two
/// ends are read, so only the current keys are kept in this form.
pub(crate) struct Cipher(LessSafeKey);

impl Cipher {
    /// Writes the header, encrypts the `payload_len` bytes after it and appends the tag. Returns
    /// the datagram's length.
    #[inline]
    pub fn seal(&self, header: Header, datagram: &mut [u8], payload_len: usize) -> usize {
        let (head, rest) = datagram.split_at_mut(Header::BYTES);
        let (payload, rest) = rest.split_at_mut(payload_len);
        head.copy_from_slice(&header.to_bytes());
        let nonce = Nonce::assume_unique_for_key(header.nonce());
        let tag = self.0.seal_in_place_separate_tag(nonce, Aad::from(head), payload);
        rest[..TAG_BYTES].copy_from_slice(tag.expect("a datagram is short enough").as_ref());
        Header::BYTES + payload_len + TAG_BYTES
    }

    /// Decrypts the payload in place, if the tag verifies.
    #[inline]
    fn open<'a>(&self, header: Header, datagram: &'a mut [u8]) -> Option<&'a [u8]> {
        let (head, rest) = datagram.split_at_mut_checked(Header::BYTES)?;
        let (payload, tag) = rest.split_last_chunk_mut::<TAG_BYTES>()?;
        let nonce = Nonce::assume_unique_for_key(header.nonce());
        let opened = self.0.open_in_place_separate_tag(
            nonce,
            Aad::from(head),
            Tag::from(*tag),
            payload,
            0..,
        );
        opened.ok().map(|payload| &*payload)
    }
}

/// The key of the datagrams that we send.
#[repr(C)]
pub(crate) struct SendKey {
    pub phase: bool,
    first_sequence: u64,
    born_us: u64,
    pub cipher: Cipher,
    key: Key,
}

impl SendKey {
    pub fn new(key: Key, now_us: u64) -> Self {
        Self { phase: false, first_sequence: 1, born_us: now_us, cipher: key.cipher(), key }
    }

    /// Rotates an old key, once the peer has shown that it has it. The peer is then never more
    /// than one key behind.
    #[inline]
    pub fn rotate_if_due(&mut self, now_us: u64, lifetime_us: u64, acked: u64, next_sequence: u64) {
        if now_us.saturating_sub(self.born_us) >= lifetime_us && acked >= self.first_sequence {
            *self = Self {
                phase: !self.phase,
                first_sequence: next_sequence,
                ..Self::new(self.key.next(), now_us)
            };
        }
    }
}

/// The keys of the datagrams that we receive. The next one is derived ahead, so that a forged
/// phase bit costs no more than any other forgery.
#[repr(C)]
pub(crate) struct ReceiveKeys {
    /// The previous, the current and the next key.
    keys: [Key; 3],
    current: Cipher,
    phase: bool,
    /// A sequence that the current key sealed. The other phase is older below it, newer above.
    pivot_sequence: u64,
}

impl ReceiveKeys {
    pub const CIPHER_OFFSET: usize = std::mem::offset_of!(Self, current);

    pub fn new(key: Key) -> Self {
        Self {
            keys: [key, key, key.next()],
            current: key.cipher(),
            phase: false,
            pivot_sequence: 0,
        }
    }

    /// Decrypts the payload in place, if the tag verifies under the key that the header names.
    #[inline]
    pub fn open<'a>(&self, header: Header, datagram: &'a mut [u8]) -> Option<&'a [u8]> {
        if header.flags.contains(Flags::KEY_PHASE) == self.phase {
            return self.current.open(header, datagram);
        }
        let [previous, _, next] = &self.keys;
        if header.sequence < self.pivot_sequence { previous } else { next }
            .cipher()
            .open(header, datagram)
    }

    /// Follows the peer's rotation. Call it only for a datagram that verified.
    #[inline]
    pub fn accept(&mut self, header: Header) {
        let phase = header.flags.contains(Flags::KEY_PHASE);
        if phase != self.phase && header.sequence >= self.pivot_sequence {
            let [_, current, next] = self.keys;
            *self = Self {
                keys: [current, next, next.next()],
                current: next.cipher(),
                phase,
                pivot_sequence: header.sequence,
            };
        }
    }
}
