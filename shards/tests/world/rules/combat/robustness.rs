//! Extreme numbers, and what fighting and idling cost.

use throng_client::game::{Aim, PetOrder};
use throng_client::{Channel, EntityId, Input, Key};
use throng_codec::Message;
use throng_codec::play::*;
use throng_core::Audience;
use throng_shards::Counter;

use super::bout::*;
use crate::stage::{EAST, WEST};

const WORLD: &str = r#"
[stats]
health = { base = 1000 }
health_regeneration = { base = 0.2 }

[attributes]
might = {}

[skills]
arms = { uses = 1, more_uses = 0, potency = 0.001 }

[spells]
swing = { cooldown_s = 0.5, range_m = 30, skill = "arms", effects = [{ type = "damage", kind = "physical", amount = 1 }] }
seeker = { range_m = 30, speed_m_per_s = 20, cooldown_s = 0.3, effects = [{ type = "condition", condition = "burning" }] }
blast = { aim = "ground", range_m = 50, radius_m = 50, line_of_sight = false, effects = [{ type = "damage", kind = "fire", amount = 1 }] }
arrow = { aim = "direction", range_m = 100, speed_m_per_s = 200, effects = [{ type = "damage", kind = "fire", amount = 1 }] }
beam = { aim = "direction", range_m = 99, radius_m = 1, line_of_sight = false, effects = [{ type = "damage", kind = "fire", amount = 1 }] }
mend = { affects = "friends", effects = [{ type = "heal", amount = 100 }, { type = "condition", condition = "shield" }] }

[conditions]
burning = { harmful = true, duration_s = 1, damage_per_s = 2, damage_kind = "fire" }
shield = { absorbs = 2, duration_s = 2 }

[spawns]
dummy = { map = "field", creature = "dummy", at = [129, 36] }
"#;

/// Slowly enough to be within any connection's allowance.
fn send<'m>(bout: &mut Bout, command: &impl Message<'m>) {
    bout.actors[ANN].session.send(Channel::Ordered, command).unwrap();
    bout.run_ms(16);
}

#[test]
fn extreme_numbers_in_any_command_harm_nothing() {
    let mut bout = Bout::pair(WORLD);
    let (body, sheet) = (bout.body(bout.id(ANN)), bout.hero(ANN).sheet().clone());
    let eyes = [0, 1, 2]
        .map(|axis| body.position[axis] + [0, 0, throng_codec::quantise::units(1.5)][axis]);
    let ends = [i32::MIN, -1, i32::MAX];
    let corners = ends.map(|x| ends.map(|y| ends.map(|z| [x, y, z])));
    let points = [corners.as_flattened().as_flattened(), &[eyes, body.position, [0; 3]]].concat();
    for spell in ["blast", "arrow", "beam"].map(Key::of) {
        for (&point, seen_tick) in points.iter().flat_map(|it| [(it, 0), (it, u64::MAX)]) {
            send(&mut bout, &Cast::new(spell, None, Some(point), seen_tick));
        }
    }
    let ids = [0, 1, 63, 1 << 32, 1 << 63, u64::MAX, bout.id(ANN).0].map(EntityId);
    for (id, key) in
        ids.into_iter().flat_map(|id| [0, u32::MAX, Key::of("seeker").0].map(|it| (id, Key(it))))
    {
        send(&mut bout, &Cast::new(key, Some(id), Some([i32::MIN; 3]), 1 << 63));
        send(&mut bout, &Attack::new(Some(id)));
        send(&mut bout, &CancelCondition::new(key));
        send(&mut bout, &SpendPoints::new(key, u16::MAX));
        send(&mut bout, &Learn::new(id, key));
        send(&mut bout, &Emote::new(key));
        send(&mut bout, &UseObject::new(id));
        send(&mut bout, &Duel::new(Some(id)));
        send(&mut bout, &CommandPet::new(PetOrder(key.0 as u8), Some(id)));
        send(&mut bout, &ResetDungeon::new(key));
        send(&mut bout, &Enlist::new(Some(key)));
    }
    [0, u16::MAX]
        .into_iter()
        .for_each(|it| send(&mut bout, &SpendPoints::new(Key::of("might"), it)));
    bout.run_ms(1000);
    assert!(bout.actors[ANN].take_denials().len() > 7 * 3 * 9);
    assert_eq!((bout.body(bout.id(ANN)), bout.hero(ANN).sheet()), (body, &sheet));
    assert_eq!((bout.actors[ANN].closed(), bout.health(ANN)), (None, 1000));
    bout.assert_views_are_true();
}

