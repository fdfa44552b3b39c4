//! No module fails. Each contract that serves has one mercenary, and a module that is off has no entity.

use std::collections::BTreeSet;

use throng_client::deal::{Duty, Retinue};
use throng_codec::play::Status;
use throng_core::hosting::State;

use super::{Checker, Verdict, require};
use crate::observation::Observation;
use crate::stage::Stage;

pub(super) struct Modules;

impl Checker for Modules {
    fn name(&self) -> &'static str {
        "modules"
    }

    fn observe(&mut self, stage: &Stage, _: Observation<'_>) -> Verdict {
        for module in stage.server.game.modules() {
            if let Some(entry) = module.take_entry() {
                return Err(format!("{} has logged: {}", module.manifest.name, entry.text));
            }
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        let sightings = stage.server.workers.iter().flat_map(|worker| worker.sightings());
        let mut mercenaries = BTreeSet::new();
        for (module, it) in sightings.filter_map(|it| Some((it.module?, it))) {
            let is_on = stage.server.game.module(module).is_some_and(|it| it.state() == State::On);
            require!(is_on, "{module} is off, and {:?} is still there", it.id);
            if it.status.is(Status::PET) && !it.status.is(Status::DEAD) {
                mercenaries.insert(it.id);
            }
        }
        for (_, session) in stage.playing() {
            for it in session.latest::<Retinue>().iter().flat_map(|it| it.mercenaries.iter()) {
                let is_there = it.entity.is_some_and(|id| mercenaries.remove(&id));
                require!(
                    is_there || it.duty == Duty::WAITING || session.hero().is_dead(),
                    "{it:?} is not in the world"
                );
            }
        }
        require!(mercenaries.is_empty(), "{mercenaries:?} are on nobody's panel");
        Ok(())
    }
}
