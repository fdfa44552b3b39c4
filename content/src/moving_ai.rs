//! The `.map` format of the Moving AI pathfinding benchmarks: a header, then a character a cell.

use std::path::Path;

use crate::error::{Fault, MapError, quoted};
use crate::limits::{MAX_FILE_BYTES, MAX_SIDE_CELLS, SECTOR_CELLS};
use crate::map::Map;
use crate::origin::Origin;
use crate::size::Size;
use crate::terrain::Terrain;
use crate::{planes, text_file};

const HEADER_CURE: &str = "begin with the lines `type octile`, `height N`, `width N` and `map`";

pub(crate) fn load(name: &str, origin: Origin, path: &Path) -> Result<Map, MapError> {
    let text =
        text_file::read(origin, path, (MAX_FILE_BYTES, text_file::map_too_large), |error| {
            text_file::unreadable_map(path, &error)
        })?;
    let mut reader = Reader { path, lines: text.trim_end().lines(), line: 0 };
    let size = reader.header()?;
    Ok(Map::new(name, size, reader.grid(size)?))
}

struct Reader<'a> {
    path: &'a Path,
    lines: std::str::Lines<'a>,
    /// The number of the line that was read last.
    line: usize,
}

impl<'a> Reader<'a> {
    fn header(&mut self) -> Result<Size, MapError> {
        let (mut width, mut height) = (None, None);
        loop {
            let text = self
                .next_line()
                .ok_or_else(|| self.error("the file ends before the grid", HEADER_CURE))?;
            let (key, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            match key.to_ascii_lowercase().as_str() {
                "type" => {}
                "width" => width = Some((self.side(value.trim())?, self.line)),
                "height" => height = Some((self.side(value.trim())?, self.line)),
                "map" => break,
                _ => {
                    return Err(
                        self.error(format!("{} is not a header line", quoted(text)), HEADER_CURE)
                    );
                }
            }
        }
        let (Some((width, width_line)), Some((height, height_line))) = (width, height) else {
            let missing = if width.is_none() { "width" } else { "height" };
            return Err(self.error(format!("the header gives no {missing}"), HEADER_CURE));
        };
        let width_fits = (1..=MAX_SIDE_CELLS.into()).contains(&width);
        let line = if width_fits { height_line } else { width_line };
        Size::new(width, height).map_err(|fault| fault.at(self.path, line))
    }

    fn side(&self, text: &str) -> Result<i64, MapError> {
        text.parse().map_err(|_| {
            let cure = format!("write a whole number from 1 to {MAX_SIDE_CELLS}");
            self.error(format!("{} is not a size", quoted(text)), cure)
        })
    }

    fn grid(&mut self, size: Size) -> Result<Terrain, MapError> {
        let (width, height) = (size.width() as usize, size.height());
        // One row of sectors at a time, so that the whole map is never unpacked.
        let (mut floors, mut sectors) = (Vec::new(), Vec::new());
        for row in 0..height {
            let text = self.next_line().ok_or_else(|| {
                let cause = format!("the grid ends after {row} of {height} rows");
                self.error(cause, "add the missing rows or correct the height")
            })?;
            let cells = text.chars().count();
            if cells != width {
                let cause = format!("the row has {cells} cells, but the width is {width}");
                return Err(self.error(cause, "correct the row or the width"));
            }
            for (column, terrain) in (1..).zip(text.chars()) {
                floors.push(self.floor(terrain, column)?);
            }
            let rows = row % SECTOR_CELLS + 1;
            if rows == SECTOR_CELLS || row + 1 == height {
                sectors.extend(planes::pack(size.with_height(rows), &[&floors]));
                floors.clear();
            }
        }
        if self.next_line().is_some() {
            let cause = format!("the grid has more than {height} rows");
            return Err(self.error(cause, "remove the extra rows or correct the height"));
        }
        Ok(Terrain::Packed(sectors.into()))
    }

    fn floor(&self, terrain: char, column: usize) -> Result<i16, MapError> {
        match terrain {
            '.' | 'G' | 'S' => Ok(0),
            '@' | 'O' | 'T' | 'W' => Ok(Map::BLOCKED),
            _ => Err(self.error(
                format!("{terrain:?} in column {column} is not a terrain"),
                "use one of .GS for a walkable cell or one of @OTW for a blocked one",
            )),
        }
    }

    /// The next line that is not blank, trimmed.
    fn next_line(&mut self) -> Option<&'a str> {
        self.lines.by_ref().inspect(|_| self.line += 1).map(str::trim).find(|text| !text.is_empty())
    }

    fn error(&self, cause: impl Into<String>, cure: impl Into<String>) -> MapError {
        Fault::new(cause, cure).at(self.path, self.line.max(1))
    }
}
