//! Accounts and their sessions. The login role checks who is asking; the realm keeps the result.

use std::fmt;
use std::str::FromStr;

use throng_codec::Refusal;
use throng_core::realm::Dismissal;

use crate::desk::{Decided, Desk, Stop, require};
use crate::names::{Name, check_text, name_key};
use crate::{Refused, characters, rows};

const GUEST: &str = "guest:";
const EXTERNAL: &str = "external:";

/// An account's one session. It holds until the account logs in again, logs out, changes its
/// password or is banned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Login {
    /// The account's id.
    pub account: u64,
    /// Tells it from the account's other sessions.
    pub serial: u64,
}

/// Names an account.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Who {
    /// By its id.
    Id(u64),
    /// By its name, in any spelling.
    Name(String),
    /// By a studio's id for it.
    External(String),
}

/// Whom the login role has found somebody to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Proof {
    /// Somebody who knows an account's password.
    Password {
        /// The account's id.
        account: u64,
        /// What it was checked with, which must still be the account's.
        credential: Vec<u8>,
    },
    /// Somebody with a studio's id. The account is made if there is none.
    External(String),
    /// Somebody with a guest's key.
    Guest {
        /// A hash of the key.
        key: String,
        /// The account is to be made. Otherwise it must exist.
        is_new: bool,
    },
}

/// What an account may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Role {
    #[default]
    Player,
    GameMaster,
    Administrator,
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Player => "player",
            Self::GameMaster => "game_master",
            Self::Administrator => "administrator",
        })
    }
}

impl FromStr for Role {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut all = [Self::Player, Self::GameMaster, Self::Administrator].into_iter();
        all.find(|role| role.to_string() == name).ok_or("use player, game_master or administrator")
    }
}

/// Keeps an account out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    /// When it ends, in seconds since 1970. Without that it lasts until it is lifted.
    pub until_s: Option<u64>,
    /// What the player is told.
    pub reason: String,
}

const FOR_EVER: u64 = i64::MAX.cast_unsigned();

/// An account.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Account {
    /// Its id and its newest session.
    pub login: Login,
    /// Its name. Guests have none, nor do a studio's accounts unless they take one.
    pub name: Option<String>,
    /// What checks its password.
    pub credential: Option<Vec<u8>>,
    /// A studio's id for it.
    pub external: Option<String>,
    /// Whether it is a guest's.
    pub is_guest: bool,
    /// What it may do.
    pub role: Role,
    /// The ban that is in force.
    pub ban: Option<Ban>,
    /// No player can move anything to it or from it.
    pub is_frozen: bool,
    /// When it was made, in seconds since 1970.
    pub created_s: u64,
    /// When it last logged in, or zero.
    pub logged_in_s: u64,
}

pub(crate) fn show(row: rows::Account, desk: &Desk) -> Account {
    let identity = row.identity.as_deref().unwrap_or("");
    Account {
        login: Login { account: row.id, serial: row.logins },
        external: identity.strip_prefix(EXTERNAL).map(Into::into),
        is_guest: identity.starts_with(GUEST),
        // A later release's role grants nothing here.
        role: row.role.parse().unwrap_or_default(),
        ban: ban(&row, desk),
        is_frozen: row.is_frozen,
        created_s: row.created_at,
        logged_in_s: row.logged_in_at,
        name: row.name,
        credential: row.credential,
    }
}

pub(crate) fn find(desk: &mut Desk, who: &Who) -> Decided<rows::Account> {
    let found = match who {
        Who::Id(id) => desk.get(*id)?,
        Who::Name(name) => desk.find(rows::Account::NAME_KEY, name_key(name))?,
        Who::External(id) => desk.find(rows::Account::IDENTITY, identity(EXTERNAL, id)?)?,
    };
    Ok(found.ok_or(Refusal::NO_SUCH_ACCOUNT)?)
}

/// The account of a session that holds.
pub(crate) fn logged_in(desk: &mut Desk, login: Login) -> Decided<rows::Account> {
    let account = find(desk, &Who::Id(login.account))?;
    check_ban(&account, desk)?;
    require(account.logins == login.serial, Refusal::REPLACED)?;
    Ok(account)
}

pub(crate) fn register(desk: &mut Desk, name: &str, credential: &[u8]) -> Decided<Account> {
    let mut account = new_account(desk);
    give_name(desk, &mut account, name)?;
    account.credential = Some(credential.into());
    Ok(store(desk, account))
}

/// `None` if an account has that id already.
pub(crate) fn register_external(
    desk: &mut Desk,
    id: &str,
    name: Option<&str>,
) -> Decided<Option<Account>> {
    let identity = identity(EXTERNAL, id)?;
    if desk.find::<rows::Account>(rows::Account::IDENTITY, identity.clone())?.is_some() {
        return Ok(None);
    }
    let mut account = rows::Account { identity: Some(identity), ..new_account(desk) };
    name.map(|name| give_name(desk, &mut account, name)).transpose()?;
    Ok(Some(store(desk, account)))
}

