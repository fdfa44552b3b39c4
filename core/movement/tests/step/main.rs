//! How a body moves.
#![allow(clippy::unwrap_used)]

mod barriers;
mod blinking;
mod flying;
mod pushes;
mod swimming;
mod vectors;
mod walking;

use throng_codec::quantise::units;
use throng_codec::{Body, Input, Mode, Physics};
use throng_movement::{Terrain, physics, step};

const EAST: [i8; 2] = [127, 0];
const STILL: [i8; 2] = [0, 0];

const WALL: i16 = Terrain::BLOCKED;

/// A map whose 40 rows are all `row`, in 1/32 m.
fn terrain(row: &[i16]) -> Terrain {
    storeys(&[row])
}

/// The same with one row for each plane.
fn storeys(rows: &[&[i16]]) -> Terrain {
    let planes: Vec<_> = rows.iter().map(|row| row.repeat(40)).collect();
    let planes: Vec<_> = planes.iter().map(Vec::as_slice).collect();
    Terrain::from_planes([rows[0].len() as u32, 40], 12, &planes).unwrap()
}

fn start(terrain: &Terrain) -> Body {
    let [x, y] = terrain.centre_of([0, 0]);
    Body::new([x, y, terrain.gap(x, y, 0).ground], [0; 3], Mode::GROUNDED, units(5.0 / 60.0))
}

fn input(direction: [i8; 2], buttons: u16) -> Input {
    let mut input = Input::default();
    (input.direction, input.buttons) = (direction, buttons);
    input
}

/// A body on a map at 60 Hz: it walks 341 units a tick and jumps at 478, and gravity is 23.
struct Rig {
    terrain: Terrain,
    physics: Physics,
    body: Body,
}

impl Rig {
    fn new(terrain: Terrain) -> Self {
        Self { body: start(&terrain), terrain, physics: physics(60) }
    }

    /// With water at height zero, so that a body floats at -4,915.
    fn flooded(terrain: Terrain) -> Self {
        let mut rig = Self::new(terrain);
        rig.physics.water = 0;
        rig
    }

    /// Holds an input for `ticks`, and returns the position and the mode after them.
    fn hold(&mut self, direction: [i8; 2], buttons: u16, ticks: usize) -> ([i32; 3], Mode) {
        for _ in 0..ticks {
            step(&mut self.body, &input(direction, buttons), &self.terrain, &self.physics);
        }
        (self.body.position, self.body.mode)
    }
}
