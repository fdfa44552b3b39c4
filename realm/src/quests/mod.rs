//! Quests and dialogue. A quest in the log is a row; start reading at [`log`].

mod dialogue;
mod generating;
mod log;
mod offers;
mod progress;
mod undertaking;

pub(crate) use self::dialogue::{seek, talk};
pub(crate) use self::log::{erase, greet};
pub(crate) use self::progress::{count_kill, count_task, count_visit, crafted, wants};
pub(crate) use self::undertaking::{abandon, accept, complete, replace_parcels};
