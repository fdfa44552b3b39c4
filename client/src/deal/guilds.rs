//! Guilds, their banks and their wars.

use throng_codec::EntityId;

use super::*;

impl Session {
    /// The player's guild.
    pub fn guild(&self) -> Option<GuildMembership<'_>> {
        self.latest::<GuildMembership>().filter(|it| it.guild != 0)
    }

    /// Its declared and active wars, oldest first.
    pub fn wars(&self) -> impl Iterator<Item = War<'_>> {
        self.latest::<Wars>().into_iter().flat_map(|it| it.wars.iter())
    }

    /// Founds a guild for a fee, with the player as its master.
    pub fn found_guild(&mut self, name: &str) -> Asked {
        self.request(None, &FoundGuild::new(name))
    }

    /// Invites the character of that name, who [accepts](Self::accept_invitation) or declines.
    pub fn invite_to_guild(&mut self, name: &str) -> Asked {
        self.request(None, &InviteToGuild::new(name))
    }

    /// Leaves the guild. Its master hands it over first, or disbands it.
    pub fn leave_guild(&mut self) -> Asked {
        self.request(None, &LeaveGuild::new())
    }

    /// Removes a member of a lower rank.
    pub fn kick_from_guild(&mut self, character: u64) -> Asked {
        self.request(None, &KickFromGuild::new(character))
    }

    /// Promotes or demotes a member. Ranks are numbered from the master's, which is zero.
    pub fn assign_rank(&mut self, character: u64, rank: u8) -> Asked {
        self.request(None, &AssignRank::new(character, rank))
    }

    /// As the master, makes another member the master, and takes the second rank.
    pub fn hand_over_guild(&mut self, character: u64) -> Asked {
        self.request(None, &HandOverGuild::new(character))
    }

    /// As the master, ends the guild. What is in its bank comes by mail.
    pub fn disband_guild(&mut self) -> Asked {
        self.request(None, &DisbandGuild::new())
    }

    /// Replaces the notice that all members see.
    pub fn set_guild_notice(&mut self, notice: &str) -> Asked {
        self.request(None, &SetNotice::new(notice))
    }

    /// As the master, changes a rank's name, permissions and daily limits.
    pub fn define_rank(&mut self, rank: u8, definition: GuildRank<'_>) -> Asked {
        self.request(None, &DefineRank::new(rank, definition))
    }

    /// Asks for the [`GuildRoster`].
    pub fn list_guild(&mut self) -> Asked {
        self.request(None, &ListGuild::new())
    }

    /// Asks for the [`GuildNames`] of up to 32 guilds that badges show. They can be kept for good.
    pub fn name_guilds(&mut self, guilds: &[u32]) -> Asked {
        self.request(None, &NameGuilds::new(guilds.into()))
    }

    /// Asks for the [`GuildBank`], which also follows each deposit and withdrawal of the player.
    pub fn open_guild_bank(&mut self, banker: EntityId) -> Asked {
        self.request(Some(banker), &OpenGuildBank::new())
    }

    /// Puts gold, a lot from the bags or both in the guild's bank.
    pub fn deposit_in_guild(&mut self, banker: EntityId, gold: u64, lot: Option<Lot>) -> Asked {
        self.request(Some(banker), &DepositInGuild::new(gold, lot))
    }

    /// Takes them out of it.
    pub fn withdraw_from_guild(&mut self, banker: EntityId, gold: u64, lot: Option<Lot>) -> Asked {
        self.request(Some(banker), &WithdrawFromGuild::new(gold, lot))
    }

    /// Asks for a page of the [`GuildLog`]: the newest, or that before the entry of that number.
    pub fn read_guild_log(&mut self, banker: EntityId, before: Option<u64>) -> Asked {
        self.request(Some(banker), &ReadGuildLog::new(before))
    }

    /// Declares war on the guild of that name. It begins when they accept.
    pub fn declare_war(&mut self, guild: &str) -> Asked {
        self.request(None, &DeclareWar::new(guild))
    }

    /// Accepts one of the [wars](Self::wars) that has been declared on the player's guild.
    pub fn accept_war(&mut self, war: u64) -> Asked {
        self.request(None, &AcceptWar::new(war))
    }

    /// Cancels one that has been declared, or ends an active one.
    pub fn end_war(&mut self, war: u64) -> Asked {
        self.request(None, &EndWar::new(war))
    }

    /// Asks for the [`WarHistory`].
    pub fn list_wars(&mut self) -> Asked {
        self.request(None, &ListWars::new())
    }
}
