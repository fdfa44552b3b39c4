//! The server's clock, as a client estimates it from the ticks of arriving snapshots.

/// An estimate changes the clock's pace by at most this share, so motion stays smooth.
const MAX_SLEW: f64 = 0.05;

/// An estimate that is further off than this is adopted at once.
const SNAP_S: f64 = 0.5;

/// A value that follows a target without jumping.
#[derive(Clone, Copy, Debug)]
struct Slewed {
    value: f64,
    target: f64,
}

impl Slewed {
    fn at(value: f64) -> Self {
        Self { value, target: value }
    }

    fn advance(&mut self, max_change: f64) {
        self.value += (self.target - self.value).clamp(-max_change, max_change);
    }
}

/// Times are in ticks, with fractions.
pub(crate) struct Clock {
    tick_hz: f64,
    local: f64,
    /// From local time to the tick of a snapshot that would arrive now.
    offset: Slewed,
    round_trip: f64,
    /// The least round trip so far. Queues and long frames inflate the current one, and to follow
    /// it would make inputs faster than the server takes them.
    lead: Slewed,
}

impl Clock {
    pub fn new(tick_hz: u16, now_us: u64, tick: u64, rtt_us: u32) -> Self {
        let tick_hz = f64::from(tick_hz);
        let local = now_us as f64 * tick_hz / 1e6;
        let round_trip = f64::from(rtt_us) * tick_hz / 1e6;
        Self {
            tick_hz,
            local,
            offset: Slewed::at(tick as f64 - local),
            round_trip,
            lead: Slewed::at(round_trip),
        }
    }

    pub fn observe(&mut self, now_us: u64, tick: u64) {
        // A snapshot can be late but never early, so early ones count for more.
        let error = tick as f64 - self.ticks(now_us) - self.offset.target;
        self.offset.target += error * if error > 0.0 { 0.25 } else { 0.02 };
    }

    pub fn advance(&mut self, now_us: u64, rtt_us: u32) {
        let now = self.ticks(now_us);
        let elapsed = (now - std::mem::replace(&mut self.local, now)).max(0.0);
        self.round_trip = self.ticks(rtt_us.into());
        self.lead.target = self.lead.target.min(self.round_trip);
        for estimate in [&mut self.offset, &mut self.lead] {
            let far_off = (estimate.target - estimate.value).abs() > SNAP_S * self.tick_hz;
            estimate.advance(if far_off { f64::INFINITY } else { elapsed * MAX_SLEW });
        }
    }

    /// The tick of a snapshot that would arrive now.
    pub fn arriving(&self) -> f64 {
        self.local + self.offset.value
    }

    /// The server's tick now.
    pub fn server(&self) -> f64 {
        self.arriving() + self.round_trip / 2.0
    }

    /// An input is made whenever this passes a whole number. It then reaches the server halfway
    /// between two ticks, where jitter is least likely to change the tick that applies it.
    pub fn input(&self) -> f64 {
        self.arriving() + self.lead.value + 0.5
    }

    fn ticks(&self, us: u64) -> f64 {
        us as f64 * self.tick_hz / 1e6
    }
}
