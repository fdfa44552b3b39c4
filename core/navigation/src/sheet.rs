//! A chart in one world: with what lies across its edges, and the barriers on it.

use std::sync::Arc;

use throng_movement::Barrier;
use throng_movement::limits::SECTOR_CELLS;

use crate::Chart;
use crate::bits::{Bits, Line, SIDE};
use crate::regions::Port;
use crate::spot::{Span, overlaps};

/// What an edge of a sector borders on. All is clear where no sector is loaded.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edge {
    /// The open cells just beyond it.
    pub beyond: Line,
    /// The cells along it that are uneven with those beyond.
    pub uneven: Line,
}

/// How two sectors meet.
#[derive(Default)]
pub(crate) struct Seam {
    /// As the north or west one sees it, then as the other does.
    pub edges: [Edge; 2],
    /// The regions that it joins, in the same order.
    pub links: Vec<[u32; 2]>,
}

impl Seam {
    /// The seam that runs along `axis`, with `first` to its north or west.
    pub fn new(first: &Chart, second: &Chart, axis: usize) -> Self {
        let sides: [&[Port]; 2] = [&first.regions.ports[axis][1], &second.regions.ports[axis][0]];
        let (mut seam, mut rest, mut before) = (Self::default(), sides, Span::EMPTY);
        for offset in 0..SECTOR_CELLS {
            let here = rest.each_mut().map(|ports| {
                let count =
                    ports.iter().take_while(|port| usize::from(port.offset) == offset).count();
                ports.split_off(..count).unwrap_or_default()
            });
            for one in here[0] {
                let other = here[1].iter().find(|other| one.span.join(other.span).is_even());
                let link = other.map(|other| [one.region, other.region]);
                seam.links.extend(link.filter(|link| seam.links.last() != Some(link)));
            }
            let span =
                here.into_iter().flatten().fold(Span::EMPTY, |span, port| span.join(port.span));
            for (edge, beyond) in seam.edges.iter_mut().zip([here[1], here[0]]) {
                if !beyond.is_empty() {
                    edge.beyond.set(offset);
                }
                if !span.join(before).is_even() {
                    edge.uneven.set(offset.saturating_sub(1));
                    edge.uneven.set(offset);
                }
            }
            before = span;
        }
        seam
    }
}

#[derive(Debug)]
pub(crate) struct Sheet {
    pub chart: Arc<Chart>,
    /// Its north-west cell.
    pub corner: [i32; 2],
    /// By the axis that an edge runs along, then its low and its high side.
    pub edges: [[Edge; 2]; 2],
    /// The [links](Seam::links) of the edges on the high sides.
    pub links: [Vec<[u32; 2]>; 2],
    /// The atlas's number for its first outer region.
    pub first_region: u32,
    /// Those on it or next to it.
    pub barriers: Vec<Barrier>,
    /// Its edges or barriers have changed since it was marked.
    pub is_stale: bool,
    /// The chart's careful cells and this world's, or nothing while the world has added none.
    marked: Bits,
}

impl Sheet {
    pub fn new(chart: Arc<Chart>, sector: [u16; 2]) -> Self {
        let corner = sector.map(|at| i32::from(at) * SIDE);
        let (edges, links, barriers, marked) = Default::default();
        Self { chart, corner, edges, links, first_region: 0, barriers, is_stale: true, marked }
    }

    #[inline]
    pub fn careful(&self) -> &Bits {
        if self.marked.lines[0].is_empty() { &self.chart.careful } else { &self.marked }
    }

    pub fn is_near(&self, barrier: &Barrier) -> bool {
        overlaps(barrier, self.corner.map(|at| at - 1), self.corner.map(|at| at + SIDE))
    }

    /// Makes the cells careful that are at an uneven seam, or in or next to one of `barriers`.
    pub fn mark(&mut self, barriers: &[Barrier]) {
        self.is_stale = false;
        self.barriers.clear();
        for barrier in barriers {
            if self.is_near(barrier) {
                self.barriers.push(*barrier);
            }
        }
        self.marked.lines.iter_mut().for_each(Vec::clear);
        let is_even = |edge: &Edge| edge.uneven == Line::default();
        if self.barriers.is_empty() && self.edges.iter().flatten().all(is_even) {
            return;
        }
        self.marked.lines.clone_from(&self.chart.careful.lines);
        for (axis, edges) in self.edges.iter().enumerate() {
            for (edge, across) in edges.iter().zip([0, SECTOR_CELLS - 1]) {
                for along in (0..SECTOR_CELLS).filter(|&along| edge.uneven.get(along)) {
                    self.marked.set(if axis == 0 { [along, across] } else { [across, along] });
                }
            }
        }
        for barrier in &self.barriers {
            let [columns, rows] = [0, 1].map(|axis| {
                let local = |at: i32| at.saturating_sub(self.corner[axis]).clamp(0, SIDE) as usize;
                local(barrier.min[axis].saturating_sub(1))
                    ..local(barrier.max[axis].saturating_add(1))
            });
            rows.for_each(|y| columns.clone().for_each(|x| self.marked.set([x, y])));
        }
    }
}
