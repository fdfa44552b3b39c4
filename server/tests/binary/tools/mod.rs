//! A studio's tools: bindings, baking, the editor, imports, packs and the launcher.

mod baking;
mod editor;
mod engines;
mod importing;
mod launching;
mod packs;

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::rig::report;

/// A folder with the starter world in `world`.
fn studio() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    report(folder.path(), &["init", "world"]);
    folder
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn write(folder: &Path, path: &str, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    fs::write(folder.join(path), contents).unwrap();
}

fn text(folder: &Path, path: &str) -> String {
    fs::read_to_string(folder.join(path)).unwrap()
}

/// It does not compress.
fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}
