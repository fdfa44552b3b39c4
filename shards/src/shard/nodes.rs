//! What a shard does only on a world node: it asks the realms where instances are, and hosts their
//! characters no longer than they allow.

use throng_core::realm::nodes::{Hosting, Itinerary, Travel, realm_of};
use throng_core::{Destination, Instance};
use throng_netio::CloseReason;

use super::Shard;
use crate::lanes::Fate;
use crate::limits::MOVES_OUT;
use crate::zone::{LOBBY, Seat};

/// After the end of a tenure, those who were between two shards have arrived within this time.
const STRAGGLING_S: u64 = 2;

#[derive(Default)]
pub(super) struct Tenures(Vec<Tenure>);

struct Tenure {
    realm: u8,
    until_us: u64,
    /// The tick in which it was found to be over.
    ended_tick: Option<u64>,
}

impl Tenures {
    pub fn renew(&mut self, realm: u8, until_us: u64) {
        self.0.retain(|it| it.realm != realm);
        self.0.push(Tenure { realm, until_us, ended_tick: None });
    }
}

impl Shard {
    pub(super) fn may_host(&self, character: u64, now_us: u64) -> bool {
        let holds = |it: &Tenure| it.realm == realm_of(character) && now_us < it.until_us;
        self.game.tuning().node.is_none() || self.tenures.0.iter().any(holds)
    }

    /// The shard goes by its own clock, so one that has been paused stops in its first tick.
    pub(super) fn keep_to_tenures(&mut self, now_us: u64) {
        let (tick, mut any_has_ended) = (self.tick, false);
        let straggling_ticks = STRAGGLING_S * self.tick_hz();
        for tenure in self.tenures.0.iter_mut().filter(|it| it.until_us <= now_us) {
            any_has_ended |= tick <= *tenure.ended_tick.get_or_insert(tick) + straggling_ticks;
        }
        for row in (0..self.players.len()).take_while(|_| any_has_ended) {
            let character = self.players.sessions[row].persona.as_ref().map(|it| it.character);
            if character.is_some_and(|it| !self.may_host(it, now_us)) {
                self.players.sessions[row]
                    .persona
                    .iter_mut()
                    .for_each(|it| it.fate = Fate::Vanishes);
                self.close(row, CloseReason::CUT_OFF.into());
            }
        }
    }

    /// Visitors and creatures belong to no realm, and stay.
    pub(super) fn may_leave_node(&self, Seat { zone, handle }: Seat, to: Instance) -> bool {
        let world = &self.zones[zone].world;
        self.game.tuning().node.is_some()
            && zone != LOBBY
            && to != world.instance
            && world.entities.row(handle).is_some_and(|row| world.character(row).is_some())
    }

    pub(super) fn ask_the_way(
        &mut self,
        Seat { zone, handle }: Seat,
        journey: u64,
        to: Destination,
    ) {
        let (zone, Instance { map, copy, .. }) = (&self.zones[zone], to.instance);
        if let Some(row) = zone.connection_of(handle).and_then(|id| self.players.row(id))
            && let session = &self.players.sessions[row]
            && let Some(persona) = &session.persona
            && let Some(row) = zone.world.entities.row(handle)
        {
            let (map, luggage) = (self.game.level(map).name(), zone.world.luggage(row));
            let to = Itinerary::new(map, copy, to.position, to.height, luggage);
            let (character, lease) = (persona.character, persona.lease);
            self.courier.send(&Travel::new(
                character,
                lease,
                self.index,
                session.entity,
                journey,
                to,
            ));
        }
    }

    /// The order is repeated, so it takes only some at a time.
    pub(super) fn vacate(&mut self, realm: u8, maps: &[String], keeps_copies: bool) {
        let mut room = MOVES_OUT;
        for row in 0..self.players.len() {
            let (seat, session) = (self.players.seats[row], &self.players.sessions[row]);
            let world = &self.zones[seat.zone].world;
            let stays = match world.instance.copy {
                0 => maps.iter().any(|it| it == world.level().name()),
                _ => keeps_copies || seat.zone == LOBBY,
            };
            if !stays
                && room > 0
                && session.persona.as_ref().is_some_and(|it| realm_of(it.character) == realm)
                && session.connection.closed().is_none()
                && !self.journeys.has(session.entity)
                && let Some(row) = world.entities.row(seat.handle)
            {
                let [x, y, z] = world.entities.motion().body(row).position;
                self.ask_the_way(seat, 0, Destination::new(world.instance, Some([x, y]), Some(z)));
                room -= 1;
            }
        }
    }

    /// A realm forgets where a copy is unless it hears this.
    pub(super) fn report_copies(&mut self) {
        if let Some(steward) = self.steward.as_mut().filter(|_| self.game.tuning().node.is_some()) {
            steward.roll_call(self.tick, |Instance { map, copy, .. }| {
                self.courier.send(&Hosting::new(self.game.level(map).name(), copy));
            });
        }
    }
}
