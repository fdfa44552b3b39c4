//! What a bot asks of the realm. It knows no content, and learns from templates and letters. Many
//! of its wishes are refused, as a real player's are.

mod company;
mod exchange;
mod quests;
mod work;

use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;
use serde_json::Value;
use throng_codec::play::{Shelf, Status};
use throng_codec::{EntityId, Envelope, Key, Message};

use super::fighter::distance;
use crate::deal::{Area, Asked, Letter, Lot, News};
use crate::{Character, Entity, Event, Session};

/// The letters that wait for a reply. Older ones are dropped.
const MAX_LETTERS: usize = 16;

/// What a bot can set out to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "their names say it")]
pub enum Business {
    Loot,
    Sort,
    Shop,
    Craft,
    Trade,
    Mail,
    Auction,
    Chat,
    Party,
    Guild,
    Quest,
}

impl Business {
    /// Each of them.
    pub const ALL: [Self; 11] = {
        use Business::*;
        [Loot, Sort, Shop, Craft, Trade, Mail, Auction, Chat, Party, Guild, Quest]
    };
}

/// A request that a bot would like to make.
#[derive(Clone, Debug)]
pub struct Wish {
    /// The one of [`Wish::KINDS`] that it is counted as.
    pub kind: &'static str,
    /// What the bot must be near for it.
    pub with: Option<EntityId>,
    tag: u32,
    body: Vec<u8>,
}

impl Wish {
    /// What wishes are counted as. `lookups` change nothing.
    pub const KINDS: [&str; 24] = [
        "loots",
        "skins",
        "rolls",
        "sorts",
        "repairs",
        "purchases",
        "sales",
        "crafts",
        "trade_offers",
        "trades",
        "mails",
        "mails_taken",
        "listings",
        "bids",
        "searches",
        "chats",
        "friendships",
        "invitations",
        "groups",
        "guild_transfers",
        "wars",
        "quests_accepted",
        "quests_completed",
        "lookups",
    ];

    /// Each call makes it anew.
    pub fn make(&self, session: &mut Session) -> Asked {
        session.inbox.dealings.ask_encoded(self.with, Envelope { tag: self.tag, body: &self.body })
    }
}

fn wish<'m, M: Message<'m>>(kind: &'static str, with: Option<EntityId>, asked: M) -> Option<Wish> {
    debug_assert!(Wish::KINDS.contains(&kind));
    Some(Wish { kind, with, tag: M::TAG, body: asked.to_bytes() })
}

/// Chooses one bot's requests.
#[derive(Default)]
pub struct Dealer {
    letters: VecDeque<Letter>,
    /// The templates' details, as far as they have been needed.
    details: BTreeMap<(Shelf, Key), Value>,
    /// It takes up its crafting again so often, as that needs recipes, wares and materials first.
    crafting_steps: u8,
}

impl Dealer {
    /// Takes each of the session's events.
    pub fn take(&mut self, event: &Event) {
        if let Event::Letter(letter) = event
            && !matches!(letter.news(), News::Said(_))
        {
            self.letters.truncate(MAX_LETTERS - 1);
            self.letters.push_front(letter.clone());
        }
    }

    /// The first step of some business. `names` are those of the characters that it deals with.
    pub fn begin(
        &mut self,
        business: Business,
        session: &Session,
        names: &[String],
        random: &mut Rng,
    ) -> Option<Wish> {
        let name = random.choice(names)?;
        let mut turn = Turn { me: session.character()?, dealer: self, session, random };
        match business {
            Business::Loot => turn.search_corpse(),
            Business::Sort => turn.sort(),
            Business::Shop => turn.shop(),
            Business::Craft => {
                turn.dealer.crafting_steps = 6;
                turn.craft()
            }
            Business::Trade => turn.propose(),
            Business::Mail => turn.mail(name),
            Business::Auction => turn.auction(),
            Business::Chat => turn.chat(name),
            Business::Party => turn.party(name),
            Business::Guild => turn.guild(name),
            Business::Quest => turn.quest(),
        }
    }

