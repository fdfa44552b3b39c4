//! What crosses a border: ghosts, hand-offs, and datagrams that took an old route.

use throng_codec::{ConnectionId, Header};

use super::Shard;
use crate::lanes::{Forwards, Lanes, Lossy, Sure};
use crate::limits::{FORWARD_POSTS_PER_TICK, HANDOFF_MARGIN_UNITS, HANDOFFS_PER_BATCH};
use crate::players::Route;
use crate::{Counter, Region};

/// Another shard, as this one sees it.
pub(super) struct Peer {
    pub lanes: Lanes,
    /// What its players can see, if any of that is in our region.
    sight: Option<Region>,
    /// Its connection ids that wait for room on the ring. It has only so many.
    pub released: Vec<ConnectionId>,
}

impl Peer {
    pub fn new(mut lanes: Lanes, sight: Option<Region>) -> Self {
        if sight.is_some() {
            lanes.sure.outlet.prime();
            lanes.forwards.outlet.prime();
        }
        Self { lanes, sight, released: Vec::new() }
    }
}

impl Shard {
    /// Players arrive before the datagrams that were forwarded after them.
    pub(super) fn read_rings(&mut self, now_us: u64) {
        let tick = self.world.tick;
        for peer in 0..self.peers.len() {
            while let Some((_, mut batch)) = self.peers[peer].lanes.sure.inlet.take(tick) {
                self.adopt(&mut batch);
                self.peers[peer].lanes.sure.inlet.give_back(batch);
            }
        }
        for peer in 0..self.peers.len() {
            while let Some((posted_tick, mut batch)) = self.peers[peer].lanes.lossy.inlet.take(tick)
            {
                self.read_lossy(posted_tick, &mut batch);
                self.peers[peer].lanes.lossy.inlet.give_back(batch);
            }
            while let Some((_, mut batch)) = self.peers[peer].lanes.forwards.inlet.take(tick) {
                self.read_forwards(now_us, &mut batch);
                self.peers[peer].lanes.forwards.inlet.give_back(batch);
            }
        }
    }

    fn adopt(&mut self, batch: &mut Sure) {
        let mut components = &batch.components[..];
        for (traveller, player) in batch.travellers.drain(..) {
            let handle = self.world.entities.arrive(&traveller, &mut components);
            if let Some(mut player) = player {
                player.session.connection.attach(&mut self.host, self.index);
                player.view.rebind(&self.scene);
                self.players.insert(player, handle);
            }
        }
        batch.components.clear();
        batch.released.drain(..).for_each(|id| self.roster.release(id));
    }

    fn read_lossy(&mut self, posted_tick: u64, batch: &mut Lossy) {
        self.scene.mirror(posted_tick, &batch.ghosts, &batch.fields);
        batch.ghosts.clear();
        batch.fields.clear();
        batch.gone.drain(..).for_each(|id| self.scene.remove(id));
        batch.evictions.drain(..).for_each(|(id, entity)| self.evict(id, entity));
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

    /// Passes on the datagrams that came for connections which have moved. They do not wait for
    /// the tick, so that the new owner applies an input in the tick that it was meant for.
    pub fn post_forwards(&mut self, now_us: u64) {
        if now_us >= self.forwards_due_us {
            self.forwards_due_us = now_us + 1_000_000 / self.tick_hz() / FORWARD_POSTS_PER_TICK;
            self.peers.iter_mut().for_each(|peer| peer.lanes.forwards.outlet.post(self.world.tick));
        }
    }

    pub(super) fn forget_despawned(&mut self) {
        for id in self.world.take_despawned() {
            self.scene.remove(id);
            let neighbours = self.peers.iter_mut().filter(|peer| peer.sight.is_some());
            neighbours
                .filter_map(|peer| peer.lanes.lossy.outlet.batch())
                .for_each(|batch| batch.gone.push(id));
        }
    }

    pub(super) fn mirror_to_neighbours(&mut self) {
        let (entities, [xs, ys]) = (&self.world.entities, self.world.entities.motion().positions());
        for peer in &mut self.peers {
            let Some(sight) = peer.sight else { continue };
            let Some(batch) = peer.lanes.lossy.outlet.batch() else { continue };
            for ((&x, &y), &handle) in xs.iter().zip(ys).zip(entities.handles()) {
                if sight.contains(x, y) {
                    let (ghost, fields) = self.scene.ghost_of(handle);
                    batch.ghosts.push(*ghost);
                    batch.fields.extend_from_slice(fields);
                }
            }
        }
    }

    pub(super) fn hand_off(&mut self, now_us: u64) {
        if self.peers.len() == 1 || self.stopping_ticks.is_some() {
            return;
        }
        let home = self.layout.regions()[usize::from(self.index)].grown(HANDOFF_MARGIN_UNITS);
        // Backwards, because removing a row moves the last one into it.
        let mut end = self.world.entities.len();
        loop {
            let [xs, ys] = self.world.entities.motion().positions().map(|column| &column[..end]);
            let Some(row) = xs.iter().zip(ys).rposition(|(&x, &y)| !home.contains(x, y)) else {
                return;
            };
            let owner = self.layout.owner([xs[row], ys[row]]);
            if owner != self.index {
                self.hand_over(now_us, row, owner);
            }
            end = row;
        }
    }

    /// On a full ring the entity stays ours, and is tried again in the next tick.
    fn hand_over(&mut self, now_us: u64, row: usize, shard: u8) {
        let batch = self.peers[usize::from(shard)].lanes.sure.outlet.batch();
        let Some(batch) = batch.filter(|batch| batch.travellers.len() < HANDOFFS_PER_BATCH) else {
            return;
        };
        let handle = self.world.entities.handles()[row];
        let player = self.players.row_of(handle).map(|row| {
            let until_s =
                (now_us + self.settings.connections.timeout_us).div_ceil(1_000_000) as u32;
            let player = self.players.remove(row, Route::Moved { shard, until_s });
            player.session.connection.detach(&mut self.host);
            player
        });
        self.scene.release(handle);
        let traveller = self.world.entities.depart(row, &mut batch.components);
        batch.travellers.push((traveller, player));
        self.counts[Counter::Handoffs] += 1;
    }

    pub(super) fn post_to_rings(&mut self) {
        for (_, peer) in (0..).zip(&mut self.peers).filter(|(other, _)| *other != self.index) {
            if !peer.released.is_empty()
                && let Some(batch) = peer.lanes.sure.outlet.batch()
            {
                batch.released.append(&mut peer.released);
            }
            if !self.roster.evictions.is_empty()
                && let Some(batch) = peer.lanes.lossy.outlet.batch()
            {
                batch.evictions.extend_from_slice(&self.roster.evictions);
            }
            peer.lanes.sure.outlet.post(self.world.tick);
            peer.lanes.lossy.outlet.post(self.world.tick);
        }
    }
}
