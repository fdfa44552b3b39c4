use throng_content::Map;

use crate::fixture::*;

/// Tile 5 is plain, 6 is solid, 7 is 0.5 m high, 8 is 1 m high and 9 has a bad height.
const TILESET: &str = "<tileset firstgid='5'>\
    <tile id='1'><properties><property name='solid' value='true'/></properties></tile>\
    <tile id='2'><properties><property name='height' value='0.5'/></properties></tile>\
    <tile id='3'><properties><property name='height' value='1'/></properties></tile>\
    <tile id='4'><properties><property name='height' value='tall'/></properties></tile></tileset>";

fn properties(pairs: &[(&str, &str)]) -> String {
    let property = |(name, value): &(_, _)| format!("<property name='{name}' value='{value}'/>");
    format!("<properties>{}</properties>", pairs.iter().map(property).collect::<String>())
}

/// Begins a new line.
fn slab(height: &str, thickness: &str, csv: &str) -> String {
    let properties = properties(&[("height", height), ("thickness", thickness)]);
    format!("\n<layer>{properties}<data encoding='csv'>{csv}</data></layer>")
}

fn layer(height: &str, csv: &str) -> String {
    slab(height, "", csv)
}

fn row(width: u32, layers: &[String]) -> Result<Map, String> {
    load("a.tmx", tmx(width, 1, &(TILESET.to_owned() + &layers.concat())))
}

/// Each cell's floors and ceilings in metres.
#[track_caller]
fn assert_cells(map: Result<Map, String>, expected: &[&[f32]]) {
    let map = map.unwrap();
    let planes = planes(&map);
    let cell = |cell: usize| -> Vec<f32> {
        let values = planes.iter().map(|plane| plane[cell]).filter(|&value| value != Map::BLOCKED);
        values.map(|value| f32::from(value) / 32.0).collect()
    };
    assert_eq!((0..planes[0].len()).map(cell).collect::<Vec<_>>(), expected);
    assert_eq!(Map::from_planes("a", map.width(), map.height(), planes).unwrap(), map);
}