    /// The next step of what it or another has begun.
    pub fn reply(&mut self, session: &Session, random: &mut Rng) -> Option<Wish> {
        let mut turn = Turn { me: session.character()?, dealer: self, session, random };
        while let Some(letter) = turn.dealer.letters.pop_back() {
            if let Some(wish) = turn.answer(letter.news()) {
                return Some(wish);
            }
        }
        turn.dealer.crafting_steps = turn.dealer.crafting_steps.checked_sub(1)?;
        turn.craft()
    }

    /// Whether it is in the middle of something.
    pub fn is_busy(&self) -> bool {
        self.crafting_steps > 0 || !self.letters.is_empty()
    }
}

struct Turn<'a> {
    dealer: &'a mut Dealer,
    session: &'a Session,
    me: &'a Character,
    random: &'a mut Rng,
}

impl<'a> Turn<'a> {
    fn answer(&mut self, news: News<'_>) -> Option<Wish> {
        match news {
            News::Loot(loot) => self.loot(loot),
            News::RollBegun(roll) => self.roll(roll),
            News::Wares(wares) => self.buy(wares),
            News::BuyBacks(sold) => self.buy_back(sold),
            News::TradeProposal(proposal) => self.accept_trade(proposal),
            News::Trade(_) => self.bargain(),
            News::MailPage(page) => self.read_mail(page),
            News::AuctionPage(page) => self.bid(page),
            News::OwnAuctions(own) => self.cancel_auction(own),
            News::Invitations(_) => self.answer_invitation(),
            News::GuildBank(bank) => self.withdraw(bank),
            News::Wars(wars) => self.wage(wars),
            News::Leads(leads) => self.follow_lead(leads),
            News::Conversation(conversation) => self.converse(conversation),
            _ => None,
        }
    }

    fn one_in(&mut self, odds: u8) -> bool {
        self.random.u8(..odds) == 0
    }

    fn choose<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        self.random.choice(Vec::from_iter(choices))
    }

    /// There are none until the template has come.
    fn details(&mut self, shelf: Shelf, key: Key) -> Option<&Value> {
        let template = self.session.template(shelf, key)?;
        let parse = || serde_json::from_str(&template.details).unwrap_or_default();
        Some(self.dealer.details.entry((shelf, key)).or_insert_with(parse))
    }

    fn nearest(&self, mut fits: impl FnMut(Entity<'a>) -> bool) -> Option<EntityId> {
        let here = self.session.me()?.position;
        let ranks = self.session.entities().filter(|&it| fits(it));
        ranks.map(|it| (distance(here, it.pose().position) as u32, it.id())).min().map(|it| it.1)
    }

    fn nearest_of_kind(&self, kind: Key) -> Option<EntityId> {
        self.nearest(|it| it.kind() == kind && !it.status().is(Status::DEAD))
    }

    /// The nearest creature or object whose template's details fit.
    fn provider(&mut self, fits: impl Fn(&Value) -> bool) -> Option<EntityId> {
        let shelf = |it: Entity<'_>| match it.status().is(Status::OBJECT) {
            true => Shelf::OBJECTS,
            false => Shelf::CREATURES,
        };
        let mut kinds: Vec<_> = self.session.entities().map(|it| (shelf(it), it.kind())).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds.retain(|&(shelf, kind)| self.details(shelf, kind).is_some_and(&fits));
        self.nearest(|it| kinds.contains(&(shelf(it), it.kind())))
    }

    fn service(&mut self, name: &str) -> Option<EntityId> {
        self.provider(|it| it["services"].as_array().is_some_and(|all| all.contains(&name.into())))
    }

    /// Some or all of any stack there.
    fn lot_in(&mut self, area: Area) -> Option<Lot> {
        let stacks = self.me.holdings.items.iter().filter(|(_, it)| it.place.area == area);
        let (&id, item) = self.choose(stacks)?;
        Some(Lot::new(id, self.random.u32(..=item.count)))
    }

    /// A small part of what it has.
    fn some_gold(&mut self) -> u64 {
        let gold = self.me.holdings.balances.values().max().copied().unwrap_or(0);
        self.random.u64(1..=1 + gold / 16)
    }
}
