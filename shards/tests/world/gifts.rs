//! Characters give things to each other, over the wire and across borders.

use throng_client::{Channel, CloseReason, Event, Gift, Refusal, RequestError};
use throng_codec::deal::Give;
use throng_codec::{Message, Wire, Writer, messages};
use throng_core::realm::{Save, State};
use throng_realm::ledger::{Audit, Goods, Holder, Move, Receipt, Transaction};
use throng_realm::{Character, Request};
use throng_shards::Counter;

use crate::stage::{Hero, Stage, at_each_step_of_its_hand_off, field};

fn grant_sword(stage: &mut Stage, hero: Hero) -> u64 {
    let goods = Goods::NewItem { template: "sword".into(), count: 1, version: 2, data: vec![9] };
    let grant =
        Move { giver: Holder::Source("smith".into()), taker: Holder::Character(hero.id), goods };
    let transaction =
        Transaction { id: "sword".into(), reason: "grant".into(), moves: vec![grant] };
    stage.ask::<Receipt>(Request::Post(transaction)).items[0]
}

fn holds(stage: &Stage, actor: usize, item: u64) -> bool {
    stage.actors[actor].session.character().unwrap().holdings.items.contains_key(&item)
}

#[test]
fn a_player_learns_a_name_across_a_border_and_gives_gold_and_an_item_to_it() {
    let mut stage = Stage::new(field(), 2);
    let [ada, bo] = ["Ada", "Bö"].map(|name| stage.enrol(name));
    let sword = grant_sword(&mut stage, ada);
    let [giver, taker] =
        [(ada, 120.0), (bo, 136.0)].map(|(hero, east_m)| stage.join_as(hero, east_m));
    let other = stage.actors[taker].id();
    stage.actors[giver].session.request_name(other).unwrap();
    stage.run_ms(300);
    assert!(stage.actors[giver].events.contains(&Event::Name(other, "Bö".into())));

    let gift = Gift::to("BO\u{308}").currency("gold", 30).item(sword);
    let [first, second] = [(); 2].map(|()| stage.actors[giver].session.give(&gift).unwrap());
    stage.run_ms(300);
    let transaction = stage.actors[giver].outcome(first).unwrap().unwrap();
    assert_eq!(stage.actors[giver].outcome(second), Some(Err(Refusal::NOT_HELD)));
    assert_eq!(
        [giver, taker].map(|it| (stage.actors[it].gold(), holds(&stage, it, sword))),
        [(70, false), (130, true)]
    );
    let Some(Event::Holdings(change)) = stage.actors[taker].events.last() else { panic!() };
    assert_eq!(
        (change.transaction, change.by.as_deref(), change.amounts["gold"]),
        (transaction, Some("Ada"), 30)
    );
    assert_eq!(stage.actors[taker].session.character().unwrap().holdings.items[&sword].data, [9]);
}

#[test]
fn gifts_at_each_step_of_a_hand_off_count_once_and_are_told_in_order() {
    let set_up = || {
        let mut stage = Stage::new(field(), 2);
        let hero = stage.enrol("Ada");
        let actor = stage.join_as(hero, 127.5);
        (stage, actor)
    };
    at_each_step_of_its_hand_off(set_up, |stage, actor| {
        for _ in 0..10 {
            stage.actors[actor].session.give(&Gift::to_own_account().currency("gold", 3)).unwrap();
            stage.run_ms(8);
        }
        stage.run_ms(300);
        let changes = stage.actors[actor].events.iter().filter_map(|event| match event {
            Event::Holdings(change) if !change.of_account => Some(change.amounts["gold"]),
            _ => None,
        });
        assert_eq!(changes.collect::<Vec<_>>(), [-3; 10]);
        assert_eq!(stage.actors[actor].session.character().unwrap().account.balance("gold"), 30);
    });
}

