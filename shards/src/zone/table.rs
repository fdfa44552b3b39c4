//! A shard's zones. Only those that are awake cost anything in a tick.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use throng_core::{Instance, MapId};

use super::{Frontier, Zone};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ZoneId(u32);

/// Holds the players who have not entered the world yet. It never ticks, and nobody sees into it.
pub(crate) const LOBBY: ZoneId = ZoneId(0);

pub(crate) struct Zones {
    slots: Vec<Option<Box<Zone>>>,
    free: Vec<ZoneId>,
    /// All but the lobby.
    by_instance: BTreeMap<Instance, ZoneId>,
    /// The regions come first, and never sleep.
    awake: Vec<ZoneId>,
    regions: usize,
    sleeping_entities: usize,
}

impl Zones {
    pub fn new(lobby: Zone, regions: impl Iterator<Item = Zone>) -> Self {
        let (free, by_instance, awake) = Default::default();
        let mut zones = Self {
            slots: vec![Some(lobby.into())],
            free,
            by_instance,
            awake,
            regions: 0,
            sleeping_entities: 0,
        };
        regions.for_each(|region| _ = zones.open(region));
        zones.regions = zones.awake.len();
        zones
    }

    pub fn find(&self, instance: Instance) -> Option<ZoneId> {
        self.by_instance.get(&instance).copied()
    }

    /// All but the lobby.
    pub fn iter(&self) -> impl Iterator<Item = &Zone> {
        self.by_instance.values().map(|&id| &self[id])
    }

    /// The zones that are not regions.
    pub fn instances(&self) -> usize {
        self.by_instance.len() - self.regions
    }

    /// Those in all zones but the lobby.
    pub fn entities(&self) -> usize {
        self.sleeping_entities
            + self.awake.iter().map(|&id| self[id].world.entities.len()).sum::<usize>()
    }

    /// Those of them that sleep, alone or with their zone.
    pub fn sleepers(&self) -> usize {
        self.sleeping_entities
            + self.awake.iter().map(|&id| self[id].world.entities.awake().start).sum::<usize>()
    }

    pub fn awake(&self) -> &[ZoneId] {
        &self.awake
    }

    pub fn regions(&self) -> &[ZoneId] {
        &self.awake[..self.regions]
    }

    /// Every shard has a region of every seamless map.
    pub fn region_of(&self, map: MapId) -> ZoneId {
        self.by_instance[&Instance::shared(map)]
    }

    pub fn frontier_mut(&mut self, map: MapId) -> &mut Frontier {
        let zone = self.region_of(map);
        self[zone].frontier.as_mut().expect("the map is seamless")
    }

    pub fn open(&mut self, zone: Zone) -> ZoneId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            ZoneId(self.slots.len() as u32 - 1)
        });
        self.by_instance.insert(zone.world.instance, id);
        self.slots[id.0 as usize] = Some(zone.into());
        self.awake.push(id);
        id
    }

    /// Takes out a zone that is asleep.
    pub fn close(&mut self, id: ZoneId) -> Box<Zone> {
        let zone = self.slots[id.0 as usize].take().expect("the zone is open");
        self.by_instance.remove(&zone.world.instance);
        self.sleeping_entities -= zone.world.entities.len();
        self.free.push(id);
        zone
    }

    pub fn wake(&mut self, id: ZoneId) {
        if self[id].asleep_since_tick.take().is_some() {
            self.sleeping_entities -= self[id].world.entities.len();
            self.awake.push(id);
        }
    }

    /// Lets the instances without a player sleep.
    pub fn rest(&mut self, tick: u64) {
        for index in (self.regions..self.awake.len()).rev() {
            let id = self.awake[index];
            if self[id].players == 0 {
                self[id].asleep_since_tick = Some(tick);
                self.sleeping_entities += self[id].world.entities.len();
                self.awake.swap_remove(index);
            }
        }
    }

    /// A zone that has slept for `idle_ticks`, or sleeps and is ending. Each has its turn to be
    /// looked at once in `round_ticks`.
    pub fn find_idle(&self, tick: u64, round_ticks: u64, idle_ticks: u64) -> Option<ZoneId> {
        let due = ((tick % round_ticks) as usize..self.slots.len()).step_by(round_ticks as usize);
        due.map(|index| ZoneId(index as u32)).find(|id| {
            self.slots[id.0 as usize].as_ref().is_some_and(|zone| {
                zone.asleep_since_tick
                    .is_some_and(|since| tick > since + if zone.is_ending { 0 } else { idle_ticks })
            })
        })
    }
}

impl Index<ZoneId> for Zones {
    type Output = Zone;

    #[inline]
    fn index(&self, id: ZoneId) -> &Zone {
        self.slots[id.0 as usize].as_ref().expect("the zone is open")
    }
}

impl IndexMut<ZoneId> for Zones {
    #[inline]
    fn index_mut(&mut self, id: ZoneId) -> &mut Zone {
        self.slots[id.0 as usize].as_mut().expect("the zone is open")
    }
}
