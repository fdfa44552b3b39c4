//! Friends, ignore lists, channels, mutes and reports.

tables! {
    /// Each of the two has a row for the other.
    struct Friendship in "friendships" key 2 {
        character: u64,
        other: u64,
        /// What the other is to the character: a [`Tie`](throng_codec::deal::Tie).
        tie: u32,
    }

    /// It can outlast the other, until the list is next read.
    struct Snub in "snubs" key 2 {
        character: u64,
        other: u64,
        made_at: u64,
    }

    struct Subscription in "subscriptions" key 2 {
        character: u64,
        /// The key of its name.
        channel: String,
        made_at: u64,
    }

    struct Mute in "mutes" key 1 {
        account: u64,
        muted_until: u64,
        reason: String,
    }

    /// It keeps the names of the time, and outlasts both characters.
    struct Report in "reports" key 1, index ACCOUNT account, index MADE_AT made_at, index ERASE_AT erase_at {
        id: u64,
        /// Who has reported it.
        account: u64,
        name: String,
        remark: String,
        speaker_account: u64,
        /// The encoded [`Said`](throng_codec::deal::Said) that was sent.
        said: Vec<u8>,
        said_at: u64,
        made_at: u64,
        erase_at: u64,
    }
}
