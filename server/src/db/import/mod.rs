//! `throng db import`: accounts, characters and holdings from another server, one account to a line.

mod line;

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures_util::future::join_all;
use serde_json::json;
use throng_core::Game;
use throng_realm::{Account, Immigrant, Refusal, Request};

use crate::config::Config;
use crate::data_folder::DataFolder;
use crate::realm::{RealmHandle, RealmService, Unanswered};
use crate::report::{Format, harmless};
use crate::setup::Setup;

const MAX_LINE_BYTES: u64 = 4 << 20;

/// Accounts share a commit until their [sizes](Immigrant::size) add up to this.
const BATCH_SIZE: usize = 4096;

#[derive(clap::Args)]
pub(super) struct Flags {
    /// JSON lines, as docs/start/migrating.md describes them
    file: PathBuf,
    /// The world whose classes and items they name [default: that of --config, or the starter world]
    #[arg(long, value_name = "DIR")]
    world: Option<PathBuf>,
    /// Only check the file
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(Default)]
struct Tally {
    accounts: usize,
    characters: usize,
    known: usize,
    refused: usize,
}

pub(super) async fn run(mut config: Config, flags: &Flags) -> Result<()> {
    config.world = flags.world.clone().or(config.world);
    let Setup { game, rules, .. } = Setup::new(&config)?;
    let (lines, currencies) = check(flags, &game)?;
    if flags.check {
        return flags.format.print(&json!({ "lines": lines, "currencies": currencies }));
    }

    let _tenancy = DataFolder::new(config.data.clone()).occupy()?;
    let (realm, _) = RealmService::start(&config, rules, &game, (&[], None))?;
    let imported = import(flags, &game, &realm.handle()).await;
    realm.stop().await?;
    let Tally { accounts, characters, known, refused } = imported?;
    flags.format.print(&json!({ "lines": lines, "accounts": accounts, "characters": characters, "known": known, "refused": refused }))?;
    ensure!(
        refused == 0,
        "the realm has refused the {refused} accounts above; correct them, and import the file again"
    );
    Ok(())
}

/// Returns the number of accounts, and the sum of each currency.
fn check(flags: &Flags, game: &Game) -> Result<(usize, BTreeMap<String, u64>)> {
    let (mut lines, mut wrong, mut claimed, mut sums) = (0, 0, HashMap::new(), BTreeMap::new());
    for line in read(flags, game)? {
        let (number, immigrant) = line?;
        let checked = immigrant.and_then(|immigrant| {
            for claim in
                immigrant.claims().map_err(|(text, refusal)| anyhow!("{text:?}: {refusal}"))?
            {
                if let Some(other) = claimed.insert(claim.clone(), number) {
                    bail!(
                        "line {other} has the same {}, {:?}; change one, or make the two one line",
                        claim.0,
                        claim.1
                    );
                }
            }
            for (currency, amount) in immigrant.amounts() {
                let sum: &mut u64 = sums.entry(currency.to_owned()).or_default();
                *sum = sum.saturating_add(amount);
            }
            Ok(())
        });
        lines += 1;
        wrong += usize::from(checked.inspect_err(|error| complain(flags, number, error)).is_err());
    }
    ensure!(
        wrong == 0,
        "{wrong} of {lines} lines have the problems above, so nothing is imported; correct them"
    );
    Ok((lines, sums))
}

async fn import(flags: &Flags, game: &Game, realm: &RealmHandle) -> Result<Tally> {
    let (mut lines, mut tally) = (read(flags, game)?.peekable(), Tally::default());
    while lines.peek().is_some() {
        let (mut batch, mut size) = (Vec::new(), 0);
        while let Some(line) = lines.next_if(|_| size < BATCH_SIZE) {
            let (number, immigrant) = line.and_then(|(number, it)| Ok((number, it?)))?;
            let characters = immigrant.characters.len();
            size += immigrant.size();
            let asked = realm.ask::<Account>(Request::Import(immigrant.into()));
            batch.push(async move { (number, characters, asked.await) });
        }
        for outcome in join_all(batch).await {
            match outcome {
                (_, characters, Ok(_)) => {
                    (tally.accounts, tally.characters) =
                        (tally.accounts + 1, tally.characters + characters)
                }
                (.., Err(Unanswered::Refused(it))) if it.reason == Refusal::ID_REUSED => {
                    tally.known += 1
                }
                (number, _, Err(why @ Unanswered::Refused(_))) => {
                    complain(flags, number, &why);
                    tally.refused += 1;
                }
                (number, _, Err(why)) => {
                    bail!("line {number}: {why}; import the file again, which skips what is there")
                }
            }
        }
    }
    Ok(tally)
}

/// The number and the meaning of each line that is not blank.
fn read<'a>(
    flags: &'a Flags,
    game: &'a Game,
) -> Result<impl Iterator<Item = Result<(usize, Result<Immigrant>)>> + 'a> {
    let name = flags.file.display();
    ensure!(flags.file.is_file(), "{name}: there is no such file; name one of JSON lines");
    let mut file =
        BufReader::new(File::open(&flags.file).with_context(|| format!("{name}: cannot read it"))?);
    let lines = (1..).map_while(move |number| {
        let mut bytes = Vec::new();
        match file.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
            Ok(0) => None,
            Ok(len) if len as u64 == MAX_LINE_BYTES => Some(Err(anyhow!(
                "{name}:{number}: the line is longer than 4 MiB; write one account to a line"
            ))),
            read => Some(
                read.map(|_| (number, bytes)).with_context(|| format!("{name}: cannot read it")),
            ),
        }
    });
    let lines =
        lines.filter(|it| !it.as_ref().is_ok_and(|(_, bytes)| bytes.trim_ascii().is_empty()));
    Ok(lines.map(move |it| it.map(|(number, bytes)| (number, line::read(&bytes, game)))))
}

fn complain(flags: &Flags, number: usize, problem: &impl std::fmt::Display) {
    let text = format!("{}:{number}: {problem:#}", flags.file.display());
    eprintln!("{}", harmless(&text.replace(char::is_control, " ")));
}
