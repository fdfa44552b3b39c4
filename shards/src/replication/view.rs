//! What one client knows: the entities in its view, and how much of each it has acknowledged.
//!
//! A slot is free, occupied or leaving. An entry and a leave are repeated until they are
//! acknowledged, and a slot is reused only after its leave was.

use throng_codec::limits::{NUMBERS_START, VIEW_SLOTS};
use throng_codec::snapshot::Parts;
use throng_codec::{EntityId, SnapshotAck};

use super::slots::Slots;
use super::{Scene, is_after};
use crate::prefetch::prefetch;

/// The unacknowledged snapshots that are remembered. Further ones count as lost, so that the old
/// ones last until their acknowledgements come, however long the round trip is.
const HISTORY: usize = 32;

/// The slots that are worth loading ahead.
const USUAL_SLOTS: usize = 192;

/// An entity is due once its priority reaches this. Its weight is added in every snapshot.
pub(super) const DUE: u8 = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub replica: u32,
    /// The tick of the newest acknowledged snapshot that had this entity.
    pub baseline: u32,
    pub generation: u16,
    /// The [`Parts`] to send whether or not they changed, until one update is acknowledged.
    pub forced: u8,
}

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
    /// One more than the highest slot ever used.
    pub(super) slots_used: usize,
    /// The radius of the next search. It is less than the view's in a crowd.
    pub(super) reach_m: f32,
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

    pub(super) priorities: [u8; VIEW_SLOTS],
    /// Zero, like the priority, unless the slot is occupied.
    pub(super) weights: [u8; VIEW_SLOTS],
    pub(super) entries: [Entry; VIEW_SLOTS],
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
            slots_used: 0,
            reach_m: f32::INFINITY,
            own_revision: None,
            own_since: None,
            pending: 0,
            number,
            visits,
            snapshots_to_search: 0,
            overflowed: false,
            history: [Sent::default(); _],
            priorities: [0; _],
            weights: [0; _],
            entries: [Entry::default(); _],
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
        prefetch(&self.priorities, 0..USUAL_SLOTS);
        prefetch(&self.weights, 0..USUAL_SLOTS);
    }

    /// Starts loading the entries. The front should have arrived.
    #[inline]
    pub fn prefetch_entries(&self) {
        prefetch(&self.entries, 0..self.slots_used.min(USUAL_SLOTS) * size_of::<Entry>());
    }

    /// Whether the client has been, or is about to be, shown `id`.
    pub fn holds(&self, id: EntityId) -> bool {
        (0..self.slots_used).any(|slot| self.ids[slot] == id && self.weights[slot] != 0)
    }

    /// Points the view at the scene of the shard that its player has come to. The baselines are
    /// the old shard's, so each entity is sent whole once.
    pub fn rebind(&mut self, scene: &Scene) {
        (self.pending, self.own_revision) = (0, None);
        self.occupied.for_each(|slot| match scene.index_of(self.ids[slot]) {
            Some(replica) => {
                let forced = self.entries[slot].forced | Parts::STATE | Parts::FIELDS;
                self.entries[slot] = Entry {
                    replica,
                    baseline: 0,
                    generation: scene.generations[replica as usize],
                    forced,
                };
            }
            None => self.leave(slot),
        });
    }

    /// Gives an entity a slot, if one is free.
    pub(super) fn enter(&mut self, scene: &Scene, replica: u32, weight: u8) {
        let Some(slot) = self.occupied.first_outside(self.leaving) else { return };
        self.forget_sends(slot);
        self.occupied.insert(slot);
        self.slots_used = self.slots_used.max(slot + 1);
        let (generation, forced) =
            (scene.generations[replica as usize], Parts::ENTER | Parts::STATE | Parts::FIELDS);
        self.entries[slot] = Entry { replica, baseline: 0, generation, forced };
        self.ids[slot] = scene.replicas[replica as usize].shown.id;
        // Distant entities start out of step, which keeps snapshots even in size.
        (self.priorities[slot], self.weights[slot]) = (slot as u8 % DUE, weight);
    }

    pub(super) fn leave(&mut self, slot: usize) {
        self.forget_sends(slot);
        self.occupied.remove(slot);
        self.leaving.insert(slot);
        (self.priorities[slot], self.weights[slot]) = (0, 0);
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
            slots.for_each(|slot| {
                let entry = &mut self.entries[slot];
                if entry.forced != 0 || is_after(baseline, entry.baseline) {
                    (entry.baseline, entry.forced) = (baseline, 0);
                }
            });
            self.own_since.take_if(|since| number.wrapping_sub(*since).cast_signed() >= 0);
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
