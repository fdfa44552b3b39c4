//! Times the phases of a tick, and fills in a reading when one is asked for.

use throng_codec::play::Status;
use throng_core::{Instance, Kind};

use super::Shard;
use crate::players::Session;
use crate::zone::Zone;
use crate::{Phase, Reading, Threat, Traffic, Venue};

impl Shard {
    /// Charges a phase with the time since the last one ended, or starts the first.
    #[inline]
    pub(super) fn lap(&mut self, phase: Option<Phase>) {
        if let Some(stopwatch) = self.controls.stopwatch {
            let start_ns = std::mem::replace(&mut self.lap_ns, stopwatch());
            if let Some(phase) = phase.filter(|_| start_ns > 0) {
                self.counts.spend(phase, self.lap_ns.saturating_sub(start_ns));
            }
        } else {
            self.lap_ns = 0;
        }
    }

    /// Counts a panic. In a world that a trial has any part of, it is held against that.
    pub(super) fn tally_panic(&mut self, instance: Instance) {
        let mut locale = throng_core::Locale::default();
        let zones = self.rulebook.rules().zones.entries().iter();
        let map = throng_codec::Key::of(self.game.level(instance.map).name());
        let zones = zones.filter(|it| it.value.map.key() == map.0).map(|it| it.key);
        locale.is_on_trial = self.controls.trial.as_ref().is_some_and(|trial| {
            zones.chain([0]).any(|zone| trial.covers(instance, throng_codec::Key(zone)))
        });
        self.tallies.entry((instance.map, locale)).or_default().errors += 1;
    }

    /// For a connection that enters the world or has ended. The counters have those that the log misses.
    pub(super) fn report_traffic(&self, Session { connection, entity, persona, .. }: &Session) {
        let _ = self.monitor.traffic.push(Traffic {
            connection: connection.id(),
            entity: *entity,
            character: persona.as_ref().map(|it| it.character),
            close: connection.closed().map(|it| it.reason),
        });
    }

    pub(super) fn take_reading(&mut self) {
        let Some(mut reading) = self.monitor.reading_wanted.pop() else { return };
        reading.zones.extend(self.tallies.drain().map(|(place, tally)| (place, (tally, 0))));
        for &id in self.zones.awake() {
            self.read_zone(&self.zones[id], &mut reading);
        }
        reading.gauges.extend(self.gauges());
        reading.rings.extend(self.peers.rings(self.tick));

        // Each reading has others.
        let (sessions, room) = (&self.players.sessions, reading.links.capacity());
        let step = sessions.len().div_ceil(room).max(1);
        let sample = sessions.iter().skip(self.tick as usize / 7 % step).step_by(step);
        let open = sample.map(|it| &it.connection).filter(|it| it.closed().is_none());
        reading.links.extend(open.map(|it| (it.rtt_us(), it.loss())));
        self.monitor.reading_taken.force_push(reading);
    }

    fn read_zone(&self, zone: &Zone, Reading { zones, venues, threats, .. }: &mut Reading) {
        let (world, instance) = (&zone.world, zone.world.instance);
        for locale in world.player_locales(&self.controls) {
            zones.entry((instance.map, locale)).or_default().1 += 1;
        }
        if venues.len() < venues.capacity() {
            let region = zone.frontier.as_ref().map(|it| it.layout().region(self.index));
            let region = region.map(|it| it.clipped(world.land.terrain().extent()));
            let (players, entities) = (zone.players, world.entities.len());
            venues.push(Venue { instance, players, entities, region });
        }
        let kinds = world.entities.column(self.game.kind);
        for row in world.entities.awake().filter(|&row| kinds[row] != Kind::PLAYER) {
            let room = threats.capacity() - threats.len();
            if room == 0 {
                return;
            } else if world.status(row).is(Status::FIGHTING) {
                let (creature, kind) = (world.entities.ids()[row], kinds[row]);
                threats.extend(world.threats(row).take(room).map(|(enemy, threat)| {
                    let character = throng_core::Surroundings::find(&zone.scene, enemy)
                        .filter(|it| it.kind == Kind::PLAYER && it.badge.character != 0)
                        .map(|it| it.badge.character);
                    Threat { creature, kind, instance, enemy, character, threat }
                }));
            }
        }
    }
}
