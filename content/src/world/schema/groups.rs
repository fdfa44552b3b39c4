//! Parties and guilds.

use std::sync::LazyLock;

use super::bounds::*;
use crate::world::shape::Bounds;

const WHILE: Bounds = between(1.0, MAX_DURATION_S as f64);
const MEMBERS: Bounds = between(2.0, MAX_RAID_SIZE as f64);

records! {
    /// Parties and raids.
    Parties {
        /// The members of a party.
        size: u8 = 5 => MEMBERS,
        /// Those of a raid.
        raid_size: u8 = 50 => MEMBERS,
        /// An invitation expires after this long. One that is declined cannot be repeated before that.
        invitation_s: u32 = 60 => WHILE,
        /// When the leader has been out of the world for this long, another member takes over.
        leader_away_s: u32 = 120 => SECONDS,
    }

    /// Guilds, their banks and their wars.
    Guilds {
        /// The members of a guild.
        size: u16 = 100 => between(1.0, MAX_GUILD_SIZE as f64),
        /// What it costs to found one, before the founder's discount.
        founding_fee: u32 = 1000 => AMOUNT,
        /// An invitation expires after this long. One that is declined cannot be repeated before that.
        invitation_s: u32 = 300 => WHILE,
        /// The stacks that a guild's bank holds.
        bank_cells: u16 = 96 => CELLS,
        /// The ranks that a new guild has, from the master's down. Without any, the seven of the starter world hold.
        ranks: Vec<GuildRank> => at_most(MAX_GUILD_RANKS),
        /// A war that is not accepted within this time is cancelled.
        declaration_s: u32 = 86_400 => WHILE,
        /// A war that neither side ends is over after this long.
        war_s: u32 = 604_800 => WHILE,
        /// After a war is over, neither guild can declare one on the other for this long.
        truce_s: u32 = 600 => SECONDS,
    }

    /// A rank of a new guild, whose master can change it. The first has every permission and no limit.
    GuildRank {
        /// Required. What it is called.
        name: String => bytes(MAX_RANK_NAME_BYTES),
        /// What its members may do.
        permissions: Vec<Permission>,
        /// The gold that each may take out of the bank in a day.
        gold_per_day: u32 => AMOUNT,
        /// The stacks, or parts of one.
        stacks_per_day: u32 => AMOUNT,
    }
}

choices! {
    /// What a rank in a guild may do.
    Permission {
        /// Speak in the guild's chat.
        Speak,
        /// Invite characters.
        Invite,
        /// Remove members of a lower rank.
        Kick,
        /// Promote and demote them, among the ranks below its own.
        Promote,
        /// Change the notice.
        Notice,
        /// Put gold and items in the bank.
        Deposit,
        /// Take them out, within the rank's daily limits.
        Withdraw,
        /// Declare, accept and end wars.
        War,
    }
}

impl Guilds {
    /// The ranks that hold.
    pub fn ranks(&self) -> &[GuildRank] {
        static USUAL: LazyLock<[GuildRank; 7]> = LazyLock::new(|| {
            use Permission::*;
            let rising = [Speak, Deposit, Withdraw, Invite, Kick, Promote, Notice, War];
            let ranks = [
                ("Master", 0, 0, 0),
                ("Deputy", 8, 5000, 20),
                ("Officer", 7, 1000, 10),
                ("Veteran", 4, 250, 5),
                ("Member", 3, 50, 2),
                ("Initiate", 2, 0, 0),
                ("Recruit", 1, 0, 0),
            ];
            ranks.map(|(name, count, gold_per_day, stacks_per_day)| GuildRank {
                name: name.into(),
                permissions: rising[..count].into(),
                gold_per_day,
                stacks_per_day,
            })
        });
        if self.ranks.is_empty() { &*USUAL } else { &self.ranks }
    }
}
