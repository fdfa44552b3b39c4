//! The server's side of SRP-6a, and the form in which the realm stores a credential.

use std::marker::PhantomData;

use sha2::{Digest, Sha256};
use srp::groups::G2048;
use srp::{Group, Server};
use throng_codec::login::{Credential, SCHEME};

use super::failure::Failure;

/// SRP's `I` is empty, as a name has many spellings. The salt tells accounts apart.
const IDENTITY: &[u8] = b"";

/// One login's arithmetic. The group and the hash vary only for RFC 5054's vectors.
pub(super) struct Exchange<G = G2048, D = Sha256> {
    salt: [u8; 16],
    verifier: Vec<u8>,
    /// SRP's `b`.
    private: [u8; 32],
    suite: PhantomData<fn() -> (G, D)>,
}

impl<G: Group, D: Digest> Exchange<G, D> {
    /// `private` must be fresh from the operating system's random source.
    pub fn new(credential: Credential, private: [u8; 32]) -> Self {
        Self { salt: credential.salt, verifier: credential.verifier, private, suite: PhantomData }
    }

    /// SRP's `B`.
    pub fn server_public(&self) -> Vec<u8> {
        Server::<G, D>::new().compute_public_ephemeral(&self.private, &self.verifier)
    }

    /// The server's proof, if the client's is right.
    pub fn verify(&self, client_public: &[u8], client_proof: &[u8]) -> Option<Vec<u8>> {
        let client_public = element::<G>(client_public)?;
        let verifier = Server::<G, D>::new()
            .process_reply(IDENTITY, &self.salt, &self.private, &self.verifier, client_public)
            .ok()?;
        verifier.verify_client(client_proof).ok().map(|_| verifier.proof().into())
    }
}

/// The scheme, the salt and the verifier, in that order.
pub(crate) fn encode(credential: &Credential) -> Result<Vec<u8>, Failure> {
    let verifier = element::<G2048>(&credential.verifier).filter(|_| credential.scheme == SCHEME);
    let verifier = verifier.ok_or_else(|| {
        Failure::bad_request("the credential is not one of scheme 1; make it as docs/login.md says")
    })?;
    Ok([&[SCHEME][..], &credential.salt, verifier].concat())
}

/// No password fits what this cannot read.
pub(crate) fn decode(stored: &[u8]) -> Option<Credential> {
    let (salt, verifier) = stored.strip_prefix(&[SCHEME])?.split_first_chunk()?;
    Some(Credential::new(SCHEME, *salt, element::<G2048>(verifier)?.into()))
}

/// A number without its leading zeros, if it is from 2 to N - 2. The others make the shared secret
/// guessable, or the `srp` crate panic.
fn element<G: Group>(mut number: &[u8]) -> Option<&[u8]> {
    while let [0, rest @ ..] = number {
        number = rest;
    }
    let mut minus_one = G::generator().params().modulus().to_be_bytes();
    *minus_one.last_mut()? -= 1;
    let is_too_large = (number.len(), number) >= (minus_one.len(), &minus_one[..]);
    (!matches!(number, [] | [1]) && !is_too_large).then_some(number)
}
