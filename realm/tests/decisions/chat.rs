//! The lounge with a crowd, and with a database that fails.

use throng_codec::deal::{JoinChannel, ReportLine, Room, Said, Say};
use throng_codec::messages::{self, Outcome};
use throng_codec::{Envelopes, Message};
use throng_core::realm::{Ask, Enter, OrderKind};
use throng_realm::store::{Job, StoreError};
use throng_realm::{Character, Refusal, Report, Request};

use crate::rig::Rig;

struct Crowd {
    rig: Rig,
    requests: u64,
}

impl Crowd {
    /// The characters are numbered from one, and each has its first lease.
    fn of(count: u64) -> Self {
        Self::with(Rig::new(|_| {}), count)
    }

    fn with(mut rig: Rig, count: u64) -> Self {
        for number in 1..=count {
            let login = rig.log_in(&number.to_string());
            let character = rig.create(login, &format!("N{number}")).unwrap();
            rig.ask::<Character>(Request::SelectCharacter { login, character }).unwrap();
            rig.realm.hear(&Enter::new(character, 1, false).encoded());
        }
        rig.work();
        Self { rig, requests: 0 }
    }

    fn send<'m, M: Message<'m>>(&mut self, character: u64, message: &M) {
        self.requests += 1;
        let body = message.to_bytes();
        let request = messages::Request::new(self.requests, None, M::TAG, &body);
        self.rig.realm.take_orders();
        self.rig.realm.hear(&Ask::new(character, 1, request, Default::default()).encoded());
    }

    /// Returns the number of the line that was said, or zero.
    fn settle(&mut self) -> Result<u64, Refusal> {
        let mut line = 0;
        for order in self.rig.realm.take_orders() {
            let OrderKind::Letter { message, .. } = order.kind else { continue };
            let envelope = Envelopes::new(&message).next().unwrap().unwrap();
            line = envelope.decode::<Said>().map_or(line, |said| said.line);
            if let Ok(Outcome { refusal, .. }) = envelope.decode() {
                return refusal.map_or(Ok(line), Err);
            }
        }
        panic!("there is no outcome")
    }

    fn say(&mut self, character: u64, room: Room, to: &str) -> Result<u64, Refusal> {
        self.send(character, &Say::new(room, to, "hi"));
        self.settle()
    }

    fn report(&mut self, line: u64) -> Result<u64, Refusal> {
        self.send(2, &ReportLine::new(line, ""));
        self.rig.work();
        self.settle()
    }
}

#[test]
fn the_lounge_follows_a_commit_whose_reply_was_lost_and_none_that_was_rejected() {
    for is_stored in [true, false] {
        let mut crowd = Crowd::of(1);
        crowd.send(1, &JoinChannel::new("trade"));
        let Rig { realm, store, now_s, .. } = &mut crowd.rig;
        while let Some(job) = realm.next_job(*now_s * 1_000_000, *now_s).unwrap() {
            let result = match job {
                Job::Commit(_) if !is_stored => Err(StoreError::Rejected("no".into())),
                Job::Commit(_) => store.carry_out(job).and(Err(StoreError::Unavailable("".into()))),
                _ => store.carry_out(job),
            };
            realm.finish(*now_s * 1_000_000, result);
        }
        assert_eq!(crowd.say(1, Room::CHANNEL, "trade"), Err(Refusal::NOT_IN_ROOM));
        crowd.rig.wait(1);
        assert_eq!(crowd.say(1, Room::CHANNEL, "trade").is_ok(), is_stored);
    }
}

#[test]
fn a_channel_takes_fewer_lines_the_more_members_it_has() {
    let mut crowd = Crowd::of(200);
    (1..=200).for_each(|character| crowd.send(character, &JoinChannel::new("trade")));
    crowd.rig.work();
    // Its burst is 20,000 deliveries, and its rate 10,000 a second.
    for allowed in [100, 50] {
        let said: Vec<_> = (1..=200).map(|it| crowd.say(it, Room::CHANNEL, "trade")).collect();
        assert!(said[..allowed].iter().all(Result::is_ok));
        assert!(said[allowed..].iter().all(|it| *it == Err(Refusal::TOO_NOISY)));
        crowd.rig.wait(1);
    }
}

#[test]
fn the_last_64_lines_can_be_reported_and_an_account_has_20_reports_open() {
    let mut crowd = Crowd::of(2);
    let whisper = |_| {
        crowd.rig.wait(1);
        crowd.say(1, Room::WHISPER, "N2").unwrap()
    };
    let lines: Vec<_> = (0..65).map(whisper).collect();
    assert_eq!(crowd.report(lines[0]), Err(Refusal::NO_SUCH_LINE));
    lines[1..21].iter().for_each(|&line| assert_eq!(crowd.report(line), Ok(0)));
    assert_eq!(crowd.report(lines[21]), Err(Refusal::LIST_FULL));
    let oldest = crowd.rig.ask::<Vec<Report>>(Request::ListReports).unwrap().remove(0);
    assert_eq!(crowd.rig.ask(Request::CloseReport(oldest.id)), Ok(oldest));
    assert_eq!(crowd.report(lines[21]), Ok(0));
}

#[test]
fn requests_that_follow_a_round_closely_gather_for_one_commit() {
    let mut crowd = Crowd::with(Rig::new(|rules| rules.round_gap_us = 2_000_000), 2);
    let commits = crowd.rig.realm.stats().commits;
    for character in [1, 2] {
        crowd.send(character, &JoinChannel::new("trade"));
        assert_eq!(crowd.rig.realm.stats().commits, commits);
        crowd.rig.wait(1);
    }
    assert_eq!((crowd.rig.realm.stats().commits, crowd.rig.realm.waiting()), (commits + 1, 0));
}
