//! Tokens, cookies and refusals.

use throng_codec::Channel::Ordered;
use throng_codec::{ConnectionId, Header};

use super::link::*;
use crate::limits::COOKIE_LIFETIME_US;
use crate::*;

fn refusal(gate: &mut Gate, token: ConnectToken, attempt: u64) -> Option<CloseReason> {
    shake(gate, dialer(token, attempt)).err().map(|close| close.reason)
}

/// Whether the gate found an applicant, and its answers.
fn knock(
    gate: &mut Gate,
    now_us: u64,
    from: Path,
    datagram: &[u8],
) -> (Result<bool, DropReason>, Vec<Vec<u8>>) {
    let mut verdict = Ok(false);
    let answers =
        sent(|out| verdict = gate.receive(now_us, from, datagram, out).map(|it| it.is_some()));
    (verdict, answers)
}

fn next_request(dialer: &mut Dialer, now_us: u64) -> Vec<u8> {
    sent(|out| dialer.flush(now_us, &Host::new(Settings::default()), out)).remove(0)
}

/// Takes a dialer as far as its Connect.
fn connect_from(gate: &mut Gate, dialer: &mut Dialer, from: Path) -> Vec<u8> {
    let (_, answers) = knock(gate, 0, from, &next_request(dialer, 0));
    dialer.receive(0, &answers[0]).unwrap();
    next_request(dialer, 0)
}

fn with_checksum(mut datagram: Vec<u8>) -> Vec<u8> {
    let (checked, checksum) = datagram.split_last_chunk_mut().unwrap();
    *checksum = crc32c::crc32c(checked).to_le_bytes();
    datagram
}

#[test]
fn no_answer_is_larger_than_its_request() {
    let (.., transcript) = shake(&mut gate(), dialer(token(claims()), 1)).unwrap();
    assert_eq!(transcript.len(), 4);
    assert!(transcript.chunks(2).all(|pair| pair[1].len() <= pair[0].len()));
    let unpadded = with_checksum(transcript[0][..transcript[0].len() - 1].to_vec());
    assert_eq!(
        knock(&mut gate(), 0, client_path(), &unpadded),
        (Err(DropReason::Malformed), vec![])
    );
}

#[test]
fn bad_tokens_are_refused_with_their_reason() {
    let changed = |change: fn(&mut Claims)| {
        let mut claims = claims();
        change(&mut claims);
        token(claims)
    };
    let cases = [
        (changed(|it| it.expires_unix_s = UNIX_S - 1), CloseReason::EXPIRED_TOKEN),
        (changed(|it| it.expires_unix_s = u64::MAX), CloseReason::INVALID_TOKEN),
        (changed(|it| it.shard = 1), CloseReason::INVALID_TOKEN),
        (TokenKey::new([9; 32]).mint("", &claims(), [0; 56]), CloseReason::INVALID_TOKEN),
    ];
    for (token, reason) in cases {
        assert_eq!(refusal(&mut gate(), token, 1), Some(reason));
    }
}

#[test]
fn a_token_opens_one_connection() {
    let mut gate = gate();
    let token = ConnectToken::from_bytes(&token(claims()).to_bytes()).unwrap();
    assert_eq!(refusal(&mut gate, token.clone(), 1), None);
    assert_eq!(refusal(&mut gate, token, 2), Some(CloseReason::SPENT_TOKEN));
}

#[test]
fn an_eavesdropper_cannot_spend_a_token() {
    let (mut gate, thief) = (gate(), path("127.0.0.66:666"));
    let honest = connect_from(&mut gate, &mut dialer(token(claims()), 1), client_path());
    assert_eq!(knock(&mut gate, 0, thief, &honest).0, Err(DropReason::BadCookie));

    // The wire shows the sealed part of the token, and not its secret.
    let mut seen = token(claims()).to_bytes();
    seen[20] ^= 1;
    let stolen =
        connect_from(&mut gate, &mut dialer(ConnectToken::from_bytes(&seen).unwrap(), 2), thief);
    assert_eq!(knock(&mut gate, 0, thief, &stolen), (Err(DropReason::Forged), vec![]));
    assert_eq!(knock(&mut gate, 0, client_path(), &honest).0, Ok(true));
}

#[test]
fn a_restarted_server_refuses_an_old_token() {
    let mut restarted = gate_with(GateSettings::new(key(), [8; 16]), 3);
    assert_eq!(refusal(&mut restarted, token(claims()), 1), Some(CloseReason::INVALID_TOKEN));
}

#[test]
fn the_same_token_never_leads_to_the_same_keys() {
    // Even if a restart kept its run, and the client its attempt; or the server its randomness.
    let first_datagrams = [(2, 1), (3, 1), (2, 9)].map(|(seed, attempt)| {
        let mut gate = gate_with(GateSettings::new(key(), RUN), seed);
        let (client, server, _) = shake(&mut gate, dialer(token(claims()), attempt)).unwrap();
        let mut link = Link::between(client, server, Settings::default());
        link.client.send(Ordered, b"the same").unwrap();
        link.server.send(Ordered, b"the same").unwrap();
        link.step();
        [link.wire[0].1.clone(), link.wire[1].1.clone()]
    });
    let mut sealed = first_datagrams.concat();
    assert!(sealed.iter().all(|it| it[..Header::BYTES] == sealed[0][..Header::BYTES]));
    sealed.sort();
    sealed.dedup();
    assert_eq!(sealed.len(), 6);
}

