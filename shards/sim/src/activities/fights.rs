//! Players' commands to the game's rules. Many are refused, as a real player's are.

use fastrand::Rng;
use throng_client::game::{Aim, PetOrder, Status};
use throng_client::{Entity, EntityId, Key, Session};
use throng_codec::quantise::metres;
use throng_content::schema;

use crate::stage::Stage;
use crate::stay::StayId;

/// Has a player send one command, if it has room for that.
pub(crate) fn command<E>(
    stage: &mut Stage,
    id: StayId,
    send: impl FnOnce(&mut Session, &mut Rng) -> Result<(), E>,
) -> Option<()> {
    let stay = &mut stage.stays[id.0];
    stay.playing()?;
    let session = stay.session.as_mut()?;
    stay.postage.stamp(session, 0)?;
    send(session, &mut stage.random).ok()
}

/// Mostly one of the nearest few in view that fit.
pub(super) fn choose(
    stage: &mut Stage,
    id: StayId,
    fits: impl Fn(Entity<'_>) -> bool,
) -> Option<EntityId> {
    let session = stage.stays[id.0].playing()?;
    let [x, y, _] = session.my_body()?.1.position.map(metres);
    let rank = |it: Entity<'_>| {
        let [east, south, _] = it.pose().position;
        ((east - x).hypot(south - y) as u32, it.id())
    };
    let mut ranked: Vec<_> = session.entities().filter(|&it| fits(it)).map(rank).collect();
    ranked.sort_unstable();
    ranked.truncate(if stage.random.u8(..8) == 0 { usize::MAX } else { 3 });
    stage.random.choice(ranked).map(|(_, id)| id)
}

fn can_fight(entity: Entity<'_>) -> bool {
    entity.status().level > 0 && !entity.status().is(Status::DEAD)
}

pub(super) fn choose_foe(stage: &mut Stage, id: StayId) -> Option<EntityId> {
    let session = stage.stays[id.0].playing()?;
    let rival = session.hero().duel().filter(|&rival| session.entity(rival).is_some());
    rival.or_else(|| choose(stage, id, can_fight))
}

pub(super) fn auto_attack(stage: &mut Stage, id: StayId) -> Option<()> {
    let target = choose_foe(stage, id)?;
    command(stage, id, |session, _| session.attack(target))
}

pub(super) fn cast(stage: &mut Stage, id: StayId) -> Option<()> {
    let target = choose_foe(stage, id);
    let session = stage.stays[id.0].playing()?;
    let key = *stage.random.choice(session.hero().spells())?;
    let spell = stage.scenario.editions[0].rules.spells.get(key)?;
    let aim = match spell.aim {
        schema::Aim::Caster => Aim::None,
        schema::Aim::Target if spell.affects == schema::Affects::Friends && stage.random.bool() => {
            Aim::None
        }
        schema::Aim::Target => Aim::Target(target?),
        aim => {
            let [x, y, z] = session.entity(target?)?.pose().position;
            Aim::Point([x, y, if aim == schema::Aim::Ground { z } else { z + 1.0 }])
        }
    };
    if spell.cast_s > 0.0 {
        stage.stays[id.0].gait.stand();
    }
    command(stage, id, |session, _| session.cast(key, aim))
}

pub(super) fn duel(stage: &mut Stage, id: StayId) -> Option<()> {
    let rival = choose(stage, id, |it| it.kind() == Key::NONE)?;
    command(stage, id, |session, random| match random.u8(..8) {
        0 => session.yield_duel(),
        _ => session.duel(rival),
    })
}

/// All who see a chest reach for it at once.
pub(super) fn use_object(stage: &mut Stage, id: StayId) -> Option<()> {
    let object = choose(stage, id, |it| it.status().is(Status::OBJECT))?;
    let sees_it =
        |session: &Session| session.entity(object).is_some_and(|it| it.kind() == Key::of("chest"));
    let rivals = stage.playing().filter(|(stay, session)| stay.id != id && sees_it(session));
    for rival in rivals.map(|(stay, _)| stay.id).collect::<Vec<_>>() {
        command(stage, rival, |session, _| session.use_object(object));
    }
    command(stage, id, |session, _| session.use_object(object))
}

pub(super) fn respawn(stage: &mut Stage, id: StayId) -> Option<()> {
    stage.stays[id.0].playing()?.hero().respawn_in()?;
    command(stage, id, |session, _| session.respawn())
}

pub(super) fn enlist(stage: &mut Stage, id: StayId) -> Option<()> {
    command(stage, id, |session, random| match random.u8(..5) {
        0 => session.leave_battleground(),
        _ => session.enlist(Key::of("arena")),
    })
}

pub(super) fn command_pet(stage: &mut Stage, id: StayId) -> Option<()> {
    let target = choose_foe(stage, id);
    command(stage, id, |session, random| match (session.hero().pet(), random.u8(..6)) {
        (None, _) => session.cast(Key::of("summon"), Aim::None),
        (_, 0) => session.command_pet(PetOrder::DISMISS, None),
        (_, 1) => session.command_pet(PetOrder::FOLLOW, None),
        _ => session.command_pet(PetOrder::ATTACK, target),
    })
}

pub(super) fn change_mind(stage: &mut Stage, id: StayId) -> Option<()> {
    command(stage, id, |session, random| {
        let condition = session.hero().conditions().last().map(|it| it.key);
        match random.u8(..5) {
            0 => session.stop_attack(),
            1 => session.cancel_cast(),
            2 => session.cancel_condition(condition.unwrap_or_default()),
            3 => session.spend_points(Key::of("might"), random.u16(..8)),
            _ => session.reset_dungeon(Key::of("crypt")),
        }
    })
}
