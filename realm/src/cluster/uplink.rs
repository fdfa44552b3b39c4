//! A world node's link to one realm: its lease, and all that the realm has not committed yet.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use throng_codec::{Envelope, Envelopes, Message, Wire, Writer};
use throng_core::realm::nodes::Rejoin;
use throng_core::realm::{Ask, Call, Deed, Enter, Leave, Order, OrderKind, Save};

use super::limits::{BEAT_US, STRANGER_US, UNLEASED_BYTES, UNSETTLED_BYTES, WAIT_US};
use super::protocol::{Beat, Down, Up};
use super::{Condition, Frame, Profile, Stream, Versioned};

/// Whether a message would count again if it were repeated.
pub(super) fn is_numbered(tag: u32) -> bool {
    [Deed::TAG, Call::TAG].contains(&tag)
}

struct Batch {
    number: u64,
    /// The number of the last deed before it.
    deeds: u64,
    messages: Vec<u8>,
}

/// A connection that waits for the realm's answer.
struct Caller {
    enter: Enter,
    again_us: Option<u64>,
    pause_us: u64,
}

#[derive(Default)]
pub(super) struct Uplink {
    realm: u8,
    /// The realm's run that the stream leads to.
    pub peer: Option<u64>,
    attempt: u64,
    stream: Stream,
    /// When the next beat is due, and where the last one ends. The stream has had none without this.
    beat: Option<(u64, u64)>,
    /// Zero without a lease.
    pub epoch: u64,
    pub until_us: u64,
    /// It gets a new epoch only once the characters of this one have gone.
    pub is_expelled: bool,
    pub expulsions: u64,
    /// How often it may have missed orders.
    pub gaps: u64,
    /// When it has last asked for a new lease.
    applied_us: u64,
    /// Those whose shared instances the realm has placed here.
    pub maps: Vec<String>,
    /// What is to become the next batch.
    gathered: Vec<u8>,
    unsettled: VecDeque<Batch>,
    unsettled_bytes: usize,
    batches: u64,
    deeds: u64,
    callers: BTreeMap<u64, Caller>,
    /// The characters that have been admitted and have not left, with their leases.
    pub present: BTreeMap<u64, u64>,
    has_said_farewell: bool,
}

impl Uplink {
    pub fn new(realm: u8) -> Self {
        Self { realm, ..Self::default() }
    }

    pub fn follow(&mut self, peer: u64) {
        if self.peer.replace(peer) != Some(peer) {
            self.restart();
        }
    }

    pub fn beat_soon(&mut self) {
        self.beat.iter_mut().for_each(|it| *it = (0, 0));
    }

    pub fn has_left(&self, now_us: u64) -> bool {
        let batches = self.unsettled.iter().map(|it| &it.messages).chain([&self.gathered]);
        let mut messages = batches.flat_map(|it| Envelopes::new(it).flatten());
        self.is_expelled
            || self.epoch == 0
            || now_us >= self.until_us
                && !messages.any(|it| [Save::TAG, Deed::TAG].contains(&it.tag))
    }

    /// Takes a message of the shards.
    pub fn hear(&mut self, now_us: u64, envelope: Envelope<'_>) {
        if let Ok(enter) = envelope.decode::<Enter>() {
            self.callers.insert(enter.character, Caller { enter, again_us: None, pause_us: 0 });
        } else if let Ok(Leave { character, .. }) = envelope.decode() {
            self.callers.remove(&character);
            self.present.remove(&character);
        }
        // Modules go on calling however long a realm is away.
        let backlog = self.gathered.len() + self.unsettled_bytes;
        let is_spare =
            envelope.tag == Call::TAG && now_us >= self.until_us && backlog > UNLEASED_BYTES;
        if !self.is_expelled && !is_spare {
            append(&mut self.gathered, envelope);
        }
    }

    pub fn receive(
        &mut self,
        now_us: u64,
        frame: Frame,
        profile: &Profile,
        orders: &mut Vec<Order>,
    ) {
        match frame.segment {
            _ if frame.attempt != self.attempt => return,
            None => return self.restart(),
            Some(segment) => self.stream.receive(now_us, &segment),
        }
        while let Some(message) = self.stream.take().filter(|_| !self.is_expelled) {
            match Down::decode(&message) {
                Ok(Down::Granted { epoch, sent_us, maps }) => {
                    if std::mem::replace(&mut self.epoch, epoch) == 0 {
                        self.beat_soon();
                    }
                    self.maps = maps;
                    if self.unsettled_bytes < UNSETTLED_BYTES {
                        self.set_tenure(self.until_us.max(sent_us + profile.lease_us), orders);
                    }
                }
                Ok(Down::Orders(taken)) => {
                    orders.extend(taken.into_iter().filter(|it| self.pass(now_us, it)));
                }
                Ok(Down::Settled(number)) => {
                    while let Some(batch) = self.unsettled.pop_front_if(|it| it.number <= number) {
                        self.unsettled_bytes -= batch.messages.len();
                    }
                }
                Ok(Down::Expelled) => {
                    (self.is_expelled, self.expulsions) = (true, self.expulsions + 1);
                    (self.gathered, self.unsettled, self.unsettled_bytes, self.maps) =
                        Default::default();
                    self.set_tenure(0, orders);
                }
                Err(_) => {}
            }
        }
    }

