//! Proves that the books balance, by replaying the journal against what is held.

use std::collections::{BTreeMap, BTreeSet};

use super::Holder;
use super::escrows::Escrows;
use crate::limits::LISTED_PROBLEMS;
use crate::rows::{self, Row, Table, Value};
use crate::store::MemoryStore;

/// What an [`Audit`] has found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// The accounts.
    pub accounts: u64,
    /// The characters.
    pub characters: u64,
    /// The transactions that have ever been committed.
    pub transactions: u64,
    /// Those that are still in the journal.
    pub journalled: u64,
    /// The items that characters, accounts and escrows hold.
    pub items: u64,
    /// How much of each currency they hold.
    pub circulating: BTreeMap<String, i128>,
    /// How many things are wrong. The books balance if none is.
    pub problems: u64,
    /// The first hundred of those.
    pub listed: Vec<String>,
}

/// Checks the rows of one consistent state of a realm. Its memory grows with the holders and the
/// items, and not with the journal.
#[derive(Default)]
pub struct Audit {
    findings: Findings,
    head: rows::Head,
    owners: BTreeSet<Holder>,
    /// What the journal has moved, by holder and currency.
    moved: BTreeMap<(String, String), i128>,
    /// Where it has left each item, and in which transaction.
    items: BTreeMap<u64, (String, u64)>,
    /// What it has added to each stack.
    poured: BTreeMap<u64, i128>,
    /// The moves that its transactions say they have, less those that are there.
    missing_moves: i128,
    /// Each holder's newest transaction in it, and the one before.
    chains: BTreeMap<String, [u64; 2]>,
    totals: BTreeMap<String, i128>,
    item_counts: BTreeMap<String, u64>,
    escrows: Escrows,
}

macro_rules! demand {
    ($audit:expr, $holds:expr, $($problem:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            $audit.findings.problems += 1;
            if $audit.findings.listed.len() < LISTED_PROBLEMS {
                $audit.findings.listed.push(format!($($problem)+));
            }
        }
    };
}

impl Audit {
    const TABLES: [&'static Table; 9] = [
        rows::Head::TABLE,
        rows::Account::TABLE,
        rows::Character::TABLE,
        rows::Guild::TABLE,
        rows::Transaction::TABLE,
        rows::Move::TABLE,
        rows::Balance::TABLE,
        rows::Item::TABLE,
        rows::Holder::TABLE,
    ];

