//! One player's waiting inputs, and the rule that no client gets more than one a tick.
//!
//! Each tick of the clock earns one *credit*, and each applied input costs one. Inputs that arrive
//! late find the credit that their ticks earned and catch up; inputs that arrive too fast find none.

use throng_codec::limits::NUMBERS_START;
use throng_codec::{Input, Inputs, SnapshotAck};

use crate::limits::QUEUED_INPUTS;

/// What a client may be ahead by when it starts. With its first message, it is all that
/// sending too fast can gain.
const STARTING_CREDIT: u8 = 8;

/// What to do with a player in one tick.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Turn {
    /// A late input to apply first.
    pub extra: Option<Input>,
    /// Without an input the player waits for it, unmoved, so that prediction stays exact.
    pub input: Option<Input>,
    /// The client is gone or stalling, and gravity waits no longer.
    pub idle: bool,
    pub dropped: u8,
}

/// An empty queue starts again at its front, so one input a tick stays within one cache line.
#[repr(C, align(64))]
pub(crate) struct InputQueue {
    head: u8,
    len: u8,
    credit: u8,
    overflowed: u8,
    started: bool,
    /// The ticks since `applied` was.
    pub age_ticks: u8,
    pub applied: u16,
    newest: u16,
    /// The tick of the clock up to which it has earned. Ticks between two shards earn too.
    earned_tick: u16,
    pub snapshot_ack: SnapshotAck,
    entries: [(u16, Input); QUEUED_INPUTS],
}

impl InputQueue {
    pub fn new() -> Self {
        Self {
            head: 0,
            len: 0,
            credit: 0,
            overflowed: 0,
            started: false,
            age_ticks: u8::MAX,
            applied: NUMBERS_START,
            newest: NUMBERS_START,
            earned_tick: 0,
            snapshot_ack: SnapshotAck::default(),
            entries: [Default::default(); _],
        }
    }

    #[inline]
    pub fn receive(&mut self, message: &Inputs<'_>) {
        let is_after = |number: u16, other: u16| number.wrapping_sub(other).cast_signed() > 0;
        if is_after(message.ack.newest, self.snapshot_ack.newest) {
            self.snapshot_ack = message.ack;
        }
        for (number, input) in message.numbered() {
            if is_after(number, self.newest) {
                if usize::from(self.len) == QUEUED_INPUTS {
                    self.pop();
                    self.overflowed = self.overflowed.saturating_add(1);
                }
                self.entries[usize::from(self.head + self.len) % QUEUED_INPUTS] = (number, input);
                (self.len, self.newest) = (self.len + 1, number);
            }
        }
        if !self.started && self.len > 0 {
            // A first message of several inputs stands for ticks that have already passed.
            (self.started, self.credit) = (true, STARTING_CREDIT + self.len - 1);
        }
    }

    /// Lets a tick pass in which the player cannot move. Its inputs catch up afterwards.
    pub fn wait(&mut self, clock_tick: u64, max_credit: u8) {
        self.credit = self.earn(clock_tick).min(max_credit);
        self.age_ticks = self.age_ticks.saturating_add(1);
    }

    /// Runs one tick, at which the clock shows `clock_tick`.
    #[inline]
    pub fn turn(&mut self, clock_tick: u64, max_credit: u8) -> Turn {
        let credit = self.earn(clock_tick);
        if !self.started {
            return Turn { idle: true, ..Turn::default() };
        }
        self.credit = credit.min(max_credit);
        // What has no credit would only wait, and delay every input after it.
        let excess = self.len.saturating_sub(self.credit);
        (0..excess).for_each(|_| _ = self.pop());
        let dropped = excess.saturating_add(std::mem::take(&mut self.overflowed));

        let extra = if self.len > 1 { self.apply() } else { None };
        self.age_ticks = self.age_ticks.saturating_add(1);
        let input = self.apply();
        Turn { extra, input, idle: input.is_none() && credit > max_credit, dropped }
    }

