//! An action reaches its target exactly once, wherever that is or goes, unless it ceases to exist.

use std::collections::{BTreeMap, BTreeSet};

use throng_codec::EntityId;

use super::{Checker, Verdict, require};
use crate::Report;
use crate::observation::{Note, Observation};
use crate::stage::Stage;

#[derive(Default)]
pub(super) struct Actions {
    /// The blows that have not landed, with their targets.
    under_way: BTreeMap<u32, EntityId>,
    /// The blows that each entity has had.
    wounds: BTreeMap<EntityId, u32>,
}

impl Checker for Actions {
    fn name(&self) -> &'static str {
        "actions"
    }

    fn observe(&mut self, _: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(&Note::Swung(number, target)) => {
                let is_new = self.under_way.insert(number, target).is_none();
                require!(is_new, "blow {number} was swung twice");
            }
            Observation::Note(&Note::Struck(number, struck, wounds)) => {
                let target = self.under_way.remove(&number);
                require!(target.is_some(), "blow {number} landed twice");
                require!(target == Some(struck), "blow {number} for {target:?} struck {struck:?}");
                let due = *self.wounds.entry(struck).and_modify(|count| *count += 1).or_insert(1);
                require!(wounds == due, "{struck:?} has {wounds} wounds from {due} blows");
            }
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        let alive: BTreeSet<_> = stage.server.workers.iter().flat_map(|it| it.ids()).collect();
        for (number, target) in &self.under_way {
            require!(!alive.contains(target), "blow {number} has not reached {target:?}");
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage.add("blows_landed", self.wounds.values().copied().map(u64::from).sum());
    }
}
