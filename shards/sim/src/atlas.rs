//! The maps that a seed stands for.

use fastrand::Rng;
use throng_content::{Area, Map, Spawn, Warp};

use crate::scenario::pick;

/// The first map is mostly small, so that borders are near. The others are a hall that lives on
/// one shard, a vault, and a second seamless map.
pub(crate) fn maps(random: &mut Rng) -> Vec<Map> {
    let first = match random.u8(..16) {
        0 => Map::generate(16_384, random.u64(..)).expect("the side is allowed"),
        1..=7 => Map::generate(random.u32(48..=280), random.u64(..)).expect("the side is allowed"),
        8..=9 => field(random, "field", 600..=1400, 16..=48),
        _ => field(random, "field", 40..=320, 16..=128),
    };
    let mut maps = vec![first.named("field")];
    for (name, widths) in [("hall", 16..=64), ("vault", 12..=24), ("moor", 520..=800)] {
        if random.u8(..5) < 2 {
            let map = field(random, name, widths, 12..=40);
            let spawn =
                Spawn::new(name, Area::new(0, 0, map.width(), map.height()), random.u32(..20));
            maps.push(map.with_spawn(spawn).expect("the spawn is on the map"));
        }
    }
    for _ in 0..pick(random, &[0, 1, 3]) * maps.len() {
        let [from, to] = [(); 2].map(|()| random.usize(..maps.len()));
        let warp = warp(random, &maps[from], &maps[to]);
        maps[from] = maps[from].clone().with_warp(warp).expect("the warp is on the map");
    }
    maps
}

type Sides = std::ops::RangeInclusive<u32>;

fn field(random: &mut Rng, name: &str, widths: Sides, heights: Sides) -> Map {
    let (width, height) = (random.u32(widths), random.u32(heights));
    let rough_share = pick(random, &[0.0, 0.02, 0.15]);
    // A step, a ledge that takes a jump, a pit and a wall.
    let rough = [12, 32, -24, Map::BLOCKED];
    let floor = |_| if random.f32() < rough_share { pick(random, &rough) } else { 0 };
    let floors: Vec<_> = (0..width * height).map(floor).collect();
    if random.bool() {
        return Map::from_floors(name, width, height, floors).expect("each cell has a floor");
    }
    // Some cells get a roof, from one that bars the way to one that only ends jumps.
    let roofs: Vec<_> = floors
        .iter()
        .map(|&floor| (floor == 0 && random.u8(..4) == 0).then(|| random.i16(50..100)))
        .collect();
    let plane =
        |above: i16| roofs.iter().map(|roof| roof.map_or(Map::BLOCKED, |at| at + above)).collect();
    Map::from_planes(name, width, height, vec![floors, plane(0), plane(4)])
        .expect("the planes ascend")
}

/// A line across a whole map, so that players run into it.
fn warp(random: &mut Rng, from: &Map, to: &Map) -> Warp {
    let area = Area::new(random.u32(..from.width()), 0, 1, from.height());
    let cell = random.bool().then(|| [random.u32(..to.width() + 9), random.u32(..to.height())]);
    let mut warp = Warp::new(area, to.name(), cell);
    warp.private = to.name() == "vault" || random.u8(..8) == 0;
    warp
}
