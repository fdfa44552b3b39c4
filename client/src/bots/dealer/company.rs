//! Chat, friends, parties and guilds.

use super::{Turn, Wish, wish};
use crate::bots::trader::SMALL_TALK;
use crate::deal::*;

const CHANNEL: &str = "bots";

impl Turn<'_> {
    pub(super) fn chat(&mut self, name: &str) -> Option<Wish> {
        let say = |room, to| wish("chats", None, Say::new(room, to, SMALL_TALK));
        match self.random.u8(..8) {
            0 => say(Room::ZONE, ""),
            1 => say(Room::WHISPER, name),
            2 if self.session.party().is_some() => say(Room::PARTY, ""),
            3 if self.session.guild().is_some() => say(Room::GUILD, ""),
            4 if self.session.latest::<Channels>().is_some() => say(Room::CHANNEL, CHANNEL),
            4 => wish("friendships", None, JoinChannel::new(CHANNEL)),
            5 => wish("friendships", None, Befriend::new(name)),
            _ => say(Room::NEARBY, ""),
        }
    }

    pub(super) fn party(&mut self, name: &str) -> Option<Wish> {
        match self.session.party().map(|it| (it.leader == self.me.id, self.random.u8(..8))) {
            Some((_, 0)) => wish("groups", None, LeaveParty::new()),
            Some((true, 1..=4)) => {
                wish("groups", None, SetLootMode::new(*self.choose(LootMode::ALL)?))
            }
            Some((false, _)) => None,
            _ => wish("invitations", None, InviteToParty::new(name)),
        }
    }

    pub(super) fn answer_invitation(&mut self) -> Option<Wish> {
        let invitation = self.session.invitations().next()?;
        wish("groups", None, AnswerInvitation::new(invitation.id, !self.one_in(6)))
    }

    /// A guild has the name of its founder.
    pub(super) fn guild(&mut self, name: &str) -> Option<Wish> {
        let Some(guild) = self.session.guild() else {
            return wish("groups", None, FoundGuild::new(&self.me.name)).filter(|_| self.one_in(3));
        };
        match self.random.u8(..16) {
            0 if guild.rank == 0 => wish("groups", None, DisbandGuild::new()),
            0 => wish("groups", None, LeaveGuild::new()),
            1..=3 => wish("wars", None, DeclareWar::new(name)),
            4..=8 => wish("invitations", None, InviteToGuild::new(name)),
            _ => {
                let deposit = DepositInGuild::new(self.some_gold(), self.lot_in(Area::BAGS));
                wish("guild_transfers", Some(self.service("bank")?), deposit)
            }
        }
    }

    pub(super) fn withdraw(&mut self, bank: GuildBank<'_>) -> Option<Wish> {
        let lot = self.choose(bank.items.iter()).map(|it| Lot::from(it.id));
        let withdrawal = WithdrawFromGuild::new(self.random.u64(..=bank.gold), lot);
        wish("guild_transfers", Some(self.service("bank")?), withdrawal).filter(|_| self.one_in(3))
    }

    pub(super) fn wage(&mut self, wars: Wars<'_>) -> Option<Wish> {
        let war = self.choose(wars.wars.iter())?;
        match self.one_in(8) {
            true => wish("wars", None, EndWar::new(war.id)),
            false => wish("wars", None, AcceptWar::new(war.id))
                .filter(|_| war.state == WarState::DECLARED),
        }
    }
}
