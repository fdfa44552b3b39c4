//! Each fatal hit is one death, nobody dies twice without coming back, and only players come back.

use rustc_hash::FxHashSet;
use throng_codec::EntityId;
use throng_codec::play::Status;
use throng_core::{Happening, Kind};

use super::{Checker, Verdict, require};
use crate::observation::{Note, Observation};
use crate::server::Sighting;
use crate::stage::Stage;
use crate::{Counts, Report};

#[derive(Default)]
pub(super) struct Deaths {
    /// The target of a fatal hit, whose death is the next thing to happen to it.
    dying: Option<EntityId>,
    /// Both sets are only looked up.
    dead: FxHashSet<EntityId>,
    players: FxHashSet<EntityId>,
    judged: Counts,
}

impl Checker for Deaths {
    fn name(&self) -> &'static str {
        "deaths"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(&Note::Happened(_, Happening::Hit(hit))) => {
                self.check_nobody_is_dying()?;
                // A player can land, come back and be hit within one tick.
                if hit.amount > 0 && self.players.contains(&hit.target) {
                    self.dead.remove(&hit.target);
                }
                self.dying = hit.is_fatal.then_some(hit.target);
            }
            Observation::Note(&Note::Happened(_, Happening::Died(id))) => {
                require!(self.dead.insert(id), "{id:?} died twice");
                require!(self.dying.take() == Some(id), "{id:?} died without a fatal hit");
                let is_player = self.players.contains(&id);
                self.judged.add(if is_player { "players_died" } else { "creatures_died" }, 1);
            }
            Observation::Ticked { shard } => {
                self.check_nobody_is_dying()?;
                let stepped = stage.server.workers[shard].stepped.iter();
                for (_, sighting) in stepped.filter(|(_, it)| it.status.level > 0) {
                    self.see(sighting)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        for (stay, _) in stage.playing() {
            let is_dead = stay.entity.is_some_and(|id| self.dead.contains(&id));
            require!(!is_dead, "{} has not come back to life", stay.id);
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage += self.judged.clone();
    }
}

impl Deaths {
    fn check_nobody_is_dying(&self) -> Verdict {
        self.dying.map_or(Ok(()), |id| Err(format!("{id:?} took a fatal hit and did not die")))
    }

    fn see(&mut self, &Sighting { id, kind, status, vitals, .. }: &Sighting) -> Verdict {
        let (is_dead, health) = (status.is(Status::DEAD), vitals.health);
        require!(is_dead == (health == 0), "{id:?} has {health} health and is {status:?}");
        // A character that was saved dead enters so.
        if kind == Kind::PLAYER && self.players.insert(id) && is_dead {
            self.dead.insert(id);
        }
        if is_dead {
            require!(self.dead.contains(&id), "{id:?} is dead and has not died");
        } else if self.dead.remove(&id) {
            require!(kind == Kind::PLAYER, "the creature {id:?} has come back to life");
            self.judged.add("respawns", 1);
        }
        Ok(())
    }
}
