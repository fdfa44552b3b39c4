//! Checks what witnesses saw against the server's own census.

use std::collections::BTreeMap;

use throng_client::bots::{Sample, Testimony};
use throng_codec::quantise::{UNITS_PER_METRE, metres, quanta_to_metres};
use throng_codec::snapshot::State;
use throng_codec::{Body, Mode};

use super::scenario::{TICK_HZ, VIEW_ENTITIES, VIEW_M};
use crate::admin::census::{Census, Entity};

const TOLERANCE_M: f32 = 0.02;

/// An entity may stay in a view this far beyond its edge.
const LINGER_M: f32 = 2.0;

/// In a full view, an entity may keep its place against one that is nearer by this factor.
const LINGER_FACTOR: f32 = 1.09;

/// Covers the rounding of two positions.
const ROUNDING_M: f32 = 0.05;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Verdict {
    pub checks: u64,
    pub errors: u64,
}

impl Verdict {
    fn check(&mut self, holds: bool) {
        self.checks += 1;
        self.errors += u64::from(!holds);
    }
}

/// Each sampled entity must be within 2 cm of where the server had it in that tick.
pub(super) fn check_samples(samples: &[Sample], censuses: &[Census]) -> Verdict {
    let mut verdict = Verdict::default();
    for census in censuses {
        // A shard that had passed the tick when it was asked answers with a later one.
        let Some(tick) = census.shards.first().map(|shard| shard.tick) else { continue };
        if census.shards.iter().any(|shard| shard.tick != tick) {
            continue;
        }
        let truth = by_id(census);
        for sample in samples.iter().filter(|sample| sample.tick == tick) {
            let seen = sample.state.position.map(quanta_to_metres);
            let error_m = |entity: &Entity| {
                (0..3)
                    .map(|axis| (seen[axis] - metres(entity.position[axis])).powi(2))
                    .sum::<f32>()
                    .sqrt()
            };
            verdict.check(
                truth.get(&sample.id.0).is_some_and(|entity| error_m(entity) <= TOLERANCE_M),
            );
        }
    }
    verdict
}

/// In a world that stands still, a view must hold what is in range, nothing else, and each entity
/// exactly as the server has it. What is in range is worked out here, not taken from the server.
pub(super) fn check_views(testimonies: &[Testimony], census: &Census) -> Verdict {
    let (truth, mut verdict) = (by_id(census), Verdict::default());
    for testimony in testimonies {
        let own = truth.get(&testimony.id.0).filter(|own| own.position == testimony.body.position);
        verdict.check(own.is_some());
        let Some(own) = own else { continue };
        let distance_m = |other: &&Entity| {
            let [east, south] =
                [0, 1].map(|axis| (other.position[axis] - own.position[axis]) as f32);
            east.hypot(south) / UNITS_PER_METRE as f32
        };
        let mut distances_m: Vec<_> =
            truth.values().filter(|other| other.id != own.id).map(distance_m).collect();
        distances_m.sort_by(f32::total_cmp);
        let cap_m = distances_m.get(VIEW_ENTITIES).copied().unwrap_or(f32::INFINITY);
        let must_m = VIEW_M.min(cap_m / LINGER_FACTOR) - ROUNDING_M;
        let may_m = (VIEW_M + LINGER_M).min(cap_m * LINGER_FACTOR) + ROUNDING_M;

        let view: BTreeMap<_, _> =
            testimony.view.iter().map(|&(id, state)| (id.0, state)).collect();
        verdict.check(view.len() <= VIEW_ENTITIES && !view.contains_key(&own.id));
        for other in truth.values().filter(|other| other.id != own.id && distance_m(other) < must_m)
        {
            verdict.check(view.contains_key(&other.id));
        }
        for (id, state) in view {
            verdict.check(
                truth
                    .get(&id)
                    .is_some_and(|other| distance_m(other) <= may_m && state == quantised(other)),
            );
        }
    }
    verdict
}

fn by_id(census: &Census) -> BTreeMap<u64, &Entity> {
    census
        .shards
        .iter()
        .flat_map(|shard| &shard.entities)
        .map(|entity| (entity.id, entity))
        .collect()
}

/// Neither bots nor creatures look up or down.
fn quantised(entity: &Entity) -> State {
    State::of(
        &Body::new(entity.position, entity.velocity, Mode(entity.mode), 0),
        entity.yaw,
        0,
        TICK_HZ,
    )
}

#[cfg(test)]
mod tests {
    use throng_codec::EntityId;
    use throng_codec::quantise::units;

    use super::*;
    use crate::admin::census::ShardCensus;

    fn entity(id: u64, east_m: f32) -> Entity {
        let (kind, player, map, copy) = Default::default();
        Entity {
            asleep: false,
            id,
            kind,
            player,
            map,
            copy,
            position: [units(east_m), 0, 0],
            velocity: [0; 3],
            yaw: 0,
            mode: 0,
            fighting: false,
            module: None,
            extra: false,
        }
    }

    fn census() -> Census {
        let entities = vec![entity(1, 0.0), entity(2, 50.0), entity(3, 101.0), entity(4, 103.0)];
        Census { shards: vec![ShardCensus { tick: 7, entities }] }
    }

    #[test]
    fn a_sample_that_is_three_centimetres_off_or_unknown_is_an_error() {
        let sample =
            |entity: Entity| Sample { tick: 7, id: EntityId(entity.id), state: quantised(&entity) };
        let samples = [entity(2, 50.01), entity(2, 50.03), entity(9, 50.0)].map(sample);
        assert_eq!(check_samples(&samples, &[census()]), Verdict { checks: 3, errors: 2 });
    }

    #[test]
    fn missing_phantom_distant_and_stale_entities_are_errors() {
        let errors = |view: &[Entity]| {
            let view = view.iter().map(|entity| (EntityId(entity.id), quantised(entity))).collect();
            check_views(&[Testimony { id: EntityId(1), body: Body::default(), view }], &census())
                .errors
        };
        let near = || entity(2, 50.0);
        assert_eq!([errors(&[near()]), errors(&[near(), entity(3, 101.0)])], [0, 0]);
        let wrong: [&[Entity]; 4] =
            [&[], &[near(), entity(9, 1.0)], &[near(), entity(4, 103.0)], &[entity(2, 50.02)]];
        assert_eq!(wrong.map(errors), [1; 4]);
    }
}
