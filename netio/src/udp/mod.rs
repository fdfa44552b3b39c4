//! The Linux UDP back ends. Neither ever blocks.
#![allow(unsafe_code, reason = "system calls")]

mod address;
mod buffer_ring;
mod group;
mod portable;
mod uring;

use std::io;
use std::net::UdpSocket;

use throng_codec::limits::MAX_DATAGRAM_BYTES;

pub use self::group::{bind, bind_group, receive_buffer_bytes};
pub use self::portable::Portable;
use self::uring::Uring;
use crate::{Path, SendBatch};

/// The datagrams in one system call, and in one call of a receiver's sink.
pub const BATCH_DATAGRAMS: usize = 64;

/// One byte more than a datagram may have, so that an oversized one shows as such.
const RECEIVE_BYTES: usize = MAX_DATAGRAM_BYTES + 1;

/// A datagram in a back end's buffer. One that was too long is cut to one byte past the limit.
#[derive(Debug)]
pub struct Incoming<'a> {
    /// Where it came from.
    pub path: Path,
    /// Its bytes, to be opened in place.
    pub bytes: &'a mut [u8],
}

/// A socket with the back end that drives it. Use it on the thread that made it.
pub struct Backend {
    driver: Driver,
    socket: UdpSocket,
}

enum Driver {
    Uring(Box<Uring>),
    Portable(Portable),
}

impl Backend {
    /// Multishot receives into a buffer ring, and batched sends. It needs Linux 6.1.
    pub fn uring(socket: UdpSocket) -> io::Result<Self> {
        Ok(Self { driver: Driver::Uring(Uring::new(&socket)?), socket })
    }

    /// `recvmmsg` and `sendmmsg`.
    pub fn portable(socket: UdpSocket) -> Self {
        Self { driver: Driver::Portable(Portable::default()), socket }
    }

    /// Passes waiting datagrams to `sink` in batches, until there are none or about `limit` have
    /// been passed. Returns how many were.
    pub fn receive(
        &mut self,
        limit: usize,
        sink: impl FnMut(&mut [Incoming<'_>]),
    ) -> io::Result<usize> {
        match &mut self.driver {
            Driver::Uring(uring) => uring.receive(limit, sink),
            Driver::Portable(portable) => portable.receive(&self.socket, limit, sink),
        }
    }

    /// Sends and clears `batch`. Returns how many datagrams the kernel refused.
    pub fn send(&mut self, batch: &mut SendBatch) -> io::Result<usize> {
        let refused = match &mut self.driver {
            Driver::Uring(uring) => uring.send(batch.datagrams())?,
            Driver::Portable(portable) => portable.send(&self.socket, batch.datagrams()),
        };
        batch.clear();
        Ok(refused)
    }
}

/// Errors that say nothing about the socket's health: it is empty, a signal came, memory is short
/// for a moment, or an earlier datagram drew an ICMP error.
fn is_passing(error: &io::Error) -> bool {
    use libc::{EAGAIN, EBUSY, ECONNREFUSED, EHOSTUNREACH, EINTR, ENETUNREACH, ENOBUFS, ENOMEM};
    matches!(
        error.raw_os_error(),
        Some(EAGAIN | EBUSY | EINTR | ENOBUFS | ENOMEM | ECONNREFUSED | EHOSTUNREACH | ENETUNREACH)
    )
}
