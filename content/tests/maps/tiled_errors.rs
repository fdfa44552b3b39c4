use throng_content::limits::{MAX_ELEMENTS, MAX_GROUP_DEPTH, MAX_OBJECTS};

use crate::fixture::*;

fn object(attributes: &str, property: &str, value: &str) -> String {
    format!(
        "<objectgroup><object {attributes}><properties>
        <property name='{property}' value='{value}'/></properties></object></objectgroup>"
    )
}

#[test]
fn each_fault_in_xml_names_its_line() {
    let crowd = object("type='spawn'", "max_beings", "600000");
    for (body, message) in [
        ("<layer>\n</group>".into(), "3: the XML is malformed"),
        ("<layer/>".into(), "2: the layer has no data"),
        (csv_layer("a", "\n1,\nx"), "4: \"x\" is not a tile id"),
        (csv_layer("a", "1"), "2: the data holds 1 tiles, but 2 x 1 needs 2"),
        (csv_layer("a", "1,1,1,1"), "2: the data holds more than 2 tiles"),
        ("<layer><data>\n<tile gid='-1'/></data></layer>".into(), "3: gid cannot be \"-1\""),
        ("<layer><data encoding='hex'/></layer>".into(), "2: encoding cannot be \"hex\""),
        (base64_layer("lzma", "AAAA"), "2: compression cannot be \"lzma\""),
        (base64_layer("", "A!AA"), "2: the data is not Base64"),
        (base64_layer("", "AAAA"), "2: the data ends in the middle of a tile"),
        (base64_layer("gzip", "AAAA"), "2: the data does not decompress"),
        ("<tileset firstgid='3' source='t.tsx'/>".into(), "2: cannot read the tileset \"t.tsx\""),
        ("<tileset firstgid='3' source='a.tmx'/>".into(), "1: the file holds a \"map\", not a"),
        (object("template='t.tx'", "", ""), "2: cannot read the template \"t.tx\""),
        (object("type='warp' x='NaN'", "", ""), "2: x cannot be \"NaN\""),
        (object("type='warp'", "dest_x", "1.5"), "3: dest_x cannot be \"1.5\""),
        (object("type='spawn'", "max_beings", "-1"), "3: max_beings cannot be \"-1\""),
        (crowd.repeat(2), "3: the spawns are past the limit"),
    ] {
        assert_refused(load("a.tmx", tmx(2, 1, &body)), &format!("a.tmx:{message}"));
    }
}

#[test]
fn each_fault_in_json_names_its_line() {
    for (layers, message) in [
        ("{\n\"type\" 1}", "3: the JSON is malformed"),
        ("\n7", "3: the layer is not a JSON object"),
        ("{}", "2: the layer has no type"),
        ("{\"type\":\"group\",\n\"layers\":5}", "3: the JSON is malformed"),
        ("{\"type\":\"tilelayer\",\n\"data\":[1,\n-4]}", "4: \"-4\" is not a tile id"),
        ("{\"type\":\"tilelayer\",\n\"data\":[]}", "3: the data holds 0 tiles"),
        ("{\"type\":\"group\",\n\"offsetx\":1e300}", "3: offsetx cannot be \"1e300\""),
    ] {
        assert_refused(load("a.tmj", tmj(2, 1, layers)), &format!("a.tmj:{message}"));
    }
}

#[test]
fn faults_of_the_whole_map_are_named() {
    let map = tmx(2, 1, &csv_layer("a", "0,1"));
    for (good, bad, message) in [
        (&*map, "\n", "1: the file is empty"),
        (&*map, "hello", "1: the file is neither XML nor a JSON object"),
        ("orthogonal", "hexagonal", "1: the orientation \"hexagonal\" is not supported"),
        (" width=\"2\"", "", "1: the map has no width"),
        ("width=\"2\"", "width=\"4000000000\"", "1: a size of 4000000000 x 1 cells is past"),
        ("tilewidth=\"10\"", "tilewidth=\"0\"", "1: tilewidth cannot be \"0\""),
        ("firstgid=\"1\"", "firstgid=\"2\"", "2: tile 1 belongs to no tileset"),
        ("</map>", "", "2: the file ends before the end of \"map\""),
    ] {
        assert_refused(load("a.tmx", map.replace(good, bad)), &format!("a.tmx:{message}"));
    }
}

#[test]
fn a_fault_in_a_tileset_names_that_file() {
    let map = tmx(2, 1, "<tileset firstgid='3' source='t.tsx'/>");
    let files = [("a.tmx", &*map), ("t.tsx", "<tileset>\n\n<tile/></tileset>")];
    assert_refused(load_all(&files), "t.tsx:3: the tile has no id");
}

#[test]
fn text_from_the_file_is_escaped_and_shortened() {
    let body = object("type='warp'", "dest_map", &"é&#10;".repeat(500));
    let shown = r"é\n".repeat(30);
    let expected = format!("a.tmx:3: dest_map cannot be \"{shown}...\"; shorten it to 256 bytes");
    assert_eq!(load("a.tmx", tmx(2, 1, &body)).unwrap_err(), expected);
}

#[test]
fn decompression_stops_at_the_declared_size() {
    for compression in COMPRESSIONS {
        let layer = base64_layer(compression, &packed(&[0; 50_000], compression));
        assert_refused(load("a.tmx", tmx(2, 1, &layer)), "a.tmx:2: the data holds more than 2");
    }
}

#[test]
fn far_apart_chunks_are_refused() {
    let body = "<layer><data encoding='csv'><chunk x='-2000000000' width='1' height='1'>1</chunk>
        <chunk x='2000000000' width='1' height='1'>1</chunk></data></layer>";
    assert_refused(load("a.tmx", infinite(&tmx(2, 1, body))), "a.tmx:3: a size of 4000000001 x 1");
}

#[test]
fn nesting_is_limited() {
    let xml = |depth| tmx(2, 1, &("<group>".repeat(depth) + &"</group>".repeat(depth)));
    let json =
        |depth| tmj(2, 1, &(r#"{"type":"group","layers":["#.repeat(depth) + &"]}".repeat(depth)));
    for nested in [xml as fn(usize) -> String, json] {
        assert_eq!(load("a.tmx", nested(MAX_GROUP_DEPTH)).unwrap().walkable(), 2);
        assert_refused(load("a.tmx", nested(MAX_GROUP_DEPTH + 1)), "a.tmx:2: groups are nested");
        assert_refused(load("a.tmx", nested(20_000)), "a.tmx:2: the file is nested too deeply");
    }
}

#[test]
fn objects_layers_and_elements_are_limited() {
    let objects = format!("<objectgroup>{}</objectgroup>", "<object/>".repeat(MAX_OBJECTS + 1));
    assert_refused(
        load("a.tmx", tmx(2, 1, &objects)),
        "a.tmx:2: the map is past the limit of 100000",
    );
    let layers = csv_layer("a", "0").repeat(17);
    assert_refused(load("a.tmx", tmx(8192, 8192, &layers)), "a.tmx:2: the layers are past");
    let values = "0,".repeat(MAX_ELEMENTS) + "0";
    assert_refused(
        load("a.tmj", tmj(2, 1, &values)),
        "a.tmj:1: the map is past the limit of 4000000",
    );
}
