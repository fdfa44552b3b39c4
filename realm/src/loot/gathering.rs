//! What a skill takes from a node or a corpse goes straight into the bags.

use throng_codec::deal::Skin;
use throng_codec::{Key, Refusal};
use throng_content::Ref;
use throng_content::schema::{LootTable, Skill};
use throng_core::realm::deeds::Gathered;
use throng_core::realm::words::Boon;

use super::{dice, hand_out, publish, reach};
use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::player::Player;
use crate::quests;
use crate::rows::Hoard;

const GATHERING: &str = "gathering";

pub(crate) fn gather_node(deal: &mut Deal<'_>, player: &Player<'_>, it: Gathered) -> Decided<()> {
    // The shard reports it, but it is the player's own doing.
    deal.ledger().0.is_policed = true;
    let node = deal.content.objects.get(it.kind).ok_or(Refusal::UNKNOWN)?;
    node.loot.map_or(Ok(()), |table| harvest(deal, player, table, node.skill))
}

pub(crate) fn skin(deal: &mut Deal<'_>, player: &Player<'_>, _: Skin) -> Decided<()> {
    let (source, hoard) = reach(deal, player)?;
    let hide = deal.content.creatures.get(hoard.kind).and_then(|it| it.hide.as_ref());
    let hide = hide.filter(|_| hoard.has_hide).ok_or(Refusal::NO_LOOT)?;
    require(player.situation.skill(hide.skill) >= hide.skill_level.into(), Refusal::SKILL_TOO_LOW)?;
    harvest(deal, player, hide.loot, Some(hide.skill))?;
    let mut boon = Boon::default();
    (boon.cause, boon.skill, boon.uses) = (hoard.kind, Key(hide.skill.key()), 1);
    deal.grant(player.id, boon);
    publish(deal, source, Hoard { has_hide: false, ..hoard });
    Ok(())
}

fn harvest(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    table: Ref<LootTable>,
    skill: Option<Ref<Skill>>,
) -> Decided<()> {
    deal.prepare_awards(GATHERING, player.id)?;
    let level = skill.map_or(0, |skill| player.situation.skill(skill));
    let is_doubled = deal.random.f32() < deal.content.looting.double_per_level * level as f32;
    for _ in 0..=u8::from(is_doubled) {
        let spoils = dice::spoils(deal.content, &mut deal.random, table, player.luck());
        deal.award_gold(GATHERING, player.id, spoils.gold)?;
        spoils.finds.iter().try_for_each(|find| hand_out(deal, GATHERING, player.id, find))?;
        for find in &spoils.for_quests {
            if quests::wants(deal, player.id, find.template)? {
                hand_out(deal, GATHERING, player.id, find)?;
            }
        }
    }
    Ok(())
}
