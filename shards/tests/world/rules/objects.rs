//! Doors, chests, gathering nodes, triggers and portals.

use throng_client::game::{Denial, Status};
use throng_client::{EntityId, Event, Key};

use super::valley::{rules, valley};
use crate::stage::{EAST, Stage, WEST};

/// It stands on the second shard, and blocks the first one's players too.
const GATE: &str = r#"
    objects.gate = { type = "door", range_m = 5, reset_s = 10 }
    spawns.gate = { map = "field", object = "gate", at = [128, 28], size = [1, 9] }"#;

const CHEST: &str = r#"
    objects.chest = { type = "chest", experience = 7 }
    spawns.hoard = { map = "field", object = "chest", at = [128, 32], persistent = true }
    spawns.crumbs = { map = "field", object = "chest", at = [128, 33] }"#;

fn operate(stage: &mut Stage, actor: usize, object: EntityId) -> Vec<Denial> {
    stage.actors[actor].session.use_object(object).unwrap();
    stage.run_ms(400);
    stage.actors[actor].take_denials()
}

fn experience(stage: &Stage, actor: usize) -> u64 {
    stage.actors[actor].session.hero().sheet().experience
}

#[test]
fn a_door_blocks_walking_and_sight_while_it_is_shut_and_the_client_predicts_that() {
    let mut stage = valley(&format!(
        "{GATE}\ncreatures.post.wanders = false\nspawns.post = {{ map = \"field\", creature = \"post\", at = [133, 32] }}"
    ));
    let actor = stage.join_at(125.0);
    let [gate, post] = ["gate", "post"].map(|kind| stage.actors[actor].only(kind));
    stage.walk(actor, EAST, 1500);
    assert!((127.5..=127.75).contains(&stage.actors[actor].east_m()));
    stage.cast_at(actor, "slay", post);
    assert_eq!(stage.actors[actor].take_denials(), [Denial::OUT_OF_SIGHT]);

    assert_eq!(operate(&mut stage, actor, gate), []);
    stage.cast_at(actor, "slay", post);
    stage.walk(actor, EAST, 600);
    assert!(
        stage.actors[actor].east_m() > 130.0
            && stage.actors[actor].status_of(post).is(Status::DEAD)
    );
    assert_eq!(operate(&mut stage, actor, gate), []);
    stage.walk(actor, WEST, 1500);
    assert!((129.25..129.5).contains(&stage.actors[actor].east_m()));
    assert_eq!(stage.actors[actor].session.stats().corrections, 0);
}

#[test]
fn a_door_shuts_by_itself_but_not_on_somebody() {
    let mut stage = valley(GATE);
    let actor = stage.join_at(127.0);
    let gate = stage.actors[actor].only("gate");
    operate(&mut stage, actor, gate);
    stage.walk(actor, EAST, 300);
    assert_eq!(operate(&mut stage, actor, gate), [Denial::BLOCKED]);
    stage.run_ms(12_000);
    assert!(stage.actors[actor].status_of(gate).is(Status::USED));
    stage.walk(actor, EAST, 1500);
    assert!(stage.actors[actor].session.entity(gate).unwrap().barrier().is_some());
}

#[test]
fn of_two_who_open_a_chest_in_one_tick_from_two_shards_one_gets_it() {
    let mut stage = valley(CHEST);
    let actors = [127.0, 130.5].map(|east_m| stage.join_at(east_m));
    let chest = stage.actors[actors[0]].all("chest")[0];
    actors.iter().for_each(|&actor| stage.actors[actor].session.use_object(chest).unwrap());
    stage.run_ms(500);
    let mut results =
        actors.map(|actor| (experience(&stage, actor), stage.actors[actor].take_denials()));
    results.sort();
    assert_eq!(results, [(0, vec![Denial::SPENT]), (7, vec![])]);
}

#[test]
fn only_a_persistent_object_is_still_spent_after_a_restart() {
    let mut stage = valley(CHEST);
    let actor = stage.join_at(127.0);
    stage.actors[actor]
        .all("chest")
        .into_iter()
        .for_each(|chest| assert_eq!(operate(&mut stage, actor, chest), []));
    stage.restart(&rules(CHEST), 86_400);
    let actor = stage.join_at(127.0);
    let chests = stage.actors[actor].all("chest").into_iter();
    let mut states: Vec<_> = chests
        .map(|id| {
            (stage.position_m(id)[1] as u32, stage.actors[actor].status_of(id).is(Status::USED))
        })
        .collect();
    states.sort();
    assert_eq!(states, [(32, true), (33, false)]);
}

