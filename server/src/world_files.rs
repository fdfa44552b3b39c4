//! `throng init` and `throng check`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde_json::json;
use throng_pack::{Audience, Pack};

use crate::report::{print, render};
use crate::{modules, packs};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The world's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn init(flags: &Flags) -> Result<()> {
    let folder = for_shell(&flags.folder);
    let files = modules::format().write_starter(&flags.folder).map_err(|error| {
        anyhow!(
            "cannot write a world into {folder}: {error}; name a new folder that you may write to"
        )
    })?;
    let (check, serve) = (format!("throng check {folder}"), format!("throng --world {folder}"));
    print(&if flags.json {
        json!({ "folder": flags.folder.to_string_lossy(), "files": files, "next": [check, serve] })
            .to_string()
    } else {
        format!("Wrote {files} files into {folder}. Edit them, and then run:\n  {check}\n  {serve}")
    })
}

pub(crate) fn check(flags: &Flags) -> Result<()> {
    let folder = for_shell(&flags.folder);
    let pack = Pack::open(&flags.folder, None).ok();
    if let Some(pack) = pack.filter(|it| it.head().manifest().label.audience == Audience::Client) {
        pack.verify().map_err(|error| anyhow!("{folder}: {error}"))?;
        let report = json!({ "ok": true, "problems": [], "pack": packs::describe(pack.head()) });
        return print(&if flags.json {
            report.to_string()
        } else {
            format!("No problems in {folder}\n{}", render(&report["pack"]))
        });
    }
    let content = match modules::format().load(&flags.folder) {
        Ok(content) => content,
        Err(problems) => {
            let report = json!({ "ok": false, "problems": problems });
            print(&if flags.json { report.to_string() } else { problems.to_string() })?;
            let count = counted(problems.list().len(), "problem");
            bail!("the world in {folder} has {count}; correct what is listed, and check again");
        }
    };
    let (rules, version) = (&content.rules, format!("{:016x}", content.version));
    let counts = [
        ("map", content.maps.len()),
        ("spell", rules.spells.entries().len()),
        ("creature", rules.creatures.entries().len()),
        ("object", rules.objects.entries().len()),
        ("spawn", rules.spawns.entries().len()),
    ];
    let pack = content.pack().map(|it| packs::describe(it.head()));
    if flags.json {
        let mut report = json!({ "ok": true, "problems": [], "version": version });
        for (noun, count) in counts {
            report[format!("{noun}s")] = count.into();
        }
        pack.into_iter().for_each(|pack| report["pack"] = pack);
        return print(&report.to_string());
    }
    let pack = pack.map(|it| format!("\n{}", render(&it))).unwrap_or_default();
    let counts = counts.map(|(noun, count)| counted(count, noun)).join(", ");
    print(&format!("No problems in {folder}: {counts}; version {version}{pack}"))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A path that can be pasted into a command.
fn for_shell(path: &Path) -> String {
    let text = path.to_string_lossy().replace(char::is_control, "?");
    if text.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter)) {
        return text;
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
