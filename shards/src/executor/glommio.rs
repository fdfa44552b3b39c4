//! All use of glommio. It places the executor and runs its timers; datagrams go through a ring of
//! our own on the same thread, because glommio does not batch UDP.

use std::io;
use std::time::Duration;

use glommio::{LocalExecutor, LocalExecutorBuilder, Placement};

use super::worker::{MAX_NAP_US, Worker};
use crate::Checkpoint;

/// The least that glommio takes. Its rings count against the limit on locked memory.
const IO_MEMORY_BYTES: usize = 64 << 10;
const RING_DEPTH: usize = 8;

/// Waking from glommio's timer costs about four times what a plain sleep does, so the short naps
/// between receives block the thread.
const LONGEST_BLOCKING_NAP: Duration = Duration::from_micros(MAX_NAP_US);

pub(super) struct Executor(LocalExecutor);

impl Executor {
    pub fn new(core: usize) -> io::Result<Self> {
        let builder = LocalExecutorBuilder::new(Placement::Fixed(core))
            .io_memory(IO_MEMORY_BYTES)
            .ring_depth(RING_DEPTH);
        builder.make().map(Self).map_err(|error| io::Error::other(error.to_string()))
    }

    pub fn run(self, mut worker: Worker) -> io::Result<Checkpoint> {
        self.0.run(async {
            while let Some(nap) = worker.turn()? {
                if nap > LONGEST_BLOCKING_NAP {
                    glommio::timer::sleep(nap).await;
                } else {
                    std::thread::sleep(nap);
                    glommio::yield_if_needed().await;
                }
            }
            Ok(worker.finish())
        })
    }
}
