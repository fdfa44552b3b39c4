//! Copies a world, which is a folder or a pack, within this machine or to another.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use throng_content::limits::{MAX_FOLDER_DEPTH, MAX_WORLD_ENTRIES};
use throng_realm::cluster::Versioned;

/// Each file's path within the world, and its bytes. A pack's is empty.
type Bundle = Vec<(String, Vec<u8>)>;

/// Copies a world that has been checked, durably and without what is hidden.
pub(super) fn copy_world(from: &Path, to: &Path) -> io::Result<()> {
    let copy = |name: &PathBuf, target: &Path| fs::copy(within(from, name), target).map(drop);
    store(to, list(from)?.iter().map(|name| (&**name, name)), copy)
}

/// The same as one message of up to `most` bytes.
pub(crate) fn bundle(world: &Path, most: usize) -> io::Result<Vec<u8>> {
    let (mut bundle, mut bytes) = (Bundle::new(), 0);
    for name in list(world)? {
        bytes += within(world, &name).metadata()?.len() + 1024;
        if bytes > most as u64 {
            return Err(io::Error::other(format!("it has more than {} MiB", most >> 20)));
        }
        bundle.push((name.to_string_lossy().into(), fs::read(within(world, &name))?));
    }
    Ok(bundle.encode())
}

pub(crate) fn unbundle(bundle: &[u8], to: &Path) -> io::Result<()> {
    let bundle = Bundle::decode(bundle).map_err(io::Error::other)?;
    let files = bundle.iter().map(|(name, bytes)| (Path::new(name), bytes));
    if files.clone().flat_map(|it| it.0.components()).any(|it| !matches!(it, Component::Normal(_)))
    {
        return Err(io::Error::other("a file's path leads out of it"));
    }
    store(to, files, |bytes, target| fs::write(target, bytes))
}

pub(super) fn remove(world: &Path) {
    let _ = fs::remove_dir_all(world).or_else(|_| fs::remove_file(world));
}

fn within(world: &Path, name: &Path) -> PathBuf {
    if name.as_os_str().is_empty() { world.into() } else { world.join(name) }
}

fn list(world: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut pending, mut entries) = (Vec::new(), vec![PathBuf::new()], 0);
    while let Some(name) = pending.pop() {
        let path = within(world, &name);
        if path.is_file() {
            files.push(name);
        } else if path.is_dir() {
            for entry in fs::read_dir(path)? {
                let own = entry?.file_name();
                entries += 1;
                if name.components().count() > MAX_FOLDER_DEPTH || entries > MAX_WORLD_ENTRIES {
                    return Err(io::Error::other("it has grown since it was checked"));
                }
                pending.extend((!own.as_encoded_bytes().starts_with(b".")).then(|| name.join(own)));
            }
        }
    }
    Ok(files)
}

fn store<'a, T>(
    world: &Path,
    files: impl Iterator<Item = (&'a Path, T)>,
    write: impl Fn(T, &Path) -> io::Result<()>,
) -> io::Result<()> {
    remove(world);
    let mut folders = std::collections::BTreeSet::new();
    for (name, source) in files {
        let target = within(world, name);
        fs::create_dir_all(target.parent().unwrap_or(world))?;
        write(source, &target)?;
        File::open(&target)?.sync_all()?;
        folders.extend(
            target.ancestors().skip(1).take(name.components().count() + 1).map(PathBuf::from),
        );
    }
    folders.iter().try_for_each(|folder| File::open(folder)?.sync_all())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bundle_holds_what_is_not_hidden_and_stays_in_its_folder() {
        let root = tempfile::tempdir().unwrap();
        let [from, to] = ["from", "to"].map(|it| root.path().join(it));
        fs::create_dir_all(from.join("maps/.git")).unwrap();
        for name in ["world.toml", "maps/vale.map", "maps/.git/config"] {
            fs::write(from.join(name), name).unwrap();
        }
        unbundle(&bundle(&from, 1 << 20).unwrap(), &to).unwrap();
        assert_eq!(fs::read(to.join("maps/vale.map")).unwrap(), b"maps/vale.map");
        assert!(!to.join("maps/.git").exists() && bundle(&from, 100).is_err());
        for name in ["../out", "/out"] {
            assert!(unbundle(&Bundle::from([(name.into(), vec![])]).encode(), &to).is_err());
        }
        assert!(to.join("world.toml").exists());
    }
}
