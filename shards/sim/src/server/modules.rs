//! The modules that are played with.

use throng_content::WorldFormat;
use throng_core::Game;
use throng_core::hosting::{Blueprint, Section};
use throng_mercenaries::Mercenaries;
use throng_population::Population;

fn blueprints() -> [Blueprint; 2] {
    [Blueprint::of::<Mercenaries>(), Blueprint::of::<Population>()]
}

pub(crate) fn format() -> WorldFormat {
    Blueprint::format(&blueprints())
}

/// `switches` says which of them are on.
pub(crate) fn install(game: &mut Game, switches: [bool; 2]) {
    for (blueprint, is_on) in blueprints().iter().zip(switches) {
        let mut section = Section::default();
        section.enabled = Some(is_on);
        game.install(blueprint, section, || 0).expect("its defaults are allowed");
    }
}
