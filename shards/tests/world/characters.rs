//! Characters enter, are saved, drop out and come back.

use throng_client::{CloseReason, Event, Input};
use throng_core::actions::SetVitals;
use throng_core::{Action, Audience, Game};
use throng_realm::{Account, Ban, Character, Request, Who};
use throng_shards::Counter;

use crate::stage::{EAST, Hero, Stage, at_each_step_of_its_hand_off, field, game, plain};

fn reason(stage: &Stage, actor: usize) -> Option<CloseReason> {
    stage.actors[actor].closed().map(|close| close.reason)
}

fn field_of(stage: &Stage, actor: usize, name: &str) -> Vec<u8> {
    let session = &stage.actors[actor].session;
    session.my_field(session.field_number(name).unwrap()).unwrap().into()
}

fn health(stage: &Stage, actor: usize) -> u8 {
    field_of(stage, actor, "vitals")[0]
}

fn wound(stage: &mut Stage, actor: usize, health: u32) {
    let action = Action::new(stage.actors[actor].id(), &SetVitals::new(health, 1, 1));
    assert!(stage.shards[0].monitor().act(action.unwrap()));
}

/// Walks east over the border, and returns where it then stands.
fn wander_off(stage: &mut Stage, hero: Hero) -> (usize, f32) {
    let actor = stage.join_as(hero, 125.0);
    assert_eq!(health(stage, actor), 100);
    stage.actors[actor].input = Input::walking(EAST);
    stage.run_until(|stage| stage.total(Counter::Handoffs) == 1);
    stage.actors[actor].input = Input::default();
    wound(stage, actor, 37);
    stage.run_ms(200);
    (actor, stage.actors[actor].east_m())
}

fn restarted(stage: Stage, game: Game) -> Stage {
    let mut next = Stage::new(game, 3);
    next.back.store = stage.back.store;
    next
}

#[test]
fn a_character_is_found_as_it_was_after_a_logout_and_after_a_shutdown() {
    for shuts_down in [false, true] {
        let mut stage = Stage::new(field(), 2);
        let hero = stage.enrol("Ada");
        let (actor, east_m) = wander_off(&mut stage, hero);
        if shuts_down {
            stage.shards.iter().for_each(|shard| shard.monitor().stop());
            stage.run_until(|stage| stage.shards.iter().all(|shard| shard.has_stopped()));
            stage.run_until(|stage| stage.back.realm.waiting() == 0);
            stage = restarted(stage, field());
        } else {
            stage.actors[actor].session.close();
            stage.run_until(|stage| stage.total(Counter::Players) == 0);
        }
        let again = stage.join_as(hero, 5.0);
        assert_eq!((stage.actors[again].east_m(), health(&stage, again)), (east_m, 37));
    }
}

#[test]
fn a_crash_loses_at_most_five_seconds_of_walking() {
    for extra_ms in (0..4400).step_by(400) {
        let mut stage = Stage::new(field(), 2);
        let hero = stage.enrol("Ada");
        let actor = stage.join_as(hero, 90.0);
        stage.actors[actor].input = Input::walking(EAST);
        stage.run_ms(5000 + extra_ms);
        let east_m = stage.actors[actor].east_m();
        let mut stage = restarted(stage, field());
        let again = stage.join_as(hero, 5.0);
        assert!((east_m - 25.0..=east_m).contains(&stage.actors[again].east_m()));
    }
}

#[test]
fn a_dropped_client_keeps_its_body_and_its_seat_on_a_full_server_for_thirty_seconds() {
    for (absence_s, keeps_them) in [(29, true), (31, false)] {
        let mut stage =
            Stage::with(field(), |settings| (settings.shards, settings.max_players) = (2, 1));
        let [hero, rival] = ["Ada", "Bo"].map(|name| stage.enrol(name));
        let (actor, east_m) = wander_off(&mut stage, hero);
        let waiting = stage.join_as(rival, 5.0);
        stage.actors[actor].frozen = true;
        stage.run_until(|stage| stage.total(Counter::Absent) == 1);
        stage.run_ms(absence_s * 1000);

        let again = stage.join_as(hero, 5.0);
        assert_eq!(stage.actors[waiting].session.my_body().is_none(), keeps_them);
        if !keeps_them {
            assert!(stage.actors[again].events.contains(&Event::Queued(1)));
            stage.actors[waiting].session.close();
            stage.run_ms(1000);
        }
        assert_eq!(stage.actors[again].id() == stage.actors[actor].id(), keeps_them);
        assert_eq!((stage.actors[again].east_m(), health(&stage, again)), (east_m, 37));
        assert_eq!([Counter::Absent, Counter::Players].map(|it| stage.total(it)), [0, 1]);
    }
}

