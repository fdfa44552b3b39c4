//! A character has one body at a time. Its save is never more than five seconds old, and a new body
//! begins just as the last one ended, or after a crash as it was last saved.

use std::collections::{BTreeMap, BTreeSet};

use throng_codec::EntityId;

use super::{Checker, Verdict, require};
use crate::observation::{Note, Observation, Saved};
use crate::server::{KEPT_FIELD, Sighting};
use crate::stage::Stage;
use crate::{Counts, Report};

const MAX_AGE_US: u64 = 5_000_000;

#[derive(Default)]
struct Life {
    /// Its body in this run of the server, as it was last seen.
    body: Option<Sighting>,
    saved: Option<Saved>,
    /// When it was last saved, or entered the world.
    fresh_us: u64,
}

#[derive(Default)]
pub(super) struct Saves {
    lives: BTreeMap<u64, Life>,
    ended: BTreeSet<EntityId>,
    judged: Counts,
}

impl Checker for Saves {
    fn name(&self) -> &'static str {
        "saves"
    }

    fn outlasts_a_crash(&self) -> bool {
        true
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(&Note::Saved(character, saved)) => {
                let life = self.lives.entry(character).or_default();
                (life.saved, life.fresh_us) = (Some(saved), stage.now_us);
            }
            Observation::Note(Note::Crashed) => {
                self.lives.values_mut().for_each(|life| life.body = None);
                self.ended.clear();
            }
            Observation::Ticked { shard } => {
                for (_, sighting) in &stage.server.workers[shard].stepped {
                    sighting
                        .character
                        .map_or(Ok(()), |character| self.see(stage, character, sighting))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn empty(&self, _: &Stage) -> Verdict {
        self.lives.iter().try_for_each(|(&character, life)| life.check_last_save(character))
    }

    fn report(&self, report: &mut Report) {
        report.coverage += self.judged.clone();
    }
}

impl Saves {
    fn see(&mut self, stage: &Stage, character: u64, sighting: &Sighting) -> Verdict {
        require!(!self.ended.contains(&sighting.id), "character {character} has two bodies");
        let life = self.lives.entry(character).or_default();
        if life.body.is_none_or(|body| body.id != sighting.id) {
            life.check_last_save(character)?;
            if let Some(saved) = life.saved {
                require!(
                    is_like(saved, sighting, false),
                    "character {character} does not begin with {saved:?}"
                );
                self.judged.add(
                    if life.body.is_some() { "stays_continued" } else { "stays_after_crashes" },
                    1,
                );
            }
            self.ended.extend(life.body.map(|body| body.id));
            life.fresh_us = stage.now_us;
        }
        life.body = Some(*sighting);
        let troubled_us = stage.server.troubled_us.unwrap_or(0).max(stage.database.troubled_us());
        let is_fresh = stage.now_us <= life.fresh_us.max(troubled_us) + MAX_AGE_US;
        require!(is_fresh, "character {character} has not been saved for five seconds");
        Ok(())
    }
}

impl Life {
    fn check_last_save(&self, character: u64) -> Verdict {
        let is_saved = self
            .body
            .is_none_or(|body| self.saved.is_some_and(|saved| is_like(saved, &body, true)));
        require!(
            is_saved,
            "the last save of character {character} is {:?}, and not how it ended",
            self.saved
        );
        Ok(())
    }
}

/// One who ends in an instance is saved at a haven, and one who has none begins anywhere.
fn is_like(saved: Saved, sighting: &Sighting, has_ended: bool) -> bool {
    let [x, y, _] = sighting.body.position;
    let is_anywhere = if has_ended { sighting.instance.copy > 0 } else { saved.position.is_none() };
    // Experience that was committed after the save is given on joining, and a new level restores health.
    let has_risen = !has_ended && (1..sighting.status.level).contains(&saved.level);
    saved.field == sighting.fields[KEPT_FIELD]
        && (has_risen || saved.health == sighting.vitals.health)
        && (is_anywhere || saved.position == Some([x, y]))
}
