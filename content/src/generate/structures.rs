//! A bridge and a cave in each sector that has room, on the level ground beside its hill.

use fastrand::Rng;

use crate::marker::Area;
use crate::sector::Sector;

/// From this side on, the wider strip beside a hill holds a mound with a free cell on both sides.
const MIN_SIDE_CELLS: u32 = 128;
/// Together they cover about 1.25% of the sector.
const CELLS_PER_BRIDGE_CELL: u32 = 256;
const CELLS_PER_MOUND_CELL: u32 = 116;

/// 0.375 m, a margin below the 0.5 m that a body steps up.
const STEP_RISE: i16 = 12;
const RAMP_CELLS: u32 = 5;
/// 2.25 m.
const TOP: i16 = (RAMP_CELLS as i16 + 1) * STEP_RISE;
/// 2 m, a margin above a body's 1.75 m.
const CEILING: i16 = 64;

const TUNNEL_WIDTH_CELLS: u32 = 3;
/// A slope and a wall on each side of the tunnel.
const MOUND_WIDTH_CELLS: u32 = TUNNEL_WIDTH_CELLS + 2 * (RAMP_CELLS + 1);

const _: () = assert!(CEILING <= TOP && MOUND_WIDTH_CELLS + 2 <= MIN_SIDE_CELLS / 6);

/// A cell's planes, from how far it is from the structure's nearer end and its nearer side.
type Profile = fn(from_end: u32, from_side: u32) -> Column;

enum Column {
    Solid {
        steps: u32,
    },
    /// The ground, with a floor at [`TOP`] over it.
    Hollow,
}

/// Returns the areas that were built on. Each has level ground all around it.
pub(super) fn build(sector: &mut Sector, extent: [u32; 2], hill: Area, rng: &mut Rng) -> Vec<Area> {
    if extent[0].min(extent[1]) < MIN_SIDE_CELLS {
        return Vec::new();
    }
    // Laid out as if they ran along a row, and turned at the end if they run down a column.
    let is_turned = rng.bool();
    let turn = |[x, y]: [u32; 2]| if is_turned { [y, x] } else { [x, y] };
    let [length, breadth] = turn(extent);
    let hill_start = turn([hill.x, hill.y])[1];
    let hill_end = hill_start + turn([hill.width, hill.height])[1];
    let strip = if hill_start > breadth - hill_end { 0..hill_start } else { hill_end..breadth };

    let cells = length * breadth;
    let bridge_width = 2 + cells / MIN_SIDE_CELLS.pow(2);
    let mut structures: [(Profile, u32, u32); 2] = [
        (bridge, cells / CELLS_PER_BRIDGE_CELL, bridge_width),
        (mound, cells / CELLS_PER_MOUND_CELL, MOUND_WIDTH_CELLS),
    ];
    if rng.bool() {
        structures.reverse();
    }
    let halves = [0..length / 2, length / 2..length];
    let sites = structures.into_iter().zip(halves).map(|((profile, cells, width), half)| {
        let length = cells / width;
        let start = rng.u32(half.start + 1..half.end - length);
        let side = rng.u32(strip.start + 1..strip.end - width);
        for along in 0..length {
            for across in 0..width {
                let column = profile(along.min(length - 1 - along), across.min(width - 1 - across));
                column.place(sector, turn([start + along, side + across]));
            }
        }
        let ([x, y], [width, height]) = (turn([start, side]), turn([length, width]));
        Area { x, y, width, height }
    });
    sites.collect()
}

fn bridge(from_end: u32, _from_side: u32) -> Column {
    if from_end < RAMP_CELLS { Column::Solid { steps: from_end + 1 } } else { Column::Hollow }
}

/// The tunnel runs from end to end. The slopes fall away to the sides and toward the mouths.
fn mound(from_end: u32, from_side: u32) -> Column {
    match from_side {
        ..RAMP_CELLS => Column::Solid { steps: from_side.min(from_end) + 1 },
        RAMP_CELLS => Column::Solid { steps: RAMP_CELLS + 1 },
        _ => Column::Hollow,
    }
}

impl Column {
    fn place(self, sector: &mut Sector, [x, y]: [u32; 2]) {
        let mut set = |plane, height| sector.row_mut(plane, y, x..x + 1).fill(height);
        match self {
            Self::Solid { steps } => set(0, steps as i16 * STEP_RISE),
            Self::Hollow => {
                set(1, CEILING);
                set(2, TOP);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_fit_beside_the_largest_hill_and_cover_one_to_two_hundredths() {
        let mut rng = Rng::with_seed(1);
        for [width, height] in (MIN_SIDE_CELLS..=256).flat_map(|side| [[side; 2], [side, 256]]) {
            let across = width / 3 * 2 + 1;
            let hill = Area::new((width - across) / 2, (height - across) / 2, across, across);
            let sites = build(&mut Sector::level(width, height), [width, height], hill, &mut rng);
            let cells: u32 = sites.iter().map(|site| site.width * site.height).sum();
            assert_eq!(100 * cells / (width * height), 1, "{width} x {height}");
        }
    }
}