#[test]
fn a_node_takes_time_and_skill_and_grows_back() {
    let mut stage = valley(
        r#"
        skills.mining = { uses = 1, more_uses = 0, potency = 1 }
        objects.tin = { type = "node", skill = "mining", use_s = 2, reset_s = 3 }
        objects.gold = { type = "node", skill = "mining", skill_level = 1, level = 2 }
        spawns.tin = { map = "field", object = "tin", at = [128, 32] }
        spawns.gold = { map = "field", object = "gold", at = [128, 33] }"#,
    );
    let actor = stage.join_at(123.0);
    let [tin, gold] = ["tin", "gold"].map(|kind| stage.actors[actor].only(kind));
    assert_eq!(operate(&mut stage, actor, tin), [Denial::OUT_OF_RANGE]);
    stage.walk(actor, EAST, 700);
    assert_eq!(operate(&mut stage, actor, gold), [Denial::LEVEL_TOO_LOW]);
    operate(&mut stage, actor, tin);
    stage.walk(actor, EAST, 200);
    assert_eq!(stage.actors[actor].take_denials(), [Denial::MOVED]);

    operate(&mut stage, actor, tin);
    stage.run_ms(2000);
    assert_eq!(
        (operate(&mut stage, actor, tin), stage.actors[actor].session.hero().skill("mining")),
        (vec![Denial::SPENT], 1)
    );
    stage.run_ms(3000);
    assert_eq!(operate(&mut stage, actor, tin), []);
    // One level of a potency of 1 halves the time.
    assert_eq!(
        stage.actors[actor].take(|it| if let Event::CastBegun(it) = it {
            Some(it.cast_ms)
        } else {
            None
        }),
        [2000, 2000, 1000]
    );
}

#[test]
fn a_trigger_is_never_seen_and_springs_once_until_it_resets() {
    let mut stage = valley(
        r#"
        texts.ouch.text = "Spikes!"
        objects.trap = { type = "trigger", spell = "shot", text = "ouch", reset_s = 5 }
        spawns.trap = { map = "field", object = "trap", at = [127, 30], size = [4, 5] }"#,
    );
    let actor = stage.join_at(126.5);
    let healths = [0, 0, 5000].map(|wait_ms| {
        stage.run_ms(wait_ms);
        stage.walk(actor, EAST, 200);
        stage.walk(actor, WEST, 200);
        stage.actors[actor].vitals().health
    });
    assert_eq!((healths, stage.actors[actor].session.entities().count()), ([970, 970, 940], 0));
    assert_eq!(
        stage.actors[actor].take(|it| if let Event::ShowText(it) = it {
            Some(it.text)
        } else {
            None
        }),
        [Key::of("ouch"); 2]
    );
}

#[test]
fn a_portal_takes_those_of_its_level_and_zones_are_announced() {
    let mut stage = valley(
        r#"
        maps.hall.file = "hall.map"
        places.foyer = { map = "hall", at = [4, 4] }
        zones.foyer = { map = "hall", at = [0, 0], size = [8, 8] }
        zones.house = { map = "hall", at = [0, 0], size = [32, 32] }
        objects.low = { type = "portal", to = "foyer" }
        objects.high = { type = "portal", to = "foyer", level = 2 }
        spawns.high = { map = "field", object = "high", at = [126, 32] }
        spawns.low = { map = "field", object = "low", at = [131, 32] }"#,
    );
    let actor = stage.join_where([125.0, 32.5]);
    stage.walk(actor, EAST, 2500);
    assert_eq!(
        (stage.actors[actor].take_denials(), stage.actors[actor].place()),
        (vec![Denial::LEVEL_TOO_LOW], ("hall", 0))
    );
    let zones = stage.actors[actor]
        .take(|it| if let Event::EnteredZone(it) = it { Some(it.zone) } else { None });
    assert_eq!(zones, ["foyer", "house"].map(Key::of));
}

#[test]
fn a_persistent_door_is_shut_and_stays_so_until_the_database_has_said_how_it_was_left() {
    let world =
        rules(&GATE.replace("9] }", "9], persistent = true }").replace(", reset_s = 10", ""));
    let mut stage = Stage::playing(&world);
    let actor = stage.join_at(125.0);
    let gate = stage.actors[actor].only("gate");
    operate(&mut stage, actor, gate);
    stage.restart(&world, 1);
    stage.back.stalled = true;
    let actor = stage.join_at(125.0);
    let gate = stage.actors[actor].only("gate");
    assert!(
        operate(&mut stage, actor, gate) == [Denial::BUSY]
            && stage.actors[actor].session.entity(gate).unwrap().barrier().is_some()
    );
    stage.back.stalled = false;
    stage.run_ms(500);
    assert!(stage.actors[actor].session.entity(gate).unwrap().barrier().is_none());
}

#[test]
fn checkpoints_have_a_door_as_it_was_left_last() {
    let gate = GATE.replace(", reset_s = 10", "");
    let mut stage = valley(&gate);
    for is_open in [false, true, false] {
        let actor = stage.join_at(125.0);
        let door = stage.actors[actor].only("gate");
        assert_eq!(stage.actors[actor].status_of(door).is(Status::USED), is_open);
        assert_eq!(operate(&mut stage, actor, door), []);
        stage.shards.iter().for_each(|shard| shard.monitor().stop());
        stage.run_until(|stage| stage.shards.iter().all(|shard| shard.has_stopped()));
        let mut checkpoint = throng_shards::Checkpoint::default();
        stage.shards.iter_mut().for_each(|shard| checkpoint.merge(shard.bequeath()));
        stage = valley(&gate);
        stage.shards.iter_mut().for_each(|shard| shard.inherit(&checkpoint));
        // A checkpoint counts only early in a run.
        stage.now_us = 0;
    }
}
