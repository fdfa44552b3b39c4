//! Checks planes that span a map, and cuts them into sectors.

use crate::error::Fault;
use crate::map::Map;
use crate::packed::PackedSector;
use crate::sector::{MAX_PLANES, Sector};
use crate::size::Size;

pub(crate) fn check(size: Size, planes: &[Vec<i16>]) -> Result<(), Fault> {
    if planes.len().is_multiple_of(2) || planes.len() > MAX_PLANES {
        let cause = format!("a map cannot have {} planes", planes.len());
        let cure = format!("pass an odd number up to {MAX_PLANES}: floors, with ceilings between");
        return Err(Fault::new(cause, cure));
    }
    let (width, height, cells) = (size.width() as usize, size.height(), size.cells());
    if let Some(plane) = planes.iter().position(|values| values.len() != cells) {
        let found = planes[plane].len();
        let cause =
            format!("{found} values of {} do not fill {width} x {height} cells", name(plane));
        return Err(Fault::new(cause, format!("pass {cells} values")));
    }
    for plane in 1..planes.len() {
        for (cell, (&below, &value)) in planes[plane - 1].iter().zip(&planes[plane]).enumerate() {
            check_order(plane, below, value, (cell % width, cell / width))?;
        }
    }
    Ok(())
}

fn check_order(plane: usize, below: i16, value: i16, cell: (usize, usize)) -> Result<(), Fault> {
    // A floor may be as thin as a sheet, but the room above it cannot be.
    if value == Map::BLOCKED || value > below || (value == below && plane.is_multiple_of(2)) {
        return Ok(());
    }
    let (upper, lower) = (name(plane), name(plane - 1));
    Err(if below == Map::BLOCKED {
        Fault::new(
            format!("cell {cell:?} has {upper} but not {lower}"),
            "fill its planes from the first",
        )
    } else {
        let cause = format!("cell {cell:?} has {upper} at {value} and {lower} at {below}");
        Fault::new(cause, "keep each ceiling above its floor, and at or below the next floor")
    })
}

fn name(plane: usize) -> String {
    format!("{} {}", ["floor", "ceiling"][plane % 2], plane / 2)
}

/// The sectors of planes that pass [`check`], row by row.
pub(crate) fn pack(size: Size, planes: &[impl AsRef<[i16]>]) -> impl Iterator<Item = PackedSector> {
    size.sector_areas().map(move |area| {
        let mut sector = Sector::blocked();
        for (plane, values) in planes.iter().enumerate() {
            for y in 0..area.height {
                let start = ((area.y + y) * size.width() + area.x) as usize;
                let row = &values.as_ref()[start..][..area.width as usize];
                if row.iter().any(|&value| value != Map::BLOCKED) {
                    sector.row_mut(plane, y, 0..area.width).copy_from_slice(row);
                }
            }
        }
        PackedSector::new(sector, area)
    })
}
