use std::path::Path;

use throng_content::Map;
use throng_content::limits::MAX_FILE_BYTES;

use crate::fixture::{assert_refused, floors, load, picture};

pub const YARD: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";

#[test]
fn terrain_decides_what_is_walkable() {
    let map = load("yard.MAP", YARD).unwrap();
    assert_eq!(picture(&map), ["...#", "###."]);
    assert_eq!((map.name(), map.walkable(), floors(&map)[0]), ("yard", 4, 0));
}

#[test]
fn each_fault_names_its_line() {
    for (good, bad, message) in [
        (YARD, "", "a.map:1: the file ends before the grid"),
        ("type", "kind", "a.map:1: \"kind octile\" is not a header line"),
        ("height 2", "height two", "a.map:2: \"two\" is not a size"),
        ("height 2", "height -2", "a.map:2: a size of 4 x -2 cells is empty"),
        ("width 4", "width 16385", "a.map:3: a size of 16385 x 2 cells is past the limit"),
        ("height 2", "height 16385", "a.map:2: a size of 4 x 16385 cells is past the limit"),
        ("width 4\n", "", "a.map:3: the header gives no width"),
        (".GS@", ".GS", "a.map:5: the row has 3 cells, but the width is 4"),
        ("OTW.", "O\u{1b}W.", "a.map:6: '\\u{1b}' in column 2 is not a terrain"),
        ("OTW.\n", "", "a.map:5: the grid ends after 1 of 2 rows"),
        ("OTW.\n", "OTW.\n....", "a.map:7: the grid has more than 2 rows"),
    ] {
        assert_refused(load("a.map", YARD.replace(good, bad)), message);
    }
}

#[test]
fn files_that_are_not_maps_are_refused() {
    assert_refused(load("a.png", YARD), "a.png: the extension names no map format");
    assert_refused(load("a.map", b"type octile\n\xff"), "a.map:2: the text is not UTF-8");
    let missing = Map::load(Path::new("no\nsuch.map")).map_err(|error| error.to_string());
    assert_refused(missing, "no\\nsuch.map: cannot read the map");
}

#[test]
fn an_oversized_file_is_refused_unread() {
    let file = tempfile::Builder::new().suffix(".map").tempfile().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(Map::load(file.path()).unwrap_err().to_string().contains("limit of 320 MiB"));
}
