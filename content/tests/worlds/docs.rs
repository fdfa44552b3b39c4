//! The pages about worlds are true.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::tempdir;
use throng_content::{WorldFormat, key_of, schema};

use crate::fixture::open;

fn page(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name)
}

#[test]
fn the_reference_is_current() {
    if std::env::var_os("THRONG_UPDATE_DOCS").is_some() {
        fs::write(page("reference/content.md"), schema::reference()).unwrap();
    }
    assert!(
        fs::read_to_string(page("reference/content.md")).unwrap() == schema::reference(),
        "docs/reference/content.md is stale; run: THRONG_UPDATE_DOCS=1 cargo test -p throng-content reference"
    );
}

#[test]
fn every_number_has_a_stated_range() {
    fn visit(path: &str, value: &Value) {
        assert!(
            value["maximum"].as_f64().is_none_or(|max| max <= 1e9 || path.ends_with("seed")),
            "{path}"
        );
        value
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, it)| visit(&format!("{path}/{key}"), it));
        value.as_array().into_iter().flatten().for_each(|it| visit(path, it));
    }
    visit("", &WorldFormat::default().json_schema());
}

#[test]
fn the_tutorial_works() {
    let text = fs::read_to_string(page("build-a-game/build-a-world.md")).unwrap();
    let blocks = |kind: &str| -> Vec<&str> {
        text.split("```").filter_map(|block| block.strip_prefix(kind)?.strip_prefix('\n')).collect()
    };
    let folder = tempdir().unwrap();
    let write = |path: &str, text: &str| fs::write(folder.path().join(path), text).unwrap();
    WorldFormat::default().write_starter(folder.path()).unwrap();

    let examples = blocks("toml");
    write("bears.toml", &examples[0].replace("level", "levle").replace("\"bear\"", "\"baer\""));
    assert_eq!(open(folder.path()).unwrap_err().to_string(), blocks("text")[0].trim_end());

    write("maps/den.map", blocks("map")[0]);
    for count in 1..=examples.len() {
        write("bears.toml", &examples[..count].concat());
        open(folder.path()).unwrap();
    }
    let content = open(folder.path()).unwrap();
    assert_eq!(content.card("creatures", key_of("bear"), "de-AT").unwrap().name, "Höhlenbär");
}
