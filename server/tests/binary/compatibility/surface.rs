//! Flags, config keys, routes, metrics and Luau calls, as the binary shows them, and the C# package.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{assert_snapshot, tests_folder};
use crate::modules::{serve, world};
use crate::player::Player;
use crate::rig::{self, Server};

fn manual(page: &str) -> String {
    fs::read_to_string(tests_folder().join("../../docs").join(page)).unwrap()
}

/// The arguments and flags of a command, with their defaults and choices, and those of all below it.
fn usage(command: &str) -> Vec<String> {
    let words = Vec::from_iter(command.split(' ').skip(1).chain(["-h"]));
    let help = String::from_utf8(rig::run(Path::new("."), &words).stdout).unwrap();
    let (mut lines, mut section) = (vec![command.to_owned()], "");
    for line in help.lines().filter(|it| !it.is_empty()) {
        let (item, text) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
        let values = ["[default: ", "[possible values: "].iter().find_map(|it| line.find(it));
        let values = values.map_or("", |at| &line[at - 1..]);
        match section {
            _ if !line.starts_with(' ') => section = line,
            "Commands:" if item != "help" => {
                assert!(!text.is_empty(), "{command} {item} has no help");
                lines.extend(usage(&format!("{command} {item}")))
            }
            "Commands:" => {}
            _ if item.starts_with("-h, ") => {}
            _ if item.starts_with(['-', '<', '[']) => {
                lines.push(format!("{command} {item}{values}"))
            }
            _ => *lines.last_mut().unwrap() += values,
        }
    }
    lines
}

#[test]
fn commands() {
    assert_snapshot("commands.txt", usage("throng"));
}

#[test]
fn completions_and_man_pages_have_the_commands() {
    let folder = tempfile::tempdir().unwrap();
    for shell in ["bash", "zsh", "fish"] {
        let script = rig::run(folder.path(), &["completions", shell]).stdout;
        assert!(String::from_utf8(script).unwrap().contains("public-addr"), "{shell}");
    }
    assert!(rig::run(folder.path(), &["man", "pages"]).status.success());
    let page = fs::read_to_string(folder.path().join("pages/throng-db-restore.1")).unwrap();
    assert!(page.contains(r"\-\-replace"), "{page}");
    assert!(rig::error(folder.path(), &["man", "pages/throng.1"]).contains("name a folder"));
}

#[test]
fn config_keys() {
    let (folder, manual) = (tempfile::tempdir().unwrap(), manual("operate/configuration.md"));
    let sections = ["", "modules.scripts.", "modules.mercenaries.", "modules.population."];
    let keys = sections.into_iter().flat_map(|section| {
        fs::write(folder.path().join("odd.toml"), format!("{section}odd = 1")).unwrap();
        let error = rig::error(folder.path(), &["serve", "--check", "--config", "odd.toml"]);
        let known = error.split_once("expected").unwrap().1.split(';').next().unwrap();
        Vec::from_iter(known.split('`').skip(1).step_by(2).map(|key| format!("{section}{key}")))
    });
    let keys = Vec::from_iter(keys);
    for key in keys.iter().filter(|it| !it.starts_with("modules")) {
        assert!(manual.contains(&format!("`{key}`")), "the manual lacks {key}");
    }
    assert_snapshot("config.txt", keys);
}

#[test]
fn luau_calls() {
    let folder = world(&[]);
    let types = fs::read_to_string(folder.path().join("world/scripts/throng.d.luau")).unwrap();
    let (mut lines, mut owner) = (Vec::new(), "");
    for line in types.lines().filter(|it| !it.trim().starts_with("--") && it.len() > 1) {
        match line.strip_prefix('\t') {
            Some(member) => lines.push(format!("{owner} {member}")),
            None => {
                owner = line.split([':', '=']).next().unwrap().split_whitespace().last().unwrap();
                lines.push(line.into());
            }
        }
    }
    assert_snapshot("luau.txt", lines);
}

