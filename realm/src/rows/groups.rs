//! Parties and guilds.

use throng_codec::Key;
use throng_core::realm::PartyBinding;

tables! {
    /// It has two members or more.
    struct Party in "parties" key 1, index PASSES_AT passes_at {
        id: u64,
        leader: u64,
        /// In the order in which they joined.
        members: Vec<u64>,
        is_raid: bool,
        /// A [`LootMode`](throng_codec::deal::LootMode).
        loot_mode: u32,
        /// The member at this place, counted round and round, is the next to loot by turns.
        turn: u64,
        /// The leader is away, and is replaced then.
        passes_at: Option<u64>,
        /// Its next new copy of a dungeon follows from this. It changes with the bindings.
        seed: u64,
        bindings: Vec<PartyBinding>,
    }

    struct PartyMember in "party_members" key 1 {
        character: u64,
        party: u64,
    }

    struct Invitation in "invitations" key 1, index INVITED invited, index INVITER inviter, index ENDS_AT ends_at {
        id: u64,
        invited: u64,
        invited_name: String,
        inviter: u64,
        inviter_name: String,
        /// Without one it is to the inviter's party.
        guild: Option<u64>,
        guild_name: Option<String>,
        /// It then stays only to keep the inviter from asking again.
        is_declined: bool,
        ends_at: u64,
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
    }

    /// What a character has taken out of guilds' banks. Leaving and joining again does not renew it.
    struct Takings in "takings" key 1 {
        character: u64,
        /// The day since 1970.
        taken_on: u64,
        gold_taken: u64,
        stacks_taken: u32,
    }

    /// A deposit in a guild's bank, or a withdrawal.
    struct GuildEntry in "guild_entries" key 1 {
        /// Follows from the guild and the number.
        id: u64,
        number: u64,
        made_at: u64,
        name: String,
        is_deposit: bool,
        gold: u64,
        template: Key,
        count: u32,
    }

    /// It has the names because it outlasts either guild.
    struct War in "wars" key 1, index ATTACKER attacker, index DEFENDER defender, index DUE_AT due_at {
        id: u64,
        attacker: u64,
        attacker_name: String,
        attacker_score: u32,
        defender: u64,
        defender_name: String,
        defender_score: u32,
        /// A [`WarState`](throng_codec::deal::WarState).
        phase: u32,
        changed_at: u64,
        /// When it is cancelled or ended unasked. One that is over has none.
        due_at: Option<u64>,
    }
}
