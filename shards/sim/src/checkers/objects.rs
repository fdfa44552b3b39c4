//! However many reach for a chest, only one gets something each time that it is spent.

use std::collections::BTreeMap;

use throng_client::{EntityId, Event, Key};
use throng_codec::play::{Denial, Status};

use super::{Checker, Verdict, require};
use crate::observation::Observation;
use crate::stage::Stage;
use crate::{Counts, Report};

const CHEST: Key = Key::of("chest");

#[derive(Default)]
struct Chest {
    /// While it is spent, the tick from which it may be whole again.
    reset_tick: Option<u64>,
    /// The times that it was spent and no client has been rewarded for.
    unclaimed: u32,
}

#[derive(Default)]
pub(super) struct Objects {
    chests: BTreeMap<EntityId, Chest>,
    judged: Counts,
}

impl Checker for Objects {
    fn name(&self) -> &'static str {
        "objects"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Ticked { shard } => {
                let stepped = stage.server.workers[shard].stepped.iter();
                for &(tick, it) in stepped.filter(|(_, it)| it.kind.0 == CHEST.0) {
                    let chest = self.chests.entry(it.id).or_default();
                    if !it.status.is(Status::USED) {
                        chest.reset_tick = None;
                    // It can become whole and be spent again within one tick.
                    } else if chest.reset_tick.is_none_or(|reset_tick| tick >= reset_tick) {
                        chest.reset_tick = Some(tick + reset_ticks(stage));
                        chest.unclaimed += 1;
                    }
                }
            }
            Observation::Event { stay, event: Event::Rewarded(reward) }
                if reward.cause == CHEST =>
            {
                let id = reward.entity.ok_or("a chest's reward names no entity")?;
                let unclaimed = &mut self.chests.entry(id).or_default().unclaimed;
                require!(*unclaimed > 0, "{stay} got what another had taken from {id:?}");
                *unclaimed -= 1;
                self.judged.add("chests_opened", 1);
            }
            Observation::Event { event: Event::Denied(denied), .. } => {
                let has_lost = (denied.subject, denied.reason) == (CHEST, Denial::SPENT);
                self.judged.add("chests_contested", has_lost.into());
            }
            _ => {}
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage += self.judged.clone();
    }
}

fn reset_ticks(stage: &Stage) -> u64 {
    let chest = stage.server.game.rulebook().content().rules.objects.get(CHEST);
    let reset_s = chest.and_then(|chest| chest.reset_s).expect("chests reset");
    (reset_s * f32::from(stage.scenario.tuning.tick_hz)) as u64
}