/// A line for each value in an OpenAPI document that is no prose.
fn flatten(path: String, value: &Value, lines: &mut Vec<String>) {
    let is_prose = |key: &str, it: &Value| {
        ["description", "summary", "operationId"].contains(&key) && it.is_string() || key == "tags"
    };
    match value {
        Value::Object(parts) if !parts.contains_key("$ref") => (parts.iter())
            .filter(|(key, it)| !is_prose(key, it))
            .for_each(|(key, it)| flatten(format!("{path} {key}"), it, lines)),
        Value::Array(parts) if parts.iter().any(Value::is_object) => {
            for (at, part) in parts.iter().enumerate() {
                let name = part["name"].as_str().map_or(at.to_string(), String::from);
                flatten(format!("{path} {name}"), part, lines);
            }
        }
        _ => lines.push(format!("{path} = {}", value.get("$ref").unwrap_or(value))),
    }
}

fn admin_routes(server: &Server<'_>) -> Vec<String> {
    let api: Value = server.get("/openapi.json", "").1.parse().unwrap();
    let mut lines = Vec::new();
    for (path, methods) in api["paths"].as_object().unwrap() {
        lines.extend(methods.as_object().unwrap().keys().map(|it| format!("{path} {it}")));
        flatten(path.clone(), methods, &mut lines);
    }
    for (name, schema) in api["components"]["schemas"].as_object().unwrap() {
        flatten(name.clone(), schema, &mut lines);
    }
    lines
}

/// Those of the manual, each of which must answer.
fn player_routes(server: &Server<'_>) -> Vec<String> {
    let manual = manual("reference/login.md");
    let rows = manual.lines().filter_map(|it| it.strip_prefix("| `")?.split(['`', '?']).next());
    let routes = rows.filter_map(|it| it.split_once(" /")).map(|(method, path)| {
        let answer = rig::fetch(server, method, &format!("/api/v1/{path}").replace("ID", "1"), &[]);
        assert!(!String::from_utf8_lossy(answer.body()).contains("no_such_route"), "{path}");
        format!("{method} /api/v1/{path}")
    });
    routes.collect()
}

/// Each family with its type and labels.
fn metrics(server: &Server<'_>) -> Vec<String> {
    rig::eventually(|| server.get("/metrics", "").1.contains("throng_zone_players{"));
    let page = server.get("/metrics", "").1;
    let families = page.split("# TYPE ").skip(1).map(|family| {
        let (head, series) = family.split_once('\n').unwrap();
        let labels =
            series.lines().filter_map(|it| it.split_once('{')).flat_map(|it| it.1.split(','));
        let labels = BTreeSet::from_iter(labels.filter_map(|it| Some(it.split_once("=\"")?.0)));
        Vec::from_iter([head].into_iter().chain(labels)).join(" ")
    });
    families.collect()
}

#[test]
fn routes_and_metrics() {
    let folder = world(&[]);
    let server = serve(folder.path(), "");
    let _ada = Player::named(&server, "Ada");
    assert_snapshot("admin-routes.txt", admin_routes(&server));
    assert_snapshot("player-routes.txt", player_routes(&server));
    assert_snapshot("metrics.txt", metrics(&server));
}

/// The generated messages are left out: the C header has the same.
#[test]
fn csharp_declarations() {
    let mut lines = Vec::new();
    for file in fs::read_dir(tests_folder().join("../../client/csharp/Throng")).unwrap() {
        let file = file.unwrap().path();
        if file.extension().is_none_or(|it| it != "cs") || file.ends_with("Messages.cs") {
            continue;
        }
        let (source, mut owner) = (fs::read_to_string(file).unwrap(), "");
        for line in source.lines() {
            let (text, depth) = (line.trim(), line.len() - line.trim_start().len());
            if !text.starts_with(char::is_alphabetic) {
                continue;
            }
            let declaration = text.split(" =>").next().unwrap().trim_end_matches([';', ',']);
            let is_open = owner.contains(" enum ") || owner.contains(" interface ");
            match depth {
                4 => owner = declaration,
                8 if is_open || text.starts_with("public ") => {}
                _ => continue,
            }
            if let Some(name) = owner.strip_prefix("public ") {
                lines.push(if depth == 4 { name.into() } else { format!("{name}: {declaration}") });
            }
        }
    }
    assert_snapshot("csharp.txt", lines);
}
