//! Where players go.

use std::f32::consts::TAU;

use throng_client::Input;
use throng_codec::quantise::units;
use throng_codec::{Body, EntityId};

use throng_core::actions::Teleport;
use throng_core::{Action, Destination, Instance, MapId};

use crate::scenario::pick;
use crate::server::PLAYER_MARK;
use crate::stage::Stage;
use crate::stay::StayId;

/// Turns intentions into each frame's input.
#[derive(Default)]
pub(crate) struct Gait {
    held: Input,
    /// The places to walk to, in units. The next one is last.
    waypoints: Vec<[i32; 2]>,
    /// It stands still at the last of them, and does not walk on.
    stops: bool,
    jumping: bool,
}

impl Gait {
    pub fn towards(goal: [i32; 2]) -> Self {
        Self { waypoints: vec![goal], stops: true, ..Self::default() }
    }

    pub fn stand(&mut self) {
        *self = Self { held: self.held.released(), ..Self::default() };
    }

    pub fn jump(&mut self) {
        self.jumping = true;
    }

    pub fn input(&mut self, body: Option<Body>) -> Input {
        if let (Some(body), Some(goal)) = (body, self.waypoints.last()) {
            let [east, south] = [0, 1].map(|axis| (goal[axis] - body.position[axis]) as f32);
            self.held = Input::walking(south.atan2(east));
            if east.hypot(south) < units(0.7) as f32 {
                self.waypoints.pop();
                if self.stops {
                    self.stand();
                }
            }
        }
        let mut input = self.held;
        input.buttons = u16::from(std::mem::take(&mut self.jumping)) * Input::JUMP;
        input.game = PLAYER_MARK;
        input
    }
}

pub(super) fn walk(stage: &mut Stage, id: StayId) -> Option<()> {
    stage.stays[id.0].playing()?;
    let mut held = Input::walking(stage.random.f32() * TAU);
    held.pitch = stage.random.u16(..);
    if stage.random.u8(..4) == 0 {
        held.direction = [stage.random.i8(..), stage.random.i8(..)];
    }
    stage.stays[id.0].gait = Gait { held, ..Gait::default() };
    Some(())
}

/// Crosses the nearest border `crossings` times, by about as much as a hand-off takes.
pub(super) fn seek_border(stage: &mut Stage, id: StayId, crossings: usize) -> Option<()> {
    let session = stage.stays[id.0].playing()?;
    let ([x, y, _], instance) = (session.my_body()?.1.position, stage.instance_of(session)?);
    let (axis, line) = stage.server.nearest_border(instance.map, [x, y])?;
    let (mut place, stride) = ([x, y], stage.random.i32(units(-3.0)..units(3.0)));
    let mut side = if place[axis] < line { 1 } else { -1 };
    let waypoints = &mut stage.stays[id.0].gait.waypoints;
    waypoints.clear();
    for _ in 0..crossings {
        place[axis] = line + side * stage.random.i32(units(2.0)..units(4.0));
        place[1 - axis] += stride;
        side = -side;
        waypoints.insert(0, place);
    }
    Some(())
}

/// Sends an entity to any instance, by way of any shard.
pub(super) fn teleport(stage: &mut Stage, entity: EntityId) -> Option<()> {
    let map = MapId(stage.random.u16(..stage.scenario.maps.len() as u16));
    let instance = Instance::new(map, pick(&mut stage.random, &[0, 0, 0, 1, 2]));
    let height = pick(&mut stage.random, &[None, None, Some(0), Some(i32::MAX)]);
    let order = Teleport::new(Destination::new(instance, some_place(stage, map), height));
    let worker = &stage.server.workers[stage.random.usize(..stage.server.shards())];
    worker.monitor.act(Action::new(entity, &order)?).then_some(())
}

pub(crate) fn starting_place(stage: &mut Stage) -> Option<[i32; 2]> {
    if stage.scenario.is_bazaar {
        let extent = stage.server.extent(MapId::START);
        return Some(extent.map(|side| side / 2 + stage.random.i32(units(-7.0)..units(7.0))));
    }
    stage.scenario.gathering.is_none().then(|| some_place(stage, MapId::START))?
}

/// Anywhere, near a border, or near the middle, where players meet.
fn some_place(stage: &mut Stage, map: MapId) -> Option<[i32; 2]> {
    let (extent, random) = (stage.server.extent(map), &mut stage.random);
    let mut place = extent.map(|side| random.i32(0..side));
    match random.u8(..3) {
        0 => return None,
        1 => place = [0, 1].map(|axis| extent[axis] / 16 * 7 + place[axis] / 8 % units(60.0)),
        _ => {
            let (axis, line) = stage.server.nearest_border(map, place)?;
            place[axis] = line + random.i32(units(-3.0)..units(3.0));
        }
    }
    Some(place)
}
