//! What a path can carry: its round trip, its loss, and the two limits that follow from them.
//!
//! Reliable data has a window in the manner of TCP Reno. Unreliable data is never resent, so it
//! has a *share* of a datagram instead, which shrinks under loss or queueing delay.

use super::acks::{Ack, DELAY_UNIT_US};
use crate::limits::SEGMENT_BYTES;

const INITIAL_RTT_US: u32 = 100_000;
const MAX_RTT_US: u64 = 10_000_000;
/// A peer acknowledges in its next tick or frame.
const ACK_DELAY_ALLOWANCE_US: u64 = 50_000;
/// Backing off stops here, so that a link that returns is noticed promptly.
const MAX_BACKOFF_US: u64 = 1_000_000;
/// A datagram counts as lost once one this much newer has arrived.
const REORDER_DATAGRAMS: u64 = 3;

const MIN_WINDOW_BYTES: u32 = 4 * SEGMENT_BYTES as u32;
const INITIAL_WINDOW_BYTES: u32 = 10 * SEGMENT_BYTES as u32;
/// One acknowledgement can cover all that is in flight.
const MAX_WINDOW_BYTES: u32 = 56 * SEGMENT_BYTES as u32;

const MIN_SHARE: f32 = 0.25;
const SHARE_INTERVAL_US: u64 = 100_000;
const TOLERATED_LOSS: f32 = 0.1;
const TOLERATED_QUEUEING_US: u32 = 150_000;

/// Enough for a round trip of two seconds at 60 datagrams a second.
const SEND_TIMES: usize = 128;

#[repr(C)]
pub(crate) struct Congestion {
    pub largest_acked: u64,
    /// Loss has been counted up to this sequence.
    counted_sequence: u64,
    share_adjusted_us: u64,
    pub rtt_us: u32,
    rtt_variation_us: u32,
    /// `u32::MAX` until the first sample.
    min_rtt_us: u32,
    pub loss: f32,
    pub share: f32,
    in_flight_bytes: u32,
    window_bytes: u32,
    slow_start_below_bytes: u32,
    backoff: u32,
    /// Losses of what was sent before this belong to a congestion that has been answered.
    recovery_us: u64,
    /// The low bits of each recent datagram's send time, by its sequence.
    sent_us: [u32; SEND_TIMES],
}

impl Congestion {
    pub fn new() -> Self {
        Self {
            largest_acked: 0,
            counted_sequence: 0,
            share_adjusted_us: 0,
            rtt_us: INITIAL_RTT_US,
            rtt_variation_us: INITIAL_RTT_US / 2,
            min_rtt_us: u32::MAX,
            loss: 0.0,
            share: 1.0,
            in_flight_bytes: 0,
            window_bytes: INITIAL_WINDOW_BYTES,
            slow_start_below_bytes: MAX_WINDOW_BYTES,
            backoff: 0,
            recovery_us: 0,
            sent_us: [0; SEND_TIMES],
        }
    }

    /// What was learnt of the old path says nothing of the new one.
    pub fn path_changed(&mut self) {
        (self.min_rtt_us, self.window_bytes, self.backoff) = (u32::MAX, INITIAL_WINDOW_BYTES, 0);
    }

    #[inline]
    pub fn datagram_sent(&mut self, now_us: u64, sequence: u64) {
        self.sent_us[sequence as usize % SEND_TIMES] = now_us as u32;
    }

    /// Where it keeps the time at which that datagram was sent.
    #[inline]
    pub fn send_time_offset(sequence: u64) -> usize {
        std::mem::offset_of!(Self, sent_us) + sequence as usize % SEND_TIMES * size_of::<u32>()
    }

    /// Learns from an acknowledgement. `next_sequence` has not been sent yet.
    #[inline]
    pub fn acknowledged(&mut self, now_us: u64, ack: &Ack, next_sequence: u64) {
        if ack.largest <= self.largest_acked {
            return;
        }
        self.largest_acked = ack.largest;
        if next_sequence - ack.largest <= SEND_TIMES as u64 {
            let elapsed =
                (now_us as u32).wrapping_sub(self.sent_us[ack.largest as usize % SEND_TIMES]);
            self.sample_rtt(
                u64::from(elapsed).saturating_sub(u64::from(ack.delay) * DELAY_UNIT_US),
            );
        }
        self.count_loss(ack);
        if now_us >= self.share_adjusted_us + SHARE_INTERVAL_US.max(self.rtt_us.into()) {
            self.share_adjusted_us = now_us;
            self.adjust_share();
        }
    }

