//! The io_uring back end: one multishot `recvmsg`, and sends in batches.
//!
//! Receiving and sending have a ring each. With deferred task work the kernel then copies
//! datagrams only when we ask for them, and a send never has to sort out receive completions.

use std::io;
use std::net::UdpSocket;
use std::os::fd::AsRawFd;

use arrayvec::ArrayVec;
use io_uring::types::{CancelBuilder, Fd, RecvMsgOut};
use io_uring::{EnterFlags, IoUring, cqueue, opcode};

use super::address::{Addressing, CONTROL_BYTES, NAME_BYTES, Parcel, blank_header, read_path};
use super::buffer_ring::{BUFFERS, BufferRing, GROUP};
use super::{BATCH_DATAGRAMS, Incoming, is_passing};
use crate::Datagram;

pub(super) struct Uring {
    socket: Fd,
    receiving: IoUring,
    buffers: BufferRing,
    /// Tells the kernel how much of each buffer to keep for the name and the control data.
    layout: libc::msghdr,
    armed: bool,
    sending: IoUring,
    /// Sends are queued whose memory is gone, because submitting them failed.
    broken: bool,
    headers: [libc::msghdr; BATCH_DATAGRAMS],
    parcels: [Parcel; BATCH_DATAGRAMS],
}

impl Uring {
    /// The socket must outlive the result. It is boxed because the kernel keeps pointers into it.
    pub fn new(socket: &UdpSocket) -> io::Result<Box<Self>> {
        let ring = |submissions: u32, completions: u32| {
            let mut builder = IoUring::builder();
            builder.setup_single_issuer().setup_defer_taskrun().setup_submit_all();
            builder.setup_cqsize(completions).build(submissions)
        };
        let sending = ring(BATCH_DATAGRAMS as u32, BATCH_DATAGRAMS as u32)?;
        // Every buffer can complete, and the end of the multishot too, without an overflow.
        let receiving = ring(2, 2 * u32::from(BUFFERS))?;
        // SAFETY: nothing can fail from here on, and `drop` unregisters the group.
        let buffers = unsafe { BufferRing::register(&receiving)? };
        let mut layout = blank_header();
        (layout.msg_namelen, layout.msg_controllen) = (NAME_BYTES as _, CONTROL_BYTES as _);
        Ok(Box::new(Self {
            socket: Fd(socket.as_raw_fd()),
            receiving,
            buffers,
            layout,
            armed: false,
            sending,
            broken: false,
            headers: [blank_header(); BATCH_DATAGRAMS],
            parcels: [Parcel::BLANK; BATCH_DATAGRAMS],
        }))
    }

