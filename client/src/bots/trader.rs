//! What any bot with a character can do: give gold and items to others, and chat.

use std::sync::Arc;

use super::shared::Shared;
use crate::deal::{Area, Room, Say};
use crate::{Character, Gift, RequestId};

/// A bot waits while this many of its gifts have no outcome.
const MAX_OPEN: usize = 6;

/// One gift in so many has an item too.
const ITEM_ODDS: u8 = 4;

pub(super) const SMALL_TALK: &str = "Has anybody seen the wolves by the south gate today?";

/// How bots trade.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trade {
    /// The names of the characters that they give to.
    pub partners: Arc<[String]>,
    /// The mean time between two gifts of one bot.
    pub gap_us: u64,
}

impl Trade {
    /// Each bot makes `per_s` gifts a second, or as many as the server confirms.
    pub fn new(partners: Arc<[String]>, per_s: f64) -> Self {
        Self { partners, gap_us: (1e6 / per_s) as u64 }
    }
}

#[derive(Default)]
pub(super) struct Trader {
    due_us: Option<u64>,
    line_due_us: Option<u64>,
    /// Each with when it was asked for, and its item.
    open: Vec<(RequestId, u64, Option<u64>)>,
    /// The item of the gift that is about to be asked for.
    offered: Option<u64>,
}

impl Trader {
    /// The gift that is due. Say how it went with [`asked`](Self::asked).
    #[inline]
    pub fn next_gift(
        &mut self,
        now_us: u64,
        me: Option<&Character>,
        shared: &mut Shared,
    ) -> Option<Gift> {
        let Shared { trade: Some(Trade { partners, gap_us }), random, .. } = shared else {
            return None;
        };
        let (me, due_us) =
            (me?, self.due_us.get_or_insert_with(|| now_us + random.u64(..=*gap_us)));
        if now_us < *due_us || self.open.len() == MAX_OPEN {
            return None;
        }
        // It makes up for a tenth of a second at most.
        *due_us = (*due_us).max(now_us.saturating_sub(100_000)) + 1 + random.u64(..=2 * *gap_us);
        let partner = random.choice(partners.iter()).filter(|name| **name != me.name)?;
        let loose = me.holdings.items.iter().filter(|(_, it)| it.place.area == Area::BAGS);
        let item = (random.u8(..ITEM_ODDS) == 0)
            .then(|| random.choice(Vec::from_iter(loose.map(|(&id, _)| id))))
            .flatten();
        self.offered = item.filter(|_| self.open.iter().all(|&(.., offered)| offered != item));
        let gift = Gift::to(partner).currency("gold", random.u64(1..=10));
        Some(self.offered.into_iter().fold(gift, Gift::item))
    }

    #[inline]
    pub fn next_line(&mut self, now_us: u64, shared: &mut Shared) -> Option<Say<'static>> {
        let (gap_us, random) = (shared.chat_gap_us?, &mut shared.random);
        let due_us = self.line_due_us.get_or_insert_with(|| now_us + random.u64(..=gap_us));
        (now_us >= *due_us).then(|| {
            *due_us = now_us + random.u64(gap_us / 2..=gap_us * 3 / 2);
            Say::new(Room::NEARBY, "", SMALL_TALK)
        })
    }

    pub fn asked(&mut self, now_us: u64, request: Option<RequestId>, shared: &mut Shared) {
        shared.tally.gifts += u64::from(request.is_some());
        self.open.extend(request.map(|request| (request, now_us, self.offered)));
    }

    pub fn settle(
        &mut self,
        now_us: u64,
        request: RequestId,
        is_done: bool,
        Shared { tally, .. }: &mut Shared,
    ) {
        for (_, asked_us, item) in self.open.extract_if(.., |(open, ..)| *open == request) {
            if is_done {
                tally.transfers += 1;
                tally.items_given += u64::from(item.is_some());
                tally.transfer_times_us += now_us.saturating_sub(asked_us);
            } else {
                tally.transfers_refused += 1;
            }
        }
    }
}
