//! Dungeons and battlegrounds.

use std::time::Duration;

use throng_client::game::{Denial, Ending, MatchNews, MatchPhase};
use throng_client::{Event, Key};
use throng_shards::Counter;

use super::rig::game;
use super::valley::{rules, valley};
use crate::stage::{EAST, Hero, Stage};

const CRYPT: &str = r#"
    maps.crypt = { file = "hall.map", dungeon = { binding_s = 600, lockout_s = 3600, reset_after_s = 10 } }
    places.stairs = { map = "crypt", at = [4, 4] }
    objects.stairs = { type = "portal", to = "stairs" }
    creatures.lord = { rank = "boss", wanders = false, corpse_s = 1 }
    spawns.stairs = { map = "field", object = "stairs", at = [101, 20], size = [1, 20] }
    spawns.throne = { map = "crypt", creature = "lord", at = [20, 4], once = true, persistent = true }"#;

const ARENA: &str = r#"
    death.respawn_s = 0
    combat.max_player_hit = 1
    maps.arena.file = "hall.map"
    places.red = { map = "arena", at = [4, 4] }
    places.blue = { map = "arena", at = [24, 4] }
    battlegrounds.arena = { starts = ["red", "blue"], team_size = 2, wait_s = 20, kill_score = 5, winning_score = 10, duration_s = 30, winner_experience = 50, loser_experience = 10 }"#;

/// Returns the copy.
fn enter(stage: &mut Stage, actor: usize) -> u64 {
    stage.teleport(actor, 0, 0, [100.0, 32.0]);
    stage.run_ms(500);
    stage.walk(actor, EAST, 300);
    stage.run_ms(1000);
    assert_eq!(stage.actors[actor].place().0, "crypt");
    stage.actors[actor].place().1
}

fn reset(stage: &mut Stage, actor: usize) -> Vec<Denial> {
    stage.actors[actor].session.reset_dungeon("crypt").unwrap();
    stage.run_ms(200);
    stage.actors[actor].take_denials()
}

fn leave(stage: &mut Stage, actor: usize) {
    stage.teleport(actor, 0, 0, [90.0, 32.0]);
    stage.run_ms(500);
}

fn come_back(stage: &mut Stage, hero: Hero, after_s: u64) -> (usize, u64) {
    stage.restart(&rules(CRYPT), after_s);
    let actor = stage.join_as(hero, 0.0);
    assert_eq!(stage.actors[actor].place(), ("field", 0));
    (actor, enter(stage, actor))
}

#[test]
fn each_player_gets_a_copy_and_the_same_again_until_it_resets() {
    let mut stage = valley(CRYPT);
    let [one, other] = [(); 2].map(|()| stage.join_at(90.0));
    let copies = [one, other, one].map(|actor| enter(&mut stage, actor));
    assert!(copies[0] != copies[1] && copies[0] == copies[2] && copies[0] != 0);
    assert_eq!(reset(&mut stage, one), [Denial::INSIDE]);
    leave(&mut stage, one);
    assert_eq!(reset(&mut stage, one), [Denial::TOO_SOON]);
    stage.run_ms(5000);
    assert_eq!(
        (reset(&mut stage, one), stage.actors[one].session.hero().bindings().len()),
        (vec![], 0)
    );
    assert!(!copies.contains(&enter(&mut stage, one)));
}

#[test]
fn a_binding_outlasts_a_restart_until_its_time_is_up() {
    let mut stage = valley(CRYPT);
    let hero = stage.enrol("Ada");
    let actor = stage.join_as(hero, 90.0);
    let copy = enter(&mut stage, actor);
    assert_eq!(come_back(&mut stage, hero, 580).1, copy);
    assert_ne!(come_back(&mut stage, hero, 20).1, copy);
}

