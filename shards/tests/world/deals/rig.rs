//! Characters who deal.

use throng_client::deal::{Asked, Letter};
use throng_client::{Event, Holdings, Item, Refusal, Session};
use throng_realm::ledger::{Audit, Goods, Holder, Move, Receipt, Transaction};
use throng_realm::{Account, Character, Proof, Request};

use crate::stage::{Actor, Hero, Stage};

impl Stage {
    /// Joins as the character of that name. If it is new, it has 100 gold and stands at `position_m`.
    pub fn enter(&mut self, name: &str, position_m: [f32; 2]) -> usize {
        let Account { login, .. } = self.ask(Request::LogIn(Proof::External(name.into())));
        let known = self.ask::<Vec<Character>>(Request::ListCharacters(login)).pop();
        let hero = known.map_or_else(|| self.enrol(name), |it| Hero { login, id: it.id });
        let lease = self.select(hero);
        let actor = self.dial_with(hero.id, Some(position_m), Some(lease));
        self.run_ms(800);
        actor
    }

    /// Makes a request, and waits for its outcome.
    pub fn deal(
        &mut self,
        actor: usize,
        ask: impl FnOnce(&mut Session) -> Asked,
    ) -> Result<(), Refusal> {
        let request = ask(&mut self.actors[actor].session).unwrap();
        self.run_until(|stage| stage.actors[actor].outcome(request).is_some());
        // Others hear of it too.
        self.run_ms(120);
        self.actors[actor].outcome(request).unwrap().map(drop)
    }

    /// An operator gives a new stack. Returns its id.
    pub fn grant(&mut self, actor: usize, template: &str, count: u32) -> u64 {
        let goods = Goods::NewItem { template: template.into(), count, version: 0, data: vec![] };
        self.grant_goods(actor, goods).items[0]
    }

    pub fn grant_gold(&mut self, actor: usize, amount: u64) {
        self.grant_goods(actor, Goods::Currency { currency: "gold".into(), amount });
    }

    /// The gold of any holder, such as `sink:repairs`.
    pub fn gold_of(&mut self, holder: &str) -> i64 {
        let holdings: throng_realm::ledger::Holdings =
            self.ask(Request::Holdings(holder.parse().unwrap()));
        holdings.balances.get("gold").copied().unwrap_or(0)
    }

    /// The realm's clock jumps, and its chores are done.
    pub fn skip(&mut self, seconds: u64) {
        self.back.skipped_s += seconds;
        self.run_ms(5500);
    }

    pub fn audit(&self) {
        assert_eq!(Audit::of(&self.back.store).listed, [""; 0]);
    }

    fn grant_goods(&mut self, actor: usize, goods: Goods) -> Receipt {
        let taker = Holder::Character(self.actors[actor].character());
        let moves = vec![Move { giver: Holder::Source("test".into()), taker, goods }];
        let id = self.now_us.to_string();
        let receipt = self.ask(Request::Post(Transaction { id, reason: "grant".into(), moves }));
        self.run_ms(100);
        receipt
    }
}

impl Actor {
    pub fn character(&self) -> u64 {
        self.session.character().unwrap().id
    }

    pub fn holdings(&self) -> &Holdings {
        &self.session.character().unwrap().holdings
    }

    pub fn item(&self, id: u64) -> &Item {
        &self.holdings().items[&id]
    }

    /// The oldest of that template.
    pub fn first(&self, template: &str) -> u64 {
        self.holdings().stacks(template).next().unwrap().0
    }

    /// The sizes of its stacks of that template, oldest first.
    pub fn stacks(&self, template: &str) -> Vec<u32> {
        self.holdings().stacks(template).map(|(_, item)| item.count).collect()
    }

    pub fn take_letters(&mut self) -> Vec<Letter> {
        self.take(|event| if let Event::Letter(it) = event { Some(it.clone()) } else { None })
    }
}
