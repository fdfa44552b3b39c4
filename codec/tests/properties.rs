//! Whatever is written reads back, and no bytes make a reader panic.
#![allow(clippy::unwrap_used)]

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use throng_codec::limits::*;
use throng_codec::messages::*;
use throng_codec::snapshot::*;
use throng_codec::*;

fn written(write: impl FnOnce(&mut Writer<'_>)) -> Vec<u8> {
    let mut buffer = vec![0; 1 << 16];
    let mut writer = Writer::new(&mut buffer);
    write(&mut writer);
    writer.finish().unwrap().to_vec()
}

fn only(bytes: &[u8]) -> Envelope<'_> {
    let envelopes: Vec<_> = Envelopes::new(bytes).collect::<Result<_, _>>().unwrap();
    assert_eq!(envelopes.len(), 1);
    envelopes[0]
}

prop_compose! {
    fn input()(direction in [-1..=1i8, -128..=127], yaw in 0..3u16, pitch: u16, buttons in 0..2u16, game: [u8; 4]) -> Input {
        let mut input = Input::default();
        (input.direction, input.yaw, input.pitch, input.buttons, input.game) = (direction, yaw, pitch, buttons, game);
        input
    }
}

prop_compose! {
    fn state_near(anchor: i32)(offset in [-32768..32768, -32768..32768], z in -(1 << 23)..1 << 23, velocity: [i8; 3], stance: [u8; 3]) -> State {
        let mut state = State::default();
        state.position = [anchor + offset[0], anchor + offset[1], z];
        (state.velocity, state.yaw, state.pitch, state.mode) = (velocity, stance[0], stance[1], Mode(stance[2]));
        state
    }
}

