//! Everything that a zone's players can see: its own entities and its neighbours' ghosts, alike.
//!
//! Changes are stamped with this shard's tick, also those of ghosts. A hand-off therefore only
//! changes who refreshes a replica, and its observers are sent nothing extra.

use rustc_hash::FxHashMap;
use throng_codec::EntityId;
use throng_codec::play::Barrier;
use throng_codec::quantise::{QUANTA_PER_METRE, UNITS_PER_METRE, metres, quanta_to_metres, units};
use throng_codec::snapshot::{PackedState, State};
use throng_core::{Entities, Game, Grid, Handle};
use wide::u32x4;

use super::fields::PublicFields;
use super::history::History;
use crate::Region;
use crate::limits::GHOST_LIFETIME_S;

/// An entity's absolute state, as its owner shows it to another shard.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Ghost {
    pub(super) state: PackedState,
    /// In metres.
    pub(super) position: [f32; 2],
    pub(super) id: EntityId,
    pub(super) hidden_by: u32,
}

impl Ghost {
    /// In units.
    #[inline]
    pub(super) fn feet(&self) -> [i32; 3] {
        let [x, y] = self.position.map(|at| (at * UNITS_PER_METRE as f32) as i32);
        [x, y, self.state.height() * (UNITS_PER_METRE / QUANTA_PER_METRE)]
    }
}

/// All that an update is made from, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Replica {
    /// When each group of the state last changed.
    pub changed: [u32; 4],
    pub shown: Ghost,
    pub fields_changed: u32,
    /// The tick that the state is from.
    pub tick: u32,
}

const _: () = assert!(size_of::<Replica>() == 64);

impl Replica {
    #[inline]
    fn show(&mut self, new: &Ghost, tick: u32, now: u32) {
        let differs = u32x4::from_array(self.shown.state.0).simd_ne(u32x4::from_array(new.state.0));
        self.changed =
            differs.select(u32x4::splat(now), u32x4::from_array(self.changed)).to_array();
        // The packed position repeats every kilometre, so a teleport may not show in it.
        if self.shown.position != new.position {
            self.changed[0] = now;
        }
        (self.shown, self.tick) = (*new, tick);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Vacant,
    /// With its handle's index.
    Owned(usize),
    /// Last refreshed by that shard, with the state of that tick.
    Ghost {
        owner: u8,
        tick: u64,
    },
}

/// What the scene keeps for one of the shard's own entities.
#[derive(Clone, Copy, Default)]
struct Owned {
    /// Zero, which is no entity's id, when the handle is not in use.
    id: EntityId,
    replica: u32,
    revision: u32,
}

pub(crate) struct Scene {
    pub(super) replicas: Vec<Replica>,
    /// How often any replica has been vacated, and that count at each one's last time.
    pub(super) departures: u64,
    pub(super) vacated: Vec<u64>,
    pub(super) fields: PublicFields,
    pub(super) grid: Grid,
    pub(super) tick: u64,
    pub(super) history: History,
    /// The replicas that have a barrier, and whether that is news.
    barred: Vec<u32>,
    has_new_barriers: bool,
    area: Region,
    next_area: Region,
    sources: Vec<Source>,
    vacant: Vec<u32>,
    by_id: FxHashMap<EntityId, u32>,
    by_handle: Vec<Owned>,
    pub(super) tick_hz: u16,
}

impl Scene {
    /// `area` is where the shard's entities and ghosts usually are.
    pub fn new(game: &Game, area: Region) -> Self {
        let (replicas, vacated, sources, vacant, by_id, by_handle) = Default::default();
        let (fields, grid) = (
            PublicFields::new(&game.components),
            Grid::new(area.min.map(metres), area.max.map(metres)),
        );
        let tick_hz = game.tuning().tick_hz;
        Self {
            replicas,
            departures: 0,
            vacated,
            fields,
            grid,
            tick: 0,
            history: History::new(tick_hz),
            barred: Vec::new(),
            has_new_barriers: false,
            area,
            next_area: area,
            sources,
            vacant,
            by_id,
            by_handle,
            tick_hz,
        }
    }

    /// The entities and ghosts.
    pub fn len(&self) -> usize {
        self.by_id.len()
    }

