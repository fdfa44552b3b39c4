//! The WebSocket gateway.

use std::io::{ErrorKind, Write};
use std::net::{SocketAddr, TcpStream, UdpSocket};
use std::time::{Duration, Instant};

use socket2::{Domain, Socket, Type};
use tempfile::tempdir;
use throng_client::{Channel, Client, Event, Input, Options, Session, Transport};
use throng_netio::SendBatch;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use crate::rig::{Server, eventually, report, wait_for};

type Peer = WebSocket<TcpStream>;

/// Fails with the status of the refusal.
fn open_from(server: &Server, origin: Option<&str>) -> Result<Peer, u16> {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    socket.connect(&server.http_address().parse::<SocketAddr>().unwrap().into()).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let url = format!("ws://{}/api/v1/gateway", server.http_address());
    let mut request = url.into_client_request().unwrap();
    request
        .headers_mut()
        .extend(origin.map(|it| (Some("origin".parse().unwrap()), it.parse().unwrap())));
    tungstenite::client(request, socket.into()).map(|(peer, _)| peer).map_err(|error| match error {
        HandshakeError::Failure(Error::Http(response)) => response.status().as_u16(),
        other => panic!("{other}"),
    })
}

fn close_code(mut peer: Peer) -> u16 {
    peer.get_ref().set_nonblocking(false).unwrap();
    loop {
        if let Message::Close(Some(frame)) = peer.read().unwrap() {
            assert!(!frame.reason.is_empty());
            return frame.code.into();
        }
    }
}

fn assert_answered(client: &mut Client) {
    client.ping(Channel::Ordered, b"there?").unwrap();
    wait_for(client, |event| matches!(event, Event::Pong(..)));
}

#[test]
fn a_client_falls_back_when_udp_is_blocked_and_outlives_its_websocket() {
    let (folder, void) = (tempdir().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let blocked = void.local_addr().unwrap().to_string();
    let server = Server::start(folder.path(), "", &["--public-addr", &blocked]);
    let account = server.account("ada");
    let character = account.create("Ada").unwrap().id;
    let mut client = Client::play(&account, character, Options::default()).unwrap();
    assert_eq!(client.transport(), Transport::Udp);
    wait_for(&mut client, |event| matches!(event, Event::Joined(_)));
    assert_eq!(client.transport(), Transport::Gateway);
    client.rebind().unwrap();
    assert_answered(&mut client);
}

#[test]
fn bots_play_through_it() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "shards = 2", &[]);
    let nowhere = UdpSocket::bind("127.0.0.1:0").unwrap();
    let nowhere = nowhere.local_addr().unwrap().to_string();
    let flags = ["bots", "--gateway", "--server", &nowhere, "--players", "40", "--seconds", "1"];
    let report = report(server.folder, &flags);
    assert!(report["joined"] == 40 && report["mean_in_view"].as_f64() > Some(1.0), "{report}");
}

#[test]
fn only_the_pages_of_allowed_origins_get_in_and_only_so_many() {
    let folder = tempdir().unwrap();
    let config = "allowed_origins = ['https://Play.example.com:443/']\ngateway_connections = 3";
    let server = Server::start(folder.path(), config, &[]);
    for origin in [
        "https://play.example.com.evil.test",
        "http://play.example.com",
        "null",
        "http://127.0.0.1",
    ] {
        assert_eq!(open_from(&server, Some(origin)).err(), Some(403), "{origin}");
    }
    let own = format!("http://{}", server.http_address());
    let [first, _second, _third] = [None, Some(&own[..]), Some("https://play.example.com")]
        .map(|it| open_from(&server, it).unwrap());
    assert_eq!(open_from(&server, None).err(), Some(503));
    drop(first);
    eventually(|| open_from(&server, None).is_ok());
}

#[test]
fn a_bad_peer_is_closed_with_its_reason_while_another_plays() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "timeout_s = 3", &[]);
    let mut options = Options::default();
    options.transport = Transport::Gateway;
    let mut player =
        Client::connect_with(server.token(1), server.portal().gateway(), options).unwrap();
    wait_for(&mut player, |event| matches!(event, Event::Joined(_)));

    let junk = |len| Message::binary(vec![0; len]);
    let send = |peer: &mut Peer, message| peer.send(message).unwrap();
    type Misdeed<'a> = &'a (dyn Fn(&mut Peer) + Sync);
    let misdeeds: [(u16, Misdeed); 8] = [
        (1009, &|peer| send(peer, junk(1201))),
        // It claims four gigabytes.
        (1009, &|peer| peer.get_mut().write_all(b"\x82\xff\0\0\0\x01\0\0\0\0mask").unwrap()),
        (1003, &|peer| send(peer, Message::text("hello"))),
        (1002, &|peer| peer.get_mut().write_all(b"\xff\x80mask").unwrap()),
        (1008, &|peer| (0..6000).for_each(|_| peer.write(junk(1)).unwrap())),
        (4000, &|_| {}),
        (4002, &|peer| {
            for _ in 0..50 {
                send(peer, junk(40));
                std::thread::sleep(Duration::from_millis(100));
            }
        }),
        (4001, &|peer| ask_without_reading(&server, peer)),
    ];
    std::thread::scope(|scope| {
        let peers = misdeeds.map(|(code, misbehave)| {
            let mut peer = open_from(&server, None).unwrap();
            scope.spawn(move || {
                misbehave(&mut peer);
                let _ = peer.flush();
                assert_eq!(close_code(peer), code);
            })
        });
        while !peers.iter().all(|peer| peer.is_finished()) {
            assert_answered(&mut player);
        }
    });
    let metrics = server.get("/metrics", "").1;
    assert!(metrics.contains("throng_gateway_ends_total{reason=\"oversized\"} 2"), "{metrics}");
}

/// Joins, and then has the server send more than the socket holds, until it has been dropped.
fn ask_without_reading(server: &Server, peer: &mut Peer) {
    let mut options = Options::default();
    options.timeout_ms = u32::MAX;
    let mut session = Session::new(server.token(2), server.address().parse().unwrap(), options, 7);
    let (epoch, mut out) = (Instant::now(), SendBatch::default());
    peer.get_ref().set_nonblocking(true).unwrap();
    eventually(|| {
        let now_us = epoch.elapsed().as_micros() as u64;
        while session.me().is_none() {
            match peer.read() {
                Ok(message) => _ = session.receive(now_us, &mut message.into_data().to_vec()),
                Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) => panic!("{error}"),
            }
        }
        let noise: Vec<_> = std::iter::repeat_with(|| fastrand::u8(..)).take(1000).collect();
        let _ = session.ping(Channel::Unreliable, &noise);
        session.update(now_us, Input::default(), &mut out);
        out.datagrams().iter().for_each(|it| _ = peer.send(Message::binary(it.bytes().to_vec())));
        out.clear();
        session.me().is_some() && server.total("counters", "players") == 1
    });
    // The shard and the gateway lose patience at about the same time.
    std::thread::sleep(Duration::from_secs(1));
}
