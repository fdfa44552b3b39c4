//! Bundles the browser client with npm. It works on a copy, and writes only under `OUT_DIR`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SOURCES: [&str; 6] =
    ["package.json", "package-lock.json", "bundle.js", "game", "sdk/package.json", "sdk/src"];

fn main() -> io::Result<()> {
    SOURCES.iter().for_each(|source| println!("cargo::rerun-if-changed={source}"));
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let site = out.join("site");
    if let Err(error) = bundle(&out, &site) {
        let cause = if error.kind() == ErrorKind::NotFound {
            watch_for_npm();
            "npm was not found; install Node.js 20.19 or later with npm, and build again".into()
        } else {
            // A file that is missing counts as changed, so the next build tries again.
            println!("cargo::rerun-if-changed={}", out.join("never").display());
            error.to_string().lines().for_each(|line| println!("cargo::warning={line}"));
            format!("npm failed in {}; see the build's warnings, and build again", out.display())
        };
        let lack = format!("this build has no browser client, because {cause}");
        println!("cargo::warning={lack}\ncargo::rustc-env=THRONG_WEB_LACK={lack}");
        let (head, lack) = ("<!doctype html><meta charset=utf-8>", lack.replace('<', "&lt;"));
        let page = format!("{head}<title>Throng</title><h1>The server runs</h1><p>But {lack}.");
        remove(&site)?;
        fs::create_dir_all(&site)?;
        fs::write(site.join("index.html"), page)?;
    }
    fs::write(out.join("files.rs"), table_of(&site)?)
}

fn bundle(out: &Path, site: &Path) -> io::Result<()> {
    let (work, installed) = (out.join("work"), out.join("installed-lock.json"));
    for source in SOURCES {
        remove(&work.join(source))?;
        copy(Path::new(source), &work.join(source))?;
    }
    remove(site)?;
    let npm = |arguments: &[&str]| {
        let mut command = Command::new("npm");
        command.current_dir(&work).args(arguments).env("TMPDIR", out);
        command.env("npm_config_cache", out.join("npm")).env("npm_config_update_notifier", "false");
        let output = command.output()?;
        let complaint = String::from_utf8_lossy(&output.stderr).into_owned();
        if output.status.success() { Ok(()) } else { Err(io::Error::other(complaint)) }
    };
    let lock = fs::read("package-lock.json")?;
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        remove(&installed)?;
        npm(&["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--fetch-retries=1"])?;
        fs::write(&installed, lock)?;
    }
    npm(&["run", "bundle", "--", &site.to_string_lossy()])
}

/// Has cargo run this again once a program has been installed.
fn watch_for_npm() {
    println!("cargo::rerun-if-env-changed=PATH");
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        if folder.is_absolute() && folder.ends_with("bin") && folder.is_dir() {
            println!("cargo::rerun-if-changed={}", folder.display());
        }
    }
}

/// The Rust expression that embeds a folder's files.
fn table_of(site: &Path) -> io::Result<String> {
    let mut paths = fs::read_dir(site)?.map(|it| Ok(it?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let mut rows = String::new();
    for path in paths {
        let mut hasher = DefaultHasher::new();
        fs::read(&path)?.hash(&mut hasher);
        let (name, hash) = (path.file_name().unwrap_or_default(), hasher.finish());
        rows += &format!("({name:?}, File {{ bytes: include_bytes!({path:?}), hash: {hash} }}),");
    }
    Ok(format!("&[{rows}]"))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))
        });
    }
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::copy(from, to).map(drop)
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