    pub fn begin_tick(&mut self, tick: u64) {
        self.tick = tick;
    }

    /// Follows the zone's area from the next tick on.
    pub fn set_area(&mut self, area: Region) {
        self.next_area = area;
    }

    /// Encodes the shard's own entities that are awake, expires ghosts, and sorts everything into the grid.
    pub fn publish(&mut self, entities: &Entities) {
        let now = self.tick as u32;
        for (row, (handle, &id)) in
            entities.handles().iter().zip(entities.ids()).enumerate().skip(entities.awake().start)
        {
            let revision = entities.revisions()[row];
            let known = self
                .by_handle
                .get(handle.index())
                .filter(|owned| (owned.id, owned.revision) == (id, revision));
            let index = match known {
                Some(owned) => owned.replica as usize,
                None => self.publish_fields(entities, row),
            };
            let input = &entities.inputs()[row];
            let state =
                State::of(&entities.motion().body(row), input.yaw, input.pitch, self.tick_hz);
            let position = [state.position[0], state.position[1]].map(quanta_to_metres);
            let shown = Ghost {
                state: state.pack(),
                position,
                id,
                hidden_by: entities.sights()[row].hidden_by,
            };
            self.replicas[index].show(&shown, now, now);
        }

        if self.len() > entities.awake().len() {
            let oldest = self.tick.saturating_sub(GHOST_LIFETIME_S * u64::from(self.tick_hz));
            for index in 0..self.sources.len() {
                if matches!(self.sources[index], Source::Ghost { tick, .. } if tick < oldest) {
                    self.remove(self.replicas[index].shown.id);
                }
            }
        }
        if std::mem::replace(&mut self.area, self.next_area) != self.area {
            self.grid.cover(self.area.min.map(metres), self.area.max.map(metres));
        }
        let present = (0..)
            .zip(&self.replicas)
            .zip(&self.sources)
            .filter(|(_, source)| **source != Source::Vacant);
        self.grid.rebuild(present.map(|((index, replica), _)| (index, replica.shown.position)));
        self.history.record(self.tick, &self.replicas);
    }

    /// Takes on an entity that is new here, or whose components may have changed.
    fn publish_fields(&mut self, entities: &Entities, row: usize) -> usize {
        let (id, handle, now) = (entities.ids()[row], entities.handles()[row], self.tick as u32);
        let index = self.find_or_add(id);
        self.sources[index] = Source::Owned(handle.index());
        self.by_handle.resize(self.by_handle.len().max(handle.index() + 1), Owned::default());
        self.by_handle[handle.index()] =
            Owned { id, replica: index as u32, revision: entities.revisions()[row] };
        if self.fields.update(index, now, |field, _| entities.field(row, field)) {
            self.replicas[index].fields_changed = now;
        }
        self.note_barrier(index, self.fields.barrier(index) != Barrier::default());
        index
    }

    fn note_barrier(&mut self, index: usize, is_barred: bool) {
        let place = self.barred.iter().position(|&barred| barred as usize == index);
        self.has_new_barriers |= is_barred != place.is_some();
        match place {
            None if is_barred => self.barred.push(index as u32),
            Some(place) if !is_barred => _ = self.barred.swap_remove(place),
            _ => {}
        }
    }

    /// All barriers, if any has come or gone since the last call.
    pub fn take_barriers(&mut self) -> Option<impl Iterator<Item = throng_movement::Barrier>> {
        let is_news = std::mem::take(&mut self.has_new_barriers);
        let barrier = |&index: &u32| {
            let Barrier { at, size, .. } = self.fields.barrier(index as usize);
            throng_movement::Barrier::new(at, size, self.replicas[index as usize].shown.feet()[2])
        };
        is_news.then(|| self.barred.iter().map(barrier))
    }

    /// A published entity as a ghost, with its public fields.
    #[inline]
    pub fn ghost_of(&self, handle: Handle) -> (&Ghost, &[u8]) {
        let index = self.replica_of(handle) as usize;
        (&self.replicas[index].shown, self.fields.row(index))
    }

