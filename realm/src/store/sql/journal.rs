//! Answers "where did this come from?" by following the journal's chains backwards.

use serde::Serialize;

use super::limits::PAGE_TRANSACTIONS;
use super::{DatabaseError, Problem, Snapshot};
use crate::ledger::Holder;
use crate::rows::{self, Cell, Row};
use crate::store::{Filter, Read};

/// Something to look up in the journal.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Question {
    /// Up to `limit` transactions of a subject, from its newest or from a page's `next`.
    History { subject: Subject, from: Option<u64>, limit: usize },
    /// The transaction with that number.
    Number(u64),
    /// The one with that id, as it is stored.
    Id(String),
}

/// What has a history.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Subject {
    Holder(Holder),
    Item(u64),
}

/// What the journal says.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Extract {
    /// Newest first. `next` is where to go on, and `cut` says that retention has taken the rest.
    Page { transactions: Vec<Entry>, next: Option<u64>, cut: bool },
    /// One transaction.
    Entry(Entry),
}

/// A transaction as the journal has it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Entry {
    pub transaction: u64,
    pub id: String,
    pub reason: String,
    /// In seconds since 1970.
    pub committed_at: u64,
    pub moves: Vec<Line>,
}

/// One move of an [`Entry`]: an amount of a currency, or an item.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Line {
    pub from: String,
    pub to: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub currency: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<u64>,
    /// How many of it, unless that is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<i64>,
    /// The other stack that they have joined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub into: Option<u64>,
}

/// Why the journal has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe them")]
pub enum Unknown {
    #[error("no transaction has that number yet; they count up from 1")]
    Number,
    #[error(
        "the journal has no transaction with that id; write it as operator/ID or player/CHARACTER/REQUEST"
    )]
    Id,
    #[error("that transaction has left the journal; journal_days sets how long they stay")]
    Pruned,
    #[error("no item has ever had that id")]
    Item,
    #[error("from is not a transaction of this history; give it the `next` of the page before")]
    From,
    #[error("limit is out of range; use 1 to {PAGE_TRANSACTIONS}")]
    Limit,
}

impl Snapshot {
    /// Looks something up, with two reads by key for each transaction.
    pub async fn ask(
        &mut self,
        question: Question,
    ) -> Result<Result<Extract, Unknown>, DatabaseError> {
        self.answer(question).await.map_err(|problem| self.database.blame(problem))
    }

    async fn answer(&mut self, question: Question) -> Result<Result<Extract, Unknown>, Problem> {
        let head: rows::Head = self.all(0, 0u64).await?.pop().unwrap_or_default();
        let (found, otherwise) = match question {
            Question::History { subject, from, limit } => {
                return self.history(&head, &subject, from, limit).await;
            }
            Question::Number(number) if (1..=head.pruned).contains(&number) => {
                (self.all(0, number).await?, Unknown::Pruned)
            }
            Question::Number(number) => (self.all(0, number).await?, Unknown::Number),
            // PostgreSQL has no such text.
            Question::Id(id) if id.contains('\0') => (Vec::new(), Unknown::Id),
            Question::Id(id) => (self.all(rows::Transaction::ID, id).await?, Unknown::Id),
        };
        let Some(transaction): Option<rows::Transaction> = found.into_iter().next() else {
            return Ok(Err(otherwise));
        };
        let moves = self.moves(transaction.number).await?;
        Ok(Ok(Extract::Entry(Entry::new(transaction, moves))))
    }

    async fn history(
        &mut self,
        head: &rows::Head,
        subject: &Subject,
        from: Option<u64>,
        limit: usize,
    ) -> Result<Result<Extract, Unknown>, Problem> {
        if !(1..=PAGE_TRANSACTIONS).contains(&limit) {
            return Ok(Err(Unknown::Limit));
        }
        let newest = match subject {
            Subject::Holder(holder) => {
                self.all(0, holder.to_string()).await?.pop().map_or(0, |it: rows::Holder| it.last)
            }
            Subject::Item(id) => match self.all::<rows::Item>(0, *id).await?.pop() {
                Some(item) => item.last,
                // It went into a sink, and was pruned with that transaction.
                None if (1..=head.last_item).contains(id) => {
                    return Ok(Ok(Extract::Page { transactions: vec![], next: None, cut: true }));
                }
                None => return Ok(Err(Unknown::Item)),
            },
        };

        let (mut number, mut transactions, mut cut) = (from.unwrap_or(newest), Vec::new(), false);
        while number != 0 && transactions.len() < limit {
            let transaction = self.all(0, number).await?.pop();
            let moves = self.moves(number).await?;
            match (transaction, subject.before(&moves)) {
                (Some(transaction), Some(before)) if before < number => {
                    transactions.push(Entry::new(transaction, moves));
                    number = before;
                }
                (None, _) if number <= head.pruned => (number, cut) = (0, true),
                _ if from == Some(number) => return Ok(Err(Unknown::From)),
                _ => {
                    return Err(Problem::Damaged(format!(
                        "a chain breaks at transaction {number}"
                    )));
                }
            }
        }
        Ok(Ok(Extract::Page { transactions, next: (number != 0).then_some(number), cut }))
    }

    async fn moves(&mut self, number: u64) -> Result<Vec<rows::Move>, Problem> {
        let mut moves: Vec<rows::Move> = self.all(0, number).await?;
        moves.sort_by_key(|it| it.position);
        Ok(moves)
    }

    pub(super) async fn all<R: Row>(
        &mut self,
        column: usize,
        value: impl Cell,
    ) -> Result<Vec<R>, Problem> {
        let read =
            Read { table: R::TABLE, column, filter: Filter::AnyOf(vec![value.into_value()]) };
        Ok(self.connection.read(&read).await?.iter().map(|cells| R::from_cells(cells)).collect())
    }
}

impl Subject {
    /// Its transaction before the one that has these moves, if it has a part in that.
    fn before(&self, moves: &[rows::Move]) -> Option<u64> {
        match self {
            Self::Holder(holder) => {
                let name = holder.to_string();
                let mut sides = moves
                    .iter()
                    .flat_map(|it| [(&it.giver, it.giver_before), (&it.taker, it.taker_before)]);
                sides.find(|(side, _)| **side == name).map(|(_, before)| before)
            }
            Self::Item(id) => {
                let mut sides = moves
                    .iter()
                    .flat_map(|it| [(it.item, it.item_before), (it.to_item, it.to_item_before)]);
                sides.find(|(side, _)| *side == Some(*id)).map(|(_, before)| before)
            }
        }
    }
}

impl Entry {
    fn new(transaction: rows::Transaction, moves: Vec<rows::Move>) -> Self {
        let rows::Transaction { number, id, reason, committed_at, .. } = transaction;
        let line = |rows::Move { giver, taker, currency, amount, item, to_item, .. }| {
            let count = (currency.is_none() && amount != 1).then_some(amount);
            let amount = currency.is_some().then_some(amount);
            let into = to_item.filter(|_| item.is_some() && item != to_item);
            Line { from: giver, to: taker, currency, amount, item: item.or(to_item), count, into }
        };
        let moves = moves.into_iter().map(line).collect();
        Self { transaction: number, id, reason, committed_at, moves }
    }
}
