//! Decides what an overloaded shard gives up, and when it takes it back.
//!
//! A busy shard is not overloaded as long as it keeps time, and neither is one that catches up
//! after a pause. One that is late and stays late is.

use crate::limits::OVERLOAD_LAG_US;

/// The time over which load is measured, and between two decisions.
const WINDOW_US: u64 = 250_000;

/// A shard that makes up for this much of its lag in a window is catching up.
const CATCHING_UP_US: u64 = WINDOW_US / 20;

/// A shard that loses this much more sheds two steps at once.
const FALLING_FAST_US: u64 = WINDOW_US / 4;

/// A shard that is less busy than this takes a step back in every window.
const EASY: f32 = 0.6;

/// But only if it is also this much less busy than when a step back last failed. It may be sharing
/// its core.
const RELIEF: f32 = 0.75;

/// A busier one tries after this many windows on time. Each try that fails doubles the wait.
const PATIENCE_WINDOWS: [u32; 2] = [3, 24];

/// What a shard has given up. Each step includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shed {
    #[default]
    Nothing,
    OptionalSystems,
    /// Beyond a quarter of the view, entities are updated half as often.
    FarUpdates,
    HalfTheSnapshots,
    ThreeQuartersOfThem,
    SevenEighthsOfThem,
    /// Wandering creatures stand still.
    IdleCreatures,
    /// The whole server lets nobody in from the queue.
    Logins,
}

impl Shed {
    const ALL: [Self; 8] = [
        Self::Nothing,
        Self::OptionalSystems,
        Self::FarUpdates,
        Self::HalfTheSnapshots,
        Self::ThreeQuartersOfThem,
        Self::SevenEighthsOfThem,
        Self::IdleCreatures,
        Self::Logins,
    ];

    /// How many times the usual time passes between two snapshots.
    pub fn snapshot_slowdown(self) -> u64 {
        1 << (self.clamp(Self::FarUpdates, Self::SevenEighthsOfThem) as u8 - Self::FarUpdates as u8)
    }

    /// Roughly how many times as busy the shard would be with full service.
    pub fn hidden_cost(self) -> f32 {
        1.0 + 0.25 * f32::from((self as u8).saturating_sub(1))
    }

    fn moved(self, steps: isize) -> Self {
        Self::ALL[(self as usize).saturating_add_signed(steps).min(Self::ALL.len() - 1)]
    }
}

#[derive(Default)]
pub(crate) struct Governor {
    pub shed: Shed,
    /// When the window began, and the lag then.
    start: Option<(u64, u64)>,
    least_lag_us: u64,
    cost_us: u64,
    calm_windows: u32,
    failed_tries: u32,
    /// How busy it was before its last step back, unless it has shed more since.
    trying_from: Option<f32>,
    /// The same for the last step back that failed.
    failed_from: Option<f32>,
}

impl Governor {
    pub fn charge(&mut self, cost_us: u64) {
        self.cost_us += cost_us;
    }

    /// Takes how late a tick starts. At the end of a window it decides, and returns the share of
    /// the time that the shard was busy.
    pub fn observe(&mut self, now_us: u64, lag_us: u64) -> Option<f32> {
        self.least_lag_us = self.least_lag_us.min(lag_us);
        let (start_us, first_lag_us) = *self.start.get_or_insert((now_us, lag_us));
        if now_us < start_us + WINDOW_US {
            return None;
        }
        let busy = std::mem::take(&mut self.cost_us) as f32 / (now_us - start_us) as f32;
        let stayed_late = std::mem::replace(&mut self.least_lag_us, lag_us) > OVERLOAD_LAG_US;
        self.start = Some((now_us, lag_us));
        if stayed_late && lag_us + CATCHING_UP_US > first_lag_us {
            self.shed_more(if lag_us > first_lag_us + FALLING_FAST_US { 2 } else { 1 });
        } else if lag_us < OVERLOAD_LAG_US / 4 {
            self.recover(busy);
        }
        Some(busy)
    }

    fn shed_more(&mut self, steps: isize) {
        if let Some(busy) = self.trying_from.take() {
            (self.failed_tries, self.failed_from) = (self.failed_tries + 1, Some(busy));
        }
        (self.shed, self.calm_windows) = (self.shed.moved(steps), 0);
    }

    fn recover(&mut self, busy: f32) {
        self.calm_windows += 1;
        let [least, most] = PATIENCE_WINDOWS;
        let patience = (least << self.failed_tries.min(8)).min(most);
        let is_easy = busy < EASY && self.failed_from.is_none_or(|failed| busy < RELIEF * failed);
        if is_easy || self.calm_windows >= patience {
            // A step back that is followed by another has held.
            if self.trying_from.is_some() {
                (self.failed_tries, self.failed_from) = (0, None);
            }
            self.trying_from = (self.shed != Shed::Nothing).then_some(busy);
            (self.shed, self.calm_windows) = (self.shed.moved(-1), 0);
        }
    }
}
