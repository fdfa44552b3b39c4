//! The targets `moving_ai`, `tiled` and `grid`.

mod links;
mod sectors;

use throng_content::Map;
use throng_content::limits::{MAX_CELLS, MAX_SIDE_CELLS, MAX_SPAWN_COUNT, SECTOR_CELLS};

/// Loads the input as a Moving AI map. One that loads must load the same when written out again.
pub fn moving_ai(input: &[u8]) {
    let Some(map) = load(&[("a.map", input)]) else { return };
    let mut text = format!("type octile\nheight {}\nwidth {}\nmap\n", map.height(), map.width());
    for top in (0..map.height()).step_by(SECTOR_CELLS as usize) {
        let columns = 0..map.width().div_ceil(SECTOR_CELLS);
        let band: Vec<_> = columns.map(|column| map.sector([column, top / SECTOR_CELLS])).collect();
        for y in 0..SECTOR_CELLS.min(map.height() - top) {
            let start = (y * SECTOR_CELLS) as usize;
            let row = band.iter().flat_map(|sector| &sector[start..][..SECTOR_CELLS as usize]);
            let row = row.take(map.width() as usize);
            text.extend(row.map(|&floor| if floor == Map::BLOCKED { '@' } else { '.' }));
            text.push('\n');
        }
    }
    assert_eq!(load(&[("a.map", text.as_bytes())]), Some(map));
}

/// Loads the input as a Tiled map, in XML or JSON. Zero bytes divide it into the map and the
/// files `b.tsx` and `c.tx`. An input that might name any other file is skipped.
pub fn tiled(input: &[u8]) {
    if links::stay_within(input) {
        let mut parts = input.splitn(3, |&byte| byte == 0);
        let [tileset, template] = links::NAMES;
        load(&["a.tmx", tileset, template].map(|name| (name, parts.next().unwrap_or_default())));
    }
}

/// Loads the input as what follows the checksum of a baked map. One that loads must load the same when
/// written out again.
pub fn grid(input: &[u8]) {
    let mut checksum = flate2::Crc::new();
    checksum.update(input);
    let numbers = [1, checksum.sum()].map(u32::to_le_bytes).concat();
    if let Some(map) = load(&[("a.grid", &[b"THRONGGR", &numbers[..], input].concat())]) {
        assert_eq!(load(&[("a.grid", &map.to_grid())]), Some(map));
    }
}

/// Loads the first of the files, which must give a sound map or be refused in one line.
fn load(files: &[(&str, &[u8])]) -> Option<Map> {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    for (name, contents) in files {
        std::fs::write(folder.path().join(name), contents).expect("the folder is writable");
    }
    let loaded = Map::load(&folder.path().join(files[0].0));
    loaded.inspect(check_map).map_err(|error| check_refusal(&error.to_string())).ok()
}

pub(crate) fn check_map(map: &Map) {
    let (width, height) = (map.width(), map.height());
    assert!([width, height].iter().all(|side| (1..=MAX_SIDE_CELLS).contains(side)));
    assert!(u64::from(width) * u64::from(height) <= MAX_CELLS);
    sectors::check(map);
    let warps = map.warps().iter().map(|warp| warp.area);
    for area in warps.chain(map.spawns().iter().map(|spawn| spawn.area)) {
        assert!((1..=width - area.x).contains(&area.width), "{area:?}");
        assert!((1..=height - area.y).contains(&area.height), "{area:?}");
    }
    assert!(map.spawns().iter().map(|spawn| spawn.count).sum::<u32>() <= MAX_SPAWN_COUNT);
}

pub(crate) fn check_refusal(line: &str) {
    assert!(line.contains("; ") && !line.contains(char::is_control), "{line}");
    assert!(line.len() < 2000, "{line}");
}
