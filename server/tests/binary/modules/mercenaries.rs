//! Hiring, orders, fights and journeys.

use serde_json::json;
use throng_client::deal::{ContractEnded, Duty, ForHire, MercenaryOrder, Stance};
use throng_client::{Event, Key, Refusal};

use super::*;
use crate::player::{nearest, towards};

const EXTRAS: &str = r#"
[mercenaries]
day_labourer = { role = "damage", creature = "sellsword", brokers = ["broker"], fee = 80, upkeep = 15, period_s = 1 }
veteran = { role = "tank", creature = "shieldbearer", brokers = ["broker"], level = 30 }
recruit = { role = "damage", creature = "sellsword", brokers = ["broker"], back_after_s = 1, power = 8 }
"#;

fn distance_m(client: &Client, entity: EntityId) -> f32 {
    client
        .entity(entity)
        .map_or(f32::MAX, |it| towards(client, [0, 1].map(|axis| it.pose().position[axis])).1)
}

fn is_at_heel(client: &Client, count: usize) -> bool {
    in_sight(client).into_iter().filter(|&id| distance_m(client, id) < 6.0).count() == count
}

fn walk(player: &mut Player<'_>, to: [f32; 2]) {
    player.play(|client| Some(towards(client, to)).filter(|it| it.1 > 1.0).map(|it| it.0));
}

#[test]
fn a_company_follows_over_a_border_and_into_a_dungeon_and_takes_orders() {
    let folder = world(&[]);
    let server = serve(folder.path(), "");
    let mut player = Player::named(&server, "Ada");
    let broker = meet_broker(&mut player);
    player.ask(|it| it.ask_for_hire(broker)).unwrap();
    player
        .wait(|client| client.latest::<ForHire>().is_some_and(|it| it.offers.iter().count() == 3));
    for kind in ["shieldbearer", "field_medic"] {
        player.ask(|it| it.hire(broker, kind)).unwrap();
    }
    assert_eq!(player.ask(|it| it.hire(broker, "sellsword")), Err(Refusal::RETINUE_FULL));
    player.wait(|client| is_at_heel(client, 2));
    let (entities, [tank, healer]) =
        (in_sight(&player.client), retinue(&player.client).try_into().unwrap());
    assert_eq!(player.gold(), 20);

    player.client.order_mercenary(Some(healer.contract), MercenaryOrder::STAY, None).unwrap();
    walk(&mut player, [112.0, 128.0]);
    player.wait(|client| distance_m(client, entities[0]) < 6.0);
    assert!(distance_m(&player.client, entities[1]) > 12.0);
    player.client.order_mercenary(None, MercenaryOrder::FOLLOW, None).unwrap();
    player.wait(|client| is_at_heel(client, 2));
    assert_eq!(in_sight(&player.client), entities);

    let copy = player.enter_crypt();
    player.wait(|client| {
        let places = spawned_by(&server, "mercenaries");
        is_at_heel(client, 2) && places.len() == 2 && places.iter().all(|it| it["copy"] == copy)
    });
    player.ask(|it| it.dismiss_mercenary(tank.contract)).unwrap();
    assert_eq!(
        player.ask(|it| it.dismiss_mercenary(tank.contract)),
        Err(Refusal::NO_SUCH_CONTRACT)
    );
    player
        .wait(|client| retinue(client).len() == 1 && spawned_by(&server, "mercenaries").len() == 1);
}

