//! A character's whole way: login, play, trade, and coming back.

use rustix::process::Signal;
use serde_json::{Value, json};
use throng_client::login::Account;
use throng_client::{Client, CloseReason, Event, Gift, Input, Options, Refusal};

use crate::rig::{Server, error, eventually, report, wait_for};

/// Two shards meet at x = 32 m.
const CONFIG: &str = "world = 'yard'\nshards = 2\ntimeout_s = 3";

fn yard() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let map = format!(
        "type octile\nheight 16\nwidth 64\nmap\n{}",
        format!("{}\n", ".".repeat(64)).repeat(16)
    );
    // It has no formulas, so health does not come back.
    let rules = "world = { format = 1, map = 'yard' }\nmaps.yard.file = 'yard.map'";
    std::fs::create_dir(folder.path().join("yard")).unwrap();
    std::fs::write(folder.path().join("yard/yard.map"), map).unwrap();
    std::fs::write(folder.path().join("yard/world.toml"), rules).unwrap();
    folder
}

fn join(account: &Account, character: u64) -> Client {
    let mut client =
        Client::connect(account.select(character).unwrap(), Options::default()).unwrap();
    wait_for(&mut client, |event| matches!(event, Event::Joined(_)));
    client
}

fn place_m(client: &Client) -> [i32; 2] {
    let [x, y, _] = client.my_body().unwrap().1.position;
    [x / 4096, y / 4096]
}

fn health(client: &Client) -> u8 {
    client.my_field(client.field_number("vitals").unwrap()).unwrap()[0]
}

/// Puts it at `east_m` with that much health.
fn alter(server: &Server<'_>, client: &mut Client, east_m: i32, wanted: u8) {
    let entity = client.my_body().unwrap().0.0;
    let teleport = json!({ "entity": entity, "map": "yard", "position_m": [east_m, 8] });
    let vitals = json!({ "entity": entity, "health": wanted, "mana": 2, "stamina": 3 });
    assert_eq!(server.post("/api/v1/teleport", &teleport.to_string()).0, 202);
    assert_eq!(server.post("/api/v1/vitals", &vitals.to_string()).0, 202);
    eventually(|| {
        client.update(Input::default());
        place_m(client) == [east_m, 8] && health(client) == wanted
    });
}

fn give(client: &mut Client, gift: &Gift) -> Result<u64, Refusal> {
    client.give(gift).unwrap();
    let Event::Outcome(_, outcome) = wait_for(client, |event| matches!(event, Event::Outcome(..)))
    else {
        panic!()
    };
    outcome
}

fn saves(server: &Server<'_>) -> u64 {
    let stats: Value =
        serde_json::from_str(&server.get("/api/v1/stats", &server.admin_token()).1).unwrap();
    stats["realm"]["saves"].as_u64().unwrap()
}

#[test]
fn a_player_registers_plays_gives_and_finds_it_all_after_a_shutdown_and_after_a_crash() {
    let folder = yard();
    let mut server = Server::start(folder.path(), CONFIG, &[]);
    let account = server.portal().register("ada@example.com", "a long password").unwrap();
    let ada = account.create("Ada").unwrap().id;
    let bo = server.account("bo").create("Bo").unwrap().id;

    let (mut place, mut gold) = (None, 100);
    for (signal, east_m, wanted) in
        [(Signal::TERM, 50, 61), (Signal::KILL, 10, 17), (Signal::TERM, 40, 1)]
    {
        let account = server.portal().log_in("ADA@example.com", "a long password").unwrap();
        let mut client = join(&account, ada);
        assert!(place.is_none_or(|place| place == (place_m(&client), health(&client))));
        assert_eq!(client.character().unwrap().holdings.balance("gold"), gold);
        assert_eq!(
            join(&server.account("bo"), bo).character().unwrap().holdings.balance("gold"),
            200 - gold
        );

        alter(&server, &mut client, east_m, wanted);
        if signal == Signal::KILL {
            // Bo's last save and one that was under way may come first.
            let saved = saves(&server);
            eventually(|| {
                client.update(Input::default());
                saves(&server) > saved + 2
            });
        }
        assert_eq!(
            give(&mut client, &Gift::to("Bo").currency("gold", gold + 1)),
            Err(Refusal::NOT_ENOUGH)
        );
        give(&mut client, &Gift::to("bo").currency("gold", 30)).unwrap();
        (place, gold) = (Some(([east_m, 8], wanted)), gold - 30);
        assert_eq!(server.signal(signal).success(), signal == Signal::TERM);
        server = Server::start(folder.path(), CONFIG, &[]);
    }
    assert_eq!(report(folder.path(), &["db", "verify"])["transactions"], 5);
}

