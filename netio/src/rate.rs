//! Rate limits.

use std::net::IpAddr;

use crate::DropReason;
use crate::limits::{PRESSURE_COST, PROVEN_RATE, SOURCE_BUCKETS, STRANGER_RATE, UNPROVEN_RATE};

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

/// Allowances for any number of source addresses, and for all of them together, in fixed memory.
pub(crate) struct Sources {
    buckets: Box<[Allowance]>,
    /// By purpose.
    totals: [Allowance; 3],
    /// Secret and odd, so that nobody can aim at another source's bucket (multiply-shift hashing).
    multiplier: u128,
    rate: Rate,
}

impl Sources {
    pub fn new(rate: Rate, secret: u128) -> Self {
        let buckets = vec![Allowance::default(); SOURCE_BUCKETS].into();
        Self { buckets, totals: Default::default(), multiplier: secret | 1, rate }
    }

    pub fn take(
        &mut self,
        now_us: u64,
        source: IpAddr,
        purpose: Purpose,
    ) -> Result<(), DropReason> {
        // One IPv6 subscriber has a whole /64.
        let source = match source.to_canonical() {
            IpAddr::V4(ip) => u128::from(ip.to_bits()) << 8 | 0x80,
            IpAddr::V6(ip) => ip.to_bits() >> 64 << 8,
        };
        let hash = (source | purpose as u128).wrapping_mul(self.multiplier);
        let own = &mut self.buckets[(hash >> (128 - SOURCE_BUCKETS.ilog2())) as usize];
        let (total, rate) = (
            &mut self.totals[purpose as usize],
            [UNPROVEN_RATE, PROVEN_RATE, STRANGER_RATE][purpose as usize],
        );
        let is_under_pressure = total.full_at_us > now_us + rate.burst_us / 2;
        if !own.take(now_us, self.rate, if is_under_pressure { PRESSURE_COST } else { 1 }) {
            return Err(DropReason::SourceRate);
        }
        if total.take(now_us, rate, 1) { Ok(()) } else { Err(DropReason::NoRoom) }
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn a_flood_from_hundreds_of_sources_is_held_to_the_total_and_crowds_nobody_out() {
        let mut sources =
            Sources::new(Rate::new(200, 400), 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        let mut take = |now_us, ip| {
            sources.take(now_us, Ipv4Addr::from_bits(ip).into(), Purpose::Proven).is_ok()
        };
        let (mut junk, mut honest) = (0, 0);
        for step in 0..400_000 {
            let now_us = u64::from(step) * 10;
            junk += u32::from(take(now_us, step % 400));
            honest += u32::from(step % 4000 == 3999 && take(now_us, 1 << 24 | step));
        }
        assert!(junk < 4 * 4000 + 2048 && honest >= 95, "{junk} {honest}");
    }
}
