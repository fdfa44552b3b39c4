//! The golden vectors for messages in the protocol document.
#![allow(clippy::unwrap_used)]

use throng_codec::deal::{Affix, Area, Give, Place, Quality, Rarity};
use throng_codec::messages::*;
use throng_codec::snapshot::*;
use throng_codec::*;

fn hex(write: impl FnOnce(&mut Writer<'_>)) -> String {
    let mut buffer = [0; 256];
    let mut writer = Writer::new(&mut buffer);
    write(&mut writer);
    writer.finish().unwrap().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn snapshot(writer: &mut Writer<'_>) {
    let own = Body::new([40_960, 81_920, 0], [341, 0, 0], Mode::GROUNDED, 341);
    let other = Body::new([61_440, 81_920, 2048], [0, -341, 0], Mode::GROUNDED, 341);
    let state = State::of(&other, 0xc000, 0, 60).pack();
    Snapshot::encode_with(&Own::new(9, 255, 1000, 302, 0, own, &[]), writer, |writer| {
        write_leave(writer, 7);
        write_update(writer, 300, Parts(Parts::STATE | Parts::ENTER | Parts::FIELDS), 0, &state);
        EntityId(129).write(writer);
        writer.prefixed_with(|writer| write_field(writer, 0, &[2, 0]));
        write_update(writer, 5, Parts(1), 1, &state);
    });
}

#[test]
fn the_documented_messages_are_what_the_codec_writes() {
    let mut walking = Input::default();
    walking.direction = [127, 0];
    let mut jumping = walking;
    jumping.buttons = Input::JUMP;
    let (ack, inputs) = (SnapshotAck::new(8, 0b11), [walking, walking, jumping]);
    let welcome = Welcome::new(
        EntityId(64),
        60,
        3,
        Physics::new(23, 478, 2048, 2048, Physics::DRY, 60),
        "field",
        [256, 64],
        12,
        0,
        0,
        255,
        [40_960, 81_920, 0],
    );
    let names =
        [Symbol::Define(0, "wolf"), Symbol::Known(0)].map(|name| Name::new(EntityId(129), name));
    let affixes = [Affix::new(Key::of("keen"), 4)].into_iter().collect();
    let (place, quality) =
        (Place::new(Area::BAGS, 2), Quality::new(Rarity::UNCOMMON, false, 20, 25, affixes));
    let (balances, items) =
        ([Balance::new("gold", 130)], [Item::new(5, "gem", 1, &[9], 3, place, quality)]);
    let holdings = Holdings::new(
        false,
        77,
        "gift",
        "Ada",
        balances[..].into(),
        items[..].into(),
        List::default(),
    );
    let vectors = [
        (
            "give",
            hex(|writer| {
                let gift = Give::new(false, Some("Bo"), "gold", 30, [5][..].into()).to_bytes();
                Request::new(1 << 32, None, Give::TAG, &gift).encode(writer)
            }),
        ),
        ("holdings", hex(|writer| holdings.encode(writer))),
        ("outcome", hex(|writer| Outcome::new(1 << 32, 77, None).encode(writer))),
        ("inputs", hex(|writer| Inputs::encode_from(ack, 300, inputs.into_iter(), writer))),
        ("snapshot", hex(snapshot)),
        ("welcome", hex(|writer| welcome.encode(writer))),
        ("names", hex(|writer| names.iter().for_each(|name| name.encode(writer)))),
    ];
    assert_documented("protocol.md", &vectors);
}

#[test]
fn the_documented_game_messages_are_what_the_codec_writes() {
    use throng_codec::play::*;
    let [fireball, fire, strength, burning, wolf, wild] =
        ["fireball", "fire", "strength", "burning", "wolf", "wild"].map(Key::of);
    let cast = Cast::new(fireball, None, Some([61_440, 81_920, 2048]), 1000);
    let (source, target) = (EntityId(64), EntityId(129));
    let hit =
        Hit::new(source, target, fireball, HitKind::DAMAGE, fire, 150, 0, true, false, false, true);
    let (attributes, stats) = ([Rating::new(strength, 12)], [150_500_000]);
    let sheet = Sheet::new(2, 20, 115, 5, attributes[..].into(), stats[..].into(), List::default());
    let conditions = [Affliction::new(burning, 2, 0, Some(3000))];
    let template = Template::new(7, Shelf::CREATURES, wolf, "wolf", "Wolf", "", "", "", "", "{}");
    let status = Status::new(wild, 255, 3, 0, Status::FIGHTING);
    let vectors = [
        ("cast", hex(|writer| cast.encode(writer))),
        ("denied", hex(|it| Denied::new(Cast::TAG, fireball, Denial::OUT_OF_RANGE).encode(it))),
        ("hit", hex(|writer| hit.encode(writer))),
        ("sheet", hex(|writer| sheet.encode(writer))),
        ("conditions", hex(|writer| Conditions::new(conditions[..].into()).encode(writer))),
        ("template", hex(|writer| template.encode(writer))),
        ("status", hex(|writer| writer.bytes(bytemuck::bytes_of(&status)))),
    ];
    assert_documented("protocol-game.md", &vectors);
}

fn assert_documented(page: &str, vectors: &[(&str, String)]) {
    let document =
        std::fs::read_to_string(format!("{}/../docs/reference/{page}", env!("CARGO_MANIFEST_DIR")));
    let document: String = document.unwrap().split_whitespace().collect();
    let missing: Vec<_> = vectors
        .iter()
        .filter(|(name, hex)| !document.contains(&format!("{name}={hex};")))
        .collect();
    assert!(missing.is_empty(), "the document lacks {missing:#?}");
}

#[test]
fn the_list_of_refusals_is_current() {
    let row = |it: &Refusal| format!("| {} | `{}` | {it} |\n", it.0, it.name());
    let page = format!(
        "# Refusals\n\nWhy a request to the realm has changed nothing. This page is made from `codec/src/refusal.rs`.\n\n\
         | Code | Name | Reads |\n|---|---|---|\n{}",
        Refusal::ALL.iter().map(row).collect::<String>()
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reference/refusals.md");
    if std::env::var_os("THRONG_UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "docs/reference/refusals.md is stale; run: THRONG_UPDATE_DOCS=1 cargo test -p throng-codec refusals"
    );
}
