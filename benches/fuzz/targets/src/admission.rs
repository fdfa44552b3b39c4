//! Tokens, addresses and honest handshakes, the same in every run.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use throng_codec::ConnectionId;
use throng_netio::{
    Claims, ConnectToken, Connection, Dialer, Gate, GateSettings, Host, Path, SendBatch, TokenKey,
};

/// The wall clock when the monotonic one is zero.
const START_UNIX_S: u64 = 1_800_000_000;
pub const RUN: [u8; 16] = [7; 16];
pub const ID: ConnectionId = ConnectionId::new(0x01_0203);

pub fn unix_s(now_us: u64) -> u64 {
    START_UNIX_S + now_us / 1_000_000
}

pub fn server_path() -> Path {
    SocketAddr::from((Ipv4Addr::LOCALHOST, 3565)).into()
}

/// Four addresses, of which the first two differ only in their port.
pub fn client_path(number: u8) -> Path {
    let remote: SocketAddr = match number % 4 {
        port @ 0..2 => (Ipv4Addr::new(127, 0, 0, 2), 5000 + u16::from(port)).into(),
        2 => (Ipv4Addr::new(127, 0, 0, 3), 5000).into(),
        _ => (Ipv6Addr::LOCALHOST, 5000).into(),
    };
    remote.into()
}

pub fn gate_settings() -> GateSettings {
    GateSettings::new(TokenKey::new([1; 32]), RUN)
}

pub fn gate(settings: GateSettings) -> Gate {
    let mut gate = Gate::new(settings, 0, [2; 32]);
    gate.set_unix_time(unix_s(0));
    gate
}

pub fn claims(now_us: u64, player: u8) -> Claims {
    Claims::new(player.into(), RUN, 0, unix_s(now_us) + 60, None, None)
}

/// A player has one token, so its number serves as the token's entropy.
pub fn token(claims: &Claims) -> ConnectToken {
    gate_settings().key.mint("127.0.0.1:3565", claims, [claims.player as u8; 56])
}

pub fn secret(player: u8) -> [u8; 32] {
    [player; 32]
}

/// Runs a handshake without faults against `server`, which takes a request and adds its answer.
pub fn dial(
    now_us: u64,
    mut dialer: Dialer,
    host: &Host,
    mut server: impl FnMut(&mut [u8], &mut SendBatch),
) -> Connection {
    let mut exchange = || {
        let (mut request, mut answer) = (SendBatch::default(), SendBatch::default());
        dialer.flush(now_us, host, &mut request);
        server(request.datagrams_mut()[0].bytes_mut(), &mut answer);
        dialer.receive(now_us, answer.datagrams()[0].bytes()).expect("the answer is sound")
    };
    exchange();
    exchange().expect("an honest client is admitted")
}

/// Passes an honest request to `gate`, and accepts its sender if it applies.
pub fn admit(
    now_us: u64,
    gate: &mut Gate,
    request: &[u8],
    out: &mut SendBatch,
) -> Option<Connection> {
    let applicant = gate.receive(now_us, client_path(0), request, out);
    Some(gate.accept(now_us, applicant.expect("the request is sound")?, ID, out))
}
