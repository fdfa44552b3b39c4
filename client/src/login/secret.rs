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
