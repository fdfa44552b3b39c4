//! Spells that cost gold.

use throng_codec::Refusal;
use throng_codec::deal::Train;
use throng_core::realm::words::Boon;

use crate::deal::Deal;
use crate::desk::{Decided, require};
use crate::ledger::Holder;
use crate::player::Player;
use crate::{grants, stays};

pub(crate) fn train(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    Train { spell: key, .. }: Train,
) -> Decided<()> {
    let (content, sink) = (deal.content, Holder::sink("training"));
    let spell = content.spells.get(key).ok_or(Refusal::UNKNOWN)?;
    let trainer = content.creatures.get(player.partner(content)?.kind);
    let is_taught = trainer.is_some_and(|it| it.teaches.iter().any(|it| it.key() == key.0));
    require(is_taught, Refusal::NOT_TAUGHT)?;
    let class = content.classes.get(player.situation.class);
    let is_fit = class.is_some_and(|it| it.trained_spells.iter().any(|it| it.key() == key.0));
    require(is_fit, Refusal::WRONG_CLASS)?;
    require(player.situation.level >= spell.level, Refusal::LEVEL_TOO_LOW)?;

    // The commit that saves a lesson removes its grant, so it is always in one of the two.
    let (is_saved, is_granted) =
        (stays::has_learnt(deal, player.id, key), grants::teaches(deal, player.id, key));
    deal.prepare(&[&player.holder, &sink])?;
    require(!is_saved? && !is_granted?, Refusal::ALREADY_LEARNT)?;
    deal.pay(&player.holder, &sink, player.discounted(spell.price.into()))?;
    let mut boon = Boon::default();
    (boon.cause, boon.lesson) = (key, key);
    deal.grant(player.id, boon);
    Ok(())
}