    /// Says whether the order is for the shards.
    fn pass(&mut self, now_us: u64, &Order { character, ref kind, .. }: &Order) -> bool {
        match (kind, self.callers.get_mut(&character)) {
            (OrderKind::Wait, Some(caller)) => {
                caller.pause_us = (2 * caller.pause_us).clamp(*WAIT_US.start(), *WAIT_US.end());
                caller.again_us = Some(now_us + caller.pause_us);
            }
            (&OrderKind::Admit { lease, .. }, Some(caller)) if caller.enter.lease == lease => {
                self.callers.remove(&character);
                self.present.insert(character, lease);
            }
            (&OrderKind::Dismiss { lease, .. }, Some(caller)) if caller.enter.lease < lease => {
                self.callers.remove(&character);
            }
            _ => {}
        }
        *kind != OrderKind::Wait
    }

    fn set_tenure(&mut self, until_us: u64, orders: &mut Vec<Order>) {
        self.until_us = until_us;
        orders.push(Order::new(0, OrderKind::Tenure { realm: self.realm, until_us }));
    }

    /// `describe` gives the rest of a beat.
    pub fn poll(
        &mut self,
        (now_us, run, most): (u64, u64, usize),
        is_leaving: bool,
        describe: impl FnOnce() -> (Profile, Condition, Vec<(String, u8)>),
        frames: &mut Vec<(u64, Frame)>,
    ) {
        if self.is_expelled && !is_leaving && self.present.is_empty() && self.callers.is_empty() {
            (self.is_expelled, self.epoch) = (false, 0);
            self.restart();
        } else if self.epoch == 0 && self.beat.is_some() && now_us > self.applied_us + STRANGER_US {
            self.restart();
        }
        let Some(peer) = self.peer.filter(|_| !self.is_expelled) else { return };
        // A realm that is not heard is not told that the node is well.
        let is_due =
            |(due_us, end)| self.epoch != 0 && now_us >= due_us && self.stream.has_delivered(end);
        if self.beat.is_none_or(is_due) {
            let (profile, condition, taken) = describe();
            let beat = Beat { epoch: self.epoch, sent_us: now_us, profile, condition, taken };
            let end = self.stream.send(&Up::Beat(beat).encode());
            if self.beat.replace((now_us + BEAT_US, end)).is_none() {
                self.applied_us = now_us;
                self.repeat();
            } else if !self.unsettled.is_empty() {
                self.stream.send(&Up::Settle(self.batches).encode());
            }
        }
        for caller in self.callers.values_mut() {
            if caller.again_us.take_if(|it| now_us >= *it).is_some() {
                Writer::append(&mut self.gathered, |writer| caller.enter.encode(writer));
            }
        }
        if self.epoch != 0 {
            self.send_gathered();
            if is_leaving && !std::mem::replace(&mut self.has_said_farewell, true) {
                self.stream.send(&Up::Farewell.encode());
            }
        }
        let frame = |it| (peer, Frame { from: run, attempt: self.attempt, segment: Some(it) });
        frames.extend(std::iter::from_fn(|| self.stream.poll(now_us, most)).map(frame));
    }

    fn send_gathered(&mut self) {
        if self.gathered.is_empty() {
            return;
        }
        let (deeds, messages) = (self.deeds, std::mem::take(&mut self.gathered));
        self.deeds +=
            Envelopes::new(&messages).flatten().filter(|it| is_numbered(it.tag)).count() as u64;
        self.stream.send(&Up::Batch { deeds, messages: messages.clone() }.encode());
        (self.batches, self.unsettled_bytes) =
            (self.batches + 1, self.unsettled_bytes + messages.len());
        self.unsettled.push_back(Batch { number: self.batches, deeds, messages });
    }

    fn restart(&mut self) {
        self.attempt += 1;
        self.gaps += u64::from(self.epoch != 0 || self.expulsions > 0);
        (self.stream, self.beat, self.has_said_farewell) = Default::default();
    }

    /// Tells a new stream what the last may not have got committed, and then how things stand.
    ///
    /// A request is not repeated, as one that was refused could now succeed: its client asks again
    /// if it has no outcome. Nor is a coming or a going that a later one has made out of date.
    fn repeat(&mut self) {
        let mut unsettled =
            Vec::from_iter(self.unsettled.iter().map(|it| (it.deeds, &it.messages[..])));
        let gathered = std::mem::take(&mut self.gathered);
        unsettled.push((self.deeds, &gathered));
        let (mut gone, mut kept) = (BTreeSet::from_iter(self.present.keys().copied()), Vec::new());
        for (deeds, messages) in unsettled.into_iter().rev() {
            let mut envelopes = Vec::from_iter(Envelopes::new(messages).flatten());
            envelopes.reverse();
            envelopes.retain(|it| match it.decode::<Leave>() {
                Ok(leave) => gone.insert(leave.character),
                Err(_) => ![Ask::TAG, Enter::TAG, Rejoin::TAG].contains(&it.tag),
            });
            let mut messages = Vec::new();
            envelopes.into_iter().rev().for_each(|it| append(&mut messages, it));
            kept.push((deeds, messages));
        }
        let mut kept = kept.into_iter();
        self.gathered = kept.next().expect("it has just been added").1;
        for (deeds, messages) in kept.rev() {
            self.stream.send(&Up::Batch { deeds, messages }.encode());
        }
        for (&character, &lease) in &self.present {
            Writer::append(&mut self.gathered, |writer| {
                Rejoin::new(character, lease).encode(writer)
            });
        }
        self.callers.values_mut().for_each(|caller| caller.again_us = Some(0));
    }
}

fn append(messages: &mut Vec<u8>, Envelope { tag, body }: Envelope<'_>) {
    Writer::append(messages, |writer| {
        tag.write(writer);
        body.write(writer);
    });
}
