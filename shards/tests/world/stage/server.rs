//! Looks into the shards, and changes what they hold.

use std::collections::BTreeMap;

use throng_codec::quantise::{metres, units};
use throng_codec::snapshot::State;
use throng_codec::{Body, EntityId};
use throng_core::actions::Teleport;
use throng_core::{Action, Destination, Instance, MapId, World};
use throng_netio::DropReason;
use throng_shards::{Counter, Shard};

use super::Stage;

impl Stage {
    pub fn total(&self, counter: Counter) -> u64 {
        self.each(counter).iter().sum()
    }

    pub fn dropped(&self, reason: DropReason) -> u64 {
        self.shards.iter().map(|shard| shard.monitor().dropped(reason)).sum()
    }

    /// The shard that owns an entity, its world there and its row. No entity may have two owners.
    pub fn locate(&self, id: EntityId) -> Option<(usize, &World, usize)> {
        let worlds = self
            .shards
            .iter()
            .enumerate()
            .flat_map(|(index, shard)| shard.worlds().map(move |world| (index, world)));
        let mut owners = worlds.filter_map(|(index, world)| {
            Some((index, world, world.entities.ids().iter().position(|&other| other == id)?))
        });
        let owner = owners.next();
        assert!(owners.next().is_none(), "{id:?} has two owners");
        owner
    }

    pub fn body(&self, id: EntityId) -> Body {
        let (_, world, row) = self.locate(id).unwrap();
        world.entities.motion().body(row)
    }

    /// Changes an entity on the shard that owns it.
    pub fn edit(&mut self, id: EntityId, change: impl FnOnce(&mut World, usize)) {
        let (shard, &World { instance, .. }, row) = self.locate(id).unwrap();
        self.shards[shard].edit(instance, |world| change(world, row));
    }

    pub fn teleport(&mut self, actor: usize, map: u16, copy: u64, position_m: [f32; 2]) {
        let to =
            Destination::new(Instance::new(MapId(map), copy), Some(position_m.map(units)), None);
        assert!(
            self.shards[0]
                .monitor()
                .act(Action::new(self.actors[actor].id(), &Teleport::new(to)).unwrap())
        );
    }

    /// Each shard's value of a counter.
    pub fn each(&self, counter: Counter) -> Vec<u64> {
        self.shards.iter().map(|shard| shard.monitor().get(counter)).collect()
    }

    /// A shard's region of the first map.
    pub fn region(&self, shard: usize) -> &World {
        self.shards[shard].world(Instance::default()).unwrap()
    }

    /// In a world that stands still, every view must hold exactly what is in range.
    pub fn assert_views_are_true(&self) {
        let mut instances = BTreeMap::<_, BTreeMap<_, _>>::new();
        for World { entities, instance, .. } in self.shards.iter().flat_map(Shard::worlds) {
            let truth = instances.entry(*instance).or_default();
            for (row, (&id, input)) in entities.ids().iter().zip(entities.inputs()).enumerate() {
                let state = State::of(&entities.motion().body(row), input.yaw, input.pitch, 60);
                assert!(truth.insert(id, state).is_none(), "{id:?} has two owners");
            }
        }
        for actor in &self.actors {
            let (own, body) = actor.session.my_body().unwrap();
            let truth = &instances[&self.locate(own).unwrap().1.instance];
            assert_eq!((body, actor.session.stats().bad_messages), (self.body(own), 0));
            for (&id, state) in truth.iter().filter(|(id, _)| **id != own) {
                let [east, south] =
                    [0, 1].map(|axis| metres(state.position[axis] * 64 - body.position[axis]));
                match actor.session.entity(id) {
                    Some(seen) => assert!(
                        seen.latest().1 == *state
                            && east.hypot(south) < self.settings.view_m + 2.05
                    ),
                    None => assert!(
                        east.hypot(south) > self.settings.view_m - 0.05,
                        "{own:?} misses {id:?}"
                    ),
                }
            }
            assert!(
                actor.session.entities().all(|entity| truth.contains_key(&entity.id())),
                "a phantom"
            );
        }
    }
}
