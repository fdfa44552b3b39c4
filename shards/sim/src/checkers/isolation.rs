//! Each panic is reported once, for the instance that it struck. An instance that has ended lets
//! its players go, and closes. That nothing else is lost is for the other checkers to see.

use std::collections::BTreeSet;

use throng_core::Instance;

use super::{Checker, Verdict, require};
use crate::observation::{Note, Observation};
use crate::server::DOOM;
use crate::stage::Stage;
use crate::{Counts, Report};

#[derive(Default)]
pub(super) struct Isolation {
    unreported: Vec<Instance>,
    ending: BTreeSet<Instance>,
    outcomes: Counts,
}

impl Checker for Isolation {
    fn name(&self) -> &'static str {
        "isolation"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(&Note::Doomed(instance)) => self.unreported.push(instance),
            Observation::Note(Note::Panicked(shard, incident)) => {
                let (instance, fault) = (incident.instance, &incident.fault);
                let is_due = fault.message == DOOM && self.unreported.contains(&instance);
                require!(is_due, "shard {shard} reports {fault} in {instance:?}");
                self.unreported.retain(|&other| other != instance);
                let is_seamless = stage.server.game.is_seamless(instance);
                require!(incident.has_ended != is_seamless, "{incident:?} has the wrong outcome");
                self.ending.extend(incident.has_ended.then_some(instance));
                self.outcomes
                    .add(if is_seamless { "regions_rebuilt" } else { "instances_ended" }, 1);
            }
            Observation::Note(Note::Closed(instance)) => _ = self.ending.remove(instance),
            Observation::Ticked { .. } => {
                require!(self.unreported.is_empty(), "nobody reported {:?}", self.unreported);
            }
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, _: &Stage) -> Verdict {
        require!(self.ending.is_empty(), "{:?} has ended and is still open", self.ending);
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage += self.outcomes.clone();
    }
}