#[test]
fn leaving_or_logging_in_again_at_each_step_of_a_hand_off_leaves_one_body_and_one_last_save() {
    for (leaves, resume_s) in [(false, 30), (false, 0), (true, 30)] {
        let set_up = || {
            let mut stage = Stage::with(field(), |it| (it.shards, it.resume_s) = (2, resume_s));
            stage.shards.iter().for_each(|shard| shard.monitor().set_saves_paused(true));
            let hero = stage.enrol("Ada");
            let actor = stage.join_as(hero, 127.5);
            wound(&mut stage, actor, 37);
            (stage, actor)
        };
        at_each_step_of_its_hand_off(set_up, |stage, actor| {
            let login = stage.ask::<Account>(Request::FindAccount(Who::Id(1))).login;
            if leaves {
                stage.actors[actor].session.close();
            }
            let again = stage.join_as(Hero { login, id: 1 }, 5.0);
            assert!(stage.actors[again].east_m() > 129.0 && health(stage, again) == 37);
            assert!(leaves || reason(stage, actor) == Some(CloseReason::REPLACED));
            assert_eq!([Counter::Entities, Counter::Characters].map(|it| stage.total(it)), [1, 1]);
            let is_same_body = stage.actors[again].id() == stage.actors[actor].id();
            assert!(leaves || is_same_body == (resume_s > 0));
            let stats = stage.back.realm.stats();
            assert_eq!((stats.saves, stats.saves_refused), (u64::from(!is_same_body), 0));
        });
    }
}

#[test]
fn a_connection_whose_body_has_just_gone_starts_from_the_last_save() {
    for steps in 0..40 {
        let mut stage = Stage::with(field(), |it| (it.shards, it.resume_s) = (2, 1));
        stage.enrol("Bo");
        let hero = stage.enrol("Ada");
        let (actor, east_m) = wander_off(&mut stage, hero);
        stage.actors[actor].frozen = true;
        stage.run_until(|stage| stage.total(Counter::Absent) == 1);
        stage.run_ms(840 + 4 * steps);
        let again = stage.join_as(hero, 5.0);
        assert_eq!((stage.actors[again].east_m(), health(&stage, again)), (east_m, 37));
        assert_eq!(stage.total(Counter::Entities), 1);
        assert!(steps % 39 != 0 || stage.total(Counter::Resumes) == u64::from(steps == 0));
    }
}

#[test]
fn a_token_of_an_older_lease_gets_nobody_in_and_nobody_out() {
    let mut stage = Stage::new(field(), 2);
    let hero = stage.enrol("Ada");
    let [oldest, older, newest] = [(); 3].map(|()| stage.select(hero));
    let early = stage.dial_with(hero.id, None, Some(oldest));
    stage.run_ms(500);
    let actor = stage.dial_with(hero.id, None, Some(newest));
    stage.run_ms(500);
    let late = stage.dial_with(hero.id, None, Some(older));
    stage.run_ms(500);
    let replaced = Some(CloseReason::REPLACED);
    assert_eq!([early, actor, late].map(|it| reason(&stage, it)), [replaced, None, replaced]);
    assert!(stage.actors[early].session.character().is_none());
}

#[test]
fn another_character_of_the_account_or_a_ban_takes_a_body_out_at_once() {
    let mut stage = Stage::new(field(), 2);
    let hero @ Hero { login, .. } = stage.enrol("Ada");
    let Character { id, .. } =
        stage.ask(Request::CreateCharacter { login, name: "Bo".into(), state: vec![] });
    let (first, _) = wander_off(&mut stage, hero);
    let second = stage.join_as(Hero { login, id }, 130.0);
    assert_eq!(
        (reason(&stage, first), stage.total(Counter::Entities)),
        (Some(CloseReason::REPLACED), 1)
    );

    let ban = Ban { until_s: None, reason: "testing".into() };
    stage.ask::<Account>(Request::SetBan(Who::Id(login.account), Some(ban)));
    stage.run_ms(200);
    assert_eq!(
        (reason(&stage, second), stage.total(Counter::Entities)),
        (Some(CloseReason::BANNED), 0)
    );
}