    pub fn receive(
        &mut self,
        limit: usize,
        mut sink: impl FnMut(&mut [Incoming<'_>]),
    ) -> io::Result<usize> {
        let mut total = 0;
        while total < limit {
            self.collect()?;
            if self.receiving.completion().is_empty() {
                break;
            }
            let before = total;
            while !self.receiving.completion().is_empty() {
                total += self.deliver_batch(&mut sink)?;
            }
            if total == before {
                break;
            }
        }
        Ok(total)
    }

    /// Arms the multishot if it has ended, and lets the kernel fill the free buffers.
    fn collect(&mut self) -> io::Result<()> {
        if !self.armed {
            let receive =
                opcode::RecvMsgMulti::new(self.socket, &raw const self.layout, GROUP).build();
            // SAFETY: `layout` and the buffers stay in place until `drop` has cancelled this.
            unsafe { self.receiving.submission().push(&receive) }.map_err(io::Error::other)?;
            self.armed = true;
        }
        let queued = self.receiving.submission().len() as u32;
        // SAFETY: there is no argument for the kernel to read.
        let entered = unsafe {
            self.receiving.submitter().enter::<()>(queued, 0, EnterFlags::GETEVENTS.bits(), None)
        };
        entered.map(drop).or_else(|error| if is_passing(&error) { Ok(()) } else { Err(error) })
    }

    fn deliver_batch(&mut self, sink: &mut impl FnMut(&mut [Incoming<'_>])) -> io::Result<usize> {
        let mut ids = ArrayVec::<u16, BATCH_DATAGRAMS>::new();
        let mut batch = ArrayVec::<Incoming<'_>, BATCH_DATAGRAMS>::new();
        let mut failure = None;
        for completion in self.receiving.completion().take(BATCH_DATAGRAMS) {
            self.armed &= cqueue::more(completion.flags());
            let id = cqueue::buffer_select(completion.flags());
            ids.extend(id);
            match (usize::try_from(completion.result()), id) {
                (Ok(len), Some(id)) => {
                    // SAFETY: the kernel has filled this buffer and names it only once before it
                    // is given back, which happens after `batch` is gone.
                    let buffer = unsafe { &mut *self.buffers.buffer(id) };
                    batch.extend(parse(&mut buffer[..len], &self.layout));
                }
                (Ok(_), None) => {}
                // Running out of buffers (ENOBUFS) ends the multishot, and is routine.
                (Err(_), _) => failure = Some(io::Error::from_raw_os_error(-completion.result())),
            }
        }
        sink(&mut batch);
        drop(batch);
        self.buffers.give_back(ids.iter().copied());
        failure.filter(|error| !is_passing(error)).map_or(Ok(ids.len()), Err)
    }

    pub fn send(&mut self, datagrams: &[Datagram]) -> io::Result<usize> {
        if std::mem::replace(&mut self.broken, true) {
            return Err(io::Error::other("an earlier send broke the ring"));
        }
        let mut refused = 0;
        for batch in datagrams.chunks(BATCH_DATAGRAMS) {
            let mut queue = self.sending.submission();
            for ((datagram, parcel), header) in
                batch.iter().zip(&mut self.parcels).zip(&mut self.headers)
            {
                let bytes = datagram.bytes();
                *header = parcel.header(Addressing::to(datagram.path()), bytes);
                // A full socket buffer must drop the datagram, not park it. Without control data,
                // a plain send spares the kernel from copying the header.
                let send = if header.msg_controllen == 0 {
                    let send = opcode::Send::new(self.socket, bytes.as_ptr(), bytes.len() as u32);
                    let send =
                        send.dest_addr(header.msg_name.cast()).dest_addr_len(header.msg_namelen);
                    send.flags(libc::MSG_DONTWAIT).build()
                } else {
                    opcode::SendMsg::new(self.socket, header)
                        .flags(libc::MSG_DONTWAIT as u32)
                        .build()
                };
                // SAFETY: the header, the parcel and the bytes stay as they are until the loop
                // below has seen every completion. After an error, `broken` stays set.
                unsafe { queue.push(&send) }.map_err(io::Error::other)?;
            }
            drop(queue);
            while self.sending.completion().len() < batch.len() {
                match self.sending.submit_and_wait(batch.len()) {
                    Err(error) if !is_passing(&error) => return Err(error),
                    _ => {}
                }
            }
            refused +=
                self.sending.completion().filter(|completion| completion.result() < 0).count();
        }
        self.broken = false;
        Ok(refused)
    }
}

#[inline]
fn parse<'a>(buffer: &'a mut [u8], layout: &libc::msghdr) -> Option<Incoming<'a>> {
    let message = RecvMsgOut::parse(buffer, layout).ok()?;
    let path = read_path(message.name_data(), message.control_data())?;
    let start = buffer.len() - message.payload_data().len();
    Some(Incoming { path, bytes: &mut buffer[start..] })
}

impl Drop for Uring {
    fn drop(&mut self) {
        // Closing a ring finishes in the background, which would keep the port busy for a moment.
        // Errors can be ignored: deferred task work only runs when the ring is entered.
        let submitter = self.receiving.submitter();
        let _ = submitter.register_sync_cancel(None, CancelBuilder::any());
        let _ = submitter.unregister_buf_ring(GROUP);
    }
}
