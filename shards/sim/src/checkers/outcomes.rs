//! What a player hears is committed, a refusal is never committed, nothing is committed twice, and
//! every request gets an outcome.

use std::collections::BTreeMap;

use throng_client::{Event, Refusal, RequestId};

use super::{Checker, Verdict, require};
use crate::journal::Transaction;
use crate::observation::{Note, Observation};
use crate::stage::Stage;
use crate::{Counts, Report};

struct Request {
    kind: &'static str,
    transaction: Option<u64>,
    outcome: Option<Result<u64, Refusal>>,
}

#[derive(Default)]
pub(super) struct Outcomes {
    /// By the id that its transaction has.
    requests: BTreeMap<String, Request>,
    newest_transaction: u64,
    counts: Counts,
}

impl Checker for Outcomes {
    fn name(&self) -> &'static str {
        "outcomes"
    }

    fn outlasts_a_crash(&self) -> bool {
        true
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(Note::Asked(character, request, asked)) => {
                let new = Request { kind: asked.kind, transaction: None, outcome: None };
                let is_new = self.requests.insert(id(*character, *request), new).is_none();
                require!(is_new, "character {character} uses {request:?} twice");
            }
            Observation::Note(Note::Committed(transaction)) => self.commit(transaction)?,
            Observation::Event { stay, event: &Event::Outcome(request, outcome) } => {
                let id = id(stage.stays[stay.0].player as u64 + 1, request);
                let request = self.requests.get_mut(&id).ok_or("an outcome has no request")?;
                require!(request.outcome.replace(outcome).is_none(), "{id} has two outcomes");
                let committed = request.transaction;
                require!(
                    outcome.ok().filter(|&number| number != 0) == committed,
                    "{id} is answered {outcome:?}, and is transaction {committed:?}"
                );
                self.counts.add(if outcome.is_ok() { request.kind } else { "requests_refused" }, 1);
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
            let open = session.open_requests().len();
            require!(open == 0, "{} has requests without an outcome", stay.id);
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage += self.counts.clone();
    }
}

impl Outcomes {
    fn commit(&mut self, Transaction { number, id, .. }: &Transaction) -> Verdict {
        self.newest_transaction = *number;
        if id.starts_with("player/") {
            let request =
                self.requests.get_mut(id).ok_or_else(|| format!("nobody asked for {id}"))?;
            require!(request.transaction.replace(*number).is_none(), "{id} is committed twice");
            require!(request.outcome.is_none(), "{id} is committed after its outcome");
        }
        Ok(())
    }
}

pub(super) fn id(character: u64, request: RequestId) -> String {
    format!("player/{character}/{}", request.0)
}