    /// The tables that it takes, in order. The journal's two must be in the order of their keys.
    pub fn tables() -> impl Iterator<Item = &'static Table> {
        Self::TABLES.into_iter().chain(Escrows::TABLES.iter().copied())
    }

    /// Audits a store in memory.
    pub fn of(store: &MemoryStore) -> Findings {
        let mut audit = Self::default();
        for table in Self::tables() {
            store.rows(table).for_each(|cells| audit.take(table, cells));
        }
        audit.finish()
    }

    /// Takes the next row.
    pub fn take(&mut self, table: &Table, cells: &[Value]) {
        self.escrows.take(table, cells);
        match Self::TABLES.iter().position(|known| known.number == table.number) {
            Some(0) => self.head(Row::from_cells(cells)),
            Some(1) => self.account(&Row::from_cells(cells)),
            Some(2) => self.character(&Row::from_cells(cells)),
            Some(3) => self.guild(&Row::from_cells(cells)),
            Some(4) => self.transaction(&Row::from_cells(cells)),
            Some(5) => self.replay(Row::from_cells(cells)),
            Some(6) => self.balance(Row::from_cells(cells)),
            Some(7) => self.item(Row::from_cells(cells)),
            Some(8) => self.holder(Row::from_cells(cells)),
            _ => {}
        }
    }

    /// Concludes, after the last row.
    pub fn finish(mut self) -> Findings {
        let rows::Head { pruned, last_transaction: last, .. } = self.head;
        let kept = self.findings.journalled;
        demand!(
            self,
            pruned.checked_add(kept) == Some(last),
            "the journal has {kept} of the transactions after {pruned} up to {last}"
        );
        let missing = self.missing_moves;
        demand!(self, missing == 0, "the journal lacks {missing} of its transactions' moves");
        for (currency, total) in std::mem::take(&mut self.totals) {
            demand!(
                self,
                total == 0,
                "the balances of {currency:?} add up to {total}, and not to zero"
            );
        }
        for (holder, currency) in std::mem::take(&mut self.moved).into_keys() {
            demand!(self, false, "{holder:?} has moved {currency:?}, and has no balance of it");
        }
        for (id, (holder, _)) in std::mem::take(&mut self.items) {
            demand!(self, false, "item {id} went to {holder:?}, and does not exist");
        }
        for holder in std::mem::take(&mut self.chains)
            .into_keys()
            .chain(std::mem::take(&mut self.item_counts).into_keys())
        {
            demand!(self, false, "{holder:?} is missing from the holders");
        }
        for problem in std::mem::take(&mut self.escrows).finish() {
            demand!(self, false, "{problem}");
        }
        self.findings
    }

    fn head(&mut self, head: rows::Head) {
        (self.head, self.findings.transactions) = (head, head.last_transaction);
    }

    fn account(&mut self, &rows::Account { id, .. }: &rows::Account) {
        self.findings.accounts += 1;
        self.owners.insert(Holder::Account(id));
        demand!(self, id <= self.head.last_account, "the id of account {id} would be given again");
    }

    fn character(&mut self, &rows::Character { id, account, .. }: &rows::Character) {
        self.findings.characters += 1;
        self.owners.insert(Holder::Character(id));
        demand!(
            self,
            id <= self.head.last_character,
            "the id of character {id} would be given again"
        );
        demand!(
            self,
            self.owners.contains(&Holder::Account(account)),
            "character {id} has no account"
        );
    }

    fn guild(&mut self, &rows::Guild { id, .. }: &rows::Guild) {
        self.owners.insert(Holder::Guild(id));
        demand!(self, id <= self.head.last_group, "the id of guild {id} would be given again");
    }

    fn transaction(&mut self, transaction: &rows::Transaction) {
        if transaction.number > self.head.pruned {
            self.findings.journalled += 1;
            self.missing_moves += i128::from(transaction.moves);
        }
    }

    fn replay(&mut self, entry: rows::Move) {
        let rows::Move { number, giver, taker, amount, .. } = entry;
        if number <= self.head.pruned {
            return;
        }
        self.missing_moves -= 1;
        for (holder, before) in [(&giver, entry.giver_before), (&taker, entry.taker_before)] {
            let chain =
                self.chains.entry(holder.clone()).or_insert([before.min(self.head.pruned), 0]);
            *chain = if chain[0] == number { *chain } else { [number, chain[0]] };
            demand!(
                self,
                chain[1] == before,
                "transaction {number} does not follow the one before of {holder:?}"
            );
        }
        match (entry.currency, entry.item, entry.to_item) {
            (Some(currency), None, None) if amount > 0 => {
                *self.moved.entry((giver, currency.clone())).or_default() -= i128::from(amount);
                *self.moved.entry((taker, currency)).or_default() += i128::from(amount);
            }
            (None, Some(id), Some(same)) if id == same => {
                self.follow(number, id, (&giver, entry.item_before), 0);
                self.items.insert(id, (taker, number));
            }
            (None, from, to) if amount > 0 && from != to => {
                let is_made = matches!(giver.parse(), Ok(Holder::Source(_)));
                let is_sunk = matches!(taker.parse(), Ok(Holder::Sink(_)));
                demand!(
                    self,
                    from.is_none() == is_made && (to.is_some() || is_sunk),
                    "transaction {number} makes items without a source, or ends them without a sink"
                );
                if let Some(id) = from {
                    self.follow(number, id, (&giver, entry.item_before), -amount);
                }
                if let Some(id) = to {
                    self.follow(number, id, (&taker, entry.to_item_before), amount);
                }
            }
            _ => {
                demand!(
                    self,
                    false,
                    "transaction {number} has a move of neither an amount nor an item"
                );
            }
        }
    }

    /// A transaction changes the count of a stack, which it says was with that holder since `before`.
    fn follow(&mut self, number: u64, id: u64, (holder, before): (&str, u64), change: i64) {
        *self.poured.entry(id).or_default() += i128::from(change);
        let follows = match self.items.insert(id, (holder.into(), number)) {
            Some(known) => known == (holder.into(), before),
            None => before <= self.head.pruned && (before > 0 || change > 0),
        };
        demand!(
            self,
            follows,
            "transaction {number} finds item {id} with {holder:?}, which did not hold it"
        );
    }

    fn balance(&mut self, rows::Balance { holder, currency, amount, opening }: rows::Balance) {
        let due = i128::from(opening)
            + self.moved.remove(&(holder.clone(), currency.clone())).unwrap_or(0);
        demand!(
            self,
            due == i128::from(amount),
            "{holder:?} has {amount} {currency:?}, and the journal says {due}"
        );
        *self.totals.entry(currency.clone()).or_default() += i128::from(amount);
        if amount == 0 {
            return;
        }
        let Some(kind) = self.existing(&holder) else { return };
        let is_source = matches!(kind, Holder::Source(_));
        demand!(self, (amount < 0) == is_source, "{holder:?} cannot have {amount} {currency:?}");
        if kind.is_owner() {
            *self.findings.circulating.entry(currency).or_default() += i128::from(amount);
        }
    }

    fn item(&mut self, rows::Item { id, holder, last, count, opening, .. }: rows::Item) {
        let due = i128::from(opening) + self.poured.remove(&id).unwrap_or(0);
        demand!(
            self,
            due == i128::from(count),
            "item {id} is a stack of {count}, and the journal says {due}"
        );
        let is_where_it_went = match self.items.remove(&id) {
            Some(went) => went == (holder.clone(), last),
            None => (1..=self.head.pruned).contains(&last),
        };
        demand!(
            self,
            is_where_it_went,
            "{holder:?} has item {id}, and the journal did not take it there"
        );
        demand!(self, id <= self.head.last_item, "the id of item {id} would be given again");
        if self.existing(&holder).is_some_and(|kind| kind.is_owner()) {
            self.findings.items += 1;
            *self.item_counts.entry(holder).or_default() += 1;
        }
    }

    fn holder(&mut self, rows::Holder { holder, items, last }: rows::Holder) {
        let held = self.item_counts.remove(&holder).unwrap_or(0);
        demand!(self, held == items, "{holder:?} should hold {items} items, and holds {held}");
        let newest =
            self.chains.remove(&holder).map_or(last.min(self.head.pruned), |chain| chain[0]);
        demand!(
            self,
            newest == last,
            "the newest transaction of {holder:?} is {newest}, and not {last}"
        );
    }

    fn existing(&mut self, name: &str) -> Option<Holder> {
        let holder = name.parse().ok().filter(|holder| {
            !matches!(holder, Holder::Character(_) | Holder::Account(_) | Holder::Guild(_))
                || self.owners.contains(holder)
        });
        demand!(self, holder.is_some(), "{name:?} holds something, and does not exist");
        holder
    }
}
