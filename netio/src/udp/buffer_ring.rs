//! The receive buffers that io_uring picks from (a "provided buffer ring").

use std::io;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU16, Ordering};

use io_uring::IoUring;
use io_uring::types::BufRingEntry;

use super::RECEIVE_BYTES;
use super::address::{CONTROL_BYTES, NAME_BYTES};

pub(super) const GROUP: u16 = 0;

/// Few enough to stay in the cache. The socket's own queue holds the backlog.
pub(super) const BUFFERS: u16 = 256;

/// The kernel puts a 16-byte `io_uring_recvmsg_out`, the name and the control data first.
const BUFFER_BYTES: usize = 16 + NAME_BYTES + CONTROL_BYTES + RECEIVE_BYTES;

#[repr(align(64))]
struct Buffer([u8; BUFFER_BYTES]);

/// The kernel wants the entries to start on a page.
#[repr(C, align(4096))]
struct Memory {
    entries: [BufRingEntry; BUFFERS as usize],
    buffers: [Buffer; BUFFERS as usize],
}

/// The memory is shared with the kernel, so it is only ever reached through raw pointers.
pub(super) struct BufferRing {
    memory: NonNull<Memory>,
    tail: u16,
}

impl BufferRing {
    const LAYOUT: std::alloc::Layout = std::alloc::Layout::new::<Memory>();

    /// # Safety
    /// The group must be unregistered from `ring` before the result is dropped.
    pub unsafe fn register(ring: &IoUring) -> io::Result<Self> {
        // SAFETY: the layout is not empty, and zero is valid for all of `Memory`.
        let memory = unsafe { std::alloc::alloc_zeroed(Self::LAYOUT) };
        let memory = NonNull::new(memory.cast()).ok_or(io::ErrorKind::OutOfMemory)?;
        let mut this = Self { memory, tail: 0 };
        this.give_back(0..BUFFERS);
        // SAFETY: the entries come first in the memory, which the caller keeps alive.
        unsafe {
            ring.submitter().register_buf_ring_with_flags(
                memory.as_ptr() as u64,
                BUFFERS,
                GROUP,
                0,
            )?
        };
        Ok(this)
    }

    /// The buffer that a completion names. It is ours until it is given back.
    pub fn buffer(&self, id: u16) -> *mut [u8; BUFFER_BYTES] {
        // SAFETY: the memory is alive, the index is checked, and no reference is made.
        unsafe { &raw mut (*self.memory.as_ptr()).buffers[usize::from(id)].0 }
    }

    pub fn give_back(&mut self, ids: impl IntoIterator<Item = u16>) {
        let entries = self.memory.as_ptr().cast::<BufRingEntry>();
        for id in ids {
            // SAFETY: the index is within the entries. There are as many entries as buffers, so
            // the kernel is done with this one. The setters leave the shared tail alone.
            let entry = unsafe { &mut *entries.add(usize::from(self.tail % BUFFERS)) };
            entry.set_addr(self.buffer(id) as u64);
            entry.set_len(BUFFER_BYTES as u32);
            entry.set_bid(id);
            self.tail = self.tail.wrapping_add(1);
        }
        // SAFETY: `entries` is the first entry, whose reserved field is the ring's aligned tail.
        let tail = unsafe { AtomicU16::from_ptr(BufRingEntry::tail(entries).cast_mut()) };
        tail.store(self.tail, Ordering::Release);
    }
}

impl Drop for BufferRing {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout, and `register`'s caller has unregistered it.
        unsafe { std::alloc::dealloc(self.memory.as_ptr().cast(), Self::LAYOUT) };
    }
}
