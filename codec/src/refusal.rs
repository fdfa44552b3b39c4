//! Why the realm did not do what it was asked.

codes! {
    /// Why a request changed nothing. Later versions may add reasons.
    Refusal {
        1 BUSY "busy" "too many requests wait for the database; try again",
        2 NOT_STORED "not_stored" "the database would not store it; the server's log says why",
        3 REPLACED "replaced" "the account has logged in again, or its password or standing has changed; log in",
        4 BANNED "banned" "the account is banned",
        5 NO_SUCH_ACCOUNT "no_such_account" "there is no such account",
        6 NO_SUCH_CHARACTER "no_such_character" "there is no such character",
        7 NAME_TAKEN "name_taken" "that name is taken; choose another",
        8 NAME_LENGTH "name_length" "a character's name has 2 to 24 letters, and an account's 3 to 64",
        9 NAME_SYMBOLS "name_symbols" "a name has letters and digits, with single spaces, hyphens or apostrophes between them; an account's may have _ . @ + too",
        10 NAME_SCRIPTS "name_scripts" "a name cannot mix alphabets",
        11 TOO_MANY_CHARACTERS "too_many_characters" "the account has all the characters that it may have; deleted ones count until they are erased",
        12 DELETED "deleted" "the character is deleted; restore it first",
        13 NOT_ENOUGH "not_enough" "the giver does not have that much",
        14 NOT_HELD "not_held" "the giver does not hold that item",
        15 OVER_CAP "over_cap" "a balance would pass its cap",
        16 NO_ROOM "no_room" "the receiver holds all the items, or all the kinds of currency, that it may",
        17 NOTHING_MOVES "nothing_moves" "it moves nothing: name an amount or an item, and a receiver other than the giver",
        18 TOO_LARGE "too_large" "a transaction has at most 256 moves, and an item 256 bytes of data",
        19 BAD_LABEL "bad_label" "a currency, template, reason, escrow, source or sink is named by 1 to 64 of a-z 0-9 _ . - /",
        20 BAD_TEXT "bad_text" "an id or a note has 1 to 200 bytes, and no control character",
        21 WRONG_WAY "wrong_way" "nothing leaves a sink or enters a source, and only a source makes items",
        22 ID_REUSED "id_reused" "another transaction has that id; choose a new one",
        23 HAS_NAME "has_name" "the account has a name already",
        24 NO_NAME "no_name" "the account has no name and no password",

        25 MALFORMED "malformed" "the server does not know that request, or cannot read it",
        26 UNKNOWN "unknown_id" "the world has nothing of that id",
        27 DEAD "dead" "you are dead",
        28 IN_COMBAT "in_combat" "you are in a fight",
        29 NO_TARGET "no_target" "you see nobody and nothing that offers that",
        30 OUT_OF_RANGE "out_of_range" "that is too far away",
        31 OUT_OF_SIGHT "out_of_sight" "something is in the way",
        32 HOSTILE "hostile" "they will not deal with you",
        33 BAGS_FULL "bags_full" "there is no room in the bags",
        34 BANK_FULL "bank_full" "there is no room in the bank",
        35 BAD_COUNT "bad_count" "the count is out of range",
        36 NOT_IN_BAGS "not_in_bags" "the item is equipped, in the bank or offered in a trade",
        37 BOUND "bound" "the item is bound to you",
        38 BAD_SLOT "bad_slot" "the item cannot go there",
        39 LEVEL_TOO_LOW "level_too_low" "your level is too low",
        40 WRONG_CLASS "wrong_class" "that is not for your class",
        41 ATTRIBUTE_TOO_LOW "attribute_too_low" "one of your attributes is too low",
        42 SKILL_TOO_LOW "skill_too_low" "your skill is too low",
        43 NOT_CONSUMABLE "not_consumable" "the item cannot be used",
        44 TOO_SOON "too_soon" "it is too soon for that",
        45 NOT_WORN_OUT "not_worn_out" "nothing needs a repair",
        46 SWITCHED_OFF "switched_off" "this world does not offer that",
        47 RESERVED "reserved" "only the game moves what is in the mail, at auction or in a guild's bank",
        48 OFFLINE "offline" "that character is not playing",
        49 TEXT_TOO_LONG "text_too_long" "the text is too long",
        50 CONTROL_CHARACTER "control_character" "the text has a control character",

        // Vendors, trade, mail and auctions, from 60.
        60 NOT_STOCKED "not_stocked" "the vendor does not have that",
        61 NOT_WANTED "not_wanted" "the vendor does not buy that",
        62 NOT_TAUGHT "not_taught" "that trainer cannot teach that",
        63 ALREADY_LEARNT "already_learnt" "you have learnt that already",
        64 TRADING_ALREADY "trading_already" "one of you is in a trade",
        65 NOT_TRADING "not_trading" "you are in no trade",
        66 OFFER_CHANGED "offer_changed" "an offer has changed; look at it again",
        67 TOO_MANY_STACKS "too_many_stacks" "that is more stacks than a trade or a mail takes",
        68 NO_SUCH_MAIL "no_such_mail" "you have no such mail",
        69 MAILBOX_FULL "mailbox_full" "that character's mailbox is full",
        70 BAD_CHARGE "bad_charge" "cash on delivery needs items, and no gold",
        71 MAIL_NOT_EMPTY "mail_not_empty" "take or return what is attached first",
        72 NOT_RETURNABLE "not_returnable" "only what a player has attached, and you have not paid for, can go back",
        73 NO_SUCH_AUCTION "no_such_auction" "that auction has ended, or is not yours",
        74 BAD_DURATION "bad_duration" "auctions do not run for that long",
        75 BAD_PRICE "bad_price" "an opening price is at least 1, and at most the buyout",
        76 BID_TOO_LOW "bid_too_low" "the bid is too low",
        77 OWN_AUCTION "own_auction" "you cannot bid in your own auction",
        78 NO_BUYOUT "no_buyout" "that auction has no buyout",
        79 TOO_MANY_AUCTIONS "too_many_auctions" "you have all the listings, or all the bids, that you may",

        // Loot and crafting, from 95.

        // Chat and friends, from 115.

        // Parties, from 140.

        // Guilds, from 160.

        // Quests, from 190.
    }
}

impl std::error::Error for Refusal {}
