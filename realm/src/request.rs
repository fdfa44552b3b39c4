//! What the login role and operators ask of the realm, and what it answers.

use std::fmt;

use throng_codec::Refusal;

use crate::accounts::{self, Account, Ban, Login, Proof, Role, Who};
use crate::characters::{self, Character};
use crate::desk::{Decided, Desk};
use crate::import::{self, Immigrant};
use crate::ledger::{self, Holder, Holdings, Receipt, Reversal, Reversed, Transaction};
use crate::modules::{self, Reply};
use crate::social::mutes::{self, Mute};
use crate::social::reports::{self, Report};
use crate::staff;

/// Something for the realm to do. Each says which [`Answer`] it gets.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Request {
    /// Makes an account, whose password `credential` checks: an `Account`.
    Register { name: String, credential: Vec<u8> },
    /// Takes in an account from another server, unless its id is known: an `Account`.
    Import(Box<Immigrant>),
    /// An `Account`.
    FindAccount(Who),
    /// Begins the account's one session, and ends its connection: an `Account`.
    LogIn(Proof),
    /// Ends a session: an `Account`.
    LogOut(Login),
    /// Replaces the password and begins a new session: an `Account`. An account that has no name
    /// needs one, and then is no guest any more.
    SetCredential { login: Login, name: Option<String>, credential: Vec<u8> },
    /// Ends the session and voids the password, until `SetCredential` with the answer's login:
    /// an `Account`.
    ResetCredential(Who),
    /// Imposes a ban, or lifts it: an `Account`.
    SetBan(Who, Option<Ban>),
    /// An `Account`.
    SetRole(Who, Role),
    /// The `Account` of a session that holds.
    Me(Login),
    /// The session's `Characters`.
    ListCharacters(Login),
    /// Any account's `Characters`.
    CharactersOf(Who),
    /// A `Character`. `state` is the encoded [`State`](throng_core::realm::State) that it begins
    /// with, or empty.
    CreateCharacter { login: Login, name: String, state: Vec<u8> },
    /// A `Character`. It leaves the world if it is in it.
    RenameCharacter { login: Login, character: u64, name: String },
    /// Begins the grace period: a `Character`.
    DeleteCharacter { login: Login, character: u64 },
    /// Undoes that: a `Character`.
    RestoreCharacter { login: Login, character: u64 },
    /// Takes a new lease, and ends the account's older one: a `Character`.
    SelectCharacter { login: Login, character: u64 },
    /// A `Receipt`. The transaction's id is never forgotten.
    Post(Transaction),
    /// `Holdings`.
    Holdings(Holder),
    /// Imposes a mute, or lifts it: the `Mute` that is then in force, if any.
    SetMute(Who, Option<Mute>),
    /// The `Mute` that is in force, if any.
    FindMute(Who),
    /// The oldest `Reports`.
    ListReports,
    /// Erases one: the `Report`.
    CloseReport(u64),
    /// Tells everyone who is online, without waiting for the database: `Announced`.
    Announce(String),
    /// The same for one character.
    Tell { character: u64, text: String },
    /// The `Character` of that name, or of the id after `id:`.
    FindCharacter(String),
    /// Ends its connection and its stay: the `Character`.
    Kick(u64),
    /// Freezes or thaws all that it has: an `Account`.
    SetFrozen(Who, bool),
    /// Erases its characters, its holdings and all that says who it was: what is left of the `Account`.
    EraseAccount(Who),
    /// What is or would be `Reversed`.
    Reverse(Reversal),
    /// Reverses the transaction that was posted under `id`, once: what is `Reversed`.
    Refund { id: String, is_partial: bool },
    /// Gives a module one of its commands: a `Reply`.
    Command { module: String, name: String, arguments: Vec<String> },
}

/// An announcement that is on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Announced {
    /// The characters who were online.
    pub receivers: usize,
}

/// What a [`Request`] gets once it has been committed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Answer {
    Account(Account),
    Character(Character),
    Characters(Vec<Character>),
    Receipt(Receipt),
    Holdings(Holdings),
    Mute(Option<Mute>),
    Report(Report),
    Reports(Vec<Report>),
    Announced(Announced),
    Reply(Reply),
    Reversed(Reversed),
}

