//! The database. It alone outlasts a crash of the server.

use fastrand::Rng;
use throng_realm::ledger::{Goods, Holder, Move, Transaction};
use throng_realm::store::{Found, Job, MemoryStore, StoreError};
use throng_realm::{Account, Login, Proof, Realm, Request, Rules};

use crate::journal::Journal;
use crate::observation::Note;
use crate::server::unix_s;
use crate::{Counts, Fault};

/// What each character starts with. The items are gems.
pub(crate) const STARTING_ITEMS: u64 = 3;
pub(crate) const STARTING_GOLD: u64 = 100;

/// Low enough that gifts run into it.
const MAX_BALANCE: u64 = 220;

pub(crate) fn rules() -> Rules {
    let mut rules = Rules::default();
    (rules.starting_gold, rules.max_balance) = (STARTING_GOLD, MAX_BALANCE);
    rules
}

/// Characters are numbered from one, and so are their accounts.
pub(crate) fn name_of(character: u64) -> String {
    format!("Hero {character}")
}

#[derive(Default)]
pub(crate) struct Database {
    pub store: MemoryStore,
    journal: Journal,
    /// Each character's session.
    pub logins: Vec<Login>,
    /// Until then it answers nothing.
    pub stalled_until_us: u64,
    /// Until then every job fails.
    pub down_until_us: u64,
    /// Until then half of the commits are answered with an error. Half of those take place.
    pub flaky_until_us: u64,
}

impl Database {
    /// One that an earlier run has left, with that many characters.
    pub fn new(characters: u64) -> Self {
        let (mut database, mut realm) = (Self::default(), Realm::new(rules(), 0));
        for character in 1..=characters {
            let mut ask = |request| {
                realm.ask(0, request);
                while let Some(job) = realm.next_job(0, unix_s(0)).expect("it is alone") {
                    if let Job::Commit(writes) = &job {
                        database.journal.follow(writes, &mut Vec::new());
                    }
                    realm.finish(0, database.store.carry_out(job));
                }
                realm.take_answers().remove(0).1.expect("nothing stands against it")
            };
            let account = ask(Request::LogIn(Proof::External(character.to_string())));
            let Account { login, .. } = account.try_into().expect("it is an account");
            ask(Request::CreateCharacter { login, name: name_of(character), state: vec![] });
            let goods =
                Goods::NewItem { template: "gem".into(), count: 1, version: 1, data: vec![7] };
            let kit = Move {
                giver: Holder::Source("kit".into()),
                taker: Holder::Character(character),
                goods,
            };
            let moves = vec![kit; STARTING_ITEMS as usize];
            ask(Request::Post(Transaction {
                id: character.to_string(),
                reason: "kit".into(),
                moves,
            }));
            database.logins.push(login);
        }
        database
    }

    /// The last time at which it failed or kept the realm waiting.
    pub fn troubled_us(&self) -> u64 {
        self.stalled_until_us.max(self.down_until_us).max(self.flaky_until_us)
    }

    pub fn end_faults(&mut self, now_us: u64) {
        for until_us in
            [&mut self.stalled_until_us, &mut self.down_until_us, &mut self.flaky_until_us]
        {
            *until_us = now_us.min(*until_us);
        }
    }

    pub fn carry_out(
        &mut self,
        now_us: u64,
        job: Job,
        random: &mut Rng,
        notes: &mut Vec<Note>,
        fault_counts: &mut Counts,
    ) -> Result<Found, StoreError> {
        let failure = Err(StoreError::Unavailable("the connection broke".into()));
        let loses_reply =
            now_us < self.flaky_until_us && matches!(job, Job::Commit(_)) && random.bool();
        if now_us < self.down_until_us || loses_reply && random.bool() {
            return failure;
        }
        if let Job::Commit(writes) = &job {
            self.journal.follow(writes, notes);
        }
        let found = self.store.carry_out(job).expect("the realm keeps the constraints");
        fault_counts.add(Fault::LostCommitReply.name(), loses_reply.into());
        if loses_reply { failure } else { Ok(found) }
    }
}
