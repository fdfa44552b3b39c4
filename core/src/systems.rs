//! Runs a game's systems, and benches those that panic.

use crate::limits::MAX_SYSTEM_PAUSE_S;
use crate::{Game, World};

pub(crate) struct System {
    pub run: Box<dyn Fn(&mut World) + Send + Sync>,
    pub optional: bool,
}

/// How one system has behaved in one world.
#[derive(Clone, Copy, Default)]
pub(crate) struct Record {
    resume_tick: u64,
    pause_s: u64,
}

impl Record {
    pub const ENDED: Self = Self { resume_tick: u64::MAX, pause_s: 0 };
}

pub(crate) fn run_systems(world: &mut World, game: &Game) {
    let tick_hz = u64::from(game.tuning().tick_hz);
    for (index, system) in game.systems.iter().enumerate() {
        let Record { resume_tick, pause_s } = world.records[index];
        let is_shed = system.optional && world.shedding_optional_systems;
        if is_shed || world.tick < resume_tick || world.contain(&system.run) {
            continue;
        }
        let has_reformed = world.tick > resume_tick + MAX_SYSTEM_PAUSE_S * tick_hz;
        let pause_s = if has_reformed { 1 } else { (2 * pause_s).clamp(1, MAX_SYSTEM_PAUSE_S) };
        world.records[index] = Record { resume_tick: world.tick + pause_s * tick_hz, pause_s };
        // The later systems would build on half-done work.
        return;
    }
}
