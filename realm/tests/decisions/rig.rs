//! A realm with its store and its clocks.

use throng_realm::ledger::{Audit, Goods, Holder, Holdings, Move, Receipt, Transaction};
use throng_realm::store::MemoryStore;
use throng_realm::{Account, Answer, Character, Login, Proof, Realm, Refusal, Request, Rules};

pub const DAY_S: u64 = 86_400;

pub struct Rig {
    pub realm: Realm,
    pub store: MemoryStore,
    pub now_s: u64,
    pub jobs: u64,
    posted: u64,
}

impl Rig {
    pub fn new(change: impl FnOnce(&mut Rules)) -> Self {
        let mut rules = Rules::default();
        // Its clock has whole seconds.
        rules.round_gap_us = 0;
        change(&mut rules);
        Self {
            realm: Realm::new(rules, 1),
            store: MemoryStore::default(),
            now_s: 1_800_000_000,
            jobs: 0,
            posted: 0,
        }
    }

    pub fn now_us(&self) -> u64 {
        self.now_s * 1_000_000
    }

    pub fn work(&mut self) {
        while let Some(job) = self.realm.next_job(self.now_us(), self.now_s).unwrap() {
            self.jobs += 1;
            self.realm.finish(self.now_us(), self.store.carry_out(job));
        }
    }

    /// Lets time pass, and the chores be done.
    pub fn wait(&mut self, seconds: u64) {
        self.now_s += seconds;
        self.work();
    }

    /// Asks for all in one round.
    pub fn ask_all(
        &mut self,
        requests: impl IntoIterator<Item = Request>,
    ) -> Vec<Result<Answer, Refusal>> {
        requests.into_iter().for_each(|request| self.realm.ask(0, request));
        self.work();
        self.answers()
    }

    pub fn answers(&mut self) -> Vec<Result<Answer, Refusal>> {
        let answers = self.realm.take_answers().into_iter();
        answers.map(|(_, answer)| answer.map_err(|refused| refused.reason)).collect()
    }

    pub fn ask<T: TryFrom<Answer, Error = Answer>>(
        &mut self,
        request: Request,
    ) -> Result<T, Refusal> {
        self.ask_all([request]).remove(0).map(|answer| answer.try_into().unwrap())
    }

    pub fn log_in(&mut self, id: &str) -> Login {
        self.ask::<Account>(Request::LogIn(Proof::External(id.into()))).unwrap().login
    }

    pub fn create(&mut self, login: Login, name: &str) -> Result<u64, Refusal> {
        self.ask(Request::CreateCharacter { login, name: name.into(), state: vec![] })
            .map(|it: Character| it.id)
    }

    pub fn request(&mut self, moves: &[Move]) -> Request {
        self.posted += 1;
        Request::Post(Transaction {
            id: self.posted.to_string(),
            reason: "test".into(),
            moves: moves.into(),
        })
    }

    pub fn post(&mut self, moves: &[Move]) -> Result<Receipt, Refusal> {
        let request = self.request(moves);
        self.ask(request)
    }

    pub fn holdings(&mut self, holder: &str) -> Holdings {
        self.ask(Request::Holdings(holder.parse().unwrap())).unwrap()
    }

    pub fn gold(&mut self, holder: &str) -> i64 {
        self.holdings(holder).balances.get("gold").copied().unwrap_or(0)
    }
}

/// Every test ends with books that balance.
impl Drop for Rig {
    fn drop(&mut self) {
        assert!(
            std::thread::panicking() || Audit::of(&self.store).listed.is_empty(),
            "{:?}",
            Audit::of(&self.store)
        );
    }
}

fn between(giver: &str, taker: &str, goods: Goods) -> Move {
    let [giver, taker]: [Holder; 2] = [giver, taker].map(|holder| holder.parse().unwrap());
    Move { giver, taker, goods }
}

pub fn pay(giver: &str, taker: &str, amount: u64) -> Move {
    between(giver, taker, Goods::Currency { currency: "gold".into(), amount })
}

pub fn hand(giver: &str, taker: &str, item: u64) -> Move {
    between(giver, taker, Goods::Item(item))
}

pub fn forge(taker: &str) -> Move {
    between(
        "source:smith",
        taker,
        Goods::NewItem { template: "sword".into(), count: 1, version: 1, data: vec![1] },
    )
}
