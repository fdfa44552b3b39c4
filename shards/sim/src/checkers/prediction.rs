//! A snapshot never corrects a client's prediction unless an input was lost, it has travelled, or
//! it has met one of the [`Forces`].
//!
//! Each possible loss casts *doubt* up to some time. The first snapshot sent after that clears it,
//! and those that follow must agree with the prediction.

use std::collections::BTreeMap;

use throng_client::Event;
use throng_codec::EntityId;
use throng_codec::quantise::units;
use throng_core::Kind;
use throng_shards::Counter;

use super::forces::{Forces, is_adrift};
use super::{Checker, Verdict, require};
use crate::Report;
use crate::link::Direction;
use crate::observation::{Note, Observation};
use crate::stage::Stage;
use crate::stay::{Stay, StayId};

/// A loss shows once a later input has been made, has arrived and has been applied.
const SHOWS_WITHIN_US: u64 = 500_000;

/// How far the rules can move a body between two snapshots. Every client fetches terrain beyond it.
const FORCED_REACH_M: f32 = 7.0;

#[derive(Default)]
pub(super) struct Prediction {
    /// When each client's newest snapshot left the server.
    confirmed_us: BTreeMap<StayId, u64>,
    /// When the server last went on without a player's input, or may have dropped one.
    overruled_us: BTreeMap<EntityId, u64>,
    /// The players who were in the air or being pushed after their last step.
    airborne: BTreeMap<EntityId, bool>,
    inputs_dropped: BTreeMap<usize, u64>,
    /// When each client last arrived, was without terrain since, or doubted a door.
    arrived_us: BTreeMap<StayId, u64>,
    /// Corrections without an excuse so far, each with when the snapshot before it was sent. A
    /// snapshot can arrive before its shard has published that it dropped inputs in that tick.
    suspects: Vec<(StayId, Option<u64>)>,
    forces: Forces,
    /// When the rules last changed each player's body. The very next snapshot makes that good.
    forced_us: BTreeMap<EntityId, u64>,
    /// When each client last lacked terrain that a force could take it into.
    blind_us: BTreeMap<StayId, u64>,
    checked_in_pushes: u64,
    checked: u64,
    checked_after_faults: u64,
}

