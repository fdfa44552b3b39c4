//! Decides who hears a line. Nothing here reads or writes a row.

use std::sync::Arc;

use throng_codec::deal::{Announcement, Room, Said, Say};
use throng_codec::{Envelope, Message, Refusal};
use throng_content::schema::Social;
use throng_core::realm::{Ask, Order, OrderKind, Reach};

use super::lounge::{Address, Guest, Lounge};
use crate::StaffCommand;
use crate::desk::{Decided, require};
use crate::limits::{
    ANNOUNCEMENT_BYTES, CIRCLE_BURST_US, DELIVERY_US, NOTICE_BURST, NOTICE_US, REPORTABLE_LINES,
};
use crate::names::name_key;
use crate::text::check_prose;

/// The time between rounds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    pub now_us: u64,
    pub unix_s: u64,
}

/// A token bucket: the time at which it is full again.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowance(u64);

impl Allowance {
    /// What is left after that cost, if the bucket has it. A full one pays any cost.
    fn less(self, now_us: u64, cost_us: u64, burst_us: u64) -> Option<Self> {
        let full_us = self.0.max(now_us) + cost_us;
        (self.0 <= now_us || full_us <= now_us + burst_us).then_some(Self(full_us))
    }
}

/// The server's own copy of a line.
pub(super) struct Line {
    pub number: u64,
    pub account: u64,
    pub said_s: u64,
    /// The encoded [`Said`].
    pub message: Arc<[u8]>,
}

impl Lounge {
    /// Returns the speaker's copy, and the order for all others.
    pub fn say(&mut self, ask: &Ask<'_>, social: &Social, clock: Clock) -> Decided<[Order; 2]> {
        let (Ask { character, lease, request, .. }, Clock { now_us, unix_s }) = (*ask, clock);
        let say = Envelope { tag: request.tag, body: request.body }.decode::<Say>();
        let say @ Say { room, text, .. } = say.or(Err(Refusal::MALFORMED))?;
        let speaker = self.guests.get(&character).filter(|guest| guest.lease == lease);
        let speaker = speaker.ok_or(Refusal::REPLACED)?;
        require(speaker.muted_until_s <= unix_s, Refusal::MUTED)?;
        check_line(text, social.line_bytes as usize)?;
        // A mistyped whisper must not be said aloud.
        let is_command =
            text.strip_prefix('/').is_some_and(|it| it.starts_with(char::is_alphabetic));
        require(!is_command || room != Room::NEARBY, Refusal::NO_SUCH_COMMAND)?;
        let interval_us = (f64::from(social.line_interval_s) * 1e6) as u64;
        let lines = speaker.lines.less(now_us, interval_us, interval_us * u64::from(social.burst));
        let lines = lines.ok_or(Refusal::TOO_SOON)?;

        let (to, mut receivers) = match room {
            Room::NEARBY => (String::new(), listeners(ask)?),
            Room::WHISPER => self.confidant(character, say.to)?,
            _ => {
                let address = address(speaker, ask, &say)?;
                let to = if let Address::Channel(key) = &address { key.clone() } else { "".into() };
                (to, self.members(&address, now_us)?)
            }
        };
        self.last_line += 1;
        let speaker = self.guests.get_mut(&character).expect("it has just been found");
        speaker.lines = lines;
        let message =
            Said::new(self.last_line, room, &to, character, &speaker.name, text).encoded();
        let (number, account, shared) = (self.last_line, speaker.account, Arc::from(&message[..]));
        let line = Arc::new(Line { number, account, said_s: unix_s, message: Arc::clone(&shared) });
        receivers.retain(|receiver| {
            *receiver != character
                && self.guests.get_mut(receiver).is_some_and(|it| it.hear(character, &line))
        });

        let reach = if is_public(room) { Reach::Public } else { Reach::Close };
        let copy = OrderKind::Letter { lease: Some(lease), message };
        let chat = OrderKind::Chat { reach, message: shared, receivers };
        Ok([copy, chat].map(|kind| Order::new(character, kind)))
    }

    /// Returns how many it is sent to, and the order.
    pub fn announce(&self, text: &str) -> Decided<(usize, Order)> {
        check_line(text, ANNOUNCEMENT_BYTES)?;
        let message = Announcement::new(text).encoded().into();
        let receivers = self.guests.keys().copied().collect();
        let kind = OrderKind::Chat { reach: Reach::Everyone, message, receivers };
        Ok((self.guests.len(), Order::new(0, kind)))
    }

