//! Bots on the SDK that trade, and remember every transfer that they saw confirmed.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};
use throng_client::{Client, Event, Gift, Input, Options, RequestId};

use crate::rig::{Server, eventually};

const TRADERS: usize = 24;
const GOLD: i64 = 1000;
const ITEMS: usize = 4;
const OPEN_EACH: usize = 6;

#[derive(Clone, Copy, Debug)]
struct Transfer {
    giver: usize,
    taker: usize,
    gold: i64,
    item: Option<u64>,
}

struct Trader {
    client: Client,
    character: u64,
    first_items: BTreeSet<u64>,
    open: BTreeMap<RequestId, Transfer>,
    has_been_served: bool,
}

pub struct Market {
    traders: Vec<Trader>,
    /// By their transactions' numbers.
    confirmed: BTreeMap<u64, Transfer>,
    random: Rng,
}

fn name(trader: usize) -> String {
    format!("Trader {trader}")
}

impl Market {
    pub fn open(server: &Server<'_>, random: Rng) -> Self {
        let trader = |index| {
            let account = server.account(&name(index));
            let character = account.create(&name(index)).unwrap().id;
            let item = json!({ "from": "source:test", "to": format!("character:{character}"), "template": "gem" });
            let grant = json!({ "id": name(index), "reason": "test", "moves": vec![item; ITEMS] });
            let receipt: Value = serde_json::from_str(
                &server.post("/api/v1/ledger/transactions", &grant.to_string()).1,
            )
            .unwrap();
            let mut options = Options::default();
            (options.timeout_us, options.resume_s) = (700_000, 600);
            Trader {
                client: Client::play(&account, character, options).unwrap(),
                character,
                first_items: serde_json::from_value(receipt["items"].clone()).unwrap(),
                open: BTreeMap::new(),
                has_been_served: false,
            }
        };
        Self { traders: (0..TRADERS).map(trader).collect(), confirmed: BTreeMap::new(), random }
    }

    /// Each trader's starting gold, and its items.
    pub fn opening_transactions(&self) -> u64 {
        2 * self.traders.len() as u64
    }

    pub fn confirmed(&self) -> u64 {
        self.confirmed.len() as u64
    }

    pub fn trade_for(&mut self, duration: Duration) {
        let start = Instant::now();
        eventually(|| {
            self.frame(true);
            start.elapsed() >= duration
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

    /// Waits for every outcome, and holds the server and each client to the confirmed transfers.
    pub fn close(&mut self, server: &Server<'_>) {
        eventually(|| {
            self.frame(false);
            self.traders.iter().all(|trader| trader.open.is_empty())
        });
        let mut due: Vec<_> =
            self.traders.iter().map(|trader| (GOLD, trader.first_items.clone())).collect();
        for transfer @ &Transfer { giver, taker, gold, item } in self.confirmed.values() {
            (due[giver].0, due[taker].0) = (due[giver].0 - gold, due[taker].0 + gold);
            assert!(
                due[giver].0 >= 0 && item.is_none_or(|item| due[giver].1.remove(&item)),
                "{transfer:?}"
            );
            due[taker].1.extend(item);
        }

        for (trader, due) in self.traders.iter().zip(&due) {
            let route = format!("/api/v1/ledger/holders/character:{}", trader.character);
            let held: Value =
                serde_json::from_str(&server.get(&route, &server.admin_token()).1).unwrap();
            let items =
                held["items"].as_array().unwrap().iter().map(|item| item["id"].as_u64().unwrap());
            assert_eq!((held["balances"]["gold"].as_i64().unwrap_or(0), items.collect()), *due);
        }
        eventually(|| {
            self.frame(false);
            self.traders.iter().zip(&due).all(|(trader, (gold, items))| {
                let shown = &trader.client.character().unwrap().holdings;
                shown.balance("gold") == gold.unsigned_abs() && shown.items.keys().eq(items)
            })
        });
    }

    fn frame(&mut self, is_trading: bool) {
        let Self { traders, confirmed, random } = self;
        for (giver, Trader { client, open, has_been_served, .. }) in traders.iter_mut().enumerate()
        {
            // They go on asking while they are cut off, and may offer one item twice.
            if let Some(me) = client.character().filter(|_| is_trading && open.len() < OPEN_EACH) {
                let item =
                    random.choice(me.holdings.items.keys().copied()).filter(|_| random.bool());
                let (taker, gold) =
                    ((giver + random.usize(1..TRADERS)) % TRADERS, random.i64(1..=40));
                let gift = item
                    .into_iter()
                    .fold(Gift::to(name(taker)).currency("gold", gold.unsigned_abs()), Gift::item);
                open.insert(client.give(&gift).unwrap(), Transfer { giver, taker, gold, item });
            }
            client.update(Input::walking(giver as f32 + confirmed.len() as f32 / 2000.0));
            while let Some(event) = client.next_event() {
                match event {
                    Event::Outcome(request, outcome) => {
                        let transfer = open.remove(&request).unwrap();
                        if let Ok(number) = outcome {
                            assert!(
                                confirmed.insert(number, transfer).is_none(),
                                "transaction {number} was lost"
                            );
                            *has_been_served = true;
                        }
                    }
                    Event::Closed(close) => panic!("{} gave up: {close}", name(giver)),
                    _ => {}
                }
            }
        }
    }
}
