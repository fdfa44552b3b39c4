//! The content that a seed stands for: fixed rules, and spawns that are fitted to its main map.

use std::fmt::Write;

use fastrand::Rng;
use throng_content::{Content, Map};

use crate::scenario::pick;
use crate::server::modules;

const RULES: &str = include_str!("rules.toml");
const MODULES: &str = include_str!("modules.toml");
const ECONOMY: &str = include_str!("economy.toml");

/// The experience from any level to the next.
pub(crate) const LEVEL_COST: u64 = 100;

/// No body walks faster than this many times the server's speed.
pub(crate) const MAX_PACE: f32 = 1.1 * 1.5;

/// The dungeon and the battleground.
const ROOMS: [&str; 2] = ["crypt", "arena"];
const ROOM_CELLS: [u32; 2] = [24, 16];

/// Adds the rooms to `maps`. Returns the editions that reloads change between, the first of which
/// the server starts with, and last the *truce*, in which nobody can fight.
pub(crate) fn editions(maps: &mut Vec<Map>, random: &mut Rng) -> Vec<Content> {
    let [width, height] = ROOM_CELLS;
    maps.extend(ROOMS.map(|name| {
        let floors = vec![0; (width * height) as usize];
        Map::from_floors(name, width, height, floors).expect("each cell has a floor")
    }));
    let (spawns, pvp) = (spawns(&maps[0], random), pick(random, &["duels", "all"]));
    let edition = |pvp, power, pace, pack| {
        let rules = RULES.replace("$POWER", power).replace("$PACE", pace);
        load(maps, &rules, &(settings(maps, pvp) + &spawns.replace("$PACK", pack)))
    };
    vec![
        edition(pvp, "1", "1", "grey"),
        edition("all", "1.5", "1.1", "black"),
        edition("safe", "1", "1", "grey"),
    ]
}

/// It is checked on open ground. On the real maps some of it lies in walls, as the rules must bear.
fn load(maps: &[Map], rules: &str, areas: &str) -> Content {
    let open = |map: &Map| {
        let (width, height) = (map.width() as usize, map.height() as usize);
        let rows = (".".repeat(width) + "\n").repeat(height);
        let text = format!("type octile\nheight {height}\nwidth {width}\nmap\n{rows}");
        (format!("{}.map", map.name()), text)
    };
    let grounds: Vec<_> = maps.iter().map(open).collect();
    let mut files = vec![
        ("rules.toml", rules),
        ("economy.toml", ECONOMY),
        ("modules.toml", MODULES),
        ("areas.toml", areas),
    ];
    files.extend(grounds.iter().map(|(path, text)| (path.as_str(), text.as_str())));
    let mut content =
        modules::format().from_files(&files).unwrap_or_else(|problems| panic!("{problems}"));
    content.maps = maps.into();
    content
}

fn settings(maps: &[Map], pvp: &str) -> String {
    let table = |name: &str| {
        let dungeon = if name == ROOMS[0] { "dungeon = { reset_after_s = 1 }" } else { "" };
        format!(
            "[maps.{name}]\nfile = '{name}.map'\npvp = '{pvp}'\ngraveyard = 'graveyard'\n{dungeon}\n"
        )
    };
    maps.iter().map(|map| table(map.name())).collect()
}

/// Half of it lies in the middle, where players meet and the first borders cross.
fn spawns(map: &Map, random: &mut Rng) -> String {
    let whole = [map.width(), map.height()];
    let size = whole.map(|side| side.min(32) - 4);
    let middle = [0, 1].map(|axis| (whole[axis] - size[axis]) / 2);
    let few = (whole[0] * whole[1] / 1500).clamp(1, 12);
    let mut text = format!(
        "[places.graveyard]\nmap = 'field'\nat = {middle:?}\n\
         [zones.sanctuary]\nmap = 'field'\nat = {middle:?}\nsize = [2, 2]\npvp = 'safe'\n\
         [zones.commons]\nmap = 'field'\nat = {middle:?}\nsize = {size:?}\n"
    );
    let mut add = |id: &str, what: &str, at: [u32; 2], size: [u32; 2]| {
        writeln!(text, "[spawns.{id}]\nmap = 'field'\n{what}\nat = {at:?}\nsize = {size:?}")
            .expect("a string has room");
    };
    for (area, at, size, most) in [("far", [0; 2], whole, few), ("near", middle, size, 3)] {
        for (id, creature) in
            [("deer", "deer"), ("$PACK", "wolf"), ("wolf", "wolf"), ("witch", "witch")]
        {
            let (count, respawn_s) = (random.u32(1..=most), random.u32(..3));
            let what = format!("creature = '{creature}'\ncount = {count}\nrespawn_s = {respawn_s}");
            add(&format!("{area}_{id}"), &what, at, size);
        }
        let what = format!("object = 'chest'\ncount = {most}\npersistent = {}", random.bool());
        add(&format!("{area}_chests"), &what, at, size);
        for object in ["coffer", "vein", "stall"] {
            add(
                &format!("{area}_{object}s"),
                &format!("object = '{object}'\ncount = {most}"),
                at,
                size,
            );
        }
        let what = format!("creature = 'peddler'\ncount = {most}\nrespawn_s = 0");
        add(&format!("{area}_peddlers"), &what, at, size);
    }
    let things = [("door", [1, 6]), ("door", [6, 1]), ("trap", [4, 4]), ("stairs", [2, 2])];
    for (number, (object, extent)) in things.into_iter().enumerate() {
        let at = [0, 1].map(|axis| middle[axis] + random.u32(2..=size[axis] - extent[axis]));
        add(&format!("thing_{number}"), &format!("object = '{object}'"), at, extent);
    }
    text
}
