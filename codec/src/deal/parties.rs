//! Parties and raids.

use crate::{List, wire_structs};

codes! {
    /// Who of a party gets what a creature drops.
    LootMode {
        0 FREE_FOR_ALL "free_for_all" "free for all",
        1 BY_TURNS "by_turns" "by turns",
        2 BY_ROLL "by_roll" "by roll",
    }
}

wire_structs! {
    /// A request: invites a character to the player's party, which its acceptance founds if need be.
    pub struct InviteToParty<'a> = 88 {
        /// Its name.
        name: &'a str,
    }

    /// A request: answers an invitation to a party or a guild.
    pub struct AnswerInvitation = 89 {
        /// Its id.
        invitation: u64,
        /// Otherwise it declines.
        accepts: bool,
    }

    /// A request: leaves the party.
    pub struct LeaveParty = 90 {}

    /// A request of the leader: removes a member.
    pub struct KickFromParty = 91 {
        /// The member.
        character: u64,
    }

    /// A request of the leader: makes another member the leader.
    pub struct PassLead = 92 {
        /// The member.
        character: u64,
    }

    /// A request of the leader: makes a raid of the party, or a party of the raid.
    pub struct ConvertParty = 93 {
        /// What it is to be.
        is_raid: bool,
    }

    /// A request of the leader: says how loot is given out.
    pub struct SetLootMode = 94 {
        /// How.
        mode: LootMode,
    }

    /// An invitation that waits for an answer.
    pub struct Invitation<'a> {
        /// Its id.
        id: u64,
        /// The name of the character who invites.
        from: &'a str,
        /// The name of the guild. Without one it is to a party.
        guild: Option<&'a str>,
        /// When it expires, in seconds since 1970.
        ends_s: u64,
    }

    /// A letter: all that the player is invited to.
    pub struct Invitations<'a> = 224 {
        /// Oldest first.
        open: List<'a, Invitation<'a>>,
    }

    /// A letter: an invitation that the player has made has come to nothing.
    pub struct InvitationFailed<'a> = 225 {
        /// The name of the character who was invited.
        name: &'a str,
        /// Otherwise it has expired.
        is_declined: bool,
    }

    /// A member of a party.
    pub struct Companion<'a> {
        /// Its character, which is also on its badge.
        character: u64,
        /// Its name.
        name: &'a str,
        /// It is in the world.
        is_online: bool,
    }

    /// A letter: the player's party as it is now.
    #[derive(Default)]
    pub struct PartyRoster<'a> = 226 {
        /// Its id, or zero if the player no longer has one.
        party: u32,
        /// The character who leads.
        leader: u64,
        /// It is a raid.
        is_raid: bool,
        /// How loot is given out.
        loot_mode: LootMode,
        /// In the order in which they joined.
        members: List<'a, Companion<'a>>,
    }
}
