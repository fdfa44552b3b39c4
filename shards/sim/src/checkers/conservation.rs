//! Gold and items are neither lost nor doubled. What a player hears is committed, a refusal is
//! never committed, and every request gets one or the other.
//!
//! It keeps books of its own, from what the players asked for and the ids that were committed.

use std::collections::{BTreeMap, BTreeSet};

use throng_client::{Event, Holdings, Refusal, RequestId};
use throng_realm::ledger::Audit;

use super::{Checker, Verdict, require};
use crate::database::{STARTING_GOLD, STARTING_ITEMS};
use crate::observation::{Intent, Note, Observation, Purse};
use crate::stage::Stage;
use crate::{Counts, Report};

struct Request {
    intent: Intent,
    transaction: Option<u64>,
    outcome: Option<Result<u64, Refusal>>,
}

#[derive(Clone, Debug, PartialEq)]
struct Contents {
    gold: u64,
    items: BTreeSet<u64>,
}

#[derive(Default)]
pub(super) struct Conservation {
    /// By the id that its transaction has.
    requests: BTreeMap<String, Request>,
    /// Those that have changed.
    purses: BTreeMap<Purse, Contents>,
    newest_transaction: u64,
    outcomes: Counts,
}

impl Checker for Conservation {
    fn name(&self) -> &'static str {
        "conservation"
    }

    fn outlasts_a_crash(&self) -> bool {
        true
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(&Note::Asked(character, request, intent)) => {
                let new = Request { intent, transaction: None, outcome: None };
                let is_new = self.requests.insert(id(character, request), new).is_none();
                require!(is_new, "character {character} uses {request:?} twice");
            }
            Observation::Note(Note::Committed(number, id)) => self.commit(*number, id)?,
            Observation::Note(Note::Crashed) => audit(stage)?,
            Observation::Event { stay, event: &Event::Outcome(request, outcome) } => {
                let id = id(stage.stays[stay.0].player as u64 + 1, request);
                let request = self.requests.get_mut(&id).ok_or("an outcome has no request")?;
                require!(request.outcome.replace(outcome).is_none(), "{id} has two outcomes");
                let committed = request.transaction;
                require!(
                    outcome.ok() == committed,
                    "{id} is answered {outcome:?}, and is transaction {committed:?}"
                );
                self.outcomes
                    .add(if outcome.is_ok() { "gifts_confirmed" } else { "gifts_refused" }, 1);
            }
            Observation::Event { stay, event: Event::Holdings(change) } => {
                let number = change.transaction;
                require!(
                    number <= self.newest_transaction,
                    "{stay} hears of transaction {number} before its commit"
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        for (stay, session) in stage.playing() {
            require!(
                session.open_requests().len() == 0,
                "{} has requests without an outcome",
                stay.id
            );
            let Some(me) = session.character() else { continue };
            for (purse, shown) in
                [(Purse::Character(me.id), &me.holdings), (Purse::Account(me.id), &me.account)]
            {
                let (shown, due) = (contents(shown), self.contents(purse));
                require!(
                    shown == due,
                    "{} is shown {shown:?} in {purse:?}, which has {due:?}",
                    stay.id
                );
            }
        }
        audit(stage)
    }

    fn empty(&self, stage: &Stage) -> Verdict {
        audit(stage)
    }

    fn report(&self, report: &mut Report) {
        report.coverage += self.outcomes.clone();
    }
}

impl Conservation {
    fn contents(&self, purse: Purse) -> Contents {
        self.purses.get(&purse).cloned().unwrap_or_else(|| match purse {
            Purse::Account(_) => Contents { gold: 0, items: BTreeSet::new() },
            Purse::Character(id) => Contents {
                gold: STARTING_GOLD,
                items: ((id - 1) * STARTING_ITEMS + 1..=id * STARTING_ITEMS).collect(),
            },
        })
    }

    fn commit(&mut self, number: u64, id: &str) -> Verdict {
        let request = self.requests.get_mut(id).ok_or_else(|| format!("nobody asked for {id}"))?;
        require!(request.transaction.replace(number).is_none(), "{id} is committed twice");
        require!(request.outcome.is_none(), "{id} is committed after its refusal");
        let Intent { giver, taker, gold, item } = request.intent;
        let [mut giving, mut taking] = [giver, taker].map(|purse| self.contents(purse));
        let has_it = giving.gold >= gold && item.is_none_or(|item| giving.items.remove(&item));
        require!(has_it && giver != taker, "{id} takes from {giver:?} what it does not have");
        (giving.gold, taking.gold) = (giving.gold - gold, taking.gold + gold);
        taking.items.extend(item);
        self.purses.extend([(giver, giving), (taker, taking)]);
        self.newest_transaction = number;
        Ok(())
    }
}

fn id(character: u64, request: RequestId) -> String {
    format!("player/{character}/{}", request.0)
}

fn contents(holdings: &Holdings) -> Contents {
    Contents { gold: holdings.balance("gold"), items: holdings.items.keys().copied().collect() }
}

fn audit(stage: &Stage) -> Verdict {
    let (found, characters) =
        (Audit::of(&stage.database.store), stage.database.logins.len() as u64);
    require!(found.problems == 0, "the books do not balance: {}", found.listed[0]);
    let gold: i128 = found.circulating.values().sum();
    let is_all_there =
        gold == (characters * STARTING_GOLD).into() && found.items == characters * STARTING_ITEMS;
    require!(is_all_there, "{characters} characters have {gold} gold and {} items", found.items);
    Ok(())
}
