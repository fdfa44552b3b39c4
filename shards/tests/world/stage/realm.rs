//! The realm behind the shards, on a store in memory.

use std::sync::Arc;

use throng_client::{Event, Refusal, RequestId};
use throng_core::Rulebook;
use throng_realm::store::{Job, MemoryStore};
use throng_realm::{Account, Answer, Character, Login, Proof, Realm, Request, Rules};
use throng_shards::{RealmLink, Shard};

use super::{Actor, Stage, UNIX_S};

pub struct Backstage {
    pub realm: Realm,
    pub store: MemoryStore,
    /// A stalled database takes no job.
    pub stalled: bool,
    /// The realm's wall clock is this far ahead of the shards'.
    pub skipped_s: u64,
    pub link: RealmLink,
    job: Option<Job>,
}

/// An account with a character.
#[derive(Clone, Copy)]
pub struct Hero {
    pub login: Login,
    pub id: u64,
}

impl Backstage {
    pub fn new(shards: &[Shard], book: Arc<Rulebook>, run: u64) -> Self {
        let (mut realm, link) = (Realm::new(Rules::default(), run), RealmLink::new(shards));
        realm.follow(book);
        Self { realm, store: MemoryStore::default(), stalled: false, skipped_s: 0, link, job: None }
    }

    pub fn step(&mut self, now_us: u64) {
        let unix_s = UNIX_S + now_us / 1_000_000 + self.skipped_s;
        self.realm.set_time(now_us, unix_s);
        self.link.receive(|batch| self.realm.hear(batch));
        loop {
            self.job = self.job.take().or_else(|| self.realm.next_job(now_us, unix_s).unwrap());
            let Some(job) = self.job.take_if(|_| !self.stalled) else { break };
            self.realm.finish(now_us, self.store.carry_out(job));
        }
        self.link.send(self.realm.take_orders());
    }
}

impl Stage {
    /// Takes no time.
    pub fn ask<T: TryFrom<Answer, Error = Answer>>(&mut self, request: Request) -> T {
        self.back.realm.ask(0, request);
        self.back.step(self.now_us);
        self.back.realm.take_answers().remove(0).1.unwrap().try_into().unwrap()
    }

    pub fn enrol(&mut self, name: &str) -> Hero {
        let Account { login, .. } = self.ask(Request::LogIn(Proof::External(name.into())));
        let Character { id, .. } =
            self.ask(Request::CreateCharacter { login, name: name.into(), state: vec![] });
        Hero { login, id }
    }

    /// Returns the new lease.
    pub fn select(&mut self, Hero { login, id }: Hero) -> u64 {
        self.ask::<Character>(Request::SelectCharacter { login, character: id }).lease
    }

    /// Selects the character and starts connecting. A new one stands at `east_m`.
    pub fn dial_as(&mut self, hero: Hero, east_m: f32) -> usize {
        let lease = self.select(hero);
        self.dial_with(hero.id, Some([east_m, 32.0]), Some(lease))
    }

    pub fn join_as(&mut self, hero: Hero, east_m: f32) -> usize {
        let actor = self.dial_as(hero, east_m);
        self.run_ms(1000);
        actor
    }
}

impl Actor {
    pub fn gold(&self) -> u64 {
        self.session.character().unwrap().holdings.balance("gold")
    }

    pub fn outcome(&self, request: RequestId) -> Option<Result<u64, Refusal>> {
        self.events.iter().find_map(|event| match event {
            Event::Outcome(id, outcome) if *id == request => Some(*outcome),
            _ => None,
        })
    }
}
