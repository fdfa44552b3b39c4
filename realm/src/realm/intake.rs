//! What arrives at the realm. Most of it waits for a round, and chat is answered at once.

use throng_codec::deal::{
    AssignRank, Befriend, ConvertParty, DefineRank, HandOverGuild, PassLead, ReportLine, Say,
    SetLootMode, SetNotice,
};
use throng_codec::{Envelope, Envelopes, Message, Refusal};
use throng_core::realm::deeds::Arrived;
use throng_core::realm::{Ask, Call, Deed, Enter, Leave, Order, Recall, Remember, Save};

use super::Realm;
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
        for envelope in Envelopes::new(batch).flatten() {
            if let Ok(save) = envelope.decode::<Save>() {
                self.backlog.push_save(&save, envelope.body);
            } else if let Ok(Remember { map, copy, mark, .. }) = envelope.decode() {
                self.backlog.push_mark((map.into(), copy), mark);
            } else if let Ok(Recall { shard, map, copy, .. }) = envelope.decode() {
                self.queue(Task::Recall(shard, (map.into(), copy)));
            } else if envelope.decode::<Call>().is_ok() {
                self.queue(Task::Call(envelope.body.into()));
            } else if let Ok(enter) = envelope.decode::<Enter>() {
                self.queue(Task::Enter(enter));
            } else if let Ok(Leave { character, .. }) = envelope.decode() {
                self.queue(Task::Leave(character));
            } else if let Ok(ask) = envelope.decode::<Ask>() {
                if let Err(stop) = self.hear_ask(&ask, envelope.body) {
                    let kind = outcome(&ask, Err(self.count_refusal(stop)));
                    self.released.orders.push(Order { character: ask.character, kind });
                }
            } else if let Ok(Deed { character, tag, body, situation, .. }) = envelope.decode() {
                match (Envelope { tag, body }).decode() {
                    Ok(Arrived { at_ms, .. }) => self.lounge.locate(character, at_ms, &situation),
                    Err(_) => self.queue(Task::Deed(envelope.body.into())),
                }
            }
        }
    }

    /// `fields` is what `ask` was read from.
    fn hear_ask(&mut self, ask: &Ask<'_>, fields: &[u8]) -> Decided<()> {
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
                self.released.orders.push(Order { character, kind: outcome(ask, Ok(0)) });
            }
            ReportLine::TAG => self.queue(Task::Ask(character, self.lounge.substantiate(ask)?)),
            tag => {
                // As busy, since this may be the repeat of one that has been committed.
                let may =
                    !NOTICES.contains(&tag) || self.lounge.afford_notice(character, self.clock);
                require(may, Refusal::BUSY)?;
                self.queue(Task::Ask(character, fields.into()));
            }
        }
        Ok(())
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
