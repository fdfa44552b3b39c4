//! Content that changes under a running game, and how clients learn what it says.

use throng_client::Key;
use throng_client::game::Shelf;

use super::valley::{rules, valley};
use crate::stage::Stage;

const WOLVES: &str = r#"
    spawns.west = { map = "field", creature = "wolf", at = [100, 5] }
    spawns.east = { map = "field", creature = "wolf", at = [150, 5] }"#;

fn name(stage: &mut Stage, actor: usize, shelf: Shelf, id: &str) -> Option<String> {
    stage.actors[actor].session.template(shelf, Key::of(id));
    stage.run_ms(500);
    stage.actors[actor].session.template(shelf, Key::of(id)).map(|it| it.name.clone())
}

#[test]
fn a_reload_changes_numbers_and_spawns_on_all_shards_and_leaves_the_rest_alone() {
    let mut stage = valley(WOLVES);
    let actors = [120.0, 135.0].map(|east_m| stage.join_at(east_m));
    let mut wolves = stage.actors[actors[0]].all("wolf");
    wolves.sort_by_key(|&id| stage.body(id).position);

    let changed = rules(&WOLVES.replace("[150, 5]", "[150, 6], count = 2"))
        .replace("base = 1000", "base = 800")
        .replace("amount = 30", "amount = 40");
    stage.reload(&changed);
    assert_eq!(actors.map(|actor| stage.actors[actor].vitals().health), [800; 2]);
    let now = stage.actors[actors[0]].all("wolf");
    assert!(now.len() == 3 && now.contains(&wolves[0]) && !now.contains(&wolves[1]));
    stage.cast_at(actors[0], "shot", wolves[0]);
    assert_eq!(stage.actors[actors[0]].take_hits()[0].amount, 40);
}

#[test]
fn templates_come_in_the_clients_language_and_anew_after_a_reload() {
    let named = |name: &str| {
        rules(&format!(
            "creatures.bear.name = {name:?}\ntranslations.de.\"creatures.bear.name\" = \"Bär\""
        ))
    };
    let mut stage = Stage::playing(&named("Bear"));
    let [english, german] = [(); 2].map(|()| stage.join_at(10.0));
    stage.actors[german].session.set_language("de-AT");
    assert_eq!(
        [english, german].map(|actor| name(&mut stage, actor, Shelf::CREATURES, "bear").unwrap()),
        ["Bear", "Bär"]
    );
    assert_eq!(name(&mut stage, english, Shelf::SPELLS, "bear"), None);

    let version = stage.actors[english].session.content_version();
    stage.reload(&named("Grizzly"));
    assert_ne!(stage.actors[english].session.content_version(), version);
    assert_eq!(name(&mut stage, english, Shelf::CREATURES, "bear").unwrap(), "Grizzly");
}
