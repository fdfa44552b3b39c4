//! `throng launch`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use ring::signature::Ed25519KeyPair;
use serde_json::Value;
use sha2::{Digest, Sha256};
use throng_pack::Pack;

use super::{noise, studio, text, words, write};
use crate::rig::{Server, command, error, fetch, is_installed, report, run};

const SIGNATURE: std::ops::Range<usize> = 80..144;

/// Packs a game that says its version and a hash of its data.
fn release(folder: &Path, number: u64) -> Value {
    write(
        folder,
        "game/bin/play",
        format!("#!/bin/sh\necho \"game {number} $1 $(cat data/* | cksum)\"\n"),
    );
    fs::set_permissions(folder.join("game/bin/play"), Permissions::from_mode(0o755)).unwrap();
    report(
        folder,
        &words(&format!(
            "pack world --client --with game --run bin/play --number {number} --out client.pack --data keys"
        )),
    )
}

/// What the game says, which is started whether or not the update succeeds.
fn play(folder: &Path, source: &str) -> (String, String) {
    let output = run(folder, &["launch", "--from", source, "--", "hello"]);
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (out.lines().last().unwrap_or(&errors).into(), errors)
}

/// The head of `pack` with another manifest, which the studio's own key has signed.
fn signed(folder: &Path, pack: &[u8], manifest: &[u8]) -> Vec<u8> {
    let seed =
        hex::decode(text(folder, "keys/pack.key").trim().trim_start_matches("throng1_")).unwrap();
    let stored = lz4_flex::compress_prepend_size(manifest);
    let preamble = [
        &pack[..12],
        &(stored.len() as u32).to_le_bytes(),
        &pack[16..48],
        &Sha256::digest(&stored),
    ]
    .concat();
    [
        &preamble,
        Ed25519KeyPair::from_seed_unchecked(&seed).unwrap().sign(&preamble).as_ref(),
        &stored,
    ]
    .concat()
}

fn install(folder: &Path, pack: &Value, source: &str) -> Value {
    report(
        folder,
        &["launch", "--no-start", "--from", source, "--key", pack["key"].as_str().unwrap()],
    )
}

#[test]
fn a_change_to_one_file_of_a_100_mb_pack_fetches_under_2_mb() {
    let folder = studio();
    let folder = folder.path();
    (0..5).for_each(|it| write(folder, &format!("game/data/{it}.bin"), noise(it, 20_000_000)));
    let pack = release(folder, 1);
    let server = Server::start(folder, "updates = 'client.pack'", &[]);
    let url = format!("http://{}/updates/client.pack", server.http_address());
    assert!(install(folder, &pack, &url)["fetched_bytes"].as_u64().unwrap() > 100_000_000);

    // All that follows the insertion shifts.
    let mut changed = noise(3, 20_000_000);
    changed.splice(7_000_000..7_050_000, noise(9, 123_456));
    write(folder, "game/data/3.bin", &changed);
    let update = install(folder, &release(folder, 2), &url);
    eprintln!("{update}");
    assert!((123_456..2_000_000).contains(&update["fetched_bytes"].as_u64().unwrap()), "{update}");
    let installed = Path::new(update["folder"].as_str().unwrap());
    assert!(fs::read(installed.join("data/3.bin")).unwrap() == changed);
    assert!(play(folder, &url).0.starts_with("game 2 hello"));

    let part = |range| fetch(&server, "GET", "/updates/client.pack", &[("range", range)]);
    assert_eq!(
        (part("bytes=-3").body().len(), part("bytes=999999999-").status().as_u16()),
        (3, 416)
    );
}

