//! Every entity, connection and instance has exactly one owner, but for a moment on a ring.

use std::collections::{BTreeMap, BTreeSet};

use throng_codec::EntityId;
use throng_core::Kind;
use throng_shards::Counter;

use super::wire::Wire;
use super::{Checker, Verdict, require};
use crate::observation::{Note, Observation, Sender};
use crate::server::Server;
use crate::stage::Stage;
use crate::stay::StayId;

/// The longest that an entity is on a ring while every shard keeps time.
const TRANSIT_US: u64 = 500_000;

#[derive(Default)]
pub(super) struct Ownership {
    owners: BTreeMap<EntityId, usize>,
    /// What each shard owned when it was last looked at.
    owned: BTreeMap<usize, Vec<EntityId>>,
    creatures: BTreeSet<EntityId>,
    /// The creatures that have no owner, and since when.
    travelling_us: BTreeMap<EntityId, u64>,
    despawned: BTreeSet<EntityId>,
    /// The stays that have yet to be accepted, by their attempts.
    dialing: BTreeMap<u64, StayId>,
    connections: BTreeMap<u32, StayId>,
}

impl Checker for Ownership {
    fn name(&self) -> &'static str {
        "ownership"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(&Note::Dialed { stay, attempt, .. }) => {
                self.dialing.insert(attempt, stay);
            }
            Observation::Note(&(Note::Spawned(id, _) | Note::Summoned(id))) => {
                require!(self.creatures.insert(id), "{id:?} is spawned twice");
                self.travelling_us.insert(id, stage.now_us);
            }
            Observation::Note(&Note::Despawned(id)) => {
                self.creatures.remove(&id);
                self.travelling_us.remove(&id);
                self.despawned.insert(id);
            }
            Observation::Sent { sender: Sender::Shard(shard), datagram } => {
                self.check_sender(stage, shard, datagram)?;
            }
            Observation::Ticked { shard } => {
                for (_, sighting) in &stage.server.workers[shard].stepped {
                    self.travelling_us.remove(&sighting.id);
                }
                self.look_at(stage, shard)?;
                self.check_travellers(stage)?;
                check_instances(stage, shard)?;
            }
            Observation::Transmitted { shard } => {
                self.look_at(stage, shard)?;
                let worker = &stage.server.workers[shard];
                let players = worker.ids().iter().filter(|id| !self.creatures.contains(id)).count();
                let connections = worker.monitor.get(Counter::Players);
                require!(
                    players as u64 == connections,
                    "shard {shard} has {players} players and {connections} connections"
                );
                for (connection, entity) in worker.connections() {
                    let owner = self.owners.get(&entity).copied().unwrap_or(shard);
                    require!(
                        owner == shard,
                        "shard {shard} has {connection:?}, and shard {owner} its entity"
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        let players: BTreeSet<_> = stage.playing().filter_map(|(stay, _)| stay.entity).collect();
        for id in self.creatures.iter().chain(&players) {
            require!(self.owners.contains_key(id), "{id:?} has no owner");
        }
        for (shard, worker) in stage.server.workers.iter().enumerate() {
            for sighting in worker.sightings() {
                let id = sighting.id;
                let known = if sighting.kind == Kind::PLAYER { &players } else { &self.creatures };
                require!(known.contains(&id), "shard {shard} has the orphan {id:?}");
            }
        }
        Ok(())
    }

    fn empty(&self, stage: &Stage) -> Verdict {
        if let Some((id, shard)) = self.owners.first_key_value() {
            return Err(format!("shard {shard} still has {id:?}"));
        }
        for counter in [
            Counter::Players,
            Counter::Queued,
            Counter::Entities,
            Counter::Ghosts,
            Counter::Instances,
        ] {
            let left = stage.server.total(counter);
            require!(left == 0, "the shards have {left} {}", counter.name());
        }
        let [joins, leaves] = [Counter::Joins, Counter::Leaves].map(|it| stage.server.total(it));
        require!(joins == leaves, "{joins} connections began and {leaves} ended");
        Ok(())
    }
}

fn check_instances(stage: &Stage, shard: usize) -> Verdict {
    let Server { workers, game, .. } = &stage.server;
    for instance in workers[shard].instances().filter(|&instance| !game.is_seamless(instance)) {
        let hosts = workers.iter().filter(|worker| worker.instances().any(|it| it == instance));
        require!(hosts.count() == 1, "{instance:?} is open on several shards");
    }
    Ok(())
}

impl Ownership {
    fn look_at(&mut self, stage: &Stage, shard: usize) -> Verdict {
        let (ids, before) =
            (stage.server.workers[shard].ids(), self.owned.entry(shard).or_default());
        if ids == before {
            return Ok(());
        }
        // Rows keep their places, but for those that fill a gap.
        let moved = |these: &[EntityId], those: &[EntityId]| -> Vec<EntityId> {
            let rows = these.iter().enumerate();
            rows.filter(|&(row, id)| those.get(row) != Some(id)).map(|(_, &id)| id).collect()
        };
        for id in moved(before, ids) {
            self.owners.remove(&id);
            if self.creatures.contains(&id) {
                self.travelling_us.insert(id, stage.now_us);
            }
        }
        for id in moved(ids, before) {
            require!(!self.despawned.contains(&id), "shard {shard} has {id:?}, which despawned");
            if let Some(other) = self.owners.insert(id, shard) {
                return Err(format!("shards {other} and {shard} both own {id:?}"));
            }
            self.travelling_us.remove(&id);
        }
        ids.clone_into(before);
        Ok(())
    }

    fn check_travellers(&self, stage: &Stage) -> Verdict {
        for (id, &left_us) in &self.travelling_us {
            let since_us = left_us.max(stage.server.troubled_us.unwrap_or(0));
            require!(stage.now_us <= since_us + TRANSIT_US, "{id:?} left a shard and reached none");
        }
        Ok(())
    }

    /// Only the shard that owns a player's entity speaks on its connection.
    fn check_sender(&mut self, stage: &Stage, shard: usize, datagram: &[u8]) -> Verdict {
        match Wire::read(datagram) {
            Some(Wire::Accept { attempt, connection, .. }) => {
                self.connections.extend(self.dialing.remove(&attempt).map(|it| (connection, it)));
            }
            Some(Wire::Sealed { connection, route, .. }) => {
                require!(usize::from(route) == shard, "shard {shard} sends the route {route}");
                let stay = self.connections.get(&connection).map(|id| &stage.stays[id.0]);
                if let Some(entity) = stay.and_then(|stay| stay.entity) {
                    let owner = self.owners.get(&entity);
                    require!(
                        owner == Some(&shard),
                        "shard {shard} has the connection of {entity:?}, whose owner is {owner:?}"
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }
}
