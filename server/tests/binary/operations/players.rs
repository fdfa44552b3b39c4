//! What staff do to players and to the game, from the command line and from chat.

use rustix::process::Signal;
use serde_json::json;
use throng_client::deal::Mail;
use throng_client::game::{Aim, Denial};
use throng_client::{Client, CloseReason, Gift, Options, Refusal};

use super::*;
use crate::player::towards;

fn closed(player: &mut Player<'_>) -> CloseReason {
    player.expect(|it| if let Event::Closed(close) = it { Some(close.reason) } else { None })
}

#[test]
fn a_game_master_moderates_from_chat_across_a_border_and_a_player_cannot() {
    let folder = world(&[]);
    let server = serve(folder.path(), "");
    let [mut ada, mut eve] = ["Ada", "Eve O'Neil"].map(|name| Player::named(&server, name));
    ada.skip_to([110.0, 128.0]);
    eve.skip_to([146.0, 128.0]);
    eve.ask(|it| it.say("/gm kick Ada")).unwrap();
    announced(&mut eve, "for staff");
    throng(&server, "admin role Ada game_master");
    let mut command = |words: &str, answer: &str| {
        ada.ask(|it| it.say(&format!("/gm {words}"))).unwrap();
        announced(&mut ada, answer)
    };

    command("players eve", "Eve O'Neil");
    command("teleport \"eve o'neil\" --to me", "done");
    eve.wait(|client| towards(client, [110.0, 128.0]).1 < 3.0);
    command("mute id:2 too much noise --for 10m", "too much noise");
    assert_eq!(eve.ask(|it| it.say("why?")), Err(Refusal::MUTED));
    command("grant me --currency gold=5", "takes the role support");
    command("kick Nobody", "no such character");
    command("shutdown", "unrecognized");
    command("kick id:2", "done");
    assert_eq!(closed(&mut eve), CloseReason::KICKED);
    command("ban id:2 cheating", "cheating");
    assert_eq!(throng(&server, "admin inspect id:2")["account"]["ban"]["reason"], "cheating");
    let entry = throng(&server, "admin audit")["entries"][0].take();
    assert_eq!([&entry["who"], &entry["role"]], ["Ada (account 1)", "game_master"]);
}

#[test]
fn maintenance_admits_staff_alone_and_live_settings_outlast_a_restart() {
    let folder = world(&[]);
    let server = serve(folder.path(), "max_players = 50");
    let [mut ada, mut bob] = ["Ada", "Bob"].map(|name| Player::named(&server, name));
    throng(&server, "admin role Ada game_master");
    throng(&server, "admin maintenance on");
    assert_eq!(closed(&mut bob), CloseReason::MAINTENANCE);
    ada.ask(|it| it.say("still here")).unwrap();
    assert!(refusal(&server, "admin settings guests=true max_players=51").contains("use 1 to 50"));
    assert_eq!(throng(&server, "admin settings max_players=1")["guests"], false);
    drop((ada, bob));
    server.signal(Signal::KILL);

    let server = serve(folder.path(), "max_players = 50");
    let (_ada, bob) = (Player::named(&server, "Ada"), server.account("Bob"));
    assert_eq!(bob.select(2).unwrap_err().refusal(), Some(Refusal::MAINTENANCE));
    throng(&server, "admin maintenance off");
    let mut client = Client::connect(bob.select(2).unwrap(), Options::default()).unwrap();
    rig::wait_for(&mut client, |it| matches!(it, Event::Queued(_)));
    assert_eq!(throng(&server, "admin settings max_players=default")["max_players"], 50);
    rig::wait_for(&mut client, |it| matches!(it, Event::Joined(_)));
}

