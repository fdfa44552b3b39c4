//! Worlds on a disk.

use std::fs;
use std::path::Path;

use tempfile::{TempDir, tempdir};

use crate::fixture::*;

fn write(folder: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn small_world() -> TempDir {
    let folder = tempdir().unwrap();
    write(folder.path(), "world.toml", BASE);
    write(folder.path(), "yard.map", YARD);
    folder
}

#[test]
fn a_byte_order_mark_crlf_and_spaces_change_nothing() {
    let text = "texts.a.text = '''\ntwo\nlines'''\n";
    let folder = tempdir().unwrap();
    let base = BASE.replace("yard.map", "my maps/the yard.map");
    for (path, text) in [("b c/d e.TOML", &*base), ("my maps/the yard.map", YARD), ("a.toml", text)]
    {
        write(
            &folder.path().join("a world"),
            path,
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        );
    }
    let content = open(&folder.path().join("a world")).unwrap();
    assert_eq!(content.version, load(text).unwrap().version);
}

#[test]
fn hidden_files_and_assets_are_not_read() {
    let folder = small_world();
    for path in [".a.toml", ".git/a.toml", "assets/a.toml", "a.toml.bak"] {
        write(folder.path(), path, "not TOML");
    }
    open(folder.path()).unwrap();
}

#[test]
fn what_cannot_be_read_is_one_problem() {
    let folder = small_world();
    only(open(&folder.path().join("none")), ".: ", "none: ");
    let file = folder.path().join("world.toml");
    only(open(&file), &format!("{}: ", file.display()), "is no pack");
    write(folder.path(), "a.toml", b"\n# caf\xe9");
    only(open(folder.path()), "a.toml:2: ", "not UTF-8");
    fs::File::create(folder.path().join("a.toml")).unwrap().set_len(33 << 20).unwrap();
    only(open(folder.path()), "a.toml: ", "past the limit");

    let folder = small_world();
    write(folder.path(), &format!("{}a.toml", "d/".repeat(17)), "");
    only(open(folder.path()), "d/d/", "more than 16 deep");
}

#[test]
#[cfg(unix)]
fn links_are_followed_but_neither_out_nor_round() {
    use std::os::unix::fs::symlink;
    let (folder, other) = (small_world(), small_world());
    let link = folder.path().join("link.toml");
    write(folder.path(), ".data/a.toml", "[spells.linked]");
    symlink(".data/a.toml", &link).unwrap();
    assert_eq!(open(folder.path()).unwrap().rules.spells.entries().len(), 2);
    for (target, words) in [(Path::new("."), "a folder that it is in"), (other.path(), "outside")] {
        fs::remove_file(&link).unwrap();
        symlink(target, &link).unwrap();
        only(open(folder.path()), "link.toml: ", words);
    }
}

#[test]
fn a_tileset_stays_inside_too() {
    let folder = small_world();
    let map = |source| {
        format!(
            "<map width='1' height='1' tilewidth='1' tileheight='1'><tileset firstgid='1' source='{source}'/></map>"
        )
    };
    write(folder.path(), "a.toml", "maps.a.file = 'maps/a.tmx'");
    write(folder.path(), "tiles.tsx", "<tileset/>");
    write(folder.path(), "maps/a.tmx", map("../tiles.tsx"));
    open(folder.path()).unwrap();
    write(folder.path(), "maps/a.tmx", map("../../tiles.tsx"));
    only(open(folder.path()), "maps/a.tmx:1: ", "outside the world's folder");
}

#[test]
fn terrain_is_the_maps_and_their_water() {
    let content = load("").unwrap();
    assert_eq!(content.changed_map(&load("[spells.more]").unwrap()), None);
    let (flooded, dug) = (format!("{BASE}maps.yard.water_m = 1"), YARD.replace("..@.", "...."));
    let changes = [("0.toml", &*flooded), ("yard.map", &dug), ("a.toml", "maps.b.generate = 16")];
    for (change, map) in changes.into_iter().zip(["yard", "yard", "b"]) {
        let changed = load_with("", &[change]).unwrap();
        assert_eq!([content.changed_map(&changed), changed.changed_map(&content)], [Some(map); 2]);
        assert_ne!(content.version, changed.version);
    }
}
