//! The target `world`.

use throng_content::Content;
use throng_core::{Game, Tuning};

/// Zero bytes divide the input into these.
const FILES: [&str; 4] = ["world.toml", "a.map", "a.paint", "more.toml"];

/// Loads the input as a world's files. It must make a game, or have problems that each name a cure.
pub fn world(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    // A generated map can take seconds, and has no parser.
    if text.contains("generate") {
        return;
    }
    match Content::from_files(&Vec::from_iter(FILES.into_iter().zip(text.split('\0')))) {
        Ok(content) => {
            content.maps.iter().for_each(crate::maps::check_map);
            let _ = Game::with_content(content, Tuning::default());
        }
        Err(problems) => {
            assert!(!problems.list().is_empty());
            problems.list().iter().for_each(|it| crate::maps::check_refusal(&it.to_string()));
        }
    }
}
