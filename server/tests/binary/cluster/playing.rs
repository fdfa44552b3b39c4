//! What players can do across nodes and realms.

use std::fs;

use rustix::process::Signal;
use throng_client::deal::{AuctionPage, Lot, Mail, MailPage, Said, SearchAuctions, Trade};
use throng_client::{Gift, Refusal, Transport};
use throng_codec::play::{Ending, MatchPhase};

use super::*;

const CRYPT: &str = "node_maps = ['crypt', 'arena']\nlease_s = 5";

fn hears(player: &mut Player<'_>, text: &str) {
    player.expect(|it| match it {
        Event::Letter(letter) => letter.get::<Said>().filter(|it| it.text == text).map(drop),
        _ => None,
    });
}

fn accept(player: &mut Player<'_>) {
    player.wait(|it| it.invitations().next().is_some());
    let invitation = player.client.invitations().next().unwrap().id;
    player.ask(|it| it.accept_invitation(invitation)).unwrap();
}

#[test]
fn players_warp_between_nodes_deal_across_them_and_outlive_a_realm_and_a_node() {
    let Some(ground) = Ground::new() else { return };
    let (first, standby) = (ground.start("realm-0-a", ""), ground.start("realm-0-b", ""));
    let [login, other_login] = ["login-1", "login-2"].map(|name| ground.start(name, ""));
    let [_vale, crypt] =
        [("world-1", ""), ("world-2", CRYPT)].map(|(name, config)| ground.start(name, config));
    assemble(&login, 6);
    assemble(&other_login, 6);
    let (first, standby) = match nodes(&login)[2]["realm"]["term"] {
        Value::Null => (standby, first),
        _ => (first, standby),
    };

    // A ticket is spent on any login node, once.
    let ticket = login.portal().issue_ticket(&first.service_key(), "Ada").unwrap();
    assert!(
        other_login.portal().log_in_with_ticket(&ticket).is_ok()
            && login.portal().log_in_with_ticket(&ticket).is_err()
    );

    let mut browser = Options::default();
    browser.transport = Transport::Gateway;
    let (mut ada, mut bob) = (
        play(&login, &standby, "Ada", Options::default()),
        play(&other_login, &standby, "Bob", browser),
    );
    ada.ask(|it| it.invite_to_party("Bob")).unwrap();
    accept(&mut bob);
    send(&standby, &mut bob, &json!({ "map": "vale", "position_m": [128, 87] }));
    bob.wait(|it| it.me().unwrap().position[1] < 88.0);
    bob.play(|it| {
        (it.map()?.name == "vale" && it.me().is_some())
            .then(|| crate::player::towards(it, [128.0, 80.0]).0)
    });
    until(&mut [&mut ada, &mut bob], |it| is_on(it[1], "crypt"));
    assert_eq!(
        (interruptions(&mut bob), bob.client.transport()),
        (vec![CloseReason::TRANSFERRED], Transport::Gateway)
    );
    assert_eq!([node_of(&login, "Ada"), node_of(&login, "Bob")], ["world-1", "world-2"]);
    let copy = bob.client.map().unwrap().copy;

    ada.ask(|it| it.found_guild("Owls")).unwrap();
    ada.ask(|it| it.invite_to_guild("Bob")).unwrap();
    accept(&mut bob);
    ada.ask(|it| it.say_to_party("party")).unwrap();
    ada.ask(|it| it.say_to_guild("guild")).unwrap();
    ada.ask(|it| it.whisper("Bob", "whisper")).unwrap();
    ["party", "guild", "whisper"].into_iter().for_each(|text| hears(&mut bob, text));
    send(&standby, &mut ada, &json!({ "map": "vale", "position_m": [128.5, 129] }));
    ada.wait(|it| crate::player::towards(it, [128.5, 129.0]).1 < 1.0);
    let mailbox = ada.find("mailbox");
    ada.ask(|it| it.send_mail(mailbox, &Mail::to("Bob").gold(7))).unwrap();
    bob.ask(|it| it.list_mail(&[])).unwrap();
    assert_eq!(bob.client.latest::<MailPage>().unwrap().mails.iter().count(), 1);

    // Nobody is disconnected when the standby takes over, and what was asked meanwhile is done once.
    first.signal(Signal::KILL);
    ada.ask(|it| it.give(&Gift::to("Bob").currency("gold", 5))).unwrap();
    bob.wait(|it| it.character().unwrap().holdings.balance("gold") == 1005);
    bob.ask(|it| it.say_to_guild("still here")).unwrap();
    hears(&mut ada, "still here");
    assert!(interruptions(&mut ada).is_empty() && interruptions(&mut bob).is_empty());

    // The party's copy is found again, on the node that has it.
    send(&standby, &mut ada, &json!({ "map": "crypt", "copy": copy }));
    assert_eq!((node_of(&login, "Ada"), ada.client.map().unwrap().copy), ("world-2".into(), copy));

    // Both go on elsewhere when that dies: one where it last arrived, and one before the crypt.
    send(&standby, &mut ada, &json!({ "map": "vale" }));
    send(&standby, &mut ada, &json!({ "map": "arena", "position_m": [10.5, 16.5] }));
    crypt.signal(Signal::KILL);
    for player in [&mut ada, &mut bob] {
        player.events.clear();
    }
    until(&mut [&mut ada, &mut bob], |it| {
        it.iter().all(|it| it.events.iter().any(|it| matches!(it, Event::Joined(_))))
    });
    until(&mut [&mut ada, &mut bob], |it| is_on(it[0], "arena") && is_on(it[1], "vale"));
    assert_eq!(
        (node_of(&login, "Ada"), ada.client.me().unwrap().position[0], bob.gold()),
        ("world-1".into(), 10.5, 1005)
    );
    assert_eq!(throng(&standby, "db verify")["problems"], 0);
}

