//! Prints seeded walks, against which a port of the step can be checked: `trace STEPS`.
//!
//! Each line is a word and the hex of wire values.
//!
//! | Word | Values |
//! |---|---|
//! | `map` | A new map of one chunk: its cell shift, `Physics` and planes, and a barrier's cell, size and floor |
//! | `put` | The `Body` from here on |
//! | `step` | The direction and the buttons of an input, and the `Body` after it |

use std::io::{self, BufWriter, Write};

use fastrand::Rng;
use throng_codec::{Body, Gait, Input, Mode, Physics, Wire};
use throng_movement::limits::CELL_SHIFTS;
use throng_movement::{Barrier, Terrain, physics, step};

const SIDE: usize = 32;
const STEPS_PER_MAP: usize = 1000;

fn main() -> io::Result<()> {
    let steps = std::env::args().nth(1).and_then(|it| it.parse().ok()).unwrap_or(STEPS_PER_MAP);
    let (mut out, random) = (BufWriter::new(io::stdout().lock()), &mut Rng::with_seed(1));
    let mut print =
        |word, parts: &[Vec<u8>]| writeln!(out, "{word} {}", hex::encode(parts.concat()));
    for _ in 0..steps.div_ceil(STEPS_PER_MAP) {
        let (shift, planes) = (random.u8(CELL_SHIFTS), rough_chunk(random));
        let mut terrain = Terrain::new([SIDE as u32; 2], shift).expect("it is within the limits");
        assert!(terrain.insert_chunk([0, 0], &planes));
        let (at, size, floor) = ([random.u16(10..20), 8], [1, 16], random.i32(-9000..9000));
        terrain.set_barriers([Barrier::new(at, size, floor)].into_iter());
        let mut physics = physics(random.u16(20..=120));
        physics.water = if random.bool() { random.i32(-2000..16_000) } else { Physics::DRY };
        let ground = [shift.to_bytes(), physics.to_bytes(), planes.as_slice().to_bytes()].concat();
        print("map", &[ground, at.to_bytes(), size.to_bytes(), floor.to_bytes()])?;

        let [x, y] = terrain.centre_of([15, 15]);
        let mut body = Body::new([x, y, random.i32(0..30_000)], [0; 3], Mode::AIRBORNE, 0);
        let mut input = Input::default();
        for tick in 0..STEPS_PER_MAP {
            if tick % 50 == 0 {
                disturb(&mut body, random);
                print("put", &[body.to_bytes()])?;
            }
            if random.u8(..12) == 0 {
                input.direction = [random.i8(..), random.i8(..)];
                input.buttons = random.u16(..4) * u16::from(random.bool());
            }
            step(&mut body, &input, &terrain, &physics);
            print(
                "step",
                &[input.direction.to_bytes(), input.buttons.to_bytes(), body.to_bytes()],
            )?;
        }
    }
    out.flush()
}

/// Uneven ground with walls and pits, under up to two decks.
fn rough_chunk(random: &mut Rng) -> Vec<u8> {
    let mut planes = [[Terrain::BLOCKED; SIDE * SIDE]; 5];
    for cell in 0..SIDE * SIDE {
        let (mut height, count) = match random.u8(..20) {
            0 => (0, 0),
            1 => (random.i16(-120..40), 1),
            2..6 => (random.i16(0..12), random.usize(2..=5)),
            _ => (random.i16(0..20), 1),
        };
        for (index, plane) in planes.iter_mut().take(count).enumerate() {
            plane[cell] = height;
            height += if index % 2 == 0 { random.i16(50..90) } else { 8 };
        }
    }
    planes.as_flattened().iter().flat_map(|height| height.to_le_bytes()).collect()
}

/// What spells do to a body.
fn disturb(body: &mut Body, random: &mut Rng) {
    body.speed = if random.bool() { 341 } else { random.i32(-100..2500) };
    body.gait = Gait([0, 0, 0, 0, 1, 2, 2, 3][random.usize(..8)]);
    if random.u8(..4) == 0 {
        let most = if random.bool() { 3000 } else { i32::MAX };
        body.push = [random.i32(-most..most), random.i32(-most..most)];
        body.push_ticks = random.u16(1..20);
    }
}
