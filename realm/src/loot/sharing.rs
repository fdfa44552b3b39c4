//! Who of a party may take what has dropped.

use throng_codec::deal::{Find, LootMode};
use throng_content::Ref;
use throng_content::schema::LootTable;

use super::{dice, rolls};
use crate::deal::Deal;
use crate::desk::{Decided, gather};
use crate::player::Player;
use crate::rows::{self, Hoard, Lying};
use crate::{parties, quests};

/// Rolls a table into a new hoard, for the player and its company.
pub(super) fn fill(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    hoard: &mut Hoard,
    table: Option<Ref<LootTable>>,
) -> Decided<()> {
    hoard.looters = [player.id].into_iter().chain(player.situation.company.iter()).collect();
    let Some(table) = table else { return Ok(()) };
    let spoils = dice::spoils(deal.content, &mut deal.random, table, player.luck());
    let party = if hoard.looters.len() > 1 { parties::of(deal, player.id)? } else { None };
    let mode = party.as_ref().map_or(LootMode::FREE_FOR_ALL, |it| LootMode(it.loot_mode as u8));

    let roll_from = deal.content.looting.roll_from as u8;
    let is_rolled = |it: &Find| mode == LootMode::BY_ROLL && it.quality.rarity.0 >= roll_from;
    let (rolled, mut shared): (Vec<_>, _) = spoils.finds.into_iter().partition(is_rolled);
    rolled.into_iter().for_each(|find| rolls::begin(deal, find, &hoard.looters));
    if let Some(party) = party.filter(|_| mode != LootMode::FREE_FOR_ALL && !shared.is_empty()) {
        let owner = take_turn(deal, party, &hoard.looters);
        shared.iter_mut().for_each(|find| find.owner = owner);
    }
    hoard.finds.extend(shared.into_iter().map(|find| Lying::new(find, false)));

    for mut find in spoils.for_quests {
        let wants = gather(hoard.looters.iter().map(|&it| quests::wants(deal, it, find.template)))?;
        for (&looter, _) in hoard.looters.iter().zip(wants).filter(|&(_, wants)| wants) {
            find.owner = looter;
            hoard.finds.push(Lying::new(find, true));
        }
    }
    (1..).zip(&mut hoard.finds).for_each(|(number, it)| it.find.number = number);
    hoard.gold = spoils.gold;
    Ok(())
}

/// The next of the party's members who is among the looters.
fn take_turn(deal: &mut Deal<'_>, party: rows::Party, looters: &[u64]) -> u64 {
    let member = |turn: u64| party.members[turn as usize % party.members.len()];
    let mut turns = (party.turn..).take(party.members.len());
    let turn = turns.find(|&turn| looters.contains(&member(turn))).unwrap_or(party.turn);
    let owner = member(turn);
    deal.put(rows::Party { turn: turn + 1, ..party });
    owner
}
