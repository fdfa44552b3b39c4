//! `throng pack`, and the checks of a pack.

pub(crate) mod launch;

use std::fs::{self, File};
use std::io::BufWriter;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde_json::{Value, json};
use throng_content::Content;
use throng_content::limits::MAX_FOLDER_DEPTH;
use throng_pack::{Audience, Builder, Head, Label, PublicKey, Signer};

use crate::config::Config;
use crate::data_folder::{DEFAULT_FOLDER, DataFolder};
use crate::report::Format;
use crate::{modules, output};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The world's folder
    #[arg(value_name = "DIR")]
    world: PathBuf,
    /// The pack to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Build the players' pack, which has only the assets and what clients are shown
    #[arg(long)]
    client: bool,
    /// Its release. A launcher never goes back to a lower one
    #[arg(long, value_name = "N", default_value_t = 0)]
    number: u64,
    /// A folder of more files for players, such as the game itself
    #[arg(long, value_name = "DIR", requires = "client")]
    with: Option<PathBuf>,
    /// The file within --with that a launcher starts
    #[arg(long, value_name = "PATH", requires = "with")]
    run: Option<String>,
    /// The folder that holds the signing key, or is to get one
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    data: PathBuf,
    #[command(flatten)]
    format: Format,
}

pub(crate) fn build(flags: &Flags) -> Result<()> {
    output::check_replaceable(&flags.out, b"THRONGPK")?;
    let program = flags.run.as_deref().map(|it| it.trim_start_matches("./"));
    if let Some((program, folder)) =
        program.zip(flags.with.as_ref()).filter(|it| !it.1.join(it.0).is_file())
    {
        bail!("{} has no file {program:?}; give --run a path within --with", folder.display());
    }
    let signer = Signer::new(DataFolder::new(flags.data.clone()).pack_secret()?.bytes());
    let unwritable = output::unwritable(&flags.out);
    let draft = output::draft_of(&flags.out).map_err(&unwritable)?;
    let spool = tempfile::tempfile_in(output::folder_of(&flags.out)).map_err(&unwritable)?;
    check_folders(flags)?;
    let audience = if flags.client { Audience::Client } else { Audience::Server };
    let mut builder =
        Builder::new(Label::new(audience, flags.number, program.map(Into::into)), spool);
    modules::format().pack(&flags.world, &mut builder).map_err(|problems| {
        eprintln!("{problems}");
        anyhow!("the world in {:?} has the problems above; correct them", flags.world)
    })?;
    if let Some(folder) = &flags.with {
        add_folder(&mut builder, folder, "", 0)?;
    }
    let mut out = BufWriter::new(draft);
    let head = builder.finish(&signer, &mut out)?;
    out.into_inner()
        .map_err(|it| it.into_error())
        .and_then(|it| output::publish(it, &flags.out))
        .map_err(unwritable)?;
    flags.format.print(&describe(&head))
}

/// Whatever is in a published folder is published.
fn check_folders(flags: &Flags) -> Result<()> {
    let secrets = [
        ("--data", &*flags.data),
        ("--out", output::folder_of(&flags.out)),
        ("the world", &flags.world),
    ];
    let published = [flags.world.join(throng_pack::ASSETS)].into_iter().chain(flags.with.clone());
    for folder in published.filter_map(|it| it.canonicalize().ok()) {
        if let Some((name, _)) =
            secrets.iter().find(|it| it.1.canonicalize().is_ok_and(|it| it.starts_with(&folder)))
        {
            bail!(
                "{name} is within {}, all of which players get; keep the two apart",
                folder.display()
            );
        }
    }
    Ok(())
}

/// In the order of names, and without what is hidden. A link stands for what it leads to.
fn add_folder(
    builder: &mut Builder<File>,
    folder: &Path,
    prefix: &str,
    depth: usize,
) -> Result<()> {
    let unreadable = |path: &Path, error| {
        anyhow!("{}: cannot read it ({error}); check --with, and the permissions", path.display())
    };
    if depth > 2 * MAX_FOLDER_DEPTH {
        bail!(
            "{}: folders lie too deep here; remove any link that leads in a circle",
            folder.display()
        );
    }
    let entries = fs::read_dir(folder)
        .and_then(|it| it.map(|it| Ok(it?.file_name())).collect::<Result<Vec<_>, _>>());
    let mut names = entries.map_err(|error| unreadable(folder, error))?;
    names.sort();
    for name in names.iter().filter(|it| !it.as_encoded_bytes().starts_with(b".")) {
        let path = folder.join(name);
        let name = name
            .to_str()
            .ok_or_else(|| anyhow!("{}: its name is not UTF-8; rename it", path.display()))?;
        let metadata = path.metadata().map_err(|error| unreadable(&path, error))?;
        if metadata.is_dir() {
            add_folder(builder, &path, &format!("{prefix}{name}/"), depth + 1)?;
        } else if metadata.is_file() {
            let file = File::open(&path).map_err(|error| unreadable(&path, error))?;
            let name = format!("{prefix}{name}");
            let is_program = builder.label().program.as_ref() == Some(&name);
            builder.add(&name, is_program || metadata.permissions().mode() & 0o100 != 0, file)?;
        }
    }
    Ok(())
}

pub(crate) fn describe(head: &Head) -> Value {
    let manifest = head.manifest();
    json!({
        "id": head.id(),
        "audience": if manifest.label.audience == Audience::Client { "client" } else { "server" },
        "number": manifest.label.number,
        "files": manifest.files.len(),
        "chunks": manifest.chunks.len(),
        "bytes": head.span(0..manifest.chunks.len()).end,
        "key": head.key().to_string(),
    })
}

/// With `pack_key`, a server runs no other world than a pack that is signed with it.
pub(crate) fn check_signer(config: &Config, content: &Content) -> Result<(), String> {
    let Some(text) = &config.pack_key else { return Ok(()) };
    let trusted: PublicKey =
        text.parse().map_err(|error| format!("pack_key is no key; {error}"))?;
    match content.pack().map(|it| it.head().key()) {
        Some(key) if key == trusted => Ok(()),
        Some(key) => Err(throng_pack::Error::Stranger(key).to_string()),
        None => Err("with pack_key the world must be a pack; build one with `throng pack`".into()),
    }
}