#[test]
fn players_of_two_realms_finish_a_battleground_and_each_is_paid_once_by_its_own() {
    let Some(ground) = Ground::new() else { return };
    let world = ground.folder.path().join("world");
    crate::rig::run(ground.folder.path(), &["init", "world"]);
    let file = world.join("areas/arena.toml");
    let rules = fs::read_to_string(&file).unwrap().replace("wait_s = 10", "wait_s = 1");
    fs::write(&file, rules.replace("winning_score = 5", "winning_score = 1")).unwrap();
    let start = |name, more: &str| ground.start(name, &format!("world = '../world'\n{more}"));
    let (realms, login) =
        (["realm-0-a", "realm-1-a"].map(|name| start(name, "")), start("login", ""));
    let first = start("world-1", "realms = [0, 1]");
    assemble(&login, 4);
    let listed = Vec::from_iter(
        login.portal().realms().unwrap().into_iter().map(|it| (it.name, it.path, it.load)),
    );
    assert_eq!(
        listed,
        [0, 1].map(|it| (format!("Realm {it}"), format!("/realms/{it}"), "low".into()))
    );

    // With one node the realms share its vale, and nothing passes between them.
    let [mut ada, mut bob] = [(0, "Ada"), (1, "Bob")]
        .map(|(realm, name)| play(&login, &realms[realm], name, Options::default()));
    assert_eq!(
        ada.ask(|it| it.give(&Gift::to("Bob").currency("gold", 5))),
        Err(Refusal::NO_SUCH_CHARACTER)
    );
    assert!(portal(&login, &realms[1]).issue_ticket(&realms[0].service_key(), "Ada").is_err());
    let _second = start("world-2", "realms = [1, 0]");
    until(&mut [&mut ada, &mut bob], |_| node_of(&realms[1], "Bob") == "world-2");
    let _third = start("world-3", "realms = [0, 1]\nnode_maps = ['arena']");
    meanwhile(&mut [&mut ada, &mut bob], || assemble(&first, 6));
    until(&mut [&mut ada, &mut bob], |it| it.iter().all(|it| is_on(it, "vale")));

    for player in [&mut ada, &mut bob] {
        player.client.enlist("arena").unwrap();
    }
    until(&mut [&mut ada, &mut bob], |it| it.iter().all(|it| is_on(it, "arena")));
    assert_eq!([node_of(&realms[0], "Ada"), node_of(&realms[1], "Bob")], ["world-3"; 2]);
    let (rival, [x, y, _]) = (bob.client.my_body().unwrap().0, bob.client.me().unwrap().position);
    let to = json!({ "map": "arena", "copy": ada.client.map().unwrap().copy, "position_m": [x + 1.0, y] });
    send(&realms[0], &mut ada, &to);
    let weakened = json!({ "entity": rival.0, "health": 1, "mana": 0, "stamina": 0 });
    throng(&login, &format!("admin --node world-3 api POST vitals {weakened}"));
    until(&mut [&mut ada, &mut bob], |it| it[0].client.entity(rival).is_some());
    ada.client.attack(rival).unwrap();

    let ending = |player: &Player<'_>| {
        player.events.iter().find_map(|it| {
            if let Event::MatchNews(it) = it {
                it.ending.filter(|_| it.phase == MatchPhase::OVER)
            } else {
                None
            }
        })
    };
    until(&mut [&mut ada, &mut bob], |it| {
        it.iter().all(|it| ending(it).is_some() && is_on(it, "vale"))
    });
    assert_eq!([ending(&ada), ending(&bob)], [Some(Ending::WON), Some(Ending::LOST)]);
    until(&mut [&mut ada, &mut bob], |it| {
        it[0].client.hero().sheet().level == 2 && it[1].client.hero().sheet().experience == 50
    });
    assert_eq!((ada.gold(), bob.gold(), ada.client.hero().sheet().experience), (1030, 1010, 50));
    assert!(!bob.client.hero().is_dead());
    assert_eq!([node_of(&realms[0], "Ada"), node_of(&realms[1], "Bob")], ["world-1", "world-2"]);
    for (realm, paid) in [(0, "character:1 30"), (1, "character:1099511627777 10")] {
        assert_eq!(
            ground.texts(
                realm,
                "SELECT taker || ' ' || amount FROM moves WHERE giver = 'source:battleground'"
            ),
            [paid]
        );
        assert_eq!(throng(&realms[usize::from(realm)], "db verify")["problems"], 0);
    }
}

