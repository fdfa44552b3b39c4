//! NATS, and what can go wrong between it and a machine.

use fastrand::Rng;
use throng_realm::cluster::{Frame, Versioned};

/// Small, so that orders and batches are cut into many.
pub(super) const SEGMENT_BYTES: usize = 1500;

/// What faults have done to a process, each until when.
#[derive(Clone, Copy, Default)]
pub(super) struct Machine {
    pub dead_us: u64,
    pub paused_us: u64,
    pub without_bus_us: u64,
    pub without_database_us: u64,
    pub without_players_us: u64,
}

#[derive(Default)]
pub(super) struct Bus {
    pub down_us: u64,
    pub flaky_us: u64,
    /// Each with when it arrives, and for which run.
    flying: Vec<(u64, u64, Vec<u8>)>,
}

impl Bus {
    pub fn reaches(&self, machine: &Machine, now_us: u64) -> bool {
        now_us >= self.down_us.max(machine.without_bus_us)
    }

    pub fn send(
        &mut self,
        now_us: u64,
        from: &Machine,
        frames: Vec<(u64, Frame)>,
        random: &mut Rng,
    ) {
        let (is_flaky, is_connected) = (now_us < self.flaky_us, self.reaches(from, now_us));
        for (to, frame) in frames.into_iter().filter(|_| is_connected) {
            let copies = if is_flaky { [0, 1, 1, 1, 2, 3][random.usize(..6)] } else { 1 };
            for _ in 0..copies {
                let delay_us =
                    if is_flaky { random.u64(..4_000_000) >> random.u8(..12) } else { 0 };
                self.flying.push((now_us + delay_us, to, frame.encode()));
            }
        }
    }

    /// What has come for a process that is paused waits for it.
    pub fn receive(&mut self, now_us: u64, run: u64, machine: &Machine) -> Vec<Frame> {
        let is_connected = self.reaches(machine, now_us);
        self.flying.retain(|it| now_us < it.0 + 30_000_000);
        let arrived =
            self.flying.extract_if(.., |it| it.1 == run && it.0 <= now_us).filter(|_| is_connected);
        arrived.map(|it| Frame::decode(&it.2).expect("the bus changes nothing")).collect()
    }
}
