//! What the editor's routes do to a world's files. `client/web/test/editor.test.js` has the page.

use serde_json::{Value, json};

use super::{studio, text, write};
use crate::player::Player;
use crate::rig::Server;

const FILE: &str = "world/rules/own.toml";
const OWN: &str = "# Vermin

# The first.
[creatures.rat]
name   = 'Rat'  # short
aggro_m = 2.0
corpse_s = 1.9999999999999998
casts = [
  { spell = 'doom' }, # rarely
]

[[creatures.bat.casts]] # at night
spell = 'doom'

[items]
# All is sold

rind = {}
# Cheap
cheese = { name = 'Cheese', stack = 5 } # smells
";

fn save(server: &Server, edits: Value) -> (u16, Value) {
    let (status, answer) = server.post("/api/v1/editor/save", &edits.to_string());
    (status, serde_json::from_str(&answer).unwrap())
}

fn change(server: &Server, path: [&str; 2], edit: impl FnOnce(&mut Value)) -> Value {
    let world = server.fetch("editor/world");
    let before = world["entries"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["path"] == json!(path))
        .map_or(Value::Null, |it| it["value"].clone());
    let mut after = before.clone();
    edit(&mut after);
    json!({ "changes": [{ "path": path, "before": before, "after": after, "file": "rules/own.toml" }] })
}

#[test]
fn only_what_has_changed_is_written_anew() {
    let folder = studio();
    let folder = folder.path();
    let mut expected = format!("\u{feff}{}", OWN.replace('\n', "\r\n"));
    write(folder, FILE, &expected);
    let server = Server::start(folder, "world = 'world'", &[]);
    let mut step = |path, edit: fn(&mut Value), from: &str, to: &str| {
        let (_, verdict) = save(&server, change(&server, path, edit));
        assert_eq!(
            verdict,
            json!({ "problems": [], "written": ["rules/own.toml"], "not_reloaded": null })
        );
        expected = expected.replace(&from.replace('\n', "\r\n"), &to.replace('\n', "\r\n"));
        assert_eq!(text(folder, FILE), expected);
    };
    step(["creatures", "rat"], |it| it["name"] = "Big rat".into(), "'Rat'", "\"Big rat\"");
    step(
        ["creatures", "rat"],
        |it| it["level"] = 3.into(),
        "rarely\n]\n",
        "rarely\n]\nlevel = 3\n",
    );
    step(
        ["creatures", "bat"],
        |it| it["casts"][0]["spell"] = "bite".into(),
        "night\nspell = 'doom'",
        "night\nspell = \"bite\"",
    );
    step(
        ["items", "cheese"],
        |it| it["category"] = "food".into(),
        "5 }",
        "5, category = \"food\" }",
    );
    step(
        ["items", "crumb"],
        |it| *it = json!({ "name": "Crumb" }),
        "smells\n",
        "smells\ncrumb = { name = \"Crumb\" }\n",
    );
    step(
        ["creatures", "owl"],
        |it| *it = json!({ "level": 2 }),
        "\n[items]",
        "\n[creatures.owl]\nlevel = 2\n\n[items]",
    );
    let add = |it: &mut Value| it["casts"] = json!([{ "spell": "doom" }, { "spell": "bite" }]);
    step(["creatures", "rat"], add, "rarely\n", "rarely\n  { spell = \"bite\" },\n");
    step(
        ["creatures", "rat"],
        |it| it["casts"] = json!([{ "spell": "bite" }]),
        "  { spell = 'doom' }, # rarely\n",
        "",
    );
    step(["items", "rind"], |it| *it = Value::Null, "rind = {}\n", "");
    save(&server, change(&server, ["creatures", "rat"], |it| *it = Value::Null));
    assert!(
        text(folder, FILE).contains("# Vermin") && !text(folder, FILE).contains("The first"),
        "{}",
        text(folder, FILE)
    );
}

#[test]
fn a_mistake_a_change_from_outside_and_a_path_that_leaves_are_refused() {
    let folder = studio();
    let folder = folder.path();
    write(folder, FILE, OWN);
    write(folder, "outside/x.toml", "");
    let server = Server::start(folder, "world = 'world'", &[]);
    let (_, verdict) =
        save(&server, change(&server, ["creatures", "rat"], |it| it["loot"] = "nothing".into()));
    let problem = &verdict["problems"][0];
    assert_eq!(
        (&problem["path"], &problem["key"], text(folder, FILE)),
        (&json!(["creatures", "rat"]), &json!("loot"), OWN.into())
    );

    let (stale, revision) = (
        change(&server, ["creatures", "rat"], |it| it["level"] = 2.into()),
        server.fetch("editor/revision"),
    );
    write(folder, FILE, OWN.replace("'Rat'", "'Mouse'"));
    assert!(save(&server, stale).0 == 409 && server.fetch("editor/revision") != revision);

    std::os::unix::fs::symlink("../outside", folder.join("world/link")).unwrap();
    let absolute = folder.join("outside/x.toml");
    for file in [
        "../outside/x.toml",
        absolute.to_str().unwrap(),
        "link/x.toml",
        "link/new/x.toml",
        ".git/x.toml",
        "assets/x.toml",
        "scripts/x.luau",
    ] {
        let entry =
            json!({ "path": ["creatures", "owl"], "before": null, "after": {}, "file": file });
        let paint = json!({ file.replace("toml", "paint"): [[0, 0, 1, null]] });
        for edits in [json!({ "changes": [entry] }), json!({ "changes": [], "paint": paint })] {
            assert!(matches!(save(&server, edits).0, 400 | 409), "{file}");
        }
    }
    assert_eq!(
        (
            std::fs::read_dir(folder.join("outside")).unwrap().count(),
            text(folder, "outside/x.toml")
        ),
        (1, String::new())
    );
}

#[test]
fn painted_cells_reach_players_after_a_restart() {
    let folder = studio();
    let folder = folder.path();
    let server = Server::start(folder, "world = 'world'", &[]);
    let mut edits = change(&server, ["maps", "vale"], |it| it["paint"] = "maps/vale.paint".into());
    edits["paint"] = json!({ "maps/vale.paint": [[140, 122, 2, null], [140, 123, 1, 2.5]] });
    let problems = |edits: &Value| server.post("/api/v1/editor/check", &edits.to_string()).1;
    assert!(problems(&edits).contains(r#""problems":[]"#));
    let mut astray = edits.clone();
    astray["paint"]["maps/vale.paint"] = json!([[140, 255, 2, null]]);
    assert!(problems(&astray).contains("is not on the map"));
    assert!(save(&server, edits).1["not_reloaded"].as_str().unwrap().contains("restart"));
    assert_eq!(server.fetch("editor/world")["needs_restart"], true);
    let runs = server.fetch("editor/maps/vale/sectors/0/0")["floors"][0].take();
    assert!(runs.as_array().unwrap().contains(&json!([1, 80])));
    drop(server);

    let server = Server::start(folder, "world = 'world'", &[]);
    let floors = |client: &throng_client::Client, x| {
        Vec::from_iter(client.map().unwrap().terrain.floors([x, 140]).map(|it| it[0]))
    };
    Player::named(&server, "Ada")
        .wait(|client| floors(client, 123) == [80] && floors(client, 122).is_empty());
}
