//! The world that is built in.

use std::sync::LazyLock;

use super::Content;

macro_rules! embedded {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("../../starter/", $path)))),*] };
}

const FILES: &[(&str, &str)] = embedded![
    "areas/arena.toml",
    "areas/crypt.toml",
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
    "assets/models/beast.gltf",
    "assets/models/block.gltf",
    "assets/models/person.gltf",
    "maps/arena.map",
    "maps/crypt.map",
    "maps/tiles.svg",
    "maps/vale.tmx",
    "rules/characters.toml",
    "rules/conditions.toml",
    "rules/creatures.toml",
    "rules/skills.toml",
    "rules/spells.toml",
    "rules/stats.toml",
    "translations/de.toml",
    "world.toml",
];

impl Content {
    /// The starter world: a town, its wilds, a dungeon and a battleground.
    pub fn starter() -> Content {
        static STARTER: LazyLock<Content> =
            LazyLock::new(|| Content::from_files(FILES).expect("the starter world is sound"));
        STARTER.clone()
    }
}
