//! `throng map bake`.

use std::path::Path;

use serde_json::json;
use throng_content::Map;

use super::{studio, text, words, write};
use crate::player::{Player, towards};
use crate::rig::{Server, error, report};

/// 64 m a side, 4 m high, with a gorge from north to south between 28 and 36 m. Its ends lead up gently.
fn write_heightmap(folder: &Path) {
    let height = |x, y: i32| {
        if (28..36).contains(&x) { ((y - 32).abs() - 12).clamp(0, 16) * 4095 } else { 65535 }
    };
    let samples =
        Vec::from_iter((0..64 * 64).flat_map(|it| (height(it % 64, it / 64) as u16).to_be_bytes()));
    let mut encoder =
        png::Encoder::new(std::fs::File::create(folder.join("ground.png")).unwrap(), 64, 64);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
}

/// Boxes, each by a corner and its size, as instances of one cube.
fn write_boxes(folder: &Path, boxes: &[([f32; 3], [f32; 3])]) {
    let corners = (0..8)
        .flat_map(|it: u8| [it & 1, it >> 1 & 1, it >> 2])
        .flat_map(|it| f32::from(it).to_le_bytes());
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    write(
        folder,
        "cube.bin",
        Vec::from_iter(
            corners.chain(faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d])),
        ),
    );
    let scene = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": Vec::from_iter(0..boxes.len()) }],
        "nodes": Vec::from_iter(boxes.iter().map(|it| json!({ "mesh": 0, "translation": it.0, "scale": it.1 }))),
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1] },
            { "bufferView": 1, "componentType": 5121, "count": 36, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 96 }, { "buffer": 0, "byteOffset": 96, "byteLength": 36 }],
        "buffers": [{ "uri": "cube.bin", "byteLength": 132 }],
    });
    write(folder, "level.gltf", scene.to_string());
}

const BAKE: &str =
    "map bake --heightmap ground.png --heights 0 4 --mesh level.gltf --out world/maps/gorge.grid";
const BRIDGE: ([f32; 3], [f32; 3]) = ([26.0, 3.5, 30.0], [12.0, 0.5, 4.0]);

#[test]
fn players_walk_over_and_under_one_bridge() {
    let folder = studio();
    let folder = folder.path();
    write_heightmap(folder);
    write_boxes(folder, &[BRIDGE]);
    assert_eq!(report(folder, &words(BAKE))["layered"], 8 * 4);
    assert!(
        std::fs::read(folder.join("world/maps/gorge.grid.png")).unwrap().starts_with(b"\x89PNG")
    );
    let server = Server::start(folder, "shards = 2\nmap = 'world/maps/gorge.grid'", &[]);

    let walk = |name, from, to| {
        let (mut player, mut heights_m) = (Player::named(&server, name), Vec::new());
        player.skip_to(from);
        player.play(|client| {
            let ([x, y, z], (input, gap_m)) = (client.me().unwrap().position, towards(client, to));
            heights_m.extend(((29.0..35.0).contains(&x) && (30.5..33.5).contains(&y)).then_some(z));
            (gap_m > 1.0).then_some(input)
        });
        heights_m.dedup();
        heights_m
    };
    assert_eq!(walk("Over", [22.0, 32.0], [42.0, 32.0]), [4.0]);
    assert_eq!(walk("Under", [31.5, 17.0], [31.5, 47.0]), [0.0]);
}

#[test]
fn solids_are_filled_and_block_just_the_cells_that_they_stand_in() {
    let folder = studio();
    let folder = folder.path();
    write_heightmap(folder);
    let (tower, mirrored) =
        (([4.0, 4.0, 4.0], [5.0, 6.0, 5.0]), ([19.0, 4.0, 4.0], [-5.0, 6.0, 5.0]));
    write_boxes(
        folder,
        &[
            tower,
            mirrored,
            ([44.4, 4.0, 4.0], [0.05, 3.0, 5.0]),
            ([50.0, 5.0, 4.0], [2.0, 0.1, 5.0]),
        ],
    );
    assert_eq!(report(folder, &words(BAKE))["layered"], 0);
    let floors = Map::load(&folder.join("world/maps/gorge.grid")).unwrap().sector([0, 0]);
    let raised = |y: usize| Vec::from_iter((0..64).filter(|x| floors[256 * y + x] > 128));
    assert_eq!([raised(3), raised(9)], [[0; 0]; 2]);
    (4..9).for_each(|y| assert_eq!(raised(y), [4, 5, 6, 7, 8, 14, 15, 16, 17, 18, 44, 50, 51]));
}

#[test]
fn a_thin_wall_that_is_almost_along_the_cells_has_no_gap() {
    let folder = studio();
    let folder = folder.path();
    write_heightmap(folder);
    write_boxes(folder, &[([9.5, 4.0, 2.0], [0.001, 3.0, 60.0])]);
    write(
        folder,
        "level.gltf",
        text(folder, "level.gltf")
            .replace("\"mesh\":0", "\"mesh\":0,\"rotation\":[0,0.01745,0,0.99985]"),
    );
    report(folder, &words(BAKE));
    let floors = Map::load(&folder.join("world/maps/gorge.grid")).unwrap().sector([0, 0]);
    (2..61).for_each(|y| assert!(floors[256 * y..][8..14].contains(&(7 * 32)), "{y}"));
}

#[test]
fn unfit_input_is_named_and_nothing_is_written() {
    let folder = studio();
    let folder = folder.path();
    write_heightmap(folder);
    write_boxes(folder, &[BRIDGE]);
    let good = text(folder, "level.gltf");
    let edits = [
        ("\"count\":8", "\"count\":80"),
        ("\"count\":36", "\"count\":0"),
        ("5121", "5126"),
        ("\"POSITION\":0", "\"POSITION\":7"),
        ("\"mesh\":0", "\"children\":[0]"),
        ("cube.bin", "lost.bin"),
        ("}", ""),
    ];
    for (from, to) in edits {
        write(folder, "level.gltf", good.replace(from, to));
        assert!(error(folder, &words(BAKE)).contains("level.gltf: "), "{to}");
    }
    write(folder, "ground.png", "text");
    assert!(error(folder, &words(BAKE)).contains("ground.png: it is no whole PNG"));
    assert!(!folder.join("world/maps/gorge.grid").exists());
}