impl Checker for Prediction {
    fn name(&self) -> &'static str {
        "prediction"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Ticked { shard } => {
                for (_, sighting) in &stage.server.workers[shard].stepped {
                    if self.forces.see(stage.now_us, sighting) {
                        self.forced_us.insert(sighting.id, stage.now_us);
                    }
                }
            }
            Observation::Note(&Note::Happened(_, happening)) => self.forces.note(happening),
            Observation::Note(&Note::Despawned(id)) => self.forces.forget(stage.now_us, id),
            Observation::Transmitted { shard } => {
                self.note_overruled(stage, shard);
                self.judge_suspects(stage, shard)?;
            }
            Observation::Event { stay, event: Event::Arrived } => {
                self.arrived_us.insert(stay, stage.now_us);
            }
            // A body that is resumed in the air falls before its client has the terrain.
            Observation::Event { stay, event: Event::Joined(_) } => {
                let body = stage.stays[stay.0].session.as_ref().and_then(|it| it.my_body());
                if body.is_some_and(|(_, body)| is_adrift(&body)) {
                    self.arrived_us.insert(stay, stage.now_us);
                }
            }
            Observation::Applied { stay: id, sent_us, corrected } => {
                let Some(session) = &stage.stays[id.0].session else { return Ok(()) };
                if lacks_terrain(stage, id, FORCED_REACH_M) {
                    self.blind_us.insert(id, stage.now_us);
                }
                let since_us = sent_us.saturating_sub(SHOWS_WITHIN_US);
                if self.arrived_us.contains_key(&id) && lacks_terrain(stage, id, 2.0)
                    || self.forces.is_door_in_doubt(stage, session, since_us)
                {
                    self.arrived_us.insert(id, stage.now_us);
                }
                let confirmed_us = self.confirmed_us.insert(id, sent_us);
                let doubt_us = self.doubt_us(stage, &stage.stays[id.0]);
                if doubt_us.is_none() || confirmed_us > doubt_us {
                    self.suspects.extend(corrected.then_some((id, confirmed_us)));
                    self.checked += 1;
                    let is_pushed = session.my_body().is_some_and(|(_, it)| it.push_ticks > 0);
                    self.checked_in_pushes += u64::from(is_pushed);
                    self.checked_after_faults += u64::from(doubt_us.is_some());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        for sighting in stage.server.workers.iter().flat_map(|worker| worker.sightings()) {
            let Some(stay) = stage.stay_of(sighting.id) else { continue };
            let Some((_, body)) = stay.playing().and_then(|it| it.my_body()) else { continue };
            require!(body == sighting.body, "{} has {body:?}, not {:?}", stay.id, sighting.body);
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage.add("predictions_checked_in_pushes", self.checked_in_pushes);
        report.coverage.add("predictions_checked", self.checked);
        report.coverage.add("predictions_checked_after_faults", self.checked_after_faults);
    }
}

/// The inputs that were under way at a warp move the player before its client can follow.
fn lacks_terrain(stage: &Stage, id: StayId, reach_m: f32) -> bool {
    let session = stage.stays[id.0].session.as_deref();
    session.and_then(|it| it.map().zip(it.my_body())).is_some_and(|(map, (_, body))| {
        !map.terrain.has_all_near([body.position[0], body.position[1]], units(reach_m))
    })
}

impl Prediction {
    /// A shard counts dropped inputs without saying whose they were. A step without an input moves
    /// only a body that is in the air.
    fn note_overruled(&mut self, stage: &Stage, shard: usize) {
        let worker = &stage.server.workers[shard];
        let total = worker.monitor.get(Counter::InputsDropped);
        let dropped = total > self.inputs_dropped.insert(shard, total).unwrap_or(0);
        for (_, player) in worker.stepped.iter().filter(|(_, it)| it.kind == Kind::PLAYER) {
            let fell = self.airborne.insert(player.id, is_adrift(&player.body));
            if dropped || player.unsteered && fell == Some(true) {
                self.overruled_us.insert(player.id, stage.now_us);
            }
        }
    }

    fn judge_suspects(&mut self, stage: &Stage, shard: usize) -> Verdict {
        let is_here = |id: StayId| {
            stage.stays[id.0]
                .entity
                .is_some_and(|it| stage.server.workers[shard].ids().contains(&it))
        };
        for (id, confirmed_us) in
            self.suspects.extract_if(.., |(id, _)| is_here(*id)).collect::<Vec<_>>()
        {
            let doubt_us = self.doubt_us(stage, &stage.stays[id.0]);
            let is_excused = doubt_us.is_some() && confirmed_us <= doubt_us;
            require!(is_excused, "{id} was corrected though no input of its was lost");
        }
        Ok(())
    }

    fn doubt_us(&self, stage: &Stage, stay: &Stay) -> Option<u64> {
        let arrived_us = self.arrived_us.get(&stay.id).map(|at_us| at_us + SHOWS_WITHIN_US);
        let forced_us = stay.entity.and_then(|id| self.forced_us.get(&id).copied());
        let blind_us = forced_us.and(self.blind_us.get(&stay.id)).map(|it| it + SHOWS_WITHIN_US);
        let arrived_us = arrived_us.max(forced_us).max(blind_us);
        let player = &stage.players[stay.player];
        let troubled_us = stage.server.troubled_us.filter(|&at_us| at_us >= stay.dialed_us);
        // Where no fault has struck, the server has no reason to overrule an honest client.
        if troubled_us.is_none() && !stay.moved && !player.disturbed_since(stay.dialed_us) {
            return arrived_us;
        }
        let overruled_us = stay.entity.and_then(|id| self.overruled_us.get(&id).copied());
        // A client that hears nothing keeps an old route, which holds for only so many hops.
        let cut_off_us = player.outages.iter().map(|outage| outage.end).max();
        let lost_us = player.lane(Direction::ToServer).disturbed_us;
        let latest_us = troubled_us.max(overruled_us).max(cut_off_us).max(lost_us);
        arrived_us.max(Some(latest_us.map_or(0, |at_us| at_us + SHOWS_WITHIN_US)))
    }
}