#[test]
fn killing_the_boss_locks_the_player_to_a_copy_in_which_it_stays_dead() {
    let mut stage = valley(CRYPT);
    let hero = stage.enrol("Ada");
    let actor = stage.join_as(hero, 90.0);
    let copy = enter(&mut stage, actor);
    stage.cast_at(actor, "slay", stage.actors[actor].only("lord"));
    let binding = stage.actors[actor].session.hero().bindings().next().unwrap();
    assert!(
        binding.is_locked && binding.remaining.abs_diff(Duration::from_secs(3600)).as_secs() < 2
    );
    // Five times the 20 of a first level is what the second costs.
    assert_eq!(stage.actors[actor].session.hero().sheet().level, 2);
    leave(&mut stage, actor);
    assert_eq!(reset(&mut stage, actor), [Denial::LOCKED]);

    let (actor, same) = come_back(&mut stage, hero, 3500);
    assert_eq!((same, stage.actors[actor].all("lord").len()), (copy, 0));
    let (actor, fresh) = come_back(&mut stage, hero, 100);
    assert!(fresh != copy && stage.actors[actor].all("lord").len() == 1);
}

#[test]
fn an_empty_copy_closes_after_its_idle_time_and_opens_again_without_its_dead_boss() {
    let mut stage = Stage::with(game(&rules(CRYPT)), |settings| {
        (settings.shards, settings.instance_idle_s) = (2, 20)
    });
    let actor = stage.join_at(90.0);
    let copy = enter(&mut stage, actor);
    stage.cast_at(actor, "slay", stage.actors[actor].only("lord"));
    leave(&mut stage, actor);
    let open = [19_000, 2000].map(|wait_ms| {
        stage.run_ms(wait_ms);
        stage.total(Counter::Instances)
    });
    assert_eq!(
        (open, enter(&mut stage, actor), stage.actors[actor].all("lord")),
        ([1, 0], copy, vec![])
    );
    assert_eq!(throng_shards::Settings::default().instance_idle_s, 15 * 60);
}

fn enlist(stage: &mut Stage, east_m: f32) -> usize {
    let actor = stage.join_at(east_m);
    stage.actors[actor].session.enlist("arena").unwrap();
    stage.run_ms(1000);
    actor
}

fn last_news(stage: &mut Stage, actor: usize) -> MatchNews {
    let mut events = stage.actors[actor].events.iter().rev();
    events.find_map(|it| if let Event::MatchNews(it) = it { Some(*it) } else { None }).unwrap()
}

#[test]
fn a_queue_fills_two_teams_and_the_first_to_the_score_wins() {
    let mut stage = valley(ARENA);
    let mut actors = [10.0, 250.0, 20.0].map(|east_m| enlist(&mut stage, east_m)).to_vec();
    assert!(actors.iter().all(|&actor| last_news(&mut stage, actor).phase == MatchPhase::QUEUED));
    actors.push(enlist(&mut stage, 240.0));
    let places: Vec<_> = actors
        .iter()
        .map(|&actor| (last_news(&mut stage, actor).team, stage.actors[actor].east_m()))
        .collect();
    assert_eq!(places, [(1, 4.5), (2, 24.5), (1, 4.5), (2, 24.5)]);

    let ids: Vec<_> = actors.iter().map(|&actor| stage.actors[actor].id()).collect();
    stage.cast_at(actors[0], "slay", ids[2]);
    assert_eq!(stage.actors[actors[0]].take_denials(), [Denial::NOT_AN_ENEMY]);
    stage.cast_at(actors[1], "slay", ids[0]);
    stage.actors[actors[0]].session.respawn().unwrap();
    stage.run_ms(1000);
    assert_eq!(
        (last_news(&mut stage, actors[2]).scores, stage.actors[actors[0]].place().0),
        ([0, 5], "arena")
    );
    stage.cast_at(actors[3], "slay", ids[0]);
    stage.run_ms(1000);

    for (actor, (ending, experience, east_m)) in actors.into_iter().zip([
        (Ending::LOST, 10, 10.0),
        (Ending::WON, 50, 250.0),
        (Ending::LOST, 10, 20.0),
        (Ending::WON, 50, 240.0),
    ]) {
        let (news, actor) = (last_news(&mut stage, actor), &stage.actors[actor]);
        assert_eq!(
            (news.ending, news.scores, actor.session.hero().sheet().experience),
            (Some(ending), [0, 10], experience)
        );
        assert_eq!(
            (actor.place(), actor.east_m(), actor.session.hero().is_dead()),
            (("field", 0), east_m, false)
        );
    }
}

