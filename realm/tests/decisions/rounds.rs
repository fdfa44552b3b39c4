//! Group commit, and a database that fails at each step of it.

use throng_realm::limits::WAITING_REQUESTS;
use throng_realm::store::{Job, StoreError, Value};
use throng_realm::{Halt, Realm, Refusal, Request, Rules};

use crate::rig::{Rig, forge, pay};

fn unavailable() -> StoreError {
    StoreError::Unavailable("gone".into())
}

#[test]
fn a_thousand_new_characters_take_one_commit_and_a_few_reads() {
    let mut rig = Rig::new(|rules| rules.max_characters = 1000);
    let login = rig.log_in("ada");
    let (jobs, commits) = (rig.jobs, rig.realm.stats().commits);
    let answers = rig.ask_all((0..1000).map(|it| Request::CreateCharacter {
        login,
        name: format!("N{it}"),
        state: vec![],
    }));
    assert!(answers.iter().all(Result::is_ok) && rig.jobs - jobs <= 3);
    assert_eq!(rig.realm.stats().commits, commits + 1);
}

#[test]
fn a_failure_at_each_step_before_or_after_it_takes_effect_gives_one_answer_and_one_transfer() {
    let mut found_committed = 0;
    for failing in 0u32..1 << 8 {
        for takes_effect in [false, true] {
            let mut rig = Rig::new(|_| {});
            let login = rig.log_in("ada");
            let grant = rig.request(&[pay("source:a", "character:1", 5), forge("account:1")]);
            rig.realm.ask(0, Request::CreateCharacter { login, name: "Ada".into(), state: vec![] });
            rig.realm.ask(1, grant);
            for step in 0.. {
                let Some(job) =
                    rig.realm.next_job(rig.now_us() + step * 1_000_000, rig.now_s).unwrap()
                else {
                    break;
                };
                assert!(rig.answers().is_empty());
                let fails = step < 8 && failing >> step & 1 == 1;
                let result = if fails && !takes_effect {
                    Err(unavailable())
                } else {
                    rig.store.carry_out(job)
                };
                rig.realm.finish(rig.now_us(), if fails { Err(unavailable()) } else { result });
                if rig.realm.waiting() == 0 {
                    break;
                }
            }
            assert_eq!(rig.answers().iter().map(Result::is_ok).collect::<Vec<_>>(), [true, true]);
            assert_eq!(rig.realm.take_orders().len(), 2);
            rig.now_s += 1;
            assert_eq!((rig.gold("character:1"), rig.holdings("account:1").items.len()), (105, 1));
            found_committed += rig.realm.stats().found_committed;
        }
    }
    assert!(found_committed > 0);
}

#[test]
fn while_the_database_is_away_requests_wait_up_to_a_bound_and_the_rest_are_refused_as_busy() {
    let mut rig = Rig::new(|_| {});
    for _ in 0..WAITING_REQUESTS + 5 {
        let request = rig.request(&[pay("source:a", "escrow:a", 1)]);
        rig.realm.ask(0, request);
    }
    assert_eq!(rig.answers(), vec![Err(Refusal::BUSY); 5]);
    rig.work();
    assert_eq!(
        (rig.answers().len(), rig.gold("escrow:a")),
        (WAITING_REQUESTS, WAITING_REQUESTS as i64)
    );
}

#[test]
fn a_row_that_the_database_rejects_fails_its_own_request_and_no_other() {
    let mut rig = Rig::new(|_| {});
    for taker in ["escrow:a", "escrow:poison", "escrow:b"] {
        let request = rig.request(&[pay("source:a", taker, 1)]);
        rig.realm.ask(0, request);
    }
    while let Some(job) = rig.realm.next_job(rig.now_us(), rig.now_s).unwrap() {
        let poison = Value::Text("escrow:poison".into());
        let is_bad = matches!(&job, Job::Commit(writes) if writes.iter().flat_map(|it| &it.inserts).any(|row| row.contains(&poison)));
        let result =
            if is_bad { Err(StoreError::Rejected("no".into())) } else { rig.store.carry_out(job) };
        rig.realm.finish(rig.now_us(), result);
    }
    assert_eq!(
        rig.answers().into_iter().map(Result::err).collect::<Vec<_>>(),
        [None, Some(Refusal::NOT_STORED), None]
    );
}

#[test]
fn a_realm_halts_if_another_has_written_or_the_database_has_gone_back() {
    for halt in [Halt::Deposed, Halt::WentBack] {
        let mut rig = Rig::new(|_| {});
        rig.log_in("ada");
        let backup = rig.store.clone();
        rig.log_in("bo");
        if halt == Halt::WentBack {
            rig.store = backup;
        } else {
            let first = std::mem::replace(&mut rig.realm, Realm::new(Rules::default(), 2));
            rig.work();
            rig.realm = first;
        }
        let request = rig.request(&[pay("source:a", "escrow:a", 1)]);
        rig.realm.ask(0, request);
        let job = rig.realm.next_job(rig.now_us(), rig.now_s).unwrap().unwrap();
        rig.realm.finish(rig.now_us(), rig.store.carry_out(job));
        assert_eq!(rig.realm.next_job(rig.now_us(), rig.now_s).err(), Some(halt));
    }
}
