//! A realm decides the same on a real store as on the one in memory, although replies get lost.

use fastrand::Rng;
use throng_realm::ledger::{Audit, Goods, Holder, Move, Transaction};
use throng_realm::store::sql::{IfMissing, Snapshot, SqlStore};
use throng_realm::store::{Found, Job, MemoryStore, StoreError};
use throng_realm::{Answer, Login, Proof, Realm, Refused, Request, Rules};

use super::site::{Site, block_on};

on_both_engines!(a_realm_decides_as_it_does_in_memory);

const PLAYERS: u64 = 30;

fn request(rng: &mut Rng, step: u64, login: Login) -> Request {
    let (character, name) = (rng.u64(1..=PLAYERS), format!("Hero{}", rng.u32(..99)));
    let mut holder = || match rng.u8(..8) {
        0 => Holder::Sink("tax".into()),
        1 | 2 => Holder::Escrow("bank".into()),
        3 | 4 => Holder::Source("shop".into()),
        _ => Holder::Character(rng.u64(1..=PLAYERS)),
    };
    let (giver, taker) = (holder(), holder());
    let goods = match rng.u8(..4) {
        0 => Goods::NewItem { template: "sword".into(), count: 1, version: 1, data: vec![0, 255] },
        1 => Goods::Item(rng.u64(..20)),
        _ => Goods::Currency { currency: "gold".into(), amount: rng.u64(..60) },
    };
    match rng.u8(..20) {
        0..3 => Request::CreateCharacter { login, name, state: vec![] },
        3 => Request::RenameCharacter { login, character, name },
        4 => Request::DeleteCharacter { login, character },
        5 => Request::Holdings(giver),
        _ => {
            let (id, moves) =
                (format!("{step}-{}", rng.u8(..)), vec![Move { giver, taker, goods }]);
            Request::Post(Transaction { id, reason: "test".into(), moves })
        }
    }
}

async fn play(
    mut carry_out: impl AsyncFnMut(Job) -> Result<Found, StoreError>,
) -> Vec<(u64, Result<Answer, Refused>)> {
    let mut rules = Rules::default();
    (rules.journal_s, rules.deletion_grace_s) = (10, 3);
    let (mut realm, mut rng, mut now_us) = (Realm::new(rules, u64::MAX), Rng::with_seed(4), 0);
    for player in 0..PLAYERS {
        realm.ask(player, Request::LogIn(Proof::External(player.to_string())));
    }
    let mut answers = Vec::new();
    for step in 1..=40 {
        for ticket in step * 1000..step * 1000 + rng.u64(..120) {
            if let Some((_, Ok(Answer::Account(account)))) =
                answers.get(rng.usize(..PLAYERS as usize))
            {
                realm.ask(ticket, request(&mut rng, step, account.login));
            }
        }
        while realm.waiting() > 0 {
            now_us += 500_000;
            let Some(job) = realm.next_job(now_us, step).unwrap() else { continue };
            let is_commit = matches!(job, Job::Commit(_));
            let result = carry_out(job).await;
            let lost = StoreError::Unavailable("lost".into());
            realm.finish(now_us, if is_commit && rng.u8(..4) == 0 { Err(lost) } else { result });
        }
        answers.append(&mut realm.take_answers());
    }
    assert!(realm.stats().found_committed > 0);
    answers
}

fn a_realm_decides_as_it_does_in_memory(site: Site) {
    block_on(async {
        let mut memory = MemoryStore::default();
        let mut store = SqlStore::open(&site.database(), IfMissing::Create).await.unwrap();
        let expected = play(async |job| memory.carry_out(job)).await;
        assert_eq!(play(async |job| store.carry_out(job).await).await, expected);

        let mut snapshot = Snapshot::open(&site.database()).await.unwrap();
        let findings = snapshot.verify().await.unwrap().findings;
        assert_eq!(findings, Audit::of(&memory));
        assert_eq!(findings.listed, [""; 0]);
        assert!(findings.characters > 0 && findings.items > 0, "{findings:?}");
        assert!((1..findings.transactions).contains(&findings.journalled), "{findings:?}");
    });
}
