//! The quests that characters are on, and those that they have completed.

use throng_codec::Key;
use throng_codec::deal::Goal;

tables! {
    /// As it was accepted. Of a written one, the content overrides all but the goals' progress.
    struct Quest in "quests" key 2 {
        character: u64,
        /// A generated one has the key of its template.
        quest: Key,
        is_generated: bool,
        giver: Key,
        taker: Key,
        goals: Vec<Goal>,
        gold: u64,
        experience: u32,
    }

    struct Completion in "completions" key 2 {
        character: u64,
        quest: Key,
        times: u64,
        last_at: u64,
    }
}