    /// Applies ghosts that show `tick`, and takes their fields off the front of `fields`.
    pub fn mirror(&mut self, owner: u8, tick: u64, ghosts: &[Ghost], fields: &mut &[u8]) {
        let now = self.tick as u32;
        let fields =
            fields.split_off(..ghosts.len() * self.fields.stride).expect("each has its fields");
        for (ghost, fields) in ghosts.iter().zip(fields.chunks_exact(self.fields.stride)) {
            let index = self.find_or_add(ghost.id);
            // Around a hand-off, the old owner's word can arrive after the new one's.
            if matches!(self.sources[index], Source::Ghost { tick: known, .. } if known <= tick) {
                self.sources[index] = Source::Ghost { owner, tick };
                self.replicas[index].show(ghost, tick as u32, now);
                if self.fields.update(index, now, |field, offset| &fields[offset..][..field.bytes])
                {
                    self.replicas[index].fields_changed = now;
                }
                if self.replicas[index].fields_changed == now {
                    self.note_barrier(index, self.fields.barrier(index) != Barrier::default());
                }
            }
        }
    }

    /// Keeps an entity that is being handed off as a ghost, for its new owner to refresh.
    pub fn release(&mut self, handle: Handle, owner: u8) {
        let owned = std::mem::take(&mut self.by_handle[handle.index()]);
        self.sources[owned.replica as usize] = Source::Ghost { owner, tick: self.tick };
    }

    /// Forgets a ghost whose entity left the map in `tick`, unless it is back.
    pub fn remove_ghost(&mut self, id: EntityId, tick: u64) {
        if matches!(self.source_of(id), Some(Source::Ghost { tick: known, .. }) if known <= tick) {
            self.remove(id);
        }
    }

    /// The shard that a ghost was last heard of from.
    pub fn owner_of_ghost(&self, id: EntityId) -> Option<u8> {
        if let Source::Ghost { owner, .. } = self.source_of(id)? { Some(owner) } else { None }
    }

    /// In units.
    pub fn ghost_positions(&self) -> impl Iterator<Item = [i32; 2]> {
        self.ghosts().map(|index| self.replicas[index].shown.position.map(units))
    }

    pub(super) fn ghosts(&self) -> impl Iterator<Item = usize> {
        (0..self.sources.len()).filter(|&index| matches!(self.sources[index], Source::Ghost { .. }))
    }

    /// Forgets an entity that has left the zone.
    pub fn remove(&mut self, id: EntityId) {
        if let Some(index) = self.by_id.remove(&id) {
            self.departures += 1;
            self.vacated[index as usize] = self.departures;
            // Views look closer at what has new fields. Some may have been sent this tick already.
            self.replicas[index as usize].fields_changed = (self.tick + 1) as u32;
            // It may come back at once, under the same index.
            if let Source::Owned(handle) =
                std::mem::replace(&mut self.sources[index as usize], Source::Vacant)
            {
                self.by_handle[handle] = Owned::default();
            }
            self.vacant.push(index);
            self.note_barrier(index as usize, false);
        }
    }

    #[inline]
    pub(super) fn is_occupied(&self, index: usize) -> bool {
        self.sources[index] != Source::Vacant
    }

    #[inline]
    pub(super) fn replica_of(&self, handle: Handle) -> u32 {
        self.by_handle[handle.index()].replica
    }

    pub(super) fn index_of(&self, id: EntityId) -> Option<u32> {
        self.by_id.get(&id).copied()
    }

    fn source_of(&self, id: EntityId) -> Option<Source> {
        Some(self.sources[self.index_of(id)? as usize])
    }

    #[inline]
    fn find_or_add(&mut self, id: EntityId) -> usize {
        self.index_of(id).unwrap_or_else(|| self.add(id)) as usize
    }

    fn add(&mut self, id: EntityId) -> u32 {
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.replicas.push(Replica::default());
            self.vacated.push(0);
            self.sources.push(Source::Vacant);
            self.fields.add_row();
            self.vacant.reserve(self.replicas.capacity());
            self.replicas.len() as u32 - 1
        });
        let now = self.tick as u32;
        self.replicas[index as usize] =
            Replica { changed: [now; 4], fields_changed: now, ..Replica::default() };
        self.sources[index as usize] = Source::Ghost { owner: 0, tick: 0 };
        self.by_id.insert(id, index);
        self.history.forget(index as usize);
        index
    }
}