#[test]
fn a_repeated_connect_repeats_the_accept_and_opens_nothing() {
    let (mut gate, mut dialer) = (gate(), dialer(token(claims()), 1));
    let connect = connect_from(&mut gate, &mut dialer, client_path());
    let lost = sent(|out| {
        let applicant = gate.receive(0, client_path(), &connect, out).unwrap().unwrap();
        gate.accept(0, applicant, ConnectionId::new(77), out);
    });
    let repeat = next_request(&mut dialer, 250_000);
    assert_eq!(knock(&mut gate, 250_000, client_path(), &repeat), (Ok(false), lost.clone()));
    assert_eq!(dialer.receive(250_000, &lost[0]).unwrap().unwrap().id(), ConnectionId::new(77));
    assert!(dialer.receive(250_000, &lost[0]).is_err());
}

#[test]
fn a_stale_cookie_is_replaced() {
    let (mut gate, mut dialer) = (gate(), dialer(token(claims()), 1));
    let connect = connect_from(&mut gate, &mut dialer, client_path());
    let later_us = COOKIE_LIFETIME_US + 1;
    let (verdict, answers) = knock(&mut gate, later_us, client_path(), &connect);
    assert_eq!(verdict, Err(DropReason::BadCookie));
    dialer.receive(0, &answers[0]).unwrap();
    assert_eq!(
        knock(&mut gate, later_us, client_path(), &next_request(&mut dialer, 0)).0,
        Ok(true)
    );
}

#[test]
fn old_builds_and_other_versions_are_told_to_update() {
    let settings =
        GateSettings { min_build: 10, capabilities: 0b110, ..GateSettings::new(key(), RUN) };
    let build = |build| Dialer::new(token(claims()), server_path(), 1, build, 0b011);
    let mut gate = gate_with(settings, 2);
    assert_eq!(shake(&mut gate, build(9)).err(), Some(CloseReason::UPDATE_REQUIRED.into()));
    let (client, server, transcript) = shake(&mut gate, build(10)).unwrap();
    assert_eq!((client.capabilities(), server.capabilities()), (0b010, 0b010));

    let mut hello = transcript[0].clone();
    hello[Header::BYTES] += 1;
    assert_eq!(knock(&mut gate, 0, client_path(), &hello), (Err(DropReason::BadChecksum), vec![]));
    let (verdict, answers) = knock(&mut gate, 0, client_path(), &with_checksum(hello));
    assert_eq!((verdict, answers.len()), (Err(DropReason::Outdated), 1));
}

#[test]
fn a_flooding_source_is_limited_without_harm_to_others_or_to_its_proven_self() {
    let mut gate = gate_with(
        GateSettings { source_rate: Rate::new(10, 5), ..GateSettings::new(key(), RUN) },
        2,
    );
    let connect = connect_from(&mut gate, &mut dialer(token(claims()), 1), client_path());
    let hello = next_request(&mut dialer(token(claims()), 2), 0);
    let mut answered = |address: &dyn Fn(u16) -> String| {
        (0..100)
            .filter(|&index| knock(&mut gate, 0, path(&address(index)), &hello).0.is_ok())
            .count()
    };
    assert_eq!(answered(&|index| format!("127.0.0.2:{}", 1000 + index)), 4);
    assert_eq!(answered(&|index| format!("[2001:db8::{index}]:1000")), 5);
    assert_eq!(answered(&|index| format!("127.0.1.{index}:1000")), 100);
    assert_eq!(knock(&mut gate, 0, client_path(), &connect).0, Ok(true));
}

#[test]
fn a_dialer_gives_up_on_a_silent_server() {
    let (mut dialer, host) = (dialer(token(claims()), 1), Host::new(Settings::default()));
    let requests = sent(|out| (0..700).for_each(|step| dialer.flush(step * STEP_US, &host, out)));
    assert_eq!((requests.len(), dialer.failure()), (40, Some(CloseReason::TIMED_OUT.into())));
}

#[test]
fn a_second_retry_does_not_replace_the_cookie_that_spent_the_token() {
    let (mut gate, mut dialer) = (gate(), dialer(token(claims()), 1));
    let stale = connect_from(&mut gate, &mut dialer, path("127.0.0.2:4999"));
    let retries = [(); 2].map(|()| knock(&mut gate, 0, client_path(), &stale).1.remove(0));
    assert!(retries[0].len() <= stale.len());
    dialer.receive(0, &retries[0]).unwrap();
    let accept = sent(|out| {
        let applicant =
            gate.receive(0, client_path(), &next_request(&mut dialer, 0), out).unwrap().unwrap();
        gate.accept(0, applicant, ConnectionId::new(1), out);
    });
    dialer.receive(0, &retries[1]).unwrap();
    assert!(dialer.receive(0, &accept[0]).unwrap().is_some());
}

#[test]
fn hellos_from_many_sources_do_not_crowd_out_a_proven_client() {
    let mut gate = gate();
    let connect = connect_from(&mut gate, &mut dialer(token(claims()), 1), client_path());
    let hello = next_request(&mut dialer(token(claims()), 2), 0);
    let spoofed = (0..3000).map(|index| path(&format!("127.1.{}.{}:1", index / 256, index % 256)));
    assert_eq!(spoofed.filter(|&from| knock(&mut gate, 0, from, &hello).0.is_ok()).count(), 2047);
    assert_eq!(knock(&mut gate, 0, client_path(), &connect).0, Ok(true));
}
