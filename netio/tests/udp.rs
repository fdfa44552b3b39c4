//! Both back ends on real loopback sockets.
#![cfg(feature = "udp")]
#![allow(clippy::unwrap_used)]

use std::io::ErrorKind;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use throng_netio::udp::{Backend, Portable, bind, bind_group};
use throng_netio::{Path, SendBatch};

/// Only so that a broken back end fails instead of hanging.
const PATIENCE: Duration = Duration::from_secs(20);

fn address(text: &str) -> SocketAddr {
    text.parse().unwrap()
}

/// Runs `test` with each back end that this kernel allows.
fn each_back_end(test: impl Fn(fn(UdpSocket) -> Backend)) {
    test(Backend::portable);
    match Backend::uring(bind(address("127.0.0.1:0")).unwrap()) {
        Ok(_) => test(|socket| Backend::uring(socket).unwrap()),
        Err(error) => eprintln!("skipped io_uring: {error}"),
    }
}

fn client(text: &str) -> UdpSocket {
    let socket = UdpSocket::bind(text).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket
}

fn receive(backend: &mut Backend, count: usize) -> Vec<(Path, Vec<u8>)> {
    let (mut all, start) = (Vec::new(), Instant::now());
    while all.len() < count && start.elapsed() < PATIENCE {
        backend
            .receive(1000, |batch| all.extend(batch.iter().map(|it| (it.path, it.bytes.to_vec()))))
            .unwrap();
    }
    all
}

#[test]
fn replies_come_from_the_address_that_the_client_used() {
    let mut cases = vec![("127.0.0.1:0", "127.0.0.1"), ("0.0.0.0:0", "127.0.0.9")];
    if UdpSocket::bind("[::1]:0").is_ok() {
        cases.extend([("[::1]:0", "::1"), ("[::]:0", "::1"), ("[::]:0", "127.0.0.9")]);
    } else {
        eprintln!("skipped IPv6: there is no ::1");
    }
    each_back_end(|make| {
        for (listen, used) in &cases {
            let socket = bind(address(listen)).unwrap();
            let used = SocketAddr::new(used.parse().unwrap(), socket.local_addr().unwrap().port());
            let (mut backend, client) =
                (make(socket), client(if used.is_ipv4() { "127.0.0.1:0" } else { "[::1]:0" }));
            client.send_to(b"ping", used).unwrap();
            let (path, bytes) = receive(&mut backend, 1).remove(0);
            assert_eq!(bytes, b"ping");

            let mut batch = SendBatch::default();
            batch.push(path, b"pong");
            assert_eq!(backend.send(&mut batch).unwrap(), 0);
            assert_eq!(client.recv_from(&mut [0; 16]).unwrap(), (4, used));
        }
    });
}

#[test]
fn the_route_byte_picks_the_socket() {
    each_back_end(|make| {
        let sockets = bind_group(address("127.0.0.1:0"), 4).unwrap();
        let (to, client) = (sockets[0].local_addr().unwrap(), client("127.0.0.1:0"));
        let mut backends: Vec<_> = sockets.into_iter().map(make).collect();
        for index in 0..40 {
            client.send_to(&[9, 9, 9, index % 4], to).unwrap();
        }
        for (route, backend) in (0..).zip(&mut backends) {
            let routes: Vec<_> = receive(backend, 10).iter().map(|(_, bytes)| bytes[3]).collect();
            assert_eq!(routes, [route; 10]);
        }
    });
}

#[test]
fn a_second_group_on_the_same_port_is_refused() {
    let first = bind_group(address("127.0.0.1:0"), 2).unwrap();
    let second = bind_group(first[0].local_addr().unwrap(), 2);
    assert_eq!(second.unwrap_err().kind(), ErrorKind::AddrInUse);
}

#[test]
fn empty_and_oversized_datagrams_show_as_such() {
    each_back_end(|make| {
        let socket = bind(address("127.0.0.1:0")).unwrap();
        let (to, client) = (socket.local_addr().unwrap(), client("127.0.0.1:0"));
        let mut backend = make(socket);
        for len in [0, 1200, 1201, 9000, 1] {
            client.send_to(&vec![1; len], to).unwrap();
        }
        let lens: Vec<_> = receive(&mut backend, 5).iter().map(|(_, bytes)| bytes.len()).collect();
        assert_eq!(lens, [0, 1200, 1201, 1201, 1]);
    });
}

#[test]
fn a_backlog_larger_than_the_buffers_arrives_in_order_and_in_bounded_drains() {
    each_back_end(|make| {
        let socket = bind(address("127.0.0.1:0")).unwrap();
        let (to, client) = (socket.local_addr().unwrap(), client("127.0.0.1:0"));
        let mut backend = make(socket);
        let numbers: Vec<_> = (0..320u16).flat_map(u16::to_le_bytes).collect();
        for _ in 0..5 {
            for burst in numbers.chunks(2 * 64) {
                Portable::default().send_burst(&client, to, burst, 2).unwrap();
            }
            let mut bytes = Vec::new();
            let first = backend
                .receive(1, |batch| batch.iter().for_each(|it| bytes.extend(&*it.bytes)))
                .unwrap();
            assert!(first < 320);
            bytes.extend(
                receive(&mut backend, 320 - first).into_iter().flat_map(|(_, bytes)| bytes),
            );
            assert_eq!(bytes, numbers);
        }
    });
}

#[test]
fn a_datagram_that_the_kernel_refuses_does_not_stop_its_batch() {
    each_back_end(|make| {
        let (mut backend, client) =
            (make(bind(address("127.0.0.1:0")).unwrap()), client("127.0.0.1:0"));
        let mut batch = SendBatch::default();
        for index in 0..100 {
            let to =
                if index % 10 == 0 { address("127.0.0.1:0") } else { client.local_addr().unwrap() };
            batch.push(to.into(), &[index]);
        }
        assert_eq!(backend.send(&mut batch).unwrap(), 10);
        for index in (0..100).filter(|index| index % 10 != 0) {
            let mut byte = [0];
            client.recv(&mut byte).unwrap();
            assert_eq!(byte, [index]);
        }
    });
}
