//! `throng init` and `throng check`.

use std::fs;

use serde_json::Value;
use tempfile::tempdir;

use crate::rig::*;

#[test]
fn init_writes_a_world_that_passes_and_overwrites_nothing() {
    let folder = tempdir().unwrap();
    let written = report(folder.path(), &["init", "my world"]);
    assert_eq!(written["next"][0], "throng check 'my world'");
    let checked = report(folder.path(), &["check", "my world"]);
    assert_eq!((&checked["ok"], &checked["maps"]), (&true.into(), &3.into()));
    assert!(error(folder.path(), &["init", "my world"]).contains("exists already"));
}

#[test]
fn check_lists_every_problem_and_fails() {
    let folder = tempdir().unwrap();
    report(folder.path(), &["init", "w"]);
    fs::write(folder.path().join("w/a.toml"), "[creatures.bear]\nlevle = 2\nattack = 'bit'")
        .unwrap();
    assert!(error(folder.path(), &["check", "w"]).contains("has 2 problems"));
    assert_eq!(run(folder.path(), &["check", "w"]).stdout.split(|&it| it == b'\n').count(), 3);

    let output = run(folder.path(), &["check", "w", "--json"]);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(!output.status.success());
    let second = &report["problems"][1];
    assert_eq!((&second["file"], &second["line"]), (&"a.toml".into(), &3.into()));
    assert_eq!(second["suggestion"], "did you mean \"bite\"?");
    assert!(error(folder.path(), &["check", "nowhere"]).contains("has 1 problem;"));
}
