//! What a client cannot foresee: what the rules do to its body, and doors that it has yet to hear of.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use throng_client::{EntityId, Key, Session};
use throng_codec::play::Status;
use throng_codec::quantise::units;
use throng_codec::{Body, Mode};
use throng_core::{Happening, Kind};

use crate::server::Sighting;
use crate::stage::Stage;

/// From a door's middle to its end, and on by as far as a client predicts ahead.
const DOOR_REACH_M: f32 = 10.0;

struct Door {
    latest: Sighting,
    is_shut: bool,
    changed_us: u64,
}

#[derive(Default)]
pub(super) struct Forces {
    /// It is only looked up.
    players: FxHashMap<EntityId, Sighting>,
    doors: BTreeMap<EntityId, Door>,
    /// How many spells that are no hits have landed on each player since it was last seen. A slow
    /// can hold for a tick's first step and be cleansed before its second, and then leaves no trace.
    enchantments: BTreeMap<EntityId, u32>,
}

impl Forces {
    /// Says whether it is a player whose body the rules have changed since it was last seen.
    pub fn see(&mut self, now_us: u64, &latest: &Sighting) -> bool {
        if latest.kind.0 == Key::of("door").0 {
            let is_shut = !latest.status.is(Status::USED);
            let known = self.doors.get(&latest.id).filter(|it| it.is_shut == is_shut);
            let changed_us = known.map_or(now_us, |door| door.changed_us);
            self.doors.insert(latest.id, Door { latest, is_shut, changed_us });
        }
        if latest.kind != Kind::PLAYER {
            return false;
        }
        let is_enchanted = self.enchantments.remove(&latest.id) > Some(0);
        self.players.insert(latest.id, latest).is_some_and(|it| is_forced(&it, &latest))
            || is_enchanted
    }

    pub fn note(&mut self, happening: Happening) {
        match happening {
            Happening::Landed { target, .. } if self.players.contains_key(&target) => {
                *self.enchantments.entry(target).or_default() += 1;
            }
            Happening::Hit(hit) if !hit.is_periodic && hit.source != hit.target => {
                self.enchantments.entry(hit.target).and_modify(|it| *it = it.saturating_sub(1));
            }
            _ => {}
        }
    }

    pub fn forget(&mut self, now_us: u64, id: EntityId) {
        self.doors.entry(id).and_modify(|door| (door.is_shut, door.changed_us) = (false, now_us));
    }

    /// Whether a door near the client has changed since then, or is not as the client has it.
    pub fn is_door_in_doubt(&self, stage: &Stage, session: &Session, since_us: u64) -> bool {
        let Some((_, body)) = session.my_body() else { return false };
        self.doors.iter().any(|(&id, Door { latest, is_shut, changed_us })| {
            let offset = |axis: usize| (latest.body.position[axis] - body.position[axis]).abs();
            offset(0).max(offset(1)) < units(DOOR_REACH_M)
                && stage.instance_of(session) == Some(latest.instance)
                && (*changed_us >= since_us
                    || session.entity(id).and_then(|it| it.barrier()).is_some() != *is_shut)
        })
    }
}

/// It moves without an input.
pub(super) fn is_adrift(body: &Body) -> bool {
    body.mode != Mode::GROUNDED || body.push_ticks > 0
}

/// The steps of a push are foreseen, once the client knows of it.
fn is_forced(before: &Sighting, after: &Sighting) -> bool {
    let [old, new] = [before.body, after.body];
    let has_blinked = after.vitals.stamina < before.vitals.stamina;
    // The end of a fear can cut a push short by as little as a step.
    let is_push_on_course = match new.push_ticks {
        0 => old.push_ticks == 0,
        ticks => new.push == old.push && ticks <= old.push_ticks,
    };
    // Until its first input, and after a long silence, the server moves it on its own.
    let has_drifted = after.unsteered && (is_adrift(&old) || is_adrift(&new));
    has_blinked
        || has_drifted
        || !is_push_on_course
        || (old.speed, old.gait) != (new.speed, new.gait)
}