    pub fn sample_rtt(&mut self, sample_us: u64) {
        let sample_us = sample_us.min(MAX_RTT_US) as u32;
        if self.min_rtt_us == u32::MAX {
            (self.rtt_us, self.rtt_variation_us) = (sample_us, sample_us / 2);
        } else {
            self.rtt_variation_us =
                (3 * self.rtt_variation_us + self.rtt_us.abs_diff(sample_us)) / 4;
            self.rtt_us = (7 * self.rtt_us + sample_us) / 8;
        }
        self.min_rtt_us = self.min_rtt_us.min(sample_us);
    }

    fn count_loss(&mut self, ack: &Ack) {
        let settled = ack.largest.saturating_sub(REORDER_DATAGRAMS);
        let count = (settled - self.counted_sequence).min(32);
        self.counted_sequence = settled;
        let lost = (ack.missing >> (REORDER_DATAGRAMS - 1) & ((1 << count) - 1)).count_ones();
        // An average over about 32 datagrams. The floor keeps it out of the slow subnormal range.
        self.loss = (self.loss + (lost as f32 - self.loss * count as f32) / 32.0).max(1e-9);
    }

    fn adjust_share(&mut self) {
        let queueing_us = self.rtt_us.saturating_sub(self.min_rtt_us);
        let congested = self.loss > TOLERATED_LOSS || queueing_us > TOLERATED_QUEUEING_US;
        let share = if congested { self.share * 0.8 } else { self.share + 0.05 };
        self.share = share.clamp(MIN_SHARE, 1.0);
        // A route that became longer for good must not look like a queue for ever.
        self.min_rtt_us += queueing_us / 64;
    }

    /// How long a segment stays in flight before it is sent again.
    pub fn resend_after_us(&self) -> u64 {
        let base_us = u64::from(self.rtt_us + 4 * self.rtt_variation_us) + ACK_DELAY_ALLOWANCE_US;
        (base_us << self.backoff).min(MAX_BACKOFF_US.max(base_us))
    }

    /// The reliable bytes that may be sent now.
    pub fn room_bytes(&self) -> usize {
        self.window_bytes.saturating_sub(self.in_flight_bytes) as usize
    }

    pub fn segment_sent(&mut self, bytes: usize) {
        self.in_flight_bytes += bytes as u32;
    }

    /// Whether `ack` shows that a segment arrived or was lost.
    pub fn judge(
        &mut self,
        now_us: u64,
        ack: &Ack,
        sequence: u64,
        sent_us: u64,
        bytes: usize,
    ) -> Option<bool> {
        if ack.covers(sequence) {
            self.segment_arrived(bytes as u32);
            Some(true)
        } else if ack.largest.saturating_sub(sequence) >= REORDER_DATAGRAMS {
            self.segment_lost(now_us, sent_us, bytes);
            Some(false)
        } else {
            None
        }
    }

    fn segment_arrived(&mut self, bytes: u32) {
        self.in_flight_bytes -= bytes;
        self.backoff = 0;
        let slow_start = self.window_bytes < self.slow_start_below_bytes;
        let growth =
            if slow_start { bytes } else { SEGMENT_BYTES as u32 * bytes / self.window_bytes };
        self.window_bytes = (self.window_bytes + growth).min(MAX_WINDOW_BYTES);
    }

    pub fn segment_lost(&mut self, now_us: u64, sent_us: u64, bytes: usize) {
        self.in_flight_bytes -= bytes as u32;
        if sent_us >= self.recovery_us {
            self.recovery_us = now_us;
            self.window_bytes = (self.window_bytes / 2).max(MIN_WINDOW_BYTES);
            self.slow_start_below_bytes = self.window_bytes;
        }
    }

    pub fn back_off(&mut self) {
        self.backoff = (self.backoff + 1).min(8);
    }
}
