//! The heap.

use std::alloc::{GlobalAlloc, Layout};

use mimalloc::MiMalloc;

/// The global allocator that a server should have. It keeps the heap in huge pages: a shard reads
/// thousands of connections in no order, and with small pages nearly each read would miss the TLB.
pub struct Allocator;

// SAFETY: each call goes to mimalloc unchanged, under the caller's own promises.
#[allow(unsafe_code, reason = "it keeps mimalloc's version out of the API")]
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { MiMalloc.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { MiMalloc.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe { MiMalloc.realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}
