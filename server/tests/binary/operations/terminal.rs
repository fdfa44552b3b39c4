//! Commands in a terminal, which util-linux's `script` makes.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::*;

/// Gives the terminal, and what waits for a text to have been shown on it.
fn open(folder: &Path, words: &str) -> (Helper, impl Fn(&str) + use<>) {
    let line = format!("stty cols 160 rows 50; exec '{}' {words}", env!("CARGO_BIN_EXE_throng"));
    let mut script = Command::new("script");
    script.current_dir(folder).args(["--flush", "--return", "--command", &line, "screen"]);
    let terminal = Helper(script.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap());
    let screen = folder.join("screen");
    let shown =
        move || String::from_utf8_lossy(&fs::read(&screen).unwrap_or_default()).into_owned();
    (terminal, move |text: &str| rig::eventually(|| shown().contains(text)))
}

#[test]
fn top_draws_until_q_is_pressed() {
    if !is_installed("script") {
        return;
    }
    let folder = world(&[]);
    let server = serve(folder.path(), "");
    assert!(refusal(&server, "top").contains("no terminal"));
    let (mut terminal, shows) = open(server.folder, "top");
    shows("Tick,");
    terminal.0.stdin.as_mut().unwrap().write_all(b"q").unwrap();
    assert!(terminal.0.wait().unwrap().success());
}

#[test]
fn a_server_stops_in_order_when_its_terminal_closes() {
    if !is_installed("script") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let words = "serve --shards 1 --listen 127.0.0.1:0 --http 127.0.0.1:0 --admin 127.0.0.1:0";
    let (terminal, shows) = open(folder.path(), words);
    shows("Try next");
    drop(terminal);
    rig::eventually(|| folder.path().join("throng-data/checkpoint").exists());
}
