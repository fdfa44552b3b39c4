//! A realm's end of its links to the world nodes. It times their leases, and sends each order to
//! the node that it concerns.

use std::collections::BTreeMap;
use std::sync::Arc;

use throng_codec::messages::Transfer;
use throng_codec::{Envelopes, Message};
use throng_core::realm::{Order, OrderKind};

use super::limits::{
    BEAT_US, CHAT_BACKLOG_BYTES, LEASE_MARGIN_US, ORDER_BACKLOG_BYTES, STRANGER_US, UNRESPONSIVE_US,
};
use super::matter::LinkId;
use super::protocol::{Beat, Down, Up};
use super::uplink::is_numbered;
use super::{Entrances, Frame, Matter, Notice, Origin, Stream, Survey, Versioned};
use crate::Realm;

#[derive(Default)]
struct Link {
    attempt: u64,
    stream: Stream,
    heard_us: u64,
    /// Known once the database has confirmed it. Until then only the first beat is read.
    epoch: Option<u64>,
    beat: Option<Beat>,
    is_renewing: bool,
    orders: Vec<Order>,
}

struct Lease {
    /// No renewal that its node has been granted began later.
    heard_us: u64,
    length_us: u64,
    /// It is renewed no more, and its expulsion waits for its round.
    is_over: bool,
}

/// Connects a [`Realm`] to world nodes, in place of shards.
///
/// [Pass](Self::receive) it their frames, and [poll](Self::poll) it every few milliseconds.
pub struct Hub {
    run: u64,
    number: u8,
    entropy: Box<dyn FnMut() -> [u8; 56] + Send>,
    /// By the node's run.
    links: BTreeMap<u64, Link>,
    /// By the epoch.
    leases: BTreeMap<u64, Lease>,
    survey: Arc<Survey>,
    survey_us: u64,
    /// There is none while a pulse waits for its round.
    pulse_us: Option<u64>,
    polled_us: u64,
    /// Before then it could not have heard any node.
    listening_us: u64,
    has_committed: bool,
    resets: Vec<(u64, Frame)>,
}

impl Hub {
    /// Makes `realm` the one of that number in a cluster. Frames for it are addressed to `run`.
    /// `entropy` makes tokens, so on a real server it must be the operating system's.
    pub fn new(
        realm: &mut Realm,
        (number, run): (u8, u64),
        entropy: impl FnMut() -> [u8; 56] + Send + 'static,
    ) -> Self {
        let (links, leases, resets, survey) = Default::default();
        realm.survey = Some(Arc::clone(&survey));
        Self {
            run,
            number,
            entropy: Box::new(entropy),
            links,
            leases,
            survey,
            survey_us: 0,
            pulse_us: Some(0),
            polled_us: 0,
            listening_us: 0,
            has_committed: false,
            resets,
        }
    }

    /// Whether the database names this run as its writer, or has done so.
    pub fn has_taken_over(&self) -> bool {
        self.has_committed
    }

    /// Those of the nodes that can be sent players now.
    pub fn entrances(&self) -> Entrances {
        Entrances(Arc::clone(&self.survey))
    }

    /// Takes a frame from a node.
    pub fn receive(&mut self, now_us: u64, Frame { from, attempt, segment }: Frame) {
        let Some(segment) = segment else { return };
        if self.links.get(&from).is_none_or(|it| it.attempt < attempt) {
            if !segment.is_first() {
                return self.resets.push((from, Frame { from: self.run, attempt, segment: None }));
            }
            self.links.insert(from, Link { attempt, heard_us: now_us, ..Link::default() });
        }
        if let Some(link) = self.links.get_mut(&from).filter(|it| it.attempt == attempt) {
            link.stream.receive(now_us, &segment);
        }
    }

