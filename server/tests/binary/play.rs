//! A client's whole stay on a running server.

use std::net::UdpSocket;

use rustix::process::Signal;
use tempfile::tempdir;
use throng_client::{Channel, Client, CloseReason, Event, Input, Options};

use crate::rig::*;

const SMALL_WORLD: &str = "map_side_cells = 32\ncreatures = 5\nshards = 2\n";

fn closed_with(client: &mut Client) -> CloseReason {
    let Event::Closed(close) = wait_for(client, |event| matches!(event, Event::Closed(_))) else {
        unreachable!()
    };
    close.reason
}

#[test]
fn a_client_crosses_a_border_changes_its_port_and_exchanges_a_mebibyte() {
    let ipv6 = UdpSocket::bind("[::1]:0").is_ok();
    for (io, listen) in
        back_ends().into_iter().zip(["127.0.0.1:0", if ipv6 { "[::1]:0" } else { "127.0.0.1:0" }])
    {
        let folder = tempdir().unwrap();
        let corridor = format!("type octile\nheight 1\nwidth 12\nmap\n{}\n", ".".repeat(12));
        std::fs::write(folder.path().join("corridor.map"), corridor).unwrap();
        let server = Server::start(
            folder.path(),
            "shards = 2",
            &["--map", "corridor.map", "--io", io, "--listen", listen],
        );
        assert!(server.banner.contains(&format!("{io} back end")));
        let mut client = server.join(1);
        for (heading, end_m) in [(0.0, 11.7), (std::f32::consts::PI, 0.3)] {
            eventually(|| {
                client.update(Input::walking(heading));
                (client.me().unwrap().position[0] - end_m).abs() < 0.1
            });
        }
        client.rebind().unwrap();

        let payload: Vec<_> = (0..(1 << 20) - 7)
            .map(|index: u64| (index.wrapping_mul(index) % 65_521) as u8)
            .collect();
        client.ping(Channel::Unordered, &payload).unwrap();
        assert!(
            wait_for(&mut client, |event| matches!(event, Event::Pong(..)))
                == Event::Pong(Channel::Unordered, payload)
        );
        assert!(server.total("counters", "handoffs") >= 1);
        drop(client);
        eventually(|| server.total("counters", "leaves") == 1);
    }
}

#[test]
fn both_signals_stop_the_server_cleanly_and_tell_the_players() {
    for (io, signal) in
        back_ends().into_iter().flat_map(|io| [(io, Signal::INT), (io, Signal::TERM)])
    {
        let folder = tempdir().unwrap();
        let server = Server::start(folder.path(), SMALL_WORLD, &["--io", io]);
        let mut client = server.join(1);
        assert!(server.signal(signal).success());
        assert_eq!(closed_with(&mut client), CloseReason::SHUTTING_DOWN);
    }
}

#[test]
fn a_killed_server_restarts_on_its_port_with_its_key_and_refuses_old_tokens() {
    let folder = tempdir().unwrap();
    let key = || std::fs::read(folder.path().join("throng-data/token.key")).unwrap();
    let first = Server::start(folder.path(), SMALL_WORLD, &[]);
    let (address, old_token, old_key) = (first.address().to_owned(), first.token(1), key());
    first.signal(Signal::KILL);
    assert!(error(folder.path(), &["bots"]).contains("no server is running"));

    let second = Server::start(folder.path(), SMALL_WORLD, &["--listen", &address]);
    assert_eq!(
        closed_with(&mut Client::connect(old_token, Options::default()).unwrap()),
        CloseReason::INVALID_TOKEN
    );
    assert!(second.join(1).me().is_some() && key() == old_key);
}

#[test]
fn a_key_of_a_later_release_is_refused_without_advice_to_delete_it() {
    for name in ["token.key", "token.key.previous"] {
        let folder = tempdir().unwrap();
        drop(Server::start(folder.path(), SMALL_WORLD, &[]));
        std::fs::write(folder.path().join("throng-data").join(name), "throng2_00\n").unwrap();
        let said = error(folder.path(), &["serve"]);
        let cause = format!("{name}: a later release has written it, in format 2");
        assert!(said.contains(&cause) && !said.contains("delete"), "{said}");
    }
}

#[test]
fn an_old_build_is_told_to_update() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), &format!("{SMALL_WORLD}min_build = 5"), &[]);
    assert_eq!(
        closed_with(&mut Client::connect(server.token(1), Options::default()).unwrap()),
        CloseReason::UPDATE_REQUIRED
    );
}

#[test]
fn junk_is_counted_by_reason_while_play_goes_on() {
    for io in back_ends() {
        let folder = tempdir().unwrap();
        let server = Server::start(folder.path(), SMALL_WORLD, &["--io", io]);
        let (mut client, socket) = (server.join(1), UdpSocket::bind("127.0.0.1:0").unwrap());
        for (reason, junk) in [
            ("malformed", vec![]),
            ("oversized", vec![0; 5000]),
            ("unknown_connection", vec![2; 60]),
        ] {
            socket.send_to(&junk, server.address()).unwrap();
            eventually(|| server.total("dropped", reason) == 1);
        }
        client.ping(Channel::Ordered, b"still here").unwrap();
        wait_for(&mut client, |event| matches!(event, Event::Pong(..)));
    }
}

#[test]
fn health_checks_are_open_and_the_api_needs_the_token() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), SMALL_WORLD, &[]);
    eventually(|| server.get("/readyz", "") == (200, "ready\n".into()));
    assert_eq!(server.get("/healthz", ""), (200, "ok\n".into()));
    for route in ["/api/v1/stats", "/api/v1/census"] {
        assert_eq!(
            [server.get(route, "wrong").0, server.get(route, &server.admin_token()).0],
            [401, 200]
        );
    }
    assert_eq!(
        server.get(&format!("/api/v1/census?tick={}", u64::MAX), &server.admin_token()).0,
        400
    );
}
