//! Wars between guilds.

use super::GuildName;
use crate::{List, wire_structs};

codes! {
    /// How far a war has come.
    WarState {
        0 DECLARED "declared" "declared",
        1 ACTIVE "active" "active",
        2 ENDED "ended" "ended",
        3 CANCELLED "cancelled" "cancelled before it began",
    }
}

wire_structs! {
    /// A request: declares war on a guild.
    pub struct DeclareWar<'a> = 119 {
        /// Its name.
        guild: &'a str,
    }

    /// A request: accepts a war that has been declared on the player's guild, which begins it.
    pub struct AcceptWar = 120 {
        /// Its id.
        war: u64,
    }

    /// A request of either side: cancels a war that has been declared, or ends an active one.
    pub struct EndWar = 121 {
        /// Its id.
        war: u64,
    }

    /// A request for the [`WarHistory`].
    pub struct ListWars = 122 {}

    /// One war.
    pub struct War<'a> {
        /// Its id.
        id: u64,
        /// How far it has come.
        state: WarState,
        /// The guild that has declared it.
        attacker: GuildName<'a>,
        /// The other.
        defender: GuildName<'a>,
        /// The kills of each, in that order.
        scores: [u32; 2],
        /// When it came into its state, in seconds since 1970.
        since_s: u64,
        /// When it is cancelled or ended unasked, unless it is over.
        due_s: Option<u64>,
    }

    /// A letter: the declared and active wars of the player's guild.
    #[derive(Default)]
    pub struct Wars<'a> = 246 {
        /// Oldest first.
        wars: List<'a, War<'a>>,
    }

    /// A letter: its wars that are over.
    pub struct WarHistory<'a> = 247 {
        /// Oldest first.
        wars: List<'a, War<'a>>,
    }
}
