//! The numbers that a studio sets.

const DAY_S: u64 = 86_400;

/// The numbers that a realm is set up with.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rules {
    /// Its number in a cluster, which is part of its characters' ids. Without one it keeps that which it has.
    pub number: Option<u8>,
    /// The characters of one account, with those that are deleted and not yet erased.
    pub max_characters: usize,
    /// For so long a deleted character can be restored.
    pub deletion_grace_s: u64,
    /// What a new character gets from the source `welcome`.
    pub starting_gold: u64,
    /// The most of one currency that a character, an account or an escrow holds.
    pub max_balance: u64,
    /// For so long a transaction stays in the journal, and a player's repeat of it is harmless.
    pub journal_s: u64,
    /// Players' requests wait until the last round is this old. An answer and the next request take
    /// about two ticks anyway, so with that only a busy realm delays anyone, and commits half as often.
    pub round_gap_us: u64,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            number: None,
            max_characters: 12,
            deletion_grace_s: 7 * DAY_S,
            starting_gold: 100,
            // Every JSON reader gets this right.
            max_balance: (1 << 53) - 1,
            journal_s: 90 * DAY_S,
            round_gap_us: 30_000,
        }
    }
}
