//! Encoding and decoding what a tick sends most of, and compressing terrain.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use fastrand::Rng;
use throng_codec::limits::MAX_DATAGRAM_BYTES;
use throng_codec::snapshot::{Own, PackedState, Parts, Snapshot, State, write_update};
use throng_codec::{
    Body, Compressor, DecodeError, Envelopes, Header, Input, Inputs, Reader, SnapshotAck, Wire,
    Writer, decompress,
};

use throng_core::{Land, MapId};

use crate::{SEED, game};

const VARINTS: usize = 100;

/// About as many as are due with 150 entities in view.
const UPDATES: usize = 50;

pub fn bench(criterion: &mut Criterion) {
    varints(criterion);
    header(criterion);
    inputs(criterion);
    updates(criterion);
    terrain_chunk(criterion);
}

/// Times `encode`, and `decode` on what it wrote.
fn both_ways<T>(
    criterion: &mut Criterion,
    name: &str,
    elements: usize,
    mut encode: impl FnMut(&mut Writer<'_>),
    mut decode: impl FnMut(&[u8]) -> Result<T, DecodeError>,
) {
    let mut buffer = [0; 2 * MAX_DATAGRAM_BYTES];
    let mut encode_into = |buffer: &mut [u8]| {
        let mut writer = Writer::new(buffer);
        encode(&mut writer);
        writer.finish().expect("the buffer has room").len()
    };
    let len = encode_into(&mut buffer);
    let encoded = buffer[..len].to_vec();

    let mut group = criterion.benchmark_group(format!("codec/{name}"));
    group.throughput(Throughput::Elements(elements as u64));
    group.bench_function("encode", |bencher| bencher.iter(|| encode_into(black_box(&mut buffer))));
    group.bench_function("decode", |bencher| {
        bencher.iter(|| decode(black_box(&encoded)).expect("we encoded it"));
    });
}

fn varints(criterion: &mut Criterion) {
    let mut random = Rng::with_seed(SEED);
    // One to five bytes each, in no order.
    let values: [u64; VARINTS] =
        std::array::from_fn(|_| (random.u32(..) >> random.u32(..u32::BITS)).into());
    both_ways(
        criterion,
        "varints",
        VARINTS,
        |writer| black_box(&values).iter().for_each(|&value| writer.varint(value)),
        |bytes| {
            let mut reader = Reader::new(bytes);
            (0..VARINTS).try_fold(0, |sum, _| Ok(sum + reader.varint()?))
        },
    );
}

fn header(criterion: &mut Criterion) {
    let header = Header { sequence: 100_000, ..Header::default() };
    both_ways(
        criterion,
        "header",
        1,
        |writer| writer.bytes(&black_box(&header).to_bytes()),
        Header::parse,
    );
}

fn inputs(criterion: &mut Criterion) {
    // The newest input, in which the player turns, and repeats of the two before it.
    let recent = [1.0, 1.0, 2.0].map(Input::walking);
    let ack = SnapshotAck::new(100, u8::MAX);
    both_ways(
        criterion,
        "inputs",
        1,
        |writer| Inputs::encode_from(ack, 300, black_box(recent).into_iter(), writer),
        |bytes| {
            let envelope = Envelopes::new(bytes).next().ok_or(DecodeError::Truncated)??;
            Ok(envelope.decode::<Inputs>()?.numbered().map(black_box).count())
        },
    );
}

fn updates(criterion: &mut Criterion) {
    let mut random = Rng::with_seed(SEED);
    let own = Own::new(100, 0, 300, 300, 0, Body::default(), &[]);
    // Everyone has moved, and a quarter have changed in other ways too.
    let updates: [_; UPDATES] = std::array::from_fn(|_| {
        let others = if random.u8(..4) == 0 { random.u8(..) & Parts::STATE } else { 0 };
        (Parts(1 | others), PackedState(std::array::from_fn(|_| random.u32(..))))
    });
    let mut view = [State::default(); UPDATES];
    let encode = |writer: &mut Writer<'_>| {
        writer.prefixed_with(|writer| own.write(writer));
        for (slot, (parts, state)) in (0..).zip(black_box(&updates)) {
            write_update(writer, slot, *parts, 0, state);
        }
    };
    both_ways(criterion, "updates", UPDATES, encode, |bytes| {
        for update in Snapshot::read(&mut Reader::new(bytes))?.updates() {
            let update = update?;
            update.apply(&mut view[usize::from(update.slot)], [0, 0]);
        }
        black_box(&view);
        Ok(())
    });
}

fn terrain_chunk(criterion: &mut Criterion) {
    let (game, mut buffer) = (game(256, 0), [0; _]);
    let mut land = Land::new(game.level(MapId::START));
    land.set_sector([0, 0], Some(game.level(MapId::START).load([0, 0], game.rulebook()).into()));
    let chunk = land.terrain().encode_chunk([3, 3], &mut buffer);
    let (mut compressor, mut scratch) = (Compressor::default(), Vec::new());
    both_ways(
        criterion,
        "lz4_chunk",
        1,
        |writer| writer.bytes(compressor.compress(black_box(chunk)).expect("terrain shrinks")),
        |bytes| decompress(bytes, &mut scratch).map(<[u8]>::len),
    );
}
