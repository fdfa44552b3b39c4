//! The network between one player and the server.

use fastrand::Rng;

use crate::{Counts, Fault};

/// The most that faults together delay a datagram.
pub(crate) const MAX_DELAY_US: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    ToServer,
    ToClient,
}

#[derive(Clone)]
pub(crate) struct Packet {
    pub bytes: Vec<u8>,
    pub sent_us: u64,
}

/// A fault that lies on one direction for a while.
#[derive(Clone, Copy)]
pub(crate) struct Spell {
    pub fault: Fault,
    /// From 0 to 1, where 1 is the worst that the fault gets.
    pub strength: f64,
    pub until_us: u64,
}

/// One direction of a link. Without spells it loses nothing and keeps the order.
pub(crate) struct Lane {
    latency_us: u64,
    spells: Vec<Spell>,
    last_arrival_us: u64,
    /// The last time at which a datagram was lost or damaged, or a delayed one arrives.
    pub disturbed_us: Option<u64>,
}

impl Lane {
    pub fn new(latency_us: u64) -> Self {
        Self { latency_us, spells: Vec::new(), last_arrival_us: 0, disturbed_us: None }
    }

    /// It replaces a spell of the same fault.
    pub fn cast(&mut self, spell: Spell) {
        self.spells.retain(|other| other.fault != spell.fault);
        self.spells.push(spell);
    }

    pub fn lift_spells(&mut self) {
        self.spells.clear();
    }

    /// Passes each copy of `packet` that gets through to `arrive`, with its time of arrival.
    pub fn carry(
        &mut self,
        mut packet: Packet,
        random: &mut Rng,
        counts: &mut Counts,
        mut arrive: impl FnMut(u64, Packet),
    ) {
        let now_us = packet.sent_us;
        let (mut lost, mut damaged, mut copies) = (false, false, 0);
        let (mut queued_us, mut detour_us) = (0, 0);
        self.spells.retain(|spell| now_us < spell.until_us);
        for &Spell { fault, strength, .. } in &self.spells {
            let (chance, delay_us) = (random.f64(), (strength * MAX_DELAY_US as f64) as u64);
            match fault {
                Fault::Blackout => lost = true,
                Fault::Loss if chance < strength * 0.25 => lost = true,
                Fault::Delay => queued_us = delay_us,
                Fault::Reordering if chance < 0.3 => detour_us = random.u64(..=delay_us),
                Fault::Duplication if chance < strength * 0.5 => copies = random.u8(1..=3),
                Fault::BitFlip if chance < strength * 0.1 && !packet.bytes.is_empty() => {
                    // Every second flip hits the header, which is read before the tag is checked.
                    let reach = if random.bool() { 14 } else { usize::MAX };
                    let place = random.usize(..packet.bytes.len().min(reach));
                    packet.bytes[place] ^= 1 << random.u8(..8);
                    damaged = true;
                }
                Fault::Truncation if chance < strength * 0.1 => {
                    packet.bytes.truncate(random.usize(..packet.bytes.len()));
                    damaged = true;
                }
                _ => continue,
            }
            counts.add(fault.name(), 1);
        }

        let punctual_us = now_us + self.latency_us;
        self.last_arrival_us = self.last_arrival_us.max(punctual_us + queued_us);
        let arrival_us = (self.last_arrival_us + detour_us).min(punctual_us + MAX_DELAY_US);
        if lost || damaged || arrival_us > punctual_us {
            self.disturbed_us = self.disturbed_us.max(Some(arrival_us));
        }
        if !lost {
            for _ in 0..copies {
                let lag_us = random.u64(..=MAX_DELAY_US) >> random.u8(..12);
                arrive(arrival_us.max(punctual_us + lag_us), packet.clone());
            }
            arrive(arrival_us, packet);
        }
    }
}
