//! A spell that is sent to a target lands on it exactly once, unless that ceases to exist.

use std::collections::{BTreeMap, BTreeSet};

use throng_codec::EntityId;
use throng_core::Happening;

use super::{Checker, Verdict, require};
use crate::observation::{Note, Observation};
use crate::stage::Stage;
use crate::{Counts, Report};

#[derive(Default)]
pub(super) struct Impacts {
    /// By target, source and serial, the shards that sent them. A creature that evades counts its
    /// casts anew, so there can be several.
    under_way: BTreeMap<(EntityId, EntityId, u32), Vec<usize>>,
    landed: Counts,
}

impl Checker for Impacts {
    fn name(&self) -> &'static str {
        "impacts"
    }

    fn observe(&mut self, _: &Stage, observation: Observation<'_>) -> Verdict {
        let Observation::Note(&Note::Happened(shard, happening)) = observation else {
            return Ok(());
        };
        match happening {
            Happening::Sent { source, serial, target } => {
                self.under_way.entry((target, source, serial)).or_default().push(shard);
            }
            Happening::Landed { source, serial, target } => {
                let key = (target, source, serial);
                let from = self.under_way.get_mut(&key).and_then(Vec::pop);
                require!(from.is_some(), "spell {serial} of {source:?} landed twice on {target:?}");
                if self.under_way[&key].is_empty() {
                    self.under_way.remove(&key);
                }
                self.landed.add("spells_landed", 1);
                self.landed.add("spells_across_borders", (from != Some(shard)).into());
            }
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        let alive: BTreeSet<_> = stage.server.workers.iter().flat_map(|it| it.ids()).collect();
        for (target, source, serial) in self.under_way.keys() {
            require!(
                !alive.contains(target),
                "spell {serial} of {source:?} has not reached {target:?}"
            );
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage += self.landed.clone();
    }
}
