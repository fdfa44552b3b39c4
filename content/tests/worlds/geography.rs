//! Where things are, and whether anybody can get there.

use serde_json::{Value, json};

use crate::fixture::*;

fn portal(id: &str, map: &str, at: [u32; 2], to: &str) -> String {
    format!(
        "objects.{id} = {{ type = 'portal', to = '{to}' }}\n\
        spawns.{id} = {{ map = '{map}', object = '{id}', at = {at:?} }}"
    )
}

/// One row with these layers of floors, each a height and its tiles, and objects in the last cell.
fn strip(width: usize, floors: &[(f32, &[u8])], objects: &[(&str, Value)]) -> String {
    let floors = floors.iter().map(|(height, data)| {
        json!({ "type": "tilelayer", "data": data, "properties": { "height": height } })
    });
    let objects = objects.iter().map(|(class, properties)| {
        json!({ "type": class, "x": width - 1, "y": 0, "width": 1, "height": 1, "properties": properties })
    });
    let objects = json!({ "type": "objectgroup", "objects": Value::from_iter(objects) });
    json!({
        "width": width, "height": 1, "tilewidth": 1, "tileheight": 1,
        "tilesets": [{ "firstgid": 1 }], "layers": Value::from_iter(floors.chain([objects])),
    })
    .to_string()
}

/// Players start at its west end.
const STRIP: &str = "races.a.starts = ['west']\nplaces.west = { map = 'strip', at = [0, 0] }\n\
    maps.strip.file = 'strip.tmj'";

#[test]
fn things_lie_on_open_ground() {
    refused(
        "places.a = { map = 'yard', at = [2, 1] }",
        "inside a wall of yard at [2, 1]; move it, as to [2, 0]",
    );
    refused("places.a = { map = 'yard', at = [12, 0] }", "stay within [0, 0] and [11, 2]");
    refused("zones.a = { map = 'yard', at = [9, 0], size = [4, 1] }", "size is off the map");
    let spawn = "[spawns.a]\nmap = 'yard'\ncreature = 'wolf'\n";
    refused(&format!("{spawn}size = [1, 3]\nat = [9, 0]"), "inside a wall");
    load(&format!("{spawn}size = [2, 3]\nat = [9, 0]")).unwrap();
    refused(
        &format!("{spawn}at = [0, 0]\npatrol = [[1, 0],\n[2, 1]]"),
        "patrol[1] is inside a wall",
    );
}

#[test]
fn maps_load_from_within_the_world() {
    refused("maps.a.file = 'yrad.map'", "did you mean \"yard.map\"?");
    refused("maps.a.file = '../yard.map'", "outside the world's folder");
    refused("maps.a.file = '/yard.map'", "outside the world's folder");
    only(
        load_with("", &[("yard.map", &YARD.replace("..@.", "..@"))]),
        "yard.map:5:",
        "the row has 11",
    );
    let content = load("maps.a.file = './b/../yard.map'").unwrap();
    assert_eq!(content.maps.iter().map(|map| map.name()).collect::<Vec<_>>(), ["yard", "a"]);
}

#[test]
fn a_portal_in_a_sealed_room_needs_a_way_in() {
    let out = portal("out", "yard", [11, 0], "gate");
    refused(&out, "spawns.out is unreachable");
    refused(&format!("races.a.starts = ['gate']\n{out}"), "spawns.out is unreachable");
    let room = format!("places.room = {{ map = 'yard', at = [10, 2] }}\n{out}\n");
    load(&(room.clone() + &portal("in", "yard", [5, 0], "room"))).unwrap();
    load(&(room.clone() + "spells.a.effects = [{ type = 'teleport', place = 'room' }]")).unwrap();
    // A way in that is itself inside does not help.
    assert_eq!(load(&(room + &portal("in", "yard", [10, 0], "room"))).unwrap_err().list().len(), 2);
}

#[test]
fn walking_respects_steps_floors_and_water() {
    let warp = |height: f32| [("warp", json!({ "dest_map": "yard", "height": height }))];
    let step = |height| strip(3, &[(height, &[0, 1, 1])], &warp(height));
    load_with(STRIP, &[("strip.tmj", &step(0.5))]).unwrap();
    load_with(STRIP, &[("strip.tmj", &step(-1.0))]).unwrap();
    refused_with(STRIP, &[("strip.tmj", &step(0.55))], "a warp at [2, 0] that is unreachable");
    load_with(&format!("{STRIP}\nmaps.strip.water_m = 2"), &[("strip.tmj", &step(1.0))]).unwrap();

    let deck = |height| strip(3, &[(3.0, &[0, 1, 1])], &warp(height));
    load_with(STRIP, &[("strip.tmj", &deck(0.0))]).unwrap();
    refused_with(STRIP, &[("strip.tmj", &deck(3.0))], "unreachable");
}

#[test]
fn what_lies_in_a_maps_file_names_something() {
    let with = |class, properties, words| {
        refused_with(STRIP, &[("strip.tmj", &strip(3, &[], &[(class, properties)]))], words);
    };
    with("warp", json!({ "dest_map": "yrad" }), "not among the maps; did you mean \"yard\"?");
    with("warp", json!({ "dest_map": "yard", "dest_x": 2, "dest_y": 1 }), "inside a wall");
    with("warp", json!({ "dest_x": 3, "dest_y": 0 }), "off the map strip");
    with("warp", json!({ "dest_x": 2, "dest_y": 0 }), "leads into its own area");
    with("spawn", json!({ "monster_id": "wolv" }), "did you mean \"wolf\"?");
}

#[test]
fn portals_do_not_lead_round_in_a_loop() {
    let there = format!(
        "places.far = {{ map = 'yard', at = [5, 0] }}\n{}\n",
        portal("b", "yard", [5, 0], "gate")
    );
    refused(
        &(there.clone() + &portal("a", "yard", [0, 0], "far")),
        "of spawns.b, and so round in a loop",
    );
    load(&(there + &portal("a", "yard", [1, 0], "far"))).unwrap();
}

#[test]
fn the_largest_generated_map_is_not_walked() {
    let spawn = "{ map = 'big', object = 'out', at = [16000, 16000], size = [30, 30] }";
    let toml = format!(
        "world = {{ format = 1, map = 'big' }}\nmaps.big.generate = 16384\nmaps.yard.file = 'yard.map'\n\
        places.gate = {{ map = 'yard', at = [0, 0] }}\nobjects.out = {{ type = 'portal', to = 'gate' }}\n\
        spawns.out = {spawn}"
    );
    load_with("", &[("0.toml", &toml)]).unwrap();
}

#[test]
fn a_mistake_in_a_paint_file_has_its_line() {
    let large = " ".repeat((16 << 20) + 1);
    for (paint, start, words) in [
        ("throng paint 2", "yard.paint:1: ", "known format"),
        ("throng paint 1\n0 0 1", "yard.paint:2: ", "is no stroke"),
        ("throng paint 1\n\n2 11 2 blocked", "yard.paint:3: ", "not on the map"),
        (&large, "yard.paint: ", "limit of 16 MiB"),
    ] {
        only(
            load_with(
                "maps.pen = { file = 'yard.map', paint = 'yard.paint' }",
                &[("yard.paint", paint)],
            ),
            start,
            words,
        );
    }
}