const ANCHOR: i32 = 1_000_000;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_body_survives_the_wire_and_pays_for_a_push_only_if_it_has_one(push: [i32; 2], push_ticks: u16, gait: u8) {
        let mut body = Body::default();
        prop_assert_eq!(body.to_bytes().len(), 9);
        for (push, push_ticks) in [(push, push_ticks), ([0; 2], push_ticks), (push, 0), ([0; 2], 0)] {
            (body.push, body.push_ticks, body.gait) = (push, push_ticks, Gait(gait));
            prop_assert_eq!(Body::read(&mut Reader::new(&body.to_bytes())), Ok(body));
        }
    }

    #[test]
    fn varints_round_trip_at_their_stated_length(bits: u64, shift in 0..64u32) {
        let value = bits >> shift;
        let bytes = written(|writer| writer.varint(value));
        prop_assert_eq!(bytes.len(), varint_len(value));
        prop_assert_eq!(Reader::new(&bytes).varint(), Ok(value));
        prop_assert_eq!(Reader::new(&bytes[..bytes.len() - 1]).varint(), Err(DecodeError::Truncated));
    }

    #[test]
    fn zigzag_round_trips_and_keeps_small_numbers_small(bits: i64, shift in 0..64u32) {
        let value = bits >> shift;
        prop_assert_eq!(unzigzag(zigzag(value)), value);
        prop_assert!(zigzag(value) / 2 <= value.unsigned_abs());
    }

    #[test]
    fn a_writer_reports_exactly_what_does_not_fit(payload in vec(any::<u8>(), 0..300), room in 0..310usize) {
        let whole = written(|writer| Ping::new(&payload).encode(writer));
        let mut buffer = vec![0; room];
        let mut writer = Writer::new(&mut buffer);
        Ping::new(&payload).encode(&mut writer);
        let expected = if whole.len() <= room { Ok(whole) } else { Err(Overflow) };
        prop_assert_eq!(writer.finish().map(|bytes| bytes.to_vec()), expected);
    }

    #[test]
    fn headers_round_trip(id: u32, route: u8, channel in 0..3u8, flags: u8, sequence: u64) {
        let channel = channel.try_into().unwrap();
        let header = Header { connection: ConnectionId::new(id), route, channel, flags: Flags(flags), sequence };
        prop_assert_eq!(Header::parse(&header.to_bytes()), Ok(header));
        prop_assert_eq!(header.to_bytes()[Header::ROUTE_OFFSET], route);
    }

    #[test]
    fn inputs_round_trip(first: u16, newest: u16, inputs in vec(input(), 0..=MAX_INPUTS_PER_MESSAGE)) {
        let ack = SnapshotAck::new(newest, 5);
        let bytes = written(|writer| Inputs::encode_from(ack, first, inputs.iter().copied(), writer));
        let decoded: Inputs = only(&bytes).decode().unwrap();
        prop_assert_eq!((decoded.ack, decoded.first, &written(|writer| decoded.encode(writer))), (ack, first, &bytes));
        prop_assert_eq!(decoded.numbered().map(|(_, input)| input).collect::<Vec<_>>(), inputs);
    }

    #[test]
    fn a_snapshot_ack_names_what_was_applied_across_the_wrap(steps in vec(1..12u16, 9..30)) {
        let mut ack = SnapshotAck::new(u16::MAX - 20, 0);
        let mut applied = Vec::new();
        for step in steps {
            applied.push(ack.newest.wrapping_add(step));
            prop_assert!(ack.advance(ack.newest.wrapping_add(step)));
            prop_assert!(!ack.advance(ack.newest.wrapping_sub(step)));
        }
        applied.retain(|&number| ack.newest.wrapping_sub(number) <= 8);
        let recent = (0..40).rev().map(|back| ack.newest.wrapping_sub(back));
        prop_assert_eq!(recent.filter(|&number| ack.verdict(number).unwrap()).collect::<Vec<_>>(), applied);
        prop_assert_eq!(ack.verdict(ack.newest.wrapping_add(1)), None);
    }

    #[test]
    fn the_changed_groups_turn_an_old_state_into_the_new(
        old in state_near(ANCHOR), other in state_near(ANCHOR), changes in 1..16u8, slot in 0..512u16, age: u8,
    ) {
        let mut new = old;
        if changes & 1 != 0 { new.position[..2].copy_from_slice(&other.position[..2]) }
        if changes & 2 != 0 { new.position[2] = other.position[2] }
        if changes & 4 != 0 { new.velocity = other.velocity }
        if changes & 8 != 0 { (new.yaw, new.pitch, new.mode) = (other.yaw, other.pitch, other.mode) }
        let own = Own::new(1, 0, 2, 3, 4, Body::default(), &[]);
        let bytes = written(|writer| Snapshot::encode_with(&own, writer, |writer| {
            assert!(write_update(writer, 9, Parts(0), age, &new.pack()));
            assert!(write_update(writer, slot, Parts(changes), age, &new.pack()));
            assert!(write_leave(writer, slot));
        }));

        let snapshot: Snapshot = only(&bytes).decode().unwrap();
        let updates: Vec<_> = snapshot.updates().map(Result::unwrap).collect();
        let mut state = old;
        updates[0].apply(&mut state, [ANCHOR; 2]);
        prop_assert_eq!((snapshot.own, state, updates.len()), (own, new, 2));
        prop_assert_eq!((updates[0].slot, updates[0].age_ticks, updates[0].is_leave()), (slot, age, false));
        prop_assert_eq!((updates[1].slot, updates[1].is_leave()), (slot, true));
    }

    #[test]
    fn quantising_errs_by_half_a_step(units in -(1 << 28)..1 << 28, radians in -3.1f32..3.1, per_tick in -2000..2000) {
        prop_assert!((quantise::quanta(units) * 64 - units).abs() <= 32);
        let angle = quantise::coarse_angle_to_radians(quantise::coarse_angle(quantise::angle(radians)));
        prop_assert!((angle - radians).abs() < 0.0124);
        let speed = quantise::speed_to_metres_per_s(quantise::speed(per_tick, 60));
        prop_assert!((speed - quantise::metres(per_tick * 60)).abs() <= 0.125);
    }

    #[test]
    fn compression_round_trips_and_only_helps(pattern in vec(any::<u8>(), 1..900), len in 0..4000usize) {
        let message: Vec<u8> = pattern.iter().copied().cycle().take(len).collect();
        match Compressor::default().compress(&message) {
            Some(packed) => {
                prop_assert!(len > COMPRESS_ABOVE_BYTES && packed.len() < len);
                prop_assert_eq!(decompress(packed, &mut Vec::new()).map(<[u8]>::to_vec), Ok(message));
            }
            None => prop_assert!(len <= COMPRESS_ABOVE_BYTES || len < 2 * pattern.len()),
        }
    }

    #[test]
    fn symbols_resolve_even_when_sends_are_refused(sends in vec((0..20usize, any::<bool>()), 0..80)) {
        let (mut sender, mut receiver) = (SymbolWriter::default(), SymbolReader::default());
        let mut sent = Vec::new();
        for (word, accepted) in sends {
            let text = "word".repeat(word);
            let _ = sender.send(&text, |symbol| {
                if !accepted {
                    return Err(());
                }
                let bytes = written(|writer| symbol.write(writer));
                assert_eq!(receiver.resolve(Symbol::read(&mut Reader::new(&bytes)).unwrap()), Ok(&*text));
                assert_eq!(bytes.len() == 1, sent.contains(&word) && text.len() <= MAX_SYMBOL_BYTES);
                sent.push(word);
                Ok(())
            });
        }
    }

    #[test]
    fn arbitrary_bytes_decode_within_bounds_or_not_at_all(body in vec(prop_oneof![0..4u8, any::<u8>()], 0..120)) {
        let envelope = |tag| Envelope { tag, body: &body };
        if let Ok(inputs) = envelope(Inputs::TAG).decode::<Inputs>() {
            prop_assert!(inputs.numbered().count() <= MAX_INPUTS_PER_MESSAGE);
        }
        if let Ok(snapshot) = envelope(Snapshot::TAG).decode::<Snapshot>() {
            prop_assert!(snapshot.updates().flatten().all(|update| usize::from(update.slot) < VIEW_SLOTS));
        }
        prop_assert!(Envelopes::new(&body).count() <= body.len());
        let mut scratch = Vec::new();
        let _ = decompress(&body, &mut scratch);
        prop_assert!(scratch.len() <= 255 * body.len());
    }
}

wire_structs! {
    struct Before = 2000 {
        count: u32,
    }

    struct After<'a> = 2000 {
        count: u32,
        note: Option<&'a str>,
    }
}

#[test]
fn old_and_new_versions_of_a_message_read_each_other() {
    let new = written(|writer| After::new(7, Some("added later")).encode(writer));
    assert_eq!(only(&new).decode(), Ok(Before::new(7)));
    let old = written(|writer| Before::new(7).encode(writer));
    assert_eq!(only(&old).decode(), Ok(After::new(7, None)));
}

#[test]
fn unknown_kinds_and_padding_are_skipped() {
    let bytes = written(|writer| {
        Before::new(1).encode(writer);
        Ping::new(b"known").encode(writer);
        writer.bytes(&[0; 5]);
    });
    let envelopes: Vec<_> = Envelopes::new(&bytes).map(Result::unwrap).collect();
    assert_eq!(envelopes.len(), 2);
    assert_eq!(envelopes[1].decode(), Ok(Ping::new(b"known")));
}

#[test]
fn a_varint_past_64_bits_is_refused() {
    let mut bytes = [0xff; 10];
    bytes[9] = 2;
    assert_eq!(Reader::new(&bytes).varint(), Err(DecodeError::OutOfRange));
}
