//! Creatures that walk about, turning every one to three seconds.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use throng_codec::Input;

use crate::World;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Wander {
    /// Zero for an entity that does not wander.
    turn_in_ticks: u32,
    /// The corners of the area that it returns to, in units.
    area: [[i32; 2]; 2],
}

impl Wander {
    pub fn within(area: [[i32; 2]; 2]) -> Self {
        Self { turn_in_ticks: 1, area }
    }
}

pub(crate) fn wander(world: &mut World) {
    let (component, tick_hz) = (world.game.wander, u32::from(world.game.tuning().tick_hz));
    let mut next_row = 0;
    loop {
        // Counting down is all that happens to most rows in most ticks.
        let rest = &mut world.entities.column_mut(component)[next_row..];
        let due = rest.iter_mut().position(|wander| {
            let due = wander.turn_in_ticks == 1;
            wander.turn_in_ticks = wander.turn_in_ticks.saturating_sub(1);
            due || world.creatures_resting && wander.turn_in_ticks > 0
        });
        let Some(offset) = due else { return };
        let (row, wander) = (next_row + offset, &mut rest[offset]);
        next_row = row + 1;

        if world.creatures_resting {
            wander.turn_in_ticks = 1;
            world.entities.steer(row, Some(world.entities.inputs()[row].released()));
            continue;
        }
        wander.turn_in_ticks = world.random.u32(tick_hz..=3 * tick_hz);
        let [min, max] = wander.area;
        let position = world.entities.motion().positions().map(|column| column[row]);
        let [east, south] =
            [0, 1].map(|axis| (position[axis].clamp(min[axis], max[axis]) - position[axis]) as f32);
        let heading = if east == 0.0 && south == 0.0 {
            world.random.f32() * TAU
        } else {
            // Roughly homewards: the spread gets it around obstacles.
            south.atan2(east) + (world.random.f32() - 0.5) * TAU / 3.0
        };
        world.entities.steer(row, Some(Input::walking(heading)));
    }
}
