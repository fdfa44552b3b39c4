//! What goes wrong with a cluster.

use super::bus::Machine;
use super::{Cluster, LEASE_US};
use crate::named::named;

named! {
    /// A kind of fault of a cluster.
    pub enum ClusterFault {
        /// A world node is killed, and is started again later.
        WorldCrash "world_crash",
        /// It does nothing for a while.
        WorldPause "world_pause",
        /// It reaches its players, and not the bus.
        WorldPartition "world_partition",
        /// It reaches the bus, and not its players.
        PlayerPartition "player_partition",
        /// It is drained, stops, and starts again.
        Drain "drain",
        /// One of a realm's processes is killed, at any step of a round.
        RealmCrash "realm_crash",
        /// It does nothing for a while, and keeps its lock.
        RealmPause "realm_pause",
        /// It reaches the database, and not the bus.
        RealmPartition "realm_partition",
        /// It reaches the bus, and not the database.
        DatabasePartition "database_partition",
        /// A database ends all sessions, and takes none for a while.
        DatabaseOutage "database_outage",
        /// Its commits end in an error, whether or not they have taken place.
        LostCommitReply "lost_commit_reply",
        /// The bus carries nothing.
        BusOutage "bus_outage",
        /// It loses, repeats and delays.
        FlakyBus "flaky_bus",
    }
}

impl Cluster {
    pub(super) fn strike(&mut self, fault: ClusterFault) {
        let Self { now_us, random, worlds, realms, bus, report, .. } = self;
        // Some end within a lease, some at about its end, and some long after.
        let until_us = *now_us + (random.u64(..2 * LEASE_US + 4_000_000) >> random.u8(..3));
        let (world, realm) = (random.usize(..worlds.len()), random.usize(..realms.len()));
        let (world, realm, index) = (&mut worlds[world], &mut realms[realm], random.usize(..2));
        let machine = &mut realm.processes[index].machine;
        match fault {
            ClusterFault::WorldCrash => (world.node, world.machine.dead_us) = (None, until_us),
            ClusterFault::WorldPause => world.machine.paused_us = until_us,
            ClusterFault::WorldPartition => world.machine.without_bus_us = until_us,
            ClusterFault::PlayerPartition => world.machine.without_players_us = until_us,
            ClusterFault::Drain => {
                world.node.iter_mut().for_each(|it| _ = it.drain_us.get_or_insert(until_us))
            }
            ClusterFault::RealmCrash => {
                machine.dead_us = until_us;
                realm.kill(index);
            }
            ClusterFault::RealmPause => machine.paused_us = until_us,
            ClusterFault::RealmPartition => machine.without_bus_us = until_us,
            ClusterFault::DatabasePartition => machine.without_database_us = until_us,
            ClusterFault::DatabaseOutage => {
                realm.down_us = until_us;
                realm.end_session();
            }
            ClusterFault::LostCommitReply => realm.flaky_us = until_us,
            ClusterFault::BusOutage => bus.down_us = until_us,
            ClusterFault::FlakyBus => bus.flaky_us = until_us,
        }
        report.fault_counts.add(fault.name(), 1);
    }

    pub(super) fn end_faults(&mut self) {
        (self.bus.down_us, self.bus.flaky_us) = (0, 0);
        self.worlds.iter_mut().for_each(|it| it.machine = Machine::default());
        for realm in &mut self.realms {
            (realm.down_us, realm.flaky_us) = (0, 0);
            realm.processes.iter_mut().for_each(|it| it.machine = Machine::default());
        }
    }
}
