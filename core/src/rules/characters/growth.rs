//! Experience, levels and attribute points.

use bytemuck::{Pod, Zeroable};
use throng_codec::play::{CueKind, Denial, Rewarded};
use throng_codec::{EntityId, Key};
use throng_content::limits::MAX_ATTRIBUTES;
use throng_content::schema::{Levels, Rank, Stat};

use super::Unsent;
use crate::module::Event;
use crate::rules::errands::Slain;
use crate::rules::slots::Slots;
use crate::rules::{Actor, Happening, Verdict, require};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Spent {
    attribute: Key,
    points: u32,
}

/// It is saved.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Progress {
    /// Since it reached its level.
    pub experience: u64,
    /// Zero until the character has been made.
    pub level: u32,
    /// The place that it started at.
    pub start: Key,
    /// The kind of its pet, which comes back with it.
    pub pet: Key,
    reserved: u32,
    spent: Slots<Spent, { 2 * MAX_ATTRIBUTES }>,
}

impl Progress {
    pub fn new(start: Key) -> Self {
        Self { level: 1, start, ..Self::zeroed() }
    }

    fn spent_on(&self, attribute: u32) -> u32 {
        self.spent.iter().find(|it| it.attribute.0 == attribute).map_or(0, |it| it.points)
    }
}

/// The experience from `level` to the next, or zero at the highest.
pub(super) fn cost(levels: &Levels, level: u32) -> u64 {
    // `powi` may round differently from one platform to the next.
    let cost = (1..level).fold(f64::from(levels.first_cost), |cost, _| cost * levels.growth);
    if level < levels.max.into() { (cost.round() as u64).max(1) } else { 0 }
}

impl Actor<'_, '_> {
    pub(in crate::rules) fn take_credit(
        &mut self,
        slain @ Slain { creature: id, kind, share, map, copy, .. }: Slain,
    ) {
        self.report_kill(&slain);
        self.announce(Event::Slew {
            creature: kind,
            entity: id,
            has_tagged: slain.tagger == self.id,
        });
        self.play.note(Happening::Rewarded { creature: id, player: self.id });
        let (Some(creature), levels) = (self.rules.creatures.get(kind), &self.rules.levels) else {
            return;
        };
        let worth = creature
            .experience
            .map_or(f64::from(levels.experience_per_level) * f64::from(creature.level), f64::from);
        let rank = levels.ranks.get(&creature.rank).copied().unwrap_or(1.0);
        let gap = match self.status().level.saturating_sub(creature.level) {
            0 => 1.0,
            below => levels.lower_levels.get(usize::from(below) - 1).copied().unwrap_or(0.0),
        };
        self.gain_experience(
            Some(id),
            kind,
            worth * f64::from(rank * gap) * f64::from(share) / 1e6,
        );
        if creature.rank == Rank::Boss {
            self.lock(map, copy);
        }
    }

    pub(in crate::rules) fn gain_experience(
        &mut self,
        entity: Option<EntityId>,
        cause: Key,
        amount: f64,
    ) {
        let (levels, amount) =
            (&self.rules.levels, (amount * f64::from(self.stat(Stat::Experience))).round() as u64);
        let Progress { level: before, experience, .. } = *self.progress();
        if amount == 0 || cost(levels, before) == 0 {
            return;
        }
        let (mut level, mut experience) = (before, experience.saturating_add(amount));
        while let next @ 1.. = cost(levels, level)
            && experience >= next
        {
            (level, experience) = (level + 1, experience - next);
        }
        let progress = self.progress_mut();
        (progress.level, progress.experience) =
            (level, if cost(levels, level) == 0 { 0 } else { experience });
        self.tell(&Rewarded::new(entity, cause, amount, (level - before) as u8));
        self.unsent |= Unsent::SHEET;
        if level > before {
            self.adapt();
            self.show_cue(CueKind::LEVEL, Key::NONE);
            if !self.is_dead() {
                self.restore(1.0);
            }
        }
    }

    pub(super) fn lose_experience(&mut self) {
        let share = f64::from(self.rules.death.experience_lost);
        let loss = (cost(&self.rules.levels, self.progress().level) as f64 * share).round() as u64;
        self.progress_mut().experience = self.progress().experience.saturating_sub(loss);
        self.unsent |= Unsent::SHEET;
    }

    pub(in crate::rules) fn spend_points(&mut self, attribute: Key, points: u16) -> Verdict {
        let max = self.rules.attributes.get(attribute).ok_or(Denial::UNKNOWN)?.max;
        let points = u32::from(points);
        require(points <= self.points(), Denial::NO_POINTS)?;
        require(self.own_attribute(attribute.0) + points <= max.into(), Denial::AT_MAXIMUM)?;
        let spent = &mut self.progress_mut().spent;
        match spent.iter_mut().find(|it| it.attribute == attribute) {
            Some(spent) => spent.points += points,
            None => require(spent.push(Spent { attribute, points }), Denial::FULL)?,
        }
        self.reclaim_points();
        self.refresh_stats();
        self.unsent |= Unsent::SHEET;
        Ok(())
    }

    /// Takes points that have been spent again out of the lost attributes, which may come back.
    fn reclaim_points(&mut self) {
        let (attributes, mut left) = (&self.rules.attributes, self.points());
        let spent = &mut self.progress_mut().spent;
        for lost in spent.iter_mut().filter(|it| attributes.get(it.attribute).is_none()) {
            lost.points = lost.points.min(left);
            left -= lost.points;
        }
        spent.retain(|it| it.points > 0);
    }

    /// Those in an attribute that the content has lost can be spent again.
    pub(super) fn points(&self) -> u32 {
        let progress = self.progress();
        let spent =
            self.rules.attributes.entries().iter().map(|entry| progress.spent_on(entry.key)).sum();
        (progress.level.saturating_sub(1) * u32::from(self.rules.levels.points))
            .saturating_sub(spent)
    }

    /// From class, race and points.
    pub(super) fn own_attribute(&self, attribute: u32) -> u32 {
        let gifts = [self.class().map(|it| &it.attributes), self.race().map(|it| &it.attributes)];
        let gifts = gifts.into_iter().flatten().flatten().filter(|(it, _)| it.key() == attribute);
        gifts.map(|(_, &points)| u32::from(points)).sum::<u32>()
            + self.progress().spent_on(attribute)
    }
}
