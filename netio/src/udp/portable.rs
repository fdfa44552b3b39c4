//! The back end for any Linux kernel: `recvmmsg` and `sendmmsg`.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::os::fd::AsRawFd;

use arrayvec::ArrayVec;

use super::address::{Addressing, Parcel, blank_header, read_path};
use super::{BATCH_DATAGRAMS, Incoming, RECEIVE_BYTES, is_passing};
use crate::Datagram;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Buffer([u8; RECEIVE_BYTES]);

/// The memory for batched system calls. One can serve any number of non-blocking sockets.
pub struct Portable {
    /// Point into `parcels` and `buffers`, and are renewed after the kernel has used them.
    headers: Vec<libc::mmsghdr>,
    parcels: Vec<Parcel>,
    buffers: Vec<Buffer>,
    stale_headers: usize,
    send_headers: Vec<libc::mmsghdr>,
    send_parcels: Vec<Parcel>,
}

impl Default for Portable {
    fn default() -> Self {
        let headers = vec![libc::mmsghdr { msg_hdr: blank_header(), msg_len: 0 }; BATCH_DATAGRAMS];
        Self {
            headers: headers.clone(),
            parcels: vec![Parcel::BLANK; BATCH_DATAGRAMS],
            buffers: vec![Buffer([0; RECEIVE_BYTES]); BATCH_DATAGRAMS],
            stale_headers: BATCH_DATAGRAMS,
            send_headers: headers,
            send_parcels: vec![Parcel::BLANK; BATCH_DATAGRAMS],
        }
    }
}

impl Portable {
    /// See [`Backend::receive`](super::Backend::receive).
    pub fn receive(
        &mut self,
        socket: &UdpSocket,
        limit: usize,
        mut sink: impl FnMut(&mut [Incoming<'_>]),
    ) -> io::Result<usize> {
        let mut total = 0;
        while total < limit {
            let count = self.receive_batch(socket)?;
            let filled = self.headers.iter().zip(&self.parcels).zip(&mut self.buffers).take(count);
            let mut batch: ArrayVec<_, BATCH_DATAGRAMS> = filled
                .filter_map(|((header, Parcel { addressing, .. }), buffer)| {
                    #[allow(
                        clippy::unnecessary_cast,
                        reason = "the type differs between C libraries"
                    )]
                    let control = &addressing.control[..header.msg_hdr.msg_controllen as usize];
                    let path = read_path(&addressing.name, control)?;
                    Some(Incoming { path, bytes: &mut buffer.0[..header.msg_len as usize] })
                })
                .collect();
            sink(&mut batch);
            total += count;
            if count < BATCH_DATAGRAMS {
                break;
            }
        }
        Ok(total)
    }

    fn receive_batch(&mut self, socket: &UdpSocket) -> io::Result<usize> {
        for index in 0..std::mem::take(&mut self.stale_headers) {
            let buffer: *mut [u8] = &raw mut self.buffers[index].0;
            self.headers[index].msg_hdr = self.parcels[index].header(Addressing::BLANK, buffer);
        }
        let (headers, count) = (self.headers.as_mut_ptr(), BATCH_DATAGRAMS as u32);
        // SAFETY: there are `count` headers, and each points to its own parcel and buffer, in
        // vectors that never reallocate. The kernel is done with them when the call returns.
        let result = unsafe {
            libc::recvmmsg(
                socket.as_raw_fd(),
                headers,
                count,
                libc::MSG_DONTWAIT as _,
                std::ptr::null_mut(),
            )
        };
        self.stale_headers = match usize::try_from(result).map_err(|_| io::Error::last_os_error()) {
            Err(error) if is_passing(&error) => 0,
            other => other?,
        };
        Ok(self.stale_headers)
    }

    /// Sends `datagrams`, and returns how many of them the kernel refused.
    pub fn send(&mut self, socket: &UdpSocket, mut datagrams: &[Datagram]) -> usize {
        let mut refused = 0;
        while !datagrams.is_empty() {
            let count = datagrams.len().min(BATCH_DATAGRAMS);
            for (index, datagram) in datagrams[..count].iter().enumerate() {
                self.stage(index, Addressing::to(datagram.path()), datagram.bytes());
            }
            // The call stops at the first datagram that fails, and fails only if that is the first.
            let sent = self.send_staged(socket, count).unwrap_or(0);
            refused += usize::from(sent == 0);
            datagrams = &datagrams[sent.max(1)..];
        }
        refused
    }

    /// Sends up to [`BATCH_DATAGRAMS`] datagrams of `each_bytes`, which lie back to back in
    /// `bytes`, in one pass through the network stack (`UDP_SEGMENT`). This is for load
    /// generators: the receiver steers the whole burst by its first datagram.
    pub fn send_burst(
        &mut self,
        socket: &UdpSocket,
        to: SocketAddr,
        bytes: &[u8],
        each_bytes: u16,
    ) -> io::Result<()> {
        let mut addressing = Addressing::to(to.into());
        addressing
            .set_control(libc::SOL_UDP, libc::UDP_SEGMENT, 2)
            .copy_from_slice(&each_bytes.to_ne_bytes());
        self.stage(0, addressing, bytes);
        self.send_staged(socket, 1).map(drop)
    }

    #[inline]
    fn stage(&mut self, index: usize, addressing: Addressing, bytes: &[u8]) {
        self.send_headers[index].msg_hdr = self.send_parcels[index].header(addressing, bytes);
    }

    fn send_staged(&mut self, socket: &UdpSocket, count: usize) -> io::Result<usize> {
        let headers = self.send_headers[..count].as_mut_ptr();
        // SAFETY: both callers have just staged `count` headers, and still borrow their bytes.
        let result = unsafe {
            libc::sendmmsg(socket.as_raw_fd(), headers, count as u32, libc::MSG_DONTWAIT as _)
        };
        usize::try_from(result).map_err(|_| io::Error::last_os_error())
    }
}
