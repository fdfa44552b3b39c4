//! Each update gives a client the exact state that the entity had, and nothing that the client may
//! not know. At rest, a view holds all that it should.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use throng_client::{Entity, EntityId, Event, Session};
use throng_codec::play::Status;
use throng_codec::quantise::quanta_to_metres;
use throng_codec::snapshot::State;
use throng_core::{Audience, Instance};

use super::{Checker, Verdict, require};
use crate::Report;
use crate::observation::Observation;
use crate::server::{FIELDS, Sighting};
use crate::stage::Stage;
use crate::stay::StayId;

/// An entity stays in a view up to this far beyond its edge.
const EDGE_M: f32 = 2.0;

/// A full view keeps an entity until another is nearer by this factor.
const LOYALTY: f32 = 0.92;

const ROUNDING_M: f32 = 0.05;

/// What observers can be shown of an entity.
#[derive(Clone, Copy, PartialEq)]
struct Shown {
    instance: Instance,
    state: State,
    fields: [u16; FIELDS.len()],
    status: Status,
    hidden_by: u32,
}

#[derive(Default)]
struct History {
    /// Each with the tick from which it holds. Changes are forgotten once no datagram can have them.
    changes: Vec<(u64, Shown)>,
    /// Every way of hiding that it has ever seen through.
    has_seen_through: u32,
}

#[derive(Default)]
pub(super) struct Views {
    /// It is only looked up.
    histories: FxHashMap<EntityId, History>,
    /// What each client's events say is in its view.
    entered: BTreeMap<StayId, BTreeSet<EntityId>>,
    updates: u64,
}

