//! Invitations to parties and guilds. They hold no place: all is checked again at the acceptance.

use throng_codec::Refusal;
use throng_codec::deal::{AnswerInvitation, Invitation, InvitationFailed, Invitations};

use super::{guilds, parties};
use crate::deal::Deal;
use crate::desk::{Decided, Desk, require};
use crate::limits::{GROUP_CHORES_PER_ROUND, INVITATIONS_MADE, INVITATIONS_WAITING};
use crate::player::Player;
use crate::{rows, social, stays};

/// Without a guild it is to the player's party.
pub(super) fn make(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    invited: rows::Character,
    guild: Option<rows::Guild>,
) -> Decided<()> {
    require(invited.id != player.id, Refusal::ONESELF)?;
    require(stays::is_online(deal, &invited), Refusal::OFFLINE)?;
    let made = deal.all::<rows::Invitation>(rows::Invitation::INVITER, player.id);
    let heard = social::check_heard(deal, player.id, invited.id);
    let (waiting, mut made, ()) = (waiting(deal, invited.id)?, made?, heard?);
    made.retain(|it| it.ends_at > deal.now_s);
    let is_same =
        |it: &rows::Invitation| it.invited == invited.id && it.guild.is_some() == guild.is_some();
    require(!made.iter().any(is_same), Refusal::ALREADY_INVITED)?;
    let has_room = made.len() < INVITATIONS_MADE && waiting.len() < INVITATIONS_WAITING;
    require(has_room, Refusal::TOO_MANY_INVITATIONS)?;

    let lasts_s = match guild {
        Some(_) => deal.content.guilds.invitation_s,
        None => deal.content.parties.invitation_s,
    };
    let (guild, guild_name) = guild.map(|it| (it.id, it.name)).unzip();
    let invitation = rows::Invitation {
        id: deal.next_id(),
        invited: invited.id,
        invited_name: invited.name,
        inviter: player.id,
        inviter_name: player.name.clone(),
        guild,
        guild_name,
        is_declined: false,
        ends_at: deal.now_s + u64::from(lasts_s),
    };
    deal.put(invitation);
    tell(deal, invited.id)
}

pub(crate) fn answer(
    deal: &mut Deal<'_>,
    player: &Player<'_>,
    AnswerInvitation { invitation, accepts, .. }: AnswerInvitation,
) -> Decided<()> {
    let invitation = waiting(deal, player.id)?.into_iter().find(|it| it.id == invitation);
    let invitation = invitation.ok_or(Refusal::NOT_INVITED)?;
    if accepts {
        match invitation.guild {
            Some(guild) => guilds::admit(deal, player, guild, invitation.inviter)?,
            None => parties::admit(deal, player.id, invitation.inviter)?,
        }
        deal.remove(invitation);
    } else {
        deal.tell(invitation.inviter, &InvitationFailed::new(&player.name, true));
        deal.put(rows::Invitation { is_declined: true, ..invitation });
    }
    tell(deal, player.id)
}

pub(crate) fn greet(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    if waiting(deal, character)?.is_empty() { Ok(()) } else { tell(deal, character) }
}

/// Says whether there may be more to do.
pub(crate) fn expire(desk: &mut Desk) -> Decided<bool> {
    desk.settle(rows::Invitation::ENDS_AT, GROUP_CHORES_PER_ROUND, "invitation", lapse)
}

fn lapse(deal: &mut Deal<'_>, invitation: rows::Invitation) -> Decided<()> {
    deal.remove(invitation.clone());
    if invitation.is_declined {
        return Ok(());
    }
    deal.tell(invitation.inviter, &InvitationFailed::new(&invitation.invited_name, false));
    tell(deal, invitation.invited)
}

/// Those that a character can answer, oldest first.
fn waiting(desk: &mut Desk, character: u64) -> Decided<Vec<rows::Invitation>> {
    let mut all: Vec<rows::Invitation> = desk.all(rows::Invitation::INVITED, character)?;
    all.retain(|it| !it.is_declined && it.ends_at > desk.now_s);
    Ok(all)
}

fn tell(deal: &mut Deal<'_>, character: u64) -> Decided<()> {
    let waiting = waiting(deal, character)?;
    let open: Vec<_> = waiting
        .iter()
        .map(|it| Invitation::new(it.id, &it.inviter_name, it.guild_name.as_deref(), it.ends_at))
        .collect();
    deal.tell(character, &Invitations::new(open[..].into()));
    Ok(())
}
