//! Texts, bytes and results on their way between C and Rust.

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::failure::{Failure, guard};

/// UTF-8 that ends in a zero. The library reads it only during the call.
#[repr(transparent)]
pub struct ThrongText(*const c_char);

impl ThrongText {
    pub(crate) fn optional(&self, name: &str) -> Result<Option<&str>, Failure> {
        // SAFETY: only C makes one, and promises a text that ends in a zero and outlasts the call.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_str());
        text.transpose().map_err(|_| Failure::argument(format!("{name} is not UTF-8")))
    }

    pub(crate) fn get(&self, name: &str) -> Result<&str, Failure> {
        given(self.optional(name)?, name)
    }
}

/// Bytes that are lent, never given. Each call says for how long.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongBytes {
    /// It may be null if there are none.
    data: *const u8,
    /// How many.
    len: usize,
}

thread_local!(static ANSWER: RefCell<Vec<u8>> = RefCell::default());

impl ThrongBytes {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr(), len: bytes.len() }
    }

    /// A copy that ends in a zero, and holds until this thread makes the next.
    pub(crate) fn answer(bytes: impl AsRef<[u8]>) -> Self {
        ANSWER.with_borrow_mut(|kept| {
            kept.clear();
            kept.extend(bytes.as_ref().iter().chain(&[0]));
            Self::of(&kept[..kept.len() - 1])
        })
    }

    /// Only for one that C has passed in.
    pub(crate) fn get(&self, name: &str) -> Result<&[u8], Failure> {
        match self.len {
            0 => Ok(&[]),
            _ if self.data.is_null() => given(None, name),
            // SAFETY: C promises that many bytes for the time of the call.
            len => Ok(unsafe { std::slice::from_raw_parts(self.data, len) }),
        }
    }
}

pub(crate) fn given<T>(argument: Option<T>, name: &str) -> Result<T, Failure> {
    argument.ok_or_else(|| Failure::argument(format!("{name} is null")))
}

/// Runs `make` only if there is a place for what it makes.
pub(crate) fn give<T>(
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> Result<T, Failure>,
) -> i32 {
    guard(|| {
        given(out, "out")?.write(make()?);
        Ok(())
    })
}

pub(crate) fn free<T>(handle: Option<Box<T>>) {
    guard(|| {
        drop(handle);
        Ok(())
    });
}
