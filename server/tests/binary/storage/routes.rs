//! The ledger's admin routes, and `throng db history`.

use rustix::process::Signal;
use serde_json::{Value, json};

use super::site::{Site, get, grant, post};
use crate::rig::{self, Server, eventually};

on_both_engines!(the_journal_says_where_things_came_from);

fn page(server: &Server, route: &str) -> Value {
    let (status, page) = get(server, route);
    assert_eq!(status, 200, "{page}");
    let numbers = page["transactions"].as_array().unwrap().iter().map(|it| &it["transaction"]);
    json!([numbers.collect::<Vec<_>>(), page["next"], page["cut"]])
}

fn the_journal_says_where_things_came_from(site: Site) {
    let server = site.serve();
    let pass = |from: &str, to: &str| json!({ "from": from, "to": to, "item": 1 });
    let trade = |id: &str, moves: Value| {
        assert_eq!(post(&server, &json!({ "id": id, "reason": "trade", "moves": moves })).0, 200);
    };
    grant(&server, "a");
    grant(&server, "b");
    trade("c/d", json!([pass("escrow:bank", "escrow:x/y"), pass("escrow:x/y", "escrow:z")]));
    grant(&server, "e");
    trade("f", json!([pass("escrow:z", "sink:junk")]));

    let bank = "holders/escrow:bank/history";
    assert_eq!(page(&server, bank), json!([[4, 3, 2, 1], null, false]));
    assert_eq!(page(&server, &format!("{bank}?limit=3")), json!([[4, 3, 2], 1, false]));
    assert_eq!(page(&server, &format!("{bank}?limit=1&from=1")), json!([[1], null, false]));
    assert_eq!(page(&server, "holders/escrow:x%2Fy/history"), json!([[3], null, false]));
    assert_eq!(page(&server, "holders/escrow:nobody/history"), json!([[], null, false]));
    assert_eq!(page(&server, "items/1/history"), json!([[5, 3, 1], null, false]));
    let (_, first) = get(&server, "transactions/1");
    let gold =
        json!({ "from": "source:shop", "to": "escrow:bank", "currency": "gold", "amount": 1 });
    assert_eq!(first["moves"], json!([gold, pass("source:shop", "escrow:bank")]));
    assert_eq!((&first["id"], &first["reason"]), (&json!("operator/a"), &json!("grant")));
    assert_eq!(get(&server, "transactions?id=operator/c/d").1["transaction"], 3);
    for (route, status) in [
        ("transactions/6", 404),
        ("transactions/18446744073709551615", 404),
        ("transactions?id=a%00", 404),
        ("items/9/history", 404),
        ("transactions/a", 400),
        ("transactions", 400),
        ("items/x/history", 400),
        ("items/1/history?from=2", 400),
        ("items/1/history?from=99", 400),
        ("items/1/history?limit=0", 400),
        ("items/1/history?limit=501", 400),
        ("holders/nobody/history", 400),
    ] {
        assert_eq!(get(&server, route).0, status, "{route}");
    }
    let history = get(&server, "items/1/history").1;
    server.signal(Signal::TERM);
    assert_eq!(site.db("history item:1"), history);
    assert_eq!(site.db("history transaction:operator/a"), first);
    let text = rig::run(site.path(), &["db", "history", "escrow:bank", "--limit", "1"]).stdout;
    let text = String::from_utf8(text).unwrap();
    assert!(text.contains("source:shop -> escrow:bank  1 gold") && text.contains("--from 3"));

    // The first two become like players' transactions of long ago.
    site.sql("UPDATE transactions SET is_lasting = 0, committed_at = 1 WHERE number <= 2");
    let server = site.serve();
    eventually(|| get(&server, "transactions/1").0 == 410);
    assert_eq!(page(&server, bank), json!([[4, 3], null, true]));
    assert_eq!(page(&server, "items/2/history"), json!([[], null, true]));
    assert_eq!(site.db("verify")["journalled"], 3);
}

#[test]
fn a_transaction_that_is_refused_says_why() {
    let site = Site::sqlite();
    let server = site.serve();
    grant(&server, "taken");
    let with = |changes: Value| {
        let mut entry =
            json!({ "from": "escrow:bank", "to": "escrow:b", "currency": "gold", "amount": 1 });
        entry.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        json!({ "id": "new", "reason": "test", "moves": [entry] })
    };
    let made = json!({ "currency": null, "amount": null, "template": "sword", "data": "xyz" });
    for (body, status, error, part) in [
        (with(json!({ "amount": 2 })), 409, "not_enough", "that much"),
        (with(json!({ "amount": u64::MAX })), 409, "over_cap", "cap"),
        (with(json!({ "to": "character:7" })), 404, "no_such_character", "character"),
        (with(json!({ "to": "source:shop" })), 400, "wrong_way", "source"),
        (with(json!({ "currency": "Gold!" })), 400, "bad_label", "a-z"),
        (with(json!({ "amount": -1 })), 400, "malformed", "moves[0].amount"),
        (with(json!({ "to": "bob" })), 400, "malformed", "moves[0].to"),
        (with(json!({ "item": 1 })), 400, "malformed", "moves[0] needs one of"),
        (with(json!({ "version": 1 })), 400, "malformed", "only go with template"),
        (with(json!({ "colour": 1 })), 400, "malformed", "colour"),
        (with(made), 400, "malformed", "moves[0].data"),
        (json!({ "id": "new", "moves": [] }), 400, "malformed", "reason"),
        (json!({ "id": "taken", "reason": "test", "moves": [] }), 409, "id_reused", "that id"),
    ] {
        let (got, refusal) = post(&server, &body);
        assert_eq!((got, refusal["error"].as_str()), (status, Some(error)), "{body}");
        assert!(refusal["message"].as_str().unwrap().contains(part), "{refusal}");
    }
    assert_eq!(server.post("/api/v1/ledger/transactions", "{").0, 400);
    assert_eq!(server.get("/api/v1/ledger/transactions/1", "wrong").0, 401);
    assert_eq!(site.db("verify")["transactions"], 1);
}
