//! `throng db verify`, and the report that the other commands share with it.

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};
use throng_realm::store::sql::{Database, Snapshot, Verified};

use crate::realm::Whereabouts;
use crate::report::Format;

#[derive(clap::Args)]
pub(super) struct Flags {
    /// A backup to check instead of the database
    file: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

pub(super) async fn run(whereabouts: &Whereabouts, flags: &Flags) -> Result<()> {
    let database = flags.file.as_deref().map_or(whereabouts.database.clone(), Database::file);
    let database = database.with_modules(&crate::modules::manifests());
    let mut snapshot = Snapshot::open(&database).await?;
    let verified = snapshot.verify().await?;
    snapshot.close().await;
    flags.format.print(&report(&database, &verified))?;
    if let Some(first) = verified.findings.listed.first() {
        bail!(
            "{database}: the books do not balance ({first}); keep a copy, and restore a backup that verifies"
        );
    }
    Ok(())
}

pub(super) fn report(database: &Database, verified: &Verified) -> Value {
    let Verified { schema, findings, rows, .. } = verified;
    // All holders together can have more than 64 bits hold.
    let number =
        |sum: i128| i64::try_from(sum).map_or_else(|_| json!(sum.to_string()), Value::from);
    let circulating: Map<_, _> =
        findings.circulating.iter().map(|(name, sum)| (name.clone(), number(*sum))).collect();
    json!({
        "database": database.to_string(),
        "schema_version": schema.version,
        "rows": rows,
        "accounts": findings.accounts,
        "characters": findings.characters,
        "transactions": findings.transactions,
        "journalled": findings.journalled,
        "items": findings.items,
        "circulating": circulating,
        "balanced": findings.problems == 0,
        "problems": findings.problems,
        "listed": findings.listed,
    })
}
