//! The transport's golden vectors in the protocol document, checked with a second cipher.

use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit};
use ring::{hkdf, hmac};
use throng_codec::Channel::Ordered;
use throng_codec::Header;

use super::link::*;
use crate::*;

/// The derivation as the document states it.
fn derive(secret: &[u8], salt: &[u8], label: &str) -> [u8; 32] {
    let mut key = [0; 32];
    let extracted = hkdf::Salt::new(hkdf::HKDF_SHA256, salt).extract(secret);
    extracted.expand(&[label.as_bytes()], hkdf::HKDF_SHA256).unwrap().fill(&mut key).unwrap();
    key
}

#[test]
fn the_documented_exchange_is_what_goes_on_the_wire() {
    let attempt = 0x1122_3344_5566_7788;
    let (client, server, transcript) =
        shake(&mut gate(), dialer(token(claims()), attempt)).unwrap();
    let mut link = Link::between(client, server, Settings::default());
    link.client.send(Ordered, b"hi").unwrap();
    link.run_ms(30);

    let secret: Vec<u8> = (0..32).collect();
    let salt = [&transcript[1][25..81], &attempt.to_le_bytes()].concat();
    let labels = ["throng client to server", "throng server to client", "throng proof"];
    let [up, down, proof] = labels.map(|label| derive(&secret, &salt, label));
    let (proven, rest) = transcript[2].split_at(transcript[2].len() - 36);
    hmac::verify(&hmac::Key::new(hmac::HMAC_SHA256, &proof), proven, &rest[..32]).unwrap();

    let open = |key: [u8; 32], datagram: &[u8]| {
        let (head, rest) = datagram.split_at(Header::BYTES);
        let (payload, tag) = rest.split_last_chunk::<16>().unwrap();
        let nonce: [u8; 12] = [&head[..4], &head[6..]].concat().try_into().unwrap();
        let mut payload = payload.to_vec();
        let cipher = ChaCha20Poly1305::new(&key.into());
        cipher
            .decrypt_inout_detached(&nonce.into(), head, (&mut payload[..]).into(), &(*tag).into())
            .unwrap();
        payload
    };
    let vectors: [(&str, &[u8]); 13] = [
        ("token", &token(claims()).to_bytes()),
        ("hello", &transcript[0]),
        ("challenge", &transcript[1]),
        ("connect", &transcript[2]),
        ("accept", &transcript[3]),
        ("client_key", &up),
        ("server_key", &down),
        ("proof_key", &proof),
        ("next_client_key", &derive(&up, &[], "throng next key")),
        ("client_payload", &open(up, &link.wire[0].1)),
        ("client_datagram", &link.wire[0].1),
        ("server_payload", &open(down, &link.wire[1].1)),
        ("server_datagram", &link.wire[1].1),
    ];

    let document = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../docs/reference/protocol.md"
    ));
    let document: String = document.unwrap().split_whitespace().collect();
    let vectors = vectors.map(|(name, bytes)| format!("{name}={};", hex::encode(bytes)));
    let missing: Vec<_> = vectors.iter().filter(|vector| !document.contains(*vector)).collect();
    assert!(missing.is_empty(), "the document lacks {missing:#?}");
}
