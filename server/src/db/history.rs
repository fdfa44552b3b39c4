//! `throng db history`: the journal's admin routes, without a server.

use anyhow::Result;
use throng_realm::store::sql::{Entry, Extract, Line, Question, Snapshot, Subject};

use crate::realm::Whereabouts;
use crate::report::print;

/// The transactions of a page, unless a limit is given.
pub(crate) const DEFAULT_PAGE: usize = 50;

#[derive(clap::Args)]
pub(super) struct Flags {
    /// A holder such as character:7, or item:ID, transaction:NUMBER or transaction:ID
    #[arg(value_parser = question)]
    what: Question,
    /// Go on from this transaction, as the page before says
    #[arg(long, value_name = "NUMBER")]
    from: Option<u64>,
    /// The most transactions to show
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PAGE)]
    limit: usize,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(whereabouts: &Whereabouts, flags: &Flags) -> Result<()> {
    let mut question = flags.what.clone();
    if let Question::History { from, limit, .. } = &mut question {
        (*from, *limit) = (flags.from, flags.limit);
    }
    let mut snapshot = Snapshot::open(&whereabouts.database).await?;
    let answer = snapshot.ask(question).await;
    snapshot.close().await;
    match answer?? {
        Extract::Entry(entry) if !flags.json => print(&describe(&entry)),
        Extract::Page { transactions, next, cut } if !flags.json => {
            transactions.iter().try_for_each(|entry| print(&describe(entry)))?;
            print(&match next {
                Some(next) => format!("For earlier ones, add --from {next}"),
                None if cut => "Earlier ones have left the journal.".into(),
                None => "There are no earlier ones.".into(),
            })
        }
        extract => print(&serde_json::to_string(&extract)?),
    }
}

fn question(text: &str) -> Result<Question, String> {
    let subject = match text.split_once(':') {
        Some(("transaction", name)) => {
            return Ok(name.parse().map_or_else(|_| Question::Id(name.into()), Question::Number));
        }
        Some(("item", id)) => Subject::Item(id.parse().or(Err("an item's id is a number"))?),
        _ => Subject::Holder(
            text.parse().map_err(|cure| format!("{cure}; or item:ID or transaction:NUMBER"))?,
        ),
    };
    Ok(Question::History { subject, from: None, limit: DEFAULT_PAGE })
}

fn describe(entry: &Entry) -> String {
    let Entry { transaction, id, reason, committed_at, moves, .. } = entry;
    let mut text = format!("{transaction}  {reason}  {}  at {committed_at}", id.escape_debug());
    for Line { from, to, currency, amount, item, count, into, .. } in moves {
        let goods = match currency.as_ref().zip(*amount) {
            Some((currency, amount)) => format!("{amount} {currency}"),
            None => {
                let count = count.map_or(String::new(), |count| format!("{count} of "));
                let into = into.map_or(String::new(), |stack| format!(" into item {stack}"));
                format!("{count}item {}{into}", item.unwrap_or(0))
            }
        };
        text += &format!("\n    {from} -> {to}  {goods}");
    }
    text
}
