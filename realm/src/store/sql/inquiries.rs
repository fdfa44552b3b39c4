//! What operators ask that no decision does: searches, sums, and all that is known of an account.

use std::collections::BTreeMap;

use futures_util::TryStreamExt;
use serde::Serialize;
use sqlx::AssertSqlSafe;

use super::connection::{Link, decode, select};
use super::{DatabaseError, Problem, Snapshot};
use crate::rows::{self, Cell, Row};
use crate::store::{Cells, Column, Filter, Kind, Read, TABLES, Table, Value};

const SUM: &[Column] = &[
    Column { name: "holder", kind: Kind::Text, is_nullable: false },
    Column { name: "currency", kind: Kind::Text, is_nullable: false },
    Column { name: "amount", kind: Kind::Integer, is_nullable: false },
];

/// The columns of any table that say which character a row is about.
const OF_CHARACTERS: [&str; 9] = [
    "character",
    "seller",
    "bidder",
    "receiver",
    "sender",
    "invited",
    "inviter",
    "owner",
    "leader",
];

/// A character that a search has found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Namesake {
    pub id: u64,
    pub account: u64,
    pub name: String,
    pub deleted: bool,
    pub frozen: bool,
}

/// How much of a currency one source has brought into the game, or one sink has taken out.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Flow {
    /// The source or the sink.
    pub holder: String,
    /// The currency.
    pub currency: String,
    /// Ever.
    pub total: u64,
    /// In the time that was asked about, as far as the journal goes back.
    pub recent: u64,
}

impl Snapshot {
    /// The first characters whose names begin so, in any spelling.
    pub async fn search(
        &mut self,
        start: &str,
        limit: usize,
    ) -> Result<Vec<Namesake>, DatabaseError> {
        let table = rows::Character::TABLE;
        let filter = "name_key >= $1 AND name_key < $2 ORDER BY name_key";
        let sql = AssertSqlSafe(format!("{} WHERE {filter} LIMIT {limit}", select(table)));
        let from = crate::name_key(start);
        let until = format!("{from}{}", char::MAX);
        macro_rules! fetch {
            ($link:ident) => {{
                let found = sqlx::query(sql).bind(from).bind(until).fetch_all($link).await;
                found
                    .map_err(Problem::from)
                    .and_then(|rows| rows.iter().map(|it| decode(it, table.columns)).collect())
            }};
        }
        let found: Result<Vec<Cells>, Problem> = match &mut self.connection.link {
            Link::Sqlite(link) => fetch!(link),
            Link::Postgres(link) => fetch!(link),
        };
        let show = |cells: &Cells| {
            let rows::Character { id, account, name, erase_at, is_frozen, .. } =
                Row::from_cells(cells);
            Namesake { id, account, name, deleted: erase_at.is_some(), frozen: is_frozen }
        };
        Ok(found.map_err(|problem| self.database.blame(problem))?.iter().map(show).collect())
    }

    /// Each source's and each sink's. It reads the journal from `since_s` on.
    pub async fn flows(&mut self, since_s: u64) -> Result<Vec<Flow>, DatabaseError> {
        self.sum_flows(since_s).await.map_err(|problem| self.database.blame(problem))
    }

    /// The rows of every table that are about an account or its characters, modules' too.
    pub async fn rows_about(
        &mut self,
        account: u64,
    ) -> Result<Vec<(&'static Table, Vec<Cells>)>, DatabaseError> {
        self.gather(account).await.map_err(|problem| self.database.blame(problem))
    }

    async fn sum_flows(&mut self, since_s: u64) -> Result<Vec<Flow>, Problem> {
        let head: rows::Head = self.all(0, 0u64).await?.pop().unwrap_or_default();
        let (mut first, mut end) = (head.pruned + 1, head.last_transaction + 1);
        while first < end {
            let middle = first.midpoint(end);
            let found = self.all::<rows::Transaction>(0, middle).await?.pop();
            if found.is_some_and(|it| it.committed_at >= since_s) {
                end = middle;
            } else {
                first = middle + 1;
            }
        }
        let recent = |side: &str, kind: &str| {
            format!(
                "SELECT {side}, currency, CAST(SUM(amount) AS BIGINT) FROM moves WHERE number >= {first} \
                 AND currency IS NOT NULL AND {side} LIKE '{kind}:%' GROUP BY {side}, currency"
            )
        };
        let totals = "SELECT holder, currency, amount FROM balances WHERE holder >= 'sink:' AND holder < 'source;'";
        let mut flows = BTreeMap::<_, [u64; 2]>::new();
        for (sql, column) in
            [(totals.into(), 0), (recent("giver", "source"), 1), (recent("taker", "sink"), 1)]
        {
            for row in self.connection.rows(sql, SUM).try_collect::<Vec<_>>().await? {
                let name = |at: usize| String::from_value(&row[at]).unwrap_or_default();
                let amount = i64::from_value(&row[2]).unwrap_or(0).unsigned_abs();
                flows.entry((name(0), name(1))).or_default()[column] = amount;
            }
        }
        let flow = |((holder, currency), [total, recent]): (_, [u64; 2])| Flow {
            holder,
            currency,
            total,
            recent,
        };
        Ok(flows.into_iter().map(flow).collect())
    }

    async fn gather(&mut self, account: u64) -> Result<Vec<(&'static Table, Vec<Cells>)>, Problem> {
        let owned = self.all::<rows::Character>(rows::Character::ACCOUNT, account).await?;
        let characters = Vec::from_iter(owned.iter().map(|it| it.id.into_value()));
        let holders = owned.iter().map(|it| format!("character:{}", it.id));
        let holders =
            Vec::from_iter(holders.chain([format!("account:{account}")]).map(Value::Text));
        let mut found = Vec::new();
        for table in
            TABLES.iter().copied().chain(self.connection.module_tables().await?).collect::<Vec<_>>()
        {
            let mut rows = Vec::new();
            for (column, &Column { name, kind, .. }) in table.columns.iter().enumerate() {
                let values = match (name, kind) {
                    ("id", _) if table.name == rows::Account::TABLE.name => {
                        vec![account.into_value()]
                    }
                    ("account", Kind::Integer) => vec![account.into_value()],
                    ("holder", Kind::Text) => holders.clone(),
                    (_, Kind::Integer) if OF_CHARACTERS.contains(&name) => characters.clone(),
                    _ => continue,
                };
                rows.extend(
                    self.connection
                        .read(&Read { table, column, filter: Filter::AnyOf(values) })
                        .await?,
                );
            }
            rows.sort();
            rows.dedup();
            found.extend((!rows.is_empty()).then_some((table, rows)));
        }
        Ok(found)
    }
}
