//! The database. It alone outlasts a crash of the server.

use fastrand::Rng;
use throng_codec::{List, Reader, Wire};
use throng_core::realm::Kept;
use throng_realm::ledger::{Goods, Holder, Move, Transaction};
use throng_realm::store::{Cells, Found, Job, MemoryStore, StoreError, Table, Value};
use throng_realm::{Account, Login, Proof, Realm, Request, Rules};

use crate::observation::{Note, Saved};
use crate::server::{FIELDS, KEPT_FIELD, unix_s};
use crate::{Counts, Fault};

/// What each character starts with. The first has the items 1 to this, and so on.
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
            for write in writes {
                let rows = write.inserts.iter().chain(&write.updates);
                notes.extend(rows.filter_map(|cells| note(write.table, cells)));
            }
        }
        let found = self.store.carry_out(job).expect("the realm keeps the constraints");
        fault_counts.add(Fault::LostCommitReply.name(), loses_reply.into());
        if loses_reply { failure } else { Ok(found) }
    }
}

/// What the checkers are told of a row that is committed.
fn note(table: &Table, cells: &Cells) -> Option<Note> {
    let cell = |name| Some(&cells[table.columns.iter().position(|it| it.name == name)?]);
    let number = |name| if let Value::Integer(it) = cell(name)? { Some(*it) } else { None };
    match (table.name, cell("id"), cell("kept")) {
        ("transactions", Some(Value::Text(id)), _) => {
            Some(Note::Committed(number("number")? as u64, id.clone()))
        }
        ("saves", _, Some(Value::Bytes(kept))) => {
            let kept = List::<Kept<'_>>::read(&mut Reader::new(kept)).ok()?;
            let bytes = |name| Some(kept.iter().find(|kept| kept.name == name)?.bytes);
            let field = u16::from_le_bytes(bytes(FIELDS[KEPT_FIELD].0)?.try_into().ok()?);
            let health = bytes("vitals")?.first_chunk().map_or(0, |&it| u32::from_le_bytes(it));
            let position = number("x").zip(number("y")).map(|(x, y)| [x as i32, y as i32]);
            let saved = Saved { position, field, health };
            Some(Note::Saved(number("character")? as u64, saved))
        }
        _ => None,
    }
}
