//! Who hears a line, and what a speaker may do.

use throng_client::deal::{Channels, Muted, Room, Said, Say};
use throng_client::{Event, Input, Options, Refusal, Session};
use throng_realm::{Mute, Request, Who};

use crate::stage::{Actor, EAST, Stage, UNIX_S};

pub const WORLD: &str = r#"
maps.hall.file = "hall.map"
zones.square = { map = "field", at = [120, 28], size = [16, 8] }

[social]
say_range_m = 10
line_bytes = 12
burst = 8
line_interval_s = 2
channels = 2
friends = 2
ignores = 1
report_s = 1000
"#;

pub const WEST_SIDE: [f32; 2] = [124.5, 32.5];
pub const EAST_SIDE: [f32; 2] = [133.5, 32.5];

/// Ada and Bo are 9 m apart in the square, on two shards. Cy is outside it, 11 m from Ada.
pub fn three() -> (Stage, [usize; 3]) {
    let mut stage = Stage::playing(WORLD);
    let places = [("Ada", WEST_SIDE), ("Bo", EAST_SIDE), ("Cy", [113.5, 32.5])];
    let actors = places.map(|(name, place)| stage.enter(name, place));
    (stage, actors)
}

impl Actor {
    /// Each as `room/to name: text`. Other letters stay.
    pub fn take_lines(&mut self) -> Vec<String> {
        self.take(|event| {
            let Event::Letter(letter) = event else { return None };
            let Said { room, to, name, text, .. } = letter.get()?;
            Some(format!("{}/{to} {name}: {text}", room.name()))
        })
    }
}

impl Stage {
    /// How many lines each has received since the last look.
    pub fn heard<const N: usize>(&mut self, actors: [usize; N]) -> [usize; N] {
        actors.map(|actor| self.actors[actor].take_lines().len())
    }

    pub fn mute(&mut self, name: &str, seconds: Option<u64>) {
        let now_s = UNIX_S + self.now_us / 1_000_000 + self.back.skipped_s;
        let mute = seconds.map(|it| Mute { until_s: now_s + it, reason: "spam".into() });
        let request = Request::SetMute(Who::External(name.into()), mute.clone());
        assert_eq!(self.ask::<Option<Mute>>(request), mute);
        self.run_ms(100);
    }
}

#[test]
fn a_line_carries_over_a_border_as_far_as_its_range_and_needs_no_database() {
    let (mut stage, [ada, bo, cy]) = three();
    stage.back.stalled = true;
    stage.actors[cy].session.join_channel("stuck").unwrap();
    stage.deal(ada, |it| it.say("Grüß dich")).unwrap();
    for actor in [ada, bo] {
        assert_eq!(stage.actors[actor].take_lines(), ["nearby/ Ada: Grüß dich"]);
    }
    assert_eq!(stage.heard([cy]), [0]);

    stage.deal(cy, |it| it.whisper("BO", "psst")).unwrap();
    assert_eq!(stage.actors[bo].take_lines(), ["whisper/Bo Cy: psst"]);
    assert_eq!(stage.heard([ada, cy]), [0, 1]);
    // What has not been committed does not count.
    assert_eq!(stage.deal(cy, |it| it.say_to_channel("stuck", "hi")), Err(Refusal::NOT_IN_ROOM));
}

#[test]
fn a_zone_is_heard_by_those_who_are_in_it_now_and_in_the_same_instance() {
    let (mut stage, all @ [ada, bo, cy]) = three();
    stage.deal(ada, |it| it.say_to_zone("a")).unwrap();
    assert_eq!(stage.heard(all), [1, 1, 0]);

    stage.actors[bo].input = Input::walking(EAST);
    stage.run_until(|stage| stage.actors[bo].east_m() > 138.0);
    stage.stand_still();
    stage.deal(ada, |it| it.say_to_zone("b")).unwrap();
    assert_eq!(stage.heard(all), [1, 0, 0]);
    stage.deal(cy, |it| it.say_to_zone("c")).unwrap();
    assert_eq!(stage.heard(all), [0, 1, 1]);

    for (actor, copy) in [(ada, 1), (bo, 1), (cy, 2)] {
        stage.teleport(actor, 1, copy, [4.0, 4.0]);
    }
    stage.run_ms(1000);
    stage.deal(ada, |it| it.say_to_zone("d")).unwrap();
    stage.deal(ada, |it| it.say("e")).unwrap();
    assert_eq!(stage.heard(all), [2, 2, 0]);
}

#[test]
fn channels_have_their_members_in_any_spelling_and_outlast_a_crash() {
    let (mut stage, all @ [ada, bo, _]) = three();
    stage.deal(ada, |it| it.join_channel("Trade")).unwrap();
    stage.deal(bo, |it| it.join_channel("TRADE")).unwrap();
    stage.deal(bo, |it| it.join_channel("help")).unwrap();
    for (name, refusal) in [
        ("trade", Refusal::ALREADY_LISTED),
        ("third", Refusal::LIST_FULL),
        ("a\nb", Refusal::NAME_SYMBOLS),
    ] {
        assert_eq!(stage.deal(bo, |it| it.join_channel(name)), Err(refusal));
    }
    stage.deal(ada, |it| it.say_to_channel("tRade", "ore")).unwrap();
    assert_eq!(stage.heard(all), [1, 1, 0]);

    stage.crash(WORLD, 1);
    let [ada, bo] = ["Ada", "Bo"].map(|name| stage.enter(name, WEST_SIDE));
    let Channels { names, .. } = stage.actors[bo].session.latest().unwrap();
    assert_eq!(names.iter().collect::<Vec<_>>(), ["help", "trade"]);
    stage.deal(ada, |it| it.say_to_channel("Trade", "more")).unwrap();
    assert_eq!(stage.actors[bo].take_lines(), ["channel/trade Ada: more"]);
    stage.deal(bo, |it| it.leave_channel("Trade")).unwrap();
    assert_eq!(stage.deal(bo, |it| it.leave_channel("Trade")), Err(Refusal::NOT_LISTED));
    stage.deal(ada, |it| it.say_to_channel("trade", "gone?")).unwrap();
    assert_eq!(stage.heard([bo]), [0]);
}