    /// The same for one character.
    pub fn tell(&self, character: u64, text: &str) -> Decided<(usize, Order)> {
        check_line(text, ANNOUNCEMENT_BYTES)?;
        let kind = OrderKind::Letter { lease: None, message: Announcement::new(text).encoded() };
        Ok((self.guests.contains_key(&character).into(), Order::new(character, kind)))
    }

    /// There is none unless the line begins with `/gm`. Nobody hears one that does.
    pub fn command(&mut self, ask: &Ask<'_>, clock: Clock) -> Decided<Option<StaffCommand>> {
        let say = Envelope { tag: ask.request.tag, body: ask.request.body }.decode::<Say>();
        let words = say.ok().and_then(|it| it.text.strip_prefix("/gm"));
        let Some(words) = words.filter(|it| it.is_empty() || it.starts_with(' ')) else {
            return Ok(None);
        };
        check_prose(words, ANNOUNCEMENT_BYTES, false)?;
        require(self.afford_notice(ask.character, clock), Refusal::TOO_SOON)?;
        let guest = self.guests.get(&ask.character).filter(|guest| guest.lease == ask.lease);
        let Guest { account, name, .. } = guest.ok_or(Refusal::REPLACED)?;
        let (character, name, words) = (ask.character, name.clone(), words.trim().into());
        Ok(Some(StaffCommand { account: *account, character, name, words }))
    }

    pub fn afford_notice(&mut self, character: u64, Clock { now_us, .. }: Clock) -> bool {
        self.guests.get_mut(&character).is_none_or(|guest| {
            let burst_us = NOTICE_BURST * NOTICE_US;
            let left = guest.notices.less(now_us, NOTICE_US, burst_us);
            left.inspect(|&left| guest.notices = left).is_some()
        })
    }

    fn confidant(&self, speaker: u64, name: &str) -> Decided<(String, Vec<u64>)> {
        let &id = self.names.get(&name_key(name)).ok_or(Refusal::OFFLINE)?;
        require(id != speaker, Refusal::ONESELF)?;
        let guest = &self.guests[&id];
        require(!guest.is_deaf_to(speaker), Refusal::IGNORED)?;
        Ok((guest.name.clone(), vec![id]))
    }

    /// A circle has a rate too, or its cost would be the square of its size.
    fn members(&mut self, address: &Address, now_us: u64) -> Decided<Vec<u64>> {
        let Some(circle) = self.circles.get_mut(address) else { return Ok(Vec::new()) };
        let cost_us = DELIVERY_US * circle.members.len() as u64;
        let left = circle.deliveries.less(now_us, cost_us, CIRCLE_BURST_US);
        circle.deliveries = left.ok_or(Refusal::TOO_NOISY)?;
        Ok(circle.members.iter().copied().collect())
    }
}

impl Guest {
    fn is_deaf_to(&self, speaker: u64) -> bool {
        self.ignores.binary_search(&speaker).is_ok()
    }

    /// Says whether it listens.
    fn hear(&mut self, speaker: u64, line: &Arc<Line>) -> bool {
        if self.is_deaf_to(speaker) {
            return false;
        } else if self.heard.len() == REPORTABLE_LINES {
            self.heard.pop_front();
        }
        self.heard.push_back(Arc::clone(line));
        true
    }
}

fn is_public(room: Room) -> bool {
    matches!(room, Room::ZONE | Room::CHANNEL)
}

pub(crate) fn check_line(text: &str, max_bytes: usize) -> Decided<()> {
    check_prose(text, max_bytes, false)?;
    require(!text.trim().is_empty(), Refusal::NO_TEXT)
}

/// A shard that has looked for them names the speaker too.
fn listeners(ask: &Ask<'_>) -> Decided<Vec<u64>> {
    let listeners: Vec<_> = ask.situation.company.iter().collect();
    require(!listeners.is_empty(), Refusal::TOO_NOISY)?;
    Ok(listeners)
}

fn address(speaker: &Guest, ask: &Ask<'_>, say: &Say<'_>) -> Decided<Address> {
    let mut own = speaker.addresses.iter();
    let address = match say.room {
        Room::ZONE => return Ok(Address::zone_of(&ask.situation)),
        Room::PARTY => own.find(|it| matches!(it, Address::Party(_))),
        Room::GUILD => own.find(|it| matches!(it, Address::Guild(_))),
        Room::CHANNEL => {
            let channel = Address::Channel(name_key(say.to));
            own.find(|it| **it == channel)
        }
        _ => return Err(Refusal::MALFORMED.into()),
    };
    let address = address.ok_or(Refusal::NOT_IN_ROOM)?;
    require(say.room != Room::GUILD || speaker.may_address_guild, Refusal::NO_VOICE)?;
    Ok(address.clone())
}
