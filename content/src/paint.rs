//! Cells that are painted over a map of any format, as the editor does.

use std::path::Path;

use crate::error::{Fault, MapError, quoted};
use crate::limits::{MAX_HEIGHT_M, MAX_PAINT_BYTES, SECTOR_CELLS};
use crate::map::Map;
use crate::marker::Area;
use crate::origin::Origin;
use crate::sector::PLANE_CELLS;
use crate::text_file;

/// The first line of a paint file, apart from comments.
pub const PAINT_HEADING: &str = "throng paint 1";

const CURE: &str = "write a row, a column, a number of cells, and a height in metres or `blocked`";

/// Cells side by side that get one lowest floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stroke {
    /// Their row.
    pub row: u32,
    /// The column of the first.
    pub column: u32,
    /// How many.
    pub cells: u32,
    /// In 1/32 m, or [`Map::BLOCKED`].
    pub floor: i16,
}

impl Stroke {
    fn parse(line: &str) -> Option<Self> {
        let [row, column, cells, height] = Vec::from_iter(line.split_whitespace())[..] else {
            return None;
        };
        let floor = match height.parse::<f32>() {
            Ok(metres) if metres.abs() <= MAX_HEIGHT_M.into() => (32.0 * metres).round() as i16,
            _ => height.eq_ignore_ascii_case("blocked").then_some(Map::BLOCKED)?,
        };
        Some(Self {
            row: row.parse().ok()?,
            column: column.parse().ok()?,
            cells: cells.parse().ok()?,
            floor,
        })
    }
}

/// Only a cell's last stroke counts. The floors above stay where there is room under them.
pub(crate) fn apply<'a>(
    strokes: impl Iterator<Item = &'a Stroke>,
    values: &mut [i16],
    sector: Area,
) {
    let mut floors = vec![None; PLANE_CELLS];
    for &Stroke { row, column, cells, floor } in strokes {
        for column in column.max(sector.x)..(column + cells).min(sector.x + sector.width) {
            floors[((row - sector.y) * SECTOR_CELLS + column - sector.x) as usize] = Some(floor);
        }
    }
    for (cell, floor) in floors.into_iter().enumerate().filter_map(|(cell, it)| Some((cell, it?))) {
        if values.get(cell + PLANE_CELLS).is_some_and(|&ceiling| ceiling <= floor) {
            values[cell..].iter_mut().step_by(PLANE_CELLS).for_each(|it| *it = Map::BLOCKED);
        }
        values[cell] = floor;
    }
}

/// Later strokes cover earlier ones.
pub(crate) fn load(map: Map, origin: Origin, path: &Path) -> Result<Map, MapError> {
    let too_large = || {
        let cause = format!("the file is past the limit of {} MiB", MAX_PAINT_BYTES >> 20);
        Fault::new(cause, "draw that much in the map itself")
    };
    let text = text_file::read(origin, path, (MAX_PAINT_BYTES, too_large), |error| {
        text_file::unreadable_map(path, &error)
    })?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines = (1..)
        .zip(text.lines())
        .map(|(number, line)| (number, line.split('#').next().unwrap_or(line).trim()));
    let mut lines = lines.filter(|(_, line)| !line.is_empty());
    if lines.next().is_none_or(|(_, line)| line != PAINT_HEADING) {
        let cure = format!("begin it with `{}`", PAINT_HEADING);
        return Err(Fault::new("this is no paint file of a known format", cure).at(path, 1));
    }
    let stroke = |(number, line)| match Stroke::parse(line) {
        Some(it) if map.size().holds(Area::new(it.column, it.row, it.cells, 1)) => Ok(it),
        Some(_) => {
            Err(Fault::new(format!("{} is not on the map", quoted(line)), "correct or remove it")
                .at(path, number))
        }
        None => Err(Fault::new(format!("{} is no stroke", quoted(line)), CURE).at(path, number)),
    };
    let mut strokes = lines.map(stroke).collect::<Result<Vec<_>, _>>()?;
    strokes.sort_by_key(|it| it.row);
    Ok(map.painted(strokes))
}
