//! What the channels promise.

use throng_codec::Channel::{Ordered, Unordered, Unreliable};
use throng_codec::limits::MAX_MESSAGE_BYTES;
use throng_codec::{Flags, Header};

use super::link::*;
use crate::limits::{MAX_UNRELIABLE_BYTES, SEGMENT_BYTES};
use crate::*;

/// Sends messages of mixed sizes on both reliable channels, and checks what arrives.
fn exchange_mixed_messages(link: &mut Link) {
    let (mut ordered, mut unordered) = (Vec::new(), Vec::new());
    for round in 0..150 {
        for (channel, log) in [(Ordered, &mut ordered), (Unordered, &mut unordered)] {
            let len = link.random.usize(8..if round % 10 == 0 { 6000 } else { 100 });
            let message = link.noise(len);
            link.client.send(channel, &message).unwrap();
            log.push(message);
        }
        link.step();
    }
    link.run_until_server_has(300);
    link.run_ms(4000);
    assert_eq!(link.server.messages(Ordered), ordered);
    let mut arrived = link.server.messages(Unordered);
    arrived.sort();
    unordered.sort();
    assert_eq!(arrived, unordered);
}

#[test]
fn reliable_messages_arrive_once_through_loss_duplication_and_reordering() {
    for seed in 0..20 {
        let mut link = if seed % 2 == 0 { Link::new().chatty() } else { Link::new() }.faulty(seed);
        exchange_mixed_messages(&mut link);
        assert_eq!((link.client.host.lent_bytes(), link.server.host.lent_bytes()), (0, 0));
    }
}

#[test]
fn a_lost_message_holds_up_only_the_ordered_channel() {
    let mut link = Link::new();
    for (loss, message) in [(1.0, b"first"), (0.0, b"later")] {
        link.loss = loss;
        link.client.send(Ordered, message).unwrap();
        link.client.send(Unordered, message).unwrap();
        link.step();
    }
    assert_eq!(link.server.received, [(Unordered, b"later".to_vec())]);
}

#[test]
fn a_channel_idle_for_70_000_packets_delivers_promptly() {
    let mut link = Link::new().chatty();
    link.client.send(Ordered, b"before").unwrap();
    (0..70_000).for_each(|_| link.step());
    link.client.send(Ordered, b"after").unwrap();
    link.step();
    assert_eq!(link.server.received.len(), 2);
    link.run_ms(2000);
    assert_eq!(link.server.messages(Ordered), [&b"before"[..], b"after"]);
}

#[test]
fn counters_and_clocks_run_through_every_width() {
    for bits in [7, 14, 16, 31, 32, 63] {
        let mut link = Link::new().chatty();
        for side in [&mut link.client, &mut link.server] {
            side.connection.start_counters_at((1 << bits) - 20, (1 << bits) - 20);
        }
        // Send times are kept in 32 bits of microseconds.
        while link.now_us < (1 << 32) - 6_000_000 {
            link.now_us += 5_000_000;
            link.step();
        }
        let mut link = link.faulty(bits);
        exchange_mixed_messages(&mut link);
        assert!(link.now_us > 1 << 32 && link.client.connection.rtt_us() < 300_000);
    }
}

#[test]
fn a_connection_closes_before_its_sequence_wraps() {
    let mut link = Link::new().chatty();
    link.client.connection.start_counters_at(u64::MAX - 100, 0);
    link.run_ms(3000);
    assert_eq!(link.server.connection.closed(), Some(CloseReason::EXHAUSTED.into()));
    let ours = link.wire.iter().filter(|(to_server, _)| *to_server);
    assert!(
        ours.map(|(_, bytes)| Header::parse(bytes).unwrap().sequence).is_sorted_by(|a, b| a < b)
    );
}

#[test]
fn a_full_window_survives_a_two_second_blackout_unprompted() {
    let mut link = Link::new();
    link.loss = 1.0;
    let messages: Vec<_> = (0..200).map(|_| link.noise(1000)).collect();
    messages.iter().for_each(|message| link.client.send(Ordered, message).unwrap());
    link.run_ms(2000);
    link.loss = 0.0;
    assert!(link.run_until_server_has(1) <= 1000);
    link.run_until_server_has(200);
    assert_eq!(link.server.messages(Ordered), messages);
}

#[test]
fn every_size_is_delivered_whole_or_refused_at_the_call() {
    let mut link = Link::new();
    let noise = link.noise(MAX_MESSAGE_BYTES + 1);
    // Every size through three fragments; beyond that, the sizes on either side of a boundary.
    let boundaries =
        [8, 64, 65, 512, MAX_MESSAGE_BYTES / SEGMENT_BYTES].map(|count| count * SEGMENT_BYTES);
    let large =
        boundaries.into_iter().chain([MAX_MESSAGE_BYTES]).flat_map(|size| size - 1..=size + 1);
    for size in (0..=3 * SEGMENT_BYTES + 1).chain(large) {
        for channel in [Unreliable, Ordered, Unordered] {
            let limit_bytes =
                if channel == Unreliable { MAX_UNRELIABLE_BYTES } else { MAX_MESSAGE_BYTES };
            let result = link.client.send(channel, &noise[..size]);
            if size > limit_bytes {
                assert_eq!(result, Err(SendError::TooLarge { limit_bytes }));
            } else {
                link.run_until_server_has(1);
                assert!(
                    link.server.received == [(channel, noise[..size].to_vec())],
                    "{size} on {channel:?}"
                );
                link.server.received.clear();
            }
        }
    }
}

