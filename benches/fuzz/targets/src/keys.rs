//! The keys of `docs/reference/protocol.md`, derived and used without the transport's own code.

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};
use ring::{hkdf, hmac};
use throng_codec::Header;

/// Where a handshake datagram has its kind. Its body follows.
pub const KIND_OFFSET: usize = Header::BYTES + 10;
pub const COOKIE_BYTES: usize = 56;

#[derive(Clone, Copy)]
pub struct Key([u8; 32]);

impl Key {
    pub fn of_session(secret: [u8; 32], cookie: &[u8], attempt: u64, label: &str) -> Self {
        Self(secret).derive(&[cookie, &attempt.to_le_bytes()].concat(), label)
    }

    pub fn next(self) -> Self {
        self.derive(&[], "throng next key")
    }

    pub fn prove(self, bytes: &[u8]) -> hmac::Tag {
        hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &self.0), bytes)
    }

    pub fn seal(self, header: Header, payload: &[u8]) -> Vec<u8> {
        let (head, mut sealed) = (header.to_bytes(), payload.to_vec());
        self.cipher()
            .seal_in_place_append_tag(nonce(&head), Aad::from(head), &mut sealed)
            .expect("a datagram is short enough");
        [&head, &sealed[..]].concat()
    }

    pub fn open(self, datagram: &[u8]) -> Option<Vec<u8>> {
        let (head, sealed) = datagram.split_first_chunk()?;
        let mut sealed = sealed.to_vec();
        let payload = self.cipher().open_in_place(nonce(head), Aad::from(head), &mut sealed);
        Some(payload.ok()?.to_vec())
    }

    fn derive(self, salt: &[u8], label: &str) -> Self {
        let mut key = [0; 32];
        hkdf::Salt::new(hkdf::HKDF_SHA256, salt)
            .extract(&self.0)
            .expand(&[label.as_bytes()], hkdf::HKDF_SHA256)
            .and_then(|output| output.fill(&mut key))
            .expect("the output has the size of the hash");
        Self(key)
    }

    fn cipher(self) -> LessSafeKey {
        LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, &self.0).expect("it has 32 bytes"))
    }
}

/// The first cookie in a handshake datagram's body.
pub fn cookie(greeting: &[u8]) -> Option<&[u8]> {
    greeting.get(KIND_OFFSET + 1..)?.get(..COOKIE_BYTES)
}

fn nonce(head: &[u8; Header::BYTES]) -> Nonce {
    Nonce::assume_unique_for_key(std::array::from_fn(|at| head[if at < 4 { at } else { at + 2 }]))
}
