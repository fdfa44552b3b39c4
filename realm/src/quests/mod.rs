//! Quests and dialogue. A quest in the log is a row; start reading at [`log`].

mod log;
mod progress;

pub(crate) use self::log::{erase, greet, refresh};
pub(crate) use self::progress::{count_kill, count_visit, crafted, wants};
