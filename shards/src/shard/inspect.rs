//! What a shard shows of itself.

use throng_codec::{ConnectionId, EntityId};
use throng_core::{Instance, Kind, MapId, World};

use super::Shard;
use crate::limits::{ACTIONS_UNDER_WAY, LOADER_ORDERS, MAX_WAITING_NOTICES, REALM_BATCH_BYTES};
use crate::zone::LOBBY;
use crate::{Counter, Gauge, Layout, Sighting};

impl Shard {
    /// Its part of each instance.
    pub fn worlds(&self) -> impl Iterator<Item = &World> {
        self.zones.iter().map(|zone| &zone.world)
    }

    /// Its part of one instance.
    pub fn world(&self, instance: Instance) -> Option<&World> {
        self.zones.find(instance).map(|id| &self.zones[id].world)
    }

    /// The layout that it works by on a seamless map.
    pub fn layout(&self, map: MapId) -> Option<&Layout> {
        Some(self.zones[self.zones.find(Instance::shared(map))?].frontier.as_ref()?.layout())
    }

    /// The connections that it owns, each with its player's entity. Those in the queue count too.
    pub fn connections(&self) -> impl Iterator<Item = (ConnectionId, EntityId)> {
        self.players.sessions.iter().map(|session| (session.connection.id(), session.entity))
    }

    /// How full its queues and pools are.
    pub fn gauges(&self) -> impl Iterator<Item = Gauge> {
        let [notices, parcels] = self.peers.longest_waits();
        let own = [
            Gauge::new(
                "pooled bytes",
                self.host.lent_bytes(),
                self.settings.connections.pool_bytes,
            ),
            Gauge::new("connection ids", self.roster.ids_in_use(), self.roster.id_share()),
            Gauge::new("own actions", ACTIONS_UNDER_WAY - self.action_room, ACTIONS_UNDER_WAY),
            Gauge::new("waiting actions", parcels, ACTIONS_UNDER_WAY * self.settings.shards),
            // What is under way when the limit is reached still ends, and is told of.
            Gauge::new("waiting notices", notices, 2 * MAX_WAITING_NOTICES),
            // Each connection can add a login and a last save.
            Gauge::new("bytes for the realm", self.courier.batch.len(), 4 * REALM_BATCH_BYTES),
            Gauge::new("loader orders", self.supply.outstanding.iter().sum(), 2 * LOADER_ORDERS),
        ];
        own.into_iter().chain(self.steward.iter().flat_map(|steward| steward.gauges()))
    }

    pub(super) fn take_census(&mut self) {
        self.census = self.monitor.census_wanted.pop().or(self.census.take());
        let Some(mut census) = self.census.take_if(|census| census.tick <= self.tick) else {
            return;
        };
        census.tick = self.tick;
        let only = census.map;
        for world @ World { entities, instance, .. } in
            self.worlds().filter(|it| only.is_none_or(|map| map == it.instance.map))
        {
            let (kinds, players) =
                (entities.column(self.game.kind), entities.column(self.game.player));
            census.entities.extend(entities.ids().iter().enumerate().map(|(row, &id)| Sighting {
                id,
                instance: *instance,
                kind: kinds[row],
                player: (kinds[row] == Kind::PLAYER).then_some(players[row]),
                character: world.character(row),
                body: entities.motion().body(row),
                yaw: entities.inputs()[row].yaw,
                is_asleep: !entities.awake().contains(&row),
                module: world.module_of(row).map(|it| it.manifest.name),
                status: world.status(row),
            }));
        }
        self.monitor.census_taken.force_push(census);
    }

    pub(super) fn publish_counts(&mut self) {
        let (lobby, zones) = (&self.zones[LOBBY], &self.zones);
        let regions = || zones.regions().iter().map(|&id| &zones[id]);
        let ghosts = regions()
            .map(|zone| zone.scene.len().saturating_sub(zone.world.entities.awake().len()));
        let levels = [
            (Counter::Players, self.players.len() - lobby.players),
            (Counter::Queued, lobby.players),
            (Counter::Characters, self.players.characters),
            (Counter::Absent, self.players.absent),
            (Counter::Entities, zones.entities()),
            (Counter::Asleep, zones.sleepers()),
            (Counter::Ghosts, ghosts.sum()),
            (Counter::Instances, zones.instances()),
            (Counter::Sectors, zones.awake().iter().map(|&id| zones[id].sectors.len()).sum()),
            (Counter::Shedding, self.governor.shed as usize),
        ];
        levels.into_iter().for_each(|(counter, level)| self.counts[counter] = level as u64);
        self.counts[Counter::BorderMoves] =
            regions().map(|zone| zone.frontier().layout().version()).sum();
        self.counts[Counter::LoaderSilence] = self.supply.silent_ticks;
        self.counts[Counter::Tick] = self.tick;
        self.monitor.publish(&self.counts);
    }
}
