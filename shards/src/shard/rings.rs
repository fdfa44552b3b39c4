//! What a tick takes from the rings at its start, and puts on them at its end.

use throng_codec::Header;

use super::Shard;
use crate::Counter;
use crate::lanes::{Forwards, Lossy, Notice, Sure, ToSteward};
use crate::limits::FORWARD_POSTS_PER_TICK;

impl Shard {
    /// Players arrive before the datagrams that were forwarded after them.
    pub(super) fn read_rings(&mut self, now_us: u64) {
        let deaf_to = self.monitor.sabotage.deaf_to();
        let senders = (0..self.peers.count()).filter(|from| deaf_to >> from & 1 == 0);
        for from in senders.clone() {
            while let Some((_, mut batch)) = self.peers[from].sure.inlet.take(self.tick) {
                self.read_sure(from, &mut batch);
                self.peers[from].sure.inlet.give_back(batch);
            }
        }
        for from in senders {
            while let Some((posted_tick, mut batch)) = self.peers[from].lossy.inlet.take(self.tick)
            {
                self.read_lossy(from, posted_tick, &mut batch);
                self.peers[from].lossy.inlet.give_back(batch);
            }
            while let Some((_, mut batch)) = self.peers[from].forwards.inlet.take(self.tick) {
                self.read_forwards(now_us, &mut batch);
                self.peers[from].forwards.inlet.give_back(batch);
            }
        }
    }

    pub(super) fn post_to_rings(&mut self) {
        if !self.roster.evictions.is_empty() {
            for shard in (0..self.peers.count()).filter(|&shard| shard != self.index) {
                if let Some(batch) = self.peers[shard].lossy.outlet.batch() {
                    batch.evictions.extend(self.roster.evictions.values());
                }
            }
        }
        self.peers.post(self.tick);
    }

    /// Passes on the datagrams that came for connections which have moved. They do not wait for
    /// the tick, so that the new owner applies an input in the tick that it was meant for.
    ///
    /// A late shard takes them as soon as it has their players. If they waited until it had caught up
    /// with this one, the client's datagrams on the new route would overtake them.
    pub fn post_forwards(&mut self, now_us: u64) {
        if now_us >= self.forwards_due_us {
            self.forwards_due_us = now_us + 1_000_000 / self.tick_hz() / FORWARD_POSTS_PER_TICK;
            self.peers.iter_mut().for_each(|peer| peer.forwards.outlet.post(peer.handed_tick));
        }
    }

    fn read_sure(&mut self, from: u8, batch: &mut Sure) {
        self.adopt(batch);
        for claim in batch.claims.drain(..) {
            self.zones.frontier_mut(claim.map).hear(from, &claim, self.tick);
        }
        self.courier.batch.append(&mut batch.for_realm);
        batch.notices.drain(..).for_each(|notice| self.hear(from, notice));
        self.parcels.append(&mut batch.parcels);
    }

    fn hear(&mut self, from: u8, notice: Notice) {
        match notice {
            Notice::Released(id) => self.release(id),
            Notice::Moved { entity, to, moves } => self.directory.hear_moved(entity, to, moves),
            Notice::Gone(entity) => self.directory.hear_gone(entity),
            Notice::Settled(actions) => self.action_room += actions,
            Notice::Wanted { instance, sector, wanted } => {
                if let Some(zone) = self.zones.find(instance) {
                    self.zones[zone].herds.set_wanted(sector, from, wanted);
                }
            }
            Notice::Marked(instance, mark, stored_ms) => self.keep_mark(instance, mark, stored_ms),
            Notice::Steward(notice) => {
                let steward = self.steward.as_mut().expect("it was sent to the steward");
                steward.hear(from, notice, &mut self.peers);
            }
            Notice::Enter(pass) => self.let_in(pass),
            Notice::Wait(pass, place) => self.tell_place(pass, place),
            Notice::TurnAway(pass) => self.turn_away(pass),
            Notice::Stopping => self.hear_of_stop(),
            Notice::Crowded => self.crowded_until_tick = self.tick + 2 * self.tick_hz(),
            Notice::Ticket { journey, instance, host: Some(host) } => {
                if !self.journeys.set_host(journey, host) {
                    self.peers.tell_steward(ToSteward::Return(instance, 1));
                }
            }
            Notice::Ticket { journey, host: None, .. } => {
                if self.journeys.refuse(journey) {
                    self.counts[Counter::JourneysRefused] += 1;
                    self.turn_back(journey.entity);
                }
            }
        }
    }

    fn read_lossy(&mut self, from: u8, posted_tick: u64, batch: &mut Lossy) {
        self.read_ghosts(from, posted_tick, batch);
        batch.evictions.drain(..).for_each(|eviction| self.evict(&eviction));
        if let Some(steward) = &mut self.steward {
            steward.read(from, &mut batch.report);
        }
    }

    fn read_forwards(&mut self, now_us: u64, batch: &mut Forwards) {
        for (datagram, hops) in batch.datagrams.datagrams_mut().iter_mut().zip(batch.hops.drain(..))
        {
            let header =
                Header::parse(datagram.bytes()).expect("it was parsed before it was forwarded");
            if let Err(reason) =
                self.route(now_us, datagram.path(), header, datagram.bytes_mut(), hops)
            {
                self.counts.dropped(reason);
            }
        }
        batch.datagrams.clear();
    }
}
