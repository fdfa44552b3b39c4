//! One thing that waits for a round, how it is decided, and who hears of it.

use throng_codec::messages::{Give, Outcome};
use throng_codec::{Envelope, Message, Reader, Refusal, Wire};
use throng_core::realm::{Dismissal, Enter, Mark, Order, OrderKind, Save};

use crate::desk::{Decided, Desk, Stop, gather};
use crate::limits::{ERASURES_PER_ROUND, HEAVY_TASK};
use crate::{Answer, Refused, Request, Stats, characters, gifts, ledger, marks, rows, stays};

pub(crate) enum Task {
    /// With the number under which it is answered.
    Request(u64, Request),
    Enter(Enter),
    /// The fields of a [`Save`].
    Save(Vec<u8>),
    /// The fields of a [`Give`].
    Give {
        character: u64,
        lease: u64,
        request: u64,
        body: Vec<u8>,
    },
    Remember(marks::Instance, Mark),
    /// For that shard.
    Recall(u8, marks::Instance),
    Erase,
    Expire,
    Prune,
}

/// What a round has decided, apart from its rows. It counts only once they are committed.
#[derive(Default)]
pub(crate) struct Results {
    pub answers: Vec<(u64, Result<Answer, Refused>)>,
    pub orders: Vec<Order>,
    pub stats: Stats,
    /// The chores had no time for all that is due.
    pub chores_remain: bool,
}

impl Task {
    /// Decides it on the desk. One that is refused leaves nothing there but its answer.
    pub fn decide(&self, desk: &mut Desk, results: &mut Results) {
        let mark = desk.mark();
        match self.attempt(desk, results) {
            // The whole pass is undone. Until then, the ids that it took keep the tasks after it
            // from asking for the same rows.
            Ok(()) | Err(Stop::Unread) => {}
            Err(Stop::Refused(refused)) => {
                desk.undo_to(mark);
                desk.orders.extend(self.refuse(refused, results));
            }
        }
    }

    /// Returns the order that tells a player.
    pub fn refuse(&self, refused: Refused, results: &mut Results) -> Option<Order> {
        results.stats.refused += u64::from(self.is_limited());
        match *self {
            Self::Request(ticket, _) => results.answers.push((ticket, Err(refused))),
            Self::Save(_) => results.stats.saves_refused += 1,
            Self::Remember(..) | Self::Recall(..) | Self::Erase | Self::Expire | Self::Prune => {}
            Self::Enter(Enter { character, lease, .. }) => {
                let kind = OrderKind::Dismiss { lease: lease + 1, cause: Dismissal::Replaced };
                return Some(Order { character, kind });
            }
            Self::Give { character, lease, request, .. } => {
                let kind = outcome(lease, Outcome::new(request, 0, Some(refused.reason)));
                return Some(Order { character, kind });
            }
        }
        None
    }

    /// Whether it is one of those that are refused when too many wait.
    pub fn is_limited(&self) -> bool {
        matches!(self, Self::Request(..) | Self::Give { .. })
    }

    /// Its share of a round, which must not take so long that the store gives up on it.
    pub fn weight(&self) -> usize {
        match self {
            Self::Enter(_) | Self::Request(_, Request::Post(_) | Request::Holdings(_)) => {
                HEAVY_TASK
            }
            Self::Request(_, Request::ListCharacters(_) | Request::CharactersOf(_)) => HEAVY_TASK,
            Self::Request(_, Request::CreateCharacter { state, .. }) => {
                1 + usize::from(!state.is_empty())
            }
            Self::Give { body, .. } => 1 + body.len() / 64,
            _ => 1,
        }
    }

    /// The character whose client has asked for it.
    pub fn asker(&self) -> Option<u64> {
        if let Self::Give { character, .. } = self { Some(*character) } else { None }
    }

    fn attempt(&self, desk: &mut Desk, results: &mut Results) -> Decided<()> {
        match self {
            Self::Request(ticket, request) => {
                results.answers.push((*ticket, Ok(request.decide(desk)?)))
            }
            Self::Enter(enter) => stays::enter(desk, enter)?,
            Self::Save(body) => {
                stays::save(
                    desk,
                    &Save::read(&mut Reader::new(body)).expect("it was read on arrival"),
                )?;
                results.stats.saves += 1;
            }
            &Self::Give { character, lease, request, ref body } => {
                let gift =
                    Envelope { tag: Give::TAG, body }.decode().or(Err(Refusal::NOTHING_MOVES))?;
                let transaction = gifts::give(desk, character, lease, &gift)?;
                desk.order(character, outcome(lease, Outcome::new(request, transaction, None)));
            }
            Self::Remember(instance, mark) => marks::remember(desk, instance, *mark)?,
            Self::Recall(shard, instance) => marks::recall(desk, *shard, instance)?,
            Self::Expire => results.chores_remain |= marks::expire(desk)?,
            Self::Erase => {
                let due = desk.due(rows::Character::ERASE_AT, ERASURES_PER_ROUND)?;
                let erased =
                    gather(due.into_iter().map(|character| characters::erase(desk, character)))?;
                results.chores_remain |= erased.len() == ERASURES_PER_ROUND;
            }
            Self::Prune => results.chores_remain |= ledger::prune(desk)?,
        }
        Ok(())
    }
}

fn outcome(lease: u64, outcome: Outcome) -> OrderKind {
    OrderKind::Letter { lease: Some(lease), message: outcome.encoded() }
}
