//! Sealing one message and opening it again: through a connection, and with the cipher alone.

use std::hint::black_box;

use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit};
use criterion::{BenchmarkId, Criterion, Throughput};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};
use throng_benches::{Direction, Pair};
use throng_codec::Header;

/// An input, a usual snapshot and a full one.
const MESSAGE_BYTES: [usize; 3] = [24, 256, 1100];

const KEY: [u8; 32] = [1; 32];
const NONCE: [u8; 12] = [2; 12];
const HEADER: [u8; Header::BYTES] = [3; Header::BYTES];

pub fn bench(criterion: &mut Criterion) {
    let mut pair = Pair::connect();
    let mut directions = [Direction::ToServer, Direction::ToClient];
    sizes(criterion, "connection", |message| {
        // Taking turns puts an acknowledgement into every datagram.
        directions.reverse();
        pair.pass(directions[0], message);
    });

    let key = LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, &KEY).expect("it has 32 bytes"));
    sizes(criterion, "ring", |message| {
        let (nonce, header) = (|| Nonce::assume_unique_for_key(NONCE), Aad::from(HEADER));
        key.seal_in_place_separate_tag(nonce(), header, message)
            .and_then(|tag| key.open_in_place_separate_tag(nonce(), header, tag, message, 0..))
            .expect("what was just sealed opens");
    });

    let cipher = ChaCha20Poly1305::new(&KEY.into());
    sizes(criterion, "chacha20poly1305", |message| {
        let nonce = NONCE.into();
        cipher
            .encrypt_inout_detached(&nonce, &HEADER, message.into())
            .and_then(|tag| cipher.decrypt_inout_detached(&nonce, &HEADER, message.into(), &tag))
            .expect("what was just sealed opens");
    });
}

fn sizes(criterion: &mut Criterion, name: &str, mut seal_and_open: impl FnMut(&mut [u8])) {
    let mut group = criterion.benchmark_group("sealing");
    group.throughput(Throughput::Elements(1));
    for bytes in MESSAGE_BYTES {
        let mut message = vec![0; bytes];
        group.bench_function(BenchmarkId::new(name, bytes), |bencher| {
            bencher.iter(|| seal_and_open(black_box(&mut message)));
        });
    }
}
