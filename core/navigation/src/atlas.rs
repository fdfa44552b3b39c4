//! The charts that one world has loaded, joined at their edges.

use std::sync::Arc;

use throng_movement::{Barrier, Terrain};

use crate::Chart;
use crate::bits::SIDE;
use crate::sets::Sets;
use crate::sheet::{Seam, Sheet};
use crate::spot::Spot;

/// The charts of the sectors that one world's [`Terrain`] holds. The rest is blocked.
#[derive(Debug)]
pub struct Atlas {
    sector_counts: [usize; 2],
    /// Row by row.
    sheets: Vec<Option<Box<Sheet>>>,
    /// The terrain's, as the sheets last saw them.
    barriers: Vec<Barrier>,
    /// The outer regions of all sheets.
    regions: Sets,
    /// No sector has come or gone since `regions` was made.
    is_linked: bool,
}

impl Atlas {
    /// Nothing of a map of the size of `outline`.
    pub fn new(outline: &Terrain) -> Self {
        Self {
            sector_counts: outline.cells().map(|side| side.div_ceil(SIDE as u32) as usize),
            sheets: (0..outline.sector_count()).map(|_| None).collect(),
            barriers: Vec::new(),
            regions: Sets::default(),
            is_linked: true,
        }
    }

    /// All of `terrain`, charted now.
    pub fn of(terrain: &Terrain) -> Self {
        let mut atlas = Self::new(terrain);
        for sector in terrain.sectors_near([0; 2], i32::MAX) {
            atlas.set_sector(sector, Some(Chart::new(terrain, sector).into()));
        }
        atlas
    }

    /// Puts a sector in, or takes it out, in some ten microseconds.
    ///
    /// # Panics
    /// If it is off the map.
    pub fn set_sector(&mut self, at: [u16; 2], chart: Option<Arc<Chart>>) {
        let sector = at.map(i32::from);
        let index = self.index(sector).expect("the sector is on the map");
        self.sheets[index] = chart.map(|chart| Box::new(Sheet::new(chart, at)));
        self.is_linked = false;
        for axis in 0..2 {
            self.sew(beside(sector, axis, -1), axis);
            self.sew(sector, axis);
        }
        self.mark(sector.map(|at| at - 1), sector.map(|at| at + 1));
    }

    /// Whether a path would lead from one spot to the other if there were no barriers.
    pub(crate) fn joins(&mut self, from: Spot, to: Spot) -> bool {
        let region = |spot: Spot| {
            let sheet = self.sheet(spot.cell)?;
            let cell = spot.cell.map(|at| (at % SIDE) as usize);
            Some((sheet.corner, sheet.chart.regions.at(cell, spot.storey)?))
        };
        let (Some(one), Some(other)) = (region(from), region(to)) else { return false };
        if one == other {
            return true;
        }
        self.link();
        let [one, other] = [one, other].map(|(corner, region)| {
            let sheet = self.sheet(corner).filter(|sheet| region < sheet.chart.regions.outer)?;
            let member = sheet.first_region + region;
            Some(self.regions.root(member))
        });
        one.is_some() && one == other
    }

    /// The sheet that holds a cell.
    #[inline]
    pub(crate) fn sheet(&self, cell: [i32; 2]) -> Option<&Sheet> {
        self.sheets[self.index(cell.map(|at| at.div_euclid(SIDE)))?].as_deref()
    }

    /// Catches up with the doors that have opened or shut.
    pub(crate) fn follow(&mut self, barriers: &[Barrier]) {
        if self.barriers == barriers {
            return;
        }
        let (mut old, mut new) = (&self.barriers[..], barriers);
        while !old.is_empty() && old.first() == new.first() {
            (old, new) = (&old[1..], &new[1..]);
        }
        while !old.is_empty() && old.last() == new.last() {
            (old, new) = (&old[..old.len() - 1], &new[..new.len() - 1]);
        }
        for sheet in self.sheets.iter_mut().flatten() {
            if old.iter().chain(new).any(|barrier| sheet.is_near(barrier)) {
                sheet.mark(barriers);
            }
        }
        barriers.clone_into(&mut self.barriers);
    }

    /// Redoes the seam that runs along `axis` on the high side of `sector`.
    fn sew(&mut self, sector: [i32; 2], axis: usize) {
        let indices = [sector, beside(sector, axis, 1)].map(|sector| self.index(sector));
        let [Some(first), Some(second)] = indices else { return };
        let seam = match (&self.sheets[first], &self.sheets[second]) {
            (Some(first), Some(second)) => Seam::new(&first.chart, &second.chart, axis),
            _ => Seam::default(),
        };
        for (index, side, edge) in [(first, 1, seam.edges[0]), (second, 0, seam.edges[1])] {
            if let Some(sheet) = &mut self.sheets[index] {
                sheet.is_stale |= sheet.edges[axis][side].uneven != edge.uneven;
                sheet.edges[axis][side] = edge;
            }
        }
        if let Some(sheet) = &mut self.sheets[first] {
            sheet.links[axis] = seam.links;
        }
    }

    fn mark(&mut self, first: [i32; 2], last: [i32; 2]) {
        for sector in (first[1]..=last[1]).flat_map(|y| (first[0]..=last[0]).map(move |x| [x, y])) {
            let sheet = self.index(sector).and_then(|index| self.sheets[index].as_mut());
            if let Some(sheet) = sheet.filter(|sheet| sheet.is_stale) {
                sheet.mark(&self.barriers);
            }
        }
    }

    fn link(&mut self) {
        if std::mem::replace(&mut self.is_linked, true) {
            return;
        }
        self.regions.clear();
        for sheet in self.sheets.iter_mut().flatten() {
            sheet.first_region = self.regions.add(sheet.chart.regions.outer);
        }
        for (index, sheet) in self.sheets.iter().enumerate() {
            let Some(sheet) = sheet else { continue };
            for (links, stride) in sheet.links.iter().zip([self.sector_counts[0], 1]) {
                let Some(Some(next)) = self.sheets.get(index + stride) else { continue };
                for [own, other] in links {
                    self.regions.unite(sheet.first_region + own, next.first_region + other);
                }
            }
        }
    }

    #[inline]
    fn index(&self, sector: [i32; 2]) -> Option<usize> {
        let [column, row] = sector.map(|at| at.cast_unsigned() as usize);
        let [columns, rows] = self.sector_counts;
        (column < columns && row < rows).then(|| row * columns + column)
    }
}

/// The sector across the edge that runs along `axis`.
fn beside(mut sector: [i32; 2], axis: usize, side: i32) -> [i32; 2] {
    sector[1 - axis] += side;
    sector
}
