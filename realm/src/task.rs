//! One thing that waits for a round, how it is decided, and who hears of it.

use throng_codec::deal::{
    Craft, Give, ListMail, ReviewAuctions, SearchAuctions, SeekQuests, SendMail, TakeMail, Talk,
};
use throng_codec::messages::Outcome;
use throng_codec::{Message, Reader, Refusal, Wire};
use throng_core::realm::{Ask, Dismissal, Enter, Mark, Order, OrderKind};

use crate::cluster::{self, Notice, Origin, berths};
use crate::desk::{Decided, Desk, Stop};
use crate::limits::{HEAVY_TASK, ORDINARY_TASK, SEARCH_TASK};
use crate::social::Note;
use crate::{Answer, Refused, Request, Stats, features, marks, modules, restrictions, stays};

const HEAVY_REQUESTS: [u32; 6] =
    [ListMail::TAG, SendMail::TAG, TakeMail::TAG, Craft::TAG, Talk::TAG, SeekQuests::TAG];

pub(crate) enum Task {
    /// With the number under which it is answered.
    Request(u64, Request),
    Enter(Enter),
    Leave(u64),
    /// The fields of a [`Save`](throng_core::realm::Save).
    Save(Vec<u8>),
    /// The character, and the fields of an [`Ask`].
    Ask(u64, Vec<u8>),
    /// The fields of a [`Deed`](throng_core::realm::Deed).
    Deed(Vec<u8>),
    /// The fields of a [`Call`](throng_core::realm::Call).
    Call(Vec<u8>),
    Remember(marks::Instance, Mark),
    /// For that shard.
    Recall(u8, marks::Instance),
    /// That character is in the world, and the restrictions have changed.
    Review(u64),
    /// One of [`features::CHORES`].
    Chore(fn(&mut Desk) -> Decided<bool>),
    Cluster(cluster::Matter),
    /// A task of a world node, which counts only while that node's lease does.
    From(Origin, Box<Task>),
}

/// What a round has decided, apart from its rows. It counts only once they are committed.
#[derive(Default)]
pub(crate) struct Results {
    pub answers: Vec<(u64, Result<Answer, Refused>)>,
    pub orders: Vec<Order>,
    pub notes: Vec<(u64, Note)>,
    pub notices: Vec<Notice>,
    pub effects: Vec<modules::Effect>,
    pub stats: Stats,
    /// The chores had no time for all that is due.
    pub chores_remain: bool,
}

impl Task {
    pub fn of(self, origin: Option<Origin>) -> Self {
        match origin {
            Some(origin) => Self::From(origin, self.into()),
            None => self,
        }
    }

    /// Without its origin.
    pub fn bare(&self) -> &Self {
        if let Self::From(_, task) = self { task } else { self }
    }

