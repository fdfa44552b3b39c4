//! Gives each player's body its input for the tick.

use throng_core::World;
use throng_movement::limits::NEEDED_TERRAIN_UNITS;

use super::Shard;
use crate::Counter;
use crate::players::max_credit;
use crate::prefetch::prefetch;
use crate::zone::Zone;

impl Shard {
    pub(super) fn apply_inputs(&mut self, clock_tick: u64) {
        let max_credit = max_credit(self.tick_hz() as u16);
        let (mut applied, mut dropped) = (0, 0);
        for (player, seat) in self.players.seats.iter().enumerate() {
            // The queues lie too far apart for the CPU to see the pattern.
            self.players.inputs.get(player + 8).into_iter().for_each(|ahead| prefetch(ahead, 0..1));
            let Zone { world, sectors, .. } = &mut self.zones[seat.zone];
            let Some(row) = world.entities.row(seat.handle) else { continue };
            if sectors.is_waiting && !has_footing(world, row) {
                self.players.inputs[player].wait(clock_tick, max_credit);
                world.entities.steer(row, None);
                continue;
            }
            let turn = self.players.inputs[player].turn(clock_tick, max_credit);
            if let Some(extra) = &turn.extra {
                world.catch_up(row, extra);
            }
            let idle = turn.idle.then(|| world.entities.inputs()[row].released());
            world.entities.steer(row, turn.input.or(idle));
            applied += u64::from(turn.extra.is_some()) + u64::from(turn.input.is_some());
            dropped += u64::from(turn.dropped);
        }
        self.counts[Counter::InputsApplied] += applied;
        self.counts[Counter::InputsDropped] += dropped;
    }
}

fn has_footing(world: &World, row: usize) -> bool {
    let position = world.entities.motion().positions().map(|column| column[row]);
    world.land.terrain().has_all_near(position, NEEDED_TERRAIN_UNITS)
}
