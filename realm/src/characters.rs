//! An account's characters, and the leases under which they are played.

use throng_codec::{Reader, Refusal, Wire};
use throng_core::Rulebook;
use throng_core::realm::{Dismissal, OrderKind, State};

use crate::accounts::{Login, logged_in};
use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::ledger::{self, Holder};
use crate::limits::ERASURES_PER_ROUND;
use crate::names::{Name, name_key};
use crate::social::Note;
use crate::{features, items, mail, restrictions, rows, stays};

/// A character.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Character {
    /// Its id, which no other ever gets.
    pub id: u64,
    /// Whose it is.
    pub account: u64,
    /// Its name.
    pub name: String,
    /// Its newest lease.
    pub lease: u64,
    /// When it was made, in seconds since 1970.
    pub created_s: u64,
    /// It has been deleted, and can be restored until then.
    pub erase_at_s: Option<u64>,
    /// Its encoded [`State`](throng_core::realm::State) as it was last saved. It is empty if there
    /// is none, and in the answer to a selection.
    pub state: Vec<u8>,
    /// In a cluster, the answer to a selection has the epoch of the world node to go to.
    pub node: Option<u64>,
}

impl From<rows::Character> for Character {
    fn from(
        rows::Character { id, account, name, lease, created_at, erase_at, .. }: rows::Character,
    ) -> Self {
        Self {
            id,
            account,
            name,
            lease,
            created_s: created_at,
            erase_at_s: erase_at,
            state: Vec::new(),
            node: None,
        }
    }
}

/// Oldest first.
pub(crate) fn list(desk: &mut Desk, account: u64) -> Decided<Vec<Character>> {
    let rows: Vec<rows::Character> = desk.all(rows::Character::ACCOUNT, account)?;
    gather(
        rows.into_iter()
            .map(|row| Ok(Character { state: stays::saved(desk, row.id)?, ..row.into() })),
    )
}

pub(crate) fn create(
    desk: &mut Desk,
    login: Login,
    name: &str,
    state: &[u8],
) -> Decided<Character> {
    let character = add(desk, login, name, state)?;
    let id = character.id;
    let saved = State::read(&mut Reader::new(state)).ok();
    let look = saved.as_ref().and_then(Rulebook::describe).map(|(look, _)| look);
    Deal::run_as(desk, format!("welcome/{id}"), "welcome", "", |deal| {
        let (gold, look) = (deal.rules.starting_gold, look.unwrap_or(deal.book.default_look()));
        deal.pay(&Holder::source("welcome"), &Holder::Character(id), gold)?;
        items::hand_out_kit(deal, id, look)
    })?;
    Ok(character)
}

/// Makes one that owns nothing.
pub(crate) fn add(desk: &mut Desk, login: Login, name: &str, state: &[u8]) -> Decided<Character> {
    let Name { text: name, key: name_key } = Name::of_character(name)?;
    let account = logged_in(desk, login);
    let others = desk.all::<rows::Character>(rows::Character::ACCOUNT, login.account);
    let namesake = named(desk, &name_key);
    let rows::Account { id: account, is_frozen, .. } = account?;
    require(namesake?.is_none(), Refusal::NAME_TAKEN)?;
    require(others?.len() < desk.rules.max_characters, Refusal::TOO_MANY_CHARACTERS)?;

    desk.head.last_character += 1;
    let (id, created_at) = (desk.head.last_character, desk.now_s);
    let character = rows::Character {
        id,
        account,
        name,
        name_key,
        created_at,
        is_frozen,
        ..Default::default()
    };
    let character = Character { state: state.into(), ..store(desk, character) };
    desk.presume_absent::<rows::Character>(0, id);
    stays::begin(desk, id, state)?;
    ledger::presume_empty(desk, &Holder::Character(id));
    Ok(character)
}

pub(crate) fn rename(desk: &mut Desk, login: Login, id: u64, name: &str) -> Decided<Character> {
    let Name { text: name, key: name_key } = Name::of_character(name)?;
    let (character, namesake) = (owned_with_state(desk, login, id), named(desk, &name_key));
    let (character, state) = character?;
    require(character.erase_at.is_none(), Refusal::DELETED)?;
    require(namesake?.is_none_or(|other| other.id == id), Refusal::NAME_TAKEN)?;
    let character = rows::Character { name, name_key, ..character };
    Ok(Character { state, ..dismiss(desk, character, Dismissal::Retired) })
}

pub(crate) fn delete(desk: &mut Desk, login: Login, id: u64) -> Decided<Character> {
    let (mut character, state) = owned_with_state(desk, login, id)?;
    character.erase_at.get_or_insert(desk.now_s + desk.rules.deletion_grace_s);
    Ok(Character { state, ..dismiss(desk, character, Dismissal::Retired) })
}

