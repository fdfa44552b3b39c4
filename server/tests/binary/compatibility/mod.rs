//! The two promises of `docs/reference/compatibility.md`.

mod exchange;
mod recording;
mod rust_api;
mod stored;
mod surface;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

/// A folder for each release, with what that has stored and said.
fn releases() -> Vec<PathBuf> {
    let folders = fs::read_dir(tests_folder().join("released")).unwrap();
    let folders = Vec::from_iter(folders.map(|it| it.unwrap().path()));
    assert!(!folders.is_empty());
    folders
}

fn read_json(file: &Path) -> Value {
    fs::read_to_string(file).unwrap().parse().unwrap()
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            copy(&entry.path(), &to.join(entry.file_name()));
        }
    } else {
        fs::copy(from, to).unwrap();
    }
}

/// Objects may have gained keys, and nothing else may differ.
fn assert_extends(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => then
            .iter()
            .for_each(|(key, it)| assert_extends(&now[key], it, &format!("{path}.{key}"))),
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_extends(now, then, path))
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

/// Compares a part of the public surface with its file, which has a line for each item.
fn assert_snapshot(name: &str, lines: impl IntoIterator<Item = String>) {
    let (file, now) = (tests_folder().join("surface").join(name), BTreeSet::from_iter(lines));
    assert!(now.len() > 10, "{now:?}");
    if std::env::var_os("THRONG_UPDATE_DOCS").is_some() {
        fs::write(&file, String::from_iter(now.iter().flat_map(|it| [it, "\n"]))).unwrap();
    }
    let then = BTreeSet::from_iter(fs::read_to_string(&file).unwrap().lines().map(String::from));
    let [lost, new] = [then.difference(&now), now.difference(&then)].map(Vec::from_iter);
    assert!(
        lost.is_empty() && new.is_empty(),
        "{name} has lost {lost:#?} and gained {new:#?}; if nothing that was released breaks, run this test with THRONG_UPDATE_DOCS=1"
    );
}