impl Checker for Views {
    fn name(&self) -> &'static str {
        "views"
    }

    fn observe(&mut self, stage: &Stage, observation: Observation<'_>) -> Verdict {
        match observation {
            Observation::Ticked { shard } => {
                let stepped = &stage.server.workers[shard].stepped;
                stepped.iter().for_each(|(tick, sighting)| self.record(*tick, sighting));
            }
            Observation::Event { stay, event } if stage.is_watched(stay) => {
                let entered = self.entered.entry(stay).or_default();
                let (id, in_turn) = match *event {
                    Event::Enter(id) => (id, entered.insert(id)),
                    Event::Update(id) => (id, entered.contains(&id)),
                    Event::Leave(id) => (id, entered.remove(&id)),
                    _ => return Ok(()),
                };
                require!(in_turn, "{stay} got {event:?} out of turn");
                if !matches!(event, Event::Leave(_)) {
                    self.check_update(stage, stay, id).map_err(|it| format!("{stay} {it}"))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn settled(&self, stage: &Stage) -> Verdict {
        let sightings = stage.server.workers.iter().flat_map(|worker| worker.sightings());
        let truth: BTreeMap<_, _> = sightings.map(|sighting| (sighting.id, sighting)).collect();
        for (stay, session) in stage.playing() {
            let held: BTreeSet<_> = session.entities().map(Entity::id).collect();
            let agree = self.entered.get(&stay.id).map_or(held.is_empty(), |it| *it == held);
            require!(
                agree || !stage.is_watched(stay.id),
                "the events of {} do not add up to its view",
                stay.id
            );
            let own = stay.entity.and_then(|id| truth.get(&id)).ok_or("a player has no entity")?;
            check_view(stage, session, own, &truth).map_err(|it| format!("{} {it}", stay.id))?;
        }
        Ok(())
    }

    fn report(&self, report: &mut Report) {
        report.coverage.add("updates_checked", self.updates);
    }
}

impl Views {
    fn record(
        &mut self,
        tick: u64,
        &Sighting { id, instance, state, fields, status, sight, .. }: &Sighting,
    ) {
        /// Over two seconds at any tick rate, which is more than a ghost's life and a delay.
        const KEPT_CHANGES: usize = 320;
        let History { changes, has_seen_through } = self.histories.entry(id).or_default();
        *has_seen_through |= sight.sees_through;
        let shown = Shown { instance, state, fields, status, hidden_by: sight.hidden_by };
        if changes.last().is_none_or(|(_, last)| *last != shown) {
            if changes.len() == 2 * KEPT_CHANGES {
                changes.drain(..KEPT_CHANGES);
            }
            changes.push((tick, shown));
        }
    }

    fn check_update(&mut self, stage: &Stage, stay: StayId, id: EntityId) -> Verdict {
        let stay = &stage.stays[stay.0];
        let Some(seen) = stay.session.as_ref().and_then(|it| it.entity(id)) else { return Ok(()) };
        require!(stay.entity != Some(id), "sees itself");
        let history = self.histories.get(&id).ok_or_else(|| format!("sees the phantom {id:?}"))?;
        let (tick, state) = seen.latest();
        // A shard that stalls while it transmits can send a state that is older than all of these.
        let Some((_, shown)) = history.changes.iter().rfind(|(from, _)| *from <= tick) else {
            return Ok(());
        };
        let instance = stay.session.as_ref().and_then(|session| stage.instance_of(session));
        require!(instance == Some(shown.instance), "sees {id:?}, which is in {:?}", shown.instance);
        require!(state == shown.state, "has {id:?} as {state:?}, not {:?}", shown.state);
        check_fields(stage, id, Audience::Public, shown.fields, |number| seen.field(number))?;
        let status = seen.status();
        require!(status == shown.status, "has {id:?} as {status:?}, not {:?}", shown.status);
        if shown.hidden_by != 0 {
            let own = stay.entity.and_then(|own| self.histories.get(&own));
            let blind_to = !own.map_or(0, |own| own.has_seen_through);
            require!(shown.hidden_by & blind_to == 0, "was sent {id:?}, which hides from it");
        }
        self.updates += 1;
        Ok(())
    }
}

fn check_view(
    stage: &Stage,
    session: &Session,
    own: &Sighting,
    truth: &BTreeMap<EntityId, Sighting>,
) -> Verdict {
    check_fields(stage, own.id, Audience::Owner, own.fields, |number| session.my_field(number))?;
    require!(stage.instance_of(session) == Some(own.instance), "should be in {:?}", own.instance);
    let settings = &stage.scenario.settings;
    let visible = |other: &Sighting| {
        other.instance == own.instance && other.sight.hidden_by & !own.sight.sees_through == 0
    };
    let distance_m = |other: &Sighting| {
        let offset = |axis: usize| other.state.position[axis] - own.state.position[axis];
        quanta_to_metres(offset(0)).hypot(quanta_to_metres(offset(1)))
    };

    let (mut count, mut farthest_m) = (0, 0.0_f32);
    for seen in session.entities() {
        let (id, (_, state)) = (seen.id(), seen.latest());
        let other = truth.get(&id).ok_or_else(|| format!("sees the phantom {id:?}"))?;
        require!(visible(other), "sees {id:?}, which hides from it or is elsewhere");
        require!(state == other.state, "has {id:?} as {state:?}, not {:?}", other.state);
        check_fields(stage, id, Audience::Public, other.fields, |number| seen.field(number))?;
        let status = seen.status();
        require!(status == other.status, "has {id:?} as {status:?}, not {:?}", other.status);
        let kind = session.field_number("kind").and_then(|number| seen.field(number));
        require!(kind == Some(&other.kind.0.to_le_bytes()), "has the kind of {id:?} as {kind:?}");
        (count, farthest_m) = (count + 1, farthest_m.max(distance_m(other)));
    }
    require!(farthest_m < settings.view_m + EDGE_M + ROUNDING_M, "sees {farthest_m} m far");
    require!(count <= settings.view_entities, "sees {count} entities");

    let reach_m = if count == settings.view_entities { farthest_m * LOYALTY } else { f32::MAX };
    let reach_m = reach_m.min(settings.view_m) - ROUNDING_M;
    for other in truth.values().filter(|other| other.id != own.id && visible(other)) {
        let (id, away_m) = (other.id, distance_m(other));
        require!(away_m > reach_m || session.entity(id).is_some(), "misses {id:?} at {away_m} m");
    }
    Ok(())
}

/// A client has exactly the fields that `audience` is told.
fn check_fields<'a>(
    stage: &Stage,
    id: EntityId,
    audience: Audience,
    values: [u16; FIELDS.len()],
    read: impl Fn(u8) -> Option<&'a [u8]>,
) -> Verdict {
    for (index, (name, told)) in FIELDS.into_iter().enumerate() {
        let (held, value) = (read(stage.server.field_numbers[index]), values[index].to_le_bytes());
        let due = (told >= audience).then_some(&value[..]);
        require!(held == due, "has the {name} of {id:?} as {held:?}, not {due:?}");
    }
    Ok(())
}
