//! Friends, ignore lists and reports.

use throng_client::deal::{FriendSeen, Friends, Ignored, Room, Said};
use throng_client::{Event, Refusal};
use throng_realm::store::TABLES;
use throng_realm::{Account, Character, Proof, Report, Request};

use super::chat::{EAST_SIDE, WEST_SIDE, WORLD, three};
use crate::stage::Stage;

/// Each as `name tie`, with a star if it is online.
fn friends(stage: &Stage, actor: usize) -> Vec<String> {
    let list = stage.actors[actor].session.latest::<Friends>().unwrap().friends.iter();
    list.map(|it| format!("{} {}{}", it.name, it.tie.name(), "*".repeat(it.is_online.into())))
        .collect()
}

fn take_notices(stage: &mut Stage, actor: usize) -> Vec<bool> {
    stage.actors[actor].take(|event| match event {
        Event::Letter(letter) => letter.get::<FriendSeen>().map(|it| it.friend.is_online),
        _ => None,
    })
}

fn last_line(stage: &Stage, actor: usize) -> u64 {
    stage.actors[actor].session.latest::<Said>().unwrap().line
}

fn count_rows(stage: &Stage, name: &str) -> usize {
    stage.back.store.rows(TABLES.iter().find(|table| table.name == name).unwrap()).count()
}

#[test]
fn friends_both_agree_and_only_then_see_each_other_come_and_go() {
    let (mut stage, [ada, bo, cy]) = three();
    stage.deal(ada, |it| it.befriend("bo")).unwrap();
    stage.deal(cy, |it| it.befriend("Bo")).unwrap();
    assert_eq!(friends(&stage, bo), ["Ada asking", "Cy asking"]);
    stage.deal(bo, |it| it.befriend("Ada")).unwrap();
    assert_eq!([ada, cy].map(|it| friends(&stage, it)), [["Bo friend*"], ["Bo asked"]]);

    // A new connection for the same body is no news.
    let bo = stage.enter("Bo", EAST_SIDE);
    stage.actors[bo].session.close();
    stage.run_ms(500);
    assert_eq!(friends(&stage, ada), ["Bo friend"]);
    assert_eq!(stage.deal(ada, |it| it.whisper("Bo", "hi")), Err(Refusal::OFFLINE));
    stage.enter("Bo", EAST_SIDE);
    assert_eq!([ada, cy].map(|it| take_notices(&mut stage, it)), [vec![false, true], vec![]]);

    stage.crash(WORLD, 1);
    let bo = stage.enter("Bo", EAST_SIDE);
    assert_eq!(friends(&stage, bo), ["Ada friend", "Cy asking"]);
    let ada = stage.enter("Ada", WEST_SIDE);
    assert_eq!(friends(&stage, bo), ["Ada friend*", "Cy asking"]);
    let id = stage.actors[bo].character();
    stage.deal(ada, |it| it.unfriend(id)).unwrap();
    assert_eq!((friends(&stage, ada).len(), friends(&stage, bo)), (0, vec!["Cy asking".into()]));
    assert_eq!(stage.deal(ada, |it| it.unfriend(id)), Err(Refusal::NOT_LISTED));
    stage.audit();
}

#[test]
fn two_who_ask_each_other_in_one_tick_are_friends_and_a_list_has_its_bounds() {
    let (mut stage, [ada, bo, cy]) = three();
    stage.enrol("Di");
    stage.actors[ada].session.befriend("Bo").unwrap();
    stage.deal(bo, |it| it.befriend("Ada")).unwrap();
    stage.deal(ada, |it| it.befriend("Di")).unwrap();
    stage.deal(cy, |it| it.befriend("Ada")).unwrap();
    for (name, refusal) in [
        ("Cy", Refusal::LIST_FULL),
        ("Bo", Refusal::ALREADY_LISTED),
        ("Di", Refusal::ALREADY_LISTED),
        ("Ada", Refusal::ONESELF),
        ("Nobody", Refusal::NO_SUCH_CHARACTER),
    ] {
        assert_eq!(stage.deal(ada, |it| it.befriend(name)), Err(refusal));
    }
    assert_eq!(friends(&stage, ada), ["Bo friend*", "Cy asking", "Di asked"]);
    (0..20).for_each(|_| _ = stage.actors[cy].session.befriend("Ada").unwrap());
    assert_eq!(stage.deal(cy, |it| it.befriend("Ada")), Err(Refusal::BUSY));
}