macro_rules! answers {
    ($($variant:ident $type:ty,)*) => {$(
        impl TryFrom<Answer> for $type {
            type Error = Answer;

            fn try_from(answer: Answer) -> Result<Self, Answer> {
                if let Answer::$variant(inner) = answer { Ok(inner) } else { Err(answer) }
            }
        }

        impl From<$type> for Answer {
            fn from(inner: $type) -> Self {
                Self::$variant(inner)
            }
        }
    )*};
}
answers! {
    Account Account,
    Character Character,
    Characters Vec<Character>,
    Receipt Receipt,
    Holdings Holdings,
    Mute Option<Mute>,
    Report Report,
    Reports Vec<Report>,
    Announced Announced,
    Reply Reply,
    Reversed Reversed,
}

/// A request that has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refused {
    /// Why.
    pub reason: Refusal,
    /// The ban, if that is why.
    pub ban: Option<Ban>,
}

impl From<Refusal> for Refused {
    fn from(reason: Refusal) -> Self {
        Self { reason, ban: None }
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reason.fmt(formatter)
    }
}

impl std::error::Error for Refused {}

impl Request {
    pub(crate) fn decide(&self, desk: &mut Desk) -> Decided<Answer> {
        Ok(match self {
            Self::Register { name, credential } => {
                accounts::register(desk, name, credential)?.into()
            }
            Self::Import(immigrant) => import::take_in(desk, immigrant)?.into(),
            Self::FindAccount(who) => accounts::show(accounts::find(desk, who)?, desk).into(),
            Self::LogIn(proof) => accounts::log_in(desk, proof)?.into(),
            Self::LogOut(login) => accounts::log_out(desk, *login)?.into(),
            Self::SetCredential { login, name, credential } => {
                accounts::set_credential(desk, *login, name.as_deref(), credential)?.into()
            }
            Self::ResetCredential(who) => accounts::reset_credential(desk, who)?.into(),
            Self::SetBan(who, ban) => accounts::set_ban(desk, who, ban.as_ref())?.into(),
            Self::SetRole(who, role) => accounts::set_role(desk, who, *role)?.into(),
            Self::Me(login) => accounts::show(accounts::logged_in(desk, *login)?, desk).into(),
            Self::ListCharacters(login) => {
                let account = accounts::logged_in(desk, *login)?;
                characters::list(desk, account.id)?.into()
            }
            Self::CharactersOf(who) => {
                let account = accounts::find(desk, who)?;
                characters::list(desk, account.id)?.into()
            }
            Self::CreateCharacter { login, name, state } => {
                characters::create(desk, *login, name, state)?.into()
            }
            Self::RenameCharacter { login, character, name } => {
                characters::rename(desk, *login, *character, name)?.into()
            }
            Self::DeleteCharacter { login, character } => {
                characters::delete(desk, *login, *character)?.into()
            }
            Self::RestoreCharacter { login, character } => {
                characters::restore(desk, *login, *character)?.into()
            }
            Self::SelectCharacter { login, character } => {
                characters::select(desk, *login, *character)?.into()
            }
            Self::Post(transaction) => ledger::post_for_operator(desk, transaction)?.into(),
            Self::Holdings(holder) => ledger::holdings(desk, holder)?.into(),
            Self::SetMute(who, mute) => mutes::set(desk, who, mute.as_ref())?.into(),
            Self::FindMute(who) => mutes::find(desk, who)?.into(),
            Self::ListReports => reports::list(desk)?.into(),
            Self::CloseReport(id) => reports::close(desk, *id)?.into(),
            Self::Command { module, name, arguments } => {
                modules::take_command(desk, module, name, arguments)?.into()
            }
            Self::FindCharacter(who) => staff::find_character(desk, who)?.into(),
            Self::Kick(character) => staff::kick(desk, *character)?.into(),
            Self::SetFrozen(who, is_frozen) => staff::set_frozen(desk, who, *is_frozen)?.into(),
            Self::EraseAccount(who) => staff::erase_account(desk, who)?.into(),
            Self::Reverse(reversal) => ledger::reverse(desk, reversal)?.into(),
            Self::Refund { id, is_partial } => ledger::refund(desk, id, *is_partial)?.into(),
            Self::Announce(_) | Self::Tell { .. } => unreachable!("it is answered on arrival"),
        })
    }
}