#[test]
fn extreme_numbers_in_the_content_saturate() {
    let toml = r#"
        [stats]
        health = { base = 1e9 }

        [spells]
        grow = { aim = "caster", effects = [{ type = "condition", condition = "vast" }] }
        smite = { effects = [{ type = "damage", kind = "fire", amount = 1e9, spread = 1e9 }, { type = "condition", condition = "blaze" }] }
        mend = { aim = "caster", effects = [{ type = "heal", amount = 1e9 }, { type = "restore", mana = 1000000000 }] }

        [conditions]
        vast = { stacking = "stack", max_stacks = 255, modifiers = [
            { stat = "damage", add = 1e9, multiply = 1000 },
            { stat = "healing", add = 1e9, multiply = 1000 },
            { stat = "speed", add = 1e9 },
            { resistance = "fire", add = -1e9, multiply = 1000 },
        ] }
        blaze = { harmful = true, damage_per_s = 1e9, damage_kind = "fire" }
    "#;
    let mut bout = Bout::pair(toml);
    [ANN, BEN].repeat(5).into_iter().for_each(|actor| bout.cast_own(actor, "grow").unwrap());
    assert_eq!(bout.hit(ANN, "smite", BEN).amount, 500_000_000);
    bout.cast_own(BEN, "mend").unwrap();
    assert_eq!(bout.vitals(BEN), [1_000_000_000, 100, 100]);
    bout.actors[ANN].input = Input::walking(WEST);
    bout.time_ms(|bout| bout.hero(BEN).is_dead());
    bout.stand_still();
    bout.run_ms(2000);
    bout.assert_views_are_true();
}

#[test]
fn a_player_at_full_health_and_out_of_any_fight_has_no_alarm() {
    let has_alarm = |bout: &Bout, actor| {
        let (_, world, row) = bout.locate(bout.id(actor)).unwrap();
        let alarm = world.game.components.seen_by(Audience::Server).find(|it| it.name == "alarm");
        world.entities.field(row, alarm.unwrap()) != [0; 8]
    };
    let mut bout = Bout::pair(WORLD);
    assert!(!has_alarm(&bout, ANN));
    bout.cast_at(ANN, "seeker", BEN).unwrap();
    assert!(has_alarm(&bout, ANN));
    bout.run_ms(10_000);
    assert_eq!((bout.amounts(BEN), bout.health(BEN)), (vec![2], 1000));
    assert_eq!([ANN, BEN].map(|actor| has_alarm(&bout, actor)), [false; 2]);
}

#[test]
fn steady_combat_with_hand_offs_and_loss_allocates_nothing() {
    let mut bout = Bout::with(WORLD, &[122.0, 123.0, 124.0, 132.0, 133.0, 134.0]);
    let dummy = bout.actors[ANN].only("dummy");
    bout.loss = 0.1;
    let fight = |bout: &mut Bout, rounds: usize| {
        for round in 0..rounds {
            for actor in 0..6 {
                let (other, is_out) = (bout.id((actor + 1) % 6), round / 4 % 2 == 0);
                let actor_goes_east = (actor < 3) == is_out;
                let actor = &mut bout.actors[actor];
                actor.input = Input::walking(if actor_goes_east { EAST } else { WEST });
                actor.session.attack(dummy).unwrap();
                actor.session.cast("seeker", Aim::Target(other)).unwrap();
                actor.session.cast("blast", Aim::Point([128.0, 32.0, 0.0])).unwrap();
                actor.session.cast("arrow", Aim::Point([129.5, 36.5, 1.0])).unwrap();
                actor.session.cast("mend", Aim::None).unwrap();
            }
            bout.run_ms(500);
        }
    };
    // Pools and tables grow to their working size. Heavier loss takes the send buffers past theirs.
    fight(&mut bout, 48);
    bout.amounts(ANN);
    let hand_offs = bout.total(Counter::Handoffs);
    (bout.loss, bout.allocations) = (0.02, 0);

    fight(&mut bout, 16);
    assert_eq!(bout.allocations, 0);
    assert!(bout.amounts(ANN).len() > 200 && bout.total(Counter::Handoffs) >= hand_offs + 20);
}
