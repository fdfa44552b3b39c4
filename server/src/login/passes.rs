//! Sessions and reset codes: a [`Login`] and an expiry under a MAC, of which the server keeps nothing.
//!
//! The realm voids one by moving the account on to its next serial.

use ring::{hkdf, hmac};
use throng_realm::Login;

use crate::data_folder::Secret;

/// Each has a key of its own, so that neither passes for the other.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Session,
    Reset,
}

pub(super) fn seal(secret: Secret, purpose: Purpose, login: Login, expires_s: u64) -> String {
    let fields = [login.account, login.serial, expires_s].map(u64::to_le_bytes).concat();
    hex::encode([&fields, hmac::sign(&key(secret, purpose), &fields).as_ref()].concat())
}

pub(super) fn open(secret: Secret, purpose: Purpose, pass: &str, now_s: u64) -> Option<Login> {
    let bytes = hex::decode(pass).ok()?;
    let (fields, tag) = bytes.split_first_chunk::<24>()?;
    hmac::verify(&key(secret, purpose), fields, tag).ok()?;
    let [account, serial, expires_s] =
        std::array::from_fn(|index| u64::from_le_bytes(fields.as_chunks().0[index]));
    (now_s <= expires_s).then_some(Login { account, serial })
}

fn key(secret: Secret, purpose: Purpose) -> hmac::Key {
    let label: &[u8] = match purpose {
        Purpose::Session => b"throng session 1",
        Purpose::Reset => b"throng reset code 1",
    };
    let extracted = hkdf::Salt::new(hkdf::HKDF_SHA256, &[]).extract(&secret.bytes());
    extracted.expand(&[label], hmac::HMAC_SHA256).expect("one block is short enough").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_opens_unchanged_in_time_under_its_key_and_for_its_purpose() {
        let (secret, login) = (Secret::random().unwrap(), Login { account: 7, serial: 9 });
        let pass = seal(secret, Purpose::Session, login, 100);
        assert_eq!(open(secret, Purpose::Session, &pass, 100), Some(login));
        assert_eq!(open(secret, Purpose::Session, &pass, 101), None);
        assert_eq!(open(secret, Purpose::Reset, &pass, 100), None);
        assert_eq!(open(Secret::random().unwrap(), Purpose::Session, &pass, 100), None);
        for index in 0..pass.len() / 2 {
            let mut bytes = hex::decode(&pass).unwrap();
            bytes[index] ^= 1;
            assert_eq!(open(secret, Purpose::Session, &hex::encode(bytes), 0), None);
            assert_eq!(open(secret, Purpose::Session, &pass[..2 * index], 0), None);
        }
    }
}
