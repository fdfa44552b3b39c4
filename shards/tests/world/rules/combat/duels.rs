//! Duels.

use throng_client::game::{Denial, Ending};
use throng_client::{Event, Input};

use super::bout::*;
use crate::stage::EAST;

const WORLD: &str = r#"
[maps.field]
file = "field.map"

[maps.hall]
file = "hall.map"

[places]
hall = { map = "hall", at = [5, 5] }

[zones]
temple = { map = "field", at = [110, 28], size = [5, 8], pvp = "safe" }

[spells]
smite = { range_m = 30, effects = [{ type = "damage", kind = "fire", amount = 400 }, { type = "condition", condition = "burning" }] }
seeker = { range_m = 30, speed_m_per_s = 1, effects = [{ type = "damage", kind = "fire", amount = 400 }] }
mend = { range_m = 30, affects = "friends", effects = [{ type = "heal", amount = 10 }] }
leave = { aim = "caster", effects = [{ type = "teleport", place = "hall" }] }

[conditions]
burning = { harmful = true, duration_s = 9, damage_per_s = 10, damage_kind = "fire" }
"#;

fn challenge(bout: &mut Bout, actor: usize, other: usize) -> Result<(), Denial> {
    let id = bout.id(other);
    bout.order(actor, |session| session.duel(id))
}

/// A third looks on.
fn duelling() -> Bout {
    let mut bout = Bout::with(WORLD, &[127.0, 130.0, 132.0]);
    challenge(&mut bout, ANN, BEN).unwrap();
    challenge(&mut bout, BEN, ANN).unwrap();
    assert_eq!([BEN, ANN].map(|it| bout.hero(it).duel()), [ANN, BEN].map(|it| Some(bout.id(it))));
    bout
}

fn endings(bout: &mut Bout) -> Vec<Ending> {
    let ending = |event: &Event| if let Event::DuelNews(news) = event { news.ending } else { None };
    [ANN, BEN].into_iter().flat_map(|actor| bout.actors[actor].take(ending)).collect()
}

#[test]
fn a_challenge_allows_nothing_and_stands_for_30_seconds() {
    let mut bout = Bout::pair(WORLD);
    challenge(&mut bout, ANN, BEN).unwrap();
    let by =
        bout.actors[BEN].take(|it| if let Event::Challenged(it) = it { Some(it.by) } else { None });
    assert_eq!(by, [bout.id(ANN)]);
    assert_eq!(bout.cast_at(ANN, "smite", BEN), Err(Denial::NOT_AN_ENEMY));
    bout.run_ms(29_800);
    challenge(&mut bout, BEN, ANN).unwrap();
    assert_eq!([ANN, BEN].map(|actor| bout.hero(actor).duel()), [None; 2]);
}

#[test]
fn the_loser_is_left_with_one_health_and_no_affliction() {
    let mut bout = duelling();
    (0..3).for_each(|_| bout.cast_at(ANN, "smite", BEN).unwrap());
    assert_eq!(bout.amounts(BEN), [400, 400, 199]);
    assert_eq!(endings(&mut bout), [Ending::WON, Ending::LOST]);
    assert_eq!(bout.cast_at(ANN, "smite", BEN), Err(Denial::NOT_AN_ENEMY));
    bout.run_ms(2000);
    assert_eq!((bout.health(BEN), bout.has(BEN, "burning")), (1, false));
}

#[test]
fn nobody_meddles_in_a_duel() {
    let mut bout = duelling();
    assert_eq!(bout.cast_at(2, "mend", ANN), Err(Denial::NOT_A_FRIEND));
    assert_eq!(bout.cast_at(2, "smite", ANN), Err(Denial::NOT_AN_ENEMY));
    assert_eq!(challenge(&mut bout, 2, ANN), Err(Denial::OCCUPIED));
    assert_eq!(bout.cast_own(ANN, "mend"), Ok(()));
}

#[test]
fn yielding_and_logging_out_lose_and_parting_draws() {
    let mut bout = duelling();
    bout.order(ANN, |session| session.yield_duel()).unwrap();
    assert_eq!(endings(&mut bout), [Ending::LOST, Ending::WON]);

    let mut bout = duelling();
    bout.actors[ANN].session.close();
    bout.run_ms(500);
    assert_eq!(endings(&mut bout), [Ending::WON]);

    let mut bout = duelling();
    bout.actors[BEN].input = Input::walking(EAST);
    // 47 m at 5 m/s, and it is checked each second.
    assert_near(bout.time_ms(|bout| bout.hero(BEN).duel().is_none()) as f64, 9950.0, 600.0);
    bout.run_ms(200);
    assert_eq!(endings(&mut bout), [Ending::DRAWN; 2]);
}

#[test]
fn a_projectile_that_outlasts_a_duel_does_nothing_even_if_its_caster_has_gone() {
    for leaves in [false, true] {
        let mut bout = duelling();
        bout.wound(BEN, 100);
        bout.cast_at(ANN, "seeker", BEN).unwrap();
        bout.order(ANN, |session| session.yield_duel()).unwrap();
        if leaves {
            bout.cast_own(ANN, "leave").unwrap();
        }
        bout.run_ms(4000);
        assert_eq!(bout.health(BEN), 100);
    }
}

#[test]
fn a_rival_must_be_another_living_player_nearby_and_outside_safe_zones() {
    let mut bout = Bout::with(WORLD, &[127.0, 129.0, 112.0, 178.0]);
    bout.wound(BEN, 0);
    let denials =
        [Denial::NOT_AN_ENEMY, Denial::TARGET_DEAD, Denial::SAFE_ZONE, Denial::OUT_OF_RANGE];
    assert_eq!([0, 1, 2, 3].map(|other| challenge(&mut bout, ANN, other)), denials.map(Err));
}
