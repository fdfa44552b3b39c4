//! The entities in view, kept in step with the server's snapshots.

use std::collections::VecDeque;
use std::hint::black_box;

use rustc_hash::FxHashMap;
use throng_codec::limits::VIEW_SLOTS;
use throng_codec::snapshot::{Snapshot, State};
use throng_codec::{DecodeError, EntityId, quantise};
use throng_movement::Terrain;

use crate::Event;
use crate::entity::{Timing, Track};
use crate::game::FieldNumbers;

pub(crate) struct View {
    slots: Vec<Option<Track>>,
    by_id: FxHashMap<EntityId, usize>,
    barriers_changed: bool,
    /// The slots of the snapshot that is being checked.
    named: Vec<u16>,
}

impl View {
    pub fn new() -> Self {
        Self {
            slots: vec![None; VIEW_SLOTS],
            by_id: FxHashMap::default(),
            barriers_changed: false,
            named: Vec::new(),
        }
    }

    pub fn get(&self, id: EntityId) -> Option<&Track> {
        self.slots[*self.by_id.get(&id)?].as_ref()
    }

    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.slots.iter().flatten()
    }

    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    /// Says whether all of a snapshot can be read. It also loads the entities that it is about, in
    /// a loop so short that the CPU waits for them together.
    pub fn check(&mut self, snapshot: &Snapshot<'_>) -> Result<(), DecodeError> {
        self.named.clear();
        for update in snapshot.updates() {
            self.named.push(update?.slot);
        }
        let tracks = self.named.iter().filter_map(|&slot| self.slots[usize::from(slot)].as_ref());
        black_box(tracks.fold(0, |read, track| read ^ track.id.0 ^ track.latest().0));
        Ok(())
    }

    /// Applies a snapshot that is newer than all before it. Returns how many states it held.
    pub fn apply(
        &mut self,
        snapshot: &Snapshot<'_>,
        timing: Timing,
        numbers: &FieldNumbers,
        events: &mut VecDeque<Event>,
    ) -> u64 {
        let [x, y, _] = snapshot.own.body.position.map(quantise::quanta);
        let mut states = 0;
        for update in snapshot.updates().flatten() {
            let (slot, tick) = (
                usize::from(update.slot),
                snapshot.own.tick.saturating_sub(update.age_ticks.into()),
            );
            let occupant = self.slots[slot].as_ref().map(|track| track.id);
            let newcomer = update.enter.filter(|&id| Some(id) != occupant);
            if update.is_leave() || newcomer.is_some() {
                self.vacate(slot, events);
            }
            if update.is_leave() {
                continue;
            }

            let mut state =
                self.slots[slot].as_ref().map_or(State::default(), |track| track.latest().1);
            update.apply(&mut state, [x, y]);
            if let Some(id) = newcomer {
                if let Some(&other) = self.by_id.get(&id) {
                    self.vacate(other, events);
                }
                self.by_id.insert(id, slot);
                self.slots[slot] = Some(Track::new(id, tick, state, timing));
            }
            if let Some(track) = &mut self.slots[slot] {
                if newcomer.is_none() {
                    track.push(tick, state, timing);
                }
                events.push_back(newcomer.map_or(Event::Update(track.id), Event::Enter));
                // Most updates only move an entity, and need not read its fields.
                if update.enter.is_some() || !update.fields.is_empty() || track.barrier.is_some() {
                    let before = track.fields.typed(numbers.cue);
                    // An entry leaves out the fields that are zero, also when it is repeated.
                    if update.enter.is_some() {
                        track.fields.clear();
                    }
                    track.fields.apply(update.fields);
                    self.barriers_changed |= track.update_barrier(numbers);
                    let cue =
                        track.fields.cue_after(before, numbers).filter(|_| newcomer.is_none());
                    events.extend(cue.map(|cue| Event::Cue(track.id, cue)));
                }
                states += 1;
            }
        }
        states
    }

    /// Makes the terrain's barriers those that are in view.
    pub fn set_barriers(&mut self, terrain: &mut Terrain) {
        if std::mem::take(&mut self.barriers_changed) {
            terrain.set_barriers(self.tracks().filter_map(|track| track.barrier));
        }
    }

    pub fn clear(&mut self, events: &mut VecDeque<Event>) {
        (0..VIEW_SLOTS).for_each(|slot| self.vacate(slot, events));
    }

    fn vacate(&mut self, slot: usize, events: &mut VecDeque<Event>) {
        if let Some(track) = self.slots[slot].take() {
            self.by_id.remove(&track.id);
            self.barriers_changed |= track.barrier.is_some();
            events.push_back(Event::Leave(track.id));
        }
    }
}
