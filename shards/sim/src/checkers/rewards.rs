//! What a kill grants a player reaches it once, and a client's experience follows from the rewards
//! that it is told of.

use std::collections::BTreeMap;

use throng_client::{EntityId, Event};
use throng_core::Happening;

use super::{Checker, Verdict, require};
use crate::content::LEVEL_COST;
use crate::observation::{Note, Observation};
use crate::stage::Stage;
use crate::stay::StayId;
use crate::{Counts, Report};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Granted,
    Rewarded,
    Told,
}

#[derive(Default)]
struct Account {
    /// All experience by the first sheet and the rewards since.
    due: Option<u64>,
    /// The sheet that follows a reward may be in a later datagram.
    awaits_sheet: bool,
}

#[derive(Default)]
pub(super) struct Rewards {
    /// By creature and player. A creature dies only once.
    steps: BTreeMap<(EntityId, EntityId), Step>,
    accounts: BTreeMap<StayId, Account>,
    judged: Counts,
}

impl Checker for Rewards {
    fn name(&self) -> &'static str {
        "rewards"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(&Note::Happened(_, Happening::Granted { creature, player })) => {
                self.advance(creature, player, None, Step::Granted)?;
            }
            Observation::Note(&Note::Happened(_, Happening::Rewarded { creature, player })) => {
                self.advance(creature, player, Some(Step::Granted), Step::Rewarded)?;
                self.judged.add("kills_rewarded", 1);
            }
            Observation::Event { stay, event: Event::Rewarded(reward) } => {
                let creatures = &stage.server.game.rulebook().content().rules.creatures;
                if let Some((creature, player)) = reward.entity.zip(stage.stays[stay.0].entity)
                    && creatures.get(reward.cause).is_some()
                {
                    self.advance(creature, player, Some(Step::Rewarded), Step::Told)?;
                }
                let account = self.accounts.entry(stay).or_default();
                account.due = account.due.map(|due| due + reward.experience);
                account.awaits_sheet = true;
                self.judged.add("rewards_checked", account.due.is_some().into());
                self.judged.add("levels_gained", reward.levels.into());
            }
            Observation::Event { stay, event: Event::SheetChanged } => {
                self.accounts.entry(stay).or_default().awaits_sheet = false;
            }
            // Only by now has it taken all events that its sheet reflects.
            Observation::Applied { stay, .. } => self.check_sheet(stage, stay)?,
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        for ((creature, player), _) in self.steps.iter().filter(|(_, it)| **it == Step::Granted) {
            let is_there = stage.server.workers.iter().any(|it| it.ids().contains(player));
            require!(!is_there, "{player:?} has not got what {creature:?} granted it");
        }
        for (stay, _) in stage.playing() {
            let is_late = self.accounts.get(&stay.id).is_some_and(|it| it.awaits_sheet);
            require!(!is_late, "{} has a reward and no new sheet", stay.id);
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage += self.judged.clone();
    }
}

impl Rewards {
    fn advance(
        &mut self,
        creature: EntityId,
        player: EntityId,
        from: Option<Step>,
        to: Step,
    ) -> Verdict {
        let before = self.steps.insert((creature, player), to);
        require!(before == from, "{player:?} is {to:?} for {creature:?}, after {before:?}");
        Ok(())
    }

    fn check_sheet(&mut self, stage: &Stage, stay: StayId) -> Verdict {
        let account = self.accounts.get_mut(&stay).filter(|it| !it.awaits_sheet);
        if let Some((account, session)) = account.zip(stage.stays[stay.0].session.as_ref())
            && let sheet = session.hero().sheet()
            && sheet.next_level > 0
        {
            let shown = u64::from(sheet.level - 1) * LEVEL_COST + sheet.experience;
            let due = *account.due.get_or_insert(shown);
            require!(shown == due, "{stay} has {shown} experience, and rewards for {due}");
        }
        Ok(())
    }
}
