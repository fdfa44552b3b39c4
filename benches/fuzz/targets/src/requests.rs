//! The target `requests`: any requests of three characters to the realm, in the starter world.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use throng_codec::messages::{self, Outcome};
use throng_codec::{EntityId, Envelopes, Key, Message, Wire};
use throng_content::Content;
use throng_core::realm::{Ask, Deed, Enter, OrderKind, Other, Situation, deeds};
use throng_core::{Rulebook, Tuning};
use throng_realm::ledger::{Audit, Goods, Holder, Move, Transaction};
use throng_realm::store::MemoryStore;
use throng_realm::{Account, Answer, Proof, Realm, Request, Rules};

use crate::script::Script;

const NAMES: [&str; 3] = ["Ada", "Bob", "Cy"];

struct Starter {
    book: Arc<Rulebook>,
    /// Those of its creatures and objects, and then of all else that a request can name.
    keys: Vec<Key>,
}

static STARTER: LazyLock<Starter> = LazyLock::new(|| {
    let (content, mut keys) = (Content::starter(), Vec::new());
    macro_rules! list {
        ($($table:ident)*) => {
            $(keys.extend(content.rules.$table.entries().iter().map(|it| Key::of(&it.id)));)*
        };
    }
    list!(creatures objects items recipes quests quest_templates lines spells slots);
    Starter { book: Rulebook::new(content, &Tuning::default()).into(), keys }
});

struct Stage {
    realm: Realm,
    store: MemoryStore,
    now_s: u64,
    asked: u64,
    answered: u64,
}

/// Each request must get one outcome, and the books must balance at the end.
pub fn requests(input: &[u8]) {
    let (mut script, mut stage) = (Script::new(input), Stage::new());
    let mut slain = BTreeSet::new();
    while let Some(step) = script.step() {
        let character = 1 + script.index(NAMES.len()) as u64;
        match step {
            0 => stage.now_s += script.pause_us() / 16,
            1 => {
                let kill = deeds::Slew::new(EntityId(script.number()), key(&mut script), true);
                let (tag, body) = (deeds::Slew::TAG, kill.to_bytes());
                // A shard reports each creature's death once.
                if slain.insert(kill.creature.0) {
                    stage.realm.hear(&Deed::new(character, tag, &body, situation(None)).encoded());
                }
            }
            _ => stage.request(character, &mut script),
        }
        // The others share a round with the next step.
        if step < 12 {
            stage.work();
        }
    }
    stage.work();
    assert_eq!(stage.answered, stage.asked);
    assert_eq!(Audit::of(&stage.store).listed, [""; 0]);
}

impl Stage {
    fn new() -> Self {
        let mut rules = Rules::default();
        (rules.round_gap_us, rules.starting_gold) = (0, 5000);
        let (realm, store) = (Realm::new(rules, 1), MemoryStore::default());
        let mut stage = Self { realm, store, now_s: 1_800_000_000, asked: 0, answered: 0 };
        stage.realm.follow(Arc::clone(&STARTER.book));
        for (name, character) in NAMES.into_iter().zip(1..) {
            let account = stage.call(Request::LogIn(Proof::External(name.into())));
            let login = Account::try_from(account).expect("it is an account").login;
            stage.call(Request::CreateCharacter { login, name: name.into(), state: Vec::new() });
            stage.call(Request::SelectCharacter { login, character });
            let items = STARTER.book.content().rules.items.entries().iter();
            let moves = items.skip(character as usize).step_by(5).map(|item| Move {
                giver: "source:fuzz".parse().expect("it is a source"),
                taker: Holder::Character(character),
                goods: Goods::NewItem {
                    template: item.id.to_string(),
                    count: item.value.stack.min(5).into(),
                    version: 0,
                    data: Vec::new(),
                },
            });
            let (id, reason) = (name.into(), "kit".into());
            stage.call(Request::Post(Transaction { id, reason, moves: moves.collect() }));
            stage.realm.hear(&Enter::new(character, 1, false).encoded());
        }
        stage
    }

    fn call(&mut self, request: Request) -> Answer {
        self.realm.ask(0, request);
        self.work();
        self.realm.take_answers().remove(0).1.expect("the set-up is granted")
    }

    fn request(&mut self, character: u64, script: &mut Script<'_>) {
        let (tag, id) = (script.u8().into(), EntityId(script.number()));
        let other = match script.index(3) {
            0 => None,
            1 => Some(Other::new(id, key(script), 0, 0, 1000, true, false)),
            _ => Some(Other::new(id, Key::NONE, character % 3 + 1, 0, 1000, true, false)),
        };
        let mut body = Vec::new();
        for _ in 0..script.index(12) {
            body.extend(match script.index(4) {
                0 => script.number().to_bytes(),
                1 => key(script).to_bytes(),
                2 => NAMES[script.index(NAMES.len())].to_bytes(),
                _ => script.bytes().to_vec(),
            });
        }
        self.asked += 1;
        let request = messages::Request::new(self.asked, other.map(|it| it.id), tag, &body);
        self.realm.hear(&Ask::new(character, 1, request, situation(other)).encoded());
    }

    fn work(&mut self) {
        self.now_s += 1;
        let now_us = self.now_s * 1_000_000;
        while let Some(job) = self.realm.next_job(now_us, self.now_s).expect("the store is sound") {
            let found = self.store.carry_out(job).expect("no row breaks a constraint");
            self.realm.finish(now_us, Ok(found));
        }
        for order in self.realm.take_orders() {
            let OrderKind::Letter { message, .. } = order.kind else { continue };
            let letters = Envelopes::new(&message).map(|it| it.expect("a letter is readable"));
            self.answered += letters.filter(|it| it.tag == Outcome::TAG).count() as u64;
        }
    }
}

fn key(script: &mut Script<'_>) -> Key {
    STARTER.keys[script.index(STARTER.keys.len())]
}

fn situation(other: Option<Other>) -> Situation<'static> {
    let mut situation = Situation::default();
    (situation.level, situation.class, situation.map) = (5, Key::of("warrior"), Key::of("vale"));
    situation.other = other;
    situation
}