    /// Passes on all that waits, in both directions. Returns frames of up to about `most` bytes, each
    /// with the run that it is for. While the carrier is down no node is blamed for its silence, and
    /// the pulse stops, so that a standby which is not cut off takes over.
    pub fn poll(
        &mut self,
        realm: &mut Realm,
        (now_us, unix_s): (u64, u64),
        is_connected: bool,
        most: usize,
    ) -> Vec<(u64, Frame)> {
        if !is_connected || now_us > self.polled_us + UNRESPONSIVE_US {
            self.listening_us = now_us;
        }
        self.polled_us = now_us;
        if self.pulse_us.take_if(|it| is_connected && now_us >= *it).is_some() {
            realm.attend(Matter::Pulse);
        }
        Vec::from_iter(self.links.keys().copied())
            .into_iter()
            .for_each(|run| self.read(realm, run));
        self.expire(realm);
        self.route(realm, unix_s);
        realm.take_notices().into_iter().for_each(|notice| self.heed(notice));
        if now_us >= self.survey_us {
            self.survey(realm);
        }
        let mut frames = std::mem::take(&mut self.resets);
        for (&run, Link { attempt, stream, .. }) in &mut self.links {
            let frame = |it| (run, Frame { from: self.run, attempt: *attempt, segment: Some(it) });
            frames.extend(std::iter::from_fn(|| stream.poll(now_us, most)).map(frame));
        }
        frames
    }

    fn read(&mut self, realm: &mut Realm, run: u64) {
        let link = self.links.get_mut(&run).expect("it is listed");
        while (link.beat.is_none() || link.epoch.is_some())
            && let Some(message) = link.stream.take()
        {
            match (Up::decode(&message), link.epoch) {
                (Ok(Up::Beat(beat)), _) => {
                    link.heard_us = self.polled_us;
                    if let Some(lease) = self.leases.get_mut(&beat.epoch) {
                        lease.heard_us = self.polled_us;
                    }
                    let is_over = self.leases.get(&beat.epoch).is_some_and(|it| it.is_over);
                    if is_over {
                        // It is told after the commit. Until then it must keep its last saves.
                        link.epoch = Some(beat.epoch);
                    } else if !std::mem::replace(&mut link.is_renewing, true) {
                        realm.attend(Matter::Renew {
                            link: (run, link.attempt),
                            beat: beat.clone().into(),
                        });
                    }
                    (link.beat, self.survey_us) = (Some(beat), 0);
                }
                (Ok(Up::Batch { mut deeds, messages }), Some(node)) => {
                    for envelope in Envelopes::new(&messages).flatten() {
                        deeds += u64::from(is_numbered(envelope.tag));
                        let deed = is_numbered(envelope.tag).then_some(deeds);
                        realm.hear_from(Some(Origin { node, deed }), envelope);
                    }
                }
                (Ok(Up::Settle(number)), _) => {
                    realm.attend(Matter::Settle { link: (run, link.attempt), number })
                }
                (Ok(Up::Farewell), Some(epoch)) => {
                    self.leases.get_mut(&epoch).into_iter().for_each(|it| it.end(realm, epoch));
                }
                _ => {}
            }
        }
    }

    fn expire(&mut self, realm: &mut Realm) {
        let now_us = self.polled_us;
        self.links.retain(|_, it| it.epoch.is_some() || now_us < it.heard_us + STRANGER_US);
        self.links.retain(|_, it| it.stream.backlog() <= ORDER_BACKLOG_BYTES);
        for (epoch, lease) in &mut self.leases {
            let end_us = lease.heard_us.max(self.listening_us).saturating_add(lease.length_us);
            if now_us.saturating_sub(LEASE_MARGIN_US) > end_us {
                lease.end(realm, *epoch);
            }
        }
    }