#[test]
fn what_is_switched_off_or_frozen_is_refused_until_it_is_on_again_also_after_a_restart() {
    let folder = world(&[]);
    let path = folder.path().join("world/rules/equipment.toml");
    let padded = "[items.shirt]\nmodifiers = [{ stat = 'armour', add = 0.1 }]";
    let equipment = std::fs::read_to_string(&path).unwrap().replace("[items.shirt]", padded);
    std::fs::write(path, equipment).unwrap();
    let server = serve(folder.path(), "");
    let switches = [
        "item healing_potion",
        "item shirt",
        "spell rend",
        "quest wolves",
        "vendor general_goods",
        "way mail",
    ];
    let mut ada = Player::named(&server, "Ada");
    drop(Player::named(&server, "Bob"));
    let armour = |client: &Client| client.hero().sheet().stat(throng_client::game::Stat::ARMOUR);
    ada.wait(|client| {
        client.my_fields().gear().iter().any(|it| *it == throng_client::Key::of("shirt"))
    });
    let dressed = armour(&ada.client);
    switches.iter().for_each(|it| _ = throng(&server, &format!("admin switch off {it}")));
    ada.wait(|client| armour(client) < dressed);
    assert!(refusal(&server, "admin switch off spell rned").contains("no spell"));
    drop(ada);
    server.signal(Signal::KILL);

    let server = serve(folder.path(), "");
    let [mut ada, mut bob] = ["Ada", "Bob"].map(|name| Player::named(&server, name));
    ada.skip_to([127.5, 129.5]);
    let ([grocer, warden, mailbox], potion) =
        (["grocer", "warden", "mailbox"].map(|it| ada.find(it)), stack(&ada, "healing_potion"));
    let try_all = |ada: &mut Player<'_>| {
        ada.client.cast("rend", Aim::None).unwrap();
        let denial = ada
            .expect(|it| if let Event::Denied(denied) = it { Some(denied.reason) } else { None });
        let asked = [
            ada.ask(|it| it.consume(potion)),
            ada.ask(|it| it.accept_quest(warden, "wolves")),
            ada.ask(|it| it.buy(grocer, "vial", 1)),
            ada.ask(|it| it.send_mail(mailbox, &Mail::to("Bob").subject("Hello").gold(1))),
        ];
        (denial, asked)
    };
    assert_eq!(try_all(&mut ada), (Denial::SWITCHED_OFF, [Err(Refusal::SWITCHED_OFF); 4]));
    assert_eq!(ada.ask(|it| it.give(&Gift::to("Bob").item(potion))), Err(Refusal::SWITCHED_OFF));
    switches.iter().for_each(|it| _ = throng(&server, &format!("admin switch on {it}")));
    assert_eq!(try_all(&mut ada), (Denial::NO_TARGET, [Ok(()); 4]));

    let gift =
        |from: &mut Player<'_>, to: &str| from.ask(|it| it.give(&Gift::to(to).currency("gold", 1)));
    assert_eq!(throng(&server, "admin freeze Ada")["frozen"], json!(true));
    assert_eq!(
        [gift(&mut ada, "Bob"), gift(&mut bob, "Ada"), ada.ask(|it| it.destroy(potion))],
        [Err(Refusal::FROZEN); 3]
    );
    bob.skip_to([126.5, 129.5]);
    bob.ask(|it| it.list_mail(&[])).unwrap();
    let page = bob.client.latest::<throng_client::deal::MailPage>().unwrap();
    let mail = page.mails.iter().next().unwrap().id;
    let mailbox = bob.find("mailbox");
    assert_eq!(bob.ask(|it| it.take_mail(mailbox, mail)), Err(Refusal::FROZEN));
    throng(&server, "admin freeze Bob");
    assert_eq!(bob.ask(|it| it.return_mail(mail)), Err(Refusal::FROZEN));
    throng(&server, "admin thaw Bob");
    throng(&server, "admin switch off quest errand");
    assert!(refusal(&server, "admin erase Ada --yes").contains("frozen"));

    throng(&server, "admin role Ada game_master");
    let token = throng(&server, "admin tokens --add ada --role game_master")["token"].take();
    let thaw = server.send_as(token.as_str().unwrap(), "DELETE", "/api/v1/accounts/1/freeze", "");
    assert_eq!(thaw.0, 403);
    throng(&server, "admin thaw account:1");
    assert_eq!([gift(&mut bob, "Ada"), bob.ask(|it| it.take_mail(mailbox, mail))], [Ok(()); 2]);
}
