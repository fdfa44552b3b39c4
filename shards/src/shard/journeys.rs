//! Warps, teleports, and the first way into the world.
//!
//! A traveller stays where it is until the loader has found it a place to stand and, for an
//! instance that is not seamless, the steward has named the host. Then it is handed straight there.
//! In a cluster the realm first says whether the instance is on this node at all.

use std::collections::BTreeMap;

use throng_codec::EntityId;
use throng_core::Destination;

use super::Shard;
use super::handoff::Landing;
use crate::Counter;
use crate::lanes::{JourneyId, Peers, STEWARD, ToSteward};
use crate::zone::LOBBY;

#[derive(Clone, Copy, Default, PartialEq)]
enum Query<T> {
    #[default]
    Unasked,
    Asked,
    Answered(T),
}

struct Journey {
    serial: u64,
    to: Destination,
    place: Query<[i32; 3]>,
    /// An answer is a ticket.
    host: Query<u8>,
    /// When to ask the realm next, unless there is no need to.
    ask_tick: Option<u64>,
}

impl Journey {
    fn cancel(&self, peers: &mut Peers) {
        if let Query::Answered(_) = self.host {
            peers.tell_steward(ToSteward::Return(self.to.instance, 1));
        }
    }
}

/// One for each entity at most.
#[derive(Default)]
pub(super) struct Journeys {
    pending: BTreeMap<EntityId, Journey>,
    begun: u64,
}

impl Journeys {
    pub fn has(&self, entity: EntityId) -> bool {
        self.pending.contains_key(&entity)
    }

    pub fn begin(&mut self, entity: EntityId, to: Destination, peers: &mut Peers) {
        // A rule that repeats its wish in every tick must not keep the journey from starting.
        if self.pending.get(&entity).is_some_and(|journey| journey.to == to) {
            return;
        }
        self.begun += 1;
        let journey = Journey {
            serial: self.begun,
            to,
            place: Query::Unasked,
            host: Query::Unasked,
            ask_tick: Some(0),
        };
        if let Some(replaced) = self.pending.insert(entity, journey) {
            replaced.cancel(peers);
        }
    }

    pub fn clear(&mut self, id: JourneyId) {
        self.find(id).into_iter().for_each(|journey| journey.ask_tick = None);
    }

    pub fn set_place(&mut self, id: JourneyId, place: [i32; 3]) {
        if let Some(journey) = self.find(id) {
            journey.place = Query::Answered(place);
        }
    }

    /// Says whether the journey still needs the ticket.
    pub fn set_host(&mut self, id: JourneyId, host: u8) -> bool {
        self.find(id).map(|journey| journey.host = Query::Answered(host)).is_some()
    }

    /// Says whether there was such a journey.
    pub fn refuse(&mut self, id: JourneyId) -> bool {
        self.find(id).is_some() && self.pending.remove(&id.entity).is_some()
    }

    fn find(&mut self, id: JourneyId) -> Option<&mut Journey> {
        self.pending.get_mut(&id.entity).filter(|journey| journey.serial == id.serial)
    }
}

impl Shard {
    pub(super) fn advance_journeys(&mut self, now_us: u64) {
        let mut pending = std::mem::take(&mut self.journeys.pending);
        pending.retain(|&entity, journey| !self.advance(now_us, entity, journey));
        self.journeys.pending = pending;
    }

    /// There is no room for the instance that it has set out for.
    pub(super) fn turn_back(&mut self, entity: EntityId) {
        let Some(seat) = self.directory.seat(entity) else { return };
        if seat.zone != LOBBY {
            return self.run_in(seat.zone, |world, context| world.turn_back(context, seat.handle));
        }
        let lobby = &self.zones[LOBBY].world;
        if let Some(row) = lobby.entities.row(seat.handle) {
            self.journeys.begin(entity, lobby.haven(row), &mut self.peers);
        }
    }

    /// Says whether the journey is over, for this shard.
    fn advance(&mut self, now_us: u64, entity: EntityId, journey: &mut Journey) -> bool {
        let Some(seat) = self.directory.seat(entity) else {
            journey.cancel(&mut self.peers);
            return true;
        };
        let (id, instance) = (JourneyId { entity, serial: journey.serial }, journey.to.instance);
        let is_seamless = self.game.is_seamless(instance);
        if journey.place == Query::Unasked
            && self.supply.order_place(id, journey.to, &self.rulebook)
        {
            journey.place = Query::Asked;
        }
        if let Some(ask_tick) = journey.ask_tick
            && self.may_leave_node(seat, instance)
        {
            // The realm says nothing while it cannot place the instance.
            if self.tick >= ask_tick {
                journey.ask_tick = Some(self.tick + self.tick_hz());
                self.ask_the_way(seat, journey.serial, journey.to);
            }
            return false;
        }
        if journey.host == Query::Unasked && !is_seamless && self.peers.keeps_up(STEWARD) {
            self.peers.tell_steward(ToSteward::Book(id, instance));
            journey.host = Query::Asked;
        }

        let Query::Answered(position @ [x, y, _]) = journey.place else { return false };
        let shard = match journey.host {
            Query::Answered(host) => host,
            _ if is_seamless => {
                let layout = self.zones[self.zones.region_of(instance.map)].frontier().layout();
                layout.owner(layout.anchor(entity, [x, y]))
            }
            _ => return false,
        };
        self.wake(seat.zone);
        let has_left = self.send_off(now_us, seat, shard, Some(Landing { instance, position }));
        self.counts[Counter::Journeys] += u64::from(has_left && seat.zone != LOBBY);
        has_left
    }
}
