//! What a spell is cast at, and the moment that the player saw.

use throng_codec::EntityId;

use crate::{Entity, Session};

/// Above the feet.
const EYES_M: f32 = 1.6;
const CHEST_M: f32 = 0.9;

/// Of those that are as near to the line of aim, the one nearest to the point is meant.
const POINT_WEIGHT: f32 = 0.1;

/// What a spell is cast at. It must be what the spell is aimed by.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Aim {
    /// Nothing: for a spell on the caster, or one for friends that the caster wants itself.
    #[default]
    None,
    /// An entity.
    Target(EntityId),
    /// In metres: a point on the ground, or one that the direction leads through from the eyes.
    Point([f32; 3]),
}

impl Aim {
    /// Each entity is drawn with a delay of its own, so the tick is that of the one aimed at.
    pub(super) fn seen_tick(self, session: &Session) -> u64 {
        let aimed_at = match self {
            Self::None => None,
            Self::Target(id) => session.entity(id),
            Self::Point(point) => nearest_mover(session, point),
        };
        let nearby = || Some(session.inbox.play.as_ref()?.timing.nearest_drawn_tick());
        aimed_at.map(Entity::drawn_tick).or_else(nearby).unwrap_or(0.0).round() as u64
    }
}

/// What stands still is in the same place at any tick.
fn nearest_mover(session: &Session, point: [f32; 3]) -> Option<Entity<'_>> {
    let [x, y, z] = session.me()?.position;
    let eyes = [x, y, z + EYES_M];
    let line = less(point, eyes);
    let misses = session.entities().filter_map(|entity| {
        let pose = entity.pose();
        let [x, y, z] = pose.position;
        let offset = less([x, y, z + CHEST_M], eyes);
        let along = (dot(offset, line) / dot(line, line)).max(0.0);
        let miss_m =
            distance(offset, line.map(|part| part * along)) + distance(offset, line) * POINT_WEIGHT;
        let moves = pose.velocity != [0.0; 3] || entity.latest().1.velocity != [0; 3];
        moves.then_some((miss_m, entity))
    });
    misses.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, entity)| entity)
}

fn less(one: [f32; 3], other: [f32; 3]) -> [f32; 3] {
    std::array::from_fn(|axis| one[axis] - other[axis])
}

fn dot(one: [f32; 3], other: [f32; 3]) -> f32 {
    (0..3).map(|axis| one[axis] * other[axis]).sum()
}

fn distance(one: [f32; 3], other: [f32; 3]) -> f32 {
    let offset = less(one, other);
    dot(offset, offset).sqrt()
}