#[test]
fn a_visitor_with_a_characters_id_is_somebody_else() {
    let mut stage = Stage::new(field(), 2);
    let hero = stage.enrol("Ada");
    let actor = stage.join_as(hero, 100.0);
    let visitor = stage.dial(hero.id, None);
    stage.run_ms(1000);
    assert_eq!((reason(&stage, actor), stage.total(Counter::Players)), (None, 2));
    assert!(stage.actors[visitor].session.character().is_none());
}

#[test]
fn one_who_leaves_in_an_instance_returns_to_its_haven_and_one_whose_map_is_gone_to_the_start() {
    let maps = [plain("field", 256, 64), plain("cave", 32, 32)];
    for (copy, next_maps, place, east_m) in
        [(7, 2, "field", 100.0), (0, 2, "cave", 9.0), (0, 1, "field", 5.0)]
    {
        let mut stage = Stage::new(game(&maps), 2);
        let hero = stage.enrol("Ada");
        let actor = stage.join_as(hero, 100.0);
        stage.teleport(actor, 1, copy, [9.0, 9.0]);
        stage.run_ms(5000);
        let mut stage = restarted(stage, game(&maps[..next_maps]));
        let again = stage.join_as(hero, 5.0);
        assert_eq!(
            (stage.actors[again].place(), stage.actors[again].east_m()),
            ((place, 0), east_m)
        );
    }
}

#[test]
fn a_games_own_data_is_upgraded_and_outlasts_a_release_that_lacks_it() {
    let release = |version| {
        let mut game = field();
        if version > 0 {
            let fame = game.components.register::<u8>("fame", Audience::Owner).unwrap();
            game.keep(fame, version, |earlier| earlier.map_or(3, |kept| 10 * kept.bytes[0]));
        }
        game
    };
    let mut stage = Stage::new(field(), 1);
    let hero = stage.enrol("Ada");
    for (version, fame) in [(1, 3), (0, 0), (2, 30), (2, 30), (1, 3)] {
        stage = restarted(stage, release(version));
        let actor = stage.join_as(hero, 5.0);
        assert!(version == 0 || field_of(&stage, actor, "fame") == [fame]);
        stage.run_ms(5000);
    }
}

#[test]
fn a_panic_over_one_characters_data_turns_only_that_one_away() {
    let mut game = field();
    let fame = game.components.register::<u8>("fame", Audience::Server).unwrap();
    game.keep(fame, 1, |_| panic!("unreadable"));
    let mut stage = Stage::new(game, 1);
    let (visitor, hero) = (stage.join_at(5.0), stage.enrol("Ada"));
    let actor = stage.join_as(hero, 5.0);
    assert_eq!(
        [visitor, actor].map(|it| reason(&stage, it)),
        [None, Some(CloseReason::GAME_FAULT)]
    );
    assert_eq!(stage.shards[0].monitor().take_incident().unwrap().fault.message, "unreadable");
}

#[test]
fn a_saved_value_that_does_not_fit_is_never_replaced() {
    fn keeping<T: bytemuck::Pod + Send + Sync>(first: T) -> Game {
        let mut game = field();
        let fame = game.components.register::<T>("fame", Audience::Owner).unwrap();
        game.keep(fame, 1, move |_| first);
        game
    }
    let mut stage = Stage::new(keeping(7_u32), 1);
    let hero = stage.enrol("Ada");
    stage.join_as(hero, 5.0);
    stage.run_ms(5000);
    stage = restarted(stage, keeping(1_u8));
    let actor = stage.join_as(hero, 5.0);
    assert_eq!(reason(&stage, actor), Some(CloseReason::GAME_FAULT));
    stage.run_ms(5000);
    stage = restarted(stage, keeping(0_u32));
    let actor = stage.join_as(hero, 5.0);
    assert_eq!(field_of(&stage, actor, "fame"), [7, 0, 0, 0]);
}

#[test]
fn a_stop_waits_a_while_for_a_stalled_shard_which_may_yet_hand_something_over() {
    let mut stage = Stage::new(field(), 2);
    stage.run_ms(100);
    stage.stalled[1] = true;
    stage.shards.iter().for_each(|shard| shard.monitor().stop());
    stage.run_ms(1000);
    assert!(!stage.shards[0].has_stopped());
    stage.run_ms(3000);
    assert!(stage.shards[0].has_stopped());
}