pub(crate) fn log_in(desk: &mut Desk, proof: &Proof) -> Decided<Account> {
    let mut account = match proof {
        Proof::Password { account, credential } => {
            let account = find(desk, &Who::Id(*account))?;
            require(account.credential.as_ref() == Some(credential), Refusal::REPLACED)?;
            account
        }
        Proof::External(id) => identified(desk, identity(EXTERNAL, id)?, true)?,
        Proof::Guest { key, is_new } => identified(desk, identity(GUEST, key)?, *is_new)?,
    };
    check_ban(&account, desk)?;
    account.logged_in_at = desk.now_s;
    end_session(desk, account, Dismissal::Replaced)
}

pub(crate) fn log_out(desk: &mut Desk, login: Login) -> Decided<Account> {
    let account = logged_in(desk, login)?;
    end_session(desk, account, Dismissal::Retired)
}

pub(crate) fn set_credential(
    desk: &mut Desk,
    login: Login,
    name: Option<&str>,
    credential: &[u8],
) -> Decided<Account> {
    let mut account = logged_in(desk, login)?;
    match (name, &account.name) {
        (Some(name), None) => give_name(desk, &mut account, name)?,
        (Some(_), Some(_)) => return Err(Refusal::HAS_NAME.into()),
        (None, None) => return Err(Refusal::NO_NAME.into()),
        (None, Some(_)) => {}
    }
    account.identity.take_if(|identity| identity.starts_with(GUEST));
    account.credential = Some(credential.into());
    end_session(desk, account, Dismissal::Replaced)
}

pub(crate) fn reset_credential(desk: &mut Desk, who: &Who) -> Decided<Account> {
    let account = find(desk, who)?;
    require(account.name.is_some(), Refusal::NO_NAME)?;
    end_session(desk, rows::Account { credential: None, ..account }, Dismissal::Retired)
}

pub(crate) fn set_ban(desk: &mut Desk, who: &Who, ban: Option<&Ban>) -> Decided<Account> {
    let mut account = find(desk, who)?;
    let Some(Ban { until_s, reason }) = ban else {
        return Ok(store(
            desk,
            rows::Account { banned_until: 0, ban_reason: String::new(), ..account },
        ));
    };
    check_text(reason)?;
    account.banned_until = until_s.unwrap_or(FOR_EVER).min(FOR_EVER);
    account.ban_reason.clone_from(reason);
    end_session(desk, account, Dismissal::Banned)
}

pub(crate) fn set_role(desk: &mut Desk, who: &Who, role: Role) -> Decided<Account> {
    let account = find(desk, who)?;
    Ok(store(desk, rows::Account { role: role.to_string(), ..account }))
}

fn identity(kind: &str, id: &str) -> Result<String, Refusal> {
    check_text(id).map(|()| format!("{kind}{id}"))
}

fn identified(desk: &mut Desk, identity: String, may_be_new: bool) -> Decided<rows::Account> {
    if let Some(account) = desk.find(rows::Account::IDENTITY, identity.clone())? {
        return Ok(account);
    }
    require(may_be_new, Refusal::NO_SUCH_ACCOUNT)?;
    Ok(rows::Account { identity: Some(identity), ..new_account(desk) })
}

fn new_account(desk: &mut Desk) -> rows::Account {
    desk.head.last_account += 1;
    let (id, role) = (desk.head.last_account, Role::default().to_string());
    rows::Account { id, role, logins: desk.run, created_at: desk.now_s, ..Default::default() }
}

fn give_name(desk: &mut Desk, account: &mut rows::Account, name: &str) -> Decided<()> {
    let Name { text, key } = Name::of_account(name)?;
    let other: Option<rows::Account> = desk.find(rows::Account::NAME_KEY, key.clone())?;
    (account.name, account.name_key) = (Some(text), Some(key));
    require(other.is_none(), Refusal::NAME_TAKEN)
}

fn ban(account: &rows::Account, desk: &Desk) -> Option<Ban> {
    (account.banned_until > desk.now_s).then(|| Ban {
        until_s: Some(account.banned_until).filter(|&until_s| until_s != FOR_EVER),
        reason: account.ban_reason.clone(),
    })
}

fn check_ban(account: &rows::Account, desk: &Desk) -> Decided<()> {
    let refused = |ban| Stop::Refused(Refused { reason: Refusal::BANNED, ban: Some(ban) });
    ban(account, desk).map(refused).map_or(Ok(()), Err)
}

/// The answer has the session that follows.
fn end_session(desk: &mut Desk, mut account: rows::Account, cause: Dismissal) -> Decided<Account> {
    characters::dismiss_played(desk, &account, cause)?;
    // A database that has been restored gives ids out again. The run keeps the lost accounts'
    // sessions from fitting the new ones.
    account.logins = account.logins.wrapping_add(desk.run | 1);
    Ok(store(desk, account))
}

fn store(desk: &mut Desk, account: rows::Account) -> Account {
    desk.put(account.clone());
    show(account, desk)
}