#[test]
fn they_heal_kill_for_their_owner_grow_with_it_and_come_back_from_death() {
    let charm = "throng.on('damage', function(me) return me:kind() == 'wolf' end)";
    let folder = world(&[("areas/extras.toml", EXTRAS), ("scripts/charm.luau", charm)]);
    let server = serve(folder.path(), "");
    let mut player = Player::named(&server, "Ada");
    let broker = meet_broker(&mut player);
    for kind in ["recruit", "field_medic"] {
        player.ask(|it| it.hire(broker, kind)).unwrap();
    }
    player.wait(|client| in_sight(client).len() == 2);
    let (medic, health) = (in_sight(&player.client)[1], retinue(&player.client)[0].health[1]);
    player.admin("vitals", json!({ "health": 20, "mana": 0, "stamina": 0 }));
    player.expect(|it| matches!(it, Event::Hit(hit) if hit.source == medic && hit.cause == Key::of("bind_wounds")).then_some(()));

    player.client.set_stance(None, Stance::PASSIVE).unwrap();
    player.skip_to([128.0, 168.0]);
    for frame in 0.. {
        let client = &mut player.client;
        let is_idle = frame % 25 == 0 && retinue(client)[0].order != MercenaryOrder::ATTACK;
        match nearest(client, "wolf") {
            _ if client.hero().sheet().level == 2 => break,
            Some(wolf) if is_idle => {
                client.order_mercenary(None, MercenaryOrder::ATTACK, Some(wolf)).unwrap()
            }
            _ => assert!(frame < 10_000, "the wolves live on"),
        }
        player.frame();
    }
    player.skip_to([130.0, 127.0]);
    player.wait(|client| is_at_heel(client, 2) && retinue(client)[0].health[1] == 2 * health);

    let fallen = in_sight(&player.client)[0];
    let blow = json!({ "entity": fallen.0, "health": 0, "mana": 0, "stamina": 0 });
    assert_eq!(server.post("/api/v1/vitals", &blow.to_string()).0, 202);
    player.wait(|client| retinue(client)[0].duty == Duty::FALLEN);
    player.wait(|client| is_at_heel(client, 2) && in_sight(client)[0] != fallen);
}

#[test]
fn upkeep_is_paid_until_the_gold_runs_out_and_scripts_hear_of_a_hire() {
    let script = "throng.on('signal', 'mercenaries.hired', function(me, it) me:notify(`Hired {it.text} for {it.number}`) end)";
    let folder = world(&[("areas/extras.toml", EXTRAS), ("scripts/hired.luau", script)]);
    let server = serve(folder.path(), "");
    let mut player = Player::named(&server, "Ada");
    let broker = meet_broker(&mut player);
    player.ask(|it| it.hire(broker, "day_labourer")).unwrap();
    assert_eq!(player.hear("Hired"), "Hired day_labourer for 80");
    for (kind, refusal) in [
        ("veteran", Refusal::LEVEL_TOO_LOW),
        ("sellsword", Refusal::NOT_ENOUGH),
        ("wolf", Refusal::NOT_STOCKED),
    ] {
        assert_eq!(player.ask(|it| it.hire(broker, kind)), Err(refusal));
    }
    player.wait(|client| client.latest::<ContractEnded>().is_some() && retinue(client).is_empty());
    assert_eq!((player.gold(), count(&server, "mercenaries", "lapses")), (5, 1));
    player.skip_to([110.0, 128.0]);
    assert_eq!(player.ask(|it| it.hire(broker, "recruit")), Err(Refusal::OUT_OF_RANGE));
}

#[test]
fn a_party_has_a_limit_of_its_own() {
    let folder = world(&[("areas/extras.toml", EXTRAS)]);
    let server = serve(folder.path(), "modules.mercenaries.per_party = 1");
    let mut players = ["Ada", "Bo"].map(|name| {
        let mut player = Player::named(&server, name);
        let broker = meet_broker(&mut player);
        player.ask(|it| it.hire(broker, "recruit")).unwrap();
        player
    });
    let [ada, bo] = &mut players;
    ada.ask(|it| it.invite_to_party("Bo")).unwrap();
    bo.wait(|client| client.invitations().next().is_some());
    let invitation = bo.client.invitations().next().unwrap().id;
    bo.ask(|it| it.accept_invitation(invitation)).unwrap();
    bo.wait(|client| retinue(client).first().is_some_and(|it| it.duty == Duty::WAITING));
    let broker = ada.find("broker");
    assert_eq!(ada.ask(|it| it.hire(broker, "recruit")), Err(Refusal::PARTY_RETINUE_FULL));
    bo.ask(|it| it.leave_party()).unwrap();
    bo.wait(|client| in_sight(client).len() == 1);
}
