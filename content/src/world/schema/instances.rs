//! Dungeons and battlegrounds.

use super::bounds::*;
use super::{Card, Place, Ref};

records! {
    /// How a dungeon's copies are given out.
    Dungeon {
        /// A player is bound to its copy for this long after it first entered.
        binding_s: f32 = 7200.0 => SECONDS,
        /// Killing a boss locks the player to that copy for this long.
        lockout_s: f32 = 86_400.0 => SECONDS,
        /// A player who is not locked can reset its binding once it is this old.
        reset_after_s: f32 = 60.0 => SECONDS,
    }

    /// A match between two teams, each in a copy of a map.
    Battleground {
        #[serde(flatten)]
        /// How it is shown.
        card: Card,
        /// Required. Where each team starts and respawns. Both are on one map.
        starts: [Ref<Place>; 2],
        /// The level that a player needs.
        level: u8 = 1 => LEVEL,
        /// A match starts as soon as both teams can have this many players.
        team_size: u8 = 5 => TEAM,
        /// After `wait_s` it starts with this many. Later ones from the queue fill it up.
        min_team_size: u8 = 1 => TEAM,
        /// How long the first in the queue waits for full teams.
        wait_s: f32 = 30.0 => SECONDS,
        /// What a kill scores.
        kill_score: u32 = 1 => between(1.0, 1e6),
        /// The first team with this score wins.
        winning_score: u32 = 10 => between(1.0, 1e9),
        /// After this long the higher score wins.
        duration_s: f32 = 600.0 => LASTING,
        /// What each winner gets.
        winner_experience: u32 => AMOUNT,
        /// What each of the others gets.
        loser_experience: u32 => AMOUNT,
        /// What each winner is paid.
        winner_gold: u32 => AMOUNT,
        /// What each of the others is paid.
        loser_gold: u32 => AMOUNT,
    }
}
