//! Orders, refunds, reversals, flows, and exporting and erasing an account.

use rustix::process::Signal;
use serde_json::json;
use throng_client::deal::{Mail, MailPage};
use throng_client::{Gift, Refusal};

use super::*;
use crate::storage::site::Site;

on_both_engines!(
    an_order_is_granted_once_and_refunded_once,
    an_exploit_is_reversed_after_a_dry_run,
    an_account_is_exported_and_then_erased,
);

fn start(site: &Site) -> Server<'_> {
    Server::start(site.path(), "shards = 2\ntick_hz = 20", &["--database", &site.url()])
}

fn last_transaction(server: &Server<'_>, character: u64) -> u64 {
    let history = throng(server, &format!("admin history character:{character}"));
    history["transactions"][0]["transaction"].as_u64().unwrap()
}

fn an_order_is_granted_once_and_refunded_once(site: Site) {
    let server = start(&site);
    drop(["Ada", "Bob"].map(|name| Player::named(&server, name)));
    let order = "admin order A/1 Ada --currency gold=500 --item linen=150";
    assert_eq!(throng(&server, order)["repeat"], false);
    server.signal(Signal::KILL);

    let server = start(&site);
    assert_eq!(throng(&server, order)["repeat"], true);
    for (words, cause) in [
        ("order A/1 Bob --currency gold=500", "that id"),
        ("order B Ada --item unicorn", "no item"),
        ("refund C", "no such transaction"),
    ] {
        assert!(refusal(&server, &format!("admin {words}")).contains(cause), "{words}");
    }
    let mut ada = Player::named(&server, "Ada");
    assert_eq!((ada.gold(), holding(&ada, "linen")), (600, 150));
    ada.ask(|it| it.give(&Gift::to("Bob").currency("gold", 200))).unwrap();
    assert!(refusal(&server, "admin refund A/1").contains("that much"));
    let moves = throng(&server, "admin refund A/1 --partial")["steps"][0]["moves"].take();
    assert_eq!(moves.as_array().unwrap().last().unwrap()["missing"], 100);
    ada.wait(|client| client.character().unwrap().holdings.balance("gold") == 0);
    assert_eq!(holding(&ada, "linen"), 0);

    throng(&server, "admin grant Ada --currency gold=7");
    assert!(
        throng(&server, "admin refund A/1")["steps"][0]["repeat"] == true
            && throng(&server, order)["repeat"] == true
    );
    let flows = throng(&server, "admin gold");
    let flow = |side: &str| {
        json!([flows[side][0]["holder"], flows[side][0]["total"], flows[side][0]["recent"]])
    };
    assert_eq!(
        [flow("sources"), flow("sinks"), flows["in_circulation"]["gold"].clone()],
        [json!(["source:shop", 500, 500]), json!(["sink:reversal", 400, 400]), json!(307)]
    );

    // Nothing is left of this one, and a retry of its refund must not take what came after it.
    throng(&server, "admin order D Ada --currency gems=5");
    ada.ask(|it| it.give(&Gift::to("Bob").currency("gems", 5))).unwrap();
    throng(&server, "admin refund D --partial");
    throng(&server, "admin order E Ada --currency gems=5");
    assert_eq!(throng(&server, "admin refund D --partial")["steps"][0]["repeat"], true);

    // The ordered stack goes, and others like it stand in.
    let ordered = throng(&server, "admin order F Ada --item linen=9")["items"][0].as_u64().unwrap();
    for stack in ["linen=4", "linen=6"] {
        throng(&server, &format!("admin grant Ada --item {stack}"));
    }
    ada.ask(|it| it.give(&Gift::to("Bob").item(ordered))).unwrap();
    throng(&server, "admin refund F");
    let holdings = throng(&server, "admin inspect Ada")["holdings"].take();
    let linen = holdings["items"].as_array().unwrap().iter().filter(|it| it["template"] == "linen");
    assert_eq!(
        json!([Vec::from_iter(linen.map(|it| &it["count"])), holdings["balances"]["gems"]]),
        json!([[1], 5])
    );
    site.db("verify");
}

