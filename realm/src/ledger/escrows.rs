//! The part of the audit that holds each pool to the rows that say whose its goods are.
//!
//! To cover another table, add it to [`Escrows::TABLES`], and [`claim`](Escrows::claim) its rows' goods
//! in [`Escrows::take`].

use std::collections::{BTreeMap, BTreeSet};

use throng_codec::deal::Area;

use super::Holder;
use crate::rows::{self, Row, Table, Value};

#[derive(Default)]
pub(super) struct Escrows {
    problems: Vec<String>,
    characters: BTreeSet<u64>,
    /// What each pool has of each currency, less what has been claimed.
    gold: BTreeMap<(String, String), i128>,
    /// The items in pools that nothing has claimed yet, each with its pool.
    items: BTreeMap<u64, String>,
    /// Likewise those that are offered in a trade, each with its holder.
    offered: BTreeMap<u64, String>,
    /// The partner and the revision of each side of an open trade.
    trades: BTreeMap<u64, (u64, u64)>,
    /// The rows of each kind that a character has, less those that its count says.
    counts: BTreeMap<(u64, &'static str), i64>,
}

impl Escrows {
    /// They come after the ledger's own.
    pub const TABLES: &[&Table] = &[
        rows::Sale::TABLE,
        rows::Trader::TABLE,
        rows::Mail::TABLE,
        rows::Mailbox::TABLE,
        rows::Auction::TABLE,
        rows::Stake::TABLE,
    ];

    /// Takes a row of any table.
    pub fn take(&mut self, table: &Table, cells: &[Value]) {
        fn row<R: Row>(table: &Table, cells: &[Value]) -> Option<R> {
            (table.number == R::TABLE.number).then(|| R::from_cells(cells))
        }
        if let Some(rows::Character { id, .. }) = row(table, cells) {
            self.characters.insert(id);
        } else if let Some(rows::Balance { holder, currency, amount, .. }) = row(table, cells) {
            if is_pool(&holder) {
                *self.gold.entry((holder, currency)).or_default() += i128::from(amount);
            }
        } else if let Some(rows::Item { id, holder, place, .. }) = row(table, cells) {
            if is_pool(&holder) {
                self.items.insert(id, holder);
            } else if place.area == Area::TRADE {
                self.offered.insert(id, holder);
            }
        } else if let Some(rows::Sale { id, item, .. }) = row(table, cells) {
            self.claim("buy_back", &format!("sale {id}"), (String::new(), 0), &[item]);
        } else if let Some(side) = row(table, cells) {
            self.trader(&side);
        } else if let Some(mail) = row(table, cells) {
            self.mail(&mail);
        } else if let Some(rows::Mailbox { character, mails, unread, .. }) = row(table, cells) {
            self.count(character, "mails", -i64::from(mails));
            self.count(character, "unread mails", -i64::from(unread));
        } else if let Some(rows::Auction { id, seller, item, currency, bid, bidder, .. }) =
            row(table, cells)
        {
            self.claim("auctions", &format!("auction {id}"), (currency, bid), &[item]);
            self.count(seller, "listings", 1);
            bidder.into_iter().for_each(|bidder| self.count(bidder, "bids", 1));
        } else if let Some(rows::Stake { character, listings, bids }) = row(table, cells) {
            self.count(character, "listings", -i64::from(listings));
            self.count(character, "bids", -i64::from(bids));
        }
    }

    /// All that is wrong, after the last row.
    pub fn finish(self) -> impl Iterator<Item = String> {
        let Self { mut problems, gold, items, offered, trades, counts, .. } = self;
        for ((pool, currency), excess) in gold.into_iter().filter(|(_, excess)| *excess != 0) {
            problems
                .push(format!("{pool:?} has {excess:+} {currency:?} beside what is claimed of it"));
        }
        for (&character, &(partner, revision)) in &trades {
            if trades.get(&partner) != Some(&(character, revision)) {
                problems.push(format!("the trade of character {character} has no other side"));
            }
        }
        for ((character, what), _) in counts.into_iter().filter(|(_, excess)| *excess != 0) {
            problems.push(format!("the {what} of character {character} are miscounted"));
        }
        let unclaimed = items.into_iter().chain(offered);
        problems.into_iter().chain(unclaimed.map(|(id, holder)| {
            format!("{holder:?} has set item {id} aside, and nothing claims it")
        }))
    }

    /// The row that `claimant` names says that the pool of that name keeps these for it.
    fn claim(
        &mut self,
        pool: &str,
        claimant: &str,
        (currency, gold): (String, u64),
        items: &[u64],
    ) {
        let pool = Holder::Escrow(pool.into()).to_string();
        for id in items {
            if self.items.get(id) == Some(&pool) {
                self.items.remove(id);
            } else {
                self.problems.push(format!(
                    "{claimant} claims item {id}, which {pool:?} lacks or keeps for another"
                ));
            }
        }
        *self.gold.entry((pool, currency)).or_default() -= i128::from(gold);
    }

    /// An operator may take an item that is offered, so a trade may name more than there are.
    fn trader(&mut self, side: &rows::Trader) {
        if side.revision != 0 {
            self.trades.insert(side.character, (side.partner, side.revision));
            let holder = Holder::Character(side.character).to_string();
            for id in &side.items {
                if self.offered.get(id) == Some(&holder) {
                    self.offered.remove(id);
                }
            }
        }
    }

    fn mail(&mut self, mail: &rows::Mail) {
        self.claim(
            "mail",
            &format!("mail {}", mail.id),
            (mail.currency.clone(), mail.gold),
            &mail.items,
        );
        self.count(mail.receiver, "mails", 1);
        self.count(mail.receiver, "unread mails", (!mail.is_read).into());
        if !self.characters.contains(&mail.receiver) {
            self.problems.push(format!("mail {} is for a character that does not exist", mail.id));
        }
    }

    fn count(&mut self, character: u64, what: &'static str, change: i64) {
        *self.counts.entry((character, what)).or_default() += change;
    }
}

fn is_pool(holder: &str) -> bool {
    holder.strip_prefix("escrow:").is_some_and(|name| Holder::POOLS.contains(&name))
}
