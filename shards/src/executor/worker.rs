//! Drives one shard with a real socket and a real clock.
//!
//! The worker never waits for a datagram. It naps and then takes all that has gathered, because
//! waking up for each one would cost more than receiving it.

use std::io;
use std::sync::Arc;
use std::thread::Thread;
use std::time::{Duration, Instant, SystemTime};

use rustix::time::{ClockId, clock_gettime};
use throng_netio::SendBatch;
use throng_netio::udp::{BATCH_DATAGRAMS, Backend};

use crate::{Checkpoint, Counter, Monitor, Shard};

/// The datagrams that are taken between two looks at the clock.
const SLICE_DATAGRAMS: usize = 256;

/// With players on, this bounds the error of the round-trip times that they measure.
pub(super) const MAX_NAP_US: u64 = 8000;

/// It wakes this long before a tick. The tick then has little left to receive, and what this shard
/// forwards reaches its neighbours in time for theirs.
const LEAD_US: u64 = 2000;

/// A nap may fill a quarter of the socket's buffer, of which a small datagram takes about 1 KiB.
const BUFFER_BYTES_PER_NAPPED_DATAGRAM: usize = 4 * 1024;

/// What a worker is given once all of them are ready.
pub(super) struct Assignment {
    pub shard: Shard,
    /// When the shards' clock was zero.
    pub epoch: Instant,
    pub loader: Thread,
}

pub(super) struct Worker {
    shard: Shard,
    monitor: Arc<Monitor>,
    backend: Backend,
    out: SendBatch,
    epoch: Instant,
    /// The datagrams that may gather during one nap.
    nap_datagrams: u64,
    nap_us: u64,
    received_since_tick: usize,
    last_tick_us: u64,
    /// The CPU time of this thread that the shard has been charged with.
    charged_us: u64,
    loader: Thread,
}

impl Worker {
    pub fn new(
        Assignment { shard, epoch, loader }: Assignment,
        backend: Backend,
        buffer_bytes: usize,
    ) -> Self {
        Self {
            monitor: shard.monitor(),
            shard,
            backend,
            out: SendBatch::with_capacity(BATCH_DATAGRAMS + 2 * SLICE_DATAGRAMS),
            epoch,
            nap_datagrams: (buffer_bytes / BUFFER_BYTES_PER_NAPPED_DATAGRAM) as u64,
            nap_us: 0,
            received_since_tick: 0,
            last_tick_us: 0,
            charged_us: cpu_us(),
            loader,
        }
    }

    /// Does what is due. Returns how long to sleep, or `None` once the shard has stopped.
    pub fn turn(&mut self) -> io::Result<Option<Duration>> {
        // A due tick waits for one datagram a player, and no longer, so a flood cannot hold it off.
        let patience = self.shard.player_count() * 9 / 8 + SLICE_DATAGRAMS;
        let tick_us = self.shard.next_tick_us();
        while self.receive()? >= SLICE_DATAGRAMS
            && (self.received_since_tick < patience || self.now_us() < tick_us)
        {}
        self.send()?;
        if self.now_us() >= tick_us {
            self.tick()?;
        }
        let left_us = self.shard.next_tick_us().saturating_sub(self.now_us());
        // After a nap that ends nearly as late as that, waking once more is not worth its cost.
        let is_early = left_us > 2 * LEAD_US && self.nap_us <= MAX_NAP_US;
        let nap_us = (left_us - if is_early { LEAD_US } else { 0 }).min(self.nap_us);
        Ok((!self.shard.has_stopped()).then(|| Duration::from_micros(nap_us)))
    }

    /// Once the shard has stopped.
    pub fn finish(mut self) -> Checkpoint {
        self.shard.bequeath()
    }

    fn tick(&mut self) -> io::Result<()> {
        let start_us = self.now_us();
        let received = std::mem::take(&mut self.received_since_tick) as u64;
        let period_us = start_us - std::mem::replace(&mut self.last_tick_us, start_us);
        self.nap_us = match (received, self.shard.player_count()) {
            (0, 0) => u64::MAX,
            _ => (self.nap_datagrams * period_us / received.max(1)).min(MAX_NAP_US),
        };

        let unix_s = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs());
        let uncharged_us = cpu_us() - self.charged_us;
        self.charged_us += uncharged_us;
        self.shard.charge(uncharged_us);
        self.shard.tick(start_us, unix_s);
        self.monitor.sabotage.waste_time();
        if self.shard.awaits_loader() {
            self.loader.unpark();
        }
        while self.shard.transmit(self.now_us(), &mut self.out, BATCH_DATAGRAMS) {
            self.send()?;
            // The socket must not overflow during a long tick.
            self.receive()?;
        }
        self.send()?;
        self.monitor.record_tick_time(self.now_us() - start_us);
        Ok(())
    }

    fn receive(&mut self) -> io::Result<usize> {
        let now_us = self.now_us();
        let received = self.backend.receive(SLICE_DATAGRAMS, |batch| {
            self.shard.receive_batch(now_us, batch, &mut self.out);
        })?;
        self.shard.post_forwards(now_us);
        self.received_since_tick += received;
        Ok(received)
    }

    fn send(&mut self) -> io::Result<()> {
        let refused = self.backend.send(&mut self.out)?;
        self.shard.count(Counter::SendFailures, refused);
        Ok(())
    }

    fn now_us(&self) -> u64 {
        self.epoch.elapsed().as_micros() as u64
    }
}

/// Unlike the wall clock, this leaves out the time in which something else had the core.
fn cpu_us() -> u64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as u64 * 1_000_000 + time.tv_nsec as u64 / 1000
}
