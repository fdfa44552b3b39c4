//! What arrives at the realm. Most of it waits for a round, and chat is answered at once.

use throng_codec::deal::{
    AssignRank, Befriend, ConvertParty, DefineRank, HandOverGuild, PassLead, ReportLine, Say,
    SetLootMode, SetNotice,
};
use throng_codec::{Envelope, Envelopes, Message, Refusal};
use throng_core::realm::deeds::Arrived;
use throng_core::realm::{Ask, Call, Deed, Enter, Leave, Order, Recall, Remember, Save};

use super::Realm;
use crate::cluster::{Matter, Origin};
use crate::desk::{Decided, Stop, require};
use crate::limits::WAITING_COMMANDS;
use crate::task::{Task, outcome};
use crate::{Announced, Refused, Request};

/// The requests that put something before other players, and that nothing else slows down.
const NOTICES: [u32; 8] = [
    Befriend::TAG,
    SetLootMode::TAG,
    ConvertParty::TAG,
    PassLead::TAG,
    SetNotice::TAG,
    DefineRank::TAG,
    AssignRank::TAG,
    HandOverGuild::TAG,
];

impl Realm {
    /// Takes a request, which is answered once under `ticket`.
    pub fn ask(&mut self, ticket: u64, request: Request) {
        let told = match &request {
            Request::Announce(text) => self.lounge.announce(text),
            Request::Tell { character, text } => self.lounge.tell(*character, text),
            _ => return self.queue(Task::Request(ticket, request)),
        };
        let answer = told.map(|(receivers, order)| {
            self.released.orders.push(order);
            Announced { receivers }.into()
        });
        let answer = answer.map_err(|stop| self.count_refusal(stop));
        self.released.answers.push((ticket, answer));
    }

    /// Takes a batch of messages from a shard.
    pub fn hear(&mut self, batch: &[u8]) {
        Envelopes::new(batch).flatten().for_each(|envelope| self.hear_from(None, envelope));
    }

    pub(crate) fn hear_from(&mut self, origin: Option<Origin>, envelope: Envelope<'_>) {
        let task = if let Ok(save) = envelope.decode::<Save>() {
            return self.backlog.push_save(&save, Task::Save(envelope.body.into()).of(origin));
        } else if let Ok(Remember { map, copy, mark, .. }) = envelope.decode() {
            return self.backlog.push_mark((map.into(), copy), mark, origin);
        } else if let Ok(Recall { shard, map, copy, .. }) = envelope.decode() {
            Some(Task::Recall(shard, (map.into(), copy)))
        } else if envelope.decode::<Call>().is_ok() {
            Some(Task::Call(envelope.body.into()))
        } else if let Ok(enter) = envelope.decode::<Enter>() {
            Some(Task::Enter(enter))
        } else if let Ok(Leave { character, .. }) = envelope.decode() {
            Some(Task::Leave(character))
        } else if let Ok(ask) = envelope.decode::<Ask>() {
            self.hear_ask(&ask, envelope.body).unwrap_or_else(|stop| {
                let kind = outcome(&ask, Err(self.count_refusal(stop)));
                self.released.orders.push(Order::new(ask.character, kind));
                None
            })
        } else if let Ok(Deed { character, tag, body, situation, .. }) = envelope.decode() {
            match (Envelope { tag, body }).decode() {
                Ok(Arrived { at_ms, .. }) => {
                    return self.lounge.locate(character, at_ms, &situation);
                }
                Err(_) => Some(Task::Deed(envelope.body.into())),
            }
        } else {
            origin.and(Matter::read(envelope)).map(Task::Cluster)
        };
        task.into_iter().for_each(|task| self.queue(task.of(origin)));
    }

    pub(crate) fn attend(&mut self, matter: Matter) {
        match matter {
            Matter::Pulse | Matter::Renew { .. } => self.backlog.push_urgent(Task::Cluster(matter)),
            _ => self.backlog.push(Task::Cluster(matter)),
        }
    }

    /// `fields` is what `ask` was read from. There is no task if it has been answered.
    fn hear_ask(&mut self, ask: &Ask<'_>, fields: &[u8]) -> Decided<Option<Task>> {
        let character = ask.character;
        match ask.request.tag {
            Say::TAG => {
                if let Some(command) = self.lounge.command(ask, self.clock)? {
                    require(self.commands.len() < WAITING_COMMANDS, Refusal::BUSY)?;
                    self.commands.push(command);
                } else {
                    let orders = self.lounge.say(ask, &self.book.rules().social, self.clock)?;
                    self.released.orders.extend(orders);
                }
                self.released.orders.push(Order::new(character, outcome(ask, Ok(0))));
                Ok(None)
            }
            ReportLine::TAG => Ok(Some(Task::Ask(character, self.lounge.substantiate(ask)?))),
            tag => {
                // As busy, since this may be the repeat of one that has been committed.
                let may =
                    !NOTICES.contains(&tag) || self.lounge.afford_notice(character, self.clock);
                require(may, Refusal::BUSY)?;
                Ok(Some(Task::Ask(character, fields.into())))
            }
        }
    }

    fn queue(&mut self, task: Task) {
        if self.backlog.has_room_for(&task) {
            self.backlog.push(task);
        } else {
            self.refuse(&task, Refusal::BUSY);
        }
    }

    fn count_refusal(&mut self, stop: Stop) -> Refused {
        let Stop::Refused(refused) = stop else { unreachable!("the lounge reads no rows") };
        self.released.stats.refused += 1;
        refused
    }
}
