//! Replication's inner loop: what has changed about each entity that is due.

use throng_codec::limits::VIEW_SLOTS;
use throng_codec::snapshot::{Parts, write_leave, write_update};
use throng_codec::{Wire, Writer};
use wide::i32x4;

use super::scene::Replica;
use super::slots::Slots;
use super::{Observer, Scene, View, is_after};
use crate::prefetch::prefetch;

/// The scene, as one player sees it now.
#[derive(Clone, Copy)]
pub(super) struct Lens<'a> {
    scene: &'a Scene,
    leave_squared: f32,
    centre: [f32; 2],
    blind_to: u32,
    now: u32,
}

impl<'a> Lens<'a> {
    pub fn new(scene: &'a Scene, observer: &Observer<'_>, leave_squared: f32) -> Self {
        let centre = scene.replicas[scene.replica_of(observer.handle) as usize].shown.position;
        Self {
            scene,
            leave_squared,
            centre,
            blind_to: !observer.sees_through(),
            now: scene.tick as u32,
        }
    }

    /// Writes the updates of `slots` from the lowest on, and returns those that there was room for.
    #[inline(never)]
    pub fn write(
        self,
        slots: Slots,
        view: &mut View,
        queue: &mut [u16; VIEW_SLOTS],
        writer: &mut Writer<'_>,
    ) -> Slots {
        let (replicas, mut count) = (&self.scene.replicas[..], 0);
        slots.for_each(|slot| {
            prefetch(replicas.as_ptr().wrapping_add(view.replicas[slot] as usize), 0..1);
            queue[count % VIEW_SLOTS] = slot as u16;
            count += 1;
        });
        // A writer that no other function is shown stays in registers.
        let unwritten = writer.limited(0, |writer| {
            let mut queue = queue[..count].iter().map(|&slot| usize::from(slot) % VIEW_SLOTS);
            queue.find(|&slot| !self.write_one(slot, view, writer))
        });
        unwritten.map_or(slots, |slot| slots.among(Slots::below(slot)))
    }

    #[inline(always)]
    fn write_one(&self, slot: usize, view: &mut View, writer: &mut Writer<'_>) -> bool {
        let replica = &self.scene.replicas[view.replicas[slot] as usize];
        let [east, south] = [0, 1].map(|axis| replica.shown.position[axis] - self.centre[axis]);
        let (distance_squared, baseline) =
            (east * east + south * south, view.baseline(slot, self.now));
        let is_lost =
            replica.shown.hidden_by & self.blind_to != 0 || distance_squared > self.leave_squared;
        let fits = if is_lost
            || view.unknown.contains(slot)
            || is_after(replica.fields_changed, baseline)
        {
            writer.limited(0, |writer| self.write_news(slot, is_lost, view, writer))
        } else {
            let parts = Parts(changed_groups(replica, baseline));
            write_update(writer, slot as u16, parts, self.age_ticks(replica), &replica.shown.state)
        };
        if fits {
            view.priorities.levels[slot] = 0;
        }
        fits
    }

    /// Writes a leave, or an update with fields.
    #[cold]
    #[inline(never)]
    fn write_news(
        self,
        slot: usize,
        is_lost: bool,
        view: &mut View,
        writer: &mut Writer<'_>,
    ) -> bool {
        if is_lost || !view.is_current(slot, self.scene) {
            view.leave(slot);
            return write_leave(writer, slot as u16);
        }
        let (index, enters) = (view.replicas[slot] as usize, view.entering.contains(slot));
        let replica = &self.scene.replicas[index];
        let baseline = (!view.unknown.contains(slot)).then(|| view.baseline(slot, self.now));
        let groups = baseline.map_or(Parts::STATE, |baseline| changed_groups(replica, baseline));
        let (parts, mut begun) =
            (groups | Parts::FIELDS | (u8::from(enters) * Parts::ENTER), false);
        let fits = writer.attempt(|writer| {
            begun = write_update(
                writer,
                slot as u16,
                Parts(parts),
                self.age_ticks(replica),
                &replica.shown.state,
            );
            if begun {
                let fields = &self.scene.fields;
                if enters {
                    replica.shown.id.write(writer);
                    writer.prefixed(fields.entry(index));
                } else {
                    writer.prefixed_with(|writer| fields.write(index, baseline, writer));
                }
            }
        });
        fits && begun
    }

    #[inline(always)]
    fn age_ticks(&self, replica: &Replica) -> u8 {
        self.now.wrapping_sub(replica.tick) as u8
    }
}

#[inline(always)]
fn changed_groups(replica: &Replica, baseline: u32) -> u8 {
    let since = i32x4::splat(baseline.cast_signed()) - bytemuck::cast::<_, i32x4>(replica.changed);
    since.is_negative().to_bitmask() as u8
}
