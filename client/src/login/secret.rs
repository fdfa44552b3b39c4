//! A stretched password, and the client's side of SRP-6a.

use std::fmt;
use std::str::FromStr;

use argon2::{Algorithm, Argon2, Params, Version};
use hex::FromHex;
use sha2::Sha256;
use srp::{ClientG2048, ClientVerifier};
use throng_codec::login::{Challenge, Credential, Proof, SCHEME};
use unicode_normalization::UnicodeNormalization;

use super::{Error, Result, entropy};

/// Scheme 1: 64 MiB, three passes and four lanes.
const STRETCHING: Params = match Params::new(64 << 10, 3, 4, Some(32)) {
    Ok(params) => params,
    Err(_) => panic!("Argon2 takes these"),
};

/// SRP's `I` is empty, as a name has many spellings. The salt tells accounts apart.
const IDENTITY: &[u8] = b"";

/// The size of the group's modulus. The `srp` crate panics on longer numbers.
const NUMBER_BYTES: usize = 256;

/// Starts the text form. It names the format, and lets secret scanners find one that leaks.
const TEXT_PREFIX: &str = "throng1_secret_";

/// A password after the slow part of logging in. It logs in as the password does, so guard it as
/// well, but it does not give the password away.
#[derive(Clone)]
pub struct Secret {
    salt: [u8; 16],
    stretched: [u8; 32],
}

impl Secret {
    /// Stretches a new password under a fresh salt. For an account that exists, use
    /// [`Portal::stretch`](super::Portal::stretch).
    pub fn new(password: &str) -> Result<Self> {
        if password.is_empty() {
            return Err(Error::Local("the password is empty; choose one".into()));
        }
        Self::stretch(password, entropy()?)
    }

    /// The form in which to store it. [`str::parse`] reads it.
    pub fn to_text(&self) -> String {
        format!("{TEXT_PREFIX}{}_{}", hex::encode(self.salt), hex::encode(self.stretched))
    }

    pub(super) fn for_challenge(password: &str, challenge: &Challenge) -> Result<Self> {
        if challenge.scheme != SCHEME {
            return Err(Error::Unreadable(format!("password scheme {}", challenge.scheme)));
        }
        Self::stretch(password, challenge.salt)
    }

    fn stretch(password: &str, salt: [u8; 16]) -> Result<Self> {
        // Keyboards differ in how they encode the same letters.
        let (password, mut stretched) = (password.nfkc().collect::<String>(), [0; 32]);
        Argon2::new(Algorithm::Argon2id, Version::V0x13, STRETCHING)
            .hash_password_into(password.as_bytes(), &salt, &mut stretched)
            .map_err(|error| {
                Error::Local(format!("cannot stretch the password ({error}); it takes 64 MiB"))
            })?;
        Ok(Self { salt, stretched })
    }

    pub(super) fn credential(&self) -> Credential {
        let client = ClientG2048::<Sha256>::new();
        let verifier = client.compute_verifier(IDENTITY, &self.stretched, &self.salt);
        Credential::new(SCHEME, self.salt, verifier)
    }

    /// `private` is SRP's `a`, and must be fresh from the operating system's random source.
    pub(super) fn prove(&self, challenge: &Challenge, private: [u8; 32]) -> Result<(Proof, Check)> {
        let degenerate = || Error::Untrusted("its public value is out of range".into());
        let mut server_public = &challenge.server_public[..];
        while let [0, rest @ ..] = server_public {
            server_public = rest;
        }
        if !(1..=NUMBER_BYTES).contains(&server_public.len()) {
            return Err(degenerate());
        }
        let client = ClientG2048::<Sha256>::new();
        let verifier = client
            .process_reply(&private, IDENTITY, &self.stretched, &self.salt, server_public)
            .map_err(|_| degenerate())?;
        let public = client.compute_public_ephemeral(&private);
        Ok((Proof::new(challenge.challenge, public, verifier.proof().into()), Check(verifier)))
    }
}

/// Tells whether the server holds the password's verifier.
pub(super) struct Check(ClientVerifier<Sha256>);

impl Check {
    pub fn verify(&self, server_proof: &[u8]) -> Result<()> {
        let verified = self.0.verify_server(server_proof);
        verified.map(drop).map_err(|_| Error::Untrusted("its proof is wrong".into()))
    }
}

impl FromStr for Secret {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (salt, stretched) = text.trim().strip_prefix(TEXT_PREFIX)?.split_once('_')?;
            let (salt, stretched) = (FromHex::from_hex(salt), FromHex::from_hex(stretched));
            Some(Self { salt: salt.ok()?, stretched: stretched.ok()? })
        };
        read().ok_or_else(|| Error::Local("this is no stored secret; ask for the password".into()))
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Secret").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use srp::groups::G2048;
    use srp::{Group, ServerG2048};

    use super::*;

    fn counting<const N: usize>(from: u8) -> [u8; N] {
        std::array::from_fn(|index| from + index as u8)
    }

    #[test]
    fn the_documented_login_is_what_the_client_computes() {
        let (salt, a, b) = (counting(0), counting(0x20), counting::<32>(0x40));
        let secret = Secret::stretch("cafe\u{301} horse", salt).unwrap();
        let (server, v) = (ServerG2048::<Sha256>::new(), secret.credential().verifier);
        let challenge = Challenge::new([0; 32], 1, salt, server.compute_public_ephemeral(&b, &v));
        let (proof, check) = secret.prove(&challenge, a).unwrap();
        let verifier = server.process_reply(b"", &salt, &b, &v, &proof.client_public).unwrap();
        assert!(check.verify(verifier.proof()).is_ok());
        assert!(check.verify(&proof.client_proof).is_err() && check.verify(&[]).is_err());

        let vectors: [(&str, &[u8]); 8] = [
            ("N", &G2048::generator().params().modulus().to_be_bytes()),
            ("P", &secret.stretched),
            ("v", &v),
            ("A", &proof.client_public),
            ("B", &challenge.server_public),
            ("K", verifier.verify_client(&proof.client_proof).unwrap()),
            ("M1", &proof.client_proof),
            ("M2", verifier.proof()),
        ];
        let document = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reference/login.md");
        let document: String =
            std::fs::read_to_string(document).unwrap().split_whitespace().collect();
        for (name, bytes) in vectors {
            let vector = format!("{name}={};", hex::encode(bytes));
            assert!(document.contains(&vector), "the document lacks {vector}");
        }
    }

    #[test]
    fn a_challenge_out_of_range_or_of_another_scheme_is_refused() {
        let secret = Secret { salt: [1; 16], stretched: [2; 32] };
        let modulus = G2048::generator().params().modulus().to_be_bytes().to_vec();
        let padded = [&[0; 9][..], &modulus].concat();
        for public in [vec![], vec![0], vec![0; 300], modulus, padded, vec![1; 257]] {
            let proved = secret.prove(&Challenge::new([0; 32], 1, [1; 16], public), [3; 32]);
            assert!(matches!(proved, Err(Error::Untrusted(_))));
        }
        assert!(Secret::for_challenge("x", &Challenge::new([0; 32], 2, [1; 16], vec![5])).is_err());
    }
}
