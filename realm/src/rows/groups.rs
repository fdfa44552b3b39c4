//! Parties and guilds.

tables! {
    /// It has two members or more.
    struct Party in "parties" key 1 {
        id: u64,
        leader: u64,
        /// In the order in which they joined.
        members: Vec<u64>,
        is_raid: bool,
        /// A [`LootMode`](throng_codec::deal::LootMode).
        loot_mode: u32,
        /// Counts the corpses that have been given out by turns.
        turn: u64,
    }

    struct PartyMember in "party_members" key 1 {
        character: u64,
        party: u64,
    }

    struct Guild in "guilds" key 1, unique NAME_KEY name_key {
        id: u64,
        name: String,
        name_key: String,
        notice: String,
        /// The guilds that it has an active war with.
        enemies: Vec<u64>,
        /// Counts the entries that its bank's log has ever had.
        entries: u64,
        founded_at: u64,
    }

    struct GuildRank in "guild_ranks" key 2 {
        guild: u64,
        /// Zero is the master's, and the highest.
        standing: u32,
        name: String,
        /// The bits of [`Permissions`](throng_codec::deal::Permissions).
        permissions: u32,
        gold_per_day: u64,
        stacks_per_day: u32,
    }

    struct GuildMember in "guild_members" key 1, index GUILD guild {
        character: u64,
        guild: u64,
        /// That of its rank.
        standing: u32,
        joined_at: u64,
        /// The day since 1970 on which it took the next two out of the bank.
        taken_on: u64,
        gold_taken: u64,
        stacks_taken: u32,
    }
}
