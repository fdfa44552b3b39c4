//! Parties and raids, and invitations.

use super::{
    AnswerInvitation, Asked, ConvertParty, Invitation, Invitations, InviteToParty, KickFromParty,
    LeaveParty, LootMode, PartyRoster, PassLead, SetLootMode,
};
use crate::Session;

impl Session {
    /// The player's party or raid.
    pub fn party(&self) -> Option<PartyRoster<'_>> {
        self.latest::<PartyRoster>().filter(|it| it.party != 0)
    }

    /// The invitations to parties and guilds that wait for its answer, oldest first.
    pub fn invitations(&self) -> impl Iterator<Item = Invitation<'_>> {
        self.latest::<Invitations>().into_iter().flat_map(|it| it.open.iter())
    }

    /// Invites the character of that name. If the player has no party, the acceptance founds one.
    pub fn invite_to_party(&mut self, name: &str) -> Asked {
        self.request(None, &InviteToParty::new(name))
    }

    /// Joins the party or the guild of one of the [invitations](Self::invitations).
    pub fn accept_invitation(&mut self, invitation: u64) -> Asked {
        self.request(None, &AnswerInvitation::new(invitation, true))
    }

    /// Turns one down.
    pub fn decline_invitation(&mut self, invitation: u64) -> Asked {
        self.request(None, &AnswerInvitation::new(invitation, false))
    }

    /// Leaves the party. It ends if only one member remains.
    pub fn leave_party(&mut self) -> Asked {
        self.request(None, &LeaveParty::new())
    }

    /// As the leader, removes a member.
    pub fn kick_from_party(&mut self, character: u64) -> Asked {
        self.request(None, &KickFromParty::new(character))
    }

    /// As the leader, makes another member the leader.
    pub fn pass_lead(&mut self, character: u64) -> Asked {
        self.request(None, &PassLead::new(character))
    }

    /// As the leader, makes a raid of the party, or a party of a raid that is small enough.
    pub fn convert_party(&mut self, is_raid: bool) -> Asked {
        self.request(None, &ConvertParty::new(is_raid))
    }

    /// As the leader, says how loot is given out.
    pub fn set_loot_mode(&mut self, mode: LootMode) -> Asked {
        self.request(None, &SetLootMode::new(mode))
    }
}
