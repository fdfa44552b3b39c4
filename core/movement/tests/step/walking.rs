//! Walking, jumping and falling.

use throng_codec::quantise::{metres, units};
use throng_codec::{Body, Input, Mode};
use throng_movement::limits::MAX_PLANES;
use throng_movement::{PLANE_BYTES, Terrain, physics, step};

use crate::{WALL, input, start, storeys, terrain};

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
fn a_body_goes_under_a_bridge_or_over_it_and_never_through_it() {
    // The deck is 2.25 m up, with 2 m of room below it.
    let (ceilings, deck) = ([WALL, 64, 64, WALL], [WALL, 72, 72, WALL]);
    let heights = |first| {
        let path =
            walk(&storeys(&[&[first, 0, 0, first], &ceilings, &deck]), input([127, 0], 0), 60);
        assert_eq!(path[59].position[0] >> 12, 3);
        path.iter().all(|body| body.position[2] == i32::from(first) * 128)
    };
    assert!(heights(0) && heights(72));
}

#[test]
fn a_ceiling_ends_a_jump_and_a_low_one_bars_the_way() {
    let cave = storeys(&[&[0, 0, 0, 0], &[72, 72, 55, 72], &[WALL; 4]]);
    let path = walk(&cave, input([127, 0], Input::JUMP), 300);
    assert_eq!(path.iter().map(|body| metres(body.position[2])).fold(0.0, f32::max), 0.5);
    assert_eq!(path[299].position[0] >> 12, 1);
}

#[test]
fn a_falling_body_lands_on_the_highest_floor_below_it() {
    let terrain = storeys(&[&[3200, 0, 0], &[WALL, 64, 64], &[WALL, 65, 65]]);
    assert_eq!(walk(&terrain, input([127, 0], 0), 400)[399].position[2], 65 * 128);
}

#[test]
fn fetched_chunks_equal_the_servers_and_the_rest_is_blocked() {
    let floors: Vec<_> = (0..70).collect();
    let above = |by: i16| {
        floors.iter().map(|&at| if at == 69 { at + by } else { WALL }).collect::<Vec<_>>()
    };
    let (server, mut buffer) =
        (storeys(&[&floors, &above(60), &above(70)]), [0; MAX_PLANES * PLANE_BYTES]);
    let mut client = Terrain::new(server.cells(), server.cell_shift()).unwrap();
    for chunk in server.chunks_near([units(60.0), 0], units(10.0)) {
        let bytes = server.encode_chunk(chunk, &mut buffer);
        assert!(client.insert_chunk(chunk, bytes) && !client.insert_chunk([3, 0], bytes));
        assert_eq!(bytes.len(), if chunk == [2, 0] { 3 * PLANE_BYTES } else { PLANE_BYTES });
    }
    let floors = |terrain: &Terrain, cell| terrain.floors(cell).collect::<Vec<_>>();
    assert_eq!(floors(&client, [32, 31]), [[32, WALL]]);
    assert_eq!(floors(&client, [69, 0]), [[69, 129], [139, WALL]]);
    assert!(
        [[31, 0], [70, 0], [40, 32], [-1, 0]].iter().all(|&cell| floors(&client, cell).is_empty())
    );
    assert!(!client.insert_chunk([0, 0], &[0; 2 * PLANE_BYTES]));
}
