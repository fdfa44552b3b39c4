//! The two modules in each combination, and what operators see of them.

use rustix::process::Signal;
use throng_client::Refusal;
use throng_client::deal::{Retinue, Stance};
use throng_client::game::Status;

use super::*;
use crate::rig::{error, run};
use crate::storage::site::Site;

const COMBINATIONS: [[bool; 2]; 4] = [[false, false], [true, false], [false, true], [true, true]];

/// Waits until a player who has one contract sees what these switches should give.
fn expect(server: &Server<'_>, player: &mut Player<'_>, [mercenaries, population]: [bool; 2]) {
    player.wait(|client| {
        let sees_bots = client.entities().any(|it| it.status().is(Status::EXTRA));
        let has_panel = client.latest::<Retinue>().is_some_and(|it| it.per_player > 0);
        (in_sight(client).len(), has_panel, sees_bots)
            == (mercenaries.into(), mercenaries, population)
            && spawned_by(server, "mercenaries").len() == usize::from(mercenaries)
            && spawned_by(server, "population").is_empty() != population
    });
    let broker = meet_broker(player);
    let refusal = player.ask(|it| it.ask_for_hire(broker)).err();
    assert_eq!(refusal, (!mercenaries).then_some(Refusal::SWITCHED_OFF));
    assert!(retinue(&player.client).iter().all(|it| it.stance == Stance::PASSIVE));
    assert_eq!(player.gold(), 70);
    for module in ["mercenaries", "population", "scripts"] {
        assert_eq!(status(server, module)["errors"], 0, "{}", server.log());
    }
}

fn hire(player: &mut Player<'_>) {
    let broker = meet_broker(player);
    player.ask(|it| it.hire(broker, "sellsword")).unwrap();
    player.wait(|client| in_sight(client).len() == 1);
    player.client.set_stance(None, Stance::PASSIVE).unwrap();
    player.wait(|client| retinue(client)[0].stance == Stance::PASSIVE);
}

#[test]
fn each_combination_starts_and_a_contract_outlasts_those_without_its_module() {
    let folder = world(&[]);
    let mut server = serve(folder.path(), "");
    hire(&mut Player::named(&server, "Ada"));
    for switches @ [mercenaries, population] in COMBINATIONS {
        assert!(server.signal(Signal::TERM).success());
        let config = format!(
            "modules.mercenaries.enabled = {mercenaries}\nmodules.population.enabled = {population}"
        );
        server = serve(folder.path(), &config);
        expect(&server, &mut Player::named(&server, "Ada"), switches);
    }
}

#[test]
fn a_running_server_is_switched_through_each_combination() {
    let folder = world(&[]);
    let server = serve(folder.path(), "");
    let mut player = Player::named(&server, "Ada");
    hire(&mut player);
    expect(&server, &mut player, [true, false]);
    for switches in COMBINATIONS.into_iter().chain([COMBINATIONS[0], COMBINATIONS[3]]) {
        for (module, is_on) in ["mercenaries", "population"].into_iter().zip(switches) {
            let word = if is_on { "on" } else { "off" };
            assert_eq!(operate(&server, &format!("{word} {module}"))["enabled"], is_on);
        }
        expect(&server, &mut player, switches);
    }
}

#[test]
fn operators_see_state_cost_and_counts_and_need_the_token() {
    let folder = world(&[]);
    let server = serve(folder.path(), "");
    let mut player = Player::named(&server, "Ada");
    hire(&mut player);
    let lines = [
        "throng_mercenaries_hires_total 1.0\n",
        "throng_mercenaries_active 1.0\n",
        "throng_module_enabled{module=\"population\"} 0.0\n",
        "# TYPE throng_module_cost_seconds counter\n",
    ];
    player.wait(|_| lines.iter().all(|line| server.get("/metrics", "").1.contains(line)));
    assert!(status(&server, "mercenaries")["cost_s"].as_f64() > Some(0.0));
    let table = String::from_utf8(run(folder.path(), &["admin", "modules"]).stdout).unwrap();
    assert!(table.contains("hires=1") && table.contains("population   off"), "{table}");

    assert_eq!(server.get("/api/v1/modules", "guess").0, 401);
    for (words, cause) in [
        ("on mercs", "choose from scripts, mercenaries, population"),
        ("on ../keys", "has no module \"../keys\""),
        ("run population set moon 3", "has no [population.moon]"),
        ("run mercenaries fire", "choose from [\"contracts\"]"),
        ("run mercenaries contracts Ada", "as a number"),
    ] {
        let arguments = Vec::from_iter(["admin", "modules"].into_iter().chain(words.split(' ')));
        let text = error(folder.path(), &arguments);
        assert!(text.contains(cause), "{text}");
    }
}

#[test]
fn a_bad_section_names_its_line_and_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (section, cause) in [
        ("[modules.mercs]", "no module \"mercs\"; choose from"),
        ("[modules.mercenaries]\nper_player = 9", "per_player cannot be 9"),
        ("[modules.population]\nenable = true", "unknown field `enable`"),
        ("[modules.scripts]\nbudget_us = 0", "budget_us cannot be 0"),
    ] {
        fs::write(folder.path().join("bad.toml"), format!("shards = 1\n{section}")).unwrap();
        let text = error(folder.path(), &["serve", "--config", "bad.toml"]);
        assert!(text.contains("bad.toml:2: ") && text.contains(cause), "{text}");
    }
}

fn the_modules_tables_outlast_a_kill_and_a_restore(site: Site) {
    write_world(site.path(), &[]);
    let config = format!("database = {:?}\nmodules.population.enabled = true", site.url());
    let server = serve(site.path(), &config);
    hire(&mut Player::named(&server, "Ada"));
    operate(&server, "run population set town 3");
    operate(&server, "run scripts set motto [1,true]");
    site.db("backup saved");
    operate(&server, "run scripts set motto null");
    assert_eq!(variable(&server, "motto"), None);
    server.signal(Signal::KILL);
    assert_eq!(site.db("restore saved --replace")["left_out"], serde_json::json!([]));

    let server = serve(site.path(), &config);
    let mut player = Player::named(&server, "Ada");
    player.wait(|client| in_sight(client).len() == 1);
    assert_eq!((player.gold(), variable(&server, "motto")), (70, Some("[1,true]".into())));
    assert!(
        operate(&server, "run population list")["output"].as_str().unwrap().contains("town 3 ")
    );
}

on_both_engines!(the_modules_tables_outlast_a_kill_and_a_restore);
