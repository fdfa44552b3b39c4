//! Datagrams that an honest peer never sends.

use throng_codec::Channel::{self, Ordered, Unordered};
use throng_codec::Writer;
use throng_codec::limits::MAX_MESSAGE_BYTES;

use super::link::*;
use crate::connection::frame::Frame;
use crate::limits::{SEGMENT_BYTES, STALL_TIMEOUT_US};
use crate::reliable::{Segment, Shape};
use crate::*;

const FULL: &[u8] = &[0; SEGMENT_BYTES];

fn fragment(channel: Channel, id: u64, index: u32, total_bytes: usize, bytes: &[u8]) -> Frame<'_> {
    let shape = Shape::Fragment { index, total_bytes: total_bytes as u32, compressed: false };
    Frame::Reliable(channel, Segment { id, shape, bytes })
}

fn bundle(id: u64, bytes: &[u8]) -> Frame<'_> {
    Frame::Reliable(Ordered, Segment { id, shape: Shape::Bundle, bytes })
}

/// Has the client seal `frames`, and gives the server's verdict.
fn inject(link: &mut Link, frames: &[Frame<'_>]) -> Result<(), DropReason> {
    let mut buffer = [0; 1200];
    let mut writer = Writer::new(&mut buffer);
    frames.iter().for_each(|frame| frame.write(&mut writer));
    let datagram = link.client.connection.seal_raw(writer.finish().unwrap());
    link.server.receive(link.now_us, client_path(), &datagram)
}

#[test]
fn fragments_with_a_wrong_index_or_size_are_refused_and_change_nothing() {
    let mut link = Link::new();
    let cases = [
        (fragment(Ordered, 1, 2, 2 * SEGMENT_BYTES, FULL), DropReason::BadFragment),
        (fragment(Ordered, 1, u32::MAX, 5000, FULL), DropReason::BadFragment),
        (fragment(Ordered, 1, 0, 5000, &FULL[1..]), DropReason::BadFragment),
        (fragment(Ordered, 1, 4, 5000, FULL), DropReason::BadFragment),
        (fragment(Ordered, 1, 0, 0, &[]), DropReason::BadFragment),
        (fragment(Unordered, 0, 0, MAX_MESSAGE_BYTES + 1, FULL), DropReason::BadFragment),
        (fragment(Ordered, 64, 0, 5000, FULL), DropReason::Malformed),
        (bundle(u64::MAX, b"\x02x"), DropReason::Malformed),
        (bundle(1, b"\x7ecut short"), DropReason::Malformed),
    ];
    for (frame, reason) in cases {
        assert_eq!(inject(&mut link, &[bundle(0, b"\x08good"), frame]), Err(reason), "{frame:?}");
    }
    assert_eq!((link.server.received.len(), link.server.host.lent_bytes()), (0, 0));
    link.client.send(Ordered, b"honest").unwrap();
    link.step();
    assert_eq!(link.server.messages(Ordered), [b"honest"]);
}

#[test]
fn a_fragment_that_does_not_continue_its_message_closes_the_connection() {
    let strays = [
        fragment(Ordered, 1, 1, 9000, FULL),
        fragment(Ordered, 1, 2, 5000, FULL),
        bundle(1, b"\x02x"),
    ];
    for stray in strays {
        let mut link = Link::new();
        inject(&mut link, &[fragment(Ordered, 0, 0, 5000, FULL)]).unwrap();
        assert_eq!(inject(&mut link, &[stray]), Err(DropReason::BadFragment));
        assert_eq!(link.server.connection.closed(), Some(CloseReason::PROTOCOL_VIOLATION.into()));
        assert_eq!((link.server.received.len(), link.server.host.lent_bytes()), (0, 0));
    }
}

#[test]
fn a_message_that_never_finishes_holds_bounded_memory_for_a_bounded_time() {
    let mut link = Link::new();
    for id in 0..2000 {
        for channel in [Ordered, Unordered] {
            if id != MAX_MESSAGE_BYTES / SEGMENT_BYTES {
                let index = (id % (MAX_MESSAGE_BYTES / SEGMENT_BYTES)) as u32;
                let _ = inject(
                    &mut link,
                    &[fragment(channel, id as u64, index, MAX_MESSAGE_BYTES, FULL)],
                );
            }
        }
        link.now_us += 2000;
    }
    let lent_bytes = link.server.host.lent_bytes();
    assert!(
        (2 * MAX_MESSAGE_BYTES..=2 * (MAX_MESSAGE_BYTES + 64 * SEGMENT_BYTES))
            .contains(&lent_bytes)
    );
    link.client.chatty = true;
    link.run_ms(STALL_TIMEOUT_US / 1000);
    assert_eq!(link.server.connection.closed(), Some(CloseReason::TIMED_OUT.into()));
    assert_eq!(link.server.host.lent_bytes(), 0);
}

#[test]
fn compressed_data_that_claims_a_huge_size_is_refused() {
    let mut link = Link::new();
    let claims_four_gibibytes = [2 * 7 + 1, 0xff, 0xff, 0xff, 0xff, 0x0f, 0x10, b'x'];
    assert_eq!(
        inject(&mut link, &[bundle(0, &claims_four_gibibytes)]),
        Err(DropReason::BadCompression)
    );
    assert_eq!((link.server.received.len(), link.server.host.lent_bytes()), (0, 0));
}

#[test]
fn an_empty_pool_drops_fragments_unacknowledged_until_there_is_room() {
    let mut link = Link::new();
    link.server.host = Host::new(Settings { pool_bytes: 8 * SEGMENT_BYTES, ..Settings::default() });
    let (mut hog, message) = (Link::new().server.connection, link.noise(8 * SEGMENT_BYTES));
    hog.sender(&mut link.server.host).bytes(Ordered, &message).unwrap();
    link.client.send(Ordered, &message[..5000]).unwrap();
    link.run_ms(1000);
    assert_eq!((link.server.received.len(), link.server.drops[0]), (0, DropReason::NoRoom));
    hog.close(&mut link.server.host, CloseReason::LEFT.into());
    link.run_until_server_has(1);
    assert_eq!(link.server.messages(Ordered), [&message[..5000]]);
}

#[test]
fn a_connection_that_sends_too_fast_is_limited_and_loses_nothing_reliable() {
    let mut link = Link::with(Settings { datagram_rate: Rate::new(20, 5), ..Settings::default() });
    let verdicts: Vec<_> = (0..7).map(|_| inject(&mut link, &[])).collect();
    assert_eq!(
        verdicts[4..],
        [Ok(()), Err(DropReason::ConnectionRate), Err(DropReason::ConnectionRate)]
    );
    let message = link.noise(50_000);
    link.client.send(Ordered, &message).unwrap();
    assert!(link.run_until_server_has(1) > 2000);
    assert_eq!(link.server.messages(Ordered), [message]);
}

#[test]
fn sealed_garbage_never_panics_or_leaks() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut verdicts = [0; 2];
    for _ in 0..100 {
        let mut link = Link::new();
        for _ in 0..200 {
            let likely = [0, 1, 2, 3, 4, 9, 10, 0x19, 0x80, 0x82, 0x83, 0xff];
            let payload: Vec<_> =
                (0..random.usize(..12)).map(|_| likely[random.usize(..likely.len())]).collect();
            let datagram = link.client.connection.seal_raw(&payload);
            verdicts[usize::from(link.server.receive(0, client_path(), &datagram).is_ok())] += 1;
        }
        link.server.connection.close(&mut link.server.host, CloseReason::LEFT.into());
        assert_eq!(link.server.host.lent_bytes(), 0);
    }
    assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
}

#[test]
fn a_peer_that_keeps_sending_and_never_acknowledges_is_closed() {
    let mut link = Link::new().chatty();
    link.server.send(Ordered, b"unheard").unwrap();
    while link.server.connection.closed().is_none() {
        assert!(link.now_us <= STALL_TIMEOUT_US + 2 * STEP_US);
        link.now_us += STEP_US;
        inject(&mut link, &[]).unwrap();
        link.server.flush(link.now_us, &mut SendBatch::default());
    }
    assert!(link.now_us > STALL_TIMEOUT_US && link.server.host.lent_bytes() == 0);
}
