use throng_content::{Content, Map, key_of};

#[test]
fn it_loads_and_moves_to_other_maps() {
    let content = Content::starter();
    assert_eq!(content.card("spells", key_of("fireball"), "de-AT").unwrap().name, "Feuerball");
    let moved = content.on_maps(vec![Map::generate(64, 1).unwrap()]);
    assert!(moved.rules.spells.get(key_of("hearth")).is_none());
}
