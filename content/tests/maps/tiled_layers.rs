use crate::fixture::*;

/// Empty, the walkable marker and a wall, then the last two with flip bits.
const TILES: [u32; 6] = [0, 1, 2, 0xF000_0001, 0x8000_0002, 0x1000_0001];

/// The same map in every format and encoding.
pub fn encodings() -> Vec<(&'static str, String)> {
    let csv = TILES.map(|tile| tile.to_string()).join(",\n");
    let elements =
        TILES.map(|tile| format!(r#"<tile gid="{tile}"/>"#)).concat().replace(r#" gid="0""#, "");
    let json_layer =
        |data: String| tmj(3, 2, &format!(r#"{{"type":"tilelayer","name":"Collision",{data}}}"#));
    let mut maps = vec![
        ("a.tmx", tmx(3, 2, &csv_layer("COLLISION", &csv))),
        (
            "a.TMX",
            tmx(3, 2, &format!(r#"<layer name="collision"><data>{elements}</data></layer>"#)),
        ),
        ("a.json", json_layer(format!(r#""data":[{csv}]"#))),
    ];
    for compression in COMPRESSIONS {
        let data = packed(&TILES, compression);
        maps.push(("a.tmx", tmx(3, 2, &base64_layer(compression, &data))));
        let data = data.replace('/', r"\/");
        maps.push((
            "a.tmj",
            json_layer(format!(
                r#""compression":"{compression}","data":"{data}","encoding":"base64""#
            )),
        ));
    }
    maps
}

#[test]
fn every_encoding_gives_the_same_map() {
    for (name, text) in encodings() {
        assert_eq!(picture(&load(name, &text).unwrap()), ["..#", ".#."], "{text}");
    }
}

#[test]
fn every_tile_of_another_tileset_blocks_in_the_collision_layer() {
    let text = tmx(3, 1, &csv_layer("Collision", "0,1,2")).replace("\"collision\"", "\"grass\"");
    assert_eq!(picture(&load("a.tmx", text).unwrap()), [".##"]);
}

#[test]
fn solid_tiles_block_in_any_layer_from_tilesets_of_any_format() {
    let xml = r#"<tileset name="things">
        <tile id="0"><properties><property name="Solid" type="bool" value="true"/></properties></tile>
        <tile id="1"><properties><property name="collides" value="false"/></properties><objectgroup/></tile>
        <tile id="2"><objectgroup><object width="4" height="4"/></objectgroup></tile></tileset>"#;
    let json = r#"{"type":"tileset","tiles":[
        {"id":0,"properties":[{"name":"blocked","type":"bool","value":true}]},
        {"id":2,"objectgroup":{"objects":[{"width":4,"height":4}]}}]}"#;
    let old_json = r#"{"tileproperties":{"0":{"collision":"true"},"1":{"solid":false}},
        "tiles":{"0":{"terrain":[0,0,0,0]},"2":{"objectgroup":{"objects":[{}]}}}}"#;
    for (path, tileset) in [("sets/t.tsx", xml), ("t.tsj", json), ("t.json", old_json)] {
        let link = format!(r#"<tileset firstgid="5" source="{path}"/>"#);
        let xml_map = tmx(4, 1, &(link + &csv_layer("Ground", "2,5,6,7")));
        let json_map = tmj(4, 1, r#"{"type":"tilelayer","data":[2,5,6,7]}"#).replace(
            r#""collision"}"#,
            &format!(r#""collision"}},{{"firstgid":5,"source":"{path}"}}"#),
        );
        for map in [("a.tmx", &*xml_map), ("a.tmj", &*json_map)] {
            assert_eq!(picture(&load_all(&[map, (path, tileset)]).unwrap()), [".#.#"], "{path}");
        }
    }
}

#[test]
fn a_doctype_comments_and_character_references_are_read_past() {
    let prologue = "<?xml version=\"1.0\"?>\n<!DOCTYPE map SYSTEM \"map.dtd\">\n<!-- old -->\n";
    let text = prologue.to_owned() + &tmx(2, 1, &csv_layer("Collision", "1,&#13;<![CDATA[2]]>"));
    assert_eq!(picture(&load("a.tmx", text).unwrap()), [".#"]);
}

#[test]
fn offsets_of_nested_groups_add_up() {
    let layer = csv_layer("Collision", "2,0,2,0,0,0");
    let body =
        format!(r#"<group offsetx="4"><group offsetx="5" offsety="10">{layer}</group></group>"#);
    assert_eq!(picture(&load("a.tmx", tmx(3, 2, &body)).unwrap()), ["...", ".#."]);
}

pub fn infinite_maps() -> [(&'static str, String); 2] {
    let xml = r#"<layer name="Empty" width="9" height="9"><data encoding="csv"/></layer>
        <layer name="Collision"><data encoding="csv">
        <chunk x="-2" y="-1" width="2" height="1">2,0</chunk>
        <chunk x="0" y="0" width="2" height="1">0,2</chunk></data></layer>
        <objectgroup><object type="warp" x="-10" y="0"/></objectgroup>"#;
    let json = r#"{"type":"tilelayer","chunks":[],"width":0,"height":0},
        {"type":"group","layers":[{"type":"tilelayer","name":"Collision","startx":-2,"chunks":[
        {"x":-2,"y":-1,"width":2,"height":1,"data":[2,0]},
        {"x":0,"y":0,"width":2,"height":1,"data":[0,2]}]}]},
        {"type":"objectgroup","objects":[{"type":"warp","x":-10,"y":0}]}"#;
    [("a.tmx", infinite(&tmx(9, 9, xml))), ("a.tmj", infinite(&tmj(9, 9, json)))]
}

#[test]
fn an_infinite_map_spans_its_chunks_and_its_objects_shift_with_it() {
    for (name, text) in infinite_maps() {
        let map = load(name, text).unwrap();
        assert_eq!(picture(&map), ["#...", "...#"]);
        assert_eq!(rectangle(map.warps()[0].area), [1, 1, 1, 1]);
    }
}
