//! Faults that an operator inflicts on a shard, to rehearse them.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

/// Faults that an operator inflicts on a running shard. At first there is none.
#[derive(Default)]
pub struct Sabotage {
    pause_us: AtomicU64,
    burden_us: AtomicU64,
    deaf_to: AtomicU64,
    must_drop_connections: AtomicBool,
}

impl Sabotage {
    /// Has the next tick sleep for so long.
    pub fn pause(&self, duration: Duration) {
        self.pause_us.store(duration.as_micros() as u64, Relaxed);
    }

    /// Has every tick waste so much time on the CPU.
    pub fn set_burden(&self, duration: Duration) {
        self.burden_us.store(duration.as_micros() as u64, Relaxed);
    }

    /// Has the shard leave the rings from those shards unread. Bit `n` stands for shard `n`.
    pub fn set_deaf_to(&self, shards: u64) {
        self.deaf_to.store(shards, Relaxed);
    }

    /// Ends each of its connections, as if the network had failed.
    pub fn drop_connections(&self) {
        self.must_drop_connections.store(true, Relaxed);
    }

    pub(crate) fn waste_time(&self) {
        if self.pause_us.load(Relaxed) > 0 {
            std::thread::sleep(Duration::from_micros(self.pause_us.swap(0, Relaxed)));
        }
        if let burden_us @ 1.. = self.burden_us.load(Relaxed) {
            let end = Instant::now() + Duration::from_micros(burden_us);
            while Instant::now() < end {
                std::hint::spin_loop();
            }
        }
    }

    pub(crate) fn deaf_to(&self) -> u64 {
        self.deaf_to.load(Relaxed)
    }

    pub(crate) fn take_wish_to_drop(&self) -> bool {
        self.must_drop_connections.load(Relaxed) && self.must_drop_connections.swap(false, Relaxed)
    }
}
