//! The one-byte codes in the game's messages.

codes! {
    /// Why a command did nothing.
    Denial {
        1 DEAD "dead" "you are dead",
        2 ALIVE "alive" "you are not dead",
        3 STUNNED "stunned" "you are stunned or afraid",
        4 SILENCED "silenced" "you are silenced",
        5 CASTING "casting" "you are casting already",
        6 UNKNOWN "unknown_id" "the world has nothing of that id",
        7 NOT_LEARNT "not_learnt" "you have not learnt that",
        8 COOLING_DOWN "cooling_down" "that is not ready yet",
        9 GLOBAL_COOLDOWN "global_cooldown" "you have only just cast something",
        10 NO_HEALTH "no_health" "you have too little health",
        11 NO_MANA "no_mana" "you have too little mana",
        12 NO_STAMINA "no_stamina" "you have too little stamina",
        13 NO_TARGET "no_target" "you see no such target",
        14 TARGET_DEAD "target_dead" "the target is dead",
        15 OUT_OF_RANGE "out_of_range" "that is too far away",
        16 OUT_OF_SIGHT "out_of_sight" "something is in the way",
        17 NOT_AN_ENEMY "not_an_enemy" "you cannot attack that here",
        18 NOT_A_FRIEND "not_a_friend" "you cannot help that",
        19 SAFE_ZONE "safe_zone" "nobody fights in a safe zone",
        20 IN_COMBAT "in_combat" "you are in a fight",
        21 MOVED "moved" "you moved",
        22 INTERRUPTED "interrupted" "you were interrupted",
        23 CANCELLED "cancelled" "you cancelled it",
        24 LEVEL_TOO_LOW "level_too_low" "your level is too low",
        25 SKILL_TOO_LOW "skill_too_low" "your skill is too low",
        26 NO_POINTS "no_points" "you have too few points",
        27 AT_MAXIMUM "at_maximum" "that would pass the maximum",
        28 NOT_TAUGHT "not_taught" "that trainer cannot teach you that",
        29 ALREADY_LEARNT "already_learnt" "you have learnt that already",
        30 SPENT "spent" "it has been used up",
        31 BLOCKED "blocked" "somebody stands in the doorway",
        32 TOO_SOON "too_soon" "it is too soon for that",
        33 LOCKED "locked" "you are locked to that dungeon",
        34 INSIDE "inside" "you must leave the instance first",
        35 OCCUPIED "occupied" "one of you is in a duel or a match",
        36 NO_PET "no_pet" "you have no pet",
        37 HARMFUL "harmful" "a harmful condition cannot be cancelled",
        38 ROOTED "rooted" "you are rooted",
        39 FULL "full" "there is no room for more",
        40 BUSY "busy" "the server is busy; try again",
        41 PRICED "priced" "that spell has a price; ask to train it",
        42 VETOED "vetoed" "a rule of this world does not allow that",
        43 SWITCHED_OFF "switched_off" "this world does not offer that",
    }

    /// What a [`Hit`](super::Hit) was.
    HitKind {
        1 DAMAGE "damage" "damage",
        2 HEALING "healing" "healing",
        3 EVADED "evaded" "evaded",
        4 IMMUNE "immune" "immune",
    }

    /// What a [`Cue`](super::Cue) shows.
    CueKind {
        1 EMOTE "emote" "an emote",
        2 SPELL "spell" "a spell that has been cast",
        3 USE "use" "an object that has been used",
        4 LEVEL "level" "a level that has been gained",
    }

    /// What a pet is told.
    PetOrder {
        1 ATTACK "attack" "attack the target",
        2 FOLLOW "follow" "stop fighting, and follow",
        3 DISMISS "dismiss" "go away",
    }

    /// How a duel or a match ended for the player.
    Ending {
        1 WON "won" "won",
        2 LOST "lost" "lost",
        3 DRAWN "drawn" "drawn",
    }

    /// Where a player stands with a battleground.
    MatchPhase {
        1 QUEUED "queued" "in the queue",
        2 PLAYING "playing" "in a match",
        3 OVER "over" "out of the queue and the match",
    }

    /// A kind of template. Its name is that of the table in the world's files.
    Shelf {
        1 ATTRIBUTES "attributes" "attributes",
        2 SKILLS "skills" "skills",
        3 DAMAGE_KINDS "damage_kinds" "kinds of damage",
        4 CLASSES "classes" "classes",
        5 RACES "races" "races",
        6 FEATURES "features" "features of appearance",
        7 FACTIONS "factions" "factions",
        8 SPELLS "spells" "spells",
        9 CONDITIONS "conditions" "conditions",
        10 EMOTES "emotes" "emotes",
        11 CREATURES "creatures" "creatures",
        12 OBJECTS "objects" "objects",
        13 MAPS "maps" "maps",
        14 PLACES "places" "places",
        15 ZONES "zones" "zones",
        16 BATTLEGROUNDS "battlegrounds" "battlegrounds",
        17 TEXTS "texts" "texts",
        18 ITEMS "items" "items",
        19 SLOTS "slots" "equipment slots",
        20 AFFIXES "affixes" "prefixes and suffixes",
        21 VENDORS "vendors" "vendors",
        22 RECIPES "recipes" "recipes",
        23 QUESTS "quests" "quests",
        24 QUEST_TEMPLATES "quest_templates" "templates of quests",
        25 LINES "lines" "lines of dialogue",
        26 SETTINGS "settings" "tables of numbers, such as `economy`, by their names",
    }
}
