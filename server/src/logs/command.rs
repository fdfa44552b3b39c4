//! `throng logs`.

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::anomalies::Anomaly;
use super::digest::Digest;
use crate::admin::health::Lines;
use crate::admin_client::Target;
use crate::report::print;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Files of JSON lines, oldest first, or - for standard input [default: the data folder's]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print each line and each anomaly as it comes from the running server. Files are printed to their end; for one that grows, pipe `tail -F` into -
    #[arg(long)]
    follow: bool,
    #[command(flatten)]
    target: Target,
}

pub(crate) fn run(Flags { files, follow, target }: &Flags) -> Result<()> {
    let (mut digest, mut files) = (Digest::default(), files.clone());
    let show = |line: &Value, found: &[Anomaly]| {
        if *follow { show(line, found, target.is_json()) } else { Ok(()) }
    };
    ensure!(
        !target.is_remote() || *follow && files.is_empty(),
        "with --admin or --node the log can only be followed; add --follow, and name no file"
    );
    if files.is_empty() && *follow {
        return follow_server(target, |line| show(line, digest.take("live", line)));
    } else if files.is_empty() {
        files.extend(super::files::paths(&target.data).into_iter().filter(|it| it.exists()));
        ensure!(
            !files.is_empty(),
            "{}: no server has left a log here; give --data its folder, or name a file",
            target.data.display()
        );
    }
    for file in &files {
        let name = file.display().to_string();
        if name == "-" {
            digest.read("stdin", std::io::stdin().lock(), show)?;
        } else {
            let read = |it| digest.read(&name, BufReader::new(it), show);
            File::open(file)
                .map_err(Into::into)
                .and_then(read)
                .with_context(|| format!("{name}: cannot read it"))?;
        }
    }
    ensure!(
        digest.lines > 0 || digest.damaged == 0,
        "none of {} lines is JSON; read the data folder's log, or start the server with THRONG_LOG_FORMAT=json",
        digest.damaged
    );
    if target.is_json() {
        return target.format.print(&json!(digest));
    }
    let anomalies = std::mem::take(&mut digest.anomalies);
    let mut summary = json!(digest);
    summary["anomalies"] = anomalies.len().into();
    target.format.print(&summary)?;
    anomalies.iter().try_for_each(|it| print(&format!("\n{}", describe(it))))
}

/// It goes on over a restart.
fn follow_server(target: &Target, mut take: impl FnMut(&Value) -> Result<()>) -> Result<()> {
    let (mut admin, mut after, mut run) = (target.connect()?, 0, String::new());
    loop {
        match admin.fetch::<Lines>(&format!("logs?after={after}")) {
            Ok(page) if page.run != run && after > 0 => after = 0,
            Ok(page) => {
                page.lines.iter().try_for_each(&mut take)?;
                (after, run) = (page.next, page.run);
            }
            Err(error) if after == 0 && run.is_empty() => return Err(error),
            Err(_) => admin = target.connect().unwrap_or(admin),
        }
        std::thread::sleep(Duration::from_millis(250));
    }
}

fn show(line: &Value, found: &[Anomaly], is_json: bool) -> Result<()> {
    let text = |key: &str| line[key].as_str().unwrap_or("").replace('\n', " ");
    let fields = line.as_object().into_iter().flatten();
    let fields = fields.filter(|it| !["time", "at_s", "level", "message"].contains(&it.0.as_str()));
    let fields: String =
        fields.map(|(key, value)| format!(" {}={value}", key.escape_debug())).collect();
    let mut lines = vec![if is_json {
        line.to_string()
    } else {
        format!("{} {:5} {}{fields}", text("time"), text("level"), text("message"))
    }];
    lines.extend(
        found
            .iter()
            .map(|it| if is_json { json!({ "anomaly": it }).to_string() } else { describe(it) }),
    );
    // Unlike a report, this must end when its reader has gone.
    match writeln!(std::io::stdout(), "{}", crate::report::harmless(&lines.join("\n"))) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => std::process::exit(0),
        written => Ok(written?),
    }
}

fn describe(Anomaly { name, subject, count, evidence }: &Anomaly) -> String {
    let title = format!("{name} ({count}): {subject}").replace('\n', " ");
    format!("{title}\n    {}", evidence.join("\n    "))
}
