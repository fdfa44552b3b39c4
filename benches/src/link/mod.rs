//! Both ends of Throng's transport, with no game on top and no I/O below.
//!
//! The keys and the entropy are fixed, so that runs repeat. Nothing here is fit for a real server.

mod caller;
mod listener;
mod pair;

use std::net::Ipv4Addr;

use throng_netio::{Connection, GateSettings, Host, SendBatch, TokenKey};

pub use self::caller::Caller;
pub use self::listener::Listener;
pub use self::pair::{Direction, Pair};

/// The wall clock. It stands still, so no token expires.
pub const UNIX_S: u64 = 1_800_000_000;

/// The settings of a gate that admits every [`Caller`].
pub fn gate_settings() -> GateSettings {
    GateSettings::new(TokenKey::new([1; 32]), [2; 16])
}

/// A loopback address for each client, because a gate limits the handshakes of one address.
pub fn client_ip(client: u16) -> Ipv4Addr {
    let [high, low] = client.to_be_bytes();
    Ipv4Addr::new(127, 1, high, low)
}

/// One connection's turn to send: an unreliable message, or else whatever its timers ask for.
#[inline]
fn send(
    connection: &mut Connection,
    now_us: u64,
    host: &mut Host,
    out: &mut SendBatch,
    message: Option<&[u8]>,
) {
    if let Some(message) = message {
        connection.flush_with(now_us, host, out, message.len(), |writer| writer.bytes(message));
    } else if connection.due_us(host) <= now_us {
        connection.flush(now_us, host, out);
    }
}
