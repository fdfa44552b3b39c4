//! Forgery, replay, key rotation and changes of address.

use std::collections::BTreeSet;

use throng_codec::Channel::Ordered;
use throng_codec::{Flags, Header};

use super::link::*;
use crate::*;

fn last_from_client(link: &Link) -> Vec<u8> {
    link.wire.iter().rfind(|(to_server, _)| *to_server).unwrap().1.clone()
}

#[test]
fn a_bad_tag_with_a_huge_sequence_changes_neither_window_timeout_nor_address() {
    let mut link = Link::new().chatty();
    link.run_ms(100);
    let mut forged = last_from_client(&link);
    forged[6..14].copy_from_slice(&(u64::MAX - 9).to_le_bytes());
    let attack =
        |link: &mut Link| link.server.receive(link.now_us, path("127.0.0.66:666"), &forged);

    assert_eq!(attack(&mut link), Err(DropReason::Forged));
    link.client.send(Ordered, b"still in the window").unwrap();
    link.step();
    assert_eq!(link.server.received.len(), 1);

    link.loss = 1.0;
    for _ in 0..9 {
        link.run_ms(1000);
        assert_eq!(attack(&mut link), Err(DropReason::Forged));
    }
    link.run_ms(1100);
    assert_eq!(link.server.connection.closed(), Some(CloseReason::TIMED_OUT.into()));
    assert_eq!((link.server.connection.path(), link.misdirected.len()), (client_path(), 0));
}

#[test]
fn no_altered_shortened_or_lengthened_datagram_is_accepted() {
    let mut link = Link::new();
    link.client.send(Ordered, b"genuine").unwrap();
    let genuine = sent(|out| link.client.flush(0, out)).remove(0);
    let mut receive = |datagram: &[u8]| link.server.receive(0, client_path(), datagram);
    for bit in 0..genuine.len() * 8 {
        let mut altered = genuine.clone();
        altered[bit / 8] ^= 1 << (bit % 8);
        assert!(receive(&altered).is_err() && receive(&genuine[..bit / 8]).is_err());
    }
    assert_eq!(receive(&[&genuine[..], &[0; 1200]].concat()), Err(DropReason::Oversized));
    assert_eq!((receive(&genuine), receive(&genuine)), (Ok(()), Err(DropReason::Replayed)));
    assert_eq!(link.server.messages(Ordered), [b"genuine"]);
}

#[test]
fn every_replay_is_dropped_however_old() {
    let mut link = Link::new().chatty();
    link.run_ms(5000);
    for (_, datagram) in link.wire.iter().filter(|(to_server, _)| *to_server) {
        assert_eq!(
            link.server.receive(link.now_us, client_path(), datagram),
            Err(DropReason::Replayed)
        );
    }
}

#[test]
fn keys_rotate_under_faults_and_no_nonce_repeats() {
    let settings = Settings { key_lifetime_us: 1_000_000, ..Settings::default() };
    let mut link = Link::with(settings).chatty().faulty(5);
    for round in 0..1200u32 {
        link.client.send(Ordered, &round.to_le_bytes()).unwrap();
        link.step();
    }
    link.run_until_server_has(1200);
    assert!(
        link.server.drops.iter().chain(&link.client.drops).all(|&it| it == DropReason::Replayed)
    );
    for direction in [true, false] {
        let ours = link.wire.iter().filter(|(to_server, _)| *to_server == direction);
        let headers: Vec<_> = ours.map(|(_, bytes)| Header::parse(bytes).unwrap()).collect();
        let phase = |header: &Header| header.flags.contains(Flags::KEY_PHASE);
        assert!(headers.chunk_by(|a, b| phase(a) == phase(b)).count() >= 15);
        assert_eq!(
            headers.iter().map(|it| it.sequence).collect::<BTreeSet<_>>().len(),
            headers.len()
        );
    }
}

#[test]
fn a_key_does_not_rotate_until_its_phase_is_acknowledged() {
    let mut link =
        Link::with(Settings { key_lifetime_us: 100_000, ..Settings::default() }).chatty();
    link.loss = 1.0;
    link.run_ms(3000);
    assert!(
        link.wire
            .iter()
            .all(|(_, it)| !Header::parse(it).unwrap().flags.contains(Flags::KEY_PHASE))
    );
}

#[test]
fn play_goes_on_when_the_port_and_then_the_address_change() {
    let mut link = Link::new().chatty().faulty(8);
    for (round, address) in
        ["127.0.0.2:6000", "127.0.0.3:6000", "[::1]:7000"].into_iter().enumerate()
    {
        link.client_path = path(address);
        link.server.send(Ordered, address.as_bytes()).unwrap();
        link.run_ms(5000);
        assert_eq!(link.server.connection.path(), path(address));
        assert_eq!(link.client.received[round..], [(Ordered, address.as_bytes().to_vec())]);
    }
}

#[test]
fn a_datagram_copied_from_a_third_address_redirects_nothing() {
    let mut link = Link::new().chatty();
    let third = path("127.0.0.66:666");
    link.run_ms(100);
    let replayed = last_from_client(&link);
    assert_eq!(link.server.receive(link.now_us, third, &replayed), Err(DropReason::Replayed));
    link.run_ms(500);
    assert!(link.misdirected.is_empty());

    // A copy that wins the race is genuine. It earns one small challenge, and nothing else.
    let raced = sent(|out| link.client.flush(link.now_us, out)).remove(0);
    link.server.receive(link.now_us, third, &raced).unwrap();
    link.run_ms(2000);
    let [(_, challenge)] = &link.misdirected[..] else { panic!("{:?}", link.misdirected) };
    assert!(challenge.len() <= raced.len());

    // Relaying the challenge does not help: the answer comes from the client's own address.
    link.client.receive(link.now_us, server_path(), &challenge.clone()).unwrap();
    link.run_ms(2000);
    assert_eq!((link.server.connection.path(), link.misdirected.len()), (client_path(), 1));
}

#[test]
fn a_moved_connection_keeps_its_queues_and_the_client_follows_the_newest_route() {
    let mut link = Link::new();
    link.server.chatty = true;
    let message = link.noise(30_000);
    link.server.send(Ordered, &message).unwrap();
    let late = sent(|out| link.server.flush(0, out)).remove(0);

    link.server.connection.detach(&mut link.server.host);
    assert_eq!(link.server.host.lent_bytes(), 0);
    link.server.host = Host::new(Settings::default());
    link.server.connection.attach(&mut link.server.host, 5);
    link.step();
    link.client.receive(link.now_us, server_path(), &late).unwrap();
    assert_eq!(link.client.connection.route(), 5);
    link.run_ms(2000);
    assert_eq!((link.client.messages(Ordered), link.server.host.lent_bytes()), (vec![message], 0));
}
