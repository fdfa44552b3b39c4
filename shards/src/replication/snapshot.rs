//! Writes one client's snapshot.

use throng_codec::limits::VIEW_SLOTS;
use throng_codec::snapshot::{Own, Parts, Snapshot, write_field, write_leave, write_update};
use throng_codec::{Wire, Writer};
use throng_core::limits::MAX_FIELD_BYTES;
use throng_core::{Audience, Handle, World};
use wide::{i32x4, u8x32};

use super::scene::Replica;
use super::slots::Slots;
use super::view::{DUE, Entry};
use super::{Interest, Scene, View, is_after};
use crate::players::InputQueue;
use crate::prefetch::prefetch;

/// More than most updates take. If that much is not there for each, they are put in order.
const TYPICAL_UPDATE_BYTES: usize = 10;

/// The player that a snapshot is for.
pub(crate) struct Observer<'a> {
    pub world: &'a World,
    pub handle: Handle,
    pub row: usize,
    pub inputs: &'a InputQueue,
    /// All but the nearest entities are to be updated half as often.
    pub is_shedding: bool,
}

impl Observer<'_> {
    pub(super) fn sees_through(&self) -> u32 {
        self.world.entities.sights()[self.row].sees_through
    }
}

/// What became of a snapshot's updates.
pub(crate) struct Tally {
    pub due: usize,
    pub deferred: usize,
}

/// Writes snapshots, one at a time.
pub(crate) struct Replicator {
    interest: Interest,
    due: [u16; VIEW_SLOTS],
    sorted: [u16; VIEW_SLOTS],
}

impl Replicator {
    pub fn new(interest: Interest) -> Self {
        Self { interest, due: [0; _], sorted: [0; _] }
    }

    /// Appends a snapshot that leaves at least `spare_bytes` of the writer's room.
    // Not inlined, so that profiles show it under its own name.
    #[inline(never)]
    pub fn write(
        &mut self,
        view: &mut View,
        scene: &Scene,
        observer: &Observer<'_>,
        spare_bytes: usize,
        writer: &mut Writer<'_>,
    ) -> Tally {
        let Observer { world: World { entities, game, .. }, row, inputs, .. } = *observer;
        view.acknowledge(inputs.snapshot_ack);
        self.interest.refresh(view, scene, observer);

        let (number, with_fields) = view.begin(entities.revisions()[row]);
        let mut buffer;
        let mut fields: &[u8] = &[];
        if with_fields {
            buffer = [0; MAX_FIELD_BYTES];
            let mut writer = Writer::new(&mut buffer);
            for field in game.components.seen_by(Audience::Owner) {
                write_field(&mut writer, field.number, entities.field(row, field));
            }
            fields = writer.finish().expect("registering checks the size of the fields");
        }
        let own = Own::new(
            number,
            view.visit(),
            scene.tick,
            inputs.applied,
            inputs.age_ticks,
            entities.motion().body(row),
            fields,
        );
        Snapshot::encode_with(&own, writer, |writer| {
            writer.limited(spare_bytes.max(1), |writer| {
                self.write_updates(view, scene, observer, number, writer)
            })
        })
    }

    fn write_updates(
        &mut self,
        view: &mut View,
        scene: &Scene,
        observer: &Observer<'_>,
        number: u16,
        writer: &mut Writer<'_>,
    ) -> Tally {
        // Leaves come first, so a client never has one entity in two slots.
        let mut sent = Slots::default();
        view.leaving.for_each(|slot| {
            if write_leave(writer, slot as u16) {
                sent.insert(slot);
            }
        });

        let only_near = observer.is_shedding && number.is_multiple_of(2);
        let count = accumulate(view, if only_near { DUE } else { u8::MAX }, &mut self.due);
        let mut due = &self.due[..count];
        if view.overflowed || count * TYPICAL_UPDATE_BYTES > writer.room() {
            due = by_priority(due, view, scene.tick as usize, &mut self.sorted);
        }

        for &slot in due {
            let replica = view.entries[usize::from(slot) % VIEW_SLOTS].replica;
            prefetch(&scene.replicas[replica as usize], 0..1);
        }

        let (ranges, now, blind_to) =
            (self.interest.ranges, scene.tick as u32, !observer.sees_through());
        let [x, y] = scene.replicas[scene.replica_of(observer.handle) as usize].shown.position;
        let mut done = 0;
        for &slot in due {
            let place = usize::from(slot) % VIEW_SLOTS;
            let entry = view.entries[place];
            let replica = &scene.replicas[entry.replica as usize];
            let [east, south] = [replica.shown.position[0] - x, replica.shown.position[1] - y];
            let distance_squared = east * east + south * south;
            let gone = scene.generations[entry.replica as usize] != entry.generation;
            let fits = if gone
                | (replica.shown.hidden_by & blind_to != 0)
                | (distance_squared > ranges.leave)
            {
                view.leave(place);
                write_leave(writer, slot)
            } else {
                view.weights[place] = ranges.weight(distance_squared);
                write_changes(writer, slot, &entry, replica, scene, now)
            };
            if !fits {
                break;
            }
            view.priorities[place] = 0;
            sent.insert(place);
            done += 1;
        }
        view.overflowed = done < count;
        view.finish(now, sent);
        Tally { due: count, deferred: count - done }
    }
}

