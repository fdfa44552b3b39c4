//! A witness that deals: it walks to whom its wish is for, and makes one request at a time.

use std::f32::consts::FRAC_PI_2;

use throng_codec::Input;

use super::dealer::{Business, Dealer, Wish};
use super::fighter::distance;
use super::shared::Shared;
use crate::deal::{Letter, TradeProposal};
use crate::{Event, RequestId, Session};

const THINK_US: u64 = 125_000;

/// It asks from this near.
const NEAR_M: f32 = 3.5;

/// It walks no further than this for a wish, and for no longer.
const FAR_M: f32 = 30.0;
const PATIENCE_US: u64 = 7_000_000;

/// One who hunts begins other business once in so many thoughts.
const HUNTERS_ODDS: u8 = 24;

/// What witnesses do besides walking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pursuit {
    /// They fight creatures, and loot them.
    Hunt,
    /// Half of them hunt, and join parties. The others do all kinds of [`Business`].
    Play,
}

pub(super) struct Errands {
    dealer: Dealer,
    /// What it begins unasked.
    businesses: &'static [Business],
    hunts: bool,
    think_at_us: u64,
    input: Option<Input>,
    /// Each with the time at which it gives up, or has asked.
    wish: Option<(Wish, u64)>,
    asked: Option<(RequestId, &'static str, u64)>,
}

impl Errands {
    pub fn new(pursuit: Pursuit, player: u64) -> Self {
        let (businesses, hunts): (&[_], _) = match pursuit {
            Pursuit::Hunt => (&[], true),
            Pursuit::Play if player.is_multiple_of(2) => (&[Business::Party, Business::Chat], true),
            Pursuit::Play => (&Business::ALL, false),
        };
        let (dealer, think_at_us, input, wish, asked) = Default::default();
        Self { dealer, businesses, hunts, think_at_us, input, wish, asked }
    }

    /// This frame's input, unless it is free to hunt.
    pub fn frame(
        &mut self,
        now_us: u64,
        session: &mut Session,
        shared: &mut Shared,
    ) -> Option<Input> {
        if now_us >= self.think_at_us && self.asked.is_none() {
            self.think_at_us = now_us + THINK_US;
            self.input = self.think(now_us, session, shared);
        }
        let is_idle = !self.hunts && !session.hero().is_dead();
        self.input.or(is_idle.then(Input::default))
    }

    pub fn take(&mut self, now_us: u64, event: &Event, Shared { tally, .. }: &mut Shared) {
        let is_distraction = |it: &Letter| self.hunts && it.get::<TradeProposal>().is_some();
        if !matches!(event, Event::Letter(letter) if is_distraction(letter)) {
            self.dealer.take(event);
        }
        if let &Event::Outcome(request, outcome) = event
            && let Some((_, kind, asked_us)) = self.asked.take_if(|it| it.0 == request)
        {
            *tally.deals.entry(kind).or_default() += u64::from(outcome.is_ok());
            tally.deals_refused += u64::from(outcome.is_err());
            tally.deal_times_us += now_us.saturating_sub(asked_us);
        }
    }

    fn think(&mut self, now_us: u64, session: &mut Session, shared: &mut Shared) -> Option<Input> {
        let (wish, until_us) = self
            .wish
            .take()
            .filter(|it| now_us < it.1)
            .or_else(|| Some((self.choose(session, shared)?, now_us + PATIENCE_US)))?;
        let here = session.me()?.position;
        let there = wish.with.map_or(Some(here), |id| Some(session.entity(id)?.pose().position))?;
        if distance(here, there) <= NEAR_M {
            self.asked = wish.make(session).ok().map(|request| (request, wish.kind, now_us));
            return None;
        }
        self.wish = (distance(here, there) <= FAR_M).then_some((wish, until_us));
        // The swerve gets it around most obstacles.
        let swerve = (shared.random.f32() - 0.5) * FRAC_PI_2;
        let heading = (there[1] - here[1]).atan2(there[0] - here[0]) + swerve;
        self.wish.is_some().then(|| Input::walking(heading))
    }

    fn choose(&mut self, session: &Session, shared: &mut Shared) -> Option<Wish> {
        let Shared { random, trade, .. } = shared;
        self.dealer.reply(session, random).or_else(|| {
            let is_free = !self.dealer.is_busy() && (!self.hunts || random.u8(..HUNTERS_ODDS) == 0);
            let business = *random.choice(self.businesses).filter(|_| is_free)?;
            self.dealer.begin(business, session, &trade.as_ref()?.partners, random)
        })
    }
}
