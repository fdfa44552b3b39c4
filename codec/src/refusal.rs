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

        // Loot and crafting, from 95.

        // Chat and friends, from 115.

        // Parties, from 140.
        140 NO_PARTY "no_party" "you are in no party",
        141 IN_PARTY "in_party" "that character is in a party already",
        142 NOT_LEADER "not_leader" "only the party's leader may do that",
        143 PARTY_FULL "party_full" "the party cannot hold that many",
        144 NOT_A_MEMBER "not_a_member" "that character is not a member",
        145 NOT_INVITED "not_invited" "the invitation has expired, or no longer holds",
        146 ALREADY_INVITED "already_invited" "you have invited that character a moment ago",
        147 TOO_MANY_INVITATIONS "too_many_invitations" "you have made too many invitations, or too many wait for that character",
        148 ONESELF "oneself" "you cannot do that to yourself",
        149 NO_MORE_GROUPS "no_more_groups" "the realm has no id left for a party or a guild",

        // Guilds, from 160.
        160 NO_GUILD "no_guild" "you are in no guild",
        161 IN_GUILD "in_guild" "that character is in a guild already",
        162 NO_SUCH_GUILD "no_such_guild" "there is no such guild",
        163 GUILD_FULL "guild_full" "the guild has all the members that it may have",
        164 NOT_PERMITTED "not_permitted" "your rank does not permit that",
        165 OUTRANKED "outranked" "that rank is not below your own",
        166 BAD_RANK "bad_rank" "there is no such rank or permission, the member has that rank already, or the name is blank",
        167 GUILD_MASTER "guild_master" "the master cannot leave; hand the guild over, or disband it",
        168 DAILY_LIMIT "daily_limit" "that is more than your rank may still take today",
        169 AT_WAR "at_war" "a war with that guild is declared or active already",
        170 TOO_MANY_WARS "too_many_wars" "one of the two guilds has all the wars that it may have",
        171 NO_SUCH_WAR "no_such_war" "your guild has no such war to accept or end",

        // Quests, from 190.
    }
}

impl std::error::Error for Refusal {}
