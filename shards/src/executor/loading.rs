//! Runs the loader on a thread of its own, which sleeps until a shard wakes it.

use std::io;
use std::sync::mpsc::{self, TryRecvError};
use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, Instant};

use crate::Loader;

const LONGEST_SLEEP: Duration = Duration::from_secs(1);

pub(super) struct Loading {
    thread: JoinHandle<()>,
    /// The thread ends once this is dropped.
    leash: mpsc::Sender<()>,
}

impl Loading {
    pub fn start(mut loader: Loader, epoch: Instant) -> io::Result<Self> {
        let (leash, collar) = mpsc::channel();
        let run = move || {
            while collar.try_recv() != Err(TryRecvError::Disconnected) {
                if !loader.work(epoch.elapsed().as_micros() as u64) {
                    thread::park_timeout(LONGEST_SLEEP);
                }
            }
        };
        Ok(Self { thread: thread::Builder::new().name("loader".into()).spawn(run)?, leash })
    }

    pub fn thread(&self) -> Thread {
        self.thread.thread().clone()
    }

    pub fn has_ended(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn stop(self) -> io::Result<()> {
        drop(self.leash);
        self.thread.thread().unpark();
        self.thread.join().map_err(|_| io::Error::other("the loader panicked"))
    }
}
