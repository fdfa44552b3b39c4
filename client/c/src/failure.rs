//! How a call ends. No panic leaves the library.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use throng_client::{RequestError, SendError, login, updates};

/// Zero or more is no failure. After a failure, `throng_error` says why.
pub type ThrongResult = i32;

/// It is done.
pub const THRONG_OK: ThrongResult = 0;
/// There is no such thing, or not yet. Nothing has been written.
pub const THRONG_NONE: ThrongResult = 1;
/// An argument is null, no UTF-8, or otherwise unfit.
pub const THRONG_BAD_ARGUMENT: ThrongResult = -1;
/// It will fail again unless something changes.
pub const THRONG_FAILED: ThrongResult = -2;
/// The same call may succeed later.
pub const THRONG_TRY_LATER: ThrongResult = -3;
/// The library has a bug. Free the handle.
pub const THRONG_PANICKED: ThrongResult = -4;

#[derive(Default)]
pub(crate) struct Failure {
    result: ThrongResult,
    text: CString,
    name: CString,
}

thread_local!(static LAST: RefCell<Failure> = RefCell::default());

impl Failure {
    pub fn new(result: ThrongResult, text: impl Display) -> Self {
        Self { result, text: c_string(&text.to_string()), name: CString::default() }
    }

    pub fn none() -> Self {
        Self { result: THRONG_NONE, ..Self::default() }
    }

    pub fn argument(text: impl Display) -> Self {
        Self::new(THRONG_BAD_ARGUMENT, text)
    }

    pub(crate) fn of(is_transient: bool, text: impl Display) -> Self {
        Self::new(if is_transient { THRONG_TRY_LATER } else { THRONG_FAILED }, text)
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

impl From<login::Error> for Failure {
    fn from(error: login::Error) -> Self {
        Self { name: c_string(error.name().unwrap_or("")), ..Self::of(error.is_transient(), error) }
    }
}

impl From<updates::Error> for Failure {
    fn from(error: updates::Error) -> Self {
        match error {
            updates::Error::Network(error) => error.into(),
            error => Self::of(matches!(error, updates::Error::Status(_, 500..)), error),
        }
    }
}

impl From<SendError> for Failure {
    fn from(error: SendError) -> Self {
        Self::of(!matches!(error, SendError::TooLarge { .. }), error)
    }
}

impl From<RequestError> for Failure {
    fn from(error: RequestError) -> Self {
        Self::of(error != RequestError::TooLarge, error)
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::of(true, error)
    }
}

/// Every export's body runs in this.
pub(crate) fn guard(body: impl FnOnce() -> Result<(), Failure>) -> ThrongResult {
    let ended = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Failure::new(
            THRONG_PANICKED,
            format!("the SDK has panicked ({}); please report it", text.unwrap_or("?")),
        ))
    });
    let Err(failure @ Failure { result, .. }) = ended else { return THRONG_OK };
    if result < 0 {
        let _ = LAST.try_with(|last| last.replace(failure));
    }
    result
}

/// The cause and the cure of this thread's last failure. It holds until the next.
#[unsafe(no_mangle)]
pub extern "C" fn throng_error() -> *const c_char {
    LAST.try_with(|last| last.borrow().text.as_ptr()).unwrap_or(c"".as_ptr())
}

/// The server's name for it, such as `wrong_password`, or an empty text.
#[unsafe(no_mangle)]
pub extern "C" fn throng_error_name() -> *const c_char {
    LAST.try_with(|last| last.borrow().name.as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_result_and_a_text() {
        assert_eq!(guard(|| panic!("out of {}", "range".to_owned())), THRONG_PANICKED);
        assert!(LAST.with_borrow(|it| it.text.to_string_lossy().contains("out of range")));
    }
}
