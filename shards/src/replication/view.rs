//! What one client knows: the entities in its view, and how much of each it has acknowledged.
//!
//! A slot is free, occupied or leaving. An entry and a leave are repeated until they are
//! acknowledged, and a slot is reused only after its leave was.

use throng_codec::limits::{NUMBERS_START, VIEW_SLOTS};
use throng_codec::{EntityId, SnapshotAck};
use wide::u16x16;

use super::Scene;
use super::priorities::{DUE, Priorities};
use super::slots::Slots;
use crate::prefetch::prefetch;

/// The unacknowledged snapshots that are remembered. Further ones count as lost, so that the old
/// ones last until their acknowledgements come, however long the round trip is.
const HISTORY: usize = 32;

/// The slots of most views.
const USUAL_SLOTS: usize = 192;

/// A snapshot that has been sent.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Sent {
    number: u16,
    tick: u32,
    /// The slots that it brought up to date.
    slots: Slots,
}

#[repr(C, align(64))]
pub(crate) struct View {
    pub(super) occupied: Slots,
    pub(super) leaving: Slots,
    /// Those without a baseline. They are sent whole until one update is acknowledged.
    pub(super) unknown: Slots,
    /// One more than the highest slot ever used.
    pub(super) slots_used: usize,
    /// The radius of the next search. It is less than the view's in a crowd.
    pub(super) reach_m: f32,
    /// The scene's count of departures when all slots were last known to be current.
    pub(super) checked: u64,
    /// The revision of the player's own fields that is being sent.
    own_revision: Option<u32>,
    /// The first snapshot that had that revision, until any since is acknowledged.
    own_since: Option<u16>,
    /// Bit `n` is set while the snapshot in place `n` of the history is unacknowledged.
    pending: u32,
    number: u16,
    /// The welcomes that the client has been sent.
    visits: u64,
    pub(super) snapshots_to_search: u16,
    /// The last snapshot had no room for all that was due.
    pub(super) overflowed: bool,
    history: [Sent; HISTORY],

    pub(super) priorities: Priorities,
    /// The low bits of the tick of the newest acknowledged snapshot that had each entity.
    baselines: [u16; VIEW_SLOTS],
    pub(super) replicas: [u32; VIEW_SLOTS],
    /// Those of the unknown ones whose ids the client lacks too.
    pub(super) entering: Slots,
    pub(super) ids: [EntityId; VIEW_SLOTS],
}

impl View {
    pub fn new() -> Box<Self> {
        Box::new(Self::empty(NUMBERS_START, 0))
    }

    fn empty(number: u16, visits: u64) -> Self {
        Self {
            occupied: Slots::default(),
            leaving: Slots::default(),
            unknown: Slots::default(),
            slots_used: 0,
            reach_m: f32::INFINITY,
            checked: 0,
            own_revision: None,
            own_since: None,
            pending: 0,
            number,
            visits,
            snapshots_to_search: 0,
            overflowed: false,
            history: [Sent::default(); _],
            priorities: Priorities::NONE,
            baselines: [0; _],
            replicas: [0; _],
            entering: Slots::default(),
            ids: [EntityId::default(); _],
        }
    }

    pub fn has_begun(&self) -> bool {
        self.visits > 0
    }

    /// Empties the view, as the client will on its welcome. Returns the new visit.
    pub fn begin_visit(&mut self) -> u8 {
        *self = Self::empty(self.number, self.visits + 1);
        self.visit()
    }

    /// It wraps at the first warp, for the reason that the numbers of snapshots wrap early.
    #[inline]
    pub(super) fn visit(&self) -> u8 {
        (self.visits as u8).wrapping_sub(2)
    }

    /// Starts loading all that a snapshot usually reads, but for the entries.
    #[inline]
    pub fn prefetch_front(&self) {
        prefetch(self, 0..std::mem::offset_of!(Self, history) + size_of::<Sent>());
        prefetch(&self.priorities.levels, 0..USUAL_SLOTS);
        prefetch(&self.priorities.weights, 0..USUAL_SLOTS);
    }

    /// Starts loading the entries. The front should have arrived.
    #[inline]
    pub fn prefetch_entries(&self) {
        let slots = self.slots_used;
        prefetch(&self.priorities.levels, USUAL_SLOTS..slots);
        prefetch(&self.priorities.weights, USUAL_SLOTS..slots);
        prefetch(&self.baselines, 0..slots * size_of::<u16>());
        prefetch(&self.replicas, 0..slots * size_of::<u32>());
    }

    /// Whether the client has been, or is about to be, shown `id`.
    pub fn holds(&self, id: EntityId) -> bool {
        (0..self.slots_used).any(|slot| self.ids[slot] == id && self.occupied.contains(slot))
    }

