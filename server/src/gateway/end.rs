//! Why a gateway connection ends.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use axum::extract::ws::CloseFrame;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Left,
    Broken,
    NotBinary,
    Flood,
    Oversized,
    Silent,
    Slow,
    Unconnected,
}

/// For each, its name in the metrics, its close code and its reason.
const ENDS: [(&str, u16, &str); End::Unconnected as usize + 1] = [
    ("left", 1000, ""),
    ("broken", 1002, "the WebSocket protocol was violated"),
    ("not_binary", 1003, "send binary messages, and no text"),
    ("flood", 1008, "too many messages"),
    ("oversized", 1009, "a message is one datagram, of up to 1200 bytes"),
    ("silent", 4000, "nothing has come from you for too long"),
    ("slow", 4001, "you read too slowly"),
    ("unconnected", 4002, "the world has no connection with you"),
];

static COUNTS: [AtomicU64; ENDS.len()] = [const { AtomicU64::new(0) }; ENDS.len()];

impl End {
    pub fn frame(self) -> CloseFrame {
        let (_, code, reason) = ENDS[self as usize];
        CloseFrame { code, reason: reason.into() }
    }

    pub fn count(self) {
        COUNTS[self as usize].fetch_add(1, Relaxed);
    }
}

/// How many connections have ended, by the name of the reason.
pub(crate) fn ends() -> impl Iterator<Item = (&'static str, u64)> {
    ENDS.iter().zip(&COUNTS).map(|((name, ..), count)| (*name, count.load(Relaxed)))
}
