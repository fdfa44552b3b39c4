//! While the server and a link are sound, nothing blinks out of that client's view, however the
//! borders move.

use rustc_hash::FxHashMap;
use throng_client::{EntityId, Event};
use throng_codec::quantise::metres;

use super::{Checker, Verdict, require};
use crate::Report;
use crate::content::MAX_PACE;
use crate::observation::{Note, Observation};
use crate::server::Sighting;
use crate::stage::Stage;

/// A cause shows at the client within this time: a few slow snapshots, and the way there.
const SHOWS_WITHIN_US: u64 = 2_000_000;

struct Track {
    latest: Sighting,
    /// When it last appeared, travelled, was pushed, blinked, or changed how it hides or sees.
    upset_us: u64,
}

#[derive(Default)]
pub(super) struct Seams {
    /// Entities on a ring are here too. Nothing depends on its order.
    tracks: FxHashMap<EntityId, Track>,
    leaves: u64,
}

impl Checker for Seams {
    fn name(&self) -> &'static str {
        "seams"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        let now_us = stage.now_us;
        match observation {
            Observation::Ticked { shard } => {
                for &(_, latest) in &stage.server.workers[shard].stepped {
                    let new = Track { latest, upset_us: now_us };
                    let track = self.tracks.entry(latest.id).or_insert(new);
                    let before = std::mem::replace(&mut track.latest, latest);
                    if (before.instance, before.sight) != (latest.instance, latest.sight)
                        || latest.body.push_ticks > 0
                        || latest.vitals.stamina < before.vitals.stamina
                    {
                        track.upset_us = now_us;
                    }
                }
            }
            Observation::Note(Note::Despawned(id)) => _ = self.tracks.remove(id),
            Observation::Note(Note::Travels(id)) => {
                self.tracks.entry(*id).and_modify(|track| track.upset_us = now_us);
            }
            // Its players are sent out, and one may see another go before either has arrived.
            Observation::Note(Note::Panicked(_, incident)) if incident.has_ended => {
                let inside =
                    self.tracks.values_mut().filter(|it| it.latest.instance == incident.instance);
                inside.for_each(|track| track.upset_us = now_us);
            }
            Observation::Event { stay, event: &Event::Leave(id) } if stage.is_watched(stay) => {
                let own = stage.stays[stay.0].entity.and_then(|own| self.tracks.get(&own));
                let Some((own, other)) = own.zip(self.tracks.get(&id)) else { return Ok(()) };
                let since_us = now_us.saturating_sub(SHOWS_WITHIN_US);
                let is_sound = stage.server.troubled_us < Some(since_us)
                    && !stage.players[stage.stays[stay.0].player].disturbed_since(since_us);
                if is_sound && own.upset_us.max(other.upset_us) < since_us {
                    let is_due = self.is_out_of_sight(stage, &own.latest, &other.latest);
                    let away_m = distance_m(&own.latest, &other.latest);
                    require!(is_due, "{id:?} blinked out of the view of {stay}, {away_m} m away");
                    self.leaves += 1;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage.add("leaves_checked", self.leaves);
    }
}

fn distance_m(one: &Sighting, other: &Sighting) -> f32 {
    let [east, south] =
        [0, 1].map(|axis| metres(one.body.position[axis] - other.body.position[axis]));
    east.hypot(south)
}

impl Seams {
    /// The two may have turned and come nearer again since, a full view keeps only the nearest,
    /// and a full snapshot puts off the news that one hides.
    fn is_out_of_sight(&self, stage: &Stage, own: &Sighting, other: &Sighting) -> bool {
        let (settings, away_m) = (&stage.scenario.settings, distance_m(own, other));
        let pace = if stage.scenario.editions.is_empty() { 1.0 } else { MAX_PACE };
        let slack_m = stage.scenario.tuning.speed_m_per_s * pace;
        let is_nearer = |it: &Sighting| {
            it.instance == own.instance && distance_m(own, it) < away_m + 2.0 * slack_m
        };
        let sightings = self.tracks.values().map(|track| track.latest);
        other.sight.hidden_by & !own.sight.sees_through != 0
            || away_m > settings.view_m - slack_m
            || sightings.filter(is_nearer).nth(settings.view_entities).is_some()
    }
}
