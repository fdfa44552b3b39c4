//! One shard's ends of all lanes, and what waits for room on them.

use std::ops::{Index, IndexMut};

use super::{Ends, Forwards, Lossy, Notice, Parcel, Sure, ToSteward, USUAL_HANDOFFS, wire};
use crate::Ring;
use crate::limits::MAX_WAITING_NOTICES;

/// The shard that decides for the whole server.
pub(crate) const STEWARD: u8 = 0;

/// Another shard or this one, as a sender and a receiver.
pub(crate) struct Peer {
    pub sure: Ends<Sure>,
    pub lossy: Ends<Lossy>,
    pub forwards: Ends<Forwards>,
    /// Parcels for it. No shard has more than its share under way, which bounds them.
    pub parcels: Vec<Parcel>,
    /// Its parcels that have ended here since it was last told.
    pub settled: usize,
    /// The last saves of the characters whose home it is. Each precedes a notice.
    pub for_realm: Vec<u8>,
    /// The last tick in which it was handed a player.
    pub handed_tick: u64,
    notices: Vec<Notice>,
}

pub(crate) struct Peers(Vec<Peer>);

impl Peers {
    /// Wires `shards` together, and returns what each of them holds.
    pub fn wire_all(shards: usize, ring_batches: usize) -> impl Iterator<Item = Self> {
        let each_shard = wire(shards, ring_batches)
            .into_iter()
            .zip(wire(shards, ring_batches))
            .zip(wire(shards, ring_batches));
        each_shard.map(|((sure, lossy), forwards)| {
            let peer = |((sure, lossy), forwards)| {
                let (parcels, settled, notices) =
                    (Vec::with_capacity(USUAL_HANDOFFS), 0, Vec::with_capacity(USUAL_HANDOFFS));
                let (for_realm, handed_tick) = Default::default();
                Peer { sure, lossy, forwards, parcels, settled, for_realm, handed_tick, notices }
            };
            Self(sure.into_iter().zip(lossy).zip(forwards).map(peer).collect())
        })
    }

    pub fn count(&self) -> u8 {
        self.0.len() as u8
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Peer> {
        self.0.iter_mut()
    }

    /// Whether a shard keeps up with its notices. If not, start nothing that would make more.
    pub fn keeps_up(&self, shard: u8) -> bool {
        self[shard].notices.len() < MAX_WAITING_NOTICES
    }

    pub fn tell(&mut self, shard: u8, notice: Notice) {
        self[shard].notices.push(notice);
    }

    pub fn tell_steward(&mut self, notice: ToSteward) {
        self.tell(STEWARD, Notice::Steward(notice));
    }

    /// The most notices, and the most actions, that wait for one shard.
    pub fn longest_waits(&self) -> [usize; 2] {
        let longest = |len: fn(&Peer) -> usize| self.0.iter().map(len).max().unwrap_or(0);
        [longest(|peer| peer.notices.len()), longest(|peer| peer.parcels.len())]
    }

    /// How each shard keeps up with this one.
    pub fn rings(&mut self, tick: u64) -> impl Iterator<Item = Ring> {
        self.0.iter_mut().map(move |peer| {
            let (sure, lossy) = (peer.sure.outlet.watch(tick), peer.lossy.outlet.watch(tick));
            Ring { depth: sure.0.max(lossy.0), unread_ticks: sure.1.max(lossy.1) }
        })
    }

    /// Sends all that the rings have room for.
    pub fn post(&mut self, tick: u64) {
        for peer in &mut self.0 {
            if peer.notices.len() + peer.parcels.len() + peer.settled > 0
                && let Some(batch) = peer.sure.outlet.batch()
            {
                batch.for_realm.append(&mut peer.for_realm);
                batch.notices.append(&mut peer.notices);
                batch.parcels.append(&mut peer.parcels);
                if peer.settled > 0 {
                    batch.notices.push(Notice::Settled(std::mem::take(&mut peer.settled)));
                }
            }
            peer.sure.outlet.post(tick);
            peer.lossy.outlet.post(tick);
        }
    }
}

impl Index<u8> for Peers {
    type Output = Peer;

    fn index(&self, shard: u8) -> &Peer {
        &self.0[usize::from(shard)]
    }
}

impl IndexMut<u8> for Peers {
    fn index_mut(&mut self, shard: u8) -> &mut Peer {
        &mut self.0[usize::from(shard)]
    }
}
