//! Makes a quest out of what a player can find, and cope with, near a template's giver.

use std::collections::BTreeSet;

use fastrand::Rng;
use throng_codec::Key;
use throng_content::schema::{
    Creature, Object, ObjectType, ObjectiveType, Pvp, QuestTemplate, Rank, Rules, Spawn,
};
use throng_content::{Content, Entry, Surroundings};
use throng_core::realm::Situation;

use super::log;
use crate::player::Player;
use crate::rows;

/// It is the same until the player has completed one more, so that it accepts what it was offered,
/// and gains nothing by abandoning.
pub(super) fn generate(
    content: &Content,
    player: &Player<'_>,
    &Entry { key, value: ref template, .. }: &Entry<QuestTemplate>,
    completed: u64,
) -> Option<rows::Quest> {
    let (rules, situation) = (&content.rules, &player.situation);
    let posts = content.surroundings().iter();
    let posts = posts.filter(|it| (it.template, it.map) == (key, situation.map.0));
    let away = |at: [u32; 2], axis: usize| situation.cell[axis].abs_diff(at[axis].cast_signed());
    let around = posts.min_by_key(|it| away(it.at, 0) + away(it.at, 1))?;
    let subjects = Survey { rules, situation, template, around }.subjects();

    let seed = [player.id, key.into(), completed];
    let mut random =
        Rng::with_seed(seed.into_iter().fold(0, |seed, word| Rng::with_seed(seed ^ word).u64(..)));
    let (subject, count) =
        (random.choice(subjects)?, random.u16(template.count[0]..=template.count[1]));
    let giver = Key(template.giver.key());
    let (subject, count, taker) = match template.r#type {
        ObjectiveType::Kill => (subject, count, giver),
        ObjectiveType::Collect => (subject, count.min(rules.items.get(subject)?.stack), giver),
        ObjectiveType::Deliver => (template.parcel?.key(), 1, Key(subject)),
        ObjectiveType::Explore => (subject, 1, giver),
        _ => (subject, count, giver),
    };
    let growth = 1.0 + f64::from(template.growth) * f64::from(situation.level.saturating_sub(1));
    let [gold, experience] = [template.gold, template.experience]
        .map(|each| (f64::from(each) * f64::from(count) * growth).round());
    Some(rows::Quest {
        character: player.id,
        quest: Key(key),
        is_generated: true,
        giver,
        taker,
        goals: vec![log::goal(template.r#type, subject, count)],
        gold: gold as u64,
        experience: experience as u32,
    })
}

struct Survey<'a> {
    rules: &'a Rules,
    situation: &'a Situation<'a>,
    template: &'a QuestTemplate,
    around: &'a Surroundings,
}

impl<'a> Survey<'a> {
    /// The keys of what a quest can be about. For a delivery they are its takers.
    fn subjects(&self) -> BTreeSet<u32> {
        match self.template.r#type {
            ObjectiveType::Kill => self.prey().map(|it| it.key).collect(),
            ObjectiveType::Collect => {
                let is_ware = |&key: &u32| {
                    self.rules.items.get(key).is_some_and(|it| it.stack > 1 && it.value > 0)
                };
                self.yields().filter(is_ware).collect()
            }
            ObjectiveType::Deliver => self
                .friends()
                .map(|it| it.key)
                .filter(|&it| it != self.template.giver.key())
                .collect(),
            ObjectiveType::Craft => self.products().collect(),
            _ => self.around.zones.iter().copied().collect(),
        }
    }

    fn spawns(&self) -> impl Iterator<Item = &'a Spawn> {
        self.around.spawns.iter().filter_map(|&key| self.rules.spawns.get(key))
    }

    /// Those that keep coming back.
    fn creatures(&self) -> impl Iterator<Item = (&'a Spawn, &'a Entry<Creature>)> {
        self.spawns().filter_map(|spawn| {
            let creature = self.rules.creatures.entry(spawn.creature?)?;
            let away_s = spawn.respawn_s.max(creature.value.corpse_s);
            (!spawn.once && away_s <= self.rules.questing.back_within_s)
                .then_some((spawn, creature))
        })
    }

    fn is_friend(&self, creature: &Creature) -> bool {
        self.rules.are_friendly(self.situation.faction.0, creature.faction.map_or(0, u32::from))
    }

    fn friends(&self) -> impl Iterator<Item = &'a Entry<Creature>> {
        self.creatures().map(|(_, it)| it).filter(|it| self.is_friend(&it.value))
    }

    fn prey(&self) -> impl Iterator<Item = &'a Entry<Creature>> {
        let (level, template) = (self.situation.level, self.template);
        let levels = level.saturating_sub(template.levels_below)
            ..=level.saturating_add(template.levels_above);
        let prey = self.creatures().filter(move |&(spawn, Entry { value: creature, .. })| {
            creature.rank == Rank::Normal
                && levels.contains(&creature.level)
                && !self.is_friend(creature)
                && !self.is_sheltered(spawn)
        });
        prey.map(|(_, creature)| creature)
    }

    /// Whether nobody may fight in the middle of its area.
    fn is_sheltered(&self, spawn: &Spawn) -> bool {
        let middle = [0, 1].map(|axis| spawn.at[axis] + spawn.size[axis] / 2);
        let zones = self.rules.zones.entries().iter().map(|it| &it.value).filter(|zone| {
            let covers = |axis: usize| middle[axis].wrapping_sub(zone.at[axis]) < zone.size[axis];
            zone.map == spawn.map && covers(0) && covers(1)
        });
        let smallest = zones.min_by_key(|zone| u64::from(zone.size[0]) * u64::from(zone.size[1]));
        let of_map = self.rules.maps.get(spawn.map).map(|map| map.pvp);
        smallest.and_then(|zone| zone.pvp).or(of_map) == Some(Pvp::Safe)
    }

    fn can_gather(&self, node: &Object) -> bool {
        let skill = node.skill.map_or(u32::MAX, |skill| self.situation.skill(skill));
        node.r#type == ObjectType::Node
            && node.reset_s.is_some_and(|it| it <= self.rules.questing.back_within_s)
            && self.situation.level >= node.level
            && skill >= node.skill_level.into()
    }

    /// The items that its prey and its nodes yield often enough.
    fn yields(&self) -> impl Iterator<Item = u32> {
        let nodes = self.spawns().filter_map(|it| self.rules.objects.get(it.object?));
        let nodes = nodes.filter(|it| self.can_gather(it)).filter_map(|it| it.loot);
        let tables = self.prey().filter_map(|it| it.value.loot).chain(nodes);
        let rows = tables.flat_map(|table| self.rules.item_rows(table));
        rows.filter(|&(row, chance)| !row.quest_only && chance >= self.rules.questing.least_chance)
            .filter_map(|(row, _)| Some(row.item?.key()))
    }

    fn products(&self) -> impl Iterator<Item = u32> {
        let vendors = self.friends().filter_map(|it| self.rules.vendors.get(it.value.vendor?));
        let wares = vendors.flat_map(|it| &it.stock).map(|it| it.item.key());
        let at_hand: BTreeSet<_> = self.yields().chain(wares).collect();
        let recipes = self.rules.recipes.entries().iter().map(|it| &it.value).filter(move |it| {
            it.skill.map_or(0, |skill| self.situation.skill(skill)) >= it.skill_level.into()
                && it.station.is_none_or(|it| self.spawns().any(|spawn| spawn.object == Some(it)))
                && it.materials.iter().all(|it| at_hand.contains(&it.item.key()))
        });
        recipes.map(|it| it.item.key())
    }
}