#[test]
fn a_second_login_and_a_dropped_client_both_get_the_same_body_on_either_shard() {
    let folder = yard();
    let server = Server::start(folder.path(), CONFIG, &[]);
    let account = server.account("ada");
    let ada = account.create("Ada").unwrap().id;
    let mut client = join(&account, ada);
    let entity = client.my_body().unwrap().0;

    for east_m in [10, 50] {
        alter(&server, &mut client, east_m, east_m as u8);
        let account = server.account("ada");
        let second = join(&account, ada);
        let ended = wait_for(&mut client, |event| matches!(event, Event::Closed(_)));
        assert_eq!(ended, Event::Closed(CloseReason::REPLACED.into()));

        // It falls silent.
        eventually(|| server.total("counters", "absent") == 1);
        client = join(&account, ada);
        for it in [&second, &client] {
            assert_eq!(
                (it.my_body().unwrap().0, place_m(it), health(it)),
                (entity, [east_m, 8], east_m as u8)
            );
        }
    }
}

#[test]
fn gifts_at_the_limits_of_integers_and_at_the_cap_are_exact_or_change_nothing() {
    let folder = yard();
    let server =
        Server::start(folder.path(), &format!("{CONFIG}\nmax_balance = {}", i64::MAX), &[]);
    let account = server.account("ada");
    let [ada, _] = ["Ada", "Bo"].map(|name| account.create(name).unwrap().id);
    let largest = i64::MAX.unsigned_abs();
    let grant = json!({ "from": "source:test", "to": "character:1", "currency": "gold", "amount": largest - 100 });
    let grant = json!({ "id": "1", "reason": "test", "moves": [grant] });
    assert_eq!(server.post("/api/v1/ledger/transactions", &grant.to_string()).0, 200);

    let (mut client, mut held) = (join(&account, ada), largest);
    let rest = largest - (1 << 31) - (1 << 32);
    let over = Some(Refusal::OVER_CAP);
    for (amount, refusal) in [
        (u64::MAX, over),
        (1 << 63, over),
        (largest, over),
        (1 << 31, None),
        (1 << 32, None),
        (rest - 99, over),
        (rest - 100, None),
        (1, over),
    ] {
        assert_eq!(
            give(&mut client, &Gift::to("Bo").currency("gold", amount)).err(),
            refusal,
            "{amount}"
        );
        held -= if refusal.is_none() { amount } else { 0 };
        assert_eq!(client.character().unwrap().holdings.balance("gold"), held);
    }
    assert_eq!(report(folder.path(), &["db", "verify"])["transactions"], 6);
}

#[test]
fn bots_play_with_accounts_and_a_named_troupe_comes_back_to_its_characters() {
    let folder = yard();
    let server = Server::start(folder.path(), CONFIG, &[]);
    let arguments = [
        "bots",
        "--play",
        "--players",
        "40",
        "--seconds",
        "2",
        "--troupe",
        "a",
        "--http",
        server.http_address(),
    ];
    let transfers = [(); 2].map(|()| {
        let bots = report(folder.path(), &arguments);
        assert_eq!((&bots["joined"], &bots["failed"]), (&40.into(), &0.into()));
        bots["transfers"].as_u64().unwrap()
    });
    let books = report(folder.path(), &["db", "verify"]);
    assert!(transfers.iter().all(|&count| count > 0));
    assert_eq!(books["characters"], 40);
    assert!(books["transactions"].as_u64() >= Some(80 + transfers[0] + transfers[1]));
    assert!(
        error(folder.path(), &["bots", "--troupe", "a b", "--play"]).contains("letters and digits")
    );
}
