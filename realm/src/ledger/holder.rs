//! Who can hold things.

use std::fmt;
use std::str::FromStr;

use throng_codec::Refusal;

use crate::desk::{Decided, Desk};
use crate::names::check_label;
use crate::rows;

const ESTATES: &str = "guilds/";

/// Who has something. As text it is `character:7`, `account:3`, `guild:5`, `escrow:NAME`,
/// `source:NAME` or `sink:NAME`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Holder {
    /// The character with that id.
    Character(u64),
    /// The account with that id, for all of its characters.
    Account(u64),
    /// The bank of the guild with that id.
    Guild(u64),
    /// Keeps things that are between two owners.
    Escrow(String),
    /// Brings things into the game. Its balances say how much, as a debt.
    Source(String),
    /// Takes things out of it for good.
    Sink(String),
}

impl Holder {
    /// Whether it is neither a source nor a sink, so that caps apply.
    pub(crate) fn is_owner(&self) -> bool {
        !matches!(self, Self::Source(_) | Self::Sink(_))
    }

    /// The escrows in which the game keeps things for all players. Rows of other tables say whose each is.
    pub(crate) const POOLS: &[&str] = &["mail", "auctions", "buy_back"];

    /// No cap applies to one, it is never listed, and no operator moves what it has.
    pub(crate) fn is_pool(&self) -> bool {
        matches!(self, Self::Escrow(name) if Self::POOLS.contains(&name.as_str()))
    }

    /// Whether only the game moves what it has.
    pub(crate) fn is_reserved(&self) -> bool {
        self.is_pool() || matches!(self, Self::Guild(_))
    }

    /// The escrow in which what a guild has left to nobody waits for an operator.
    pub(crate) fn estate(guild: u64) -> Self {
        Self::Escrow(format!("{ESTATES}{guild}"))
    }

    /// Whether the cap on balances applies. An estate must take a bank that is above a lowered one.
    pub(crate) fn is_capped(&self) -> bool {
        !self.is_pool() && !matches!(self, Self::Escrow(name) if name.starts_with(ESTATES))
    }

    pub(crate) fn source(name: &str) -> Self {
        Self::Source(name.into())
    }

    pub(crate) fn sink(name: &str) -> Self {
        Self::Sink(name.into())
    }

    /// Refuses one that does not exist. Returns the character who is to hear of its changes, and
    /// whether it is frozen.
    pub(crate) fn check(&self, desk: &mut Desk) -> Decided<(Option<u64>, bool)> {
        match self {
            Self::Character(id) => {
                let row = desk.get::<rows::Character>(*id)?.ok_or(Refusal::NO_SUCH_CHARACTER)?;
                Ok((Some(row.id), row.is_frozen))
            }
            Self::Account(id) => {
                let row = desk.get::<rows::Account>(*id)?.ok_or(Refusal::NO_SUCH_ACCOUNT)?;
                Ok((row.playing, row.is_frozen))
            }
            Self::Guild(id) => {
                desk.get::<rows::Guild>(*id)?.ok_or(Refusal::NO_SUCH_GUILD)?;
                Ok((None, false))
            }
            Self::Escrow(name) | Self::Source(name) | Self::Sink(name) => {
                Ok(check_label(name).map(|()| (None, false))?)
            }
        }
    }
}

impl fmt::Display for Holder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Character(id) => write!(formatter, "character:{id}"),
            Self::Account(id) => write!(formatter, "account:{id}"),
            Self::Guild(id) => write!(formatter, "guild:{id}"),
            Self::Escrow(name) => write!(formatter, "escrow:{name}"),
            Self::Source(name) => write!(formatter, "source:{name}"),
            Self::Sink(name) => write!(formatter, "sink:{name}"),
        }
    }
}

impl FromStr for Holder {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let holder = text.split_once(':').and_then(|(kind, name)| match kind {
            "character" => name.parse().ok().map(Self::Character),
            "account" => name.parse().ok().map(Self::Account),
            "guild" => name.parse().ok().map(Self::Guild),
            _ if check_label(name).is_err() => None,
            "escrow" => Some(Self::Escrow(name.into())),
            "source" => Some(Self::Source(name.into())),
            "sink" => Some(Self::Sink(name.into())),
            _ => None,
        });
        holder.ok_or(
            "write character:ID, account:ID, guild:ID, escrow:NAME, source:NAME or sink:NAME, with a name of a-z 0-9 _ . - /",
        )
    }
}
