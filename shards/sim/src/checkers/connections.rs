//! No connection ends without a cause, and everybody who wants to play does in the end.

use std::collections::BTreeMap;

use throng_client::{CloseReason, Event};

use super::wire::Wire;
use super::{Checker, Verdict, require};
use crate::link::MAX_DELAY_US;
use crate::observation::{Note, Observation, Sender};
use crate::stage::Stage;
use crate::stay::{Stay, StayId};
use crate::{Counts, Report};

/// A slow and lossy link can add this much silence to an outage.
const SLOW_LINK_US: u64 = 3 * MAX_DELAY_US;

/// The same for a sound link, whose last datagram before the outage may be a little old.
const SOUND_LINK_US: u64 = 600_000;

#[derive(Default)]
pub(super) struct Connections {
    /// The stays that have yet to be accepted, by their attempts.
    dialing: BTreeMap<u64, StayId>,
    /// Each stay's place in the order of admission, which under delay is not that of dialing.
    admitted: BTreeMap<StayId, usize>,
    endings: Counts,
}

impl Checker for Connections {
    fn name(&self) -> &'static str {
        "connections"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Note(&Note::Dialed { stay, attempt, .. }) => {
                self.dialing.insert(attempt, stay);
            }
            Observation::Sent { sender: Sender::Shard(_), datagram } => {
                if let Some(Wire::Accept { attempt, .. }) = Wire::read(datagram)
                    && let Some(stay) = self.dialing.remove(&attempt)
                {
                    self.admitted.insert(stay, self.admitted.len());
                }
            }
            Observation::Event {
                stay,
                event: Event::Closed(close) | Event::Interrupted(close),
            } => {
                let cause = self.cause(stage, &stage.stays[stay.0], close.reason);
                let cause = cause.ok_or_else(|| format!("{stay} ended for no cause: {close}"))?;
                self.endings.add(cause, 1);
            }
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        for (index, player) in stage.players.iter().enumerate() {
            let current = stage.current_stay(index);
            let plays =
                current.is_some_and(|stay| stay.playing().is_some() || stay.place.is_some());
            require!(
                plays || !player.present,
                "player {index} is neither back in the world nor queued"
            );
            for &id in player.stays.iter().filter(|&&id| Some(id) != current.map(|it| it.id)) {
                require!(stage.stays[id.0].session.is_none(), "{id} should have ended");
            }
        }
        Ok(())
    }

    fn empty(&self, stage: &Stage) -> Verdict {
        self.settled(stage)
    }

    fn report(&self, report: &mut Report) {
        report.coverage += self.endings.clone();
    }
}

impl Connections {
    fn cause(&self, stage: &Stage, stay: &Stay, reason: CloseReason) -> Option<&'static str> {
        let player = &stage.players[stay.player];
        let place = self.admitted.get(&stay.id);
        let replaced = stay.is_superseded
            || place.is_some() && player.stays.iter().any(|id| self.admitted.get(id) > place);
        let troubled = stage.server.troubled_us >= Some(stay.dialed_us);
        let hindered = troubled || stay.moved || player.disturbed_since(stay.dialed_us);
        Some(match reason {
            CloseReason::LEFT if stay.leaving => "ended_by_leaving",
            CloseReason::REPLACED if replaced => "ended_by_replacement",
            CloseReason::TIMED_OUT if stay.deaf => "ended_by_deafness",
            // Its farewells were lost.
            CloseReason::TIMED_OUT if replaced && hindered => "ended_by_replacement",
            CloseReason::TIMED_OUT if was_cut_off(stage, stay) => "ended_by_outage",
            // A handshake is two round trips, which must fit one timeout.
            CloseReason::TIMED_OUT if stay.entity.is_none() && hindered => "ended_in_handshake",
            // The Accept went to the old address, and the cookie does not hold for the new one.
            CloseReason::SPENT_TOKEN if stay.moved && place.is_some() => "ended_in_handshake",
            // A stalled shard holds on to the ids of connections that have been replaced.
            CloseReason::SERVER_FULL if troubled => "ended_in_handshake",
            _ => return None,
        })
    }
}

/// Whether recent outages and stalls add up to a timeout. If the server gave up first and its
/// farewells were lost, the client notices one timeout later.
fn was_cut_off(stage: &Stage, stay: &Stay) -> bool {
    let player = &stage.players[stay.player];
    let from_us = stage.now_us.saturating_sub(2 * stage.timeout_us() + SLOW_LINK_US);
    let from_us = from_us.max(stay.dialed_us);
    let outages = player.outages.iter().chain(&stage.server.stalls);
    let cut_us: u64 =
        outages.map(|it| it.end.min(stage.now_us).saturating_sub(it.start.max(from_us))).sum();
    let slack_us = if player.disturbed_since(from_us) { SLOW_LINK_US } else { SOUND_LINK_US };
    cut_us + slack_us >= stage.timeout_us()
}