#[test]
fn the_database_stalls_while_a_player_gives_an_item_away_and_logs_in_twice() {
    let mut stage = Stage::new(field(), 2);
    let [ada, bo] = ["Ada", "Bo"].map(|name| stage.enrol(name));
    let sword = grant_sword(&mut stage, ada);
    let [first, taker] =
        [(ada, 120.0), (bo, 136.0)].map(|(hero, east_m)| stage.join_as(hero, east_m));

    stage.back.stalled = true;
    let request = stage.actors[first].session.give(&Gift::to("Bo").item(sword)).unwrap();
    stage.teleport(first, 0, 0, [200.0, 32.0]);
    stage.run_ms(6000);
    assert!(stage.actors[first].outcome(request).is_none() && !holds(&stage, taker, sword));
    stage.actors[first].session.close();
    for ticket in 0..2 {
        stage
            .back
            .realm
            .ask(ticket, Request::SelectCharacter { login: ada.login, character: ada.id });
    }
    stage.run_ms(2000);
    assert!(stage.back.realm.take_answers().is_empty());

    stage.back.stalled = false;
    stage.step();
    let logins = stage.back.realm.take_answers().into_iter().map(|(_, answer)| {
        let lease = Character::try_from(answer.unwrap()).unwrap().lease;
        stage.dial_with(ada.id, None, Some(lease))
    });
    let [second, third] = logins.collect::<Vec<_>>()[..] else { panic!() };
    stage.run_ms(1000);
    assert_eq!(stage.actors[second].closed().unwrap().reason, CloseReason::REPLACED);
    assert_eq!((stage.actors[third].east_m(), stage.total(Counter::Characters)), (200.0, 2));
    assert!(!holds(&stage, third, sword) && holds(&stage, taker, sword));

    // A save of the first stay that was held up on its way.
    let (stale, mut batch) =
        (Save::new(ada.id, 1, 99, State::new("field", None, Default::default())), Vec::new());
    Writer::append(&mut batch, |writer| stale.encode(writer));
    stage.back.realm.hear(&batch);
    stage.run_ms(300);
    assert_eq!(
        (stage.back.realm.stats().saves_refused, Audit::of(&stage.back.store).problems),
        (1, 0)
    );
}

#[test]
fn requests_beyond_the_limits_are_refused_with_a_reason_and_change_nothing() {
    let mut stage = Stage::new(field(), 1);
    let hero = stage.enrol("Ada");
    let (actor, visitor) = (stage.join_as(hero, 5.0), stage.join_at(5.0));
    let gift = Gift::to_own_account().currency("gold", 1);
    assert_eq!(stage.actors[visitor].session.give(&gift), Err(RequestError::NoCharacter));
    let session = &mut stage.actors[actor].session;
    assert_eq!(
        session.give(&(0..3000).fold(gift.clone(), Gift::item)),
        Err(RequestError::TooLarge)
    );
    assert_eq!(std::iter::from_fn(|| session.give(&gift).ok()).count(), 64);
    assert_eq!(session.give(&gift), Err(RequestError::TooMany));

    // A client of its own making ignores all that.
    stage.back.stalled = true;
    stage.run_ms(100);
    for request in 0..300 {
        for it in [actor, visitor] {
            let body = Give::new(false, None, "gold", 1, Default::default()).to_bytes();
            let give = messages::Request::new(request, None, Give::TAG, &body);
            stage.actors[it].session.send(Channel::Ordered, &give).unwrap();
        }
    }
    stage.run_ms(500);
    assert_eq!(stage.actors[actor].gold(), 100);
    stage.back.stalled = false;
    stage.run_ms(500);
    let refused = stage.total(Counter::RequestsRefused) + stage.back.realm.stats().refused;
    let committed = 100 - stage.actors[actor].gold();
    assert!(committed >= 64 && refused + committed == 664, "{refused} {committed}");
    assert_eq!(stage.actors[actor].session.open_requests().len(), 0);
}
