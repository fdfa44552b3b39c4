//! A small world to add mistakes to.

use std::path::Path;

use throng_content::{Content, Problems, WorldFormat};

/// The east room is sealed.
pub const YARD: &str =
    "type octile\nheight 3\nwidth 12\nmap\n.........@..\n..@......@..\n.........@..\n";

pub const BASE: &str = "
world = { format = 1, map = 'yard' }
maps.yard.file = 'yard.map'
places.gate = { map = 'yard', at = [0, 0] }
attributes.strength = {}
damage_kinds.fire = {}
spells.bite = {}
creatures.wolf = {}
";

/// The base with `a.toml` and other files, which may replace its own.
pub fn load_with(toml: &str, more: &[(&str, &str)]) -> Result<Content, Problems> {
    let own = [("0.toml", BASE), ("yard.map", YARD), ("a.toml", toml)];
    Content::from_files(&[more, &own].concat())
}

pub fn load(toml: &str) -> Result<Content, Problems> {
    load_with(toml, &[])
}

/// The only problem is on the last line of `toml`, and holds `words`.
#[track_caller]
pub fn refused(toml: &str, words: &str) {
    refused_with(toml, &[], words);
}

#[track_caller]
pub fn refused_with(toml: &str, more: &[(&str, &str)], words: &str) {
    only(load_with(toml, more), &format!("a.toml:{}: ", toml.lines().count()), words);
}

#[track_caller]
pub fn only(result: Result<Content, Problems>, start: &str, words: &str) {
    let Err(problems) = result else { panic!("accepted, though {words:?} was expected") };
    let text = problems.to_string();
    assert!(text.lines().count() == 1 && text.starts_with(start) && text.contains(words), "{text}");
}

/// `count` items with commas between.
pub fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

pub fn open(folder: &Path) -> Result<Content, Problems> {
    WorldFormat::default().load(folder)
}
