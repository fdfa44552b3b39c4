//! One core's share of a Throng world: tick, replication, ghosts and hand-off.
