use crate::fixture::*;

pub fn towns() -> [(&'static str, String); 2] {
    let xml = r#"<group offsetx="10"><objectgroup offsety="20">
        <object name="In &amp; out" type="Warp" x="0" y="0" width="20" height="10"><properties>
          <property name="DEST_MAP">cave</property>
          <property name="dest_x" value="3"/><property name="dest_y" type="float" value="4.0"/>
        </properties></object>
        <object class="warp" x="10" y="10"><polygon points="0,0 -15,5 10,20"/></object>
        <object name="rat" type="SPAWN"><properties><property name="max_beings" value="7"/></properties></object>
        <object type="spawn" x="5" y="5"><properties><property name="monster_id" value="12"/></properties><point/></object>
        <object type="spawn" width="10" height="10"/>
        <object type="npc"><properties><property name="dest_x" value="north"/></properties></object>
        </objectgroup></group>"#;
    let json = r#"{"type":"group","offsetx":10,"layers":[{"type":"objectgroup","offsety":20,"objects":[
        {"name":"In & out","type":"Warp","x":0,"y":0,"width":20,"height":10,
         "properties":{"dest_map":"cave","dest_x":"3","dest_y":4}},
        {"type":"","class":"warp","x":10,"y":10,"polygon":[{"x":0,"y":0},{"x":-15,"y":5},{"x":10,"y":20}]},
        {"name":"rat","type":"SPAWN","width":0,"height":0,"properties":[{"name":"max_beings","value":7}]},
        {"name":"","type":"spawn","x":5,"y":5,"point":true,"properties":[{"name":"monster_id","value":12}]},
        {"type":"spawn","width":10,"height":10,"properties":null}]}]}"#;
    [("a.tmx", tmx(8, 6, xml)), ("a.tmj", tmj(8, 6, json))]
}

#[test]
fn warps_and_spawns_read_alike_from_both_formats() {
    let [map, from_json] = towns().map(|(name, text)| load(name, text).unwrap());
    assert_eq!(map, from_json);

    let warps = map.warps().iter().map(|warp| {
        (
            &*warp.name,
            rectangle(warp.area),
            &*warp.destination_map,
            warp.destination_x.zip(warp.destination_y),
        )
    });
    assert_eq!(
        warps.collect::<Vec<_>>(),
        [("In & out", [1, 2, 2, 1], "cave", Some((3, 4))), ("", [0, 3, 3, 2], "", None)]
    );
    let spawns =
        map.spawns().iter().map(|spawn| (&*spawn.creature, rectangle(spawn.area), spawn.count));
    assert_eq!(
        spawns.collect::<Vec<_>>(),
        [("rat", [0, 0, 8, 6], 7), ("12", [1, 2, 1, 1], 1), ("creature", [1, 2, 1, 1], 1)]
    );
}

#[test]
fn an_area_is_the_cells_that_the_object_overlaps_on_the_map() {
    let tilesets = r#"<tileset firstgid="5" tilewidth="10" tileheight="20"/>
        <tileset firstgid="9" objectalignment="center"/>"#;
    for (attributes, area) in [
        (r#"x="15" y="19.5" width="10" height="1""#, [1, 1, 2, 2]),
        (r#"x="-50" y="50" width="70" height="1e9""#, [0, 5, 2, 1]),
        (r#"x="1e12" y="-1e12" width="10" height="10""#, [7, 0, 1, 1]),
        (r#"x="30" y="10" width="30" height="10" rotation="90""#, [2, 1, 1, 3]),
        (r#"gid="2147483653" x="10" y="40" width="20" height="10""#, [1, 3, 2, 1]),
        (r#"gid="5" x="10" y="40""#, [1, 2, 1, 2]),
        (r#"gid="9" x="30" y="30" width="20" height="20""#, [2, 2, 2, 2]),
    ] {
        let body =
            format!(r#"{tilesets}<objectgroup><object type="warp" {attributes}/></objectgroup>"#);
        let map = load("a.tmx", tmx(8, 6, &body)).unwrap();
        assert_eq!(rectangle(map.warps()[0].area), area, "{attributes}");
    }
}

#[test]
fn objects_inherit_from_their_template_and_then_their_tile() {
    let tileset = r#"<tileset><tile id="1" class="spawn"><properties>
        <property name="monster_id" value="bat"/><property name="max_beings" value="2"/>
        </properties></tile></tileset>"#;
    let xml = r#"<template><tileset firstgid="1" source="../t.tsx"/><object gid="2" width="20" height="10">
        <properties><property name="max_beings" value="3"/></properties></object></template>"#;
    let json = r#"{"type":"template","tileset":{"firstgid":1,"source":"../t.tsx"},
        "object":{"gid":2,"width":20,"height":10,"properties":[{"name":"max_beings","value":4}]}}"#;
    let body = r#"<tileset firstgid="5" source="t.tsx"/><objectgroup>
        <object gid="6" y="10" width="10" height="10"/>
        <object gid="6" type="decoration"/>
        <object template="parts/nest.tx" x="10" y="20"/>
        <object template="parts/nest.tj" name="owl" y="30" width="30"/></objectgroup>"#;
    let map = tmx(8, 6, body);
    let map = load_all(&[
        ("a.tmx", &*map),
        ("t.tsx", tileset),
        ("parts/nest.tx", xml),
        ("parts/nest.tj", json),
    ])
    .unwrap();
    let spawns =
        map.spawns().iter().map(|spawn| (&*spawn.creature, rectangle(spawn.area), spawn.count));
    assert_eq!(
        spawns.collect::<Vec<_>>(),
        [("bat", [0, 0, 1, 1], 2), ("bat", [1, 1, 2, 1], 3), ("owl", [0, 2, 3, 1], 4)]
    );
}
