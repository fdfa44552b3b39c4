//! Rate limits for any number of sources or names, in fixed memory.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::http::StatusCode;

use super::limits::LIMITER_BUCKETS;
use super::request::lock;
use crate::http::Failure;

/// `count` at once, and then as many in each `period`.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub count: u32,
    pub period: Duration,
    /// Completes "too many".
    pub what: &'static str,
}

pub(super) struct Limiter {
    quota: Quota,
    /// When each bucket will be full again, in microseconds since `epoch`.
    full_at_us: Mutex<Box<[u64]>>,
    /// Keyed, so that nobody can aim at another's bucket.
    hasher: RandomState,
    epoch: Instant,
}

impl Limiter {
    pub fn new(quota: Quota) -> Self {
        let full_at_us = Mutex::new(vec![0; LIMITER_BUCKETS].into());
        Self { quota, full_at_us, hasher: RandomState::new(), epoch: Instant::now() }
    }

    pub fn take(&self, key: impl Hash) -> Result<(), Failure> {
        self.take_at(self.epoch.elapsed().as_micros() as u64, key).map_err(|wait_s| {
            let message = format!("too many {}; try again in {wait_s} s", self.quota.what);
            Failure::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", message).retry_after(wait_s)
        })
    }

    /// Undoes one [`take`](Self::take).
    pub fn give_back(&self, key: impl Hash) {
        let full_at_us = &mut lock(&self.full_at_us)[self.bucket(key)];
        *full_at_us = full_at_us.saturating_sub(self.interval_us());
    }

    /// The error is how many seconds to wait.
    fn take_at(&self, now_us: u64, key: impl Hash) -> Result<(), u64> {
        let full_at_us = &mut lock(&self.full_at_us)[self.bucket(key)];
        let after_us = (*full_at_us).max(now_us) + self.interval_us();
        match after_us.saturating_sub(now_us + self.interval_us() * u64::from(self.quota.count)) {
            0 => *full_at_us = after_us,
            wait_us => return Err(wait_us.div_ceil(1_000_000)),
        }
        Ok(())
    }

    fn interval_us(&self) -> u64 {
        self.quota.period.as_micros() as u64 / u64::from(self.quota.count)
    }

    fn bucket(&self, key: impl Hash) -> usize {
        self.hasher.hash_one(key) as usize % LIMITER_BUCKETS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_the_steady_rate_and_refusals_cost_nothing() {
        let limiter = Limiter::new(Quota { count: 3, period: Duration::from_secs(60), what: "" });
        let take = |seconds: u64| limiter.take_at(seconds * 1_000_000, "ada");
        assert_eq!([0, 0, 0, 0, 19].map(take), [Ok(()), Ok(()), Ok(()), Err(20), Err(1)]);
        assert_eq!([20, 20].map(take), [Ok(()), Err(20)]);
        limiter.give_back("ada");
        assert_eq!([20, 20].map(take), [Ok(()), Err(20)]);
        assert_eq!([999; 4].map(take), [Ok(()), Ok(()), Ok(()), Err(20)]);
    }
}
