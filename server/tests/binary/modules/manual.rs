//! The examples of `docs/build-a-game/scripting.md`, as they stand there.

use rustix::process::Signal;
use serde_json::json;
use throng_client::game::{Aim, Denial};
use throng_client::{Event, Key, Refusal};

use super::*;

const MANUAL: &str = include_str!("../../../../docs/build-a-game/scripting.md");

fn world_of_the_manual() -> tempfile::TempDir {
    let blocks = MANUAL.split("```").enumerate().filter_map(|(number, block)| {
        match block.split_once('\n')? {
            ("lua", text) => Some((format!("scripts/manual_{number}.luau"), text)),
            ("toml", text) => Some((format!("manual_{number}.toml"), text)),
            _ => None,
        }
    });
    world(&Vec::from_iter(Vec::from_iter(blocks).iter().map(|(path, text)| (&**path, *text))))
}

fn denial(player: &mut Player<'_>) -> Denial {
    player.expect(|it| if let Event::Denied(it) = it { Some(it.reason) } else { None })
}

#[test]
fn state_timers_spells_and_messages() {
    let folder = world_of_the_manual();
    let server = serve(folder.path(), "");
    let mut player = Player::named(&server, "Ada");
    assert_eq!(player.hear("This"), "This is visit 1.");
    player.skip_to([110.0, 128.0]);
    player.ask(|it| it.say("/fish back <b>soon")).unwrap();
    player.admin("teleport", json!({ "map": "vale", "position_m": [146, 128] }));
    assert_eq!(player.hear("Gone"), "Gone fishing: back <b>soon");
    player.wait(|client| client.hero().zone() == Some(Key::of("lake")));
    player.client.cast("hearth", Aim::None).unwrap();
    assert_eq!(denial(&mut player), Denial::VETOED);

    for (name, json, reason) in [
        ("roll", "\"six\"", Denial::VETOED),
        ("roll", "[", Denial::UNKNOWN),
        ("rol", "6", Denial::UNKNOWN),
    ] {
        player.client.send_custom(name, json).unwrap();
        assert_eq!(denial(&mut player), reason);
    }
    player.client.send_custom("roll", "6").unwrap();
    let rolled: Value = player.expect(|it| match it {
        Event::Custom { name, json, .. } if name == "rolled" => serde_json::from_str(json).ok(),
        _ => None,
    });
    assert!(rolled["sides"] == 6 && (1..=6).contains(&rolled["eyes"].as_u64().unwrap()));
    player.skip_to([128.0, 168.0]);
    player.kill("wolf");
    player.hear("Awoo!");

    let Player { client: _connected, .. } = player;
    assert!(server.signal(Signal::TERM).success());
    let server = serve(folder.path(), "");
    assert_eq!(Player::named(&server, "Ada").hear("This"), "This is visit 2.");
}

#[test]
fn deals_and_the_calendar() {
    let folder = world_of_the_manual();
    let gift = |player: &mut Player<'_>, answer: &str| {
        player.ask(|it| it.say("/gift")).unwrap();
        player.hear(answer);
    };
    let server = serve(folder.path(), "");
    gift(&mut Player::named(&server, "Ada"), "Enjoy it.");
    server.signal(Signal::KILL);

    let server = serve(folder.path(), "");
    let mut player = Player::named(&server, "Ada");
    gift(&mut player, "id_reused");
    for event in ["daily_reset", "world_boss"] {
        player.wait(|_| variable(&server, &format!("calendar/{event}")).is_some());
        operate(&server, &format!("run scripts set calendar/{event} 0"));
    }
    player
        .wait(|_| variable(&server, "day").is_some() && spawned_by(&server, "scripts").len() == 1);
    player.expect(|it| format!("{it:?}").contains("walks by Stillwater").then_some(()));
    gift(&mut player, "Enjoy it.");
    let items = &player.client.character().unwrap().holdings.items;
    let potions: u32 =
        items.values().filter(|it| it.template == "healing_potion").map(|it| it.count).sum();
    assert_eq!((player.gold(), potions, variable(&server, "gifts")), (98, 5, Some("2".into())));
}

#[test]
fn quests_and_dialogue() {
    let folder = world_of_the_manual();
    let server = serve(folder.path(), "");
    for (name, gold) in [("Ada", 150), ("Bo", 100)] {
        operate(&server, "run scripts set curfew true");
        let mut player = Player::named(&server, name);
        player.skip_to([129.0, 129.0]);
        let warden = player.find("warden");
        assert_eq!(player.ask(|it| it.accept_quest(warden, "hearsay")), Err(Refusal::VETOED));
        operate(&server, "run scripts set curfew null");
        while player.ask(|it| it.accept_quest(warden, "hearsay")) == Err(Refusal::VETOED) {}
        assert!(player.ask(|it| it.complete_quest(warden, "hearsay", None)).is_err());
        player.ask(|it| it.talk(warden)).unwrap();
        player.ask(|it| it.choose_line(warden, "about_wolves")).unwrap();
        player.hear("Somebody listens at last.");
        player.wait(|client| client.quests().any(|it| it.goals.iter().all(|goal| goal.done == 1)));
        player.ask(|it| it.complete_quest(warden, "hearsay", None)).unwrap();
        // Deals keep their order.
        player.ask(|it| it.say("/gift")).unwrap();
        player.hear("Enjoy it.");
        player.wait(|client| client.character().unwrap().holdings.balance("gold") == gold - 1);
    }
    assert_eq!(variable(&server, "first_listener").unwrap(), "\"Ada\"");
}
