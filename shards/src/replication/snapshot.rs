//! Writes one client's snapshot.

use throng_codec::Writer;
use throng_codec::limits::VIEW_SLOTS;
use throng_codec::snapshot::{Own, Snapshot, write_field, write_leave};
use throng_core::limits::MAX_FIELD_BYTES;
use throng_core::{Audience, Handle, World};

use super::priorities::DUE;
use super::slots::Slots;
use super::updates::Lens;
use super::{Interest, Scene, View};
use crate::players::InputQueue;

/// More than most updates take. If that much is not there for each, they are put in order.
const TYPICAL_UPDATE_BYTES: usize = 10;

/// A prime above the number of slots.
const ROTATION: usize = 619;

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
    queue: [u16; VIEW_SLOTS],
}

impl Replicator {
    pub fn new(interest: Interest) -> Self {
        Self { interest, queue: [0; _] }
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
        let mut left = Slots::default();
        view.leaving.for_each(|slot| {
            if write_leave(writer, slot as u16) {
                left.insert(slot);
            }
        });

        let only_near = observer.is_shedding && number.is_multiple_of(2);
        let due = view.priorities.raise(if only_near { DUE } else { u8::MAX }, view.slots_used);
        let (lens, queue) =
            (Lens::new(scene, observer, self.interest.leave_squared()), &mut self.queue);
        let sent = if view.overflowed || due.len() * TYPICAL_UPDATE_BYTES > writer.room() {
            // Equals begin at a place that moves on, so nobody starves even when priorities saturate.
            let earlier = Slots::below(usize::from(number) * ROTATION % view.slots_used.max(1));
            let (mut sent, mut has_room) = (Slots::default(), true);
            while has_room && sent != due {
                let equals = view.priorities.most_urgent(view.slots_used);
                has_room =
                    [equals.without(earlier), equals.among(earlier)].into_iter().all(|run| {
                        let written = lens.write(run, view, queue, writer);
                        sent = sent.with(written);
                        written == run
                    });
            }
            sent
        } else {
            lens.write(due, view, queue, writer)
        };
        view.overflowed = sent != due;
        view.finish(scene.tick as u32, sent.with(left));
        Tally { due: due.len(), deferred: due.len() - sent.len() }
    }
}
