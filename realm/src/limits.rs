//! The bounds of the realm. Unless one says otherwise, going past it is refused and changes nothing.

use std::ops::RangeInclusive;

use throng_codec::limits::MAX_MESSAGE_BYTES;

/// The requests that wait for the database. Further ones are refused as busy. Saves and logins to
/// the world always wait: there is at most one of each for a connection.
pub const WAITING_REQUESTS: usize = 1 << 14;

/// The deeds that do, which no flood of requests crowds out. Further ones are dropped and counted.
pub(crate) const WAITING_DEEDS: usize = 1 << 16;

/// What one commit takes, in saves or plain gifts. The rest waits for the next.
pub(crate) const ROUND_WEIGHT: usize = 4096;

/// A task that may touch all of a holder's items or an account's saves, or make the most moves,
/// counts as this many.
pub(crate) const HEAVY_TASK: usize = 16;

/// Any other request or deed of a character, which mostly reads its bags.
pub(crate) const ORDINARY_TASK: usize = 4;

/// A search of the auctions, or a list of a character's own.
pub(crate) const SEARCH_TASK: usize = 128;

/// Those that wait for one character. Further ones are refused as busy.
pub const WAITING_SEARCHES: usize = 4;

/// The mails or the auctions of one page.
pub const PAGE_ROWS: usize = 20;

/// A search that means up to so many templates looks each of them up.
pub const SEARCH_LANES: usize = 64;

/// It first reads so many auctions of each.
pub(crate) const SEARCH_LANE_ROWS: usize = 3;

/// One that means more sifts so many of all auctions for a page, which may then be short.
pub const SEARCH_ROWS: usize = 256;

/// What it looks for in names.
pub const SEARCH_TEXT_BYTES: usize = 64;

/// The subject of a mail.
pub const MAIL_SUBJECT_BYTES: usize = 100;

/// Its text.
pub const MAIL_TEXT_BYTES: usize = 2000;

/// The full stacks that one purchase from a vendor comes to.
pub const STACKS_PER_PURCHASE: u32 = 16;

/// How often one request can have a recipe made.
pub const CRAFTS_PER_REQUEST: u32 = 20;

/// What is left of loot is erased this long after its corpse has gone or its chest has shut.
pub(crate) const HOARD_GRACE_S: u64 = 60;

/// The quests that one conversation offers, and the leads in one letter. Further ones are left out.
pub const OFFERED_QUESTS: usize = 128;

/// Saves wait this long for a commit that they can share.
pub(crate) const SAVE_DELAY_US: u64 = 200_000;

/// Deeds wait this long.
pub(crate) const DEED_DELAY_US: u64 = 60_000;

/// The pause after the database has failed doubles from the first of these up to the second.
pub(crate) const RETRY_US: RangeInclusive<u64> = 20_000..=500_000;

/// How often deleted characters are erased and the journal is pruned, unless there is more to do.
pub(crate) const CHORES_US: u64 = 5_000_000;

/// The characters that are erased in one commit.
pub(crate) const ERASURES_PER_ROUND: usize = 8;

/// The mails of each that are sent back in it. One who has more is erased once they are gone.
pub(crate) const MAILS_PER_ERASURE: usize = 128;

/// The marks that have ended and are removed in one commit, and as many hoards.
pub(crate) const EXPIRIES_PER_ROUND: usize = 1024;

/// The auctions that are settled in one commit, and as many mails and sales that have expired.
pub(crate) const SETTLEMENTS_PER_ROUND: usize = 256;

/// The moves that leave the journal in one commit, give or take one transaction.
pub(crate) const PRUNINGS_PER_ROUND: u64 = ROUND_WEIGHT as u64;

/// An operator's message to everyone. Its letter stays below the size that is compressed for each
/// receiver.
pub const ANNOUNCEMENT_BYTES: usize = 500;

/// A zone, channel, party or guild can have a line delivered to one member in this time.
pub(crate) const DELIVERY_US: u64 = 100;

