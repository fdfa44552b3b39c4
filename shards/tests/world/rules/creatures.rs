//! What creatures do of their own accord.

use throng_client::game::{HitKind, Status};
use throng_client::{Input, Key};
use throng_shards::Counter;

use super::valley::{rules, valley};
use crate::stage::{EAST, Stage, WEST};

const WOLF: &str =
    r#"spawns.den = { map = "field", creature = "wolf", at = [134, 32], respawn_s = 8 }"#;

fn distance_m(stage: &Stage, [one, other]: [throng_client::EntityId; 2]) -> f32 {
    let [one, other] = [one, other].map(|id| stage.position_m(id));
    (one[0] - other[0]).hypot(one[1] - other[1])
}

#[test]
fn a_creature_attacks_the_hostile_within_its_range_and_no_further() {
    let mut stage = valley(WOLF);
    let actor = stage.join_at(124.0);
    stage.run_ms(2000);
    let (me, wolf) = (stage.actors[actor].id(), stage.actors[actor].only("wolf"));
    assert_eq!(stage.position_m(wolf), [134.5, 32.5, 0.0]);

    stage.walk(actor, EAST, 200);
    stage.run_ms(5000);
    assert_eq!(stage.actors[actor].session.entity(wolf).unwrap().target(), Some(me));
    let hits = stage.actors[actor].take_hits();
    assert!(
        (3..=4).contains(&hits.len())
            && hits.iter().all(|hit| (hit.source, hit.amount) == (wolf, 10)),
        "{hits:?}"
    );
    assert!(distance_m(&stage, [me, wolf]) <= 3.0);
}

