//! Characters deal, and are greedy: they repeat a request, race for the same thing, and drop out
//! before the answer.

use throng_client::bots::{Business, Wish};
use throng_client::{Channel, RequestId};
use throng_codec::deal::Give;
use throng_codec::messages::Request;
use throng_codec::{Message, Wire};

use super::gifts::REQUEST_BYTES;
use crate::agenda::Happening;
use crate::database::name_of;
use crate::observation::{Asked, Note};
use crate::stage::Stage;
use crate::stay::StayId;

pub(super) fn begin(stage: &mut Stage, id: StayId, business: Business) -> Option<()> {
    let names = Vec::from_iter((1..=stage.database.logins.len() as u64).map(name_of));
    let stay = &stage.stays[id.0];
    let dealer = &mut stage.players[stay.player].dealer;
    let wish = dealer.begin(business, stay.playing()?, &names, &mut stage.random)?;
    pursue(stage, id, &wish)
}

pub(super) fn reply(stage: &mut Stage, id: StayId) -> Option<()> {
    let stay = &stage.stays[id.0];
    let wish = stage.players[stay.player].dealer.reply(stay.playing()?, &mut stage.random)?;
    pursue(stage, id, &wish)
}

/// Sends another request under the number of one that has been confirmed.
pub(super) fn replay(stage: &mut Stage, id: StayId) -> Option<()> {
    let stay = &mut stage.stays[id.0];
    let RequestId(number) = stage.players[stay.player].confirmed?;
    stay.playing()?;
    let session = stay.session.as_mut()?;
    stay.postage.stamp(session, REQUEST_BYTES)?;
    let gift = Give::new(false, None, "gold", 1, Default::default()).to_bytes();
    session.send(Channel::Ordered, &Request::new(number, None, Give::TAG, &gift)).ok()
}

fn pursue(stage: &mut Stage, id: StayId, wish: &Wish) -> Option<()> {
    ask(stage, id, wish)?;
    match stage.random.u8(..128) {
        0..16 => drop(ask(stage, id, wish)),
        16..24 => {
            let rivals = stage.playing().map(|(stay, _)| stay.id).filter(|&rival| rival != id);
            Vec::from_iter(rivals.take(4))
                .into_iter()
                .for_each(|rival| _ = ask(stage, rival, wish));
        }
        24 => {
            let (player, due_us) = (stage.stays[id.0].player, stage.random.u64(..100_000));
            stage.agenda.add(stage.now_us + due_us, Happening::Relog { player });
        }
        _ => {}
    }
    Some(())
}

fn ask(stage: &mut Stage, id: StayId, wish: &Wish) -> Option<()> {
    let stay = &mut stage.stays[id.0];
    let character = stay.playing()?.character()?.id;
    let session = stay.session.as_mut()?;
    stay.postage.stamp(session, REQUEST_BYTES)?;
    let request = wish.make(session).ok()?;
    let asked = Asked { kind: wish.kind, with: wish.with, gift: None };
    stage.notes.push(Note::Asked(character, request, asked));
    Some(())
}
