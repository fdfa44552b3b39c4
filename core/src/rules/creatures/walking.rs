//! Steers a creature along a path. It moves by the same step as a player.

use bytemuck::{Pod, Zeroable};
use throng_codec::Input;
use throng_codec::quantise::metres;
use throng_navigation::limits::TICK_BUDGET;
use throng_navigation::{NoPath, can_walk};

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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Walk {
    Arrived,
    /// It should think again within this many milliseconds.
    Going(u64),
    Stuck,
}

impl Walk {
    pub fn wait_ms(self, most_ms: u64) -> u64 {
        if let Self::Going(wait_ms) = self { wait_ms.min(most_ms) } else { most_ms }
    }
}

impl Actor<'_, '_> {
    /// `pace` is a share of its speed.
    pub(super) fn walk_to(&mut self, goal: [i32; 3], pace: f32) -> Walk {
        let (body, tick_hz) = (self.body(), f32::from(self.game.tuning().tick_hz));
        let (here, tick_m) = (body.position, metres(body.speed) * pace);
        if level_distance_m(here, goal) <= NEAR_M.max(tick_m)
            && (here[2] - goal[2]).abs() < throng_movement::limits::HEIGHT_UNITS
        {
            self.halt();
            return Walk::Arrived;
        }
        let next = if can_walk(self.terrain(), here, goal) {
            Ok(goal)
        } else {
            self.next_waypoint(goal, tick_m)
        };
        match next {
            Ok(point) => {
                self.head(heading(here, point), pace);
                Walk::Going(
                    (level_distance_m(here, point) / tick_m.max(1e-4))
                        .floor()
                        .min(1e6)
                        .mul_add(1000.0 / tick_hz, -1.0) as u64,
                )
            }
            Err(walk) => {
                self.play
                    .world
                    .entities
                    .steer(self.row, Some(self.world.entities.inputs()[self.row].released()));
                walk
            }
        }
    }

    fn next_waypoint(&mut self, goal: [i32; 3], tick_m: f32) -> Result<[i32; 3], Walk> {
        let (body, mut route) = (self.body(), *self.route());
        let (here, is_blocked) = (body.position, self.is_walking() && body.velocity[..2] == [0; 2]);
        while route.next < route.len
            && level_distance_m(here, route.points[usize::from(route.next)]) <= tick_m
        {
            route.next += 1;
        }
        if route.next == route.len || is_blocked || level_distance_m(route.goal, goal) > DRIFT_M {
            if self.now_ms < route.retry_ms {
                return Err(Walk::Stuck);
            }
            route = self.plan(here, goal).ok_or(Walk::Going(0))?;
        }
        *self.route_mut() = route;
        route.points[..usize::from(route.len)]
            .get(usize::from(route.next))
            .copied()
            .ok_or(Walk::Stuck)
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
    pub(super) fn head(&mut self, heading: f32, pace: f32) {
        let mut input = Input::walking(heading);
        input.direction = input.direction.map(|part| (f32::from(part) * pace).round() as i8);
        self.play.world.entities.steer(self.row, Some(input));
    }

    pub(super) fn halt(&mut self) {
        self.play
            .world
            .entities
            .steer(self.row, Some(self.world.entities.inputs()[self.row].released()));
        self.forget(|parts| parts.route);
    }

    pub(super) fn is_walking(&self) -> bool {
        self.world.entities.inputs()[self.row].direction != [0; 2]
    }
}
