//! What is solid above each cell of a row, and the floors that are left between.
//!
//! A triangle is solid in each cell that it touches, from its lowest to its highest point there. So
//! a thin wall blocks, and a slope becomes steps.

use std::array::from_fn;

use anyhow::{Result, ensure};
use throng_content::limits::{MAX_FLOORS, MAX_HEIGHT_M};

use super::meshes::Triangle;

/// Whatever reaches less far into a cell does not count.
const MARGIN: f32 = 0.05;

/// So a face on a cell's edge blocks only the cell behind it.
const DRAWN_IN: f32 = 0.04;

type Point = [f32; 3];

#[derive(Clone, Default)]
struct Column {
    /// From and to which height.
    spans: Vec<[f32; 2]>,
    /// Where a face of a solid passes over the cell's middle, and whether it looks up.
    faces: Vec<(usize, f32, bool)>,
}

pub(super) struct Row(Vec<Column>);

/// Moves an upright face a little into its solid.
pub(super) fn draw_in(triangle: &mut Triangle) {
    let [east, south, up] = normal(triangle);
    let len = east.hypot(south);
    if len > 100.0 * up.abs() {
        for corner in &mut triangle.corners {
            (corner[0], corner[1]) =
                (corner[0] - DRAWN_IN * east / len, corner[1] - DRAWN_IN * south / len);
        }
    }
}

/// It points out of the solid.
fn normal(Triangle { corners: [a, b, c], .. }: &Triangle) -> Point {
    let [one, other]: [Point; 2] = [c, b].map(|corner| from_fn(|axis| corner[axis] - a[axis]));
    from_fn(|it| one[(it + 1) % 3] * other[(it + 2) % 3] - one[(it + 2) % 3] * other[(it + 1) % 3])
}

/// The part of a convex polygon from `from` to `to` along an axis.
fn clip(polygon: &[Point], axis: usize, [from, to]: [f32; 2]) -> Vec<Point> {
    [(from, 1.0), (to, -1.0)].into_iter().fold(polygon.to_vec(), |polygon, (edge, side)| {
        let mut kept = Vec::new();
        for (a, b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [before, after] = [a, b].map(|it| (it[axis] - edge) * side);
            kept.extend((before >= 0.0).then_some(*a));
            if (before >= 0.0) != (after >= 0.0) {
                kept.push(from_fn(|it| {
                    if it == axis {
                        edge
                    } else {
                        a[it] + (b[it] - a[it]) * before / (before - after)
                    }
                }));
            }
        }
        kept
    })
}

fn extent(polygon: &[Point], axis: usize) -> Option<[f32; 2]> {
    polygon.iter().map(|it| [it[axis]; 2]).reduce(|all, it| [all[0].min(it[0]), all[1].max(it[1])])
}

impl Row {
    pub fn new(width: usize) -> Self {
        Self(vec![Column::default(); width])
    }

    pub fn add(&mut self, triangle: &Triangle, y: f32) {
        let facing @ [.., up] = normal(triangle);
        // A thin wall must not slip between two cells' margins.
        let inner =
            |axis: usize, at: f32| match facing.iter().all(|it| it.abs() <= facing[axis].abs()) {
                true => [at, at + 1.0],
                false => [at + MARGIN, at + 1.0 - MARGIN],
            };
        let strip = clip(&triangle.corners, 1, inner(1, y));
        let Some([west, east]) = extent(&strip, 0) else { return };
        let columns = self.0.iter_mut().enumerate().take(east as usize + 1).skip(west as usize);
        for (x, column) in columns.map(|(x, column)| (x as f32, column)) {
            let piece = clip(&strip, 0, inner(0, x));
            column.spans.extend(extent(&piece, 2));
            let middle = clip(&clip(&piece, 0, [x + 0.499, x + 0.501]), 1, [y + 0.499, y + 0.501]);
            column.faces.extend(
                middle.first().filter(|_| up != 0.0).map(|it| (triangle.solid, it[2], up > 0.0)),
            );
        }
    }

    /// Empties a column into `values`: floor, ceiling, floor and so on, in 1/32 m. Returns whether
    /// it has more floors than a cell holds, of which the highest are left out.
    pub fn take(
        &mut self,
        x: usize,
        ground_m: Option<f32>,
        headroom_m: f32,
        values: &mut Vec<i16>,
    ) -> Result<bool> {
        let Column { spans, faces } = &mut self.0[x];
        // From a face that looks down to the next that looks up is the inside of a solid.
        faces.sort_by(|one, other| {
            one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)).then(other.2.cmp(&one.2))
        });
        let insides = faces.windows(2).filter(|it| it[0].0 == it[1].0 && !it[0].2 && it[1].2);
        spans.extend(insides.map(|it| [it[0].1, it[1].1]).chain(ground_m.map(|it| [f32::MIN, it])));
        spans.sort_by(|one, other| one[0].total_cmp(&other[0]));
        spans.dedup_by(|upper, lower| {
            let is_one = upper[0] - lower[1] < headroom_m;
            lower[1] = if is_one { lower[1].max(upper[1]) } else { lower[1] };
            is_one
        });
        let heights = spans.as_flattened().get(1..).unwrap_or_default();
        let kept = &heights[..heights.len().min(2 * MAX_FLOORS - 1)];
        ensure!(
            kept.iter().all(|it| it.abs() <= MAX_HEIGHT_M.into()),
            "a mesh is more than {MAX_HEIGHT_M} m up or down; move it"
        );
        values.clear();
        values.extend(kept.iter().map(|metres| (32.0 * metres).round() as i16));
        let is_crowded = spans.len() > MAX_FLOORS;
        spans.clear();
        faces.clear();
        Ok(is_crowded)
    }
}
