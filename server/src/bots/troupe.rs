//! The accounts and characters of bots that play.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use anyhow::{Context, Result, anyhow};
use serde_json::json;
use throng_client::ConnectToken;
use throng_client::bots::{Mint, Selector};
use throng_client::login::{Account, Creation, NewCharacter, Portal};

use crate::admin_client::AdminClient;
use crate::data_folder::{DataFolder, SERVICE_KEY};

/// The requests that are under way at once, so that they share commits.
const CALLERS: usize = 32;

/// Tokens expire, so only this many are fetched ahead.
const TOKENS_AHEAD: usize = 256;

/// What each bot gets from the source `bots`, once.
const GOLD: u64 = 1000;
const ITEMS: usize = 4;

/// Bots that have logged in, each with a character.
pub(crate) struct Troupe {
    pub names: Arc<[String]>,
    members: Arc<[(Account, u64)]>,
}

impl Troupe {
    /// Logs in by ticket. The accounts and characters are made unless an earlier troupe of that
    /// name has left them.
    pub fn enrol(portal: &Portal, folder: &DataFolder, troupe: &str, players: u64) -> Result<Self> {
        let (key, admin) = (folder.secret(SERVICE_KEY)?.text(), AdminClient::new(folder)?);
        let names: Arc<[_]> =
            (1..=players).map(|number| format!("Bot {troupe} {number}")).collect();
        let creation = portal.creation("")?;
        let members = in_parallel(&names, |name| {
            let account = portal.log_in_with_ticket(&portal.issue_ticket(&key, name)?)?;
            let known = account.characters()?.into_iter().find(|character| character.name == *name);
            let id = known.map_or_else(|| account.create_with(&invent(name, &creation)), Ok)?.id;
            let grant = |mut goods: serde_json::Value| {
                (goods["from"], goods["to"]) =
                    ("source:bots".into(), format!("character:{id}").into());
                goods
            };
            let mut moves = vec![grant(json!({ "template": "trinket" })); ITEMS];
            moves.push(grant(json!({ "currency": "gold", "amount": GOLD })));
            let transaction =
                json!({ "id": format!("bots/{id}"), "reason": "bots", "moves": moves });
            admin.post("ledger/transactions", &transaction)?;
            Ok((account, id))
        });
        Ok(Self { members: members.context("the bots could not log in")?.into(), names })
    }

    /// Selects a member's character again.
    pub fn selector(&self) -> Selector {
        let accounts = BTreeMap::from_iter(self.members.iter().map(|(it, id)| (*id, it.clone())));
        Selector::new(move |character| accounts.get(&character)?.select(character).ok())
    }

    /// Selects the characters of some members, as fast as their tokens are used.
    pub fn tokens(&self, members: Range<usize>) -> impl Fn() -> Mint + use<> {
        fetch_ahead(self.members[members].into(), |(account, id)| Ok(account.select(*id)?))
    }
}

/// A character of any race, and of any class that goes with it. All of a race start together.
fn invent(name: &str, creation: &Creation) -> NewCharacter {
    let mut character = NewCharacter::named(name);
    if let Some(race) = fastrand::choice(&creation.races) {
        character.race = Some(race.card.id.clone());
        character.class = fastrand::choice(&race.classes).cloned();
    }
    character
}

/// Has other threads get a token for each of `players`. The result makes sources that share them.
pub(crate) fn fetch_ahead<T: Send + Sync + 'static, F>(
    players: Vec<T>,
    fetch: F,
) -> impl Fn() -> Mint + use<T, F>
where
    F: Fn(&T) -> Result<ConnectToken> + Send + Sync + 'static,
{
    let (sender, tokens) = mpsc::sync_channel(TOKENS_AHEAD);
    // They end with the last player, or once nobody takes tokens.
    thread::spawn(move || in_parallel(&players, |player| Ok(sender.send(fetch(player))?)));
    let tokens = Arc::new(Mutex::new(tokens));
    move || {
        let tokens = Arc::clone(&tokens);
        Box::new(move |_, _| {
            let token = tokens.lock().ok().and_then(|tokens| tokens.recv().ok());
            token
                .context("no token is left")
                .flatten()
                .map_err(|error| io::Error::other(format!("{error:#}")))
        })
    }
}

/// The results are in any order. It stops at the first error.
pub(crate) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let caller = || {
        // Players have machines of their own, so bots that play must not wait for those that log in.
        let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), 19);
        let items = std::iter::from_fn(|| items.get(next.fetch_add(1, Relaxed)));
        items
            .map(&work)
            .collect::<Result<Vec<_>>>()
            .inspect_err(|_| next.store(usize::MAX / 2, Relaxed))
    };
    thread::scope(|scope| {
        let callers: Vec<_> = (0..CALLERS.min(items.len())).map(|_| scope.spawn(caller)).collect();
        let results = callers
            .into_iter()
            .map(|it| it.join().unwrap_or_else(|_| Err(anyhow!("a bot panicked"))));
        Ok(results.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    })
}
