//! `throng pack`, and a server that runs from one.

use std::fs;
use std::io::Read;

use serde_json::json;
use throng_client::updates::Assets;
use throng_pack::Pack;

use super::{noise, studio, text, words, write};
use crate::player::Player;
use crate::rig::{Server, error, fetch, report, run};

const SECRET: &str = "[creatures.vault_keeper]\nname = 'Keeper'\nstats = { health = 987654 }\nloot = 'vault_secret'\n[loot.vault_secret]\ngold = [1, 2]\n";

#[test]
fn the_same_world_gives_the_same_bytes_and_players_get_nothing_of_the_servers() {
    let folders = [studio(), studio()];
    let [here, there] = folders.each_ref().map(|it| it.path());
    let data = here.join("keys");
    for folder in [here, there] {
        write(folder, "world/rules/vault.toml", SECRET);
        for line in
            ["pack world --out server.pack --data", "pack world --client --out client.pack --data"]
        {
            report(folder, &[&words(line)[..], &[data.to_str().unwrap()]].concat());
        }
    }
    let contents = |name| {
        assert!(
            fs::read(here.join(name)).unwrap() == fs::read(there.join(name)).unwrap(),
            "{name}"
        );
        assert_eq!(report(here, &["check", name])["ok"], true);
        let (pack, mut all) = (Pack::open(&here.join(name), None).unwrap(), Vec::new());
        pack.head()
            .manifest()
            .files
            .iter()
            .for_each(|file| _ = pack.reader(file).read_to_end(&mut all).unwrap());
        String::from_utf8_lossy(&all).into_owned()
    };
    let [server, client] = ["server.pack", "client.pack"].map(contents);
    for secret in ["vault_secret", "987654", "[spawns]", "throng.on"] {
        assert!(server.contains(secret) && !client.contains(secret), "{secret}");
    }
    assert!(
        client.contains("Keeper") && client.contains(&text(here, "world/assets/icons/bow.svg"))
    );
    assert_eq!(
        report(here, &["check", "server.pack"])["version"],
        report(here, &["check", "world"])["version"]
    );
    assert!(
        error(here, &words("serve --check --updates server.pack")).contains("players must not get")
    );
    assert!(
        error(here, &words("pack world --client --with . --data keys --out client.pack"))
            .contains("keep the two apart")
    );
    assert!(error(here, &words("pack world --out world/world.toml")).contains("another kind"));
    std::os::unix::fs::symlink("../maps", here.join("world/assets/levels")).unwrap();
    let refusal = run(here, &words("pack world --client --out client.pack --data keys")).stderr;
    assert!(String::from_utf8_lossy(&refusal).contains("a link leads out of assets"));
}

#[test]
fn a_change_to_any_part_of_a_pack_is_refused() {
    let folder = studio();
    let folder = folder.path();
    report(folder, &words("pack world --client --out good.pack"));
    let good = fs::read(folder.join("good.pack")).unwrap();
    for place in (0..130).step_by(7).chain((130..good.len()).step_by(good.len() / 20)) {
        let mut bad = good.clone();
        bad[place] ^= 0x10;
        write(folder, "bad.pack", bad);
        assert!(!run(folder, &["check", "bad.pack"]).status.success(), "{place}");
    }
}

#[test]
fn a_server_runs_from_a_pack_of_its_key_and_changes_over_to_another() {
    let folder = studio();
    let folder = folder.path();
    let key = report(folder, &words("pack world --out server.pack --data keys"))["key"].clone();
    write(folder, "world/rules/vault.toml", SECRET);
    let [next, strange] = ["next.pack --data keys", "strange.pack --data other"].map(|rest| {
        report(folder, &words(&format!("pack world --out {rest}")));
        json!({ "world": folder.join(words(rest)[0]), "seconds": 0 }).to_string()
    });
    let (config, version) = (
        format!("world = 'server.pack'\npack_key = {key}"),
        report(folder, &["check", "world"])["version"].clone(),
    );
    write(folder, "world/assets/later.txt", "later");
    report(folder, &words("pack world --out later.pack --data keys"));
    fs::remove_dir_all(folder.join("world")).unwrap();
    let server = Server::start(folder, &config, &[]);
    Player::named(&server, "Ada").find("warden");

    let icon = fetch(&server, "GET", "/world/icons/bow.svg", &[]);
    assert!(
        icon.body().starts_with(b"<svg")
            && icon.headers()["cache-control"].to_str().unwrap().contains("public, max-age=")
    );
    assert!(server.post("/api/v1/deploys", &strange).1.contains("not the trusted one"));
    assert_eq!(server.post("/api/v1/deploys", &next).0 / 100, 2);
    drop(server);
    let server = Server::start(folder, &config, &[]);
    assert_eq!(server.fetch("status")["content"], version);
    let same = [("if-none-match", icon.headers()["etag"].to_str().unwrap())];
    assert_eq!(fetch(&server, "GET", "/world/icons/bow.svg", &same).status(), 304);

    fs::rename(folder.join("later.pack"), folder.join("server.pack")).unwrap();
    report(folder, &["reload"]);
    assert_eq!(fetch(&server, "GET", "/world/later.txt", &[]).body(), b"later");
}

#[test]
fn assets_are_fetched_on_demand_kept_within_a_size_and_there_without_a_server() {
    let folder = studio();
    let folder = folder.path();
    (0..3).for_each(|it| write(folder, &format!("world/assets/big {it}.bin"), noise(it, 400_000)));
    let server = Server::start(folder, "world = 'world'", &[]);
    let portal = server.portal();
    let open = || Assets::new(&portal, &folder.join("cache"), 1_000_000).unwrap();
    let files = [0, 1, 2].map(|it| open().get(&format!("big {it}.bin")).unwrap());
    assert_eq!(files.each_ref().map(|it| it.exists()), [false, true, true]);
    assert!(open().get("nothing.png").unwrap_err().to_string().contains("404"));

    write(folder, "world/assets/big 1.bin", "changed");
    assert_eq!(fs::read(open().get("big 1.bin").unwrap()).unwrap(), b"changed");
    drop(server);
    assert!(fs::read(open().get("big 2.bin").unwrap()).unwrap() == noise(2, 400_000));
}