/// It can run so far ahead of that.
pub(crate) const CIRCLE_BURST_US: u64 = 2_000_000;

/// The last lines that a character has received, and can report.
pub(crate) const REPORTABLE_LINES: usize = 64;

/// The reports of one account that have not been closed.
pub(crate) const OPEN_REPORTS: usize = 20;

/// The reports that an operator is shown at once.
pub(crate) const LISTED_REPORTS: usize = 200;

/// The characters who wait for one to accept them as friends.
pub(crate) const WAITING_FRIEND_REQUESTS: usize = 50;

/// A character can ask for so many friendships, and make so many changes to its party or its guild, at once.
/// Further ones are refused as busy.
pub(crate) const NOTICE_BURST: u64 = 20;

/// It can then do so once in this time.
pub(crate) const NOTICE_US: u64 = 2_000_000;

/// The letters of a character's name.
pub const CHARACTER_NAME: RangeInclusive<usize> = 2..=24;

/// The letters of an account's name.
pub const ACCOUNT_NAME: RangeInclusive<usize> = 3..=64;

/// The name of a currency, a template, a reason, an escrow, a source or a sink.
pub const LABEL_BYTES: usize = 64;

/// A transaction's id, a studio's id for an account, or the reason for a ban.
pub const TEXT_BYTES: usize = 200;

/// The moves of an operator's transaction, or of a gift.
pub const MOVES: usize = 256;

/// The items of one character, account or escrow.
pub const ITEMS_PER_HOLDER: u64 = 2048;

/// The currencies that one of them has ever held.
pub const CURRENCIES_PER_HOLDER: usize = 256;

/// The game's own data in one item.
pub const ITEM_DATA_BYTES: usize = 256;

/// The invitations that a character has made and that have neither expired nor been accepted.
pub(crate) const INVITATIONS_MADE: usize = 64;

/// Those that wait for one character's answer.
pub(crate) const INVITATIONS_WAITING: usize = 8;

/// The invitations that expire in one commit, and as many leaders, wars and rolls.
pub(crate) const GROUP_CHORES_PER_ROUND: usize = 32;

/// A guild's notice.
pub(crate) const GUILD_NOTICE_BYTES: usize = 512;

/// The guilds whose names one request asks for.
pub(crate) const GUILD_NAMES_ASKED: usize = 32;

/// The newest entries that the log of a guild's bank keeps. The keys of their rows depend on it.
pub(crate) const GUILD_LOG_ENTRIES: u64 = 200;

/// Those in one letter.
pub(crate) const GUILD_LOG_PAGE: u64 = 25;

/// The wars that a guild has declared or is fighting. A badge has room for no more enemies.
pub(crate) const ACTIVE_WARS: usize = 4;

/// Those that wait for one guild to accept them.
pub(crate) const DECLARED_WARS: usize = 16;

/// All of its wars. A further one takes the place of one that is over.
pub(crate) const REMEMBERED_WARS: usize = 64;

/// The problems that an audit lists. Further ones are only counted.
pub(crate) const LISTED_PROBLEMS: usize = 100;

// All that a holder has fits one message.
const _: () = assert!(
    ITEMS_PER_HOLDER as usize * (LABEL_BYTES + ITEM_DATA_BYTES + 112)
        + CURRENCIES_PER_HOLDER * (LABEL_BYTES + 16)
        < MAX_MESSAGE_BYTES
);
const _: () = assert!(*CHARACTER_NAME.end() * 4 <= throng_core::limits::MAX_NAME_BYTES);

/// The stacks that a module makes with one call. More are refused.
pub(crate) const MODULE_STACKS: u32 = 100;

/// The commands from chat that wait to be taken. Further ones are refused as busy.
pub(crate) const WAITING_COMMANDS: usize = 64;

/// The transactions that are reversed at once.
pub const REVERSALS: usize = 100;
