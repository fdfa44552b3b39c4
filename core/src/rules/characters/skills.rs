//! Skills, which rise by use.

use bytemuck::{Pod, Zeroable};
use throng_codec::Key;
use throng_codec::play::Rating;
use throng_content::Ref;
use throng_content::schema::Skill;

use super::Unsent;
use crate::rules::Actor;

/// It is saved.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Practice {
    pub(super) skill: Key,
    pub(super) level: u32,
    /// Since it reached that level.
    uses: u32,
}

impl<'a> Actor<'_, 'a> {
    pub(in crate::rules) fn practise(&mut self, skill: impl Into<u32>) {
        let key = Key(skill.into());
        let Some(template) = self.rules.skills.get(key).filter(|_| self.is_player()) else {
            return;
        };
        let skills = self.skills_mut();
        if skills.iter().all(|it| it.skill != key) {
            skills.push(Practice { skill: key, level: 0, uses: 0 });
        }
        let Some(practice) =
            skills.iter_mut().find(|it| it.skill == key && it.level < template.max.into())
        else {
            return;
        };
        practice.uses += 1;
        if practice.uses
            >= u32::from(template.uses) + (template.more_uses * practice.level as f32) as u32
        {
            (practice.level, practice.uses) = (practice.level + 1, 0);
            self.unsent |= Unsent::SKILLS;
            self.refresh_stats();
        }
    }

    pub(in crate::rules) fn skill_level(&self, skill: Ref<Skill>) -> u8 {
        self.skills().iter().find(|it| it.skill.0 == skill.key()).map_or(0, |it| it.level as u8)
    }

    /// What the skill multiplies spells and the pace of work by.
    pub(in crate::rules) fn potency(&self, skill: Ref<Skill>) -> f32 {
        1.0 + self.rules.skills.get(skill).map_or(0.0, |it| it.potency)
            * f32::from(self.skill_level(skill))
    }

    /// Those of today's content that are above zero.
    pub(in crate::rules) fn skill_ratings(&self) -> impl Iterator<Item = Rating> {
        let is_known = |it: &&Practice| it.level > 0 && self.rules.skills.get(it.skill).is_some();
        self.skills().iter().filter(is_known).map(|it| Rating::new(it.skill, it.level as i32))
    }

    pub(super) fn skill_levels(&self) -> impl Iterator<Item = (&'a Skill, u8)> {
        self.skills()
            .iter()
            .filter_map(|it| Some((self.rules.skills.get(it.skill)?, it.level as u8)))
    }
}
