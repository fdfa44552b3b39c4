//! Where everything in the scene was a moment ago, for judging aimed attacks.

use throng_core::limits::MAX_REWIND_MS;

use super::scene::Replica;

/// Clients draw others between snapshots that are at least this far apart.
const FRAME_MS: u32 = 50;

/// One more spans the time since the newest, and one makes up for the rounding to whole ticks.
const FRAMES: usize = (MAX_REWIND_MS / FRAME_MS) as usize + 2;

/// A position in units, and the tick that it is from.
type Sample = Option<([i32; 3], u32)>;

pub(super) struct History {
    /// Each by replica.
    frames: [Vec<Sample>; FRAMES],
    frame_ticks: u64,
}

impl History {
    pub fn new(tick_hz: u16) -> Self {
        Self {
            frames: Default::default(),
            frame_ticks: (u64::from(tick_hz) * u64::from(FRAME_MS)).div_ceil(1000),
        }
    }

    pub fn record(&mut self, tick: u64, replicas: &Vec<Replica>) {
        if tick.is_multiple_of(self.frame_ticks) {
            let frame = &mut self.frames[(tick / self.frame_ticks) as usize % FRAMES];
            frame.clear();
            frame.reserve(replicas.capacity());
            frame.extend(replicas.iter().map(|replica| Some((replica.shown.feet(), replica.tick))));
        }
    }

    /// The replica has a new occupant.
    pub fn forget(&mut self, index: usize) {
        self.frames
            .iter_mut()
            .filter_map(|frame| frame.get_mut(index))
            .for_each(|sample| *sample = None);
    }

    /// Where it was `age_ticks` before `now`, or as near to that time as is known.
    pub fn position(&self, index: usize, replica: &Replica, now: u32, age_ticks: f32) -> [i32; 3] {
        let aged = |(position, tick): ([i32; 3], u32)| (position, now.wrapping_sub(tick) as f32);
        let (mut later, mut earlier) = (aged((replica.shown.feet(), replica.tick)), None);
        for sample @ (_, age) in self.frames.iter().filter_map(|frame| *frame.get(index)?).map(aged)
        {
            if age <= age_ticks && age > later.1 {
                later = sample;
            } else if age > age_ticks && earlier.is_none_or(|(_, known)| age < known) {
                earlier = Some(sample);
            }
        }
        let Some(earlier) = earlier.filter(|_| later.1 < age_ticks) else { return later.0 };
        let part = (age_ticks - later.1) / (earlier.1 - later.1);
        std::array::from_fn(|axis| {
            later.0[axis] + ((earlier.0[axis] - later.0[axis]) as f32 * part) as i32
        })
    }
}
