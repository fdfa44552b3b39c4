//! Pets.

use throng_client::game::{Aim, Denial, PetOrder, Status};
use throng_client::{EntityId, Event};

use super::valley::{rules, valley};
use crate::stage::{EAST, Stage};

const BOAR: &str = r#"
    creatures.boar = { wanders = false, attack = "swing", stats.health = 50 }
    spawns.sty = { map = "field", creature = "boar", at = [135, 32] }"#;

fn summon(stage: &mut Stage, actor: usize) -> EntityId {
    stage.actors[actor].session.cast("call", Aim::None).unwrap();
    stage.run_ms(600);
    stage.actors[actor].session.hero().pet().unwrap()
}

fn command(stage: &mut Stage, actor: usize, order: PetOrder, target: Option<EntityId>) {
    stage.actors[actor].session.command_pet(order, target).unwrap();
    stage.run_ms(500);
}

#[test]
fn a_pet_follows_across_a_border_and_a_second_replaces_it() {
    let mut stage = valley("");
    let actor = stage.join_at(120.0);
    let pet = summon(&mut stage, actor);
    assert_eq!(
        stage.actors[actor].session.entity(pet).unwrap().bond(),
        Some(stage.actors[actor].id())
    );
    stage.walk(actor, EAST, 4000);
    stage.run_ms(1000);
    assert!(
        stage.locate(pet).unwrap().0 == 1
            && stage.actors[actor].east_m() - stage.position_m(pet)[0] <= 3.0
    );

    let second = summon(&mut stage, actor);
    assert_eq!(
        (stage.locate(pet).is_some(), stage.actors[actor].all("hound")),
        (false, vec![second])
    );
    command(&mut stage, actor, PetOrder::DISMISS, None);
    command(&mut stage, actor, PetOrder::FOLLOW, None);
    assert_eq!(
        (stage.actors[actor].all("hound"), stage.actors[actor].take_denials()),
        (vec![], vec![Denial::NO_PET])
    );
}

#[test]
fn a_pet_fights_when_told_and_earns_for_its_master() {
    let mut stage = valley(BOAR);
    let actor = stage.join_at(120.0);
    let (pet, boar) = (summon(&mut stage, actor), stage.actors[actor].only("boar"));
    command(&mut stage, actor, PetOrder::ATTACK, Some(boar));
    stage.run_ms(9000);
    let dealt: Vec<_> = stage.actors[actor]
        .take_hits()
        .iter()
        .filter(|hit| hit.source == pet)
        .map(|hit| hit.amount)
        .collect();
    let rewards = stage.actors[actor]
        .take(|it| if let Event::Rewarded(it) = it { Some(it.experience) } else { None });
    assert_eq!((dealt, rewards), (vec![10; 5], vec![20]));
}

#[test]
fn a_pet_joins_its_masters_fight_until_it_is_called_back() {
    let mut stage = valley(&BOAR.replace("50", "5000"));
    let actor = stage.join_at(120.0);
    let (pet, boar) = (summon(&mut stage, actor), stage.actors[actor].only("boar"));
    stage.cast_at(actor, "shot", boar);
    stage.run_ms(3000);
    assert!(stage.actors[actor].take_hits().iter().any(|hit| hit.source == pet));
    command(&mut stage, actor, PetOrder::FOLLOW, None);
    stage.actors[actor].take_hits();
    stage.run_ms(3000);
    assert!(stage.actors[actor].take_hits().iter().all(|hit| hit.source != pet));
}

#[test]
fn a_pet_comes_along_to_another_map_and_through_a_restart_but_not_after_its_death() {
    let world = rules("maps.hall.file = \"hall.map\"");
    let mut stage = Stage::playing(&world);
    let hero = stage.enrol("Ada");
    let actor = stage.join_as(hero, 120.0);
    let pet = summon(&mut stage, actor);
    stage.teleport(actor, 1, 0, [5.0, 5.0]);
    stage.run_ms(1000);
    assert!(
        stage.locate(pet).is_none()
            && stage.actors[actor].session.hero().pet() == Some(stage.actors[actor].only("hound"))
    );

    stage.restart(&world, 10);
    let actor = stage.join_as(hero, 0.0);
    let pet = stage.actors[actor].only("hound");
    stage.set_vitals(pet, [0; 3]);
    assert!(
        stage.actors[actor].status_of(pet).is(Status::DEAD)
            && stage.actors[actor].session.hero().pet().is_none()
    );
    stage.restart(&world, 10);
    let actor = stage.join_as(hero, 0.0);
    assert_eq!(stage.actors[actor].all("hound"), []);
}

#[test]
fn a_pet_goes_when_its_master_has_left() {
    let mut stage = valley("");
    let actor = stage.join_at(120.0);
    let pet = summon(&mut stage, actor);
    stage.actors[actor].session.close();
    stage.run_ms(4000);
    assert!(stage.locate(pet).is_none());
}
