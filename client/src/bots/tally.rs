//! What bots have counted.

use std::collections::BTreeMap;

use hdrhistogram::Histogram;
use throng_netio::{Close, CloseReason};

use crate::deal::{Letter, News};

/// What bots have counted since the tally was last taken.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tally {
    /// Bots that entered the world.
    pub joined: u64,
    /// Bots that were told to wait in the login queue.
    pub queued: u64,
    /// Bots that were refused, timed out or were disconnected.
    pub failed: u64,
    /// Why the first of them failed.
    pub first_failure: Option<Close>,
    /// Bots whose connections have dropped.
    pub interrupted: u64,
    /// Those that are playing again.
    pub resumed: u64,
    /// How long each was away, in microseconds.
    pub absences_us: Histogram<u64>,
    /// The same for those that were sent on to another node of a cluster.
    pub passages_us: Histogram<u64>,
    /// Inputs sent, one a tick for each bot.
    pub inputs: u64,
    /// Snapshots received.
    pub snapshots: u64,
    /// The bytes of all datagrams received.
    pub bytes_in: u64,
    /// The times that a bot was moved to another shard.
    pub handoffs: u64,
    /// Snapshots that witnesses applied.
    pub witnessed_snapshots: u64,
    /// Entity states in those.
    pub witnessed_updates: u64,
    /// The bytes of those states, and of leaves.
    pub witnessed_update_bytes: u64,
    /// The sum of the entities in view after each of those snapshots.
    pub witnessed_in_view: u64,
    /// Snapshots that contradicted a witness's prediction.
    pub corrections: u64,
    /// Messages that a bot could not read.
    pub bad_messages: u64,
    /// Gifts that bots have asked for.
    pub gifts: u64,
    /// Those that were confirmed.
    pub transfers: u64,
    /// The items in those.
    pub items_given: u64,
    /// Those that were refused.
    pub transfers_refused: u64,
    /// The creatures that bots have gone for.
    pub attacks: u64,
    /// Their spells that have taken effect.
    pub casts: u64,
    /// The times that they or their pets have dealt damage.
    pub hits: u64,
    /// Those that were fatal.
    pub kills: u64,
    /// The times that they have died.
    pub deaths: u64,
    /// The levels that they have gained.
    pub levels: u64,
    /// The lines that they have said to those nearby, beside their other business.
    pub lines: u64,
    /// The lines that have reached them.
    pub lines_heard: u64,
    /// The announcements that have.
    pub announcements_heard: u64,
    /// Their [wishes](super::Wish) that were granted, by kind.
    pub deals: BTreeMap<&'static str, u64>,
    /// Those that were refused.
    pub deals_refused: u64,
    /// From asking for one to its outcome, in microseconds.
    pub deal_times_us: Histogram<u64>,
    /// From asking for a gift to its confirmation, in microseconds.
    pub transfer_times_us: Histogram<u64>,
    /// From a witness's input to the tick that applied it, plus the way back, in microseconds.
    pub input_delays_us: Histogram<u64>,
    /// The round trips of witnesses' reliable requests, in microseconds.
    pub reply_times_us: Histogram<u64>,
}

impl Default for Tally {
    fn default() -> Self {
        let histogram = || Histogram::new(3).expect("three significant digits are allowed");
        Self {
            joined: 0,
            queued: 0,
            failed: 0,
            first_failure: None,
            interrupted: 0,
            resumed: 0,
            absences_us: histogram(),
            passages_us: histogram(),
            inputs: 0,
            snapshots: 0,
            bytes_in: 0,
            handoffs: 0,
            witnessed_snapshots: 0,
            witnessed_updates: 0,
            witnessed_update_bytes: 0,
            witnessed_in_view: 0,
            corrections: 0,
            bad_messages: 0,
            gifts: 0,
            transfers: 0,
            items_given: 0,
            transfers_refused: 0,
            attacks: 0,
            casts: 0,
            hits: 0,
            kills: 0,
            deaths: 0,
            levels: 0,
            lines: 0,
            lines_heard: 0,
            announcements_heard: 0,
            deals: BTreeMap::new(),
            deals_refused: 0,
            deal_times_us: histogram(),
            transfer_times_us: histogram(),
            input_delays_us: histogram(),
            reply_times_us: histogram(),
        }
    }
}

impl Tally {
    /// Adds another tally to this one.
    pub fn merge(&mut self, other: &Self) {
        macro_rules! add {
            ($($field:ident)*) => { $(self.$field += &other.$field;)* };
        }
        add!(joined queued failed inputs snapshots bytes_in handoffs corrections bad_messages input_delays_us reply_times_us);
        add!(witnessed_snapshots witnessed_updates witnessed_update_bytes witnessed_in_view);
        add!(gifts transfers items_given transfers_refused transfer_times_us);
        add!(interrupted resumed absences_us passages_us);
        add!(attacks casts hits kills deaths levels);
        add!(lines lines_heard announcements_heard deals_refused deal_times_us);
        other.deals.iter().for_each(|(kind, count)| *self.deals.entry(kind).or_default() += count);
        self.first_failure = self.first_failure.or(other.first_failure);
    }

    pub(super) fn hear(&mut self, letter: &Letter) {
        match letter.news() {
            News::Said(_) => self.lines_heard += 1,
            News::Announcement(_) => self.announcements_heard += 1,
            _ => {}
        }
    }

    /// For a bot that is in the world, for the first time or again.
    pub(super) fn arrive(&mut self, now_us: u64, away: Option<(u64, Close)>) {
        match away {
            Some((since_us, close)) => {
                if close.reason == CloseReason::TRANSFERRED {
                    self.passages_us += now_us.saturating_sub(since_us);
                }
                self.resumed += 1;
                self.absences_us += now_us.saturating_sub(since_us);
            }
            None => self.joined += 1,
        }
    }

    pub(super) fn fail(&mut self, close: Close) {
        self.failed += 1;
        self.first_failure.get_or_insert(close);
    }
}
