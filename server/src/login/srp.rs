//! The server's side of SRP-6a, and the form in which the realm stores a credential.

use std::marker::PhantomData;

use sha2::{Digest, Sha256};
use srp::groups::G2048;
use srp::{Group, Server, ServerVerifier};
use throng_codec::login::{Credential, SCHEME};

use crate::http::Failure;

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
        let verifier = self.conclude(IDENTITY, client_public)?;
        verifier.verify_client(client_proof).ok().map(|_| verifier.proof().into())
    }

    fn conclude(&self, identity: &[u8], client_public: &[u8]) -> Option<ServerVerifier<D>> {
        let client_public = element::<G>(client_public)?;
        Server::<G, D>::new()
            .process_reply(identity, &self.salt, &self.private, &self.verifier, client_public)
            .ok()
    }
}

/// The scheme, the salt and the verifier, in that order.
pub(crate) fn encode(credential: &Credential) -> Result<Vec<u8>, Failure> {
    let verifier = element::<G2048>(&credential.verifier).filter(|_| credential.scheme == SCHEME);
    let verifier = verifier.ok_or_else(|| {
        Failure::bad_request(
            "the credential is not one of scheme 1; make it as docs/reference/login.md says",
        )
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

#[cfg(test)]
mod tests {
    use hex::FromHex;
    use sha1::Sha1;
    use srp::Client;

    use super::*;

    // RFC 5054, appendix B.
    const SALT: &str = "beb25379d1a8581eb5a727673a2441ee";
    const VERIFIER: &str = "7e273de8696ffc4f4e337d05b4b375beb0dde1569e8fa00a9886d8129bada1f1\
        822223ca1a605b530e379ba4729fdc59f105b4787e5186f5c671085a1447b52a\
        48cf1970b4fb6f8400bbf4cebfbb168152e08ab5ea53d15c1aff87b2b9da6e04\
        e058ad51cc72bfc9033b564e26480d78e955a5e29e7ab245db2be315e2099afb";
    const CLIENT_PRIVATE: &str = "60975527035cf2ad1989806f0407210bc81edc04e2762a56afd529ddda2d4393";
    const SERVER_PRIVATE: &str = "e487cb59d31ac550471e81f00f6928e01dda08e974a004f49e61f5d105284d20";
    const CLIENT_PUBLIC: &str = "61d5e490f6f1b79547b0704c436f523dd0e560f0c64115bb72557ec44352e890\
        3211c04692272d8b2d1a5358a2cf1b6e0bfcf99f921530ec8e39356179eae45e\
        42ba92aeaced825171e1e8b9af6d9c03e1327f44be087ef06530e69f66615261\
        eef54073ca11cf5858f0edfdfe15efeab349ef5d76988a3672fac47b0769447b";
    const SERVER_PUBLIC: &str = "bd0c61512c692c0cb6d041fa01bb152d4916a1e77af46ae105393011baf38964\
        dc46a0670dd125b95a981652236f99d9b681cbf87837ec996c6da04453728610\
        d0c6ddb58b318885d7d82c7f8deb75ce7bd4fbaa37089e6f9c6059f388838e7a\
        00030b331eb76840910440b1b27aaeaeeb4012b7d7665238a8e3fb004b117b58";
    const PREMASTER: &str = "b0dc82babcf30674ae450c0287745e7990a3381f63b387aaf271a10d233861e3\
        59b48220f7c4693c9ae12b0a6f67809f0876e2d013800d6c41bb59b6d5979b5c\
        00a172b4a2a5903a0bdcaf8a709585eb2afafa8f3499b200210dcc1f10eb3394\
        3cd67fc88a2f39a4be5bec4ec0a3212dc346d7e474b29ede8a469ffeca686e5a";

    /// The client's calls are those of the SDK.
    #[test]
    #[allow(deprecated, reason = "the RFC's vectors are for its smallest group")]
    fn both_sides_compute_the_vectors_of_rfc_5054() {
        use srp::groups::G1024;
        let (client, salt) = (Client::<G1024, Sha1>::new(), <[u8; 16]>::from_hex(SALT).unwrap());
        let private = hex::decode(CLIENT_PRIVATE).unwrap();
        let verifier = client.compute_verifier(b"alice", b"password123", &salt);
        assert_eq!(hex::encode(&verifier), VERIFIER);
        let credential = Credential::new(SCHEME, salt, verifier);
        let exchange =
            Exchange::<G1024, Sha1>::new(credential, FromHex::from_hex(SERVER_PRIVATE).unwrap());
        let (client_public, server_public) =
            (client.compute_public_ephemeral(&private), exchange.server_public());
        assert_eq!(
            [&client_public, &server_public].map(hex::encode),
            [CLIENT_PUBLIC, SERVER_PUBLIC]
        );
        let at_client = client
            .process_reply(&private, b"alice", b"password123", &salt, &server_public)
            .unwrap();
        let at_server = exchange.conclude(b"alice", &client_public).unwrap();
        assert_eq!([at_client.key(), at_server.key()].map(hex::encode), [PREMASTER; 2]);
        assert!(at_server.verify_client(at_client.proof()).is_ok());
        assert!(at_client.verify_server(at_server.proof()).is_ok());
    }

    #[test]
    fn numbers_out_of_range_are_neither_public_values_nor_verifiers() {
        let below_modulus = |by: u8| {
            let mut number = G2048::generator().params().modulus().to_be_bytes().to_vec();
            number[255] -= by;
            number
        };
        let credential = |verifier: &[u8]| Credential::new(SCHEME, [1; 16], verifier.into());
        let exchange: Exchange = Exchange::new(credential(&[7; 256]), [2; 32]);
        let multiple = [below_modulus(0), vec![0]].concat();
        let small = [vec![], vec![0], vec![0; 256], vec![1], vec![0, 0, 1]];
        let large = [below_modulus(1), below_modulus(0), multiple, vec![255; 256], vec![1; 2000]];
        for number in small.into_iter().chain(large) {
            assert!(exchange.conclude(IDENTITY, &number).is_none());
            assert!(encode(&credential(&number)).is_err());
            assert!(decode(&[&[SCHEME; 17][..], &number].concat()).is_none());
        }
        for number in [vec![2], below_modulus(2)] {
            let padded = [&[0; 9][..], &number].concat();
            assert!(exchange.conclude(IDENTITY, &padded).is_some());
            assert!(decode(&encode(&credential(&padded)).unwrap()) == Some(credential(&number)));
        }
        assert!(encode(&Credential::new(2, [1; 16], vec![2])).is_err() && decode(&[]).is_none());
    }
}
