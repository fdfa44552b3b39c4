//! What a player asks of the realm, and the letters that the realm sends.
//!
//! A request travels inside a [`Request`](crate::messages::Request), so requests have tags of their
//! own. A letter is an ordinary message on the ordered channel.

mod auctions;
mod guild_banks;
mod guilds;
mod items;
mod loot;
mod mail;
mod mercenaries;
mod parties;
mod quality;
mod quests;
mod social;
mod trade;
mod vendors;
mod wars;

pub use self::auctions::*;
pub use self::guild_banks::*;
pub use self::guilds::*;
pub use self::items::*;
pub use self::loot::*;
pub use self::mail::*;
pub use self::mercenaries::*;
pub use self::parties::*;
pub use self::quality::{Affix, Affixes, Area, Place, Quality, Rarity};
pub use self::quests::*;
pub use self::social::*;
pub use self::trade::*;
pub use self::vendors::*;
pub use self::wars::*;
use crate::{DecodeError, Envelope, Message};

macro_rules! letters {
    ($($name:ident $(<$life:lifetime>)?,)*) => {
        /// Any letter of the realm about other things than holdings.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the messages describe them")]
        pub enum News<'a> {
            $($name($name $(<$life>)?),)*
        }

        impl<'a> News<'a> {
            /// Reads a message, unless it is of another kind.
            pub fn read(envelope: Envelope<'a>) -> Option<Result<Self, DecodeError>> {
                match envelope.tag {
                    $($name::TAG => Some(envelope.decode().map(Self::$name)),)*
                    _ => None,
                }
            }
        }
    };
}

letters! {
    // Items, from tag 128.
    Broken<'a>,

    // Vendors, trade, mail and auctions, from 144.
    Wares<'a>,
    BuyBacks<'a>,
    TradeProposal<'a>,
    Trade<'a>,
    Mailbox,
    MailPage<'a>,
    OpenedMail<'a>,
    AuctionPage<'a>,
    OwnAuctions<'a>,
    AuctionListed,

    // Loot and crafting, from 176.
    Loot<'a>,
    RollBegun,
    RollEnded<'a>,
    Recipes<'a>,

    // Chat and friends, from 192.
    Said<'a>,
    Announcement<'a>,
    Channels<'a>,
    Friends<'a>,
    FriendSeen<'a>,
    Ignored<'a>,
    Muted<'a>,

    // Parties, from 224.
    Invitations<'a>,
    InvitationFailed<'a>,
    PartyRoster<'a>,

    // Guilds, from 240.
    GuildMembership<'a>,
    GuildNews<'a>,
    GuildRoster<'a>,
    GuildNames<'a>,
    GuildBank<'a>,
    GuildLog<'a>,
    Wars<'a>,
    WarHistory<'a>,

    // Quests, from 272.
    QuestLog<'a>,
    Conversation<'a>,
    Leads<'a>,

    // Mercenaries, from 520.
    ForHire<'a>,
    Retinue<'a>,
    ContractEnded,
}
