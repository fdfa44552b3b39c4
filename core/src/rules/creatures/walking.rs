//! Steers a creature along a path. It moves by the same step as a player.

use bytemuck::{Pod, Zeroable};
use throng_codec::Input;
use throng_codec::quantise::metres;
use throng_content::schema::Stat;
use throng_movement::Terrain;
use throng_movement::limits::{HEIGHT_UNITS, RADIUS_UNITS};
use throng_navigation::limits::TICK_BUDGET;
use throng_navigation::{NoPath, Stride, can_walk, steer};

use crate::limits::MAX_WAYPOINTS;
use crate::rules::Actor;
use crate::rules::geometry::{heading, level_distance_m};

/// A goal that has moved further than this gets a new path.
const DRIFT_M: f32 = 2.0;

/// A goal is reached from this near.
const NEAR_M: f32 = 0.4;

/// After a search that has failed, there is no other for this long.
const SEARCH_PAUSE_MS: u64 = 1000;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Route {
    retry_ms: u64,
    goal: [i32; 3],
    next: u16,
    len: u16,
    points: [[i32; 3]; MAX_WAYPOINTS],
}

impl Route {
    /// Passes the waypoints that have been reached. Returns the next, and the stride to it.
    fn advance(
        &mut self,
        terrain: &Terrain,
        here: [i32; 3],
        speed: i32,
    ) -> Option<([i32; 3], Stride)> {
        loop {
            let point = *self.points[..usize::from(self.len)].get(usize::from(self.next))?;
            match steer(terrain, here, point, speed) {
                Some(stride) => return Some((point, stride)),
                None => self.next += 1,
            }
        }
    }
}

/// How a creature gets on towards a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Walk {
    /// It is there, and stands.
    Arrived,
    /// It is on its way.
    #[non_exhaustive]
    Going {
        /// It should think again within this time.
        wait_ms: u64,
    },
    /// There is no way, and it stands.
    Stuck,
}

impl Walk {
    /// How long until it should think again.
    pub fn wait_ms(self, most_ms: u64) -> u64 {
        if let Self::Going { wait_ms } = self { wait_ms.min(most_ms) } else { most_ms }
    }
}

impl Actor<'_, '_> {
    /// `pace` is a share of its speed.
    pub(in crate::rules) fn walk_to(&mut self, goal: [i32; 3], pace: f32) -> Walk {
        let (here, speed) = (self.position(), self.speed(pace));
        let is_near =
            level_distance_m(here, goal) <= NEAR_M && (here[2] - goal[2]).abs() < HEIGHT_UNITS;
        // A line that grazes a corner is free from one point and not from the next. To change between
        // it and a route at each thought would get nowhere.
        let route = self.route();
        let has_route = route.next < route.len;
        let is_en_route = has_route && level_distance_m(route.goal, goal) <= DRIFT_M;
        let straight = (!is_en_route && can_walk(self.terrain(), here, goal))
            .then(|| steer(self.terrain(), here, goal, speed))
            .flatten();
        let next = match straight {
            _ if is_near => Err(Walk::Arrived),
            Some(stride) => {
                if has_route {
                    self.route_mut().len = 0;
                }
                Ok((goal, stride))
            }
            None => self.next_stride(goal, speed),
        };
        let (point, stride) = match next {
            Ok(next) => next,
            Err(walk) => {
                self.stop();
                return walk;
            }
        };
        let mut input = Input::walking(heading(here, point));
        input.direction = stride.direction;
        self.stride(input, stride.speed);
        // A body that fills its cell has to be steered in every tick.
        let has_room = 2 * RADIUS_UNITS < 1 << self.terrain().cell_shift();
        let ticks = if has_room {
            (level_distance_m(here, point) / metres(speed.max(1))) as u64
        } else {
            0
        };
        let wait_ms = (ticks * 1000 / u64::from(self.game.tuning().tick_hz)).saturating_sub(1);
        Walk::Going { wait_ms }
    }

    /// Returns the waypoint too.
    fn next_stride(&mut self, goal: [i32; 3], speed: i32) -> Result<([i32; 3], Stride), Walk> {
        let (body, mut route) = (self.body(), *self.route());
        let (here, is_blocked) = (body.position, self.is_walking() && body.velocity[..2] == [0; 2]);
        let mut next = route.advance(self.terrain(), here, speed);
        if next.is_none() || is_blocked || level_distance_m(route.goal, goal) > DRIFT_M {
            if self.now_ms < route.retry_ms {
                return Err(Walk::Stuck);
            }
            route = self.plan(here, goal).ok_or(Walk::Going { wait_ms: 0 })?;
            next = route.advance(self.terrain(), here, speed);
        }
        *self.route_mut() = route;
        next.ok_or(Walk::Stuck)
    }

    /// There is none while the tick's budget is spent, and it is empty if there is no way.
    fn plan(&mut self, here: [i32; 3], goal: [i32; 3]) -> Option<Route> {
        let (land, navigator) = (&mut self.play.world.land, &mut *self.play.navigator);
        let (mut route, had_enough) =
            (Route { goal, ..Route::zeroed() }, navigator.budget == TICK_BUDGET);
        match navigator.pathfinder.find(
            &mut land.atlas,
            &land.terrain,
            here,
            goal,
            &mut navigator.budget,
        ) {
            Ok(points) => {
                route.len =
                    route.points.iter_mut().zip(points).map(|(slot, point)| *slot = *point).count()
                        as u16;
            }
            Err(NoPath::OutOfBudget) if !had_enough => return None,
            Err(_) => {}
        }
        if route.points[..usize::from(route.len)]
            .last()
            .is_none_or(|&end| level_distance_m(here, end) <= NEAR_M)
        {
            (route.len, route.retry_ms) = (0, self.now_ms + SEARCH_PAUSE_MS);
        }
        Some(route)
    }

    /// At no pace it only turns.
    pub(in crate::rules) fn head(&mut self, heading: f32, pace: f32) {
        let input = Input::walking(heading);
        self.stride(if pace > 0.0 { input } else { input.released() }, self.speed(pace));
    }

    pub(in crate::rules) fn halt(&mut self) {
        self.stop();
        self.forget(|parts| parts.route);
    }

    fn stop(&mut self) {
        self.stride(self.world.entities.inputs()[self.row].released(), self.speed(1.0));
    }

    fn stride(&mut self, input: Input, speed: i32) {
        self.play.world.entities.steer(self.row, Some(input));
        self.change_body(|body| body.speed = speed);
    }

    /// In units a tick.
    fn speed(&self, pace: f32) -> i32 {
        let own = if self.status().level > 0 { self.stat(Stat::Speed) } else { 1.0 };
        (self.game.speed_units as f32 * own * pace).round() as i32
    }

    pub(in crate::rules) fn is_walking(&self) -> bool {
        self.world.entities.inputs()[self.row].direction != [0; 2]
    }
}