#[test]
fn a_bad_line_is_refused_with_its_reason_and_nobody_hears_it() {
    let (mut stage, all @ [ada, ..]) = three();
    let bad = [
        (Room::NEARBY, "", "1234567890üx", Refusal::TEXT_TOO_LONG),
        (Room::NEARBY, "", "a\nb", Refusal::CONTROL_CHARACTER),
        (Room::ZONE, "", "a\u{202e}b", Refusal::CONTROL_CHARACTER),
        (Room::ZONE, "", "  ", Refusal::NO_TEXT),
        (Room::WHISPER, "Nobody", "hi", Refusal::OFFLINE),
        (Room::WHISPER, "ada", "hi", Refusal::ONESELF),
        (Room::PARTY, "", "hi", Refusal::NOT_IN_ROOM),
        (Room::GUILD, "", "hi", Refusal::NOT_IN_ROOM),
        (Room::CHANNEL, "trade", "hi", Refusal::NOT_IN_ROOM),
        (Room(9), "", "hi", Refusal::MALFORMED),
    ];
    for (room, to, text, refusal) in bad {
        assert_eq!(stage.deal(ada, |it| it.request(None, &Say::new(room, to, text))), Err(refusal));
    }
    assert_eq!(stage.heard(all), [0; 3]);
    stage.deal(ada, |it| it.say("1234567890ü")).unwrap();
}

#[test]
fn a_speaker_has_a_burst_and_then_a_rate_also_while_the_database_stalls() {
    let (mut stage, [ada, bo, cy]) = three();
    stage.back.stalled = true;
    stage.actors[cy].session.join_channel("stuck").unwrap();
    for (pause_ms, allowed) in [(0, 8), (4000, 2)] {
        stage.run_ms(pause_ms);
        let said: Vec<_> =
            (0..30).map(|it| stage.actors[ada].session.say(&it.to_string()).unwrap()).collect();
        stage.run_ms(200);
        let outcomes: Vec<_> =
            said.iter().map(|&it| stage.actors[ada].outcome(it).unwrap()).collect();
        assert!(outcomes[allowed..].iter().all(|it| *it == Err(Refusal::TOO_SOON)));
        let lines: Vec<_> = (0..allowed).map(|it| format!("nearby/ Ada: {it}")).collect();
        assert_eq!(stage.actors[bo].take_lines(), lines);
    }
}

#[test]
fn a_mute_is_told_outlasts_a_crash_and_ends_when_it_is_over_or_lifted() {
    let (mut stage, [ada, bo, _]) = three();
    stage.mute("Ada", Some(600));
    assert_eq!(stage.deal(ada, |it| it.whisper("Bo", "hi")), Err(Refusal::MUTED));
    stage.deal(bo, |it| it.say("quiet")).unwrap();
    assert_eq!(stage.heard([ada, bo]), [1, 1]);

    stage.crash(WORLD, 1);
    let ada = stage.enter("Ada", WEST_SIDE);
    assert_eq!(stage.actors[ada].session.latest::<Muted>().unwrap().reason, "spam");
    assert_eq!(stage.deal(ada, |it| it.say("hi")), Err(Refusal::MUTED));
    stage.back.skipped_s += 600;
    stage.deal(ada, |it| it.say("over")).unwrap();
    stage.mute("Ada", Some(600));
    stage.mute("Ada", None);
    assert_eq!(stage.actors[ada].session.latest::<Muted>().unwrap().until_s, 0);
    stage.deal(ada, |it| it.say("lifted")).unwrap();
}

#[test]
fn a_line_whose_outcome_is_lost_is_unconfirmed_and_not_said_again_after_the_resume() {
    let mut stage = Stage::playing(WORLD);
    let (bo, hero) = (stage.enter("Bo", EAST_SIDE), stage.enrol("Ada"));
    let (ada, server) = (stage.dial_as(hero, 126.0), ([127, 0, 0, 1], 1).into());
    let token = |stage: &mut Stage| {
        let lease = stage.select(hero);
        stage.token(hero.id, Some(WEST_SIDE), Some(lease))
    };
    let mut options = Options::default();
    (options.resume_s, options.timeout_ms) = (60, 1500);
    stage.actors[ada].session = Session::new(token(&mut stage), server, options, 1);
    stage.run_ms(800);

    stage.actors[ada].deaf = true;
    let lost = stage.actors[ada].session.say("once").unwrap();
    stage.run_until(|stage| stage.actors[ada].session.is_interrupted());
    assert_eq!(stage.actors[ada].outcome(lost), Some(Err(Refusal::UNCONFIRMED)));
    let token = token(&mut stage);
    stage.actors[ada].deaf = false;
    stage.actors[ada].session.resume(token, server, 2);
    stage.deal(ada, |it| it.say_to_zone("back")).unwrap();
    assert_eq!(stage.actors[bo].take_lines(), ["nearby/ Ada: once", "zone/ Ada: back"]);
    stage.deal(bo, |it| it.say_to_zone("welcome")).unwrap();
    assert_eq!(stage.heard([ada]), [2]);
}
