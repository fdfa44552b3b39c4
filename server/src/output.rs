//! What long commands share: a progress bar, and a result that is written whole or not at all.

use std::fs::{File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tempfile::NamedTempFile;

/// It is drawn on standard error if that is a terminal. `detail` is in `indicatif`'s syntax.
pub(crate) fn progress_bar(verb: &str, total: u64, detail: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(&format!("{verb} [{{bar:32}}] {{percent:>3}}% {detail}"));
    let style = style.expect("the template is sound").progress_chars("=> ");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A hidden file that can take the place of `file`, with that one's permissions.
pub(crate) fn draft_of(file: &Path) -> io::Result<NamedTempFile> {
    let draft = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder_of(file))?;
    if let Ok(old) = file.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

pub(crate) fn publish(draft: NamedTempFile, file: &Path) -> io::Result<()> {
    draft.as_file().sync_all()?;
    draft.persist(file)?;
    File::open(folder_of(file))?.sync_all()
}

pub(crate) fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    let written = draft_of(file)
        .and_then(|mut draft| draft.write_all(bytes).and_then(|()| publish(draft, file)));
    written.map_err(unwritable(file))
}

/// A slip of the hand must not replace a file of another kind. `magic` is how those of this kind begin.
pub(crate) fn check_replaceable(file: &Path, magic: &[u8]) -> Result<()> {
    ensure!(
        folder_of(file).is_dir(),
        "{}: there is no such folder; make it first",
        folder_of(file).display()
    );
    let mut start = Vec::new();
    if file.is_file() {
        File::open(file)
            .and_then(|it| it.take(magic.len() as u64).read_to_end(&mut start))
            .map_err(unwritable(file))?;
    }
    ensure!(
        magic.starts_with(&start),
        "{} is a file of another kind; name another, or remove it first",
        file.display()
    );
    Ok(())
}

pub(crate) fn unwritable(file: &Path) -> impl Fn(io::Error) -> anyhow::Error {
    move |error| {
        anyhow!(
            "{}: cannot write it ({error}); name a file in a folder that you may write to",
            file.display()
        )
    }
}
