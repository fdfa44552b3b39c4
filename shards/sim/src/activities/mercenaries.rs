//! Characters hire, order and dismiss mercenaries.

use throng_client::Key;
use throng_client::deal::{MercenaryOrder, Retinue, Stance};

use super::fights::{choose, choose_foe, command};
use super::gifts::REQUEST_BYTES;
use crate::observation::{Asked, Note};
use crate::stage::Stage;
use crate::stay::StayId;

pub(super) fn hire_or_dismiss(stage: &mut Stage, id: StayId) -> Option<()> {
    let broker = choose(stage, id, |it| it.kind() == Key::of("peddler"))?;
    let (stay, random) = (&mut stage.stays[id.0], &mut stage.random);
    let character = stay.playing()?.character()?.id;
    let session = stay.session.as_mut()?;
    stay.postage.stamp(session, REQUEST_BYTES)?;
    let oldest = session.latest::<Retinue>().and_then(|it| it.mercenaries.iter().next());
    let (kind, request) = match oldest.filter(|_| random.u8(..4) == 0) {
        Some(it) => ("dismissals", session.dismiss_mercenary(it.contract)),
        None => ("hires", session.hire(broker, random.choice(["guard", "medic", "blade"])?)),
    };
    stage.notes.push(Note::Asked(character, request.ok()?, Asked { kind, with: None, gift: None }));
    Some(())
}

pub(super) fn order(stage: &mut Stage, id: StayId) -> Option<()> {
    stage.stays[id.0].playing()?.latest::<Retinue>()?.mercenaries.iter().next()?;
    let target = choose_foe(stage, id);
    command(stage, id, |session, random| match random.usize(..6) {
        order @ ..3 => session.order_mercenary(None, MercenaryOrder::ALL[order], target),
        stance => session.set_stance(None, Stance::ALL[stance - 3]),
    })
}
