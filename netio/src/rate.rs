//! Rate limits.

use std::net::IpAddr;

use crate::limits::SOURCE_BUCKETS;

/// A sustained rate with a burst.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    interval_us: u64,
    burst_us: u64,
}

impl Rate {
    /// No limit.
    pub const UNLIMITED: Self = Self { interval_us: 0, burst_us: 1 };

    /// Allows `per_s` events a second, and `burst` at once after a pause.
    pub const fn new(per_s: u32, burst: u32) -> Self {
        let interval_us = 1_000_000 / if per_s == 0 { 1 } else { per_s as u64 };
        let burst_us = interval_us * burst as u64;
        Self { interval_us, burst_us: if burst_us == 0 { 1 } else { burst_us } }
    }
}

/// A token bucket in eight bytes: the time at which it will be full again.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    full_at_us: u64,
}

impl Allowance {
    /// Takes `cost` events if at least one is left. A large cost leaves a debt.
    #[inline]
    pub fn take(&mut self, now_us: u64, rate: Rate, cost: usize) -> bool {
        let allowed = self.full_at_us < now_us + rate.burst_us;
        if allowed {
            self.charge(now_us, rate, cost);
        }
        allowed
    }

    /// Takes `cost` events whether or not they are left.
    #[inline]
    pub(crate) fn charge(&mut self, now_us: u64, rate: Rate, cost: usize) {
        self.full_at_us = self.full_at_us.max(now_us) + rate.interval_us * cost as u64;
    }
}

/// What a source address is being limited for. Each has its own allowance, so datagrams with a
/// spoofed source cannot use up that of a proven one.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Unproven,
    Proven,
    Stranger,
}

/// Allowances for any number of source addresses, in fixed memory.
pub(crate) struct Sources {
    buckets: Box<[Allowance]>,
    /// Secret and odd, so that nobody can aim at another source's bucket (multiply-shift hashing).
    multiplier: u128,
    rate: Rate,
}

impl Sources {
    pub fn new(rate: Rate, secret: u128) -> Self {
        let buckets = vec![Allowance::default(); SOURCE_BUCKETS].into();
        Self { buckets, multiplier: secret | 1, rate }
    }

    pub fn take(&mut self, now_us: u64, source: IpAddr, purpose: Purpose) -> bool {
        // One IPv6 subscriber has a whole /64.
        let source = match source.to_canonical() {
            IpAddr::V4(ip) => u128::from(ip.to_bits()) << 8 | 0x80,
            IpAddr::V6(ip) => ip.to_bits() >> 64 << 8,
        };
        let hash = (source | purpose as u128).wrapping_mul(self.multiplier);
        self.buckets[(hash >> (128 - SOURCE_BUCKETS.ilog2())) as usize].take(now_us, self.rate, 1)
    }
}
