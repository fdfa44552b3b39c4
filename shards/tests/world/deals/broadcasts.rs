//! Chat for many, and more of it than a shard can take.

use throng_client::deal::Announcement;
use throng_client::{Gift, Refusal};
use throng_codec::Message;
use throng_core::realm::{Order, OrderKind, Reach};
use throng_realm::{Announced, Request};
use throng_shards::Counter;

use super::chat::{WORLD, three};
use crate::stage::{Stage, at_each_step_of_its_hand_off};

/// As the realm would for a line to so many others, and last to the actor.
fn broadcast(stage: &mut Stage, others: u64, actor: usize, text: &str) {
    let receivers = (1000..1000 + others).chain([stage.actors[actor].character()]).collect();
    let message = Announcement::new(text).encoded().into();
    let kind = OrderKind::Chat { reach: Reach::Public, message, receivers };
    stage.back.link.send(vec![Order::new(0, kind)]);
}

fn announced(stage: &Stage, actor: usize) -> Option<&str> {
    stage.actors[actor].session.latest::<Announcement>().map(|it| it.text)
}

#[test]
fn an_announcement_reaches_everyone_while_the_database_stalls() {
    let (mut stage, all) = three();
    stage.back.stalled = true;
    assert_eq!(stage.ask::<Announced>(Request::Announce("Back at six".into())).receivers, 3);
    stage.run_ms(100);
    assert_eq!(all.map(|actor| announced(&stage, actor)), [Some("Back at six"); 3]);
    assert_eq!(stage.total(Counter::ChatDelivered), 3);
}

#[test]
fn a_long_broadcast_is_spread_over_ticks_and_gifts_and_whispers_pass_it() {
    let (mut stage, [ada, bo, _]) = three();
    // Each home has 10,000 of them, and takes 128 a tick, which is 1.3 s.
    broadcast(&mut stage, 20_000, bo, "last");
    stage.deal(ada, |it| it.give(&Gift::to("Bo").currency("gold", 5))).unwrap();
    stage.deal(ada, |it| it.whisper("Bo", "for you")).unwrap();
    assert_eq!((stage.actors[bo].gold(), stage.heard([bo])), (105, [1]));
    stage.run_ms(700);
    assert_eq!(announced(&stage, bo), None);
    stage.run_ms(500);
    assert_eq!((announced(&stage, bo), stage.total(Counter::ChatDropped)), (Some("last"), 0));
}

#[test]
fn a_flood_is_dropped_and_counted_and_other_kinds_of_chat_go_on() {
    let (mut stage, [ada, bo, _]) = three();
    // The fifth finds 40,000 waiting at each home.
    (0..6).for_each(|_| broadcast(&mut stage, 20_000, bo, "flood"));
    stage.ask::<Announced>(Request::Announce("calm down".into()));
    stage.deal(ada, |it| it.whisper("Bo", "still here")).unwrap();
    assert_eq!((stage.heard([bo]), announced(&stage, bo)), ([1], Some("calm down")));
    assert_eq!(stage.total(Counter::ChatDropped), 2 * 20_001);
}

#[test]
fn a_client_that_falls_behind_loses_chat_and_keeps_its_connection_and_its_letters() {
    let (mut stage, [ada, bo, _]) = three();
    stage.actors[bo].deaf = true;
    (0..500).for_each(|_| broadcast(&mut stage, 0, bo, &"x".repeat(400)));
    stage.run_ms(200);
    stage.deal(ada, |it| it.give(&Gift::to("Bo").currency("gold", 5))).unwrap();
    stage.actors[bo].deaf = false;
    stage.run_until(|stage| stage.actors[bo].gold() == 105);
    let [delivered, dropped] =
        [Counter::ChatDelivered, Counter::ChatDropped].map(|it| stage.total(it));
    assert!(delivered + dropped == 500 && dropped > 400, "{delivered} {dropped}");
    assert_eq!(stage.actors[bo].take_letters().len() as u64, delivered);
}

#[test]
fn lines_at_each_step_of_a_hand_off_arrive_once_and_in_order() {
    let set_up = || {
        let mut stage = Stage::playing(WORLD);
        stage.enter("Bo", [131.0, 30.0]);
        let actor = stage.enter("Ada", [127.5, 32.0]);
        (stage, actor)
    };
    at_each_step_of_its_hand_off(set_up, |stage, ada| {
        for text in ["1", "2", "3"] {
            stage.actors[0].session.whisper("Ada", text).unwrap();
            stage.run_ms(12);
        }
        assert_eq!(stage.deal(ada, |it| it.say("")), Err(Refusal::NO_TEXT));
        assert_eq!(
            stage.actors[ada].take_lines(),
            [1, 2, 3].map(|it| format!("whisper/Ada Bo: {it}"))
        );
    });
}
