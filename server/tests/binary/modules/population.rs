//! Simulated players.

use throng_client::Event;
use throng_client::game::{Denial, Status};

use super::*;

const CROWDS: &str = r#"
[zones.pasture]
map = "vale"
at = [110, 212]
size = [36, 24]

[spawns.pasture_herbs]
map = "vale"
object = "herb"
at = [110, 212]
size = [36, 24]
count = 6

[creatures.drover]
model = "models/person.gltf"
faction = "town"
attack = "slash"

[population.pasture]
count = 20
creatures = ["drover"]
prey = ["boar"]
lines = ["Fine weather."]
line_every_s = 5
names = ["Drover"]
"#;

fn drovers(server: &Server<'_>) -> usize {
    spawned_by(server, "population")
        .iter()
        .filter(|it| it["kind"] == "drover" && it["extra"] == true)
        .count()
}

#[test]
fn bots_travel_fight_gather_and_chat_make_room_and_leave_the_books_alone() {
    let script = "throng.on('wounded', 'boar', function(me) me:summon('boar') end)";
    let folder = world(&[("areas/pasture.toml", CROWDS), ("scripts/boars.luau", script)]);
    let server = serve(folder.path(), "modules.population = { enabled = true, yield_m = 2 }");
    let mut player = Player::named(&server, "Ada");
    let books = report(folder.path(), &["db", "verify"]);
    player.wait(|_| drovers(&server) == 20);
    player.skip_to([128.0, 224.0]);
    player.wait(|_| drovers(&server) == 19);

    let bot = player.expect(|it| match it {
        Event::Speech { speaker, name, text, .. }
            if (&**name, &**text) == ("Drover", "Fine weather.") =>
        {
            *speaker
        }
        _ => None,
    });
    player.wait(|client| {
        let is_hurt = |it: Status| it.is(Status::EXTRA) && it.health < 255;
        let walk = spawned_by(&server, "population").iter().any(|it| it["velocity"][0] != 0);
        walk && client.entities().any(|it| is_hurt(it.status()))
            && count(&server, "population", "gatherings") > 0
    });
    player.wait(|client| client.entity(bot).is_some());
    player.client.attack(bot).unwrap();
    let denial =
        player.expect(|it| if let Event::Denied(it) = it { Some(it.reason) } else { None });
    assert_eq!(denial, Denial::NOT_AN_ENEMY);

    operate(&server, "run population set pasture 4");
    player.wait(|_| drovers(&server) == 3);
    operate(&server, "run population reset pasture");
    player.wait(|_| drovers(&server) == 19);
    for is_on in [false, true] {
        server.send("PUT", "/api/v1/modules/population", &format!(r#"{{"enabled": {is_on}}}"#));
    }
    operate(&server, "run population set pasture 0");
    player.wait(|_| drovers(&server) == 0);
    assert_eq!(count(&server, "scripts", "runs"), 0);
    let now = report(folder.path(), &["db", "verify"]);
    assert!(["transactions", "items", "circulating"].iter().all(|key| now[key] == books[key]));
    assert_eq!(player.client.hero().sheet().experience, 0);
}