#[test]
fn only_large_messages_that_shrink_are_compressed() {
    for (len, compressed) in [(512, false), (513, true), (MAX_MESSAGE_BYTES, true)] {
        let mut link = Link::new();
        link.client.send(Ordered, &vec![9; len]).unwrap();
        link.run_until_server_has(1);
        assert!(link.server.messages(Ordered) == [vec![9; len]]);
        let header = Header::parse(&link.wire[0].1).unwrap();
        assert_eq!(
            (header.channel, header.flags.contains(Flags::COMPRESSED)),
            (Ordered, compressed)
        );
        assert!(link.wire.len() < 10);
    }
}

#[test]
fn acknowledgements_a_reply_and_the_tail_share_one_datagram() {
    let mut link = Link::new().chatty();
    link.step();
    link.server.send(Ordered, b"reply").unwrap();
    let datagrams = sent(|out| link.server.flush(link.now_us, out));
    assert_eq!(datagrams.len(), 1);
    assert!(Header::parse(&datagrams[0]).unwrap().flags.contains(Flags::ACKS));
    link.client.receive(link.now_us, server_path(), &datagrams[0]).unwrap();
    assert_eq!(link.client.messages(Ordered), [b"reply"]);
}

#[test]
fn a_backlog_is_refused_and_leaves_room_for_modest_connections() {
    let mut link = Link::with(Settings { pool_bytes: 100 * SEGMENT_BYTES, ..Settings::default() });
    let message = link.noise(1000);
    let accepted = (0..200).take_while(|_| link.server.send(Ordered, &message).is_ok()).count();
    assert_eq!((accepted, link.server.send(Ordered, &message)), (75, Err(SendError::Backlog)));
    let mut modest = Link::new().server.connection;
    assert_eq!(modest.sender(&mut link.server.host).bytes(Ordered, &message), Ok(()));
    link.run_ms(1000);
    assert_eq!(link.client.received.len(), accepted);
}

#[test]
fn the_round_trip_leaves_out_the_delay_of_acknowledgements() {
    let mut link = Link::new();
    link.delay_us = 3 * STEP_US..=3 * STEP_US;
    // The quiet server acknowledges only once a second.
    link.client.chatty = true;
    link.run_ms(60_000);
    assert!(
        link.client.connection.rtt_us().abs_diff(100_000) < 2000,
        "{}",
        link.client.connection.rtt_us()
    );
}

#[test]
fn the_unreliable_share_follows_loss_and_delay_and_recovers() {
    let faults: [fn(&mut Link); 2] =
        [|link| link.loss = 0.3, |link| link.delay_us = 250_000..=250_000];
    for fault in faults {
        let mut link = Link::new().chatty();
        link.run_ms(1000);
        assert_eq!(link.server.connection.unreliable_share(), 1.0);
        fault(&mut link);
        link.run_ms(4000);
        assert!(link.server.connection.unreliable_share() < 0.5);
        (link.loss, link.delay_us) = (0.0, 0..=0);
        link.run_ms(5000);
        assert_eq!(link.server.connection.unreliable_share(), 1.0);
    }
}

#[test]
fn keep_alives_hold_an_idle_connection_and_silence_ends_it() {
    let mut link = Link::new();
    link.run_ms(60_000);
    assert_eq!((link.client.connection.closed(), link.server.connection.closed()), (None, None));
    assert!(link.wire.len() <= 120);
    link.loss = 1.0;
    link.run_ms(10_100);
    assert_eq!(link.server.connection.closed(), Some(CloseReason::TIMED_OUT.into()));
}

#[test]
fn a_close_gives_its_reason_and_returns_the_memory() {
    let mut link = Link::new();
    let close = Close::new(CloseReason::SHUTTING_DOWN, 30);
    link.server.send(Ordered, b"never sent").unwrap();
    link.server.connection.close(&mut link.server.host, close);
    link.step();
    assert_eq!((link.client.connection.closed(), link.server.host.lent_bytes()), (Some(close), 0));
    assert_eq!(link.client.send(Ordered, b"late"), Err(SendError::NotOpen));
}

#[test]
fn the_tail_always_has_the_room_that_it_asked_for() {
    let mut link = Link::new().faulty(4);
    for _ in 0..3000 {
        for (channel, longest) in [(Ordered, 100), (Unordered, 5000)] {
            let len = link.random.usize(..longest);
            let message = link.noise(len);
            let _ = link.server.send(channel, &message);
        }
        let (server, out) = (&mut link.server, &mut SendBatch::default());
        server.connection.flush_with(link.now_us, &mut server.host, out, 800, |writer| {
            assert!(writer.room() >= 800)
        });
        link.step();
    }
    assert_eq!(link.server.connection.closed(), None);
}
