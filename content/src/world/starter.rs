//! The world that is built in.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::LazyLock;

use super::{Content, WorldFormat};

const SCHEMA: &str = "world.schema.json";

macro_rules! embedded {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("../../starter/", $path)))),*] };
}

const FILES: &[(&str, &str)] = embedded![
    "areas/arena.toml",
    "areas/crypt.toml",
    "areas/market.toml",
    "areas/quests.toml",
    "areas/town.toml",
    "areas/vale.toml",
    "assets/icons/boot.svg",
    "assets/icons/bow.svg",
    "assets/icons/flame.svg",
    "assets/icons/frost.svg",
    "assets/icons/hammer.svg",
    "assets/icons/heart.svg",
    "assets/icons/leaf.svg",
    "assets/icons/shield.svg",
    "assets/icons/skull.svg",
    "assets/icons/star.svg",
    "assets/icons/sword.svg",
    "assets/maps/vale.svg",
    "assets/models/beast.gltf",
    "assets/models/block.gltf",
    "assets/models/mailbox.gltf",
    "assets/models/person.gltf",
    "maps/arena.map",
    "maps/crypt.map",
    "maps/tiles.svg",
    "maps/vale.tmx",
    "rules/characters.toml",
    "rules/conditions.toml",
    "rules/creatures.toml",
    "rules/equipment.toml",
    "rules/groups.toml",
    "rules/items.toml",
    "rules/loot.toml",
    "rules/recipes.toml",
    "rules/skills.toml",
    "rules/social.toml",
    "rules/spells.toml",
    "rules/stats.toml",
    "translations/de.toml",
    "world.toml",
];

impl Content {
    /// The starter world: a town, its wilds, a dungeon and a battleground.
    #[doc(hidden)]
    pub fn starter() -> Content {
        static STARTER: LazyLock<Content> =
            LazyLock::new(|| Content::from_files(FILES).expect("the starter world is sound"));
        STARTER.clone()
    }
}

impl WorldFormat {
    /// As [`Content::starter`], with what the additions bring.
    ///
    /// # Errors
    /// Every mistake in that.
    #[doc(hidden)]
    pub fn starter(&self) -> Result<Content, super::Problems> {
        let files = self.starter_files();
        self.from_files(&Vec::from_iter(files.iter().map(|(path, text)| (*path, text.as_str()))))
    }

    /// Writes the starter world, with what the additions bring, into a folder, which is made if need
    /// be. It adds the JSON Schema and what points editors to it. Gives the number of files.
    ///
    /// # Errors
    /// One of the files exists already, and then nothing is written; or writing fails. The error
    /// names the file.
    #[doc(hidden)]
    pub fn write_starter(&self, folder: &Path) -> io::Result<usize> {
        let mut files = self.starter_files();
        files.iter_mut().for_each(|(path, text)| *text = headed(path, text));
        files.push((SCHEMA, super::export::json_schema::text_of(&self.root())));
        files.push((
            ".taplo.toml",
            format!(
                "[[rule]]\nexclude = [\"**/.*\", \"assets/**\"]\nschema.path = \"./{SCHEMA}\"\n"
            ),
        ));
        let exists = |path: &&str| folder.join(path).symlink_metadata().is_ok();
        if let Some(path) = files.iter().map(|&(path, _)| path).find(exists) {
            return Err(io::Error::new(ErrorKind::AlreadyExists, format!("{path} exists already")));
        }
        for (path, text) in &files {
            write_new(&folder.join(path), text)
                .map_err(|error| io::Error::new(error.kind(), format!("{path}: {error}")))?;
        }
        Ok(files.len())
    }

    fn starter_files(&self) -> Vec<(&'static str, String)> {
        let own = FILES.iter().map(|&(path, text)| (path, text.into()));
        own.chain(self.additions.iter().flat_map(|it| (it.starter)())).collect()
    }
}

fn headed(path: &str, text: &str) -> String {
    if !path.ends_with(".toml") {
        return text.to_owned();
    }
    format!("#:schema ./{}{SCHEMA}\n\n{text}", "../".repeat(path.matches('/').count()))
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}