/// Writes the parts that changed after the entry's baseline, and says whether there was room.
#[inline(always)]
fn write_changes(
    writer: &mut Writer<'_>,
    slot: u16,
    entry: &Entry,
    replica: &Replica,
    scene: &Scene,
    now: u32,
) -> bool {
    let since =
        i32x4::splat(entry.baseline.cast_signed()) - bytemuck::cast::<_, i32x4>(replica.changed);
    let fields = u8::from(is_after(replica.fields_changed, entry.baseline)) * Parts::FIELDS;
    let parts = since.is_negative().to_bitmask() as u8 | fields | entry.forced;
    let age_ticks = now.wrapping_sub(replica.tick) as u8;
    if parts & Parts::FIELDS == 0 {
        return write_update(writer, slot, Parts(parts), age_ticks, &replica.shown.state);
    }
    write_with_fields(writer, slot, entry, Parts(parts), age_ticks, scene)
}

#[inline(never)]
fn write_with_fields(
    writer: &mut Writer<'_>,
    slot: u16,
    entry: &Entry,
    parts: Parts,
    age_ticks: u8,
    scene: &Scene,
) -> bool {
    let (index, mut begun) = (entry.replica as usize, false);
    let shown = &scene.replicas[index].shown;
    let fits = writer.attempt(|writer| {
        begun = write_update(writer, slot, parts, age_ticks, &shown.state);
        if begun {
            if parts.0 & Parts::ENTER != 0 {
                shown.id.write(writer);
            }
            let baseline = (entry.forced == 0).then_some(entry.baseline);
            writer.prefixed_with(|writer| {
                scene.fields.write(index, baseline, parts.0 & Parts::ENTER != 0, writer)
            });
        }
    });
    fits && begun
}

/// Adds the bits of each entity's weight that are in `mask` to its priority,
/// and lists those that are due.
#[inline]
fn accumulate(view: &mut View, mask: u8, due: &mut [u16; VIEW_SLOTS]) -> usize {
    let mut count = 0;
    let vectors = view.priorities.as_chunks_mut().0.iter_mut().zip(view.weights.as_chunks().0);
    for (index, (priorities, &weights)) in vectors.take(view.slots_used.div_ceil(32)).enumerate() {
        let raised = u8x32::from_array(*priorities)
            .saturating_add(u8x32::from_array(weights) & u8x32::splat(mask));
        *priorities = raised.to_array();
        let mut lanes = raised.simd_ge(u8x32::splat(DUE)).to_bitmask();
        while lanes != 0 {
            due[count % VIEW_SLOTS] = (index * 32) as u16 + lanes.trailing_zeros() as u16;
            count += 1;
            lanes &= lanes - 1;
        }
    }
    count
}

/// Sorts by counting, highest priority first. Equals start at a place that `turn` moves on, so
/// that nobody starves even when priorities saturate.
fn by_priority<'a>(
    due: &[u16],
    view: &View,
    turn: usize,
    sorted: &'a mut [u16; VIEW_SLOTS],
) -> &'a [u16] {
    let rank = |slot: u16| usize::from(!view.priorities[usize::from(slot) % VIEW_SLOTS] / DUE);
    let mut starts = [0u16; 256 / DUE as usize];
    due.iter().for_each(|&slot| starts[rank(slot)] += 1);
    let mut total = 0;
    for start in &mut starts {
        total += std::mem::replace(start, total);
    }
    let (earlier, later) = due.split_at(turn % due.len().max(1));
    for &slot in later.iter().chain(earlier) {
        sorted[usize::from(starts[rank(slot)]) % VIEW_SLOTS] = slot;
        starts[rank(slot)] += 1;
    }
    &sorted[..due.len()]
}
