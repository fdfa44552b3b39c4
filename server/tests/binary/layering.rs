//! Holds the crates to the table in `docs/architecture.md`.

use std::path::Path;

#[test]
fn each_crate_uses_only_the_crates_below_it() {
    let allowed: [(&str, &[&str]); 15] = [
        ("modules/mercenaries", &["core"]),
        ("modules/population", &["core"]),
        ("modules/scripts", &["core"]),
        ("codec", &[]),
        ("content", &["pack"]),
        ("content/pack", &[]),
        ("client/c", &["client", "codec"]),
        ("netio", &["codec"]),
        ("core/movement", &["codec"]),
        ("core/navigation", &["codec", "movement"]),
        ("core", &["codec", "content", "movement", "navigation"]),
        ("realm", &["codec", "content", "core", "netio"]),
        ("client", &["codec", "movement", "netio", "pack"]),
        ("shards", &["codec", "core", "movement", "netio"]),
        (
            "shards/sim",
            &[
                "client",
                "codec",
                "content",
                "core",
                "mercenaries",
                "movement",
                "netio",
                "population",
                "realm",
                "shards",
            ],
        ),
    ];
    for (folder, allowed) in allowed {
        let manifest =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).join("Cargo.toml");
        let manifest: toml::Table = std::fs::read_to_string(manifest).unwrap().parse().unwrap();
        let used: Vec<_> = manifest["dependencies"]
            .as_table()
            .unwrap()
            .keys()
            .filter_map(|name| name.strip_prefix("throng-"))
            .collect();
        assert!(used.iter().all(|name| allowed.contains(name)), "{folder} uses {used:?}");
    }
}

#[test]
fn the_engine_names_neither_module_and_neither_names_the_other() {
    fn check(path: &Path, words: &[&str]) {
        if path.is_dir() {
            return path.read_dir().unwrap().for_each(|it| check(&it.unwrap().path(), words));
        }
        let text = std::fs::read_to_string(path).unwrap().to_lowercase();
        assert_eq!(words.iter().find(|word| text.contains(*word)), None, "{}", path.display());
    }
    let both = ["mercenar", "population"];
    for (folder, words) in [
        ("core/src", &both[..]),
        ("shards/src", &both),
        ("realm/src", &both),
        ("modules/scripts", &both),
        ("modules/population", &both[..1]),
        ("modules/mercenaries", &both[1..]),
    ] {
        check(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder), words);
    }
}