#[test]
fn a_launcher_that_is_killed_at_any_call_that_writes_recovers() {
    if !is_installed("strace") {
        return;
    }
    let folder = studio();
    let folder = folder.path();
    let key = [0, 1, 2].map(|number| {
        write(folder, "game/data/a.bin", [noise(0, 300_000), noise(number, 300_000)].concat());
        let pack = release(folder, number);
        fs::rename(folder.join("client.pack"), folder.join(format!("{number}.pack"))).unwrap();
        pack
    });
    let copy = |from, to| {
        let _ = fs::remove_dir_all(folder.join(to));
        assert!(
            Command::new("cp")
                .args(["-a", from, to])
                .current_dir(folder)
                .status()
                .unwrap()
                .success()
        );
    };
    install(folder, &key[0], "0.pack");
    let old = play(folder, "1.pack").0;
    copy("throng-game", "before");
    let (new, mut kills) = (play(folder, "2.pack").0, 0);

    for calls in
        ["mkdir", "write", "ftruncate", "fchmod,chmod", "fsync,fdatasync", "rename", "unlinkat"]
    {
        // Most files are small assets, which all take the same steps.
        for nth in (1..8).chain((8..).step_by(5)) {
            copy("before", "throng-game");
            let mut strace = Command::new("strace");
            strace.args([
                "-o",
                "/dev/null",
                "-e",
                &format!("trace={calls}"),
                "-e",
                &format!("inject={calls}:signal=KILL:when={nth}"),
            ]);
            strace
                .arg(command(folder, &[]).get_program())
                .args(words("launch --no-start --from 2.pack"));
            if strace.current_dir(folder).output().unwrap().status.success() {
                break;
            }
            assert!(nth < 1000, "strace cannot trace here");
            let offline = play(folder, "absent.pack").0;
            assert!(offline == old || offline == new, "after {calls} {nth}: {offline}");
            assert_eq!(play(folder, "2.pack"), (new.clone(), String::new()), "after {calls} {nth}");
            kills += 1;
        }
    }
    assert!(kills > 30 && old != new, "{kills}");
}

#[test]
fn a_download_that_breaks_off_goes_on_where_it_was() {
    let folder = studio();
    let folder = folder.path();
    write(folder, "game/data/a.bin", noise(1, 8_000_000));
    let pack = release(folder, 1);
    write(folder, "half.pack", &fs::read(folder.join("client.pack")).unwrap()[..6_000_000]);
    error(folder, &["launch", "--from", "half.pack", "--key", pack["key"].as_str().unwrap()]);
    assert!(install(folder, &pack, "client.pack")["fetched_bytes"].as_u64().unwrap() < 3_000_000);
}

#[test]
fn what_cannot_be_trusted_is_refused_and_the_old_version_starts() {
    let folder = studio();
    let folder = folder.path();
    write(folder, "game/data/a.bin", "old");
    release(folder, 1);
    let older = fs::read(folder.join("client.pack")).unwrap();
    assert!(error(folder, &words("launch --from client.pack")).contains("no key is trusted"));
    install(folder, &release(folder, 2), "client.pack");
    let old = play(folder, "client.pack").0;

    write(folder, "game/zz/zz/zz/escaped", noise(2, 1000));
    release(folder, 3);
    let good = fs::read(folder.join("client.pack")).unwrap();
    let head_len = Pack::open(&folder.join("client.pack"), None).unwrap().head().bytes().len();
    let edited = |edit: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = good.clone();
        edit(&mut bytes);
        bytes
    };
    let mut manifest = lz4_flex::decompress_size_prepended(&good[SIGNATURE.end..head_len]).unwrap();
    let at = manifest.windows(9).position(|it| it == b"zz/zz/zz/").unwrap();
    manifest[at..at + 9].copy_from_slice(b"zz/../../");
    let escaping = [&signed(folder, &good, &manifest), &good[head_len..]].concat();
    report(folder, &words("pack world --client --number 9 --out strange.pack --data other"));
    report(folder, &words("pack world --number 9 --out server.pack --data keys"));
    let packs = [
        (edited(&|bytes| *bytes.last_mut().unwrap() ^= 1), "damaged"),
        (edited(&|bytes| bytes[SIGNATURE].fill(0)), "signature"),
        (escaping, "the path"),
        (older, "is installed"),
        (fs::read(folder.join("strange.pack")).unwrap(), "not the trusted one"),
        (fs::read(folder.join("server.pack")).unwrap(), "server's pack"),
    ];
    for (bytes, cause) in packs {
        write(folder, "bad.pack", bytes);
        let (said, errors) = play(folder, "bad.pack");
        assert!(said == old && errors.contains(cause), "{cause}: {errors}");
    }
    error(folder, &["launch", "--no-start", "--from", "client.pack", "--key", &"7".repeat(64)]);
    let new = play(folder, "client.pack").0;
    assert!(new.starts_with("game 3"));

    let installed = report(folder, &words("launch --no-start --from client.pack"));
    write(Path::new(installed["folder"].as_str().unwrap()), "data/a.bin", "rot");
    assert_ne!(play(folder, "client.pack").0, new);
    report(folder, &words("launch --no-start --verify --from client.pack"));
    assert_eq!(play(folder, "client.pack").0, new);
}