    fn route(&mut self, realm: &mut Realm, unix_s: u64) {
        let links = self.links.values_mut().filter_map(|link| Some((link.epoch?, link)));
        let mut links = BTreeMap::from_iter(links);
        for mut order in realm.take_orders() {
            let (named, found) =
                (Some(order.node).filter(|&it| it != 0), realm.node_of(order.character));
            let nodes = match order.kind {
                OrderKind::Chat { reach, ref message, ref receivers } => {
                    for (node, link) in
                        links.iter_mut().filter(|it| it.1.stream.backlog() < CHAT_BACKLOG_BYTES)
                    {
                        let is_there = |it: &u64| realm.node_of(*it) == Some(*node);
                        let receivers = Vec::from_iter(receivers.iter().copied().filter(is_there));
                        if !receivers.is_empty() {
                            let kind =
                                OrderKind::Chat { reach, message: Arc::clone(message), receivers };
                            link.orders.push(Order::new(order.character, kind));
                        }
                    }
                    continue;
                }
                OrderKind::Bulletin { shard, .. } if shard.is_none() || named.is_none() => {
                    links.values_mut().for_each(|link| link.orders.push(order.clone()));
                    continue;
                }
                OrderKind::Transfer { to, lease } => {
                    // Without a token the client finds its way by selecting the character again.
                    order.kind = match self.survey.nodes.get(&to) {
                        Some(beat) => {
                            let token = beat.profile.entrance.mint(
                                order.character,
                                lease + 1,
                                unix_s,
                                (self.entropy)(),
                            );
                            let message = Transfer::new(&token.to_bytes()).encoded();
                            OrderKind::Letter { lease: Some(lease), message }
                        }
                        None => {
                            crate::task::bar(order.character, lease, crate::Refusal::NO_WORLD).kind
                        }
                    };
                    [named, None]
                }
                OrderKind::Dismiss { .. } => [named, found.filter(|&it| named != Some(it))],
                OrderKind::Word(_) | OrderKind::Letter { lease: None, .. } => [found, None],
                _ => [named.or(found), None],
            };
            for node in nodes.into_iter().flatten() {
                links.get_mut(&node).into_iter().for_each(|link| link.orders.push(order.clone()));
            }
        }
        for link in links.into_values().filter(|it| !it.orders.is_empty()) {
            link.stream.send(&Down::Orders(std::mem::take(&mut link.orders)).encode());
        }
    }

    fn heed(&mut self, notice: Notice) {
        let heard_us = self.polled_us;
        match notice {
            Notice::Leases(leases) => {
                (self.has_committed, self.pulse_us) = (true, Some(heard_us + BEAT_US));
                // An earlier run may have renewed any of them until this one's first commit.
                for (epoch, length_us) in leases {
                    self.leases.entry(epoch).or_insert(Lease {
                        heard_us,
                        length_us,
                        is_over: false,
                    });
                }
            }
            Notice::Reply(link, reply) => self.reply(link, &reply),
            Notice::Expelled(epoch) => {
                self.leases.remove(&epoch);
                let link = self.links.iter().find(|it| it.1.epoch == Some(epoch));
                if let Some(link) = link.map(|(run, link)| (*run, link.attempt)) {
                    self.reply(link, &Down::Expelled);
                }
            }
        }
    }

    fn reply(&mut self, (run, attempt): LinkId, reply: &Down) {
        let Some(link) = self.links.get_mut(&run).filter(|it| it.attempt == attempt) else {
            return;
        };
        match (reply, &link.beat) {
            (&Down::Granted { epoch, .. }, Some(beat)) => {
                let (heard_us, length_us) = (link.heard_us, beat.profile.lease_us);
                let lease = self.leases.entry(epoch).or_insert(Lease {
                    heard_us,
                    length_us,
                    is_over: false,
                });
                lease.heard_us = lease.heard_us.max(heard_us);
                (link.epoch, link.is_renewing, self.survey_us) = (Some(epoch), false, 0);
            }
            (Down::Expelled, _) => (link.epoch, self.survey_us) = (None, 0),
            _ => {}
        }
        link.stream.send(&reply.encode());
    }

    /// A node counts once it has named its epoch, which shows that its shards know of the lease.
    fn survey(&mut self, realm: &mut Realm) {
        let nodes = self.links.values().filter_map(|link| {
            let (epoch, beat) = (link.epoch?, link.beat.as_ref()?);
            let is_ready = beat.epoch == epoch && !beat.condition.is_stopping;
            let is_alive = self.polled_us < link.heard_us + UNRESPONSIVE_US
                && !self.leases.get(&epoch)?.is_over;
            (is_ready && is_alive).then(|| (epoch, beat.clone()))
        });
        self.survey = Arc::new(Survey { realm: self.number, nodes: nodes.collect() });
        (realm.survey, self.survey_us) =
            (Some(Arc::clone(&self.survey)), self.polled_us + BEAT_US / 2);
    }
}

impl Lease {
    /// All that its node has said so far is decided first.
    fn end(&mut self, realm: &mut Realm, epoch: u64) {
        if !std::mem::replace(&mut self.is_over, true) {
            realm.attend(Matter::Expel(epoch));
        }
    }
}