#[test]
fn a_match_starts_short_after_the_wait_is_filled_up_and_is_drawn_when_its_time_is_up() {
    let mut stage = valley(ARENA);
    let actors = [10.0, 250.0].map(|east_m| enlist(&mut stage, east_m));
    stage.run_ms(16_000);
    assert_eq!(stage.actors[actors[0]].place().0, "field");
    stage.run_ms(2000);
    let late = enlist(&mut stage, 30.0);
    assert!(
        stage.actors[late].place() == stage.actors[actors[1]].place()
            && stage.actors[late].place().0 == "arena"
    );
    stage.run_ms(28_000);
    assert_eq!(
        [actors[0], actors[1], late].map(|actor| last_news(&mut stage, actor).ending),
        [Some(Ending::DRAWN); 3]
    );
}

#[test]
fn those_who_leave_are_out_of_the_queue_and_a_team_that_has_gone_has_lost() {
    let mut stage = valley(&ARENA.replace("team_size = 2", "team_size = 1"));
    for close in [false, true] {
        let quitter = enlist(&mut stage, 10.0);
        if close {
            stage.actors[quitter].session.close()
        } else {
            stage.actors[quitter].session.leave_battleground().unwrap()
        }
    }
    let stayer = enlist(&mut stage, 20.0);
    assert_eq!(stage.actors[stayer].place().0, "field");
    let deserter = enlist(&mut stage, 250.0);
    stage.actors[stayer].session.enlist(Key::of("arena")).unwrap();
    stage.teleport(deserter, 0, 0, [200.0, 5.0]);
    stage.run_ms(1500);
    assert_eq!(stage.actors[stayer].take_denials(), [Denial::OCCUPIED]);
    assert_eq!(
        [stayer, deserter].map(|actor| last_news(&mut stage, actor).ending),
        [Some(Ending::WON), None]
    );
}

#[test]
fn a_match_is_no_way_out_of_a_grave_and_a_desertion_earns_nothing() {
    let mut stage = valley(&ARENA.replace("team_size = 2", "team_size = 1"));
    let corpse = enlist(&mut stage, 10.0);
    stage.set_vitals(stage.actors[corpse].id(), [0; 3]);
    let other = enlist(&mut stage, 250.0);
    assert_eq!([corpse, other].map(|actor| stage.actors[actor].place().0), ["field", "arena"]);
    stage.actors[corpse].session.respawn().unwrap();
    stage.run_ms(1000);
    assert_eq!(stage.actors[corpse].place().0, "arena");

    stage.actors[corpse].session.leave_battleground().unwrap();
    stage.run_ms(1000);
    assert_eq!(
        (
            last_news(&mut stage, other).ending,
            stage.actors[other].session.hero().sheet().experience
        ),
        (Some(Ending::WON), 0)
    );
}

#[test]
fn a_player_is_told_when_no_more_copies_may_open() {
    let mut stage = Stage::with(game(&rules(CRYPT)), |settings| settings.max_instances = 1);
    let [first, second] = [(); 2].map(|()| stage.join_at(100.0));
    enter(&mut stage, first);
    stage.walk(second, EAST, 300);
    assert_eq!(stage.actors[second].place().0, "field");
    assert_eq!(stage.actors[second].take_denials(), [Denial::FULL]);
}

#[test]
fn one_who_logs_out_in_a_copy_comes_back_to_the_small_map_that_it_left() {
    let world = rules(&format!("{CRYPT}\nmaps.inn.file = \"hall.map\""));
    let mut stage = Stage::playing(&world);
    let hero = stage.enrol("Ada");
    let actor = stage.join_as(hero, 90.0);
    for (map, copy) in [(2, 0), (1, 7)] {
        stage.teleport(actor, map, copy, [9.0, 9.0]);
        stage.run_ms(500);
    }
    stage.restart(&world, 1);
    let actor = stage.join_as(hero, 0.0);
    assert_eq!((stage.actors[actor].place(), stage.actors[actor].east_m()), (("inn", 0), 9.0));
}
