//! Shows a shard's entities to its own players, and as ghosts to the other shards' players.

use throng_codec::EntityId;

use super::Shard;
use crate::Region;
use crate::lanes::Lossy;
use crate::zone::{Zone, ZoneId};

impl Shard {
    pub(super) fn publish_scenes(&mut self) {
        for index in 0..self.zones.awake().len() {
            let id = self.zones.awake()[index];
            let Zone { scene, world, .. } = &mut self.zones[id];
            scene.publish(&world.entities);
            if let Some(barriers) = scene.take_barriers() {
                world.land.set_barriers(barriers);
            }
        }
    }

    pub(super) fn mirror_to_neighbours(&mut self) {
        if self.peers.count() == 1 {
            return;
        }
        for index in 0..self.zones.regions().len() {
            let id = self.zones.regions()[index];
            let Zone { world, scene, frontier: Some(frontier), .. } = &mut self.zones[id] else {
                continue;
            };
            let (awake, mut mirrored) = (world.entities.awake(), 0);
            let positions @ [xs, ys] =
                world.entities.motion().positions().map(|column| &column[awake.clone()]);
            for (shard, sight) in frontier.onlookers(Region::around(positions)) {
                mirrored |= 1 << shard;
                let Some(batch) = self.peers[shard].lossy.outlet.batch() else { continue };
                let before = batch.ghosts.len();
                for ((&x, &y), &handle) in
                    xs.iter().zip(ys).zip(&world.entities.handles()[awake.clone()])
                {
                    if sight.contains(x, y) {
                        let (ghost, fields) = scene.ghost_of(handle);
                        batch.ghosts.push(*ghost);
                        batch.fields.extend_from_slice(fields);
                    }
                }
                batch.maps.push((world.instance.map, batch.ghosts.len() - before));
            }
            frontier.mirrored = mirrored;
        }
    }

    pub(super) fn read_ghosts(&mut self, from: u8, posted_tick: u64, batch: &mut Lossy) {
        let (mut ghosts, mut fields) = (&batch.ghosts[..], &batch.fields[..]);

        for (map, count) in batch.maps.drain(..) {
            let (id, own) = (self.zones.region_of(map), ghosts.split_off(..count));
            let own = own.expect("a batch has the ghosts that it counts");
            self.zones[id].scene.mirror(from, posted_tick, own, &mut fields);
        }
        for (map, entity) in batch.gone.drain(..) {
            let id = self.zones.region_of(map);
            self.zones[id].scene.remove_ghost(entity, posted_tick);
        }
        batch.ghosts.clear();
        batch.fields.clear();
    }

    /// Takes an entity that has left its zone, other than over a border, out of everybody's sight.
    pub(super) fn withdraw(&mut self, zone: ZoneId, id: EntityId) {
        let Zone { world, scene, frontier, .. } = &mut self.zones[zone];
        scene.remove(id);
        let mirrored = frontier.as_ref().map_or(0, |frontier| frontier.mirrored);
        for shard in (0..self.peers.count()).filter(|shard| mirrored >> shard & 1 != 0) {
            if let Some(batch) = self.peers[shard].lossy.outlet.batch() {
                batch.gone.push((world.instance.map, id));
            }
        }
    }
}