pub fn bridges() -> [(&'static str, String); 2] {
    let xml = TILESET.to_owned() + &layer("0", "0,7,8,0,0") + &slab("1.5", "0.5", "0,0,0,5,8");
    let json = r#"{"type":"tilelayer","height":1,"data":[0,7,8,0,0],"properties":{"height":0}},
        {"type":"tilelayer","data":[0,0,0,5,8],"properties":[
        {"name":"Height","type":"float","value":1.5},{"name":"thickness","value":0.5}]}"#;
    let tileset = r#""collision"},{"firstgid":5,"tileproperties":{"2":{"height":0.5}},
        "tiles":[{"id":3,"properties":[{"name":"height","value":1}]}]}"#;
    [("a.tmx", tmx(5, 1, &xml)), ("a.tmj", tmj(5, 1, json).replace(r#""collision"}"#, tileset))]
}

#[test]
fn a_ramp_replaces_the_ground_and_a_deck_spans_it_in_both_formats() {
    for (name, text) in bridges() {
        assert_cells(load(name, text), &[&[0.0], &[0.5], &[1.0], &[1.5], &[0.0, 2.0, 2.5]]);
    }
}

#[test]
fn a_floor_stays_only_with_headroom_and_the_later_layer_wins() {
    let layers = [
        layer("2", "5,0,0,5"),
        layer("1.97", "0,5,0,0"),
        slab("9", "8", "0,0,5,0"),
        layer("0.5", "0,0,0,5"),
    ];
    assert_cells(row(4, &layers), &[&[0.0, 1.75, 2.0], &[63.0 / 32.0], &[9.0], &[0.5]]);
}

#[test]
fn a_floor_below_the_ground_is_open_until_a_layer_roofs_it() {
    let layers = [layer("0", "0,5,6,0"), layer("-3", "5,5,5,0")];
    assert_cells(row(4, &layers), &[&[-3.0], &[-3.0, -0.25, 0.0], &[-3.0, -0.25], &[0.0]]);
}

#[test]
fn a_blocking_tile_walls_off_its_own_level_or_without_a_height_the_whole_cell() {
    let layers = [csv_layer("Things", "9,0,0,6"), layer("0.5", "6,0,6,0"), layer("3", "0,6,5,5")];
    assert_cells(row(4, &layers), &[&[], &[0.0, 2.75], &[3.0], &[]]);
}

#[test]
fn four_floors_fit_a_cell_and_a_fifth_is_refused() {
    let layers = ["9", "3", "6", "12"].map(|height| layer(height, "0,5"));
    assert_cells(row(2, &layers[..3]), &[&[0.0], &[0.0, 2.75, 3.0, 5.75, 6.0, 8.75, 9.0]]);
    assert_refused(row(2, &layers), "a.tmx:6: cell (1, 0) is past the limit of 4 floors");
}

#[test]
fn bad_heights_are_refused_with_their_line() {
    for (layer, message) in [
        (layer("NaN", "5"), "3: height cannot be \"NaN\"; write a number of metres from -1000"),
        (layer("-1000.1", "5"), "3: height cannot be \"-1000.1\""),
        (slab("1", "-1", "5"), "3: thickness cannot be \"-1\"; write a number of metres from 0"),
        (layer("1", "9"), "2: height cannot be \"tall\""),
        (layer("1000", "7"), "3: the heights of the layer and a tile add up past the limit"),
    ] {
        assert_refused(row(1, &[layer]), &format!("a.tmx:{message}"));
    }
    assert_cells(
        row(1, &[slab("-1000", "1000", "5"), layer("1000", "5")]),
        &[&[-1000.0, 999.75, 1000.0]],
    );
}

#[test]
fn layers_are_cut_at_the_edges_of_sectors() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut tiles = || {
        let mut tiles = Vec::new();
        while tiles.len() < 600 * 258 {
            tiles.extend(std::iter::repeat_n(rng.u32(0..3), rng.usize(1..300)));
        }
        tiles[..600 * 258].to_vec()
    };
    let (walls, deck) = (tiles(), tiles());
    let deck_csv: Vec<_> = deck.iter().map(u32::to_string).collect();
    let body = base64_layer("zlib", &packed(&walls, "zlib")) + &layer("3", &deck_csv.join(","));
    let planes = planes(&load("a.tmx", tmx(600, 258, &body)).unwrap());
    for (cell, (wall, deck)) in walls.into_iter().zip(deck).enumerate() {
        let found = [0, 2].map(|plane| planes[plane][cell] != Map::BLOCKED);
        assert_eq!(found, [wall != 2, wall != 2 && deck != 0]);
    }
}

#[test]
fn a_short_file_may_be_vast_but_not_stack_floors_all_over() {
    assert_eq!(load("a.tmx", tmx(16_384, 16_384, "")).unwrap().walkable(), 1 << 28);
    let strip = base64_layer("zlib", &packed(&[1; 16_384], "zlib"))
        .replace(
            "\"Collision\">",
            &format!("'a' width='1' height='16384'>{}", properties(&[("height", "3")])),
        )
        .replace('\n', "");
    let map = load("a.tmx", tmx(16_384, 16_384, &strip.repeat(5)));
    assert_refused(map, "a.tmx:2: the layers with a height are past the limit of 2");
}

#[test]
fn warps_and_spawns_take_heights_from_properties_and_not_from_their_size() {
    let object = |class, pairs: &[(&str, &str)]| {
        format!(
            "<objectgroup><object type='{class}' width='10' height='10'>{}</object></objectgroup>",
            properties(pairs)
        )
    };
    let objects = [
        object("warp", &[("height", "2.25"), ("dest_height", "-1"), ("private", "true")]),
        object("warp", &[]),
        object("spawn", &[("height", "3")]),
        object("spawn", &[]),
    ];
    let map = row(1, &objects).unwrap();
    let warps = map.warps().iter().map(|warp| (warp.height, warp.destination_height, warp.private));
    assert!(warps.eq([(Some(72), Some(-32), true), (None, None, false)]));
    assert!(map.spawns().iter().map(|spawn| spawn.height).eq([Some(96), None]));
    assert_refused(
        row(1, &[object("warp", &[("dest_height", "inf")])]),
        "a.tmx:2: dest_height cannot",
    );
    assert_refused(row(1, &[object("warp", &[("private", "yes")])]), "a.tmx:2: private cannot");
}