#[test]
fn a_creature_sees_nobody_through_a_wall_and_chases_around_it() {
    let mut stage = valley(r#"spawns.den = { map = "field", creature = "wolf", at = [142, 15] }"#);
    let actor = stage.join_where([138.0, 15.5]);
    stage.run_ms(2000);
    let wolf = stage.actors[actor].only("wolf");
    assert!(!stage.actors[actor].status_of(wolf).is(Status::FIGHTING));

    let me = stage.actors[actor].id();
    stage.teleport(actor, 0, 0, [145.0, 15.5]);
    stage.run_until(|stage| {
        stage.actors[actor].session.entity(wolf).is_some_and(|it| it.target() == Some(me))
    });
    stage.teleport(actor, 0, 0, [137.0, 15.5]);
    stage.run_ms(4000);
    assert!(stage.position_m(wolf)[0] < 140.0 && distance_m(&stage, [me, wolf]) <= 3.0);
}

#[test]
fn a_creature_chases_across_a_border_with_its_threat_intact() {
    let mut stage = valley(WOLF);
    let (near, far) = (stage.join_at(121.0), stage.join_at(110.0));
    let (wolf, ids) =
        (stage.actors[near].only("wolf"), [near, far].map(|it| stage.actors[it].id()));
    assert_eq!(stage.locate(wolf).unwrap().0, 1);
    [far, far, near].into_iter().for_each(|actor| stage.cast_at(actor, "shot", wolf));
    stage.run_ms(5000);

    let (shard, world, row) = stage.locate(wolf).unwrap();
    let threats = ids.map(|id| world.threats(row).find(|it| it.0 == id).map(|it| it.1));
    assert_eq!((shard, threats), (0, [Some(30.0), Some(60.0)]));
    assert!(distance_m(&stage, [ids[1], wolf]) <= 3.0);
}

#[test]
fn a_creature_led_too_far_evades_returns_and_resets() {
    let mut stage = valley(WOLF);
    let actor = stage.join_at(120.0);
    let wolf = stage.actors[actor].only("wolf");
    stage.cast_at(actor, "shot", wolf);
    stage.actors[actor].input = Input::walking(WEST);
    stage.run_until(|stage| stage.actors[actor].status_of(wolf).is(Status::EVADING));
    assert!((93.0..96.0).contains(&stage.position_m(wolf)[0]), "its leash is 40 m");

    stage.actors[actor].input = Input::default();
    stage.actors[actor].take_hits();
    stage.cast_at(actor, "slay", wolf);
    assert_eq!(stage.actors[actor].take_hits()[0].kind, HitKind::IMMUNE);
    stage.run_ms(10_000);
    assert_eq!(stage.actors[actor].status_of(wolf), Status::new(Key::of("beasts"), 255, 1, 0, 0));
    assert!((stage.position_m(wolf)[0] - 134.5).abs() < 0.5);
}

#[test]
fn a_creature_that_cannot_reach_its_enemy_evades() {
    let door = r#"
        objects.gate.type = "door"
        spawns.gate = { map = "field", object = "gate", at = [199, 32] }
        spawns.den = { map = "field", creature = "wolf", at = [195, 32] }"#;
    let mut stage = valley(door);
    let actor = stage.join_where([204.5, 32.5]);
    let [gate, wolf] = ["gate", "wolf"].map(|kind| stage.actors[actor].only(kind));
    stage.teleport(actor, 0, 0, [190.0, 32.5]);
    stage.run_ms(500);
    stage.cast_at(actor, "shot", wolf);
    stage.teleport(actor, 0, 0, [204.5, 32.5]);
    stage.run_ms(8000);
    assert_eq!(stage.actors[actor].status_of(wolf).health, 255);
    assert!(
        !stage.actors[actor].status_of(wolf).is(Status::FIGHTING)
            && stage.position_m(wolf)[0] < stage.position_m(gate)[0]
    );
}

#[test]
fn a_dead_creature_is_back_after_its_time_also_if_everybody_has_left_meanwhile() {
    let mut stage =
        valley(&format!("{}\nmaps.hall.file = \"hall.map\"", WOLF.replace("= 8", "= 40")));
    let actor = stage.join_at(110.0);
    let (wolf, died_us) = (stage.actors[actor].only("wolf"), stage.now_us);
    stage.cast_at(actor, "slay", wolf);
    assert!(stage.actors[actor].status_of(wolf).is(Status::DEAD));
    stage.teleport(actor, 1, 0, [5.0, 5.0]);
    stage.run_ms(25_000);
    stage.teleport(actor, 0, 0, [110.0, 32.0]);
    stage.run_until(|stage| !stage.actors[actor].all("wolf").is_empty());
    assert!((40_000_000..41_000_000).contains(&(stage.now_us - died_us)));
    assert_ne!(stage.actors[actor].only("wolf"), wolf);
}

#[test]
fn a_call_for_help_reaches_its_own_faction_within_range_across_a_border() {
    let mut stage = valley(
        r#"
        creatures.howler = { faction = "beasts", attack = "swing", wanders = false, help_m = 12 }
        creatures.boar = { attack = "swing", wanders = false }
        spawns.a = { map = "field", creature = "howler", at = [124, 32] }
        spawns.b = { map = "field", creature = "wolf", at = [134, 32] }
        spawns.c = { map = "field", creature = "wolf", at = [124, 50] }
        spawns.d = { map = "field", creature = "boar", at = [125, 32] }"#,
    );
    let actor = stage.join_at(95.0);
    stage.cast_at(actor, "shot", stage.actors[actor].only("howler"));
    stage.run_ms(600);
    let fighting =
        stage.actors[actor].session.entities().filter(|it| it.status().is(Status::FIGHTING));
    let mut rows: Vec<_> =
        fighting.map(|it| (it.kind() == Key::of("wolf"), it.pose().position[1] as u32)).collect();
    rows.sort();
    assert_eq!(rows, [(false, 32), (true, 32)]);
}

#[test]
fn a_hurt_creature_flees_once_and_one_without_an_attack_always() {
    let mut stage = valley(
        r#"
        creatures.coward = { attack = "swing", wanders = false, flee_below = 0.5, flee_s = 2 }
        creatures.hare.wanders = false
        spawns.a = { map = "field", creature = "coward", at = [102, 32] }
        spawns.b = { map = "field", creature = "hare", at = [96, 32] }"#,
    );
    let actor = stage.join_where([100.5, 32.5]);
    let [coward, hare] = ["coward", "hare"].map(|kind| stage.actors[actor].only(kind));
    [hare, coward].into_iter().for_each(|target| stage.cast_at(actor, "shot", target));
    assert_eq!(stage.position_m(coward)[0], 102.5);
    stage.cast_at(actor, "shot", coward);
    stage.run_ms(1600);
    // Two seconds at 60% of 5 m/s.
    assert!(
        (107.5..109.0).contains(&stage.position_m(coward)[0]),
        "{:?}",
        stage.position_m(coward)
    );
    stage.run_ms(3000);
    assert!(stage.position_m(coward)[0] < 103.5 && stage.position_m(hare)[0] < 82.0);
}

#[test]
fn a_caster_casts_the_first_spell_that_it_can_and_stands_still_for_it() {
    let mut stage = valley(
        r#"
        spells.bolt = { range_m = 30, cast_s = 1, effects = [{ type = "damage", kind = "cut", amount = 7 }] }
        spells.mend = { aim = "caster", affects = "friends", cooldown_s = 60, effects = [{ type = "heal", amount = 50 }] }
        creatures.witch = { wanders = false, casts = [{ spell = "bolt" }] }
        creatures.monk = { wanders = false, attack = "swing", casts = [{ spell = "mend", below = 0.5 }] }
        spawns.a = { map = "field", creature = "witch", at = [140, 32] }
        spawns.b = { map = "field", creature = "monk", at = [100, 32] }"#,
    );
    let actor = stage.join_at(120.0);
    let [witch, monk] = ["witch", "monk"].map(|kind| stage.actors[actor].only(kind));
    stage.cast_at(actor, "shot", witch);
    assert_eq!(stage.actors[actor].session.entity(witch).unwrap().casting(), Some(Key::of("bolt")));
    // One after a second, and then one for each global cooldown.
    stage.run_ms(4200);
    assert_eq!(
        (stage.actors[actor].vitals().health, stage.position_m(witch)[0]),
        (1000 - 3 * 7, 140.5)
    );

    let healths = [(); 2].map(|()| {
        stage.cast_at(actor, "shot", monk);
        stage.run_ms(400);
        stage.actors[actor].status_of(monk).health
    });
    // 70, and then 40 + 50, of 100.
    assert_eq!(healths, [179, 230]);
}

#[test]
fn a_patrol_visits_its_points_in_turn_around_walls_and_across_a_border() {
    let mut stage = valley(
        r#"
        creatures.guard.stroll = 1
        spawns.round = { map = "field", creature = "guard", at = [120, 15], patrol = [[145, 15], [145, 40], [120, 15]] }"#,
    );
    let actor = stage.join_at(100.0);
    let guard = stage.actors[actor].only("guard");
    for [x, y] in [[145.5, 15.5], [145.5, 40.5], [120.5, 15.5], [145.5, 15.5]] {
        let is_there = |stage: &Stage| {
            stage
                .position_m(guard)
                .into_iter()
                .zip([x, y])
                .all(|(at, goal)| (at - goal).abs() < 0.5)
        };
        stage.run_until(|stage| stage.locate(guard).is_some() && is_there(stage));
    }
    assert!(stage.total(Counter::Handoffs) >= 3);
}

#[test]
fn a_wanderer_keeps_to_its_area() {
    let mut stage = valley(
        "creatures.sheep = {}\nspawns.flock = { map = \"field\", creature = \"sheep\", at = [50, 20], size = [10, 10], count = 20 }",
    );
    let actor = stage.join_at(60.0);
    let flock = stage.actors[actor].all("sheep");
    let before: Vec<_> = flock.iter().map(|&id| stage.position_m(id)).collect();
    stage.run_ms(60_000);
    // It strolls at 2 m/s for three seconds at most before it turns back.
    let is_near = |[x, y, _]: [f32; 3]| (44.0..66.0).contains(&x) && (14.0..36.0).contains(&y);
    assert!(
        flock.len() == 20
            && flock
                .iter()
                .zip(before)
                .all(|(&id, was)| stage.position_m(id) != was && is_near(stage.position_m(id)))
    );
}

#[test]
fn a_persistent_death_outlasts_a_restart_until_its_time_is_up() {
    let world = rules(&WOLF.replace("respawn_s = 8", "respawn_s = 3600, persistent = true"));
    let mut stage = Stage::playing(&world);
    let actor = stage.join_at(110.0);
    stage.cast_at(actor, "slay", stage.actors[actor].only("wolf"));
    for (after_s, wolves) in [(3000, 0), (600, 1)] {
        stage.restart(&world, after_s);
        let actor = stage.join_at(110.0);
        assert_eq!(stage.actors[actor].all("wolf").len(), wolves);
    }
}
