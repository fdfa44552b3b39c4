//! An entity's health follows from its hits, on whichever shards it takes them.
//!
//! The content has no regeneration, so all else that changes health sets it: a new level, a
//! respawn, and a creature's evading. Those may fall between any two hits of a tick.

use rustc_hash::{FxHashMap, FxHashSet};
use throng_codec::EntityId;
use throng_codec::play::{Hit, HitKind};
use throng_content::schema::Stat;
use throng_core::{Happening, Kind};

use super::{Checker, Verdict, require};
use crate::observation::{Note, Observation};
use crate::server::Sighting;
use crate::stage::Stage;
use crate::{Counts, Report};

#[derive(Default)]
pub(super) struct Health {
    /// Each entity's health and level when it was last seen. All three are only looked up.
    known: FxHashMap<EntityId, (u32, u8)>,
    /// Its hits since.
    hits: FxHashMap<EntityId, Vec<Hit>>,
    /// Those that have evaded since.
    evaded: FxHashSet<EntityId>,
    judged: Counts,
}

impl Checker for Health {
    fn name(&self) -> &'static str {
        "health"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(&Note::Happened(_, Happening::Hit(hit))) => {
                self.hits.entry(hit.target).or_default().push(hit);
            }
            Observation::Note(&Note::Happened(_, Happening::Evaded(id))) => {
                self.evaded.insert(id);
            }
            Observation::Ticked { shard } => {
                let stepped = stage.server.workers[shard].stepped.iter();
                for (_, sighting) in stepped.filter(|(_, it)| it.status.level > 0) {
                    self.see(stage, sighting)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage += self.judged.clone();
    }
}

impl Health {
    fn see(&mut self, stage: &Stage, sighting: &Sighting) -> Verdict {
        let (id, now) = (sighting.id, (sighting.vitals.health, sighting.status.level));
        let hits = self.hits.remove(&id).unwrap_or_default();
        let has_evaded = self.evaded.remove(&id);
        let Some((before, level)) = self.known.insert(id, now) else { return Ok(()) };
        if hits.is_empty() && before == now.0 {
            return Ok(());
        }

        let rules = &stage.server.game.rulebook().content().rules;
        let mut resets = Vec::new();
        if sighting.kind == Kind::PLAYER {
            let most = rules.stats[&Stat::Health].base;
            let has_been_dead = before == 0 || hits.iter().any(|hit| hit.is_fatal);
            resets.extend((now.1 > level).then_some(most as u32));
            resets.extend(has_been_dead.then_some((most * rules.death.restored) as u32));
        } else if has_evaded {
            let creature = rules.creatures.get(sighting.kind.0);
            resets.extend(creature.map(|it| it.stats[&Stat::Health] as u32));
        }
        let mut possible = [&[before], &resets[..]].concat();
        for hit in &hits {
            possible = possible.into_iter().filter_map(|health| after(health, hit)).collect();
            possible.extend(&resets);
            self.judged.add(name_of(hit), 1);
        }
        require!(
            possible.contains(&now.0),
            "the health of {id:?} went from {before} to {} by {hits:?}",
            now.0
        );
        Ok(())
    }
}

/// None if that hit cannot have met that health.
fn after(health: u32, hit: &Hit) -> Option<u32> {
    let left = match hit.kind {
        HitKind::HEALING => health + hit.amount,
        _ => health.checked_sub(hit.amount)?,
    };
    (health > 0 && hit.is_fatal == (left == 0)).then_some(left)
}

fn name_of(hit: &Hit) -> &'static str {
    match hit.kind {
        HitKind::HEALING => "heals_checked",
        _ if hit.is_periodic => "pulses_checked",
        _ => "hits_checked",
    }
}
