//! A character's stay in the world: what it starts with, and what is written behind.

use throng_codec::{Key, List, Message, Reader, Refusal, Wire, messages};
use throng_core::Rulebook;
use throng_core::realm::{Enter, Kept, OrderKind, Save, State};

use crate::desk::{Decided, Desk, require};
use crate::ledger::{self, Holder};
use crate::social::{Note, friends};
use crate::{characters, features, grants, restrictions, rows};

/// What `online_in` holds in a cluster, where characters stay in the world when a standby takes over.
const IN_CLUSTER: u64 = 1;

pub(crate) fn enter(
    desk: &mut Desk,
    &Enter { character: id, lease, has_body, .. }: &Enter,
    itinerary: Option<Vec<u8>>,
) -> Decided<()> {
    let saved = desk.get::<rows::Save>(id);
    greet(desk, id, lease, |desk, name, messages| {
        let saved = saved?.unwrap_or_default();
        let state = (!has_body).then(|| state_of(&saved));
        if !has_body {
            desk.put(rows::Save { character: id, stay: lease, number: 0, ..saved });
        }
        desk.order(id, OrderKind::Admit { lease, name, state, messages, itinerary });
        Ok(())
    })
}

/// Tells a connection and its rules all that they are to know. `open` sends the first of it.
pub(crate) fn greet(
    desk: &mut Desk,
    id: u64,
    lease: u64,
    open: impl FnOnce(&mut Desk, String, Vec<Vec<u8>>) -> Decided<()>,
) -> Decided<()> {
    let character = characters::leased(desk, id, lease)?;
    restrictions::check_entry(desk, &character)?;
    let (account, name) = (character.account, character.name.clone());
    let holdings =
        [Holder::Character(id), Holder::Account(account)].map(|it| ledger::holdings(desk, &it));
    let [own, shared] = holdings;
    let messages = vec![
        messages::Character::new(id, &name, lease << 32).encoded(),
        ledger::opening_letter(&own?, false),
        ledger::opening_letter(&shared?, true),
    ];
    desk.note(id, Note::Entered { account, lease, name: name.clone(), node: desk.node });
    open(desk, name, messages)?;
    let shown = if is_online(desk, &character) {
        Ok(())
    } else {
        set_online(desk, character, presence(desk))
    };
    let greeted = features::run_hooks(desk, features::ON_ENTERING, "login", id);
    grants::repeat(desk, id).and(greeted).and(shown)
}

pub(crate) fn leave(desk: &mut Desk, id: u64) -> Decided<()> {
    let Some(character) = desk.get(id)?.filter(|it| is_online(desk, it)) else { return Ok(()) };
    desk.note(id, Note::Left);
    let shown = set_online(desk, character, 0);
    features::run_hooks(desk, features::ON_LEAVING, "logout", id).and(shown)
}

fn set_online(desk: &mut Desk, character: rows::Character, online_in: u64) -> Decided<()> {
    let character = rows::Character { online_in, ..character };
    desk.put(character.clone());
    friends::show(desk, &character)
}

/// Whether it is in the world, also while it waits to be resumed.
pub(crate) fn is_online(desk: &Desk, character: &rows::Character) -> bool {
    character.online_in == presence(desk)
}

fn presence(desk: &Desk) -> u64 {
    if desk.survey.is_some() { IN_CLUSTER } else { desk.run }
}

/// Components and versions that today's game lacks stay as they were.
pub(crate) fn save(
    desk: &mut Desk,
    &Save { character, stay, number, state, .. }: &Save<'_>,
) -> Decided<()> {
    let old: rows::Save = desk.get(character)?.ok_or(Refusal::NO_SUCH_CHARACTER)?;
    require(stay == old.stay && number > old.number, Refusal::REPLACED)?;
    if let granted @ 1.. = Rulebook::granted(state.kept)
        && granted != Rulebook::granted(kept(&old))
    {
        grants::forget_up_to(desk, character, granted)?;
    }
    let mut merged = Vec::from_iter(state.kept.iter());
    let new = merged.len();
    for old in kept(&old).iter() {
        if !merged[..new].iter().any(|it| (it.name, it.version) == (old.name, old.version)) {
            merged.push(old);
        }
    }
    desk.put(rows::Save { stay, number, ..row(desk, character, &state, merged[..].into()) });
    Ok(())
}

/// Stores what a new character begins with, as a save from before its first stay.
pub(crate) fn begin(desk: &mut Desk, character: u64, state: &[u8]) -> Decided<()> {
    if !state.is_empty() {
        let state = State::read(&mut Reader::new(state)).or(Err(Refusal::NOT_STORED))?;
        desk.put(row(desk, character, &state, state.kept));
    }
    Ok(())
}

/// A character's encoded [`State`], or nothing if it has none.
pub(crate) fn saved(desk: &mut Desk, character: u64) -> Decided<Vec<u8>> {
    Ok(desk.get(character)?.as_ref().map(state_of).unwrap_or_default())
}

/// Whether a character's last save has that spell.
pub(crate) fn has_learnt(desk: &mut Desk, character: u64, spell: Key) -> Decided<bool> {
    Ok(desk.get(character)?.is_some_and(|save| Rulebook::has_learnt(kept(&save), spell)))
}

fn state_of(save: &rows::Save) -> Vec<u8> {
    let coordinate = |cell: Option<i64>| cell?.try_into().ok();
    let position = (|| Some([coordinate(save.x)?, coordinate(save.y)?, coordinate(save.z)?]))();
    State::new(&save.map, position, kept(save)).to_bytes()
}

fn row<'a>(desk: &Desk, character: u64, state: &State<'_>, kept: List<'a, Kept<'a>>) -> rows::Save {
    let [x, y, z] = [0, 1, 2].map(|axis| state.position.map(|position| position[axis].into()));
    let (map, kept) = (state.map.into(), kept.to_bytes());
    rows::Save { character, stay: 0, number: 0, map, x, y, z, kept, saved_at: desk.now_s }
}

/// There are none before the first save.
fn kept(save: &rows::Save) -> List<'_, Kept<'_>> {
    List::read(&mut Reader::new(&save.kept)).unwrap_or_default()
}
