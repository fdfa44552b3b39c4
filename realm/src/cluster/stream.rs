//! Messages that arrive once and in order, over a carrier that loses and repeats.

use std::collections::VecDeque;

use rkyv::{Archive, Deserialize, Serialize};

use super::limits::{ACK_DELAY_US, RESEND_US, UNREAD_BYTES, WINDOW_BYTES};

const LENGTH_BYTES: usize = size_of::<u32>();

/// A part of one direction of a [`Stream`], and how much has arrived of the other.
#[derive(Clone, Debug, Archive, Serialize, Deserialize)]
pub struct Segment {
    offset: u64,
    received: u64,
    bytes: Vec<u8>,
}

impl Segment {
    /// Whether a stream can begin with it.
    pub fn is_first(&self) -> bool {
        self.offset == 0 && self.received == 0 && !self.bytes.is_empty()
    }
}

/// One end of a conversation. After a loss it goes back to the first byte that is missing, which
/// suits a carrier that keeps the order and fails in bursts.
#[derive(Default)]
pub struct Stream {
    unacknowledged: VecDeque<u8>,
    acknowledged: u64,
    /// How many of the unacknowledged bytes are under way.
    sent: usize,
    resend_us: u64,
    pause_us: u64,
    unread: VecDeque<u8>,
    received: u64,
    acknowledge_us: Option<u64>,
}

impl Stream {
    /// Queues a message. Returns where it ends, for [`has_delivered`](Self::has_delivered).
    pub fn send(&mut self, message: &[u8]) -> u64 {
        self.unacknowledged.extend((message.len() as u32).to_le_bytes());
        self.unacknowledged.extend(message);
        self.acknowledged + self.backlog() as u64
    }

    /// Whether the other end has all up to there.
    pub fn has_delivered(&self, end: u64) -> bool {
        self.acknowledged >= end
    }

    /// The bytes that the other end is not known to have.
    pub fn backlog(&self) -> usize {
        self.unacknowledged.len()
    }

    /// Takes a segment of the other end's.
    pub fn receive(&mut self, now_us: u64, Segment { offset, received, bytes }: &Segment) {
        let delivered = received.saturating_sub(self.acknowledged) as usize;
        if (1..=self.backlog()).contains(&delivered) {
            self.unacknowledged.drain(..delivered);
            (self.acknowledged, self.sent) = (*received, self.sent.saturating_sub(delivered));
            (self.pause_us, self.resend_us) = (0, now_us + RESEND_US.start());
        }
        if !bytes.is_empty() {
            self.acknowledge_us.get_or_insert(now_us + ACK_DELAY_US);
        }
        let news = self.received.checked_sub(*offset).and_then(|known| bytes.get(known as usize..));
        if let Some(news) = news.filter(|_| self.unread.len() < UNREAD_BYTES) {
            self.unread.extend(news);
            self.received += news.len() as u64;
        }
    }

    /// The oldest message that has arrived whole.
    pub fn take(&mut self) -> Option<Vec<u8>> {
        self.unread.get(LENGTH_BYTES - 1)?;
        let end =
            LENGTH_BYTES + u32::from_le_bytes(std::array::from_fn(|it| self.unread[it])) as usize;
        (end <= self.unread.len()).then(|| self.unread.drain(..end).skip(LENGTH_BYTES).collect())
    }

    /// The next segment that is due, with up to `most` bytes. Call it until there is none.
    pub fn poll(&mut self, now_us: u64, most: usize) -> Option<Segment> {
        if self.sent > 0 && now_us >= self.resend_us {
            (self.sent, self.pause_us) = (0, 2 * self.pause_us.max(*RESEND_US.start()));
        }
        if self.sent == 0 {
            self.pause_us = self.pause_us.clamp(*RESEND_US.start(), *RESEND_US.end());
            self.resend_us = now_us + self.pause_us;
        }
        let span = self.sent..self.backlog().min(WINDOW_BYTES).min(self.sent + most);
        if span.is_empty() && self.acknowledge_us.is_none_or(|due_us| now_us < due_us) {
            return None;
        }
        let offset = self.acknowledged + span.start as u64;
        (self.sent, self.acknowledge_us) = (span.end, None);
        let bytes = self.unacknowledged.range(span).copied().collect();
        Some(Segment { offset, received: self.received, bytes })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    #[test]
    fn messages_of_any_size_survive_loss_repeats_and_reordering() {
        for seed in 0..20 {
            let (mut random, mut ends) = (Rng::with_seed(seed), <[Stream; 2]>::default());
            let sizes = [0, 1, 999, 5000, 3, 40_000, 7];
            let sent = sizes.map(|size| Vec::from_iter((0..size).map(|_| random.u8(..))));
            let (mut taken, mut flying) = ([Vec::new(), Vec::new()], Vec::new());
            for end in &mut ends {
                sent.iter().for_each(|message| _ = end.send(message));
            }
            for now_us in (0..60_000_000).step_by(10_000) {
                for (side, end) in ends.iter_mut().enumerate() {
                    while let Some(segment) = end.poll(now_us, 1000) {
                        assert!(segment.bytes.len() <= 1000);
                        let copies = [0, 1, 1, 1, 1, 2][random.usize(..6)];
                        flying.extend(vec![(1 - side, segment); copies]);
                    }
                    taken[side].extend(std::iter::from_fn(|| end.take()));
                }
                for (side, segment) in flying.extract_if(.., |_| random.u8(..8) > 0) {
                    ends[side].receive(now_us, &segment);
                }
            }
            assert!(taken.iter().all(|it| *it == sent), "seed {seed}");
            assert!(ends.iter().all(|it| it.backlog() == 0));
        }
    }
}
