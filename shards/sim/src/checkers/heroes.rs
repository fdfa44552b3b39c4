//! At rest each client's hero is what the server has, and no duel, pet or match is left half done.

use std::collections::BTreeMap;

use throng_client::game::{Ending, Status};
use throng_client::{EntityId, Event};

use super::{Checker, Verdict, require};
use crate::observation::{Note, Observation};
use crate::server::Sighting;
use crate::stage::Stage;
use crate::{Counts, Report};

#[derive(Default)]
pub(super) struct Heroes {
    met: Counts,
}

impl Checker for Heroes {
    fn name(&self) -> &'static str {
        "heroes"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        let name = match observation {
            Observation::Note(Note::Summoned(_)) => "pets_summoned",
            Observation::Event { stay, event } => match event {
                Event::DuelNews(news) if news.ending == Some(Ending::WON) => "duels_won",
                Event::MatchNews(news) if news.ending == Some(Ending::WON) => "matches_won",
                Event::BindingsChanged => {
                    let Some(session) = &stage.stays[stay.0].session else { return Ok(()) };
                    match session.hero().bindings().next() {
                        Some(binding) if binding.is_locked => "dungeon_lockouts",
                        Some(_) => "dungeon_bindings",
                        None => return Ok(()),
                    }
                }
                _ => return Ok(()),
            },
            _ => return Ok(()),
        };
        self.met.add(name, 1);
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        let sightings = stage.server.workers.iter().flat_map(|worker| worker.sightings());
        let truth: BTreeMap<_, _> = sightings.map(|sighting| (sighting.id, sighting)).collect();
        let is_bound_to =
            |id: EntityId, own: &Sighting| truth.get(&id).is_some_and(|it| it.bond == Some(own.id));
        for (stay, session) in stage.playing() {
            let Some(own) = stay.entity.and_then(|id| truth.get(&id)) else { continue };
            let (id, hero, fields) = (stay.id, session.hero(), session.my_fields());
            let team = hero.battleground().map_or(0, |it| it.team);
            let shown = (hero.sheet().level, hero.is_dead(), hero.duel(), fields.vitals().health);
            let due = (own.status.level, own.status.is(Status::DEAD), own.bond, own.vitals.health);
            require!(
                shown == due,
                "{id} has its level, death, duel and health as {shown:?}, not {due:?}"
            );
            require!(team == 0 && own.status.team == 0, "the match of {id} has not ended");
            require!(!own.status.is(Status::FIGHTING), "the fight of {id} has not ended");
            for other in hero.duel().into_iter().chain(hero.pet()) {
                require!(is_bound_to(other, own), "{id} is bound to {other:?}, and that not to it");
            }
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage += self.met.clone();
    }
}
