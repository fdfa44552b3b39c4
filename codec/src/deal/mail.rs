//! Mail.

use super::Lot;
use crate::messages::Item;
use crate::{Key, List, wire_structs};

wire_structs! {
    /// A request, made with a mailbox.
    #[derive(Default)]
    pub struct SendMail<'a> = 28 {
        /// The name of a character, who need not be playing.
        to: &'a str,
        /// One line.
        subject: &'a str,
        /// Any number of lines.
        text: &'a str,
        /// The gold that goes with it.
        gold: u64,
        /// The cash on delivery. It needs items, and no gold.
        charge: u64,
        /// What is attached.
        lots: List<'a, Lot>,
    }

    /// A request: asks for a [`MailPage`].
    pub struct ListMail<'a> = 29 {
        /// The `next` of the page before, or nothing for the first.
        after: &'a [u8],
    }

    /// A request: asks for an [`OpenedMail`], and marks it as read.
    pub struct OpenMail = 30 {
        /// Its id.
        mail: u64,
    }

    /// A request, made with a mailbox: takes what is attached, and pays the whole charge.
    pub struct TakeMail<'a> = 31 {
        /// Its id.
        mail: u64,
        /// Whether to take the gold.
        gold: bool,
        /// The ids of the items to take. Without a list it is all of them.
        items: Option<List<'a, u64>>,
    }

    /// A request: sends what is attached back to the player who sent it.
    pub struct ReturnMail = 32 {
        /// Its id.
        mail: u64,
    }

    /// A request: deletes a mail that has nothing attached.
    pub struct DiscardMail = 33 {
        /// Its id.
        mail: u64,
    }

    /// A letter: how full the player's mailbox is. It comes whenever that changes.
    pub struct Mailbox = 152 {
        /// The mails in it.
        mails: u32,
        /// Those that have been neither opened nor taken from.
        unread: u32,
    }

    /// A mail as a list shows it.
    pub struct MailHeading<'a> {
        /// Its id.
        id: u64,
        /// The name of the character that it comes from, or nothing.
        from: &'a str,
        /// Why the game has sent it, such as `auction_won`. A player's has none.
        reason: &'a str,
        /// The item template that an auction's mail is about, or none.
        about: Key,
        /// Its subject.
        subject: &'a str,
        /// The gold in it.
        gold: u64,
        /// What taking anything costs.
        charge: u64,
        /// How many stacks are attached.
        items: u32,
        /// It has been opened or taken from.
        is_read: bool,
        /// When it was sent, in seconds since 1970.
        sent_at: u64,
        /// After so long it is returned, or deleted if it is empty. Without this it waits for good.
        left_s: Option<u64>,
    }

    /// A letter: some of the player's mail, newest first.
    pub struct MailPage<'a> = 153 {
        /// The mails.
        mails: List<'a, MailHeading<'a>>,
        /// Asks for the next page. After the last it is empty.
        next: &'a [u8],
    }

    /// A letter: one mail, whole.
    pub struct OpenedMail<'a> = 154 {
        /// What a list shows.
        heading: MailHeading<'a>,
        /// Its text.
        text: &'a str,
        /// What is attached.
        items: List<'a, Item<'a>>,
    }
}
