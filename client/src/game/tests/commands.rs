use throng_codec::play::*;
use throng_codec::{EntityId, Key, Message};

use super::{Seen, Stage};
use crate::SendError;
use crate::game::Aim;

#[test]
fn each_call_sends_its_command_once_the_player_is_in_the_world() -> Result<(), SendError> {
    let mut stage = Stage::connected();
    assert_eq!(stage.session.respawn(), Err(SendError::NotOpen));
    stage.join();
    let (session, other, key) = (&mut stage.session, EntityId(9), Key::of("a"));
    session.cancel_cast()?;
    session.attack(other)?;
    session.stop_attack()?;
    session.cancel_condition("a")?;
    session.spend_points("a", 3)?;
    session.learn(other, key)?;
    session.respawn()?;
    session.emote("a")?;
    session.use_object(other)?;
    session.duel(other)?;
    session.yield_duel()?;
    session.command_pet(PetOrder::ATTACK, Some(other))?;
    session.reset_dungeon("a")?;
    session.enlist("a")?;
    session.leave_battleground()?;
    stage.pass(1000);
    let expected = [
        CancelCast::new().encoded(),
        Attack::new(Some(other)).encoded(),
        Attack::new(None).encoded(),
        CancelCondition::new(key).encoded(),
        SpendPoints::new(key, 3).encoded(),
        Learn::new(other, key).encoded(),
        Respawn::new().encoded(),
        Emote::new(key).encoded(),
        UseObject::new(other).encoded(),
        Duel::new(Some(other)).encoded(),
        Duel::new(None).encoded(),
        CommandPet::new(PetOrder::ATTACK, Some(other)).encoded(),
        ResetDungeon::new(key).encoded(),
        Enlist::new(Some(key)).encoded(),
        Enlist::new(None).encoded(),
    ];
    stage.heard.retain(|(tag, _)| *tag >= Cast::TAG);
    assert_eq!(stage.heard, expected.map(|bytes| (bytes[0].into(), bytes[2..].to_vec())));
    Ok(())
}

#[test]
fn a_cast_names_the_tick_at_which_what_it_is_aimed_at_is_drawn() -> Result<(), SendError> {
    let mut stage = Stage::joined();
    let moving = |mut seen: Seen| {
        seen.body.velocity = [100, 0, 0];
        seen
    };
    // The one in the east is updated in every snapshot, and the one in the south in every fourth.
    for number in 0..=40 {
        let both = [Seen::entering(2).at(15.0, 10.0), Seen::entering(3).at(10.0, 50.0)].map(moving);
        stage.snapshot(&both[..if number % 4 == 0 { 2 } else { 1 }]);
        stage.pass(if number < 40 { 50_000 } else { 0 });
    }
    let aims = [
        Aim::Point([11.0, 10.0, 1.6]),
        Aim::Point([10.0, 11.0, 1.6]),
        Aim::Point([11.0, 49.0, 0.0]),
        Aim::Target(EntityId(3)),
        Aim::None,
        Aim::Point([f32::NAN; 3]),
    ];
    aims.into_iter().try_for_each(|aim| stage.session.cast("bolt", aim))?;
    stage.pass(1000);
    let casts = stage.heard::<Cast>();
    assert_eq!(casts[0], Cast::new(Key::of("bolt"), None, Some([45_056, 40_960, 6554]), 1114));
    let ticks: Vec<_> = casts.iter().map(|cast| cast.seen_tick).collect();
    assert_eq!(ticks[..5], [1114, 1105, 1105, 1105, 1114]);
    Ok(())
}