    /// Decides it on the desk. One that is refused leaves nothing there but its answer.
    pub fn decide(&self, desk: &mut Desk, results: &mut Results) {
        desk.node = 0;
        let is_new =
            if let Self::From(it, _) = self { cluster::vouch(desk, *it) } else { Ok(true) };
        // A deed that is refused has been counted too.
        let mark = desk.mark();
        match is_new.and_then(|is_new| if is_new { self.attempt(desk, results) } else { Ok(()) }) {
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
        results.stats.refused += u64::from(matches!(self, Self::Request(..) | Self::Ask(..)));
        match *self {
            Self::From(Origin { node, .. }, ref task) => {
                return task.refuse(refused, results).map(|order| Order { node, ..order });
            }
            Self::Cluster(ref matter) => return matter.refuse(refused.reason),
            Self::Request(ticket, _) => results.answers.push((ticket, Err(refused))),
            Self::Save(_) => results.stats.saves_refused += 1,
            Self::Deed(ref body) => {
                results.stats.deeds_refused += 1;
                return modules::decline(&read(body), refused.reason);
            }
            Self::Call(_) => results.stats.deeds_refused += 1,
            Self::Leave(_)
            | Self::Remember(..)
            | Self::Recall(..)
            | Self::Review(_)
            | Self::Chore(_) => {}
            Self::Enter(Enter { character, lease, .. }) => {
                return Some(bar(character, lease, refused.reason));
            }
            Self::Ask(character, ref body) => {
                return Some(Order::new(character, outcome(&read(body), Err(refused))));
            }
        }
        None
    }

    /// Its share of a round, which must not take so long that the store gives up on it.
    pub fn weight(&self) -> usize {
        match self.bare() {
            Self::Cluster(cluster::Matter::Rejoin(_)) => HEAVY_TASK,
            Self::Enter(_) | Self::Request(_, Request::Post(_) | Request::Holdings(_)) => {
                HEAVY_TASK
            }
            Self::Request(_, Request::ListCharacters(_) | Request::CharactersOf(_)) => HEAVY_TASK,
            Self::Request(_, Request::CreateCharacter { state, .. }) => {
                1 + usize::from(!state.is_empty())
            }
            Self::Ask(_, body) => match read::<Ask>(body).request {
                request if request.tag == Give::TAG => 1 + request.body.len() / 64,
                request if is_search(request.tag) => SEARCH_TASK,
                request if HEAVY_REQUESTS.contains(&request.tag) => HEAVY_TASK,
                _ => ORDINARY_TASK,
            },
            Self::Request(
                _,
                Request::Reverse(_) | Request::Refund { .. } | Request::EraseAccount(_),
            ) => HEAVY_TASK,
            Self::Request(_, Request::Import(immigrant)) => immigrant.size(),
            Self::Deed(_) | Self::Call(_) | Self::Review(_) => ORDINARY_TASK,
            _ => 1,
        }
    }

    /// The character whose client has asked for it, and whether it is a search.
    pub fn asker(&self) -> Option<(u64, bool)> {
        let Self::Ask(character, body) = self.bare() else { return None };
        Some((*character, is_search(read::<Ask>(body).request.tag)))
    }

    fn attempt(&self, desk: &mut Desk, results: &mut Results) -> Decided<()> {
        match self {
            Self::Request(ticket, request) => {
                results.answers.push((*ticket, Ok(request.decide(desk)?)))
            }
            Self::From(_, task) => task.attempt(desk, results)?,
            Self::Cluster(matter) => matter.decide(desk)?,
            Self::Enter(enter) if desk.node != 0 => berths::enter(desk, enter)?,
            Self::Enter(enter) => stays::enter(desk, enter, None)?,
            Self::Leave(character) if desk.node != 0 => berths::leave(desk, *character)?,
            Self::Leave(character) => stays::leave(desk, *character)?,
            Self::Save(body) => {
                stays::save(desk, &read(body))?;
                results.stats.saves += 1;
            }
            Self::Ask(character, body) => {
                let ask = read(body);
                let transaction = features::take_request(desk, &ask)?;
                desk.order(*character, outcome(&ask, Ok(transaction)));
            }
            Self::Deed(body) => features::take_deed(desk, &read(body))?,
            Self::Call(body) => modules::take_call(desk, &read(body))?,
            Self::Remember(instance, mark) => marks::remember(desk, instance, *mark)?,
            Self::Recall(shard, instance) => marks::recall(desk, *shard, instance)?,
            Self::Review(character) => restrictions::review(desk, *character)?,
            Self::Chore(chore) => {
                desk.settlements_refused = 0;
                results.chores_remain |= chore(desk)?;
                results.stats.settlements_refused += desk.settlements_refused;
            }
        }
        Ok(())
    }
}

/// Ends the connection with that lease, which may not be where it is.
pub(crate) fn bar(character: u64, lease: u64, reason: Refusal) -> Order {
    let cause = match reason {
        Refusal::MAINTENANCE => Dismissal::Maintenance,
        Refusal::NO_WORLD => Dismissal::Transferred,
        _ => Dismissal::Replaced,
    };
    Order::new(character, OrderKind::Dismiss { lease: lease + 1, cause })
}

fn is_search(tag: u32) -> bool {
    [SearchAuctions::TAG, ReviewAuctions::TAG].contains(&tag)
}

pub(crate) fn read<'a, T: Wire<'a>>(body: &'a [u8]) -> T {
    T::read(&mut Reader::new(body)).expect("it was read on arrival")
}

pub(crate) fn outcome(ask: &Ask<'_>, result: Result<u64, Refused>) -> OrderKind {
    let refusal = result.as_ref().err().map(|refused| refused.reason);
    let outcome = Outcome::new(ask.request.number, result.unwrap_or(0), refusal);
    OrderKind::Letter { lease: Some(ask.lease), message: outcome.encoded() }
}