    /// Returns the credit with what the clock has added.
    #[inline]
    fn earn(&mut self, clock_tick: u64) -> u8 {
        let before = std::mem::replace(&mut self.earned_tick, clock_tick as u16);
        self.credit.saturating_add(self.earned_tick.wrapping_sub(before).min(u8::MAX.into()) as u8)
    }

    #[inline]
    fn apply(&mut self) -> Option<Input> {
        let (number, input) = self.pop()?;
        (self.applied, self.age_ticks, self.credit) = (number, 0, self.credit - 1);
        Some(input)
    }

    #[inline]
    fn pop(&mut self) -> Option<(u16, Input)> {
        self.len = self.len.checked_sub(1)?;
        let entry = self.entries[usize::from(self.head) % QUEUED_INPUTS];
        self.head = if self.len == 0 { 0 } else { (self.head + 1) % QUEUED_INPUTS as u8 };
        Some(entry)
    }
}

/// Half a second of bunching, whatever the credit was before it.
pub(crate) fn max_credit(tick_hz: u16) -> u8 {
    (tick_hz / 2) as u8 + STARTING_CREDIT + 4
}

#[cfg(test)]
mod tests {
    use throng_codec::{Envelopes, Writer};

    use super::*;

    /// Sends `per_tick(tick)` new inputs in each tick, and counts the applied, dropped and idle.
    fn run(ticks: u32, per_tick: impl Fn(u32) -> u16) -> [u32; 3] {
        run_without(ticks, per_tick, |_| false)
    }

    /// The same for a player who has no turn while it `is_away`.
    fn run_without(
        ticks: u32,
        per_tick: impl Fn(u32) -> u16,
        is_away: fn(u32) -> bool,
    ) -> [u32; 3] {
        let (mut queue, mut counts) = (InputQueue::new(), [0; 3]);
        queue.newest = u16::MAX - 100;
        let mut next = queue.newest + 1;
        for tick in 0..ticks {
            for _ in 0..per_tick(tick) {
                let mut buffer = [0; 16];
                let mut writer = Writer::new(&mut buffer);
                // With a repeat of the input before.
                let inputs = [Input::default(); 2].into_iter();
                Inputs::encode_from(
                    SnapshotAck::default(),
                    next.wrapping_sub(1),
                    inputs,
                    &mut writer,
                );
                let envelope = Envelopes::new(writer.finish().unwrap()).next().unwrap().unwrap();
                queue.receive(&envelope.decode().unwrap());
                next = next.wrapping_add(1);
            }
            if is_away(tick) {
                continue;
            }
            let turn = queue.turn(u64::from(tick) + 1, max_credit(60));
            counts[0] += u32::from(turn.extra.is_some()) + u32::from(turn.input.is_some());
            counts[1] += u32::from(turn.dropped);
            counts[2] += u32::from(turn.idle);
        }
        counts
    }

    #[test]
    fn the_ticks_between_two_shards_earn_credit() {
        assert_eq!(run_without(600, |_| 1, |tick| (10..14).contains(&(tick % 30))), [600, 0, 0]);
    }

    #[test]
    fn inputs_bunched_for_half_a_second_are_all_applied_once() {
        let bunched = |tick| match tick {
            0 => 1,
            ..=600 if tick % 30 == 0 => 30,
            _ => 0,
        };
        assert_eq!(run(630, bunched), [601, 0, 0]);
    }

    #[test]
    fn a_client_that_sends_too_fast_gains_only_the_starting_credit() {
        for per_tick in [2, 100] {
            assert!(run(600, |_| per_tick)[0] <= 600 + u32::from(STARTING_CREDIT));
        }
    }

    #[test]
    fn a_client_that_trickles_inputs_cannot_hover() {
        let [applied, _, idle] = run(600, |tick| u16::from(tick % 20 == 0));
        assert!(applied + idle > 520, "{applied} + {idle}");
    }
}