#[test]
fn a_boss_stays_dead_when_its_instance_returns_to_a_node_that_still_has_it_open() {
    let Some(ground) = Ground::new() else { return };
    let (realm, login) = (ground.start("realm-0-a", ""), ground.start("login", ""));
    let first = ground.start("world-1", CRYPT);
    assemble(&login, 3);
    let mut ada = play(&login, &realm, "Ada", Options::default());
    let crypt = json!({ "map": "crypt", "copy": 7 });
    let go_on_at = |ada: &mut Player<'_>, node: &str| {
        until(&mut [ada], |it| node_of(&realm, "Ada") == node && is_on(it[0], "vale"));
        send(&realm, ada, &crypt);
    };
    go_on_at(&mut ada, "world-1");
    let stale = ada.find("crypt_lord");

    let second = ground.start("world-2", CRYPT);
    first.nudge(Signal::STOP);
    go_on_at(&mut ada, "world-2");
    let slain = json!({ "entity": ada.find("crypt_lord").0, "health": 0, "mana": 0, "stamina": 0 });
    throng(&second, &format!("admin api POST vitals {slain}"));
    until(&mut [&mut ada], |_| ground.texts(0, "SELECT instance FROM marks") == ["crypt/7"]);

    first.nudge(Signal::CONT);
    meanwhile(&mut [&mut ada], || assemble(&login, 4));
    let has_boss = || first.fetch("census").to_string().contains(&format!("\"id\":{},", stale.0));
    assert!(has_boss());
    meanwhile(&mut [&mut ada], || second.signal(Signal::TERM));
    go_on_at(&mut ada, "world-1");
    until(&mut [&mut ada], |_| !has_boss());
}

#[test]
fn an_auction_pays_a_seller_on_another_node_and_two_trade_where_they_meet() {
    let Some(ground) = Ground::new() else { return };
    let (realm, login) = (ground.start("realm-0-a", ""), ground.start("login", ""));
    let _worlds = [ground.start("world-1", ""), ground.start("world-2", CRYPT)];
    assemble(&login, 4);
    let [mut ada, mut bob] = ["Ada", "Bob"].map(|it| play(&login, &realm, it, Options::default()));
    for player in [&mut ada, &mut bob] {
        send(&realm, player, &json!({ "map": "vale", "position_m": [129, 127] }));
        player.wait(|it| crate::player::towards(it, [129.0, 127.0]).1 < 1.0);
    }
    let linen = |client: &Client| {
        let mut items = client.character()?.holdings.items.iter();
        items.find(|it| it.1.template == "linen").map(|it| *it.0)
    };
    throng(&login, "admin grant Ada --item linen=2");
    ada.wait(|it| linen(it).is_some());
    let (auctioneer, stack) = (ada.find("auctioneer"), linen(&ada.client).unwrap());
    ada.ask(|it| it.list_auction(auctioneer, Lot::new(stack, 1), 50, Some(100), 24)).unwrap();

    let arena = json!({ "map": "arena", "position_m": [12.5, 16.5] });
    send(&realm, &mut ada, &arena);
    assert_eq!([node_of(&login, "Ada"), node_of(&login, "Bob")], ["world-2", "world-1"]);
    bob.ask(|it| it.search_auctions(auctioneer, SearchAuctions::default())).unwrap();
    let auction = bob.client.latest::<AuctionPage>().unwrap().listings.iter().next().unwrap().id;
    bob.ask(|it| it.buy_out(auctioneer, auction)).unwrap();
    ada.ask(|it| it.list_mail(&[])).unwrap();
    let mails = ada.client.latest::<MailPage>().unwrap().mails.iter().count();
    assert_eq!((mails, bob.gold()), (1, 900));

    send(&realm, &mut bob, &arena);
    let [her, him] = [&ada, &bob].map(|it| it.client.my_body().unwrap().0);
    until(&mut [&mut ada, &mut bob], |it| it[0].client.entity(him).is_some());
    ada.ask(|it| it.propose_trade(him)).unwrap();
    bob.ask(|it| it.propose_trade(her)).unwrap();
    ada.ask(|it| it.offer_trade(0, &[stack])).unwrap();
    bob.ask(|it| it.offer_trade(40, &[])).unwrap();
    let revision = bob.client.latest::<Trade>().unwrap().revision;
    ada.ask(|it| it.confirm_trade(him, revision)).unwrap();
    bob.ask(|it| it.confirm_trade(her, revision)).unwrap();
    assert_eq!((linen(&bob.client), bob.gold()), (Some(stack), 860));
    assert_eq!(throng(&realm, "db verify")["problems"], 0);
}
