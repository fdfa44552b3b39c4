//! Guilds: their members and ranks.

use crate::{List, wire_structs};

/// The bits of what a rank may do. The master may do everything.
#[derive(Clone, Copy, Debug)]
pub struct Permissions;

impl Permissions {
    /// Speak in the guild's chat.
    pub const SPEAK: u32 = 1;
    /// Invite characters.
    pub const INVITE: u32 = 1 << 1;
    /// Remove members of a lower rank.
    pub const KICK: u32 = 1 << 2;
    /// Promote and demote them, among the ranks below its own.
    pub const PROMOTE: u32 = 1 << 3;
    /// Change the notice.
    pub const NOTICE: u32 = 1 << 4;
    /// Put gold and items in the bank.
    pub const DEPOSIT: u32 = 1 << 5;
    /// Take them out, within the rank's daily limits.
    pub const WITHDRAW: u32 = 1 << 6;
    /// Declare, accept and end wars.
    pub const WAR: u32 = 1 << 7;
    /// All of these.
    pub const ALL: u32 = (1 << 8) - 1;
}

codes! {
    /// What has happened to a member of a guild.
    GuildChange {
        0 JOINED "joined" "has joined the guild",
        1 LEFT "left" "has left the guild",
        2 KICKED "kicked" "has been removed from the guild",
        3 RANKED "ranked" "has another rank",
        4 DISBANDED "disbanded" "has disbanded the guild",
    }
}

wire_structs! {
    /// One of a guild's ranks. They are numbered from the master's, which is zero.
    pub struct GuildRank<'a> {
        /// What it is called.
        name: &'a str,
        /// The bits of [`Permissions`].
        permissions: u32,
        /// The gold that a member may take out of the bank in a day.
        gold_per_day: u64,
        /// The stacks, or parts of one.
        stacks_per_day: u32,
    }

    /// A request: founds a guild, for a fee.
    pub struct FoundGuild<'a> = 104 {
        /// Its name.
        name: &'a str,
    }

    /// A request: invites a character to the guild's lowest rank.
    pub struct InviteToGuild<'a> = 105 {
        /// Its name.
        name: &'a str,
    }

    /// A request of anybody but the master: leaves the guild.
    pub struct LeaveGuild = 106 {}

    /// A request: removes a member of a lower rank.
    pub struct KickFromGuild = 107 {
        /// The member.
        character: u64,
    }

    /// A request: promotes or demotes a member. Both ranks are below the player's own.
    pub struct AssignRank = 108 {
        /// The member.
        character: u64,
        /// Its new rank.
        rank: u8,
    }

    /// A request of the master, who takes the second rank: makes another member the master.
    pub struct HandOverGuild = 109 {
        /// The member.
        character: u64,
    }

    /// A request of the master, who is mailed what is in the bank: ends the guild.
    pub struct DisbandGuild = 110 {}

    /// A request: replaces the guild's notice.
    pub struct SetNotice<'a> = 111 {
        /// The new one.
        notice: &'a str,
    }

    /// A request of the master: changes a rank. Of its own it changes only the name.
    pub struct DefineRank<'a> = 112 {
        /// Which.
        rank: u8,
        /// What it is to be.
        definition: GuildRank<'a>,
    }

    /// A request for the [`GuildRoster`].
    pub struct ListGuild = 113 {}

    /// A request for [`GuildNames`], which anybody may make.
    pub struct NameGuilds<'a> = 114 {
        /// Their ids, as badges have them.
        guilds: List<'a, u32>,
    }

    /// A letter: the player's guild as it is now.
    #[derive(Default)]
    pub struct GuildMembership<'a> = 240 {
        /// Its id, or zero if the player no longer has one.
        guild: u32,
        /// Its name.
        name: &'a str,
        /// Its notice.
        notice: &'a str,
        /// The player's rank.
        rank: u8,
        /// All of its ranks.
        ranks: List<'a, GuildRank<'a>>,
    }

    /// A letter: something has happened to a member of the player's guild.
    pub struct GuildNews<'a> = 241 {
        /// The member.
        character: u64,
        /// Its name.
        name: &'a str,
        /// What.
        change: GuildChange,
    }

    /// A member of a guild.
    pub struct Guildmate<'a> {
        /// Its character.
        character: u64,
        /// Its name.
        name: &'a str,
        /// Its rank.
        rank: u8,
        /// It is in the world.
        is_online: bool,
        /// When it joined, in seconds since 1970.
        joined_s: u64,
    }

    /// A letter: the members of the player's guild.
    pub struct GuildRoster<'a> = 242 {
        /// By rank, and then by how long they have been members.
        members: List<'a, Guildmate<'a>>,
    }

    /// What a guild is called. That never changes.
    pub struct GuildName<'a> {
        /// Its id.
        guild: u32,
        /// Its name.
        name: &'a str,
    }

    /// A letter: the names that were asked for.
    pub struct GuildNames<'a> = 243 {
        /// Those of the guilds that exist.
        names: List<'a, GuildName<'a>>,
    }
}