pub(crate) fn restore(desk: &mut Desk, login: Login, id: u64) -> Decided<Character> {
    let (character, state) = owned_with_state(desk, login, id)?;
    Ok(Character { state, ..store(desk, rows::Character { erase_at: None, ..character }) })
}

pub(crate) fn select(desk: &mut Desk, login: Login, id: u64) -> Decided<Character> {
    let (account, character) = owned(desk, login, id)?;
    require(character.erase_at.is_none(), Refusal::DELETED)?;
    restrictions::check_entry(desk, &character)?;
    let node = desk.survey.is_some().then(|| crate::cluster::direct(desk, id)).transpose()?;
    if account.playing != Some(id) {
        dismiss_played(desk, &account, Dismissal::Retired)?;
        desk.put(rows::Account { playing: Some(id), ..account });
    }
    Ok(Character { node, ..dismiss(desk, character, Dismissal::Replaced) })
}

/// Ends the lease of the character that an account selected last.
pub(crate) fn dismiss_played(
    desk: &mut Desk,
    account: &rows::Account,
    cause: Dismissal,
) -> Decided<()> {
    if let Some(id) = account.playing
        && let Some(character) = desk.get(id)?
    {
        dismiss(desk, character, cause);
    }
    Ok(())
}

/// Says whether there may be more to do.
pub(crate) fn erase_due(desk: &mut Desk) -> Decided<bool> {
    desk.work_off(rows::Character::ERASE_AT, ERASURES_PER_ROUND, erase)
}

/// Removes a character whose grace period is over. What it holds goes to the sink `deletion`.
fn erase(desk: &mut Desk, character: rows::Character) -> Decided<()> {
    if character.is_frozen {
        // What it holds is evidence.
        desk.put(rows::Character { erase_at: Some(desk.now_s + 86_400), ..character });
        return Ok(());
    } else if !mail::clear_out(desk, character.id)? {
        return Ok(());
    }
    crate::modules::erase(desk, character.id)?;
    features::run_hooks(desk, features::ON_ERASING, "erasure", character.id)?;
    let (giver, taker) = (Holder::Character(character.id), Holder::sink("deletion"));
    let (save, holdings) = (desk.get::<rows::Save>(character.id)?, ledger::holdings(desk, &giver)?);
    Deal::run_as(desk, format!("deletion/{}", character.id), "deletion", "", |deal| {
        for (currency, amount) in &holdings.balances {
            deal.pay_in(&giver, &taker, currency, amount.unsigned_abs())?;
        }
        let (posting, desk) = deal.ledger();
        let mut items = holdings.items.iter();
        items.try_for_each(|item| posting.hand(desk, [&giver, &taker], item.id, Default::default()))
    })?;
    save.into_iter().for_each(|save| desk.remove(save));
    // Its body may not have left yet, and will then find no row.
    desk.note(character.id, Note::Left);
    desk.remove(character);
    Ok(())
}

/// The character that a player means by a name. One that has been deleted is none.
pub(crate) fn called(desk: &mut Desk, name: &str) -> Decided<rows::Character> {
    let character = named(desk, &name_key(name))?;
    Ok(character.filter(|it| it.erase_at.is_none()).ok_or(Refusal::NO_SUCH_CHARACTER)?)
}

fn named(desk: &mut Desk, name_key: &str) -> Decided<Option<rows::Character>> {
    desk.find(rows::Character::NAME_KEY, name_key.to_owned())
}

/// The character that a connection plays, if its lease holds.
pub(crate) fn leased(desk: &mut Desk, id: u64, lease: u64) -> Decided<rows::Character> {
    let character: Option<rows::Character> = desk.get(id)?;
    Ok(character.filter(|character| character.lease == lease).ok_or(Refusal::REPLACED)?)
}

/// Another account's character is refused like one that does not exist.
fn owned(desk: &mut Desk, login: Login, id: u64) -> Decided<(rows::Account, rows::Character)> {
    let (account, character) = (logged_in(desk, login), desk.get::<rows::Character>(id));
    let account = account?;
    let character = character?.filter(|character| character.account == account.id);
    Ok((account, character.ok_or(Refusal::NO_SUCH_CHARACTER)?))
}

fn owned_with_state(desk: &mut Desk, login: Login, id: u64) -> Decided<(rows::Character, Vec<u8>)> {
    let (character, state) = (owned(desk, login, id), stays::saved(desk, id));
    Ok((character?.1, state?))
}

/// Stores a character under a new lease, which no connection has yet.
pub(crate) fn dismiss(
    desk: &mut Desk,
    mut character: rows::Character,
    cause: Dismissal,
) -> Character {
    character.lease += 1;
    desk.order(character.id, OrderKind::Dismiss { lease: character.lease, cause });
    store(desk, character)
}

fn store(desk: &mut Desk, character: rows::Character) -> Character {
    desk.put(character.clone());
    character.into()
}
