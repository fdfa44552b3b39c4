//! How a body moves.
#![allow(clippy::unwrap_used)]

use throng_codec::quantise::{metres, units};
use throng_codec::{Body, Input, Mode};
use throng_movement::{Terrain, physics, step};

const WALL: i16 = Terrain::BLOCKED;

/// A map whose 40 rows are all `row`, in 1/32 m.
fn terrain(row: &[i16]) -> Terrain {
    Terrain::from_floors([row.len() as u32, 40], 12, &row.repeat(40)).unwrap()
}

fn start(terrain: &Terrain) -> Body {
    let [x, y] = terrain.centre_of([0, 0]);
    Body::new([x, y, terrain.ground(x, y)], [0; 3], Mode::GROUNDED, units(5.0 / 60.0))
}

fn input(direction: [i8; 2], buttons: u16) -> Input {
    let mut input = Input::default();
    (input.direction, input.buttons) = (direction, buttons);
    input
}

/// The body after each of `ticks`.
fn walk(terrain: &Terrain, input: Input, ticks: usize) -> Vec<Body> {
    let mut body = start(terrain);
    let advance = || {
        step(&mut body, &input, terrain, &physics(60));
        body
    };
    std::iter::repeat_with(advance).take(ticks).collect()
}

#[test]
fn no_direction_is_faster_than_the_speed_and_half_a_push_is_half_as_fast() {
    let terrain = terrain(&[0; 40]);
    let speed = |direction| {
        let [east, south, _] = walk(&terrain, input(direction, 0), 1)[0].velocity;
        metres(east).hypot(metres(south)) * 60.0
    };
    assert!(
        (i8::MIN..=i8::MAX)
            .all(|east| (i8::MIN..=i8::MAX).all(|south| speed([east, south]) <= 5.0))
    );
    assert!(speed([127, 127]) > 4.97 && (speed([64, 0]) - 2.5).abs() < 0.02);
}

#[test]
fn a_body_slides_along_walls_and_stays_on_the_map() {
    let end = walk(&terrain(&[0, 0, WALL, 0]), input([127, 127], 0), 1000)[999];
    assert!(
        (1.68..=1.75).contains(&metres(end.position[0]))
            && (39.68..=39.75).contains(&metres(end.position[1]))
    );
    assert_eq!(end.velocity, [0; 3]);
}

#[test]
fn low_steps_are_walked_and_a_ledge_takes_a_jump() {
    let terrain = terrain(&[0, 16, 0, 16, 64, 64, 64, 64, 64, 64, 64, 64]);
    let walked = walk(&terrain, input([127, 0], 0), 100);
    assert!(walked.iter().all(|body| body.mode == Mode::GROUNDED));
    assert_eq!((walked[99].position[0] >> 12, metres(walked[99].position[2])), (3, 0.5));
    let jumped = walk(&terrain, input([127, 0], Input::JUMP), 200)[199];
    assert!(jumped.position[0] >> 12 == 11 && metres(jumped.position[2]) >= 2.0);
}

#[test]
fn a_jump_rises_and_lands_and_holding_it_does_not_fly() {
    let path = walk(&terrain(&[0]), input([0, 0], Input::JUMP), 600);
    let peak = metres(path.iter().map(|body| body.position[2]).max().unwrap());
    assert!((1.2..1.35).contains(&peak), "{peak}");
    assert_eq!(path.iter().position(|body| body.mode == Mode::GROUNDED), Some(42));
}

#[test]
fn a_body_falls_off_a_cliff_no_faster_than_the_limit() {
    let path = walk(&terrain(&[3200, 0, 0]), input([127, 0], 0), 400);
    assert_eq!(path.iter().map(|body| body.velocity[2]).min(), Some(-physics(60).fall_speed));
    assert_eq!((path[399].position[2], path[399].mode), (0, Mode::GROUNDED));
}

#[test]
fn fetched_chunks_equal_the_servers_and_the_rest_is_blocked() {
    let server = terrain(&(0..70).collect::<Vec<_>>());
    let mut client = Terrain::new(server.cells(), server.cell_shift()).unwrap();
    for chunk in server.chunks_near([units(60.0), 0], units(10.0)) {
        assert!(client.insert_chunk(chunk, &server.encode_chunk(chunk).unwrap()));
    }
    let floors =
        [[31, 0], [32, 31], [69, 0], [70, 0], [40, 32], [-1, 0]].map(|cell| client.floor(cell));
    assert_eq!(floors, [WALL, 32, 69, WALL, WALL, WALL]);
    assert_eq!(server.encode_chunk([3, 0]), None);
}

#[test]
fn the_documented_walk_is_what_the_step_gives() {
    let path = walk(&terrain(&[0, 8, 40, WALL]), input([100, 90], Input::JUMP), 100);
    let document = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/protocol.md");
    let document = std::fs::read_to_string(document).unwrap();
    let rows = [1, 20, 40, 100].map(|ticks| {
        let Body { position, velocity, mode, .. } = path[ticks - 1];
        format!("| {ticks} | {position:?} | {velocity:?} | {} |", mode.0)
    });
    assert!(
        rows.iter().all(|row| document.contains(row)),
        "the document lacks\n{}",
        rows.join("\n")
    );
}
