//! Valid maps as editors, transfers and accidents leave them.

use fastrand::Rng;

use crate::fixture::load;
use crate::{moving_ai, tiled_heights, tiled_layers, tiled_objects};

fn valid_maps() -> Vec<(&'static str, String)> {
    let mut maps = tiled_layers::encodings();
    maps.extend(tiled_layers::infinite_maps());
    maps.extend(tiled_objects::towns());
    maps.extend(tiled_heights::bridges());
    maps.push(("a.map", moving_ai::YARD.to_owned()));
    maps
}

#[test]
fn a_bom_crlf_and_trailing_blank_lines_change_nothing() {
    for (name, text) in valid_maps() {
        let untidy = format!("\u{feff}{text}\n\n \n").replace('\n', "\r\n");
        assert_eq!(load(name, untidy).unwrap(), load(name, text).unwrap());
    }
}

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    const PIECES: [&str; 12] =
        ["-", "0", "99999999999", "1e308", "NaN", "\"", "\n", "é", "<a>", "&", "[", "null"];
    let start = rng.usize(..bytes.len());
    let end = (start + rng.usize(..4)).min(bytes.len());
    let replacement = match rng.u8(..3) {
        0 => PIECES[rng.usize(..PIECES.len())].into(),
        1 => (start..end).map(|_| rng.alphanumeric() as u8).collect(),
        _ => bytes[rng.usize(..=start)..start].to_vec(),
    };
    bytes.splice(start..end, replacement);
}

#[test]
fn a_mutated_map_loads_whole_or_is_refused_in_one_line() {
    let mut rng = Rng::with_seed(1);
    for (name, text) in valid_maps() {
        for _ in 0..300 {
            let mut bytes = text.clone().into_bytes();
            (0..rng.u8(1..4)).for_each(|_| mutate(&mut bytes, &mut rng));
            match load(name, &bytes) {
                Ok(map) => {
                    let warps = map.warps().iter().map(|warp| warp.area);
                    for area in warps.chain(map.spawns().iter().map(|spawn| spawn.area)) {
                        assert!((1..=map.width() - area.x).contains(&area.width));
                        assert!((1..=map.height() - area.y).contains(&area.height));
                    }
                }
                Err(message) => {
                    assert!(message.starts_with(name) && message.contains("; "), "{message}");
                    assert!(
                        message.len() < 400 && !message.contains(char::is_control),
                        "{message}"
                    );
                }
            }
        }
    }
}
