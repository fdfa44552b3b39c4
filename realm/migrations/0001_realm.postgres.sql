-- The first schema. realm/src/rows/ and docs/operate/storage.md describe the columns.
-- Tables whose rows change often leave room in each page, so that an update writes no index.

CREATE TABLE realm (
    id BIGINT PRIMARY KEY,
    run BIGINT NOT NULL,
    commits BIGINT NOT NULL,
    last_account BIGINT NOT NULL,
    last_character BIGINT NOT NULL,
    last_item BIGINT NOT NULL,
    last_id BIGINT NOT NULL,
    last_group BIGINT NOT NULL,
    last_transaction BIGINT NOT NULL,
    pruned BIGINT NOT NULL,
    pulse BIGINT NOT NULL
);
INSERT INTO realm VALUES (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

CREATE TABLE accounts (
    id BIGINT PRIMARY KEY,
    name TEXT COLLATE "C",
    name_key TEXT COLLATE "C",
    credential BYTEA,
    identity TEXT COLLATE "C",
    role TEXT COLLATE "C" NOT NULL,
    banned_until BIGINT NOT NULL,
    ban_reason TEXT COLLATE "C" NOT NULL,
    logins BIGINT NOT NULL,
    playing BIGINT,
    created_at BIGINT NOT NULL,
    logged_in_at BIGINT NOT NULL,
    is_frozen BIGINT NOT NULL
);
CREATE UNIQUE INDEX accounts_by_name_key ON accounts (name_key) WHERE name_key IS NOT NULL;
CREATE UNIQUE INDEX accounts_by_identity ON accounts (identity) WHERE identity IS NOT NULL;

CREATE TABLE characters (
    id BIGINT PRIMARY KEY,
    account BIGINT NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    name_key TEXT COLLATE "C" NOT NULL,
    lease BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    erase_at BIGINT,
    online_in BIGINT NOT NULL,
    sated_until BIGINT NOT NULL,
    is_frozen BIGINT NOT NULL
);
CREATE INDEX characters_by_account ON characters (account);
CREATE UNIQUE INDEX characters_by_name_key ON characters (name_key);
CREATE INDEX characters_by_erase_at ON characters (erase_at) WHERE erase_at IS NOT NULL;

CREATE TABLE saves (
    character BIGINT PRIMARY KEY,
    stay BIGINT NOT NULL,
    number BIGINT NOT NULL,
    map TEXT COLLATE "C" NOT NULL,
    x BIGINT,
    y BIGINT,
    z BIGINT,
    kept BYTEA NOT NULL,
    saved_at BIGINT NOT NULL
) WITH (fillfactor = 70);

CREATE TABLE grants (
    character BIGINT NOT NULL,
    number BIGINT NOT NULL,
    word BYTEA NOT NULL,
    PRIMARY KEY (character, number)
);

CREATE TABLE marks (
    id TEXT COLLATE "C" PRIMARY KEY,
    instance TEXT COLLATE "C" NOT NULL,
    placement BIGINT NOT NULL,
    until_ms BIGINT NOT NULL,
    erase_at BIGINT NOT NULL
);
CREATE INDEX marks_by_instance ON marks (instance);
CREATE INDEX marks_by_erase_at ON marks (erase_at);

CREATE TABLE holders (
    holder TEXT COLLATE "C" PRIMARY KEY,
    items BIGINT NOT NULL,
    last BIGINT NOT NULL
) WITH (fillfactor = 70);

CREATE TABLE balances (
    holder TEXT COLLATE "C" NOT NULL,
    currency TEXT COLLATE "C" NOT NULL,
    amount BIGINT NOT NULL,
    opening BIGINT NOT NULL,
    PRIMARY KEY (holder, currency)
) WITH (fillfactor = 70);

CREATE TABLE items (
    id BIGINT PRIMARY KEY,
    holder TEXT COLLATE "C" NOT NULL,
    template TEXT COLLATE "C" NOT NULL,
    version BIGINT NOT NULL,
    data BYTEA NOT NULL,
    count BIGINT NOT NULL,
    opening BIGINT NOT NULL,
    place BYTEA NOT NULL,
    quality BYTEA NOT NULL,
    last BIGINT NOT NULL
);
CREATE INDEX items_by_holder ON items (holder);

CREATE TABLE transactions (
    number BIGINT PRIMARY KEY,
    id TEXT COLLATE "C" NOT NULL,
    reason TEXT COLLATE "C" NOT NULL,
    is_lasting BIGINT NOT NULL,
    committed_at BIGINT NOT NULL,
    moves BIGINT NOT NULL
);
CREATE UNIQUE INDEX transactions_by_id ON transactions (id);

CREATE TABLE moves (
    number BIGINT NOT NULL,
    position BIGINT NOT NULL,
    giver TEXT COLLATE "C" NOT NULL,
    taker TEXT COLLATE "C" NOT NULL,
    currency TEXT COLLATE "C",
    amount BIGINT NOT NULL,
    item BIGINT,
    to_item BIGINT,
    giver_before BIGINT NOT NULL,
    taker_before BIGINT NOT NULL,
    item_before BIGINT NOT NULL,
    to_item_before BIGINT NOT NULL,
    PRIMARY KEY (number, position)
);

-- The economy.

CREATE TABLE sales (
    id BIGINT PRIMARY KEY,
    seller BIGINT NOT NULL,
    item BIGINT NOT NULL,
    currency TEXT COLLATE "C" NOT NULL,
    price BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sales_by_seller ON sales (seller);
CREATE INDEX sales_by_expires_at ON sales (expires_at);

CREATE TABLE traders (
    character BIGINT PRIMARY KEY,
    partner BIGINT NOT NULL,
    proposed_at BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    gold BIGINT NOT NULL,
    items BYTEA NOT NULL,
    has_confirmed BIGINT NOT NULL
);

CREATE TABLE mails (
    id BIGINT PRIMARY KEY,
    receiver BIGINT NOT NULL,
    shelf BYTEA NOT NULL,
    sender BIGINT,
    sender_name TEXT COLLATE "C" NOT NULL,
    reason TEXT COLLATE "C" NOT NULL,
    about BIGINT NOT NULL,
    subject TEXT COLLATE "C" NOT NULL,
    body TEXT COLLATE "C" NOT NULL,
    currency TEXT COLLATE "C" NOT NULL,
    gold BIGINT NOT NULL,
    charge BIGINT NOT NULL,
    items BYTEA NOT NULL,
    is_read BIGINT NOT NULL,
    sent_at BIGINT NOT NULL,
    expires_at BIGINT
);
CREATE UNIQUE INDEX mails_by_shelf ON mails (shelf);
CREATE INDEX mails_by_expires_at ON mails (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE mailboxes (
    character BIGINT PRIMARY KEY,
    mails BIGINT NOT NULL,
    unread BIGINT NOT NULL,
    sent_minute BIGINT NOT NULL,
    sent BIGINT NOT NULL
);

CREATE TABLE auctions (
    id BIGINT PRIMARY KEY,
    seller BIGINT NOT NULL,
    seller_name TEXT COLLATE "C" NOT NULL,
    discount BIGINT NOT NULL,
    item BIGINT NOT NULL,
    template BIGINT NOT NULL,
    count BIGINT NOT NULL,
    quality BYTEA NOT NULL,
    currency TEXT COLLATE "C" NOT NULL,
    opening BIGINT NOT NULL,
    buyout BIGINT,
    bid BIGINT NOT NULL,
    bidder BIGINT,
    ends_at BIGINT NOT NULL,
    by_price BYTEA NOT NULL,
    by_rarity BYTEA NOT NULL,
    by_template BYTEA NOT NULL,
    by_both BYTEA NOT NULL
);
CREATE INDEX auctions_by_seller ON auctions (seller);
CREATE INDEX auctions_by_bidder ON auctions (bidder) WHERE bidder IS NOT NULL;
CREATE INDEX auctions_by_ends_at ON auctions (ends_at);
CREATE UNIQUE INDEX auctions_by_price ON auctions (by_price);
CREATE UNIQUE INDEX auctions_by_rarity ON auctions (by_rarity);
CREATE UNIQUE INDEX auctions_by_template ON auctions (by_template);
CREATE UNIQUE INDEX auctions_by_both ON auctions (by_both);

CREATE TABLE stakes (
    character BIGINT PRIMARY KEY,
    listings BIGINT NOT NULL,
    bids BIGINT NOT NULL
);

-- Loot.

CREATE TABLE hoards (
    site TEXT COLLATE "C" PRIMARY KEY,
    entity TEXT COLLATE "C" NOT NULL,
    kind BIGINT NOT NULL,
    looters BYTEA NOT NULL,
    gold BIGINT NOT NULL,
    finds BYTEA NOT NULL,
    has_hide BIGINT NOT NULL,
    until_ms BIGINT NOT NULL,
    erase_at BIGINT NOT NULL
);
CREATE UNIQUE INDEX hoards_by_entity ON hoards (entity);
CREATE INDEX hoards_by_erase_at ON hoards (erase_at);

CREATE TABLE rolls (
    id BIGINT PRIMARY KEY,
    find BYTEA NOT NULL,
    ends_at BIGINT NOT NULL
);
CREATE INDEX rolls_by_ends_at ON rolls (ends_at);

CREATE TABLE entrants (
    character BIGINT NOT NULL,
    roll BIGINT NOT NULL,
    interest BIGINT NOT NULL,
    PRIMARY KEY (character, roll)
);
CREATE INDEX entrants_by_roll ON entrants (roll);

-- Chat and friends.

CREATE TABLE friendships (
    character BIGINT NOT NULL,
    other BIGINT NOT NULL,
    tie BIGINT NOT NULL,
    PRIMARY KEY (character, other)
);

CREATE TABLE snubs (
    character BIGINT NOT NULL,
    other BIGINT NOT NULL,
    made_at BIGINT NOT NULL,
    PRIMARY KEY (character, other)
);

CREATE TABLE subscriptions (
    character BIGINT NOT NULL,
    channel TEXT COLLATE "C" NOT NULL,
    made_at BIGINT NOT NULL,
    PRIMARY KEY (character, channel)
);

CREATE TABLE mutes (
    account BIGINT PRIMARY KEY,
    muted_until BIGINT NOT NULL,
    reason TEXT COLLATE "C" NOT NULL
);

CREATE TABLE reports (
    id BIGINT PRIMARY KEY,
    account BIGINT NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    remark TEXT COLLATE "C" NOT NULL,
    speaker_account BIGINT NOT NULL,
    said BYTEA NOT NULL,
    said_at BIGINT NOT NULL,
    made_at BIGINT NOT NULL,
    erase_at BIGINT NOT NULL
);
CREATE INDEX reports_by_account ON reports (account);
CREATE INDEX reports_by_made_at ON reports (made_at);
CREATE INDEX reports_by_erase_at ON reports (erase_at);

-- Parties.

CREATE TABLE parties (
    id BIGINT PRIMARY KEY,
    leader BIGINT NOT NULL,
    members BYTEA NOT NULL,
    is_raid BIGINT NOT NULL,
    loot_mode BIGINT NOT NULL,
    turn BIGINT NOT NULL,
    passes_at BIGINT,
    seed BIGINT NOT NULL,
    bindings BYTEA NOT NULL
);
CREATE INDEX parties_by_passes_at ON parties (passes_at) WHERE passes_at IS NOT NULL;

CREATE TABLE party_members (
    character BIGINT PRIMARY KEY,
    party BIGINT NOT NULL
);

CREATE TABLE invitations (
    id BIGINT PRIMARY KEY,
    invited BIGINT NOT NULL,
    invited_name TEXT COLLATE "C" NOT NULL,
    inviter BIGINT NOT NULL,
    inviter_name TEXT COLLATE "C" NOT NULL,
    guild BIGINT,
    guild_name TEXT COLLATE "C",
    is_declined BIGINT NOT NULL,
    ends_at BIGINT NOT NULL
);
CREATE INDEX invitations_by_invited ON invitations (invited);
CREATE INDEX invitations_by_inviter ON invitations (inviter);
CREATE INDEX invitations_by_ends_at ON invitations (ends_at);

-- Guilds.

CREATE TABLE guilds (
    id BIGINT PRIMARY KEY,
    name TEXT COLLATE "C" NOT NULL,
    name_key TEXT COLLATE "C" NOT NULL,
    notice TEXT COLLATE "C" NOT NULL,
    enemies BYTEA NOT NULL,
    entries BIGINT NOT NULL,
    founded_at BIGINT NOT NULL
);
CREATE UNIQUE INDEX guilds_by_name_key ON guilds (name_key);

CREATE TABLE guild_ranks (
    guild BIGINT NOT NULL,
    standing BIGINT NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    permissions BIGINT NOT NULL,
    gold_per_day BIGINT NOT NULL,
    stacks_per_day BIGINT NOT NULL,
    PRIMARY KEY (guild, standing)
);

CREATE TABLE guild_members (
    character BIGINT PRIMARY KEY,
    guild BIGINT NOT NULL,
    standing BIGINT NOT NULL,
    joined_at BIGINT NOT NULL
);
CREATE INDEX guild_members_by_guild ON guild_members (guild);

CREATE TABLE takings (
    character BIGINT PRIMARY KEY,
    taken_on BIGINT NOT NULL,
    gold_taken BIGINT NOT NULL,
    stacks_taken BIGINT NOT NULL
);

CREATE TABLE guild_entries (
    id BIGINT PRIMARY KEY,
    number BIGINT NOT NULL,
    made_at BIGINT NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    is_deposit BIGINT NOT NULL,
    gold BIGINT NOT NULL,
    template BIGINT NOT NULL,
    count BIGINT NOT NULL
);

CREATE TABLE wars (
    id BIGINT PRIMARY KEY,
    attacker BIGINT NOT NULL,
    attacker_name TEXT COLLATE "C" NOT NULL,
    attacker_score BIGINT NOT NULL,
    defender BIGINT NOT NULL,
    defender_name TEXT COLLATE "C" NOT NULL,
    defender_score BIGINT NOT NULL,
    phase BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    due_at BIGINT
);
CREATE INDEX wars_by_attacker ON wars (attacker);
CREATE INDEX wars_by_defender ON wars (defender);
CREATE INDEX wars_by_due_at ON wars (due_at) WHERE due_at IS NOT NULL;

-- Quests.

CREATE TABLE quests (
    character BIGINT NOT NULL,
    quest BIGINT NOT NULL,
    is_generated BIGINT NOT NULL,
    giver BIGINT NOT NULL,
    taker BIGINT NOT NULL,
    goals BYTEA NOT NULL,
    gold BIGINT NOT NULL,
    experience BIGINT NOT NULL,
    PRIMARY KEY (character, quest)
);

CREATE TABLE completions (
    character BIGINT NOT NULL,
    quest BIGINT NOT NULL,
    times BIGINT NOT NULL,
    last_at BIGINT NOT NULL,
    PRIMARY KEY (character, quest)
);

CREATE TABLE nodes (
    epoch BIGINT PRIMARY KEY,
    name TEXT COLLATE "C" NOT NULL,
    run BIGINT NOT NULL,
    lease_ms BIGINT NOT NULL,
    last_deed BIGINT NOT NULL,
    is_expelled BIGINT NOT NULL
);
CREATE INDEX nodes_by_is_expelled ON nodes (is_expelled);

CREATE TABLE placements (
    instance TEXT COLLATE "C" PRIMARY KEY,
    node BIGINT NOT NULL,
    shared_on BIGINT,
    erase_at BIGINT
);
CREATE INDEX placements_by_shared_on ON placements (shared_on) WHERE shared_on IS NOT NULL;
CREATE INDEX placements_by_erase_at ON placements (erase_at) WHERE erase_at IS NOT NULL;

CREATE TABLE berths (
    character BIGINT PRIMARY KEY,
    node BIGINT,
    itinerary BYTEA,
    due_at BIGINT
);
CREATE INDEX berths_by_node ON berths (node) WHERE node IS NOT NULL;
CREATE INDEX berths_by_due_at ON berths (due_at) WHERE due_at IS NOT NULL;
