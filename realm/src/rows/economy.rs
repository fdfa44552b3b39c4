//! Mail.

tables! {
    /// What is attached is in the escrow `mail`.
    struct Mail in "mails" key 1, index RECEIVER receiver {
        id: u64,
        receiver: u64,
        /// A label that says why the game has sent it.
        reason: String,
        gold: u64,
        items: Vec<u64>,
        sent_at: u64,
    }
}
