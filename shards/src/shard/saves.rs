//! Writes characters behind: every few seconds, and once more when they leave the world.

use std::sync::atomic::Ordering::Relaxed;

use throng_codec::{Message, Writer};
use throng_core::realm::Save;

use super::Shard;
use crate::limits::SAVE_INTERVAL_S;
use crate::zone::{LOBBY, Seat};

impl Shard {
    /// Spreads the characters over the ticks of an interval.
    pub(super) fn first_save_tick(&self, serial: u64) -> u64 {
        let scattered = serial.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        self.tick + 1 + scattered % (SAVE_INTERVAL_S * self.tick_hz())
    }

    pub(super) fn save_due(&mut self) {
        let (interval, mut from) = (SAVE_INTERVAL_S * self.tick_hz(), 0);
        let is_paused = self.monitor.saves_paused.load(Relaxed);
        while self.players.characters > 0
            && self.courier.keeps_up()
            && let Some(skipped) =
                self.players.save_ticks[from..].iter().position(|&due| due <= self.tick)
        {
            let row = from + skipped;
            from = row + 1;
            // It keeps its phase, also after skipped ticks.
            let next_tick =
                self.tick + interval - (self.tick - self.players.save_ticks[row]) % interval;
            self.players.set_save_tick(row, next_tick);
            if !is_paused {
                self.save(row, self.index);
            }
        }
    }

    /// Sends a save to the realm by way of a shard. The last one goes by way of the character's
    /// home, which then cannot ask for a new stay before it.
    pub(super) fn save(&mut self, row: usize, by_way_of: u8) {
        let Seat { zone, handle } = self.players.seats[row];
        let world = &self.zones[zone].world;
        if let Some(persona) = &mut self.players.sessions[row].persona
            && let Some(stay) = &mut persona.stay
            && let Some(entity_row) = world.entities.row(handle).filter(|_| zone != LOBBY)
        {
            stay.saves += 1;
            let batch = if by_way_of == self.index {
                &mut self.courier.batch
            } else {
                &mut self.peers[by_way_of].for_realm
            };
            world.with_state(entity_row, |state| {
                let save = Save::new(persona.character, stay.lease, stay.saves, state);
                Writer::append(batch, |writer| save.encode(writer));
            });
        }
    }
}
