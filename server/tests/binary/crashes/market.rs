//! Bots on the SDK that deal in every way, and remember every transaction that they saw confirmed.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};
use throng_client::bots::{Business, Dealer};
use throng_client::game::Status;
use throng_client::{Client, Event, Gift, Holdings, Input, Key, Options, RequestId};

use crate::rig::{Server, eventually};

const TRADERS: usize = 24;
const OPEN_EACH: usize = 6;

/// Only gifts move this currency, so each trader can work out what it must have.
const MARKS: &str = "marks";
const MARKS_EACH: i64 = 1000;

/// What a request is counted as, and for a gift its taker and its amount.
type Asked = (&'static str, Option<(usize, i64)>);

struct Trader {
    client: Client,
    character: u64,
    dealer: Dealer,
    marks: i64,
    open: BTreeMap<RequestId, Asked>,
    has_been_served: bool,
}

pub struct Market {
    traders: Vec<Trader>,
    names: Vec<String>,
    /// Each as its id and its number.
    pub confirmed: Vec<String>,
    pub kinds: BTreeMap<&'static str, u64>,
    random: Rng,
}

impl Market {
    pub fn open(server: &Server<'_>, random: Rng) -> Self {
        let names: Vec<_> = (0..TRADERS).map(|trader| format!("Trader {trader}")).collect();
        let trader = |name: &String| {
            let account = server.account(name);
            let character = account.create(name).unwrap().id;
            let to = format!("character:{character}");
            let marks =
                json!({ "from": "source:test", "to": to, "currency": MARKS, "amount": MARKS_EACH });
            let grant = json!({ "id": name, "reason": "test", "moves": [marks] });
            assert_eq!(server.post("/api/v1/ledger/transactions", &grant.to_string()).0, 200);
            let mut options = Options::default();
            (options.timeout_ms, options.resume_s) = (700, 600);
            Trader {
                client: Client::play(&account, character, options).unwrap(),
                character,
                dealer: Dealer::default(),
                marks: MARKS_EACH,
                open: BTreeMap::new(),
                has_been_served: false,
            }
        };
        let (traders, (confirmed, kinds)) =
            (names.iter().map(trader).collect(), Default::default());
        Self { traders, names, confirmed, kinds, random }
    }

    pub fn trade_for(&mut self, duration: Duration) {
        let start = Instant::now();
        eventually(|| {
            self.frame(true);
            start.elapsed() >= duration
        });
    }

    pub fn trade_until_it_has_seen(&mut self, kinds: &[&str]) {
        eventually(|| {
            self.frame(true);
            kinds.iter().all(|kind| self.kinds.contains_key(kind))
        });
    }

    /// The others may be anywhere on their way back in.
    pub fn trade_until_most_are_served(&mut self) {
        self.traders.iter_mut().for_each(|trader| trader.has_been_served = false);
        eventually(|| {
            self.frame(true);
            self.traders.iter().filter(|trader| trader.has_been_served).count() > TRADERS / 2
        });
    }

    /// Waits for every outcome, and holds the server and each client to the confirmed gifts, and to
    /// each other.
    pub fn close(&mut self, server: &Server<'_>) {
        eventually(|| {
            self.frame(false);
            self.traders.iter().all(|trader| trader.open.is_empty())
        });
        for index in 0..TRADERS {
            // A roll may still end.
            eventually(|| {
                self.frame(false);
                let Trader { client, character, marks, .. } = &self.traders[index];
                let route = format!("/api/v1/ledger/holders/character:{character}");
                let held: Value =
                    serde_json::from_str(&server.get(&route, &server.admin_token()).1).unwrap();
                assert_eq!(held["balances"][MARKS].as_i64().unwrap_or(0), *marks);
                is_shown(&held, &client.character().unwrap().holdings)
            });
        }
    }

    fn frame(&mut self, is_trading: bool) {
        for index in 0..TRADERS {
            // They go on asking while they are cut off.
            if is_trading && self.traders[index].open.len() < OPEN_EACH {
                self.ask(index);
            }
            let heading = index as f32 + self.confirmed.len() as f32 / 2000.0;
            self.traders[index].client.update(Input::walking(heading));
            while let Some(event) = self.traders[index].client.next_event() {
                self.take(index, &event);
            }
        }
    }

    fn ask(&mut self, index: usize) -> Option<RequestId> {
        let (Trader { client, dealer, open, .. }, random) =
            (&mut self.traders[index], &mut self.random);
        let (request, asked) = match random.u8(..32) {
            0 => {
                let is_prey = |it: &throng_client::Entity| {
                    it.kind() == Key::of("rat") && !it.status().is(Status::DEAD)
                };
                let prey = random.choice(Vec::from_iter(client.entities().filter(is_prey)))?.id();
                return client.attack(prey).ok().and(None);
            }
            1..6 => {
                let (taker, marks) =
                    ((index + random.usize(1..TRADERS)) % TRADERS, random.i64(1..=40));
                let gift = Gift::to(&self.names[taker]).currency(MARKS, marks.unsigned_abs());
                (client.give(&gift), ("gifts", Some((taker, marks))))
            }
            _ => {
                let business = random.choice(Business::ALL)?;
                let wish = dealer.reply(client, random);
                let wish = wish.or_else(|| dealer.begin(business, client, &self.names, random))?;
                (wish.make(client), (wish.kind, None))
            }
        };
        request.ok().inspect(|&request| _ = open.insert(request, asked))
    }

    fn take(&mut self, index: usize, event: &Event) {
        let trader = &mut self.traders[index];
        trader.dealer.take(event);
        match *event {
            Event::Outcome(request, outcome) => {
                let (kind, gift) = trader.open.remove(&request).unwrap();
                let Ok(number @ 1..) = outcome else { return };
                trader.has_been_served = true;
                self.confirmed.push(format!("player/{}/{} {number}", trader.character, request.0));
                *self.kinds.entry(kind).or_default() += 1;
                if let Some((taker, marks)) = gift {
                    self.traders[index].marks -= marks;
                    self.traders[taker].marks += marks;
                }
            }
            Event::Closed(close) => panic!("{} gave up: {close}", self.names[index]),
            _ => {}
        }
    }
}

fn is_shown(held: &Value, shown: &Holdings) -> bool {
    let items = held["items"].as_array().unwrap().iter();
    let stacks = items.map(|it| (it["id"].as_u64().unwrap(), it["count"].as_u64().unwrap()));
    stacks.eq(shown.items.iter().map(|(&id, it)| (id, it.count.into())))
        && ["gold", MARKS]
            .iter()
            .all(|it| held["balances"][it].as_u64().unwrap_or(0) == shown.balance(it))
}