    /// Points the view at the scene of the shard that its player has come to. The baselines are
    /// the old shard's, so each entity is sent whole once.
    pub fn rebind(&mut self, scene: &Scene) {
        (self.pending, self.own_revision, self.checked) = (0, None, scene.departures);
        self.occupied.for_each(|slot| match scene.index_of(self.ids[slot]) {
            Some(replica) => self.bind(slot, replica),
            None => self.leave(slot),
        });
    }

    /// Gives an entity a slot, if one is free.
    pub(super) fn enter(&mut self, scene: &Scene, replica: u32, weight: u8) {
        let Some(slot) = self.occupied.first_outside(self.leaving) else { return };
        self.forget_sends(slot);
        self.occupied.insert(slot);
        self.slots_used = self.slots_used.max(slot + 1);
        self.entering.insert(slot);
        self.bind(slot, replica);
        self.ids[slot] = scene.replicas[replica as usize].shown.id;
        // Distant entities start out of step, which keeps snapshots even in size.
        (self.priorities.levels[slot], self.priorities.weights[slot]) = (slot as u8 % DUE, weight);
    }

    fn bind(&mut self, slot: usize, replica: u32) {
        self.replicas[slot] = replica;
        self.unknown.insert(slot);
    }

    /// Whether the slot's replica is still that of its entity.
    #[inline]
    pub(super) fn is_current(&self, slot: usize, scene: &Scene) -> bool {
        scene.departures == self.checked
            || scene.vacated[self.replicas[slot] as usize] <= self.checked
    }

    /// A client that has acknowledged nothing for 2¹⁵ ticks has long timed out.
    #[inline]
    pub(super) fn baseline(&self, slot: usize, now: u32) -> u32 {
        now.wrapping_sub((now as u16).wrapping_sub(self.baselines[slot]).into())
    }

    #[cold]
    pub(super) fn leave(&mut self, slot: usize) {
        self.forget_sends(slot);
        self.occupied.remove(slot);
        self.leaving.insert(slot);
        (self.priorities.levels[slot], self.priorities.weights[slot]) = (0, 0);
    }

    /// What earlier snapshots said of a slot confirms nothing about its new role.
    fn forget_sends(&mut self, slot: usize) {
        places(self.pending).for_each(|place| self.history[place].slots.remove(slot));
    }

    /// The client applies snapshots in order, so one that it has passed over is lost for good.
    #[inline]
    pub(super) fn acknowledge(&mut self, ack: SnapshotAck) {
        for place in places(self.pending) {
            let Sent { number, tick: baseline, slots } = self.history[place];
            let Some(applied) = ack.verdict(number) else { continue };
            self.pending &= !(1 << place);
            if !applied {
                continue;
            }

            self.leaving = self.leaving.without(slots);
            self.advance_baselines(slots, baseline as u16);
            self.own_since.take_if(|since| number.wrapping_sub(*since).cast_signed() >= 0);
        }
    }

    #[inline]
    fn advance_baselines(&mut self, mut slots: Slots, tick: u16) {
        let (lane_bits, new) =
            (u16x16::from_array(std::array::from_fn(|lane| 1 << lane)), u16x16::splat(tick));
        let vectors = self.baselines.as_chunks_mut().0.iter_mut().zip(slots.bits::<u16>());
        for (baselines, bits) in vectors.take(self.slots_used.div_ceil(16)) {
            let old = u16x16::from_array(*baselines);
            let is_sent = (u16x16::splat(*bits) & lane_bits).simd_eq(lane_bits);
            let is_newer = (new - old).simd_lt(u16x16::splat(1 << 15));
            *baselines = (is_sent & is_newer).select(new, old).to_array();
        }
        if !slots.among(self.unknown).is_empty() {
            slots.among(self.unknown).for_each(|slot| self.baselines[slot] = tick);
            (self.unknown, self.entering) =
                (self.unknown.without(slots), self.entering.without(slots));
        }
    }

    /// Starts a snapshot. Returns its number, and whether it must have the player's own fields.
    #[inline]
    pub(super) fn begin(&mut self, own_revision: u32) -> (u16, bool) {
        self.number = self.number.wrapping_add(1);
        if self.own_revision.replace(own_revision) != Some(own_revision) {
            self.own_since = Some(self.number);
        }
        (self.number, self.own_since.is_some())
    }

    /// Remembers the slots that the snapshot brought up to date.
    #[inline]
    pub(super) fn finish(&mut self, now: u32, slots: Slots) {
        // The lowest free place keeps the usual few in the same cache lines.
        let Some(place) = places(!self.pending).next() else { return };
        self.history[place] = Sent { number: self.number, tick: now, slots };
        self.pending |= 1 << place;
    }
}

/// The places in the history whose bits are set.
#[inline]
fn places(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize % HISTORY);
        bits &= bits.wrapping_sub(1);
        place
    })
}
