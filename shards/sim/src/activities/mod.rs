//! What players and the game do.

mod deals;
mod fights;
mod gifts;
mod mercenaries;
mod messages;
mod movement;

use throng_client::EntityId;
use throng_client::bots::Business;
use throng_client::game::Status;

pub(crate) use self::fights::command;
pub(crate) use self::messages::Postage;
pub(crate) use self::movement::{Gait, starting_place};
use crate::named::named;
use crate::server::Edit;
use crate::stage::Stage;

named! {
    /// A kind of activity.
    pub enum Activity {
        /// A player walks in some direction.
        Walk "walk",
        /// A player jumps.
        Jump "jump",
        /// A player stands still.
        Stand "stand",
        /// A player heads for the other side of the nearest border.
        CrossBorder "cross_border",
        /// A player zigzags along the nearest border.
        FollowBorder "follow_border",
        /// A player leaves.
        Leave "leave",
        /// A player who is away joins.
        JoinLate "join_late",
        /// A player logs in again while its connection lives.
        LogInAgain "log_in_again",
        /// A player sends a ping of any size on any channel.
        Ping "ping",
        /// A player sends numbered messages on a reliable channel.
        SendLetters "send_letters",
        /// A player has the game send it numbered messages, one a tick.
        OrderLetters "order_letters",
        /// An entity's fields change, often back to what they were.
        ChangeFields "change_fields",
        /// An entity changes how it hides and what it sees through.
        Hide "hide",
        /// A player strikes an entity that it sees, or any player.
        Attack "attack",
        /// A player or a creature is sent to any place in any instance.
        Teleport "teleport",
        /// A character gives gold and items to others, or to its account.
        Give "give",
        /// A creature appears.
        Spawn "spawn",
        /// A creature disappears.
        Despawn "despawn",
        /// A player swings at a creature or another player.
        AutoAttack "auto_attack",
        /// A player casts any of its spells.
        Cast "cast",
        /// A player challenges another, who accepts, or gives a duel up.
        Duel "duel",
        /// A player uses a door or a portal, or all who see a chest reach for it.
        UseObject "use_object",
        /// A dead player asks to come back.
        Respawn "respawn",
        /// A player joins or leaves the battleground's queue.
        Enlist "enlist",
        /// A player summons a pet, or commands it.
        CommandPet "command_pet",
        /// A player stops or cancels something, spends points, or resets its dungeon.
        ChangeMind "change_mind",
        /// The content is reloaded.
        Reload "reload",
        /// A module is switched on or off.
        SwitchModule "switch_module",
        /// A character gives its mercenaries an order or a stance.
        OrderMercenaries "order_mercenaries",
        /// A character reaches for any corpse.
        Loot "loot",
        /// It moves, splits, equips, banks, uses, repairs or throws away an item.
        Sort "sort",
        /// It buys from a vendor, sells, or buys back.
        Shop "shop",
        /// It crafts, or buys the materials.
        Craft "craft",
        /// It proposes a trade, or changes its mind in one.
        Trade "trade",
        /// It sends mail, or looks at its own.
        Mail "mail",
        /// It lists an auction, or looks for one.
        Auction "auction",
        /// It chats, or makes a friend.
        Chat "chat",
        /// It invites to a party, leaves one, or changes how that loots.
        Party "party",
        /// It founds, fills, leaves or disbands a guild, pays into its bank, or declares war.
        Guild "guild",
        /// It looks for a quest, hands one in, or gives one up.
        Quest "quest",
        /// It hires a mercenary, or dismisses one.
        Hire "hire",
        /// It takes the next step of any of these, or answers another's.
        Reply "reply",
        /// It sends a new request under the number of a confirmed one.
        Replay "replay",
    }
}

impl Activity {
    pub(crate) fn needs_content(self) -> bool {
        self as u8 >= Self::AutoAttack as u8
    }

    pub(crate) fn is_dealing(self) -> bool {
        self as u8 >= Self::Loot as u8 || self == Self::Give
    }

    /// How often it is chosen, compared with the others.
    fn weight(self) -> u32 {
        match self {
            Self::Leave | Self::LogInAgain | Self::Reload | Self::SwitchModule => 1,
            Self::Teleport => 2,
            Self::Enlist | Self::Duel => 3,
            Self::Cast => 64,
            Self::Reply => 128,
            Self::JoinLate | Self::Stand | Self::Spawn | Self::Despawn => 4,
            Self::ChangeFields | Self::Give | Self::AutoAttack | Self::Respawn => 16,
            _ => 8,
        }
    }

