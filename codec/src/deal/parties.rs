//! Parties and raids.

codes! {
    /// Who of a party gets what a creature drops.
    LootMode {
        0 FREE_FOR_ALL "free_for_all" "free for all",
        1 BY_TURNS "by_turns" "by turns",
        2 BY_ROLL "by_roll" "by roll",
    }
}
