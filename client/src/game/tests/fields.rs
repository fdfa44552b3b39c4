use throng_codec::messages::TerrainChunk;
use throng_codec::quantise::units;
use throng_codec::{EntityId, Input, Key};

use super::{BARRIER, CONDITIONS, CUE, KIND, ME, STATUS, Seen, Stage, TARGET, VITALS};
use crate::game::{Barrier, Cue, CueKind, Status, Vitals};
use crate::{Entity, Event};

fn other(stage: &Stage) -> Entity<'_> {
    stage.session.entity(EntityId(2)).expect("it is in view")
}

fn cue(serial: u16) -> Cue {
    Cue::new(Key::of("wave"), serial, CueKind::EMOTE, 0)
}

#[test]
fn a_field_is_zero_until_it_is_sent_and_after_an_entry_without_it() {
    let mut stage = Stage::joined();
    let entry = Seen::entering(2).with(KIND, Key::of("wolf"));
    stage.snapshot(&[entry.clone().with(TARGET, 1u64).with(CONDITIONS, [5u32, 0, 6, 0])]);
    stage.snapshot(&[Seen::changing(2).with(STATUS, [1u8, 0, 0, 0, 200, 3, 0, 2, 99])]);
    let wolf = other(&stage);
    assert_eq!((wolf.kind(), wolf.target(), wolf.bond()), (Key::of("wolf"), Some(ME), None));
    assert_eq!(wolf.status(), Status::new(Key(1), 200, 3, 0, Status::FIGHTING));
    assert_eq!(wolf.conditions().collect::<Vec<_>>(), [Key(5), Key(6)]);
    stage.own = Seen::changing(0).with(VITALS, [7u32, 8, 9]);
    stage.snapshot(&[entry]);
    assert_eq!((other(&stage).kind(), other(&stage).target()), (Key::of("wolf"), None));
    assert_eq!(stage.session.my_fields().vitals(), Vitals::new(7, 8, 9));
}

#[test]
fn a_cue_comes_once_for_each_new_serial_and_not_on_entering() {
    let mut stage = Stage::connected();
    stage.own = Seen::changing(0).with(CUE, cue(4));
    stage.join();
    for seen in [Seen::entering(2), Seen::entering(2), Seen::changing(2)] {
        stage.own = Seen::changing(0).with(CUE, cue(4));
        stage.snapshot(&[seen.with(CUE, cue(1))]);
    }
    stage.snapshot(&[Seen::entering(2).with(CUE, cue(2))]);
    stage.own = Seen::changing(0).with(CUE, cue(5));
    stage.snapshot(&[Seen::changing(2).with(CUE, Cue::default())]);
    let mut events = stage.events();
    events.retain(|event| matches!(event, Event::Cue(..)));
    assert_eq!(events, [Event::Cue(EntityId(2), cue(2)), Event::Cue(ME, cue(5))]);
}

#[test]
fn the_terrain_has_the_barriers_that_are_in_view() {
    let mut stage = Stage::joined();
    let barriers = |stage: &Stage| stage.session.map().expect("a map").terrain.barriers().to_vec();
    let mut shut = Seen::entering(2).with(BARRIER, Barrier::new([11, 9], [1, 3]));
    shut.body.position[2] = units(2.5);
    let open = Seen::changing(2).with(BARRIER, Barrier::default());
    for end in [Some(open), Some(Seen::entering(2)), Some(Seen::leaving(2)), None] {
        stage.snapshot(&[shut.clone()]);
        assert_eq!(barriers(&stage), [throng_movement::Barrier::new([11, 9], [1, 3], 10_240)]);
        match end {
            Some(end) => stage.snapshot(&[end]),
            None => stage.welcome(throng_movement::physics(60)),
        }
        assert_eq!(barriers(&stage), []);
    }
}

#[test]
fn an_arrival_brings_the_physics_of_its_map() {
    let mut stage = Stage::joined();
    let mut physics = throng_movement::physics(60);
    physics.jump_speed = 1000;
    stage.welcome(physics);
    stage.say(&TerrainChunk::new(0, [0, 0], &[0; 2048]));
    stage.snapshot(&[]);
    let mut jump = Input::default();
    jump.buttons = Input::JUMP;
    stage.frame(16_667, jump);
    assert_eq!(stage.session.my_body().map(|(_, body)| body.position[2]), Some(1000));
}
