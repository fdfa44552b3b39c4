//! What a player asks of the realm, and the letters that the realm sends.
//!
//! A request travels inside a [`Request`](crate::messages::Request), so requests have tags of their
//! own. A letter is an ordinary message on the ordered channel.

mod auctions;
mod items;
mod mail;
mod trade;
mod vendors;

mod quality;

pub use self::auctions::*;
pub use self::items::*;
pub use self::mail::*;
pub use self::quality::{Affix, Affixes, Area, Place, Quality, Rarity};
pub use self::trade::*;
pub use self::vendors::*;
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

    // Chat and friends, from 192.

    // Parties, from 224.

    // Guilds, from 240.

    // Quests, from 272.
}
