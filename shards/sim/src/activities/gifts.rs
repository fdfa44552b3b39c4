//! Characters give gold and items away, often more than they have, and one item to several.

use throng_client::Gift;
use throng_realm::ledger::Holder;

use crate::database::name_of;
use crate::observation::{Asked, Intent, Note};
use crate::stage::Stage;
use crate::stay::StayId;

/// What a request counts for against the rate limit.
pub(super) const REQUEST_BYTES: usize = 4096;

pub(super) fn give(stage: &mut Stage, id: StayId) -> Option<()> {
    let (characters, random) = (stage.database.logins.len() as u64, &mut stage.random);
    let stay = &mut stage.stays[id.0];
    stay.playing()?;
    let session = stay.session.as_mut()?;
    for _ in 0..random.u8(1..=4) {
        let (me, from_account) = (session.character()?, random.u8(..5) == 0);
        let (giver, held) = match from_account {
            true => (Holder::Account(me.id), &me.account),
            false => (Holder::Character(me.id), &me.holdings),
        };
        let receiver = random.u64(1..=characters);
        let (taker, gift) = match random.u8(..5) {
            0 => (Holder::Account(me.id), Gift::to_own_account()),
            _ => (Holder::Character(receiver), Gift::to(name_of(receiver))),
        };
        let gold = random.u64(..=held.balance("gold") * 2 / 3 + 2);
        let item = random.choice(held.items.keys().copied()).filter(|_| random.bool());

        let gift = item.into_iter().fold(gift.currency("gold", gold), Gift::item);
        let gift = if from_account { gift.out_of_account() } else { gift };
        let character = me.id;
        stay.postage.stamp(session, REQUEST_BYTES)?;
        let request = session.give(&gift).ok()?;
        let gift = Some(Intent { giver, taker, gold });
        stage.notes.push(Note::Asked(
            character,
            request,
            Asked { kind: "gifts", with: None, gift },
        ));
    }
    Some(())
}
