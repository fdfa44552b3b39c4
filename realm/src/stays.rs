//! A character's stay in the world: what it starts with, and what is written behind.

use throng_codec::{List, Message, Reader, Refusal, Wire, messages};
use throng_core::realm::{Enter, Kept, OrderKind, Save, State};

use crate::desk::{Decided, Desk, require};
use crate::ledger::{self, Holder};
use crate::{characters, rows};

pub(crate) fn enter(
    desk: &mut Desk,
    &Enter { character: id, lease, has_body, .. }: &Enter,
) -> Decided<()> {
    let (character, saved) = (characters::leased(desk, id, lease), desk.get::<rows::Save>(id));
    let rows::Character { account, name, .. } = character?;
    let holdings =
        [Holder::Character(id), Holder::Account(account)].map(|it| ledger::holdings(desk, &it));
    let [own, shared] = holdings;
    let messages = vec![
        messages::Character::new(id, &name, lease << 32).encoded(),
        ledger::opening_letter(&own?, false),
        ledger::opening_letter(&shared?, true),
    ];

    let saved = saved?.unwrap_or_default();
    let state = (!has_body).then(|| {
        let coordinate = |cell: Option<i64>| cell?.try_into().ok();
        let position =
            (|| Some([coordinate(saved.x)?, coordinate(saved.y)?, coordinate(saved.z)?]))();
        State::new(&saved.map, position, kept(&saved)).to_bytes()
    });
    if !has_body {
        desk.put(rows::Save { character: id, stay: lease, number: 0, ..saved });
    }
    desk.order(id, OrderKind::Admit { lease, name, state, messages });
    Ok(())
}

/// Components and versions that today's game lacks stay as they were.
pub(crate) fn save(
    desk: &mut Desk,
    &Save { character, stay, number, state, .. }: &Save<'_>,
) -> Decided<()> {
    let old: rows::Save = desk.get(character)?.ok_or(Refusal::NO_SUCH_CHARACTER)?;
    require(stay == old.stay && number > old.number, Refusal::REPLACED)?;
    let is_replaced = |old: &Kept<'_>| {
        state.kept.iter().any(|new| (new.name, new.version) == (old.name, old.version))
    };
    let kept: Vec<_> =
        state.kept.iter().chain(kept(&old).iter().filter(|it| !is_replaced(it))).collect();
    let [x, y, z] = [0, 1, 2].map(|axis| state.position.map(|position| position[axis].into()));
    let (map, kept) = (state.map.into(), List::from(&kept[..]).to_bytes());
    desk.put(rows::Save { character, stay, number, map, x, y, z, kept, saved_at: desk.now_s });
    Ok(())
}

/// There are none before the first save.
fn kept(save: &rows::Save) -> List<'_, Kept<'_>> {
    List::read(&mut Reader::new(&save.kept)).unwrap_or_default()
}
