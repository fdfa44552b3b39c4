//! Holds the crates to the table in `docs/architecture.md`.

use std::path::Path;

#[test]
fn each_crate_uses_only_the_crates_below_it() {
    let allowed: [(&str, &[&str]); 10] = [
        ("codec", &[]),
        ("content", &[]),
        ("netio", &["codec"]),
        ("core/movement", &["codec"]),
        ("core/navigation", &["codec", "movement"]),
        ("core", &["codec", "content", "movement", "navigation"]),
        ("realm", &["codec", "content", "core", "netio"]),
        ("client", &["codec", "movement", "netio"]),
        ("shards", &["codec", "core", "movement", "netio"]),
        (
            "shards/sim",
            &["client", "codec", "content", "core", "movement", "netio", "realm", "shards"],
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
