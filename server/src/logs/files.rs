//! The log's files. A thread of their own writes them, so that a slow disk holds nothing up.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use serde_json::Value;

use super::recorder::SUPPRESSED;
use crate::report::harmless;

const FILE_BYTES: u64 = 32 << 20;
const FILES: usize = 4;
const WAITING_LINES: usize = 4096;

/// Oldest first. Not all of them need exist.
pub(super) fn paths(data: &Path) -> [PathBuf; FILES] {
    std::array::from_fn(|index| match FILES - 1 - index {
        0 => data.join("log.jsonl"),
        age => data.join(format!("log.{age}.jsonl")),
    })
}

pub(super) struct Files {
    lines: SyncSender<String>,
    thread: JoinHandle<()>,
}

impl Files {
    pub fn start(data: &Path) -> io::Result<Self> {
        let (paths, (lines, taken)) = (paths(data), mpsc::sync_channel::<String>(WAITING_LINES));
        let mut file = crate::data_folder::open_journal(&paths[FILES - 1])?;
        let write = move || {
            for line in taken {
                if file.metadata().is_ok_and(|it| it.len() > FILE_BYTES) {
                    file = rotate(&paths).unwrap_or(file);
                }
                SUPPRESSED.fetch_add(file.write_all(line.as_bytes()).is_err().into(), Relaxed);
            }
        };
        Ok(Self { lines, thread: thread::Builder::new().name("log".into()).spawn(write)? })
    }

    pub fn write(&self, line: &Value) {
        let sent = self.lines.try_send(harmless(&line.to_string()) + "\n");
        SUPPRESSED.fetch_add(sent.is_err().into(), Relaxed);
    }

    pub fn finish(self) {
        drop(self.lines);
        let _ = self.thread.join();
    }
}

fn rotate(paths: &[PathBuf; FILES]) -> io::Result<File> {
    // The older ones may not exist yet.
    paths.windows(2).for_each(|pair| _ = fs::rename(&pair[1], &pair[0]));
    crate::data_folder::open_journal(&paths[FILES - 1])
}
