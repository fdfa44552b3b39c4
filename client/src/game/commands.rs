//! What a player asks for.

use throng_codec::play::{
    Attack, CancelCast, CancelCondition, Cast, CommandPet, Custom, Duel, Emote, Enlist, Learn,
    PetOrder, ResetDungeon, Respawn, SpendPoints, UseObject,
};
use throng_codec::quantise::units;
use throng_codec::{Channel, EntityId, Key, Message};
use throng_netio::SendError;

use super::Aim;
use crate::Session;

/// Commands. Each is queued for the next update, or refused if the player is not in the world.
/// One that then does nothing is answered by [`Event::Denied`](crate::Event::Denied). None is
/// repeated after a resume.
impl Session {
    /// Casts a spell. The server judges the aim by what this frame shows.
    pub fn cast(&mut self, spell: impl Into<Key>, aim: Aim) -> Result<(), SendError> {
        let (target, point) = match aim {
            Aim::None => (None, None),
            Aim::Target(id) => (Some(id), None),
            Aim::Point(point) => (None, Some(point.map(units))),
        };
        self.command(&Cast::new(spell.into(), target, point, aim.seen_tick(self)))
    }

    /// Stops casting, or using an object.
    pub fn cancel_cast(&mut self) -> Result<(), SendError> {
        self.command(&CancelCast::new())
    }

    /// Swings at an entity whenever the player can.
    pub fn attack(&mut self, target: EntityId) -> Result<(), SendError> {
        self.command(&Attack::new(Some(target)))
    }

    /// Stops swinging.
    pub fn stop_attack(&mut self) -> Result<(), SendError> {
        self.command(&Attack::new(None))
    }

    /// Ends a helpful condition, and so dismounts or leaves stealth.
    pub fn cancel_condition(&mut self, condition: impl Into<Key>) -> Result<(), SendError> {
        self.command(&CancelCondition::new(condition.into()))
    }

    /// Spends points on an attribute.
    pub fn spend_points(
        &mut self,
        attribute: impl Into<Key>,
        points: u16,
    ) -> Result<(), SendError> {
        self.command(&SpendPoints::new(attribute.into(), points))
    }

    /// Learns a spell from a trainer. One that has a price needs [`train`](Self::train).
    pub fn learn(&mut self, trainer: EntityId, spell: impl Into<Key>) -> Result<(), SendError> {
        self.command(&Learn::new(trainer, spell.into()))
    }

    /// Comes back to life at the graveyard.
    pub fn respawn(&mut self) -> Result<(), SendError> {
        self.command(&Respawn::new())
    }

    /// Shows an emote to all who see the player.
    pub fn emote(&mut self, emote: impl Into<Key>) -> Result<(), SendError> {
        self.command(&Emote::new(emote.into()))
    }

    /// Opens, shuts, gathers or enters an object.
    pub fn use_object(&mut self, object: EntityId) -> Result<(), SendError> {
        self.command(&UseObject::new(object))
    }

    /// Challenges a player to a duel, or accepts its challenge.
    pub fn duel(&mut self, rival: EntityId) -> Result<(), SendError> {
        self.command(&Duel::new(Some(rival)))
    }

    /// Gives the duel up.
    pub fn yield_duel(&mut self) -> Result<(), SendError> {
        self.command(&Duel::new(None))
    }

    /// Commands the pet. Only [`PetOrder::ATTACK`] has a target.
    pub fn command_pet(
        &mut self,
        order: PetOrder,
        target: Option<EntityId>,
    ) -> Result<(), SendError> {
        self.command(&CommandPet::new(order, target))
    }

    /// Gives up the binding to a dungeon's map, so that the player next enters a fresh copy.
    pub fn reset_dungeon(&mut self, map: impl Into<Key>) -> Result<(), SendError> {
        self.command(&ResetDungeon::new(map.into()))
    }

    /// Joins the queue of a battleground.
    pub fn enlist(&mut self, battleground: impl Into<Key>) -> Result<(), SendError> {
        self.command(&Enlist::new(Some(battleground.into())))
    }

    /// Leaves the queue or the match.
    pub fn leave_battleground(&mut self) -> Result<(), SendError> {
        self.command(&Enlist::new(None))
    }

    /// Sends a JSON value to the world's scripts.
    pub fn send_custom(&mut self, name: &str, json: &str) -> Result<(), SendError> {
        self.command(&Custom::new(name, json))
    }

    pub(crate) fn command<'m>(&mut self, command: &impl Message<'m>) -> Result<(), SendError> {
        self.inbox.play.as_ref().ok_or(SendError::NotOpen)?;
        self.send(Channel::Ordered, command)
    }
}
