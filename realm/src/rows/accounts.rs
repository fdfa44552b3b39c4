//! The realm itself, its accounts and characters, and what is written behind.

tables! {
    /// The one row that every round reads first, and that every commit changes.
    #[derive(Copy)]
    struct Head in "realm" key 1 {
        /// Always zero.
        id: u64,
        /// The run of the server that writes. One that finds another's here has been deposed.
        run: u64,
        /// Counts the commits, so that one whose reply was lost can be looked up.
        commits: u64,
        last_account: u64,
        last_character: u64,
        last_item: u64,
        /// Numbers mails, auctions and whatever else comes and goes.
        last_id: u64,
        /// Numbers parties and guilds, within 32 bits.
        last_group: u64,
        last_transaction: u64,
        /// The transactions up to this one have left the journal.
        pruned: u64,
        /// Grows while a realm of a cluster is at work. When it stands still, a standby takes over.
        pulse: u64,
    }

    struct Account in "accounts" key 1, unique NAME_KEY name_key, unique IDENTITY identity {
        id: u64,
        name: Option<String>,
        name_key: Option<String>,
        /// What checks a password. Only the login role knows its form.
        credential: Option<Vec<u8>>,
        /// Who it is to a studio's own service, or to whoever holds a guest's key.
        identity: Option<String>,
        role: String,
        banned_until: u64,
        ban_reason: String,
        /// Changes whenever its session ends. A session holds while it has this value.
        logins: u64,
        /// The character that it selected last.
        playing: Option<u64>,
        created_at: u64,
        logged_in_at: u64,
        /// No player can move anything to it or from it.
        is_frozen: bool,
    }

    struct Character in "characters" key 1, index ACCOUNT account, unique NAME_KEY name_key, index ERASE_AT erase_at {
        id: u64,
        account: u64,
        name: String,
        name_key: String,
        /// Grows whenever it is selected or dismissed. A connection holds while it has this value.
        lease: u64,
        created_at: u64,
        /// It has been deleted, and can be restored until then.
        erase_at: Option<u64>,
        /// The run in which it is in the world, or zero. In a cluster that outlasts runs, and is one.
        online_in: u64,
        /// It can use no consumable until then.
        sated_until: u64,
        /// Its account's, so that a transaction need not read that.
        is_frozen: bool,
    }

    /// What is written behind.
    struct Save in "saves" key 1 {
        character: u64,
        stay: u64,
        number: u64,
        map: String,
        x: Option<i64>,
        y: Option<i64>,
        z: Option<i64>,
        /// A list of [`Kept`](throng_core::realm::Kept) components, in its wire form.
        kept: Vec<u8>,
        saved_at: u64,
    }

    /// Boons that have been committed, and that no save has the effect of yet.
    struct Grant in "grants" key 2 {
        character: u64,
        /// Their transaction.
        number: u64,
        /// The encoded [word](throng_core::realm::words::Grant).
        word: Vec<u8>,
    }

    /// A creature that is dead, or an object that is open or spent.
    struct Mark in "marks" key 1, index INSTANCE instance, index ERASE_AT erase_at {
        /// The next two, with a slash between them.
        id: String,
        /// The map's name, a slash, and the copy.
        instance: String,
        placement: u64,
        until_ms: u64,
        erase_at: u64,
    }
}
