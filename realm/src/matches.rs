//! Battlegrounds: their rewards, and in a cluster the way between players and marshals.

use throng_codec::{Key, Refusal};
use throng_core::realm::deeds::{Enlisting, Fought};
use throng_core::realm::nodes::Summons;
use throng_core::realm::words::Boon;
use throng_core::realm::{Order, OrderKind};

use crate::cluster::{berths, placement};
use crate::deal::Deal;
use crate::desk::{Decided, Desk, require};
use crate::player::Player;
use crate::rows;

pub(crate) fn reward(
    desk: &mut Desk,
    player: &Player<'_>,
    Fought { battleground, copy, experience, gold, .. }: Fought,
) -> Decided<()> {
    let id = format!("match/{}/{copy}", player.id);
    let done = desk.find::<rows::Transaction>(rows::Transaction::ID, id.clone())?;
    require(done.is_none(), Refusal::ID_REUSED)?;
    let mut boon = Boon::default();
    (boon.cause, boon.experience) = (battleground, experience);
    let paid = Deal::run_as(desk, id, "battleground", "", |deal| {
        deal.award_gold("battleground", player.id, gold.into())?;
        if experience > 0 {
            deal.grant(player.id, boon);
        }
        Ok(())
    });
    paid.map(drop)
}

pub(crate) fn tell_marshal(
    desk: &mut Desk,
    character: u64,
    Enlisting { battleground, copy, action, .. }: Enlisting<'_>,
) -> Decided<()> {
    // The body that a traveller leaves behind withdraws, as any does that leaves a node.
    if berths::is_settled(desk, character)? {
        let map = map_of(desk, battleground)?;
        let node = placement::marshal_for(desk, &(map, copy))?;
        desk.orders.push(Order { character, kind: OrderKind::Marshal(action.into()), node });
    }
    Ok(())
}

pub(crate) fn summon(
    desk: &mut Desk,
    &Summons { character, battleground, copy, word, .. }: &Summons<'_>,
) -> Decided<()> {
    if copy != 0 {
        let map = map_of(desk, battleground)?;
        placement::claim(desk, &(map, copy))?;
    }
    desk.order(character, OrderKind::Word(word.into()));
    Ok(())
}

fn map_of(desk: &Desk, battleground: Key) -> Result<String, Refusal> {
    let rules = desk.book.rules();
    let start = rules.battlegrounds.get(battleground).and_then(|it| rules.places.get(it.starts[0]));
    let map = start.and_then(|it| rules.maps.entry(it.map));
    map.map(|it| it.id.clone()).ok_or(Refusal::MALFORMED)
}