fn an_exploit_is_reversed_after_a_dry_run(site: Site) {
    let server = start(&site);
    let [mut ada, mut bob] = ["Ada", "Bob"].map(|name| Player::named(&server, name));
    [&mut ada, &mut bob].into_iter().for_each(|it| it.skip_to([126.5, 129.5]));
    let mailbox = ada.find("mailbox");
    let wealth = |name: &str| {
        let holdings = throng(&server, &format!("admin inspect {name}"))["holdings"].take();
        let potions = holdings["items"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["template"] == "healing_potion");
        (
            holdings["balances"]["gold"].as_u64().unwrap(),
            potions.map(|it| it["count"].as_u64().unwrap()).sum::<u64>(),
        )
    };

    // The loot is mailed to a friend, whose stack it joins, and who drinks of it.
    let made = throng(&server, "admin grant Ada --currency gold=9000 --item healing_potion=4");
    let (first, potions) =
        (made["transaction"].as_u64().unwrap(), made["items"][0].as_u64().unwrap());
    ada.ask(|it| {
        it.send_mail(mailbox, &Mail::to("Bob").subject("Hush").gold(8000).attach(potions))
    })
    .unwrap();
    let sent = last_transaction(&server, 1);
    bob.ask(|it| it.list_mail(&[])).unwrap();
    let mail = bob.client.latest::<MailPage>().unwrap().mails.iter().next().unwrap().id;
    bob.ask(|it| it.take_mail(mailbox, mail)).unwrap();
    let (taken, own) = (last_transaction(&server, 2), stack(&bob, "healing_potion"));
    bob.ask(|it| it.consume(own)).unwrap();
    let (drunk, before) = (last_transaction(&server, 2), ["Ada", "Bob"].map(wealth));

    let obstacle = |numbers: &str| {
        throng(&server, &format!("admin reverse {numbers}"))["obstacle"].to_string()
    };
    for (alone, cause) in [(first, "moved on"), (sent, "moved on"), (taken, "other side")] {
        assert!(obstacle(&alone.to_string()).contains(cause), "{}", obstacle(&alone.to_string()));
    }
    let all = format!("admin reverse {first} {sent} {taken} {drunk}");
    let dry_run = throng(&server, &all);
    let plan = dry_run["plan"].as_str().unwrap_or_else(|| panic!("{dry_run}"));
    assert!(refusal(&server, &format!("{all} --confirm 1234")).contains("dry run"));
    assert_eq!(["Ada", "Bob"].map(wealth), before);
    for _ in 0..2 {
        assert_eq!(throng(&server, &format!("{all} --confirm {plan}"))["done"], true);
        assert_eq!(["Ada", "Bob"].map(wealth), [(100, 3); 2]);
    }
    bob.wait(|client| client.character().unwrap().holdings.balance("gold") == 100);
    assert_eq!(
        throng(&server, &format!("admin history item:{potions}"))["transactions"]
            .as_array()
            .unwrap()
            .last()
            .unwrap()["reason"],
        "grant"
    );
    site.db("verify");
}

fn an_account_is_exported_and_then_erased(site: Site) {
    let server = start(&site);
    let [mut ada, mut bob] = ["Ada Quill", "Bob"].map(|name| Player::named(&server, name));
    ada.ask(|it| it.give(&Gift::to_own_account().currency("gold", 10))).unwrap();
    ada.ask(|it| it.befriend("Bob")).unwrap();
    assert_eq!(
        ["ADA", "a%", "'"].map(|it| throng(&server, &format!("admin players {it}"))["players"]
            .as_array()
            .unwrap()
            .len()),
        [1, 0, 0]
    );
    let export = throng(&server, "admin export id:1");
    let rows = |table: &str| export["tables"][table].as_array().map_or(0, Vec::len);
    assert_eq!(
        ["accounts", "characters", "balances", "items", "friendships"].map(rows),
        [1, 1, 2, 3, 1]
    );
    assert!(export["account"]["external_id"] == "Ada Quill" && !export.to_string().contains("Bob"));

    assert!(refusal(&server, "admin erase account:1").contains("--yes"));
    throng(&server, "admin erase account:1 --yes");
    ada.expect(|it| matches!(it, Event::Closed(_)).then_some(()));
    assert_eq!(
        bob.ask(|it| it.give(&Gift::to("Ada Quill").currency("gold", 1))),
        Err(Refusal::NO_SUCH_CHARACTER)
    );
    rig::eventually(|| server.fetch("accounts/1")["characters"] == json!([]));
    assert!(!throng(&server, "admin export account:1").to_string().contains("Quill"));
    assert_eq!(throng(&server, "admin gold")["in_circulation"]["gold"], 100);
    assert_eq!(server.account("Ada Quill").id(), 3);
    site.db("verify");
}
