//! Doors, chests, gathering nodes, triggers and portals. The object alone decides who gets to use it.

use throng_codec::play::{Barrier, CastDone, CueKind, Denial, ShowText, Status, UseObject};
use throng_codec::quantise::metres;
use throng_codec::{EntityId, Key, Message};
use throng_content::schema::{Object, ObjectType};
use throng_movement::limits::RADIUS_UNITS;

use super::errands::{Operate, Operated};
use super::geometry::distance_m;
use super::instances::LONGEST_VISIT_MS;
use super::{Actor, Verdict, ms, require};
use crate::module::Event;
use crate::realm::Mark;
use crate::realm::deeds::{Gathered, Opened};
use crate::rulebook::Spawn;
use crate::{Presence, Sight};

/// An object that fills an area stands in it, or within this many cells of its middle.
const SEARCH_CELLS: i32 = 12;

/// A door that could not shut tries again after this.
const RETRY_MS: u64 = 1000;

/// The user's side.
impl<'a> Actor<'_, 'a> {
    pub(super) fn begin_use(&mut self, id: EntityId) -> Verdict {
        self.check_free()?;
        let (kind, object) = self.check_use(id)?;
        let haste = object.skill.map_or(1.0, |skill| self.potency(skill));
        self.begin_channel(kind, id, ms(object.use_s / haste));
        Ok(())
    }

    /// The time that it takes has passed.
    pub(super) fn finish_use(&mut self, id: EntityId) -> Verdict {
        let (kind, object) = self.check_use(id)?;
        self.raise(&mut Event::Use { object: kind })?;
        if object.r#type == ObjectType::Portal {
            self.end_use(Operated::new(id, kind, true, None, None));
        } else {
            self.play.send(id, &Operate::new(self.id));
        }
        Ok(())
    }

    pub(super) fn trip(&mut self, sensor: &Spawn) {
        let kind = Key(sensor.kind.0);
        let Some(object) = self.rules.objects.get(kind).filter(|_| !self.is_dead()) else { return };
        if object.r#type == ObjectType::Portal {
            let entered =
                self.may_trip(kind, object).and_then(|()| self.take_gifts(None, kind, object));
            return self.deny_use(kind, entered);
        }
        let reach_cells = SEARCH_CELLS
            + (0..2).map(|axis| sensor.cells.max[axis] - sensor.cells.min[axis]).sum::<i32>() / 2;
        let [x, y] = self.terrain().centre_of(sensor.cells.middle());
        let (middle, mut nearest) = ([x, y, self.position()[2]], None::<Presence>);
        self.scene.visit_near(
            middle,
            metres(reach_cells << self.terrain().cell_shift()),
            &mut |it| {
                let is_nearer = |other: Presence| {
                    distance_m(middle, it.position) < distance_m(middle, other.position)
                };
                if it.kind == sensor.kind && nearest.is_none_or(is_nearer) {
                    nearest = Some(it);
                }
            },
        );
        if let Some(trigger) = nearest.filter(|_| self.may_trip(kind, object).is_ok()) {
            self.play.send(trigger.id, &Operate::new(self.id));
        }
    }

    pub(super) fn end_use(&mut self, operated: Operated) {
        let Operated { object: id, kind, gives, denial, hoard } = operated;
        let Some(object) = self.rules.objects.get(kind) else { return };
        let mut verdict = denial.map_or(Ok(()), Err);
        if verdict.is_ok() && gives {
            verdict = self.take_gifts(Some(id), kind, object);
        }
        if let Some(opened) = hoard {
            let company = self.party_near(self.badge().party, self.position());
            self.report_deed(&opened, None, &company);
        } else if gives && denial.is_none() && object.loot.is_some() {
            self.report_deed(&Gathered::new(kind), None, &[]);
        }
        if object.r#type != ObjectType::Trigger {
            if verdict.is_ok() {
                self.show_cue(CueKind::USE, kind);
                self.tell(&CastDone::new(kind, 0));
            }
            self.deny_use(kind, verdict);
        }
    }

    pub(super) fn deny_use(&mut self, kind: Key, verdict: Verdict) {
        verdict.unwrap_or_else(|denial| self.deny(UseObject::TAG, kind, denial));
    }

    fn check_use(&self, id: EntityId) -> Verdict<(Key, &'a Object)> {
        let found = self.look_for(id)?;
        let object = self.rules.objects.get(found.kind.0).ok_or(Denial::NO_TARGET)?;
        require(object.r#type != ObjectType::Fixture, Denial::NO_TARGET)?;
        self.check_fit_for(object)?;
        require(
            object.r#type == ObjectType::Door
                || holds_loot(object)
                || !found.status.is(Status::USED),
            Denial::SPENT,
        )?;
        self.check_reach(self.position(), found.position, object.range_m, true)?;
        Ok((Key(found.kind.0), object))
    }

    fn may_trip(&mut self, kind: Key, object: &Object) -> Verdict {
        self.check_fit_for(object)?;
        self.raise(&mut Event::Use { object: kind })
    }

    fn check_fit_for(&self, object: &Object) -> Verdict {
        require(self.status().level >= object.level, Denial::LEVEL_TOO_LOW)?;
        require(
            object.skill.is_none_or(|skill| self.skill_level(skill) >= object.skill_level),
            Denial::SKILL_TOO_LOW,
        )
    }

    fn take_gifts(&mut self, id: Option<EntityId>, kind: Key, object: &Object) -> Verdict {
        object.to.map_or(Ok(()), |place| self.go_to_place(place))?;
        let is_spent = !matches!(object.r#type, ObjectType::Door | ObjectType::Portal);
        object.skill.into_iter().filter(|_| is_spent).for_each(|skill| self.practise(skill));
        self.gain_experience(id, kind, object.experience.into());
        object.text.into_iter().for_each(|text| self.tell(&ShowText::new(Key(text.key()))));
        object.spell.into_iter().for_each(|spell| self.undergo(Key(spell.key())));
        self.announce(Event::Used { object: kind, entity: id });
        Ok(())
    }
}

/// The object's side.
impl<'a> Actor<'_, 'a> {
    /// While its mark is not known it is shut or whole, and cannot be used.
    pub(super) fn become_object(&mut self, marked_until_ms: Option<u64>) {
        self.set_flag(Status::OBJECT, true);
        if self.object().is_some_and(|object| object.r#type == ObjectType::Trigger) {
            self.play.world.entities.sights_mut()[self.row].hidden_by |= Sight::SECRET;
        }
        self.brain_mut().is_unmarked = marked_until_ms.is_none().into();
        self.show_used(marked_until_ms.filter(|&until_ms| until_ms > self.now_ms).unwrap_or(0));
    }

    pub(super) fn operate(&mut self, user: EntityId) {
        let Some(object) = self.object() else { return };
        // It may be due to shut in this very tick.
        self.run_object();
        let gives = !self.status().is(Status::USED);
        let denial = match object.r#type {
            _ if self.brain().is_unmarked != 0 => Some(Denial::BUSY),
            _ if gives || holds_loot(object) => None,
            ObjectType::Door => self.is_doorway_taken().then_some(Denial::BLOCKED),
            _ => Some(Denial::SPENT),
        };
        if denial.is_none() && (gives || self.is_door()) {
            let until_ms = object.reset_s.map_or(Mark::NEVER, |reset_s| self.now_ms + ms(reset_s));
            self.show_used(if gives { until_ms } else { 0 });
            self.leave_mark(self.brain().until_ms);
        }
        let kind = Key(self.kind.0);
        let hoard = (denial.is_none() && holds_loot(object)).then(|| {
            let end_ms = self.end_of_copy_ms().unwrap_or(self.now_ms + LONGEST_VISIT_MS);
            let mark = Mark::new(self.brain().placement, self.brain().until_ms.min(end_ms));
            Opened::new(
                self.id,
                kind,
                self.sheet().key,
                self.world.instance.copy,
                mark,
                self.now_ms,
            )
        });
        self.play.send(user, &Operated::new(self.id, kind, gives, denial, hoard));
    }

    pub(super) fn run_object(&mut self) {
        let until_ms = self.brain().until_ms;
        if self.status().is(Status::USED) && until_ms != Mark::NEVER && self.is_due(until_ms) {
            let retry_ms =
                if self.is_door() && self.is_doorway_taken() { self.after(RETRY_MS) } else { 0 };
            self.show_used(retry_ms);
        }
    }

    /// With zero it is shut or whole.
    fn show_used(&mut self, until_ms: u64) {
        self.brain_mut().until_ms = until_ms;
        self.set_flag(Status::USED, until_ms > 0);
        let [min, max] =
            self.brain().area.map(|[x, y]| self.cell_of([x, y, 0]).map(|at| at as u16));
        let barrier = Barrier::new(min, [max[0] - min[0], max[1] - min[1]]);
        self.set_barrier(if until_ms == 0 && self.is_door() {
            barrier
        } else {
            Barrier::default()
        });
    }

    fn is_doorway_taken(&self) -> bool {
        let ([min, max], here) = (self.brain().area, self.position());
        let mut is_taken = false;
        self.scene.visit_near(here, metres(max[0] - min[0] + max[1] - min[1]), &mut |it| {
            let overlaps = |axis: usize| {
                (min[axis] - RADIUS_UNITS + 1..max[axis] + RADIUS_UNITS)
                    .contains(&it.position[axis])
            };
            is_taken |= overlaps(0)
                && overlaps(1)
                && crate::level::is_at_height(Some(here[2]), it.position[2])
                && !it.status.is(Status::OBJECT | Status::DEAD);
        });
        is_taken
    }

    fn is_door(&self) -> bool {
        self.object().is_some_and(|object| object.r#type == ObjectType::Door)
    }

    fn object(&self) -> Option<&'a Object> {
        self.rules.objects.get(self.kind.0)
    }
}

/// Such a chest can be looked into again while it is open.
fn holds_loot(object: &Object) -> bool {
    object.r#type == ObjectType::Chest && object.loot.is_some()
}
