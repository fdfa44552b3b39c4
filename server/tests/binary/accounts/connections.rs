//! Bad requests, and connections that are too many or too slow.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use tempfile::tempdir;

use super::by_hand::send;
use super::*;
use crate::rig::eventually;

const REALMS: &str = "GET /api/v1/realms HTTP/1.1\r\nhost: test\r\n\r\n";

pub fn open(server: &Server, sent: &str) -> TcpStream {
    let mut stream = TcpStream::connect(server.http_address()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    // The server may have closed it already.
    let _ = stream.write_all(sent.as_bytes());
    stream
}

/// All that the server sends before it closes the connection.
pub fn rest(mut stream: TcpStream) -> String {
    let mut bytes = Vec::new();
    if let Err(error) = stream.read_to_end(&mut bytes) {
        assert_eq!(error.kind(), ErrorKind::ConnectionReset);
    }
    String::from_utf8_lossy(&bytes).into()
}

fn is_answered(mut stream: &TcpStream) -> bool {
    stream.read(&mut [0; 1024]).is_ok_and(|length| length > 0)
}

#[test]
fn a_bad_request_gets_json_that_names_the_cause() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "");
    let bearer = format!("bearer {}", server.account("ada").session());
    let long = format!(r#"{{"name": "{}"}}"#, "a".repeat(5000));
    let cases = [
        ("GET", "/nothing", "", (404, "no_such_route")),
        ("PUT", "/realms", "", (405, "no_such_route")),
        ("POST", "/challenges", "", (400, "bad_request")),
        ("POST", "/challenges", r#"{"name": 7}"#, (400, "bad_request")),
        ("POST", "/challenges", &"[".repeat(4000), (400, "bad_request")),
        ("POST", "/challenges", &long, (413, "bad_request")),
        ("POST", "/characters", r#"{"name": "A"}"#, (400, "name_length")),
        ("POST", "/characters", r#"{"name": "Ada", "later": true}"#, (200, "")),
        ("POST", "/characters", r#"{"name": "Ada"}"#, (409, "name_taken")),
        ("DELETE", "/characters/-1", "", (400, "bad_request")),
        ("DELETE", "/characters/18446744073709551615", "", (400, "bad_request")),
        ("DELETE", "/characters/9223372036854775807", "", (404, "no_such_character")),
    ];
    for (method, route, body, outcome) in cases {
        let answer = send(&server, method, route, &[("authorization", &bearer)], body);
        assert_eq!(answer.outcome(), outcome, "{method} {route}");
    }
    let admin = format!("Bearer {}", server.admin_token());
    for header in ["", "Bearer", "Bearer 00", &bearer[..bearer.len() - 2], &admin] {
        let answer = send(&server, "GET", "/characters", &[("authorization", header)], "");
        assert_eq!(answer.outcome(), (401, "bad_session"));
        assert_eq!(answer.headers["cache-control"], "no-store");
    }
    let huge = format!("GET /api/v1/realms HTTP/1.1\r\nfill: {}\r\n\r\n", "a".repeat(100_000));
    assert!(!rest(open(&server, &huge)).contains("200 OK"));
}

#[test]
fn silent_slow_and_idle_connections_are_closed() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "http_timeout_s = 1");
    let unfinished = "POST /api/v1/challenges HTTP/1.1\r\ncontent-length: 20\r\n\r\n{";
    let streams = ["", "GET /api/v1/rea", unfinished, REALMS].map(|sent| open(&server, sent));
    let [_, _, slow, idle] = streams.map(rest);
    assert!(slow.contains("timed_out") && idle.contains("200 OK"), "{slow} {idle}");
}

#[test]
fn a_source_has_only_so_many_connections() {
    let folder = tempdir().unwrap();
    let server = start(&folder, "http_connections_per_source = 2\nhttp_timeout_s = 300");
    let [first, second] = [0; 2].map(|_| open(&server, REALMS));
    assert!(is_answered(&first) && is_answered(&second));
    assert_eq!(rest(open(&server, REALMS)), "");
    drop(first);
    eventually(|| is_answered(&open(&server, REALMS)));
}

#[test]
fn a_proxy_is_held_only_to_the_limit_for_all_beyond_which_connections_wait() {
    let folder = tempdir().unwrap();
    let limits = "http_connections = 2\nhttp_connections_per_source = 1\nhttp_timeout_s = 300";
    let server = start(&folder, &format!("{limits}\ntrusted_proxies = [\"127.0.0.1\"]"));
    let [first, second, third] = [0; 3].map(|_| open(&server, REALMS));
    assert!(is_answered(&first) && is_answered(&second));
    third.set_read_timeout(Some(Duration::from_millis(200))).unwrap();
    assert!(!is_answered(&third));
    drop(first);
    eventually(|| is_answered(&third));
}