    /// Returns `None` if `player` is in no state for it.
    fn perform(self, stage: &mut Stage, player: usize) -> Option<()> {
        let Some(id) = stage.current_stay(player).map(|stay| stay.id) else {
            let wanted = self == Self::JoinLate && !stage.players[player].present;
            return wanted.then(|| stage.dial(player, None));
        };
        match self {
            Self::Walk => movement::walk(stage, id)?,
            Self::Jump => stage.stays[id.0].gait.jump(),
            Self::Stand => stage.stays[id.0].gait.stand(),
            Self::CrossBorder => movement::seek_border(stage, id, 1)?,
            Self::FollowBorder => movement::seek_border(stage, id, 8)?,
            Self::Leave => {
                stage.players[player].present = false;
                stage.players[player].stays.iter().for_each(|id| stage.stays[id.0].leave());
            }
            Self::JoinLate => return None,
            Self::LogInAgain => stage.dial(player, None),
            Self::Ping => messages::ping(stage, id)?,
            Self::Give => gifts::give(stage, id)?,
            // The rules could not tell which of a character's connections a letter belongs to.
            Self::SendLetters | Self::OrderLetters if stage.character_of(player).is_some() => {
                return None;
            }
            Self::SendLetters => messages::send_letters(stage, id)?,
            Self::OrderLetters => messages::order_letters(stage, id)?,
            Self::Attack => {
                let anybody = stage.stays[stage.random.usize(..stage.stays.len())].entity;
                let near = someone_near(stage, player)?;
                let target = anybody.filter(|_| stage.random.bool()).unwrap_or(near);
                messages::attack(stage, id, target)?;
            }
            Self::Teleport => {
                let near = someone_near(stage, player)?;
                let entity =
                    stage.stays[id.0].entity.filter(|_| stage.random.bool()).unwrap_or(near);
                // An object has its cells, and a pet its master.
                let seen = stage.stays[id.0].playing()?.entity(entity);
                if seen
                    .is_some_and(|it| it.status().is(Status::OBJECT | Status::PET | Status::EXTRA))
                {
                    return None;
                }
                movement::teleport(stage, entity)?;
            }
            Self::ChangeFields => edit(stage, player, Edit::ChangeFields)?,
            Self::Hide => edit(stage, player, Edit::ChangeSight)?,
            Self::Spawn => edit(stage, player, Edit::SpawnBeside)?,
            Self::Despawn => edit(stage, player, Edit::Despawn)?,
            Self::AutoAttack => fights::auto_attack(stage, id)?,
            Self::Cast => fights::cast(stage, id)?,
            Self::Duel => fights::duel(stage, id)?,
            Self::UseObject => fights::use_object(stage, id)?,
            Self::Respawn => fights::respawn(stage, id)?,
            Self::Enlist => fights::enlist(stage, id)?,
            Self::CommandPet => fights::command_pet(stage, id)?,
            Self::ChangeMind => fights::change_mind(stage, id)?,
            Self::Reload => {
                let edition = stage.random.usize(..stage.scenario.editions.len() - 1);
                stage.server.reload(stage.now_us, edition);
            }
            Self::SwitchModule => {
                let is_on = stage.random.u8(..4) > 0;
                stage.random.choice(stage.server.game.modules())?.switch(is_on);
            }
            Self::OrderMercenaries => mercenaries::order(stage, id)?,
            Self::Hire => mercenaries::hire_or_dismiss(stage, id)?,
            Self::Loot => deals::begin(stage, id, Business::Loot)?,
            Self::Sort => deals::begin(stage, id, Business::Sort)?,
            Self::Shop => deals::begin(stage, id, Business::Shop)?,
            Self::Craft => deals::begin(stage, id, Business::Craft)?,
            Self::Trade => deals::begin(stage, id, Business::Trade)?,
            Self::Mail => deals::begin(stage, id, Business::Mail)?,
            Self::Auction => deals::begin(stage, id, Business::Auction)?,
            Self::Chat => deals::begin(stage, id, Business::Chat)?,
            Self::Party => deals::begin(stage, id, Business::Party)?,
            Self::Guild => deals::begin(stage, id, Business::Guild)?,
            Self::Quest => deals::begin(stage, id, Business::Quest)?,
            Self::Reply => deals::reply(stage, id)?,
            Self::Replay => deals::replay(stage, id)?,
        }
        Some(())
    }
}

/// Each player does four things a second, four times that with content, and a large crowd fewer.
pub(crate) fn mean_gap_us(stage: &Stage) -> u64 {
    let gap_us = if stage.scenario.editions.is_empty() { 250_000 } else { 62_500 };
    (gap_us / stage.players.len() as u64).max(500)
}

/// Has some player do one of `activities`, and says which if it took place.
pub(crate) fn perform_any(activities: &[Activity], stage: &mut Stage) -> Option<Activity> {
    let mut ticket = stage.random.choice(0..activities.iter().map(|it| it.weight()).sum())?;
    let activity = *activities.iter().find(|activity| {
        let won = ticket < activity.weight();
        ticket = ticket.wrapping_sub(activity.weight());
        won
    })?;
    let player = stage.random.usize(..stage.players.len());
    activity.perform(stage, player).map(|()| activity)
}

/// The player's entity or one in its view, so that somebody notices what happens to it.
fn someone_near(stage: &mut Stage, player: usize) -> Option<EntityId> {
    let choice = stage.random.u32(..) as usize;
    let stay = stage.current_stay(player)?;
    let seen = stay.playing()?.entities().map(|entity| entity.id());
    let candidates: Vec<_> = seen.chain(stay.entity).collect();
    Some(candidates[choice % candidates.len()])
}

fn edit(stage: &mut Stage, player: usize, edit: Edit) -> Option<()> {
    let target = someone_near(stage, player)?;
    let seen = stage.current_stay(player)?.playing()?.entity(target);
    let is_pet = seen.is_some_and(|it| it.status().is(Status::PET));
    if edit == Edit::Despawn && (is_pet || stage.stay_of(target).is_some()) {
        return None;
    }
    stage.server.edit(target, edit)
}
