//! A hint to the CPU to start loading memory that will be needed shortly.

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
use std::ops::Range;

const CACHE_LINE_BYTES: usize = 64;

/// Starts loading the `bytes` of `value`, which should be aligned to a cache line.
#[inline(always)]
#[allow(unsafe_code, reason = "the instruction has no safe form that takes an offset")]
pub(crate) fn prefetch<T>(value: *const T, bytes: Range<usize>) {
    for offset in
        (bytes.start / CACHE_LINE_BYTES * CACHE_LINE_BYTES..bytes.end).step_by(CACHE_LINE_BYTES)
    {
        let address = value.cast::<i8>().wrapping_add(offset);
        // SAFETY: every x86-64 CPU has the instruction, and it cannot fault, whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
    }
}