#[test]
fn to_ignore_somebody_ends_a_friendship_and_silences_it_until_that_is_undone() {
    let (mut stage, [ada, bo, _]) = three();
    stage.deal(ada, |it| it.befriend("Bo")).unwrap();
    stage.deal(bo, |it| it.befriend("Ada")).unwrap();
    stage.deal(bo, |it| it.ignore("Ada")).unwrap();
    assert_eq!(friends(&stage, ada).len(), 0);
    assert_eq!(stage.deal(bo, |it| it.ignore("Cy")), Err(Refusal::LIST_FULL));

    stage.crash(WORLD, 1);
    let [ada, bo] = [("Ada", WEST_SIDE), ("Bo", EAST_SIDE)].map(|it| stage.enter(it.0, it.1));
    let Ignored { outcasts, .. } = stage.actors[bo].session.latest().unwrap();
    assert_eq!(outcasts.iter().map(|it| it.name).collect::<Vec<_>>(), ["Ada"]);
    stage.deal(ada, |it| it.say("a")).unwrap();
    stage.deal(ada, |it| it.say_to_zone("b")).unwrap();
    assert_eq!(stage.deal(ada, |it| it.whisper("Bo", "c")), Err(Refusal::IGNORED));
    assert_eq!(stage.deal(ada, |it| it.befriend("Bo")), Err(Refusal::IGNORED));
    assert_eq!(stage.heard([ada, bo]), [2, 0]);

    let id = stage.actors[ada].character();
    stage.deal(bo, |it| it.unignore(id)).unwrap();
    stage.deal(ada, |it| it.say("d")).unwrap();
    assert_eq!(stage.heard([bo]), [1]);
}

#[test]
fn an_erased_character_leaves_every_list() {
    let (mut stage, [ada, bo, cy]) = three();
    stage.deal(ada, |it| it.befriend("Bo")).unwrap();
    stage.deal(ada, |it| it.ignore("Cy")).unwrap();
    stage.deal(ada, |it| it.join_channel("trade")).unwrap();
    stage.deal(cy, |it| it.ignore("Ada")).unwrap();
    let Account { login, .. } = stage.ask(Request::LogIn(Proof::External("Ada".into())));
    let character = stage.actors[ada].character();
    stage.ask::<Character>(Request::DeleteCharacter { login, character });
    stage.skip(8 * 86_400);
    assert_eq!(friends(&stage, bo).len(), 0);
    stage.deal(cy, |it| it.ignore("Bo")).unwrap();
    assert_eq!(
        ["friendships", "subscriptions", "snubs"].map(|it| count_rows(&stage, it)),
        [0, 0, 1]
    );
}

#[test]
fn a_report_is_the_servers_copy_of_a_line_that_the_reporter_got_and_is_kept_for_a_while() {
    let (mut stage, [ada, bo, cy]) = three();
    stage.deal(ada, |it| it.whisper("Bo", "buy gold")).unwrap();
    let line = last_line(&stage, bo);
    for (actor, line) in [(cy, line), (ada, line), (bo, line + 1)] {
        assert_eq!(stage.deal(actor, |it| it.report_line(line, "")), Err(Refusal::NO_SUCH_LINE));
    }
    assert_eq!(stage.deal(bo, |it| it.report_line(line, "\0")), Err(Refusal::CONTROL_CHARACTER));
    stage.deal(bo, |it| it.report_line(line, "a seller")).unwrap();
    assert_eq!(stage.deal(bo, |it| it.report_line(line, "again")), Err(Refusal::ALREADY_LISTED));

    stage.crash(WORLD, 1);
    let [report] = &stage.ask::<Vec<Report>>(Request::ListReports)[..] else { panic!() };
    let Report { speaker, to, text, reporter, remark, .. } = report;
    assert_eq!([speaker, to, text, reporter, remark], ["Ada", "Bo", "buy gold", "Bo", "a seller"]);
    assert_eq!(
        (report.room, report.speaker_account, report.reporter_account),
        (Room::WHISPER, 1, 2)
    );
    stage.skip(1000);
    assert_eq!(count_rows(&stage, "reports"), 0);
}
