//! The checkpoint's file: a tag with the format, the time, a SHA-256 of the rest, and the `rkyv` archive.

use std::fs;

use anyhow::{Context, Result, ensure};
use rkyv::rancor::Error;
use rkyv::util::AlignedVec;
use sha2::{Digest, Sha256};
use throng_shards::Checkpoint;
use tracing::{info, warn};

use crate::data_folder::DataFolder;
use crate::node::unix_s;

const FILE: &str = "checkpoint";
const TAG: &[u8; 16] = b"throng-check-v1\n";

/// After a longer pause the world starts afresh.
const MAX_AGE_S: u64 = 3600;

/// The realm has all that players own, so a checkpoint that cannot be written stops nothing.
pub(crate) fn store(folder: &DataFolder, checkpoint: &Checkpoint) {
    let archive = rkyv::to_bytes::<Error>(checkpoint).expect("memory takes any size");
    match folder.store(
        FILE,
        [TAG, &unix_s().to_le_bytes()[..], &Sha256::digest(&archive), &archive].concat(),
    ) {
        Ok(()) => info!(
            creatures = checkpoint.creatures(),
            in_instances = checkpoint.characters(),
            "checkpoint written"
        ),
        Err(error) => warn!("there is no checkpoint: {error}"),
    }
}

/// Removes it, since it would be out of date after a crash of this run.
pub(crate) fn take(folder: &DataFolder) -> Option<Checkpoint> {
    let bytes = fs::read(folder.file(FILE)).ok()?;
    let checkpoint = fs::remove_file(folder.file(FILE))
        .context("it cannot be removed")
        .and_then(|()| read(&bytes));
    let checkpoint =
        checkpoint.inspect_err(|error| warn!("the checkpoint is not used, since {error}")).ok()?;
    info!(
        creatures = checkpoint.creatures(),
        in_instances = checkpoint.characters(),
        "going on from the checkpoint"
    );
    Some(checkpoint)
}

fn read(bytes: &[u8]) -> Result<Checkpoint> {
    let rest = bytes.strip_prefix(TAG).context("it is of another format")?;
    let (written_s, rest) = rest.split_first_chunk().context("it is cut short")?;
    let (digest, archive) = rest.split_first_chunk::<32>().context("it is cut short")?;
    ensure!(Sha256::digest(archive)[..] == digest[..], "it is damaged");
    ensure!(
        unix_s().abs_diff(u64::from_le_bytes(*written_s)) <= MAX_AGE_S,
        "it is more than an hour old"
    );
    let mut aligned = AlignedVec::<16>::new();
    aligned.extend_from_slice(archive);
    rkyv::from_bytes::<_, Error>(&aligned).ok().context("it is damaged")
}
