//! `throng launch`.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, anyhow, bail};
use indicatif::HumanBytes;
use serde_json::json;
use throng_client::updates::{Launcher, Progress, PublicKey};

use crate::output::progress_bar;
use crate::report::{Format, one_line};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The players' pack: a URL, or a file
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/updates/client.pack")]
    from: String,
    /// The folder to install it in
    #[arg(long, value_name = "DIR", default_value = "throng-game")]
    dir: PathBuf,
    /// The public key that `throng pack` prints. The folder remembers it
    #[arg(long, value_name = "HEX")]
    key: Option<PublicKey>,
    /// Check every installed file, and repair what differs
    #[arg(long)]
    verify: bool,
    /// Only update
    #[arg(long)]
    no_start: bool,
    /// For the game
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn run(flags: &Flags) -> Result<()> {
    let launcher = Launcher::open(&flags.dir, flags.key)?;
    let (bar, mut fetched_bytes) =
        (progress_bar("updating", 0, "of {total_bytes}, {msg} fetched"), 0);
    let updated = launcher.update(&flags.from, flags.verify, |progress: Progress| {
        fetched_bytes = progress.fetched_bytes;
        bar.set_length(progress.total_bytes);
        bar.set_position(progress.done_bytes);
        bar.set_message(HumanBytes(fetched_bytes).to_string());
    });
    drop(bar);
    let installation = match (updated, launcher.installed()) {
        (Ok(new), _) => new,
        (Err(error), Some(old)) if !flags.no_start && old.program().is_some() => {
            eprintln!(
                "error: {}\nThe installed version is started instead.",
                one_line(&error.to_string())
            );
            old
        }
        (Err(error), _) => bail!("{error}"),
    };
    let (folder, program) = (installation.folder(), installation.program());
    flags.format.print(&json!({
        "id": installation.id(),
        "number": installation.number(),
        "folder": folder.to_string_lossy(),
        "fetched_bytes": fetched_bytes,
    }))?;
    let Some(program) = program.filter(|_| !flags.no_start) else { return Ok(()) };
    let error = Command::new(&program).args(&flags.arguments).current_dir(folder).exec();
    Err(anyhow!(
        "{}: cannot start it ({error}); check that it is built for this system, or try --verify",
        program.display()
    ))
}
