-- The first schema. realm/src/rows/ and docs/operate/storage.md describe the columns.

CREATE TABLE realm (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    commits INTEGER NOT NULL,
    last_account INTEGER NOT NULL,
    last_character INTEGER NOT NULL,
    last_item INTEGER NOT NULL,
    last_id INTEGER NOT NULL,
    last_group INTEGER NOT NULL,
    last_transaction INTEGER NOT NULL,
    pruned INTEGER NOT NULL,
    pulse INTEGER NOT NULL
) STRICT;
INSERT INTO realm VALUES (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    name TEXT,
    name_key TEXT,
    credential BLOB,
    identity TEXT,
    role TEXT NOT NULL,
    banned_until INTEGER NOT NULL,
    ban_reason TEXT NOT NULL,
    logins INTEGER NOT NULL,
    playing INTEGER,
    created_at INTEGER NOT NULL,
    logged_in_at INTEGER NOT NULL,
    is_frozen INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX accounts_by_name_key ON accounts (name_key) WHERE name_key IS NOT NULL;
CREATE UNIQUE INDEX accounts_by_identity ON accounts (identity) WHERE identity IS NOT NULL;

CREATE TABLE characters (
    id INTEGER PRIMARY KEY,
    account INTEGER NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    lease INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    erase_at INTEGER,
    online_in INTEGER NOT NULL,
    sated_until INTEGER NOT NULL,
    is_frozen INTEGER NOT NULL
) STRICT;
CREATE INDEX characters_by_account ON characters (account);
CREATE UNIQUE INDEX characters_by_name_key ON characters (name_key);
CREATE INDEX characters_by_erase_at ON characters (erase_at) WHERE erase_at IS NOT NULL;

CREATE TABLE saves (
    character INTEGER PRIMARY KEY,
    stay INTEGER NOT NULL,
    number INTEGER NOT NULL,
    map TEXT NOT NULL,
    x INTEGER,
    y INTEGER,
    z INTEGER,
    kept BLOB NOT NULL,
    saved_at INTEGER NOT NULL
) STRICT;

CREATE TABLE grants (
    character INTEGER NOT NULL,
    number INTEGER NOT NULL,
    word BLOB NOT NULL,
    PRIMARY KEY (character, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE marks (
    id TEXT PRIMARY KEY,
    instance TEXT NOT NULL,
    placement INTEGER NOT NULL,
    until_ms INTEGER NOT NULL,
    erase_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX marks_by_instance ON marks (instance);
CREATE INDEX marks_by_erase_at ON marks (erase_at);

CREATE TABLE holders (
    holder TEXT PRIMARY KEY,
    items INTEGER NOT NULL,
    last INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE balances (
    holder TEXT NOT NULL,
    currency TEXT NOT NULL,
    amount INTEGER NOT NULL,
    opening INTEGER NOT NULL,
    PRIMARY KEY (holder, currency)
) STRICT, WITHOUT ROWID;

CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    holder TEXT NOT NULL,
    template TEXT NOT NULL,
    version INTEGER NOT NULL,
    data BLOB NOT NULL,
    count INTEGER NOT NULL,
    opening INTEGER NOT NULL,
    place BLOB NOT NULL,
    quality BLOB NOT NULL,
    last INTEGER NOT NULL
) STRICT;
CREATE INDEX items_by_holder ON items (holder);

CREATE TABLE transactions (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    reason TEXT NOT NULL,
    is_lasting INTEGER NOT NULL,
    committed_at INTEGER NOT NULL,
    moves INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX transactions_by_id ON transactions (id);

CREATE TABLE moves (
    number INTEGER NOT NULL,
    position INTEGER NOT NULL,
    giver TEXT NOT NULL,
    taker TEXT NOT NULL,
    currency TEXT,
    amount INTEGER NOT NULL,
    item INTEGER,
    to_item INTEGER,
    giver_before INTEGER NOT NULL,
    taker_before INTEGER NOT NULL,
    item_before INTEGER NOT NULL,
    to_item_before INTEGER NOT NULL,
    PRIMARY KEY (number, position)
) STRICT, WITHOUT ROWID;

-- The economy.

CREATE TABLE sales (
    id INTEGER PRIMARY KEY,
    seller INTEGER NOT NULL,
    item INTEGER NOT NULL,
    currency TEXT NOT NULL,
    price INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX sales_by_seller ON sales (seller);
CREATE INDEX sales_by_expires_at ON sales (expires_at);

CREATE TABLE traders (
    character INTEGER PRIMARY KEY,
    partner INTEGER NOT NULL,
    proposed_at INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    gold INTEGER NOT NULL,
    items BLOB NOT NULL,
    has_confirmed INTEGER NOT NULL
) STRICT;

CREATE TABLE mails (
    id INTEGER PRIMARY KEY,
    receiver INTEGER NOT NULL,
    shelf BLOB NOT NULL,
    sender INTEGER,
    sender_name TEXT NOT NULL,
    reason TEXT NOT NULL,
    about INTEGER NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    currency TEXT NOT NULL,
    gold INTEGER NOT NULL,
    charge INTEGER NOT NULL,
    items BLOB NOT NULL,
    is_read INTEGER NOT NULL,
    sent_at INTEGER NOT NULL,
    expires_at INTEGER
) STRICT;
CREATE UNIQUE INDEX mails_by_shelf ON mails (shelf);
CREATE INDEX mails_by_expires_at ON mails (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE mailboxes (
    character INTEGER PRIMARY KEY,
    mails INTEGER NOT NULL,
    unread INTEGER NOT NULL,
    sent_minute INTEGER NOT NULL,
    sent INTEGER NOT NULL
) STRICT;

CREATE TABLE auctions (
    id INTEGER PRIMARY KEY,
    seller INTEGER NOT NULL,
    seller_name TEXT NOT NULL,
    discount INTEGER NOT NULL,
    item INTEGER NOT NULL,
    template INTEGER NOT NULL,
    count INTEGER NOT NULL,
    quality BLOB NOT NULL,
    currency TEXT NOT NULL,
    opening INTEGER NOT NULL,
    buyout INTEGER,
    bid INTEGER NOT NULL,
    bidder INTEGER,
    ends_at INTEGER NOT NULL,
    by_price BLOB NOT NULL,
    by_rarity BLOB NOT NULL,
    by_template BLOB NOT NULL,
    by_both BLOB NOT NULL
) STRICT;
CREATE INDEX auctions_by_seller ON auctions (seller);
CREATE INDEX auctions_by_bidder ON auctions (bidder) WHERE bidder IS NOT NULL;
CREATE INDEX auctions_by_ends_at ON auctions (ends_at);
CREATE UNIQUE INDEX auctions_by_price ON auctions (by_price);
CREATE UNIQUE INDEX auctions_by_rarity ON auctions (by_rarity);
CREATE UNIQUE INDEX auctions_by_template ON auctions (by_template);
CREATE UNIQUE INDEX auctions_by_both ON auctions (by_both);

CREATE TABLE stakes (
    character INTEGER PRIMARY KEY,
    listings INTEGER NOT NULL,
    bids INTEGER NOT NULL
) STRICT;

-- Loot.

CREATE TABLE hoards (
    site TEXT PRIMARY KEY,
    entity TEXT NOT NULL,
    kind INTEGER NOT NULL,
    looters BLOB NOT NULL,
    gold INTEGER NOT NULL,
    finds BLOB NOT NULL,
    has_hide INTEGER NOT NULL,
    until_ms INTEGER NOT NULL,
    erase_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX hoards_by_entity ON hoards (entity);
CREATE INDEX hoards_by_erase_at ON hoards (erase_at);

CREATE TABLE rolls (
    id INTEGER PRIMARY KEY,
    find BLOB NOT NULL,
    ends_at INTEGER NOT NULL
) STRICT;
CREATE INDEX rolls_by_ends_at ON rolls (ends_at);

CREATE TABLE entrants (
    character INTEGER NOT NULL,
    roll INTEGER NOT NULL,
    interest INTEGER NOT NULL,
    PRIMARY KEY (character, roll)
) STRICT, WITHOUT ROWID;
CREATE INDEX entrants_by_roll ON entrants (roll);

-- Chat and friends.

CREATE TABLE friendships (
    character INTEGER NOT NULL,
    other INTEGER NOT NULL,
    tie INTEGER NOT NULL,
    PRIMARY KEY (character, other)
) STRICT, WITHOUT ROWID;

CREATE TABLE snubs (
    character INTEGER NOT NULL,
    other INTEGER NOT NULL,
    made_at INTEGER NOT NULL,
    PRIMARY KEY (character, other)
) STRICT, WITHOUT ROWID;

CREATE TABLE subscriptions (
    character INTEGER NOT NULL,
    channel TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    PRIMARY KEY (character, channel)
) STRICT, WITHOUT ROWID;

CREATE TABLE mutes (
    account INTEGER PRIMARY KEY,
    muted_until INTEGER NOT NULL,
    reason TEXT NOT NULL
) STRICT;

CREATE TABLE reports (
    id INTEGER PRIMARY KEY,
    account INTEGER NOT NULL,
    name TEXT NOT NULL,
    remark TEXT NOT NULL,
    speaker_account INTEGER NOT NULL,
    said BLOB NOT NULL,
    said_at INTEGER NOT NULL,
    made_at INTEGER NOT NULL,
    erase_at INTEGER NOT NULL
) STRICT;
CREATE INDEX reports_by_account ON reports (account);
CREATE INDEX reports_by_made_at ON reports (made_at);
CREATE INDEX reports_by_erase_at ON reports (erase_at);

-- Parties.

CREATE TABLE parties (
    id INTEGER PRIMARY KEY,
    leader INTEGER NOT NULL,
    members BLOB NOT NULL,
    is_raid INTEGER NOT NULL,
    loot_mode INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    passes_at INTEGER,
    seed INTEGER NOT NULL,
    bindings BLOB NOT NULL
) STRICT;
CREATE INDEX parties_by_passes_at ON parties (passes_at) WHERE passes_at IS NOT NULL;

CREATE TABLE party_members (
    character INTEGER PRIMARY KEY,
    party INTEGER NOT NULL
) STRICT;

CREATE TABLE invitations (
    id INTEGER PRIMARY KEY,
    invited INTEGER NOT NULL,
    invited_name TEXT NOT NULL,
    inviter INTEGER NOT NULL,
    inviter_name TEXT NOT NULL,
    guild INTEGER,
    guild_name TEXT,
    is_declined INTEGER NOT NULL,
    ends_at INTEGER NOT NULL
) STRICT;
CREATE INDEX invitations_by_invited ON invitations (invited);
CREATE INDEX invitations_by_inviter ON invitations (inviter);
CREATE INDEX invitations_by_ends_at ON invitations (ends_at);

-- Guilds.

CREATE TABLE guilds (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    notice TEXT NOT NULL,
    enemies BLOB NOT NULL,
    entries INTEGER NOT NULL,
    founded_at INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX guilds_by_name_key ON guilds (name_key);

CREATE TABLE guild_ranks (
    guild INTEGER NOT NULL,
    standing INTEGER NOT NULL,
    name TEXT NOT NULL,
    permissions INTEGER NOT NULL,
    gold_per_day INTEGER NOT NULL,
    stacks_per_day INTEGER NOT NULL,
    PRIMARY KEY (guild, standing)
) STRICT, WITHOUT ROWID;

CREATE TABLE guild_members (
    character INTEGER PRIMARY KEY,
    guild INTEGER NOT NULL,
    standing INTEGER NOT NULL,
    joined_at INTEGER NOT NULL
) STRICT;
CREATE INDEX guild_members_by_guild ON guild_members (guild);

CREATE TABLE takings (
    character INTEGER PRIMARY KEY,
    taken_on INTEGER NOT NULL,
    gold_taken INTEGER NOT NULL,
    stacks_taken INTEGER NOT NULL
) STRICT;

CREATE TABLE guild_entries (
    id INTEGER PRIMARY KEY,
    number INTEGER NOT NULL,
    made_at INTEGER NOT NULL,
    name TEXT NOT NULL,
    is_deposit INTEGER NOT NULL,
    gold INTEGER NOT NULL,
    template INTEGER NOT NULL,
    count INTEGER NOT NULL
) STRICT;

CREATE TABLE wars (
    id INTEGER PRIMARY KEY,
    attacker INTEGER NOT NULL,
    attacker_name TEXT NOT NULL,
    attacker_score INTEGER NOT NULL,
    defender INTEGER NOT NULL,
    defender_name TEXT NOT NULL,
    defender_score INTEGER NOT NULL,
    phase INTEGER NOT NULL,
    changed_at INTEGER NOT NULL,
    due_at INTEGER
) STRICT;
CREATE INDEX wars_by_attacker ON wars (attacker);
CREATE INDEX wars_by_defender ON wars (defender);
CREATE INDEX wars_by_due_at ON wars (due_at) WHERE due_at IS NOT NULL;

-- Quests.

CREATE TABLE quests (
    character INTEGER NOT NULL,
    quest INTEGER NOT NULL,
    is_generated INTEGER NOT NULL,
    giver INTEGER NOT NULL,
    taker INTEGER NOT NULL,
    goals BLOB NOT NULL,
    gold INTEGER NOT NULL,
    experience INTEGER NOT NULL,
    PRIMARY KEY (character, quest)
) STRICT, WITHOUT ROWID;

CREATE TABLE completions (
    character INTEGER NOT NULL,
    quest INTEGER NOT NULL,
    times INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    PRIMARY KEY (character, quest)
) STRICT, WITHOUT ROWID;

CREATE TABLE nodes (
    epoch INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    run INTEGER NOT NULL,
    lease_ms INTEGER NOT NULL,
    last_deed INTEGER NOT NULL,
    is_expelled INTEGER NOT NULL
) STRICT;
CREATE INDEX nodes_by_is_expelled ON nodes (is_expelled);

CREATE TABLE placements (
    instance TEXT PRIMARY KEY,
    node INTEGER NOT NULL,
    shared_on INTEGER,
    erase_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX placements_by_shared_on ON placements (shared_on) WHERE shared_on IS NOT NULL;
CREATE INDEX placements_by_erase_at ON placements (erase_at) WHERE erase_at IS NOT NULL;

CREATE TABLE berths (
    character INTEGER PRIMARY KEY,
    node INTEGER,
    itinerary BLOB,
    due_at INTEGER
) STRICT;
CREATE INDEX berths_by_node ON berths (node) WHERE node IS NOT NULL;
CREATE INDEX berths_by_due_at ON berths (due_at) WHERE due_at IS NOT NULL;
